"""What is written into a cell of a pack's CSV file."""

import re

_FORMULA = re.compile(r"[=+@]|-(?!\d*$)")


def inert(cell: object) -> str:
    """A space before a sign keeps a spreadsheet from taking text for a formula, and the pack's reader drops it.

    >>> inert("=SUM(A1)"), inert(-3)
    (' =SUM(A1)', '-3')
    """
    return f" {cell}" if _FORMULA.match(str(cell)) else str(cell)
