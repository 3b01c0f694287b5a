"""The bytes of a table file, as people save it, to rows of text."""

from quintain.packs.grids.cells import Grid, Line, decode
from quintain.packs.grids.formats import SUFFIXES, read_grids
from quintain.packs.grids.table import Table, read_table

__all__ = ["SUFFIXES", "Grid", "Line", "Table", "decode", "read_grids", "read_table"]
