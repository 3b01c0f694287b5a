"""Calls a command's public function, and puts its result on stdout."""

import json
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import typer
from rich.console import Console

import quintain
from quintain.cli.options import OutputFormat
from quintain.report.document import Document
from quintain.report.exports import as_csv, as_data, as_markdown
from quintain.report.terminal import print_document

Result = TypeVar("Result")
_PIPED = 110  # columns, where there is no terminal to ask

_TERMINAL_OPTIONS = ("format", "strict", "watch")


def emit(
    result: Result,
    format: OutputFormat,
    document: Callable[[Result], Document],
    data: Callable[[Result], object] = as_data,
) -> None:
    if format is OutputFormat.JSON:
        sys.stdout.write(json.dumps(data(result), indent=2) + "\n")
    elif format is OutputFormat.CSV:
        sys.stdout.write(as_csv(document(result).main_table))
    elif format is OutputFormat.MARKDOWN:
        sys.stdout.write(as_markdown(document(result)))
    else:
        print_document(document(result), text_console())
    sys.stdout.flush()


def text_console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED)


def page_width(format: OutputFormat) -> int | None:
    """None for a format that has no edge."""
    if format is not OutputFormat.TEXT:
        return None
    return text_console().width


def call(context: typer.Context, **overrides: object) -> Any:
    """The result of the public function that has the command's name, for the options that were given."""
    given = {name: value for name, value in context.params.items() if name not in _TERMINAL_OPTIONS}
    given = {name: value for name, value in given.items() if value is not None and value != ()}
    return getattr(quintain, context.command.name or "")(**given | overrides)
