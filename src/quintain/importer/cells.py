"""What one cell of a sheet means: a number, a price, a distance, damage or traits, as people type them."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from quintain.errors import QuintainError
from quintain.packs.numbers import CellError, as_typed, read_number, read_whole
from quintain.packs.spelling import NOTHING
from quintain.rolls.notation import parse_dice

_LONGEST_CELL = 200

# A column repeats a few values, and is read once to match it and again for its rows.
_cached = lru_cache(maxsize=4096)


def _by_word(groups: Mapping[str, str]) -> dict[str, Fraction]:
    """Each word's number, from groups of words that share one."""
    return {word: Fraction(number) for number, words in groups.items() for word in words.split()}


_GOLD_PER_COIN = _by_word({"0.01": "cp copper", "0.1": "sp silver", "0.5": "ep", "1": "gp gold", "10": "pp"})
_SQUARES_PER_UNIT = _by_word(
    {
        "1/5": "ft feet foot '",
        "2/3": "m meter meters metre metres",
        "3/5": "yd yds yard yards",
        "1": "sq square squares hex hexes space spaces",
    }
)
_SQUARES_PER_BAND = _by_word(
    {
        "1": "melee touch engaged adjacent close",
        "2": "reach",
        "6": "short near nearby thrown",
        "12": "medium ranged",
        "24": "long far",
        "48": "extreme distant",
    }
)

_ABILITY = r"(?:str(?:ength)?|dex(?:terity)?|might|brawn|body|agi(?:lity)?|sb|db|mod)(?: (?:mod(?:ifier)?|bonus))?\b"
_DICE = r"\d*d\d+(?:(?:kh|kl|dh|dl|min|max|ro|rr|cs|!)(?:[<>]=?)?\d*)*"
_TYPE = r"(?!(?:d|dice|die|x|k|twice|each|per)\b)[^\W\d_]+"
_TERM = re.compile(rf"({_DICE}|\d+)(?: ?\(?({_TYPE}(?:(?:/|, | or | and | & ){_TYPE})*)\)?(?: damage)?)?")

_ESCAPED_SEPARATOR = re.compile(r"\\(?:44|59|124)\\|&#(?:44|59|124);|\\[,;|]")
_PIECE = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|\d/\d|[^,;|/•·])+")
_DETAIL = re.compile(r"([^(\[:]*?) ?(?:[(\[](.*)[)\]]|: ?(.*)| ((?:[+-]?\d|d\d).*))")
_AMOUNT = re.compile(r"[+-]?\d{1,6}|\+?(?:[1-9]\d?)?d[1-9]\d{0,2}(?:[+-]\d{1,3})?")
_LONGEST_NAME = 40


@_cached
def plain(cell: str) -> str:
    """A cell in lower case, with typographic signs and wide digits as typed ones; empty if it means nothing.

    >>> plain("１D6 − 1"), plain("—")
    ('1d6 - 1', '')
    """
    text = as_typed(cell).casefold()
    return "" if text in NOTHING else text


def _plain_value(cell: str) -> str:
    """`plain`, for a cell that should hold one value."""
    if len(cell) > _LONGEST_CELL:
        raise CellError("is too long to be a value")
    return plain(cell)


@_cached
def read_integer(cell: str) -> int:
    """A whole number; a cell that means nothing is 0."""
    return read_whole(_plain_value(cell) or "0")


@_cached
def read_price(cell: str) -> tuple[Fraction, str] | None:
    """An amount and its currency. Coins are added up in gold.

    >>> read_price("1 gp 5 sp"), read_price("$20")
    ((Fraction(3, 2), 'gp'), (Fraction(20, 1), '$'))
    """
    text = _plain_value(cell)
    if not text:
        return None
    coins = re.findall(r"(\d[\d,./ ]*)([a-z]+)[., ]*", text)
    if re.fullmatch(r"(?:\d[\d,./ ]*[a-z]+[., ]*)+", text) and all(coin in _GOLD_PER_COIN for _, coin in coins):
        return sum((read_number(amount) * _GOLD_PER_COIN[coin] for amount, coin in coins), Fraction(0)), "gp"
    parts = re.fullmatch(r"([$£€¥]?) ?(\d.*?) ?([^\W\d]+|[$£€¥])?\.?", "0" if text == "free" else text)
    if not parts or parts[3] == "k":
        raise CellError("is not a price")
    return read_number(parts[2]), parts[1] or parts[3] or ""


class DistanceCell(NamedTuple):
    """One length, or a normal and a long one. `unit` is empty if none was written, and "band" for a word."""

    lengths: tuple[Fraction, ...]
    unit: str

    def squares(self, usual_unit: str) -> tuple[int, ...]:
        """The lengths in squares of five feet: whole, and at least 1 unless there is no length."""
        size = _SQUARES_PER_UNIT.get(self.unit or usual_unit, 1)
        return tuple(max(1, round(length * size)) for length in self.lengths if length)


@_cached
def read_distance(cell: str, heading: str = "") -> DistanceCell:
    """A reach or a range, in the unit that the cell or its heading gives. Of several steps, the first and the last.

    >>> tuple(read_distance(*cell).squares("") for cell in [("20/60 ft.",), ("9", "Range (m)"), ("Far",)])
    ((4, 12), (6,), (24,))
    """
    text = _plain_value(cell).strip("()")
    if text in _SQUARES_PER_BAND:
        return DistanceCell((_SQUARES_PER_BAND[text],), "band")
    steps = [re.fullmatch(r"(\d[\d.,]*) ?([a-z']*)\.?", step.strip()) for step in text.split("/") if text]
    units = {step[2] if step else "?" for step in steps} - {""}
    if len(units) > 1 or not units <= _SQUARES_PER_UNIT.keys():
        raise CellError("is not a distance such as 30 ft, 20/60 or 6 squares")
    lengths = [read_number(step[1]) for step in steps if step]
    if lengths != sorted(lengths):
        raise CellError("has its longer distance first")
    in_heading = [word for word in re.findall(r"[a-z]+", heading.casefold()) if word in _SQUARES_PER_UNIT]
    if len(lengths) > 2:
        lengths = [lengths[0], lengths[-1]]
    return DistanceCell(tuple(lengths), next(iter([*units, *in_heading]), ""))


def read_hands(cell: str) -> int:
    """The fewest hands that a weapon needs.

    >>> read_hands("2H"), read_hands("1 or 2"), read_hands("Two-handed")
    (2, 1, 2)
    """
    text = _plain_value(cell)
    if re.fullmatch(r"(2|two|both)[ -]?(h|hands|handed)?", text):
        return 2
    if re.fullmatch(r"|versatile|(1|one)(\+| ?(/|-|or) ?(2|two))?[ -]?(h|hands?|handed)?", text):
        return 1
    count = read_integer(cell)
    if count not in (1, 2):
        raise CellError("is neither one hand nor two")
    return count


def read_leading_number(cell: str) -> int:
    """The figure that a stat block's line gives: the hit points if they are named, else the number that opens it.

    >>> tuple(map(read_leading_number, ["15 (+2 hide), touch 11", "2d8+4 (13 hp)", "AC 12"]))
    (15, 13, 12)
    """
    text = plain(cell)
    figure = r"([1-9]\d{0,2},\d{3}|\d{1,9})"
    found = re.search(rf"\({figure} ?(?:hp|hit points)\)", text)
    found = found or re.match(rf"(?:ac |hp )?{figure}(?: ?\(|[,;] | hp$|$)", text)
    return read_integer(found[1] if found else cell)


class DamageCell(NamedTuple):
    """A cell's damage. `dice` is empty for none, `second` is a second roll, and `ability` a fighter's own bonus."""

    dice: str
    type: str = ""
    second: str = ""
    ability: str = ""


@_cached
def read_damage(cell: str) -> DamageCell:
    """The damage in one cell.

    >>> read_damage("D8 slashing + 1d4 fire")
    DamageCell(dice='1d8+1d4', type='slashing, fire', second='', ability='')
    >>> read_damage("1d8/1d10 + STR")
    DamageCell(dice='1d8', type='', second='1d10', ability='str')
    """
    text = _plain_value(cell)
    if re.fullmatch(r"|[+-]?[\d.,]+(?:e[+-]?\d+)?", text):
        amount = read_integer(cell)
        return DamageCell(str(amount) if text else "")
    ability = re.search(rf"(?:^|\+ ?)({_ABILITY})", text)
    if ability:
        text = text.replace(ability[0], "", 1).strip() or "0"
    text = re.sub(r"(?<=\d) ?[dw] ?(?=\d)", "d", text)
    text = re.sub(r"^\d+ ?\((\d*d\d[^()]*)\)", r"\1", text)  # a stat block gives the average first
    second = re.search(r" ?(?:/ ?(\d*d\d+(?:[+-]\d+)?)|\((\d*d\d+(?:[+-]\d+)?)\))", text)
    dice, types = _dice_and_types(text.replace(second[0], "", 1) if second else text)
    return DamageCell(
        dice, types, _dice_and_types(second[1] or second[2])[0] if second else "", ability[1] if ability else ""
    )


def read_split_damage(count: str, die: str) -> DamageCell:
    """Damage from a number of dice and a die. With no dice, the die's cell is a fixed amount.

    >>> [read_split_damage(*cells).dice for cells in [("2", "6"), ("3", "d4+1"), ("0", "1"), ("0", "0"), ("", "8")]]
    ['2d6', '3d4+1', '1', '', '1d8']
    """
    damage, dice = read_damage(die), read_integer(count) if _plain_value(count) else 1
    if dice < 0:
        raise CellError("has a number of dice below 0")
    if damage.dice in ("", "0"):
        return DamageCell("")
    if damage.dice.isdigit():
        return damage._replace(dice=f"{dice}d{damage.dice}" if dice else damage.dice)
    if not _plain_value(count) or damage.dice.startswith(f"{dice}d"):
        return damage
    if dice and _plain_value(die).startswith("d"):
        return damage._replace(dice=f"{dice}{damage.dice[1:]}")
    raise CellError(f"does not agree with its number of dice, {dice}")


@_cached
def rollable(damage: DamageCell) -> DamageCell:
    """The same damage, if its dice can be rolled."""
    try:
        for dice in damage.dice, damage.second:
            if dice:
                parse_dice(dice)
    except QuintainError as error:
        raise CellError(f"cannot be rolled: {error.message.splitlines()[0].rstrip('.')}") from None
    return damage


def _dice_and_types(text: str) -> tuple[str, str]:
    if re.match(r"\d+ ?- ?\d+\b", text):
        raise CellError("is a span of numbers; write it as dice, such as 2d4")
    pieces = re.split(r" ?([+-]|plus\b) ?", text if text.startswith(("+", "-")) else f"+{text}")
    dice, types = "", []
    for sign, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        term = _TERM.fullmatch(piece.strip())
        if not term:
            raise CellError("is not dice or a number, such as 2d6+1")
        dice += ("-" if sign == "-" else "+") + ("1" if term[1].startswith("d") else "") + term[1]
        if term[2] and term[2] not in ("damage", "dmg"):
            types.append(term[2])
    return dice.removeprefix("+"), ", ".join(dict.fromkeys(types))


class WrittenTrait(NamedTuple):
    """One trait in a cell: `Thrown (Range 20/60)` has the name THROWN and the detail `range 20/60`."""

    name: str
    detail: str
    text: str

    @property
    def amount(self) -> str:
        """The detail, if it is a number or dice."""
        return self.detail.removeprefix("+") if _AMOUNT.fullmatch(self.detail) else ""


def written_traits(cell: str) -> list[WrittenTrait]:
    """The traits in a cell. A separator inside brackets does not count.

    >>> [trait[:2] for trait in written_traits("Two-Handed; Lobbed (20/60; rock), Burn 2")]
    [('TWO_HANDED', ''), ('LOBBED', '20/60; rock'), ('BURN', '2')]
    """
    if not plain(cell):
        return []
    traits = []
    for piece in _PIECE.findall(_ESCAPED_SEPARATOR.sub(",", cell)):
        if text := plain(piece).removeprefix("and ").rstrip("."):
            parts = _DETAIL.fullmatch(text) if len(text) < _LONGEST_CELL else None
            name, detail = (parts[1], parts[2] or parts[3] or parts[4] or "") if parts and parts[1] else (text, "")
            traits.append(WrittenTrait(trait_name(name), detail.strip(), piece.strip()))
    return traits


def trait_name(words: str) -> str:
    """Words as one name in capitals.

    >>> trait_name("armor-piercing"), trait_name("2 shots")
    ('ARMOR_PIERCING', 'X2_SHOTS')
    """
    name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", words).replace("'", ""))).upper()
    name = name[:_LONGEST_NAME].rstrip("_") or "_".join(f"U{ord(sign):X}" for sign in words[:4])
    return f"X{name}" if name[:1].isdigit() else name


def critical_traits(cell: str) -> list[WrittenTrait]:
    """A column of criticals as traits, by how far each is from a 20 that doubles the damage.

    >>> [trait[:2] for trait in critical_traits("18-20/x3")], critical_traits("x2")
    ([('WIDE_CRITICAL', '2'), ('BIG_CRITICAL', '1')], [])
    """
    parts = re.fullmatch(r"(?:(1\d)(?:-20|\+)|20)? ?/? ?(?:x ?([2-9]))?", plain(cell))
    if not parts:
        return [WrittenTrait("CRITICAL", plain(cell), f"Critical {cell}")]
    steps = {"WIDE_CRITICAL": 20 - int(parts[1] or 20), "BIG_CRITICAL": int(parts[2] or 2) - 2}
    return [WrittenTrait(name, str(amount), cell) for name, amount in steps.items() if amount]
