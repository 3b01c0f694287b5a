"""Results, on stdout."""

import json
import sys
from collections.abc import Callable
from typing import TypeVar

from rich.console import Console

from quintain.cli.options import Format
from quintain.views.document import Document
from quintain.views.exports import as_csv, as_data, as_markdown
from quintain.views.terminal import print_document

Result = TypeVar("Result")
_PIPED = 110  # columns, where there is no terminal to ask


def emit(
    result: Result, format: Format, document: Callable[[Result], Document], data: Callable[[Result], object] = as_data
) -> None:
    if format is Format.JSON:
        sys.stdout.write(json.dumps(data(result), indent=2) + "\n")
    elif format is Format.CSV:
        sys.stdout.write(as_csv(document(result).main_table))
    elif format is Format.MARKDOWN:
        sys.stdout.write(as_markdown(document(result)))
    else:
        print_document(document(result), text_console())
    sys.stdout.flush()


def text_console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED)


def page_width(format: Format) -> int | None:
    """None for a format that has no edge."""
    if format is not Format.TEXT:
        return None
    return text_console().width
