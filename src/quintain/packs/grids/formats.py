"""Chooses the reader for a file."""

from pathlib import PurePath

from quintain import limits
from quintain.errors import LimitError, Place, QuintainError, listed
from quintain.packs.grids.cells import Grid, decode
from quintain.packs.grids.delimited import read_delimited
from quintain.packs.grids.markdown import has_pipe_table, read_markdown
from quintain.packs.grids.workbook import OLD_WORKBOOK, read_workbook

_WORKBOOKS = (".xlsx", ".xlsm", ".ods", OLD_WORKBOOK)
_PAGES = (".md", ".markdown")
SUFFIXES = (".csv", ".tsv", ".txt", *_WORKBOOKS, *_PAGES)


def read_grids(data: bytes, file: str) -> list[Grid]:
    r"""The tables in a file, which is read as its suffix says. Those that hold nothing are left out.

    >>> read_grids(b"name;cost\n\nProd;3\n", "gear.csv")[0].lines
    [Line(number=1, cells=('name', 'cost')), Line(number=3, cells=('Prod', '3'))]
    """
    suffix = PurePath(file).suffix.lower()
    if suffix not in SUFFIXES:
        raise QuintainError(f"A table must be saved as {listed(SUFFIXES, 'or')}.", Place(file))
    if len(data) > limits.FILE_BYTES:
        raise LimitError(f"A file may have at most {limits.FILE_BYTES:,} bytes.", Place(file))
    if not data:
        return []
    if suffix in _WORKBOOKS:
        grids = read_workbook(data, file)
    else:
        text = decode(data, file)
        is_page = suffix in _PAGES or has_pipe_table(text)
        grids = read_markdown(text, file) if is_page else [read_delimited(text, file)]
    return [grid for grid in grids if grid.lines]
