"""Changes one row of a plain CSV table, and leaves the rest as it is."""

import codecs
import csv
import io
from collections.abc import Mapping

from quintain.packs.grids.grid import formula_safe
from quintain.packs.spelling import column_key, name_key


def row_names(data: bytes) -> set[str] | None:
    r"""The keys of its rows' names; or None unless it has commas and starts with its header.

    >>> row_names(b"Name,cost\nProd,3\n"), row_names(b"name;cost\nProd;3\n")
    ({'prod'}, None)
    """
    try:
        rows = _rows(data)
        at = list(map(column_key, rows[0])).index("name")
    except (ValueError, IndexError, csv.Error):
        return None
    return {name_key(row[at]) for row in rows[1:] if len(row) > at}


def with_row(data: bytes, name: str, cells: Mapping[str, str] | None) -> bytes:
    r"""The table with these cells in the named row, which is added if need be; or, for None, without that row.

    >>> with_row(b"name,cost\nProd,3\n", "prod", {"cost": "4", "traits": "A, B"})
    b'name,cost,traits\nProd,4,"A, B"\n'
    """
    header, *rows = _rows(data)
    header += [column for column in cells or () if column not in map(column_key, header)]
    keys = list(map(column_key, header))
    at = keys.index("name")
    row = next((row for row in rows if len(row) > at and name_key(row[at]) == name_key(name)), None)
    if row is None:
        rows.append(row := [""] * at + [formula_safe(name)])
    if cells is None:
        rows.remove(row)
    else:
        row += [""] * (len(header) - len(row))
        for column, text in cells.items():
            row[keys.index(column)] = formula_safe(text)
    written = io.StringIO()
    csv.writer(written, lineterminator="\r\n" if b"\r\n" in data else "\n").writerows([header, *rows])
    return written.getvalue().encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8", "replace")


def _rows(data: bytes) -> list[list[str]]:
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
