"""Rows and fighters' values as the integers of a program's inputs."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache

from quintain.compiler.types import ValueKind
from quintain.compiler.vocabulary import ROW_ID, ROW_NUMBER, ROW_WORD, FieldLayout, Interner, RecordLayout, Vocabulary
from quintain.errors import QuintainError
from quintain.packs.cells import CellValue, Row, TraitAmount
from quintain.packs.rulebook import Rulebook
from quintain.packs.spelling import trait_key
from quintain.rolls.tree import DiceExpression


class InputEncoder:
    def __init__(self, rulebook: Rulebook, vocabulary: Vocabulary, tables: Mapping[str, Sequence[Row]]) -> None:
        self.rulebook = rulebook
        self.vocabulary = vocabulary
        self.row_names: Interner[tuple[str, str]] = Interner(by_content=True)
        self.row = lru_cache(maxsize=4096)(self._row)
        self._row_numbers = {
            table: {name: at for at, name in enumerate(shared.names, start=1)}
            for table, shared in vocabulary.shared.items()
        }
        keyed = [row for name in self.vocabulary.lookups for row in self._lookup_rows(name, tables[name])]
        numbers = [number for row in keyed for number in self.row(row)]
        for table in vocabulary.shared:
            rows = (row for name in tables if rulebook.spec.base_table(name) == table for row in tables[name])
            numbers += [0] * vocabulary.tables[table].width + [number for row in rows for number in self.row(row)]
        self.lookups = [0] * (self.vocabulary.lookup_width - len(numbers)) + numbers

    def write(self, numbers: list[int], column: FieldLayout, value: CellValue | TraitAmount) -> None:
        """Puts one value in its place in a record."""
        encoded = self._encoded(column, value)
        numbers[column.offset : column.offset + len(encoded)] = encoded

    def write_traits(self, numbers: list[int], record: RecordLayout, traits: Mapping[str, TraitAmount]) -> None:
        for name, amount in traits.items():
            if column := record.columns.get(trait_key(name)):
                self.write(numbers, column, amount)

    def _encoded(self, column: FieldLayout, value: CellValue | TraitAmount) -> Sequence[int]:
        vocabulary, kind = self.vocabulary, column.type.kind
        if kind in (ValueKind.ROW, ValueKind.ROWS):
            rows = [row for row in (value if isinstance(value, tuple) else [value]) if isinstance(row, Row)]
            if vocabulary.holds_numbers(column):
                numbers = [self._row_numbers[column.type.table][row.name] for row in rows]
                return [len(rows), *numbers, *[0] * (column.length - len(rows))]
            numbers = [number for row in rows for number in self.row(row)]
            numbers += [0] * (vocabulary.tables[column.type.table].width * column.length - len(numbers))
            return numbers if kind is ValueKind.ROW else [len(rows), *numbers]
        if isinstance(value, tuple):
            mask = sum(1 << column.type.options.index(str(word)) for word in value)
            return mask, vocabulary.words.number(str(value[0])) if value else 0
        if kind is ValueKind.RULE:
            return [column.type.options.index(str(value)) + 1 if value else 0]
        if isinstance(value, int) and kind is ValueKind.DICE:
            return [-value]
        if isinstance(value, int):
            return [value, value] if column.pool else [int(value)]
        if isinstance(value, str):
            return [vocabulary.words.number(value) if kind is ValueKind.WORD else 1]
        return [vocabulary.number_of_dice(value) if isinstance(value, DiceExpression) else 0]

    def _row(self, row: Row) -> tuple[int, ...]:
        table = self.rulebook.spec.base_table(row.table)
        record = self.vocabulary.tables[table]
        numbers = [0] * record.width
        if table in self._row_numbers:
            numbers[record.columns[ROW_NUMBER].offset] = self._row_numbers[table][row.name]
            numbers[record.columns[ROW_WORD].offset] = self.vocabulary.words.number(row.called)
        numbers[record.columns[ROW_ID].offset] = self.row_names.number((row.table, row.name))
        for name, value in row.cells.items():
            if value and name in record.columns:
                self.write(numbers, record.columns[name], value)
        self.write_traits(numbers, record, row.traits)
        return tuple(numbers)

    def _lookup_rows(self, table: str, rows: Sequence[Row]) -> list[Row]:
        """The row that serves for each key of a look-up table."""
        lookup = self.rulebook.spec.tables[table].lookup
        assert lookup
        keys = self.vocabulary.lookups[table].keys
        keyed: list[Row | None]
        if isinstance(keys, range):
            column = lookup.column or ""
            by_start = {start: row for row in reversed(rows) if isinstance(start := row.cells[column], int)}
            starts = sorted(by_start)
            keyed = [by_start[starts[after - 1]] if (after := bisect_right(starts, key)) else None for key in keys]
        else:
            by_name = {trait_key(row.name): row for row in reversed(rows)}
            keyed = [by_name.get(trait_key(key)) for key in keys]
        if None in keyed:
            place = self.rulebook.declarations.place("tables", table, "lookup")
            raise QuintainError(f"The table {table} has no row for {keys[keyed.index(None)]}.", place)
        return [row for row in keyed if row]
