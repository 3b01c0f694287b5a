"""A damage cell to dice notation and a damage type."""

import re
from typing import NamedTuple

from quintain.chance import parse
from quintain.errors import QuintainError
from quintain.packs.importing.values import remembered, short, whole
from quintain.packs.numbers import CellError

_ABILITY = r"(?:str(?:ength)?|dex(?:terity)?|might|brawn|body|agi(?:lity)?|sb|db|mod)(?: (?:mod(?:ifier)?|bonus))?\b"
_DICE = r"\d*d\d+(?:(?:kh|kl|dh|dl|min|max|ro|rr|cs|!)(?:[<>]=?)?\d*)*"
_TYPE = r"(?!(?:d|dice|die|x|k|twice|each|per)\b)[^\W\d_]+"
_TERM = re.compile(rf"({_DICE}|\d+)(?: ?\(?({_TYPE}(?:(?:/|, | or | and | & ){_TYPE})*)\)?(?: damage)?)?")


class Damage(NamedTuple):
    """`dice` is empty for no damage. `second` is a second roll in the cell, and `ability` a fighter's own bonus."""

    dice: str
    type: str = ""
    second: str = ""
    ability: str = ""


@remembered
def read_damage(cell: str) -> Damage:
    """The damage in one cell.

    >>> read_damage("D8 slashing + 1d4 fire")
    Damage(dice='1d8+1d4', type='slashing, fire', second='', ability='')
    >>> read_damage("1d8/1d10 + STR")
    Damage(dice='1d8', type='', second='1d10', ability='str')
    """
    text = short(cell)
    if re.fullmatch(r"|[+-]?[\d.,]+(?:e[+-]?\d+)?", text):
        amount = whole(cell)
        return Damage(str(amount) if text else "")
    ability = re.search(rf"(?:^|\+ ?)({_ABILITY})", text)
    if ability:
        text = text.replace(ability[0], "", 1).strip() or "0"
    text = re.sub(r"(?<=\d) ?[dw] ?(?=\d)", "d", text)
    text = re.sub(r"^\d+ ?\((\d*d\d[^()]*)\)", r"\1", text)  # a stat block gives the average first
    second = re.search(r" ?(?:/ ?(\d*d\d+(?:[+-]\d+)?)|\((\d*d\d+(?:[+-]\d+)?)\))", text)
    dice, types = _sum(text.replace(second[0], "", 1) if second else text)
    return Damage(dice, types, _sum(second[1] or second[2])[0] if second else "", ability[1] if ability else "")


def read_split_damage(count: str, die: str) -> Damage:
    """Damage from a number of dice and a die. With no dice, the die's cell is a fixed amount.

    >>> [read_split_damage(*cells).dice for cells in [("2", "6"), ("3", "d4+1"), ("0", "1"), ("0", "0"), ("", "8")]]
    ['2d6', '3d4+1', '1', '', '1d8']
    """
    damage, dice = read_damage(die), whole(count) if short(count) else 1
    if dice < 0:
        raise CellError("has a number of dice below 0")
    if damage.dice in ("", "0"):
        return Damage("")
    if damage.dice.isdigit():
        return damage._replace(dice=f"{dice}d{damage.dice}" if dice else damage.dice)
    if not short(count) or damage.dice.startswith(f"{dice}d"):
        return damage
    if dice and short(die).startswith("d"):
        return damage._replace(dice=f"{dice}{damage.dice[1:]}")
    raise CellError(f"does not agree with its number of dice, {dice}")


@remembered
def rollable(damage: Damage) -> Damage:
    """The same damage, if its dice can be rolled."""
    try:
        for dice in damage.dice, damage.second:
            if dice:
                parse(dice)
    except QuintainError as error:
        raise CellError(f"cannot be rolled: {error.message.splitlines()[0].rstrip('.')}") from None
    return damage


def _sum(text: str) -> tuple[str, str]:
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
