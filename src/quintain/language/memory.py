"""Turns reads of the state and the sheet into formulas, and into plain numbers wherever the sheet is known."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from quintain.language.formulas import Formula, build, entry
from quintain.language.layout import Layout
from quintain.language.vocabulary import Vocabulary


class Memory:
    def __init__(self, vocabulary: Vocabulary, layout: Layout, count: int, sheet: Sequence[int] | None) -> None:
        self.vocabulary = vocabulary
        self.layout = layout
        self.count = count
        self.sheet = sheet

    def stored(self, region: str, index: Formula) -> Formula:
        if region in self.layout.regions:
            return entry(self.layout.regions[region], index)
        return self.cell("", self.vocabulary.fighter.columns[region].offset, index)

    def cell(self, table: str, offset: int, owner: Formula) -> Formula:
        start = owner if table else build("mul", owner, self.vocabulary.fighter.width)
        address = build("add", start, offset + (self.layout.question if table == "_question" else 0))
        if self.sheet is not None:
            if isinstance(address, int):
                return self.sheet[address]
            possible = {self.sheet[record + offset] for record in self._records[table]}
            if len(possible) == 1:
                return possible.pop()
        return build("cell", address)

    @cached_property
    def _records(self) -> dict[str, list[int]]:
        """Where every record of each table stands on the sheet."""
        vocabulary = self.vocabulary
        records = defaultdict(list)
        roots = [("", seat * vocabulary.fighter.width) for seat in range(self.count)]
        for lookup in vocabulary.lookups.values():
            start, width = self.layout.lookups + lookup.offset, vocabulary.tables[lookup.table].width
            roots += [(lookup.table, start + key * width) for key in range(len(lookup.keys))]
        for table, start in roots:
            records[table].append(start)
            record = vocabulary.tables[table] if table else vocabulary.fighter
            for inner, offset in vocabulary.rows_within(record, start):
                records[inner].append(offset)
        return records
