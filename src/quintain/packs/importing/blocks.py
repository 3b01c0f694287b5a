"""Finds the tables in a grid: each header, with the rows below it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from quintain.packs.grids import Grid, Line
from quintain.packs.importing.headings import ARMOR_CLASS, TARGET_FIELDS, WEAPON_FIELDS, heading_key, rank
from quintain.packs.importing.values import plain

_NAMES = (*WEAPON_FIELDS["name"], *TARGET_FIELDS["name"])
_FIGURES = (*WEAPON_FIELDS["damage"], *TARGET_FIELDS["health"], *TARGET_FIELDS["defense"], *ARMOR_CLASS)
_VALUE = re.compile(r"\d*d\d|\d+$", re.IGNORECASE)
_USUAL = tuple(name for fields in (WEAPON_FIELDS, TARGET_FIELDS) for names in fields.values() for name in names)


@dataclass(frozen=True)
class Block:
    """A header and its rows, all of one width. A column without a heading is called "Column 7"."""

    table: str
    title: str
    line: int
    headings: tuple[str, ...]
    unnamed: frozenset[int]
    rows: list[Line]

    def filled(self, column: int) -> list[str]:
        """The cells of a column that say something, leaving out the rows that are only a section's title."""
        return [row.cells[column] for row in self.rows if plain(row.cells[column]) and not is_section(row)]


def is_section(line: Line) -> bool:
    """Whether a row has only one thing to say, even if a merged cell repeats it."""
    return len(set(line.cells) - {""}) == 1


def find_blocks(grid: Grid, chosen: Collection[str]) -> list[Block]:
    """The tables in a grid. `chosen` are the headings that the user named."""
    keys = frozenset(heading_key(heading) for heading in chosen) - {""}

    starts = [index for index, line in enumerate(grid.lines) if _is_header(line, keys)] or [_widest(grid.lines)]
    blocks = []
    for start, end in zip(starts, [*starts[1:], len(grid.lines)], strict=True):
        rows = grid.lines[start + 1 : end]
        if rows and end < len(grid.lines) and is_section(rows[-1]):
            rows.pop()  # the next table's title
        above = grid.lines[start - 1] if start else None
        title = max(above.cells) if above and is_section(above) else grid.title
        if rows or len(starts) == 1:
            blocks.append(_block(grid.title, title, grid.lines[start], rows))
    return blocks


def _is_header(line: Line, chosen: frozenset[str]) -> bool:
    """A header names two columns in the usual way, one of them a name or a main figure, and holds no values."""
    if any(_VALUE.match(cell) for cell in line.cells):
        return False
    kinds = [_kind(cell, chosen) for cell in set(line.cells) if cell]
    return "main" in kinds and len(kinds) - kinds.count("") >= 2


@lru_cache(maxsize=4096)
def _kind(cell: str, chosen: frozenset[str]) -> str:
    if heading_key(cell) in chosen or rank(cell, _NAMES + _FIGURES) is not None:
        return "main"
    return "" if rank(cell, _USUAL) is None else "other"


def _widest(lines: list[Line]) -> int:
    return max(range(min(len(lines), 20)), key=lambda index: sum(map(bool, lines[index].cells)))


def _block(table: str, title: str, header: Line, rows: list[Line]) -> Block:
    used = sorted({column for line in (header, *rows) for column, cell in enumerate(line.cells) if cell})

    def cells(line: Line) -> tuple[str, ...]:
        return tuple(line.cells[column] if column < len(line.cells) else "" for column in used)

    headings: dict[str, str] = {}
    for column, heading in zip(used, cells(header), strict=True):
        unique = f"{heading} (column {column + 1})" if heading.casefold() in headings else heading
        unique = unique or f"Column {column + 1}"
        headings[unique.casefold()] = unique
    unnamed = frozenset(index for index, heading in enumerate(cells(header)) if not heading)
    body = [Line(row.number, cells(row)) for row in rows]
    return Block(table, title, header.number, tuple(headings.values()), unnamed, body)
