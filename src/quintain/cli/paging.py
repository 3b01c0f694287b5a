"""How wide text may be."""

import shutil
import sys

from quintain.cli.options import Format

_PIPED = 110


def page_width(format: Format) -> int | None:
    """None for a format that has no edge."""
    if format is not Format.TEXT:
        return None
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED
