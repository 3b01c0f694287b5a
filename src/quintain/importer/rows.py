"""A row as it is being read: its cells by field, and what there is to say about it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from quintain.importer.assumptions import Assumptions
from quintain.importer.cells import is_date, plain
from quintain.importer.columns import ColumnMapping
from quintain.importer.distances import SQUARE_SIZES, UNIT_NAMES, DistanceCell, DistanceScale, read_distance
from quintain.packs.grids.grid import GridLine
from quintain.packs.numbers import CellError

T = TypeVar("T")

_FOOTNOTE = re.compile(r"[⁰¹²³⁴-⁹]")


class RowError(Exception):
    """Why a row cannot be used."""


class RowNote(NamedTuple):
    """What was guessed or left out. A guess has the `option` that overrides it."""

    text: str
    option: tuple[str, ...] = ()
    unread_in: str = ""


@dataclass
class SheetRow:
    """`section` is the title that it stands under, and `group` the last one that named a kind of thing."""

    mapping: ColumnMapping
    line: GridLine
    assumed: Assumptions
    section: str = ""
    group: str = ""
    scales: Mapping[str, DistanceScale] = field(default_factory=dict)
    notes: list[RowNote] = field(default_factory=list)
    as_written: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """As the sheet has it. A table of one creature may leave that to its title."""
        columns = self.mapping.columns
        return self.line.cells[columns["name"]] if "name" in columns else self.mapping.table.title

    @cached_property
    def given(self) -> Mapping[str, str]:
        """The cells that --assume gives it."""
        return self.assumed.cells_of(self.name)

    def cell(self, name: str) -> str:
        if name in self.given:
            return self.given[name]
        return self.line.cells[self.mapping.columns[name]] if name in self.mapping.columns else ""

    def heading(self, name: str) -> str:
        return self.mapping.heading(name) or name.replace("_", " ").capitalize()

    def read(self, name: str, reader: Callable[[str], T]) -> T:
        try:
            return reader(self.cell(name))
        except CellError as error:
            raise RowError(f'{self.heading(name)} "{self.cell(name)[:60]}" {error}.') from None

    def check_cells(self) -> None:
        """Looks for what a spreadsheet or a book has done to the cells that are read."""
        for name in [name for name in self.mapping.columns if name != "name"]:
            cell = self.cell(name)
            if is_date(cell):
                raise RowError(
                    f'{self.heading(name)} is "{cell}": the spreadsheet made a date of the cell. '
                    "Format the column as text, and type it again."
                )
            if mark := _FOOTNOTE.search(cell):
                self.leave_out(name, mark[0])

    def note(self, text: str) -> None:
        self.notes.append(RowNote(text))

    def guess(self, text: str, name: str, otherwise: object) -> None:
        """Notes a guess about one field, unless the designer has said what that is."""
        if name not in self.given:
            self.notes.append(RowNote(text, ("--assume", f"{self.name}.{name}={otherwise}")))

    def guess_for_all(self, text: str, setting: str, otherwise: object) -> None:
        self.notes.append(RowNote(text, ("--assume", f"{setting}={otherwise}")))

    def leave_out(self, name: str, rest: str) -> None:
        """Reports the part of a cell that is not read, if there is any, and keeps the whole cell as text."""
        if rest:
            text = f'In {self.heading(name)}, "{rest[:60]}{"…" if rest[60:] else ""}" is not read.'
            self.notes.append(RowNote(text, unread_in=self.heading(name)))
            self.as_written[f"{self.heading(name)} as written"] = self.cell(name)

    def kept(self) -> dict[str, str]:
        """The cells that no rule reads, by heading, and the row's section if it has one."""
        kept = {self.mapping.table.headings[column]: self.line.cells[column] for column in self.mapping.unused()}
        return kept | ({"Section": self.section} if self.section else {}) | self.as_written

    def distance(self, name: str) -> DistanceCell | None:
        """The distance in a field's own cell."""
        if not plain(self.cell(name)):
            return None
        return self.read(name, lambda cell: read_distance(cell, self.mapping.heading(name)))

    def squares(self, name: str, cell: DistanceCell, shape: str = "") -> tuple[int, ...]:
        """A distance in squares, with a note of each guess that this takes. An area has a `shape`."""
        scale = self.scales.get(name.removeprefix("long_"), DistanceScale(self.assumed.unit))
        squares = scale.squares(cell)
        if cell.is_bare and not self.assumed.unit:
            unit = scale.unit_of(cell)
            text = f"Distances without a unit are read as {UNIT_NAMES.get(unit, unit)}."
            self.guess_for_all(text, "unit", "ft" if unit == "squares" else "squares")
            if unit == "ft" and not cell.is_in_fives and self.mapping.heading(name):
                text = "Its distance is read as feet, as the others are, though it is no multiple of 5."
                self.guess(text, name, f"{self.cell(name)} squares")
        elif cell.band and cell.band not in self.assumed.bands and (squares[0] > 1 or "close" in cell.band):
            text = f'"{cell.band.capitalize()}" is read as {squares[0]} square{"s" if squares[0] > 1 else ""}.'
            self.guess_for_all(text, cell.band, squares[0] + 1)
        if scale.rounds(cell):
            size = SQUARE_SIZES.get(scale.unit_of(cell))
            text = f"Its {name.replace('_', ' ')} is rounded to whole squares{f' of {size}' if size else ''}."
            otherwise = f"{'/'.join(str(one + 2 if shape == 'cube' else one + 1) for one in squares)} squares {shape}"
            self.notes.append(RowNote(text, ("--assume", f"{self.name}.{name}={otherwise.strip()}")))
        return squares
