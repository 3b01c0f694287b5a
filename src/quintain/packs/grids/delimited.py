"""Text with a comma, semicolon, tab or pipe between its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from quintain.errors import FilePlace, LimitError, QuintainError
from quintain.packs.grids.grid import Grid, gather

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 8_000
_SEP_LINE = re.compile(r'\A\s*"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n]|\Z)', re.IGNORECASE)
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)


def read_delimited(text: str, file: str) -> Grid:
    """The one table in a CSV or TSV file."""
    text = _CODE_FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if declared := _SEP_LINE.match(text):
        separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        sample = text.lstrip()[:_SAMPLE_CHARACTERS]
        separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate))
    return gather("", _rows(text, separator, file), file)


def _fit(sample: str, separator: str) -> tuple[bool, int, int]:
    """How well a separator suits: whether it sets a name column apart, and how many rows it gives one width.

    csv.Sniffer will not do: a title, a short row or a list of traits misleads it.
    """
    if separator not in sample:
        return False, 0, 0
    rows = [row for row in csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True) if len(row) > 1]
    named = any(cell.strip().lower() == "name" for row in rows for cell in row)
    widths = Counter(map(len, rows))
    return named, *max(((count, width) for width, count in widths.items()), default=(0, 0))


def _rows(text: str, separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    # Strict, so that a stray quote cannot swallow the rows below it; but spaces after a quoted cell do no harm.
    text = re.sub(rf'(?m)(?:^|(?<={re.escape(separator)}))( *+"(?:[^"]++|"")*+") *', r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            yield number, row
            number = reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            message = f"A cell may have at most {csv.field_size_limit():,} characters. Is a closing quote missing?"
            raise LimitError(message, FilePlace(file, number)) from None
        message = 'A cell starts with a quote (") but does not end with one. Close the quote, or take it out.'
        raise QuintainError(message, FilePlace(file, number)) from None
