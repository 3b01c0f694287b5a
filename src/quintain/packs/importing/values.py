"""Numbers, prices and distances as people type them."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from quintain.packs.marks import NOTHING
from quintain.packs.numbers import CellError, as_typed, read_number, read_whole

_LONGEST_CELL = 200

# A column repeats a few values, and is read once to match it and again for its rows.
remembered = lru_cache(maxsize=4096)

_GOLD_A_COIN = {
    name: Fraction(worth)
    for worth, names in {"0.01": "cp copper", "0.1": "sp silver", "0.5": "ep", "1": "gp gold", "10": "pp"}.items()
    for name in names.split()
}
_SQUARES_A_UNIT = {
    name: Fraction(squares)
    for squares, names in {
        "1/5": "ft feet foot '",
        "2/3": "m meter meters metre metres",
        "3/5": "yd yds yard yards",
        "1": "sq square squares hex hexes space spaces",
    }.items()
    for name in names.split()
}
_SQUARES_A_BAND = {
    name: squares
    for squares, names in {
        1: "melee touch engaged adjacent close",
        2: "reach",
        6: "short near nearby thrown",
        12: "medium ranged",
        24: "long far",
        48: "extreme distant",
    }.items()
    for name in names.split()
}


@remembered
def plain(cell: str) -> str:
    """A cell in lower case, with typographic signs and wide digits as typed ones; empty if it means nothing.

    >>> plain("１D6 − 1"), plain("—")
    ('1d6 - 1', '')
    """
    text = as_typed(cell).casefold()
    return "" if text in NOTHING else text


def short(cell: str) -> str:
    """`plain`, for a cell that should hold one value."""
    if len(cell) > _LONGEST_CELL:
        raise CellError("is too long to be a value")
    return plain(cell)


@remembered
def whole(cell: str) -> int:
    """A whole number; a cell that means nothing is 0."""
    return read_whole(short(cell) or "0")


@remembered
def price(cell: str) -> tuple[Fraction, str] | None:
    """An amount and its currency. Coins are added up in gold.

    >>> price("1 gp 5 sp"), price("$20")
    ((Fraction(3, 2), 'gp'), (Fraction(20, 1), '$'))
    """
    text = short(cell)
    if not text:
        return None
    coins = re.findall(r"(\d[\d,./ ]*)([a-z]+)[., ]*", text)
    if re.fullmatch(r"(?:\d[\d,./ ]*[a-z]+[., ]*)+", text) and all(coin in _GOLD_A_COIN for _, coin in coins):
        return sum((read_number(amount) * _GOLD_A_COIN[coin] for amount, coin in coins), Fraction(0)), "gp"
    parts = re.fullmatch(r"([$£€¥]?) ?(\d.*?) ?([^\W\d]+|[$£€¥])?\.?", "0" if text == "free" else text)
    if not parts or parts[3] == "k":
        raise CellError("is not a price")
    return read_number(parts[2]), parts[1] or parts[3] or ""


class Distance(NamedTuple):
    """One length, or a normal and a long one. `unit` is empty if none was written, and "band" for a word."""

    lengths: tuple[Fraction, ...]
    unit: str

    def squares(self, usual_unit: str) -> tuple[int, ...]:
        """The lengths in squares of five feet: whole, and at least 1 unless there is no length."""
        size = _SQUARES_A_UNIT.get(self.unit or usual_unit, 1)
        return tuple(max(1, round(length * size)) for length in self.lengths if length)


@remembered
def distance(cell: str, heading: str = "") -> Distance:
    """A reach or a range, in the unit that the cell or its heading gives. Of several steps, the first and the last.

    >>> distance("20/60 ft.").squares(""), distance("9", "Range (m)").squares(""), distance("Far").squares("")
    ((4, 12), (6,), (24,))
    """
    text = short(cell).strip("()")
    if text in _SQUARES_A_BAND:
        return Distance((Fraction(_SQUARES_A_BAND[text]),), "band")
    steps = [re.fullmatch(r"(\d[\d.,]*) ?([a-z']*)\.?", step.strip()) for step in text.split("/") if text]
    units = {step[2] if step else "?" for step in steps} - {""}
    if len(units) > 1 or not units <= _SQUARES_A_UNIT.keys():
        raise CellError("is not a distance such as 30 ft, 20/60 or 6 squares")
    lengths = [read_number(step[1]) for step in steps if step]
    if lengths != sorted(lengths):
        raise CellError("has its longer distance first")
    in_heading = [word for word in re.findall(r"[a-z]+", heading.casefold()) if word in _SQUARES_A_UNIT]
    return Distance((*lengths[:1], *lengths[1:][-1:]), next(iter([*units, *in_heading]), ""))


def hands(cell: str) -> int:
    """The fewest hands that a weapon needs.

    >>> hands("2H"), hands("1 or 2"), hands("Two-handed")
    (2, 1, 2)
    """
    text = short(cell)
    if re.fullmatch(r"(2|two|both)[ -]?(h|hands|handed)?", text):
        return 2
    if re.fullmatch(r"|versatile|(1|one)(\+| ?(/|-|or) ?(2|two))?[ -]?(h|hands?|handed)?", text):
        return 1
    count = whole(cell)
    if count not in (1, 2):
        raise CellError("is neither one hand nor two")
    return count


def leading_number(cell: str) -> int:
    """The figure that a stat block's line gives: the hit points if they are named, else the number that opens it.

    >>> leading_number("15 (+2 hide), touch 11"), leading_number("2d8+4 (13 hp)"), leading_number("AC 12")
    (15, 13, 12)
    """
    text = plain(cell)
    figure = r"([1-9]\d{0,2},\d{3}|\d{1,9})"
    found = re.search(rf"\({figure} ?(?:hp|hit points)\)", text)
    found = found or re.match(rf"(?:ac |hp )?{figure}(?: ?\(|[,;] | hp$|$)", text)
    return whole(found[1] if found else cell)
