"""What an expression can give (exact numbers, yes and no, text, lists, records), and the functions over those."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Self, TypeAlias

from quintain import limits
from quintain.errors import LimitError, QuintainError, listed, suggest
from quintain.formats import figure, percentage

ExactNumber: TypeAlias = int | Fraction


class UndefinedError(QuintainError):
    """A figure that is well written but has no value in this game, such as a ratio to zero."""


class Percent(Fraction):
    """A number that is shown as a percentage."""


class KnownWord(str):
    """Text from a known set. Comparing it with any other text is an error, so that a typo is never just false."""

    among: Collection[str]

    def __new__(cls, text: str, among: Collection[str] = ()) -> Self:
        word = super().__new__(cls, text)
        word.among = among
        return word


class RecordValue:
    """A value whose parts are read with a dot. Subclass it where the parts are worked out on demand."""

    def __init__(self, label: str, parts: "Mapping[str, ClaimValue | ClaimFunction]") -> None:
        self.label = label
        self.parts = parts

    def read(self, name: str) -> "ClaimValue | ClaimFunction | None":
        return self.parts.get(name)

    def names(self) -> Iterable[str]:
        return self.parts


@dataclass(frozen=True)
class ListValue:
    """A list. One made by `for` remembers the item that each value came from, and a label for it."""

    values: "tuple[ClaimValue, ...]"
    sources: "tuple[ClaimValue, ...]" = ()
    labels: tuple[str, ...] = ()

    def pick(self, indexes: Iterable[int]) -> "ListValue":
        chosen = list(indexes)
        return ListValue(
            tuple(self.values[index] for index in chosen),
            tuple(self.sources[index] for index in chosen if self.sources),
            tuple(self.labels[index] for index in chosen if self.labels),
        )


ClaimValue: TypeAlias = bool | int | Fraction | str | ListValue | RecordValue

ClaimFunction: TypeAlias = Callable[..., ClaimValue]


def value_text(value: ClaimValue) -> str:
    """A value as it stands in a sentence.

    >>> value_text(ListValue((Percent(1, 4), True, "axe")))
    '25%, yes and axe'
    """
    match value:
        case bool():
            return "yes" if value else "no"
        case Percent():
            return percentage(value)
        case int() | Fraction():
            return figure(value)
        case ListValue():
            return listed(dict.fromkeys(map(value_text, value.values)), most=6) or "none"
        case RecordValue():
            return value.label
    return str(value)


def value_in_error(value: ClaimValue) -> str:
    """A value as an error message names it."""
    if isinstance(value, ListValue):
        return "a list"
    return f'the text "{value[:60]}"' if isinstance(value, str) else value_text(value)


def as_number(value: ClaimValue) -> ExactNumber:
    if not isinstance(value, int | Fraction):
        hint = " Name one of its figures after a dot." if isinstance(value, RecordValue) else ""
        raise QuintainError(f"A number is needed here, not {value_in_error(value)}.{hint}")
    return value


def as_whole(value: ClaimValue) -> int:
    if (number := as_number(value)).denominator != 1:
        raise QuintainError(f"A whole number is needed here, not {value_in_error(value)}.")
    return int(number)


def as_text(value: ClaimValue) -> str:
    """Text, or the name of a record."""
    if not isinstance(value, str | RecordValue):
        raise QuintainError(f"Text in quotes is needed here, not {value_in_error(value)}.")
    return value_text(value)


def as_list(value: ClaimValue) -> ListValue:
    if not isinstance(value, ListValue):
        raise QuintainError(f"A list is needed here, not {value_in_error(value)}.")
    return value


def as_truth(value: ClaimValue) -> bool:
    """Whether a value counts as yes: as in Python, zero, empty text and an empty list do not."""
    return bool(value.values if isinstance(value, ListValue) else value)


def equal(left: ClaimValue, right: ClaimValue) -> bool:
    """Whether two values are the same. Letter case does not matter, and a record equals its name."""
    if isinstance(left, ListValue) and isinstance(right, ListValue):
        return len(left.values) == len(right.values) and all(map(equal, left.values, right.values))
    if isinstance(left, int | Fraction) and isinstance(right, int | Fraction):
        return left == right
    if isinstance(left, RecordValue) and isinstance(right, RecordValue):
        return left is right
    one, other = _name(left), _name(right)
    if not (isinstance(one, str) and isinstance(other, str)):
        if isinstance(one, KnownWord) or isinstance(other, KnownWord):
            return False  # A choice may offer both numbers and words.
        raise QuintainError(f"{value_in_error(left).capitalize()} cannot be compared with {value_in_error(right)}.")
    _check_spelling(one, other)
    _check_spelling(other, one)
    return one.casefold() == other.casefold()


def _name(value: ClaimValue) -> ClaimValue:
    name = value.read("name") if isinstance(value, RecordValue) else None
    return name if isinstance(name, str) else value


def _check_spelling(known: str, typed: str) -> None:
    if not isinstance(known, KnownWord) or isinstance(typed, KnownWord) or not (known.among and typed):
        return
    if typed not in known.among and typed.casefold() not in map(str.casefold, known.among):
        raise QuintainError(f'This can never be "{typed}".{suggest(typed, known.among)}')


def _filled(name: str, items: ClaimValue) -> ListValue:
    series = as_list(items)
    if not series.values:
        # A test of nothing would pass or fail whatever the game does, so it is a fault. A figure of nothing is a gap.
        error = QuintainError if name in ("all", "any") else UndefinedError
        raise error(f"{name}() was given nothing to look at: its list is empty. Check the `if` that filters it.")
    return series


def _numbers(name: str, first: ClaimValue, *more: ClaimValue) -> list[ExactNumber]:
    return [as_number(value) for value in ((first, *more) if more else _filled(name, first).values)]


def _ranked(name: str, items: ClaimValue, count: ClaimValue, sign: int) -> ListValue:
    """The first `count` values from one end, and any that tie with the last of them."""
    numbers = [sign * number for number in _numbers(name, items)]
    order = sorted(range(len(numbers)), key=numbers.__getitem__)
    last = numbers[order[min(max(as_whole(count), 1), len(order)) - 1]]
    return as_list(items).pick(index for index in order if numbers[index] <= last)


def _sources(name: str, items: ClaimValue, sign: int) -> ListValue:
    if not (sources := _ranked(name, items, 1, sign).sources):
        raise QuintainError(f"{name}() needs a list made with `for`, such as {name}(a.damage for a in attacks()).")
    return ListValue(sources)


def _steps(name: str, items: ClaimValue) -> list[ExactNumber]:
    numbers = _numbers(name, items)
    if len(numbers) < 2:
        raise UndefinedError(f"{name}() needs two values or more.")
    return [after - before for before, after in pairwise(numbers)]


def _range(first: ClaimValue, stop: ClaimValue | None = None, step: ClaimValue = 1) -> ListValue:
    if not as_whole(step):
        raise QuintainError("range() cannot step by 0.")
    numbers = range(as_whole(first)) if stop is None else range(as_whole(first), as_whole(stop), as_whole(step))
    if numbers[limits.LOOP_TURNS :]:
        raise LimitError(f"This range is longer than the limit of {limits.LOOP_TURNS:,} numbers.")
    return ListValue(tuple(numbers))


def _round(number: ClaimValue, places: ClaimValue = 0) -> Fraction:
    if not 0 <= as_whole(places) <= 12:
        raise QuintainError("round() keeps from 0 to 12 places.")
    scale = 10 ** as_whole(places)
    return Fraction(math.floor(as_number(number) * scale + Fraction(1, 2)), scale)


def divide(top: ExactNumber, bottom: ExactNumber) -> Fraction:
    if not bottom:
        raise UndefinedError("This divides by zero.")
    return Fraction(top, bottom)


def _within(share: ClaimValue, first: ClaimValue, *more: ClaimValue) -> bool:
    numbers = _numbers("within", first, *more)
    return max(numbers) - min(numbers) <= as_number(share) * max(max(numbers), -min(numbers))


def _distinct(items: ClaimValue) -> ListValue:
    firsts: dict[object, ClaimValue] = {}
    for value in as_list(items).values:
        firsts.setdefault(value_text(value) if isinstance(value, ListValue) else value, value)
    return ListValue(tuple(firsts.values()))


def _mean(items: ClaimValue) -> Fraction:
    numbers = _numbers("mean", items)
    return Fraction(sum(numbers), len(numbers))


FUNCTIONS: dict[str, ClaimFunction] = {
    "all": lambda items: all(map(as_truth, _filled("all", items).values)),
    "any": lambda items: any(map(as_truth, _filled("any", items).values)),
    "len": lambda items: len(as_list(items).values),
    "sum": lambda items: sum(map(as_number, as_list(items).values)),
    "mean": _mean,
    "min": lambda first, *more: min(_numbers("min", first, *more)),
    "max": lambda first, *more: max(_numbers("max", first, *more)),
    "lowest": lambda items, count=1: _ranked("lowest", items, count, 1),
    "highest": lambda items, count=1: _ranked("highest", items, count, -1),
    "worst": lambda items: _sources("worst", items, 1),
    "best": lambda items: _sources("best", items, -1),
    "rising": lambda items: all(step > 0 for step in _steps("rising", items)),
    "falling": lambda items: all(step < 0 for step in _steps("falling", items)),
    "within": _within,
    "distinct": _distinct,
    "range": _range,
    "abs": lambda number: abs(Fraction(as_number(number))),
    "round": _round,
    "percent": lambda number: Percent(as_number(number)),
}
