"""Reads and writes one value as people type it, in a table's cell or in a description."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from quintain import limits
from quintain.errors import FilePlace, LimitError, QuintainError, suggest
from quintain.packs.numbers import CellError, NumberTooLargeError, is_ambiguous, read_number, read_whole
from quintain.packs.schema import ValueSpec
from quintain.packs.spelling import ANY_NO, ANY_YES, NOTHING, trait_key
from quintain.rolls.notation import parse_dice
from quintain.rolls.tree import DiceExpression, is_whole

# A rule book may write a whole number as 3+ or 3".
_BOOK_SUFFIX = re.compile(r'(?<=\d) ?[+"”″]$')

CALLED = "called_as"  # the column in which a shared row has a shorter name, which others may have too

_Number = TypeVar("_Number", int, Fraction)
TraitAmount = bool | int | DiceExpression | str


@dataclass(frozen=True, eq=False)
class Row:
    """A row of a table. `traits` has what each takes, or True; `notes`, the columns that the game does not declare."""

    table: str
    name: str
    place: FilePlace
    cells: dict[str, "CellValue"]
    traits: dict[str, TraitAmount] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.name

    @property
    def called(self) -> str:
        """What a choice knows it as."""
        return str(self.cells.get(CALLED) or self.name)


CellValue = bool | int | Fraction | str | DiceExpression | Row | tuple[str, ...] | tuple[Row, ...] | None
TomlValue = bool | int | str  # a value as a TOML file states it
RowFinder = Callable[[str, str], Row]


def is_nothing(text: str) -> bool:
    return text.strip().casefold() in NOTHING


def shown(value: CellValue | TraitAmount) -> str:
    """A value as it can be typed back."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "; ".join(map(str, value))
    if isinstance(value, Fraction) and Fraction(f"{float(value):.12g}") == value:
        text = f"{float(value):.12g}"
        return f"{text}0" if is_ambiguous(text) else text
    return "" if value is None else str(value)


def shown_traits(traits: dict[str, TraitAmount]) -> str:
    return ", ".join(name if amount is True else f"{name} {shown(amount)}" for name, amount in traits.items())


def split_outside_brackets(text: str, separators: str) -> Iterator[str]:
    depth, start = 0, 0
    for found in re.finditer(f"[(){{}}{re.escape(separators)}]", text):
        depth = max(0, depth + (found[0] in "({") - (found[0] in ")}"))
        if found[0] in separators and not depth:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]


def whole_number(name: str, text: str, low: int = -limits.VALUE, high: int = limits.VALUE) -> int:
    number = _number(name, _BOOK_SUFFIX.sub("", text.strip()), read_whole, "a whole number")
    if not low <= number <= high:
        if high == limits.VALUE:
            bounds = f"{low} or more"
        else:
            bounds = f"{high} or less" if low == -limits.VALUE else f"from {low} to {high}"
        raise QuintainError(f"{name} must be {bounds}, not {number}.")
    return number


def yes_or_no(name: str, text: str) -> bool:
    if text.strip().casefold() not in ANY_YES | ANY_NO:
        raise QuintainError(f'{name} must be yes or no, not "{text}".')
    return text.strip().casefold() in ANY_YES


def one_word(name: str, text: str, options: list[str] | tuple[str, ...]) -> str:
    # The very spelling goes first, since names such as +1 and -1 differ only in their signs.
    for option in sorted(options, key=lambda option: option.casefold() != text.strip().casefold()):
        if trait_key(option) == trait_key(text) and (trait_key(text) or option == text):
            return option
    raise QuintainError(f'{name} cannot be "{text}".{suggest(text, options)}')


def whole_dice(name: str, text: str) -> DiceExpression:
    try:
        expression = parse_dice(text)
    except QuintainError as error:
        raise type(error)(f"{name} must be dice, such as 2d6+1. {error.message}") from None
    if not is_whole(expression):
        raise QuintainError(f'{name} is "{text}", which can give a fraction. Put it inside floor() or ceil().')
    return expression


def _number(name: str, text: str, read: Callable[[str], _Number], wanted: str) -> _Number:
    try:
        return read(text)
    except NumberTooLargeError as error:
        raise LimitError(f"{name} {error}.") from None
    except CellError as error:
        if is_ambiguous(text):
            raise QuintainError(f'{name}, "{text}", {error}.') from None
        raise QuintainError(f'{name} must be {wanted}, not "{text}".') from None


def read_value(name: str, text: str, spec: ValueSpec, find_row: RowFinder) -> CellValue:
    text = text.strip()
    parts = [] if is_nothing(text) else [part.strip() for part in re.split(r"[;/,|]", text) if part.strip()]
    match spec.type:
        case "number" | "pool":
            return whole_number(name, "0" if is_nothing(text) and text else text, spec.min, spec.max)
        case "yes/no":
            return yes_or_no(name, text)
        case "word":
            return one_word(name, "none" if is_nothing(text) and "none" in spec.options else text, spec.options)
        case "words":
            return tuple(dict.fromkeys(one_word(name, part, spec.options) for part in parts))
        case "rows":
            names = [part for part in re.split(r"[;|]", text) if not is_nothing(part)]
            if len(names) > spec.most:
                raise LimitError(f"{name} lists {len(names)} rows, past its limit of {spec.most}.")
            return tuple(find_row(spec.table or "", part.strip()) for part in names)
        case "die":
            return whole_number(name, re.sub(r"^1?[dD](?=\d)", "", text), max(1, spec.min), spec.max)
        case "text":
            return text
        case "rule" | "formula":
            return rule_text(text)
    if is_nothing(text):
        return None
    if spec.type == "row":
        return find_row(spec.table or "", text)
    if spec.type == "dice":
        return whole_dice(name, text)
    return _number(name, text, read_number, "a number such as 1500, 0.5 or 1/4")


def rule_text(text: str) -> str:
    return "" if is_nothing(text) else text.strip()


def default_value(name: str, spec: ValueSpec, find_row: RowFinder) -> CellValue:
    """The stated default; or else no, nothing, the first word, a d6, or the number nearest to 0."""
    if spec.default is not None:
        return read_value(name, shown(spec.default), spec, find_row)
    if spec.type in ("number", "pool"):
        return min(max(0, spec.min), spec.max)
    if spec.type == "die":
        return min(max(6, spec.min), spec.max)
    return spec.options[0] if spec.type == "word" else read_value(name, "", spec, find_row)


def as_toml_value(value: CellValue) -> TomlValue:
    if isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,8}", value):
        return int(value)
    return value if isinstance(value, int) else shown(value) or "none"
