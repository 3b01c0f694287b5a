"""How wide text may be."""

import sys

from rich.console import Console

from quintain.cli.options import Format

_PIPED = 110


def text_console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED)


def page_width(format: Format) -> int | None:
    """None for a format that has no edge."""
    if format is not Format.TEXT:
        return None
    return text_console().width
