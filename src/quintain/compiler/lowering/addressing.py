"""Turns reads of the state and the inputs into formulas, and into plain numbers wherever the inputs are known."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from quintain.compiler.ir.formulas import Formula, FormulaNode, build, region_entry
from quintain.compiler.ir.layout import StateLayout
from quintain.compiler.vocabulary import SCENARIO_NUMBERS, Vocabulary


class Addressing:
    """Makes the formula that reads a piece of the state or of the inputs."""

    def __init__(
        self, vocabulary: Vocabulary, layout: StateLayout, count: int, inputs: Sequence[int | None] | None
    ) -> None:
        self.vocabulary = vocabulary
        self.layout = layout
        self.count = count
        self.inputs = inputs
        self.slots: dict[int, int] = {}  # registers that point to the same place in some fighter's record

    def slot_of(self, address: Formula) -> int | None:
        """Where in a fighter's record an address points, if that is known although the fighter is not."""
        match address:
            case FormulaNode("mul", (_, self.vocabulary.fighter.width)):
                return 0
            case FormulaNode("add", (start, int(offset))) if (slot := self.slot_of(start)) is not None:
                return slot + offset if 0 <= slot + offset < self.vocabulary.fighter.width else None
            case FormulaNode("reg", (int(number),)):
                return self.slots.get(number)
        return None

    def stored(self, region: str, index: Formula) -> Formula:
        if region in self.layout.regions:
            return region_entry(self.layout.regions[region], index)
        return self.cell("", self.vocabulary.fighter.columns[region].offset, index)

    def argument(self, number: int) -> Formula:
        """An argument of the function that the program starts from. These are the last of the inputs."""
        return self.cell("_scenario", len(SCENARIO_NUMBERS) + number, 0)

    def cell(self, table: str, offset: int, owner: Formula) -> Formula:
        start = owner if table else build("mul", owner, self.vocabulary.fighter.width)
        address = build("add", start, offset + (self.layout.scenario if table == "_scenario" else 0))
        if self.inputs is not None:
            if isinstance(address, int):
                places = [address]
            elif (slot := self.slot_of(address)) is not None:
                places = [start + slot for start in self._records[""]]
            else:
                places = [start + offset for start in self._records[table]]
            match list({self.inputs[place] for place in places}):
                case [int(only)]:
                    return only
        return build("cell", address)

    @cached_property
    def _records(self) -> dict[str, list[int]]:
        """Where every record of each table stands among the inputs."""
        vocabulary = self.vocabulary
        records = defaultdict(list)
        roots = [("", seat * vocabulary.fighter.width) for seat in range(self.count)]
        for lookup in vocabulary.lookups.values():
            start, width = self.layout.lookups + lookup.offset, vocabulary.tables[lookup.table].width
            roots += [(lookup.table, start + key * width) for key in range(len(lookup.keys))]
        roots += [(table, self.layout.lookups) for table in vocabulary.tables]
        for table, start in roots:
            records[table].append(start)
            record = vocabulary.tables[table] if table else vocabulary.fighter
            for inner, offset in vocabulary.rows_within(record, start):
                records[inner].append(offset)
        return records
