"""JSON lists of records, as tables with a column for each key."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from quintain import limits
from quintain.errors import FilePlace, LimitError, QuintainError
from quintain.packs.grids.grid import CODE_FENCE, Grid, make_grid

_STRING_OR_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]')
_MOST_KEYS = 500


@dataclass(frozen=True)
class _JsonRecord:
    line: int
    pairs: list[tuple[str, object]]


def is_json(text: str) -> bool:
    """Whether pasted text starts as a list of records does."""
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', CODE_FENCE.sub("", text[:1_000])))


def read_json(text: str, file: str) -> list[Grid]:
    """A table for each list of records, or for each object of records by name. A row's line is where it opens.

    >>> [line.cells for line in read_json('{"Prod": {"cost": {"gp": 3}, "tags": ["a", "b"]}}', "a.json")[0].lines]
    [('name', 'cost gp', 'tags'), ('Prod', '3', 'a, b')]
    """
    text = CODE_FENCE.sub("", text)
    lines = iter(_opening_lines(text, file))
    try:
        value = json.loads(
            text, object_pairs_hook=lambda pairs: _JsonRecord(next(lines), pairs), parse_int=str, parse_float=str
        )
    except json.JSONDecodeError as error:
        message = f"This is not JSON: {error.msg.removesuffix(' at').lower()}, at column {error.colno}."
        if re.match(r",\s*[\]}]", text[len(text[: error.pos + 1].rstrip("]}").rstrip()) - 1 :]):
            message += " Take out the comma before the closing bracket."
        elif text.startswith(("//", "/*", "#"), error.pos):
            message += " JSON cannot hold comments."
        raise QuintainError(message, FilePlace(file, error.lineno)) from None
    return list(_grids("", value, file))


def _opening_lines(text: str, file: str) -> list[int]:
    """The line on which each object opens, in the order in which they close."""
    line, opened, closed = 1, [], []
    for found in _STRING_OR_MARK.finditer(text):
        if found[0] == "\n":
            line += 1
        elif found[0] in ("{", "["):
            opened.append(line)
            if len(opened) > limits.NESTING:
                raise LimitError(f"JSON may nest at most {limits.NESTING} deep.", FilePlace(file, line))
        elif found[0] in ("}", "]") and opened:
            start = opened.pop()
            if found[0] == "}":
                closed.append(start)
    return closed


def _grids(title: str, value: object, file: str) -> Iterator[Grid]:
    if isinstance(value, list) and any(isinstance(one, _JsonRecord) for one in value):
        if stray := [one for one in value if not isinstance(one, _JsonRecord)]:
            message = f'This list has "{_text(stray[0])[:60]}" among its records. Each row must be an object, in {{ }}.'
            raise QuintainError(message, FilePlace(file))
        yield _grid(title, value, file)
    elif isinstance(value, _JsonRecord):
        records = [(name, inner) for name, inner in value.pairs if isinstance(inner, _JsonRecord)]
        if records and len(records) == len(value.pairs) and not all(_holds_tables(inner) for _, inner in records):
            yield _grid(title, [_with_name(name, inner) for name, inner in records], file)
        elif "name" in (key.casefold() for key, _ in value.pairs) and not any(
            map(_is_table, dict(value.pairs).values())
        ):
            yield _grid(title, [value], file)
        else:
            for name, inner in value.pairs:
                yield from _grids(name, inner, file)


def _is_table(value: object) -> bool:
    return isinstance(value, list) and len(value) > 1 and all(isinstance(one, _JsonRecord) for one in value)


def _holds_tables(record: _JsonRecord) -> bool:
    return bool(record.pairs) and all(isinstance(inner, _JsonRecord) or _is_table(inner) for _, inner in record.pairs)


def _with_name(name: str, record: _JsonRecord) -> _JsonRecord:
    has_name = any(key.casefold() == "name" for key, _ in record.pairs)
    return _JsonRecord(record.line, [("key" if has_name else "name", name), *record.pairs])


def _grid(title: str, records: list[_JsonRecord], file: str) -> Grid:
    rows, keys = [], dict[str, None]()
    for record in records:
        cells: dict[str, str] = {}
        for key, text in _cells(record):
            cells[key] = f"{cells[key]}, {text}" if key in cells else text
        keys |= dict.fromkeys(cells)
        if len(keys) > _MOST_KEYS:
            raise LimitError(f"Records may have at most {_MOST_KEYS} different keys.", FilePlace(file, record.line))
        rows.append((record.line, cells))
    body = ((line, [cells.get(key, "") for key in keys]) for line, cells in rows)
    return make_grid(title, [(records[0].line, list(keys)), *body], file)


def _cells(record: _JsonRecord) -> Iterator[tuple[str, str]]:
    for key, value in record.pairs:
        if not isinstance(value, _JsonRecord):
            yield key, _text(value)
        elif key in ("fields", "attributes", "stats", "system", "data"):  # these only wrap a record's own keys
            yield from _cells(value)
        else:
            yield from ((f"{key} {inner}", text) for inner, text in _cells(value))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ("; " if any(isinstance(one, _JsonRecord) for one in value) else ", ").join(map(_text, value))
    if isinstance(value, _JsonRecord):
        return ": ".join(_text(inner) for _, inner in value.pairs)
    return "" if value is None else str(value)
