"""A document as Markdown or CSV, a chart's data as CSV, and a record as JSON."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from fractions import Fraction
from os import PathLike, fspath
from typing import Any

from quintain.lab.charts import Chart
from quintain.records import published
from quintain.report.document import Column, Document, Paragraph, Table, TableCell, printable, with_warning_column
from quintain.rolls.distribution import Distribution


def as_markdown(document: Document) -> str:
    return "\n\n".join(_table(block) if isinstance(block, Table) else _text(block) for block in document.blocks) + "\n"


def as_csv(table: Table) -> str:
    text = io.StringIO()
    rows = [[column.title for column in table.columns], *table.rows]
    csv.writer(text, lineterminator="\n").writerows([_csv_cell(cell) for cell in row] for row in rows)
    return text.getvalue()


def as_data(value: object) -> Any:
    """What JSON holds for a record. Exact fractions are strings.

    >>> as_data({"coin": Distribution({0: 1, 1: 1})})
    {'coin': {'mean': '1/2', 'distribution': {'0': '1/2', '1': '1/2'}}}
    """
    if isinstance(value, Distribution):
        return as_data({"mean": value.mean, "distribution": value.chances})
    if is_dataclass(value):
        return {name: as_data(getattr(value, name)) for name in published(value)}
    if isinstance(value, Mapping):
        return {str(key): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    return str(value) if isinstance(value, Fraction) else fspath(value) if isinstance(value, PathLike) else value


def _csv_cell(cell: TableCell) -> object:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, str):
        # A spreadsheet would run text that starts like a formula.
        return f"'{printable(cell)}" if cell.lstrip().startswith(("=", "+", "-", "@")) else printable(cell)
    return f"{float(cell):.12g}" if isinstance(cell, Fraction | float) else cell


def _escaped(text: str) -> str:
    plain = " ".join(printable(text).split("\n"))
    return re.sub(r"([\\`*\[\]<>|&~]|^[#+-](?!\d)|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", plain)


def _text(block: Paragraph) -> str:
    if block.style == "code":
        return "\n".join(f"    {line}" for line in printable(block.text).split("\n"))
    forms = {"plain": "{}", "heading": "### {}", "note": "*{}*", "warning": "**Warning:** {}"}
    return forms[block.style].format(_escaped(block.text))


def _table(table: Table) -> str:
    rows = [
        [_escaped(column.title) for column in table.columns],
        ["---" if column.kind == "text" else "---:" for column in table.columns],
        *([_escaped(column.show(cell)) for column, cell in zip(table.columns, row, strict=True)] for row in table.rows),
    ]
    title = f"**{_escaped(table.title)}**\n\n" if table.title else ""
    return title + "\n".join(f"| {' | '.join(row)} |" for row in rows)


def to_csv(chart: Chart) -> str:
    """Every point, drawn or not, one to a line."""
    headings = {
        "panel": "Group",
        "x": chart.x_title,
        "series": chart.series_title or "Series",
        "y": chart.y_title,
        "low": "Sampled: from (95%)",
        "high": "Sampled: to (95%)",
        "note": "Note",
    }
    used = [part for part in headings if any(getattr(point, part) not in ("", None) for point in chart.points)]
    rows = [[getattr(point, part) for part in used] for point in chart.points]
    return as_csv(with_warning_column(Table([Column(headings[part]) for part in used], rows), chart.warnings))
