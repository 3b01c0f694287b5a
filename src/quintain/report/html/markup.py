"""Users' text and documents as HTML. Every piece of text is escaped on its way in."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

from quintain.report.document import Column, Paragraph, Table, TableCell, bar_size, printable

_MOST_ROWS = 500
_TEXTS = {
    "plain": Markup("<p>{}</p>"),
    "heading": Markup("<h2>{}</h2>"),
    "note": Markup('<p class="note">{}</p>'),
    "warning": Markup('<p class="caveat">{}</p>'),
    "code": Markup("<pre>{}</pre>"),
}


def prose(text: str) -> Markup:
    """Text in which `words between backticks` are set as code, and nothing else is markup."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def as_html(blocks: Iterable[Paragraph | Table]) -> str:
    """
    >>> as_html([Paragraph("<b> and `code`")])
    '<p>&lt;b&gt; and <code>code</code></p>'
    """
    return "".join(_table(block) if isinstance(block, Table) else _text(block) for block in blocks)


def _text(block: Paragraph) -> Markup:
    return _TEXTS[block.style].format(printable(block.text) if block.style == "code" else prose(block.text))


def _table(table: Table) -> Markup:
    rows = table.rows[:_MOST_ROWS]
    longest = [max((bar_size(row[at]) for row in rows), default=0) for at in range(len(table.columns))]
    head = Markup().join(
        Markup('<th scope="col" class="{}" colspan="{}">{}</th>').format(
            _alignment(column) + " barred" * column.bar, 1 + column.bar, printable(column.title)
        )
        for column in table.columns
    )
    body = Markup().join(Markup("<tr>{}</tr>").format(_cells(table.columns, row, longest)) for row in rows)
    title = Markup("<h3>{}</h3>").format(printable(table.title)) if table.title else Markup()
    shown = Markup(
        '<div class="scroller" tabindex="0"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>'
    )
    left_out = len(table.rows) - len(rows)
    more = (
        _text(Paragraph(f"{left_out:,} more rows are in the CSV and the Markdown.", "note")) if left_out else Markup()
    )
    return title + shown.format(head, body) + more


def _cells(columns: Sequence[Column], row: Sequence[TableCell], longest: Sequence[float]) -> Markup:
    cells = []
    for column, cell, full in zip(columns, row, longest, strict=True):
        cells.append(Markup('<td class="{}">{}</td>').format(_alignment(column), printable(column.show(cell))))
        if column.bar:
            share = f"{bar_size(cell) / full if full else 0:.1%}"
            cells.append(Markup('<td class="bar"><span style="width: {}"></span></td>').format(share))
    return Markup().join(cells)


def _alignment(column: Column) -> str:
    return "words" if column.kind == "text" else "figures"
