"""Turns reads of the state and the inputs into formulas, and into plain numbers wherever the inputs are known."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from quintain.compiler.check.rules import CheckedRules
from quintain.compiler.ir.formulas import PURE_OPERATIONS, Formula, FormulaNode, build, region_entry
from quintain.compiler.ir.layout import StateLayout
from quintain.compiler.vocabulary import SCENARIO_NUMBERS

_TESTS = ("bit", "eq", "ne", "lt", "le")


class Addressing:
    """Makes the formula that reads a piece of the state or of the inputs."""

    def __init__(
        self, rules: CheckedRules, layout: StateLayout, count: int, inputs: Sequence[int | None] | None
    ) -> None:
        self.vocabulary = rules.vocabulary
        self.layout = layout
        self.count = count
        self.inputs = inputs
        self.slots: dict[int, int] = {}  # registers that point to the same place in some fighter's record
        self._used = rules.used
        self._columns: dict[tuple[str, int], set[int | None]] = {}
        self._values: dict[Formula, set[int | None]] = {}  # all that each read of the inputs can give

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

    def stored(self, region: str, index: Formula, entry: Formula = 0, part: str = "now") -> Formula:
        """One value of the state. What the library keeps beside a condition is 0 where no rule can set it."""
        if region in self.layout.regions and part == "now":
            return region_entry(self.layout.regions[region], self.index(index, entry) if entry else index)
        name = region.removesuffix("[]")
        column = self.vocabulary.fighter.columns.get(self.vocabulary.columns_of(name)[0] if name != region else name)
        if not column:
            return 0
        offset = build("add", build("mul", entry, 1 + column.pool), column.offset + (part == "most"))
        if isinstance(offset, int):
            return self.cell("", offset, index)
        return build("cell", build("add", build("mul", index, self.vocabulary.fighter.width), offset))

    def index(self, seat: Formula, entry: Formula) -> Formula:
        return build("add", build("mul", entry, self.count), seat)

    def possible(self, table: str, offset: int) -> set[int | None]:
        """What a column holds in the rows that this program can meet. None is anything."""
        if self.inputs is None:
            return {None}
        if (table, offset) not in self._columns:
            self._columns[table, offset] = {self.inputs[start + offset] for start in self._records[table]}
        return self._columns[table, offset]

    def argument(self, number: int) -> Formula:
        """An argument of the function that the program starts from. These are the last of the inputs."""
        return self.cell("_scenario", len(SCENARIO_NUMBERS) + number, 0)

    def cell(self, table: str, offset: int, owner: Formula) -> Formula:
        start = owner if table else build("mul", owner, self.vocabulary.fighter.width)
        address = build("add", start, offset + (self.layout.scenario if table == "_scenario" else 0))
        if self.inputs is not None:
            if isinstance(address, int):
                values = {self.inputs[address]}
            elif (slot := self.slot_of(address)) is not None:
                values = self.possible("", slot)
            else:
                values = self.possible(table, offset)
            match list(values):
                case [int(only)]:
                    return only
            self._values[build("cell", address)] = values
        return build("cell", address)

    def operation(self, name: str, operands: Sequence[Formula]) -> Formula:
        """A test of an input is settled here if it comes out the same for every fighter or row."""
        match operands:
            case [FormulaNode("cell") as read, int(other)] if name in _TESTS and (values := self._values.get(read)):
                results = {value if value is None else int(PURE_OPERATIONS[name](value, other)) for value in values}
                if len(results) == 1 and (result := results.pop()) is not None:
                    return result
        return build(name, *operands)

    @cached_property
    def _records(self) -> dict[str, set[int]]:
        """Where every record of each table that the program can meet stands among the inputs."""
        vocabulary = self.vocabulary
        records: dict[str, set[int]] = defaultdict(set)
        roots = [("", seat * vocabulary.fighter.width) for seat in range(self.count)]
        for lookup in vocabulary.lookups.values():
            start, width = self.layout.lookups + lookup.offset, vocabulary.tables[lookup.table].width
            roots += [(lookup.table, start + key * width) for key in range(len(lookup.keys))]
        roots += [(table, self.layout.lookups) for table in vocabulary.tables]
        for table, (_, names) in vocabulary.shared.items():
            named = (at for at, name in enumerate(("", *names)) if (f"row of {table}", name) in self._used)
            roots += self._shared_rows(table, None if ("table", table) in self._used else named)
        for table, start in dict.fromkeys(roots):
            for inner, offset in self._rows_from(table, start, records):
                records[inner].add(offset)
        return records

    def _rows_from(self, table: str, start: int, found: dict[str, set[int]]) -> Iterator[tuple[str, int]]:
        """A record, the rows that are copied into it, and the shared rows that any of those name."""
        vocabulary = self.vocabulary
        record = vocabulary.tables[table] if table else vocabulary.fighter
        for inner, offset in [(table, start), *vocabulary.rows_within(record, start)]:
            yield inner, offset
            columns = (vocabulary.tables[inner] if inner else vocabulary.fighter).columns if vocabulary.shared else {}
            for column in filter(vocabulary.holds_numbers, columns.values()):
                first = offset + column.offset + 1
                numbers = (self.inputs or [])[first : first + column.length]
                for shared, row in self._shared_rows(column.type.table, None if None in numbers else numbers):
                    if row not in found[shared]:
                        yield from self._rows_from(shared, row, found)

    def _shared_rows(self, table: str, numbers: Iterable[int | None] | None) -> list[tuple[str, int]]:
        offset, names = self.vocabulary.shared[table]
        start, width = self.layout.lookups + offset, self.vocabulary.tables[table].width
        return [(table, start + (at or 0) * width) for at in (range(len(names) + 1) if numbers is None else numbers)]
