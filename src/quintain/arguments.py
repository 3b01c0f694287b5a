"""Holds an argument to its range, or to its words."""

from collections.abc import Collection
from typing import TypeVar

from quintain.errors import LimitError, QuintainError, did_you_mean, listed

_Word = TypeVar("_Word", bound=str)


def within(name: str, value: int, low: int, high: int) -> int:
    if value < low:
        raise QuintainError(f"{name} must be {low} or more, not {value}.")
    if value > high:
        raise LimitError(f"{name} is {value:,}, past the limit of {high:,}.")
    return value


def one_of(what: str, typed: str, words: Collection[_Word]) -> _Word:
    """The word that was typed, in any letter case.

    >>> one_of("The play", " Smart", ("usual", "smart"))
    'smart'
    """
    for word in words:
        if word == typed.strip().casefold():
            return word
    raise not_one_of(what, typed, words)


def not_one_of(what: str, typed: str, words: Collection[str]) -> QuintainError:
    return QuintainError(f'{what} can be {listed(words, "or")}, not "{typed}".{did_you_mean(typed, words)}')
