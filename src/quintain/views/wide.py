"""A table with too many columns for a terminal, as several that fit."""

from quintain.views.document import Table

_WRAPS_AT = 20
_GAP = 2


def side_by_side(table: Table, page: int | None, keys: int = 1) -> list[Table]:
    """Each part repeats the first `keys` columns, and fits the page once long text has wrapped."""
    if page is None:
        return [table]
    widths = [_width(table, index) + _GAP for index in range(len(table.columns))]
    parts: list[list[int]] = [[*range(keys)]]
    for index in range(keys, len(widths)):
        if len(parts[-1]) > keys and sum(widths[at] for at in (*parts[-1], index)) > page + _GAP:
            parts.append([*range(keys)])
        parts[-1].append(index)
    return [
        Table([table.columns[at] for at in part], [[row[at] for at in part] for row in table.rows], table.title)
        for part in parts
    ]


def _width(table: Table, index: int) -> int:
    column = table.columns[index]
    texts = [column.title, *(column.show(row[index]) for row in table.rows)]
    longest_word = max((len(word) for text in texts for word in text.split()), default=0)
    return max(longest_word, min(_WRAPS_AT, max(map(len, texts))))
