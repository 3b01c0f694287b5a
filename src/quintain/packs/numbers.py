"""A number as people and spreadsheets write it."""

import re
import unicodedata
from fractions import Fraction

from quintain import limits

# Normalising alone would make 1½ into 11/2, and a footnote's mark into one more digit.
_BEFORE = str.maketrans({sign: f" {sign}" for sign in "¼½¾⅓⅔⅛⅜⅝⅞⅕⅙⅒"} | dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹\ufe0f", ""))
_AFTER = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"×": "x", "⁄": "/", "’": "'", "′": "'"})
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_GROUPED = re.compile(r"([1-9]\d{0,2}([,. '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_SHARE = re.compile(r"(?:(\d+) +)?(\d+)/([1-9]\d*)")
_DECIMAL = re.compile(r"(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d{1,2})?")
_LONGEST = 200


class CellError(Exception):
    """A cell cannot be read. The message follows the quoted cell: `"lots" is not a number`."""


class NumberTooLargeError(CellError):
    def __init__(self) -> None:
        super().__init__(f"is past the limit of ±{limits.VALUE:,}")


def as_typed(text: str) -> str:
    """Text with its typographic signs and wide digits as they are on a keyboard.

    >>> as_typed("−１½")
    '-1 1/2'
    """
    return unicodedata.normalize("NFKC", text.translate(_BEFORE)).translate(_AFTER).strip()


def is_ambiguous(text: str) -> bool:
    """Whether a point could be either a decimal mark or set thousands apart."""
    return bool(_EITHER_WAY.fullmatch(text.lstrip("+-")))


def read_number(text: str) -> Fraction:
    """A number with either decimal mark, and its thousands set apart in any usual way.

    >>> [float(read_number(text)) for text in ("1,500", "2,5", "1.234,5", "1/4", "-1.2E+01")]
    [1500.0, 2.5, 1234.5, 0.25, -12.0]
    """
    text = as_typed(text)
    digits = text[1:].lstrip() if text.startswith(("+", "-")) else text
    if len(digits) > _LONGEST:
        raise NumberTooLargeError if digits.isdigit() else CellError("is not a number")
    if _EITHER_WAY.fullmatch(digits):
        raise CellError(f"is not clear: write {digits.replace('.', '')} for thousands, or {digits}0 for a decimal")
    if grouped := _GROUPED.fullmatch(digits):
        value = Fraction(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    elif share := _SHARE.fullmatch(digits):
        value = int(share[1] or 0) + Fraction(int(share[2]), int(share[3]))
    elif _DECIMAL.fullmatch(digits):
        value = Fraction(digits.replace(",", "."))
    else:
        raise CellError("is not a number")
    if value > limits.VALUE:
        raise NumberTooLargeError
    return -value if text.startswith("-") else value


def read_whole(text: str) -> int:
    """A whole number. 10/5 is two numbers, not 2."""
    if len(text) < 10 and text.isdecimal():
        return int(text)
    value = read_number(text)
    if value.denominator > 1 or "/" in text:
        raise CellError("is not a whole number")
    return int(value)
