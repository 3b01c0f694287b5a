"""Figures and names as they stand in the lab's sentences."""

import re
from collections.abc import Iterable
from fractions import Fraction

from quintain.errors import listed
from quintain.lab.picking import in_order


def figure(value: Fraction | float, places: int = 3) -> str:
    """A number as people read it: rounded, with no trailing zeros, and never rounded to nothing.

    >>> [figure(value) for value in (Fraction(7, 6), 2, Fraction(-1, 2), 0.00004, 1234.56)]
    ['1.167', '2', '−0.5', '0.00004', '1,234.6']
    """
    size = abs(float(value))
    if size >= 100:
        places = min(places, 1)
    while places < 8 and 0 < size < 10**-places / 2:
        places += 1
    digits = f"{size:,.{places}f}"
    return ("−" if value < 0 else "") + (digits.rstrip("0").rstrip(".") if places else digits)


def percentage(value: Fraction | float) -> str:
    """A share as people read it.

    >>> percentage(Fraction(1, 6))
    '16.7%'
    """
    return f"{figure(value * 100, 1)}%"


def spoken(field: str) -> str:
    """A field's name as it stands in a sentence.

    >>> spoken("guard_dc"), spoken("LONG_HAFT")
    ('guard DC', 'LONG_HAFT')
    """
    words = (word.upper() if word in ("dc", "ac", "hp") else word for word in field.rpartition(".")[2].split("_"))
    return field if field.isupper() else " ".join(words)


def slug(text: str) -> str:
    """Text as part of a file's name or of a link.

    >>> slug("Town Guard (../2)")
    'town-guard-2'
    """
    return "-".join(re.findall(r"\w+", text.casefold()))[:60]


def named(names: Iterable[str], most: int = 3) -> str:
    """Names in a sentence, each once."""
    return listed(in_order(names), most=most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
