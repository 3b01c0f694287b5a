"""A file of any format as grids, and a pack's own table found in them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath

from quintain import limits
from quintain.errors import FilePlace, LimitError, QuintainError, listed
from quintain.packs.grids.delimited import read_delimited
from quintain.packs.grids.grid import Grid, GridLine, decode_table, too_many_rows
from quintain.packs.grids.json_records import is_json, read_json
from quintain.packs.grids.markdown import has_pipe_table, read_markdown
from quintain.packs.grids.workbook import OLD_WORKBOOK, read_workbook
from quintain.packs.spelling import column_key

_WORKBOOKS = (".xlsx", ".xlsm", ".ods", OLD_WORKBOOK)
_PAGES = (".md", ".markdown")
SUFFIXES = (".csv", ".tsv", ".txt", *_WORKBOOKS, *_PAGES)
# JSON can be imported, but in a pack's folder it is more likely a saved fight than a table.
SHEET_SUFFIXES = (*SUFFIXES, ".json")


def read_grids(data: bytes, file: str) -> list[Grid]:
    r"""The tables in a file, which is read as its suffix says. Those that hold nothing are left out.

    >>> read_grids(b"name;cost\n\nProd;3\n", "gear.csv")[0].lines
    [GridLine(number=1, cells=('name', 'cost')), GridLine(number=3, cells=('Prod', '3'))]
    """
    suffix = PurePath(file).suffix.lower()
    if suffix not in SHEET_SUFFIXES:
        raise QuintainError(f"A table must be saved as {listed(SHEET_SUFFIXES, 'or')}.", FilePlace(file))
    if len(data) > limits.FILE_BYTES:
        raise LimitError(f"A file may have at most {limits.FILE_BYTES:,} bytes.", FilePlace(file))
    if not data:
        return []
    if suffix in _WORKBOOKS:
        grids = read_workbook(data, file)
    else:
        text, encoding = decode_table(data, file)
        if suffix == ".json" or is_json(text):
            grids = read_json(text, file)
        elif suffix in _PAGES or has_pipe_table(text):
            grids = read_markdown(text, file)
        else:
            grids = [read_delimited(text, file)]
        grids = [replace(grid, encoding=encoding) for grid in grids]
    return [grid for grid in grids if grid.lines]


@dataclass(frozen=True)
class RawTable:
    """A table as text. Each row comes with its line in the file, and has a cell for every column."""

    columns: tuple[str, ...]
    header_line: int
    rows: list[tuple[int, dict[str, str]]]
    warnings: tuple[str, ...] = ()


def read_table(data: bytes, file: str, known: Collection[str]) -> RawTable:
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
        raise QuintainError(f'There are two columns "{twice}". Rename or delete one.', FilePlace(file, header.number))
    rows = []
    for line in grid.lines[start + 1 :]:
        if len(line.cells) > len(keys) or len(columns) < len(keys):
            _refuse_stray_cells(line, keys, file)
        row = dict.fromkeys(columns, "") | {key: cell for key, cell in zip(keys, line.cells, strict=False) if key}
        if not all(column_key(cell) == key for key, cell in row.items()):
            rows.append((line.number, row))
    if len(rows) > limits.TABLE_ROWS:
        raise too_many_rows(FilePlace(file, rows[limits.TABLE_ROWS][0]))
    return RawTable(columns, header.number, rows, tuple(_warnings(grid, keys, [number for number, _ in rows])))


def encoding_warning(encoding: str) -> str:
    return f'It is not UTF-8, and is read as {encoding}. If a name looks wrong, save it as "CSV UTF-8".'


def _warnings(grid: Grid, keys: list[str], numbers: list[int]) -> Iterator[str]:
    """A filter that was left on must not take rows out of a game, so here what is hidden counts."""
    hidden = [f"row {number}" for number in numbers if number in grid.hidden_lines]
    hidden += [f'the column "{key}"' for column, key in enumerate(keys) if key and column in grid.hidden_columns]
    if hidden:
        yield f"What the workbook hides is read too: {listed(hidden)}. Delete what should not count."
    if grid.encoding:
        yield encoding_warning(grid.encoding)


def _find_header(grids: list[Grid], file: str, known: Collection[str]) -> tuple[Grid, int]:
    if not grids:
        message = "There is no table here. It needs a header with a name column, then its rows."
        raise QuintainError(message, FilePlace(file))
    declared = {column_key(column) for column in known}
    found = [(grid, start) for grid in grids if (start := _header_index(grid, declared)) is not None]
    if not found:
        wanted = listed(["name", *(column for column in known if column != "name")])
        message = f'No row has a "name" column, so the header cannot be found. The columns can be {wanted}.'
        raise QuintainError(message, FilePlace(file, grids[0].lines[0].number))
    if len(found) > 1:
        found = [(grid, start) for grid, start in found if _declares(grid.lines[start], declared)] or found
    found = [(grid, start) for grid, start in found if not grid.is_hidden] or found
    if len(found) > 1:
        titles = listed(f'"{grid.title}"' for grid, _ in found)
        raise QuintainError(f"There are several tables here: {titles}. Keep one to a file.", FilePlace(file))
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


def _declares(line: GridLine, declared: set[str]) -> bool:
    return any(key != "name" and key in declared for key in map(column_key, line.cells))


def _refuse_stray_cells(line: GridLine, keys: list[str], file: str) -> None:
    for index, cell in enumerate(line.cells):
        if cell and (index >= len(keys) or not keys[index]):
            message = (
                f'"{cell[:60]}" is in column {index + 1}, which has no heading. '
                "Give the column a heading, or put quotes around a cell that holds the separator."
            )
            raise QuintainError(message, FilePlace(file, line.number))
