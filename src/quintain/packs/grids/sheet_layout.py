"""How a workbook's sheets are laid out: what is merged, and which rows and columns are hidden."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree import ElementTree

# Its first and last cell, each as a row and a column from 0.
MergedRange = tuple[tuple[int, int], tuple[int, int]]


@dataclass
class SheetLayout:
    """Rows and columns count from 0. Spans of them are ranges, as one entry can stand for a million."""

    merged: list[MergedRange] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)


def sheet_layouts(parts: Mapping[str, bytes]) -> dict[str, SheetLayout]:
    """By each sheet's name, what calamine does not tell of an unpacked XLSX or ODS file."""
    if "content.xml" in parts:
        tables = _named(ElementTree.fromstring(parts["content.xml"]), "table")
        return {_attribute(table, "name"): _ods_layout(table) for table in tables}
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts.keys():
        return {}
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/") for link in links}
    layouts = {}
    for sheet in _named(ElementTree.fromstring(parts["xl/workbook.xml"]), "sheet"):
        xml = parts.get(paths.get(_attribute(sheet, "id"), ""), b"")
        if b"hidden" in xml:
            layouts[_attribute(sheet, "name")] = _xlsx_layout(ElementTree.fromstring(xml))
    return layouts


def unmerge(rows: list[list[str]], merged: list[MergedRange]) -> None:
    """Gives each cell of a merged range its value, unless the merge only makes a row or a column look larger.

    >>> rows = [["Title", ""], ["Rod", "melee"], ["Prod", ""]]
    >>> unmerge(rows, [((0, 0), (0, 1)), ((1, 1), (2, 1))])
    >>> rows
    [['Title', ''], ['Rod', 'melee'], ['Prod', 'melee']]
    """
    filled = [sum(map(bool, row)) for row in rows]
    used = {column for row in rows for column, cell in enumerate(row) if cell}
    covered: set[tuple[int, int]] = set()
    for (top, left), (bottom, right) in merged:
        if top >= len(rows) or left >= len(rows[top]) or not rows[top][left]:
            continue
        for row in range(top, min(bottom + 1, len(rows))):
            if filled[row] <= (row == top):
                continue
            for column in range(left, min(right + 1, len(rows[row]))):
                if (row, column) in covered:
                    raise ValueError("its merged cells overlap")
                covered.add((row, column))
                if column in used:
                    rows[row][column] = rows[top][left]


def _named(element: ElementTree.Element, *names: str) -> Iterator[ElementTree.Element]:
    return (inner for inner in element.iter() if inner.tag.rpartition("}")[2] in names)


def _attribute(element: ElementTree.Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _xlsx_layout(sheet: ElementTree.Element) -> SheetLayout:
    layout, number = SheetLayout(), 0
    for row in _named(sheet, "row"):
        number = int(row.get("r", number + 1))
        if row.get("hidden") in ("1", "true"):
            layout.hidden_rows.append(range(number - 1, number))
    for columns in _named(sheet, "col"):
        if columns.get("hidden") in ("1", "true"):
            layout.hidden_columns.append(range(int(columns.get("min", 1)) - 1, int(columns.get("max", 0))))
    return layout


def _ods_layout(table: ElementTree.Element) -> SheetLayout:
    layout = SheetLayout()
    for kind, hidden in ("row", layout.hidden_rows), ("column", layout.hidden_columns):
        for span, element in _ods_spans(table, f"{kind}s", f"table-{kind}"):
            if _attribute(element, "visibility") in ("collapse", "filter"):
                hidden.append(span)
    for rows, row in _ods_spans(table, "rows", "table-row"):
        for columns, cell in _ods_spans(row, "columns", "table-cell", "covered-table-cell"):
            down, across = (int(_attribute(cell, f"number-{way}-spanned") or 1) for way in ("rows", "columns"))
            if down * across > 1:
                layout.merged.append(((rows.start, columns.start), (rows.start + down - 1, columns.start + across - 1)))
    return layout


def _ods_spans(parent: ElementTree.Element, way: str, *names: str) -> Iterator[tuple[range, ElementTree.Element]]:
    start = 0
    for element in _named(parent, *names):
        count = int(_attribute(element, f"number-{way}-repeated") or 1)
        yield range(start, start + count), element
        start += count
