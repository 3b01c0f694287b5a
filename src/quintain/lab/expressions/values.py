"""What an expression can give: exact numbers, yes and no, text, lists and records."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, TypeAlias

from quintain.errors import QuintainError, listed, suggest
from quintain.formats import figure, percentage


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


ExactNumber: TypeAlias = int | Fraction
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


def as_series(value: ClaimValue) -> ListValue:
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
    if (
        not isinstance(known, KnownWord)
        or isinstance(typed, KnownWord)
        or not known.among
        or not typed
        or typed in known.among
    ):
        return
    if typed.casefold() not in map(str.casefold, known.among):
        raise QuintainError(f'This can never be "{typed}".{suggest(typed, known.among)}')
