"""The errors that a user can cause, the wording that they share, and the checks of a plain argument."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

_Word = TypeVar("_Word", bound=str)
_MANY_NAMES = 100


class FilePlace(NamedTuple):
    """Where in a user's file something stands. Line 0 means the file as a whole."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class QuintainError(Exception):
    """Input that is wrong, or that the rules forbid. The message says where, what, and how to mend it."""

    def __init__(self, message: str, place: FilePlace | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class LimitError(QuintainError):
    """A question that is too large for a stated limit."""


class ForbiddenError(QuintainError):
    """A fighter or an attack that is well written, but that the game's own rules do not allow."""


def listed(words: Iterable[object], last: str = "and", most: int = 12) -> str:
    """Words as a sentence lists them.

    >>> listed(["a", "b", "c"], "or")
    'a, b or c'
    """
    shown = [str(word) for word in words]
    if len(shown) > most:
        shown = [*shown[:most], f"{len(shown) - most} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def did_you_mean(typed: str, valid: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest valid spelling; or nothing, if none is near.

    >>> did_you_mean("swrod", ["Sword", "Axe"]), did_you_mean("axe", ["Axel", "Hand Axe", "War Axe"])
    (' Did you mean "Sword"?', ' Did you mean "War Axe" or "Hand Axe"?')
    """
    spellings, typed = {word.casefold(): word for word in valid}, typed[:200].casefold()
    holding = [word for word in spellings if typed in word.split() and typed not in spellings]
    close = _close_to(typed, tuple(spellings)) if not holding else []
    near = [f'"{spellings[word]}"' for word in sorted(holding, key=len) or close[:1]]
    return f" Did you mean {listed(near, 'or', most=6)}?" if near else ""


@lru_cache(maxsize=256)
def _close_to(typed: str, words: tuple[str, ...]) -> list[str]:
    """Kept, since a word that only a supplement knows is refused by its game's base every time."""
    close = get_close_matches(typed, words, n=_MANY_NAMES)
    return [word for word in close if len(words) <= _MANY_NAMES or _is_slip(typed, word)]


def _is_slip(typed: str, name: str) -> bool:
    """Whether each typed word is nearly one of the name's. Among many names, some other is always a little alike.

    >>> _is_slip("fire blot", "fire bolt"), _is_slip("fire ball", "fireball"), _is_slip("witch bolt", "fire bolt")
    (True, True, False)
    """
    ours, theirs = re.findall(r"[^\W_]+", typed.replace("'", "")), re.findall(r"[^\W_]+", name.replace("'", ""))
    return bool(get_close_matches("".join(ours), ["".join(theirs)], cutoff=0.92)) or all(
        get_close_matches(word, [one for one in theirs if one[0] == word[0]], cutoff=0.75) for word in ours
    )


def suggest(typed: str, valid: Iterable[str]) -> str:
    """The nearest valid spelling, or else all that is valid.

    >>> suggest("bow", ["Sword", "Axe"])
    ' It can be Sword or Axe.'
    """
    words = list(dict.fromkeys(valid))
    return did_you_mean(typed, words) or (f" It can be {listed(words, 'or')}." if words else "")


@contextmanager
def placed(place: FilePlace, lead: str = "") -> Iterator[None]:
    """Gives a place, and perhaps a lead-in, to any error that has none yet."""
    try:
        yield
    except QuintainError as error:
        if error.place:
            raise
        error.args = error.message, error.place = lead + error.message, place
        raise


@contextmanager
def file_trouble(path: object, doing: Literal["read", "written"], place: FilePlace | None = None) -> Iterator[None]:
    """Turns whatever the system says of a file into our own error."""
    try:
        yield
    except BrokenPipeError:
        raise
    # ValueError is for a NUL in a name; RuntimeError, for a circle of links or the ~ of an unknown user.
    except (OSError, ValueError, RuntimeError) as error:
        raise QuintainError(
            f'"{path}" cannot be {doing}: {getattr(error, "strerror", None) or error}.', place
        ) from None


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
