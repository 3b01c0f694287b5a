"""A pack's own table: a header, and rows of text by column."""

from collections.abc import Collection
from dataclasses import dataclass

from quintain.errors import Place, QuintainError, listed
from quintain.packs.grids.cells import Grid, Line
from quintain.packs.grids.formats import read_grids
from quintain.packs.keys import column_key


@dataclass(frozen=True)
class Table:
    """Each row comes with its line in the file, and has a cell for every column."""

    columns: tuple[str, ...]
    header_line: int
    rows: list[tuple[int, dict[str, str]]]


def read_table(data: bytes, file: str, known: Collection[str]) -> Table:
    r"""The table under the header that has a name column. `known` are the columns that the pack declares.

    >>> read_table(b"My gear\nName,Long Range\nProd\n", "gear.csv", ["long_range"]).rows
    [(3, {'name': 'Prod', 'long_range': ''})]
    """
    grid, start = _find_header(read_grids(data, file), file, known)
    header = grid.lines[start]
    keys = [column_key(cell) for cell in header.cells]
    columns = tuple(key for key in keys if key)
    if len(set(columns)) < len(columns):
        twice = next(key for key in columns if columns.count(key) > 1)
        raise QuintainError(f'There are two columns "{twice}". Rename or delete one.', Place(file, header.number))
    rows = []
    for line in grid.lines[start + 1 :]:
        if len(line.cells) > len(keys) or len(columns) < len(keys):
            _refuse_stray_cells(line, keys, file)
        row = dict.fromkeys(columns, "") | {key: cell for key, cell in zip(keys, line.cells, strict=False) if key}
        if not all(column_key(cell) == key for key, cell in row.items()):
            rows.append((line.number, row))
    return Table(columns, header.number, rows)


def _find_header(grids: list[Grid], file: str, known: Collection[str]) -> tuple[Grid, int]:
    if not grids:
        raise QuintainError("There is no table here. It needs a header with a name column, then its rows.", Place(file))
    declared = {column_key(column) for column in known}
    found = [(grid, start) for grid in grids if (start := _header_index(grid, declared)) is not None]
    if not found:
        wanted = listed(["name", *(column for column in known if column != "name")])
        message = f'No row has a "name" column, so the header cannot be found. The columns can be {wanted}.'
        raise QuintainError(message, Place(file, grids[0].lines[0].number))
    if len(found) > 1:
        found = [(grid, start) for grid, start in found if _declares(grid.lines[start], declared)] or found
    if len(found) > 1:
        titles = listed(f'"{grid.title}"' for grid, _ in found)
        raise QuintainError(f"There are several tables here: {titles}. Keep one to a file.", Place(file))
    return found[0]


def _header_index(grid: Grid, declared: set[str]) -> int | None:
    """The first row with a name column and a declared one, or else with a name column: a title may say "Name" too."""
    first = None
    for index, line in enumerate(grid.lines):
        if any(cell.casefold() == "name" for cell in line.cells):
            if _declares(line, declared):
                return index
            first = index if first is None else first
    return first


def _declares(line: Line, declared: set[str]) -> bool:
    return any(key != "name" and key in declared for key in map(column_key, line.cells))


def _refuse_stray_cells(line: Line, keys: list[str], file: str) -> None:
    for index, cell in enumerate(line.cells):
        if cell and (index >= len(keys) or not keys[index]):
            message = (
                f'"{cell[:60]}" is in column {index + 1}, which has no heading. '
                "Give the column a heading, or put quotes around a cell that holds the separator."
            )
            raise QuintainError(message, Place(file, line.number))
