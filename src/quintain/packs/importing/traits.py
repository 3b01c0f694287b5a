"""A cell of traits, as a book prints it, to names, numbers and details."""

import re
import unicodedata
from typing import NamedTuple

from quintain.packs.importing.values import plain

_ESCAPED_SEPARATOR = re.compile(r"\\(?:44|59|124)\\|&#(?:44|59|124);|\\[,;|]")
_PIECE = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|\d/\d|[^,;|/•·])+")
_DETAIL = re.compile(r"([^(\[:]*?) ?(?:[(\[](.*)[)\]]|: ?(.*)| ((?:[+-]?\d|d\d).*))")
_AMOUNT = re.compile(r"[+-]?\d{1,6}|\+?(?:[1-9]\d?)?d[1-9]\d{0,2}(?:[+-]\d{1,3})?")
_LONGEST_NAME = 40


class Written(NamedTuple):
    """One trait in a cell: `Thrown (Range 20/60)` has the name THROWN and the detail `range 20/60`."""

    name: str
    detail: str
    text: str

    @property
    def amount(self) -> str:
        """The detail, if it is a number or dice."""
        return self.detail.removeprefix("+") if _AMOUNT.fullmatch(self.detail) else ""


def split_traits(cell: str) -> list[Written]:
    """The traits in a cell. A separator inside brackets does not count.

    >>> [trait[:2] for trait in split_traits("Two-Handed; Lobbed (20/60; rock), Burn 2")]
    [('TWO_HANDED', ''), ('LOBBED', '20/60; rock'), ('BURN', '2')]
    """
    if not plain(cell):
        return []
    traits = []
    for piece in _PIECE.findall(_ESCAPED_SEPARATOR.sub(",", cell)):
        if text := plain(piece).removeprefix("and ").rstrip("."):
            parts = _DETAIL.fullmatch(text) if len(text) < 200 else None
            name, detail = (parts[1], parts[2] or parts[3] or parts[4] or "") if parts and parts[1] else (text, "")
            traits.append(Written(trait_name(name), detail.strip(), piece.strip()))
    return traits


def trait_name(words: str) -> str:
    """Words as one name in capitals.

    >>> trait_name("armor-piercing"), trait_name("2 shots")
    ('ARMOR_PIERCING', 'X2_SHOTS')
    """
    name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", words).replace("'", ""))).upper()
    name = name[:_LONGEST_NAME].rstrip("_") or "_".join(f"U{ord(sign):X}" for sign in words[:4])
    return f"X{name}" if name[:1].isdigit() else name


def critical_traits(cell: str) -> list[Written]:
    """A column of criticals as traits, by how far each is from a 20 that doubles the damage.

    >>> [trait[:2] for trait in critical_traits("18-20/x3")], critical_traits("x2")
    ([('WIDE_CRITICAL', '2'), ('BIG_CRITICAL', '1')], [])
    """
    parts = re.fullmatch(r"(?:(1\d)(?:-20|\+)|20)? ?/? ?(?:x ?([2-9]))?", plain(cell))
    if not parts:
        return [Written("CRITICAL", plain(cell), f"Critical {cell}")]
    steps = {"WIDE_CRITICAL": 20 - int(parts[1] or 20), "BIG_CRITICAL": int(parts[2] or 2) - 2}
    return [Written(name, str(amount), cell) for name, amount in steps.items() if amount]
