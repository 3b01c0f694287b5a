"""The patterns of phrases: words, with `[optional parts]`, `<one|another>` and `{slots}`.

A match keeps one way to reach each place in the text, so its time is bounded by the sizes of pattern and text.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quintain.errors import LimitError, QuintainError, suggest
from quintain.importer.stat_blocks.text import Token, keys_of

_MOST_PARTS = 2_000
_DEEPEST = 20

Captures = Mapping[str, str]
# From a place in the text, each place that a slot can end at, with its value.
SlotReader = Callable[[Sequence[Token], int], Iterable[tuple[int, str]]]


class _Slot(NamedTuple):
    name: str
    kind: str


@dataclass(frozen=True)
class _Either:
    ways: tuple["Pattern", ...]


Pattern = tuple[str | _Slot | _Either, ...]


class PatternParser:
    """`kinds` are the slots that read a value, and `parts` those that stand for a piece of pattern."""

    def __init__(self, kinds: Iterable[str], parts: Mapping[str, str]) -> None:
        self._kinds, self._parts, self._size = set(kinds), parts, 0

    def parse(self, text: str) -> Pattern:
        self._size = 0
        return self._either(_pieces(text), "", 0).ways[0]

    def _either(self, pieces: Iterator[str], closer: str, depth: int) -> _Either:
        ways: list[list[str | _Slot | _Either]] = [[]]
        for piece in pieces:
            self._size += 1
            if self._size > _MOST_PARTS or depth > _DEEPEST:
                raise LimitError(f"This phrase passes the limit of {_MOST_PARTS:,} parts, {_DEEPEST} deep.")
            if piece == closer:
                return _Either(tuple(map(tuple, ways)))
            if piece == "|" and closer:
                ways.append([])
            elif piece in ("]", ">", "|", "{", "}"):
                raise QuintainError(f'This phrase has a "{piece}" that belongs to no bracket.')
            elif piece == "<":
                ways[-1].append(self._either(pieces, ">", depth + 1))
            elif piece == "[":
                ways[-1].append(_Either((*self._either(pieces, "]", depth + 1).ways, ())))
            else:
                ways[-1] += self._slot(piece[1:-1], depth) if piece.startswith("{") else keys_of(piece)
        if closer:
            raise QuintainError(f'This phrase lacks a "{closer}".')
        return _Either(tuple(map(tuple, ways)))

    def _slot(self, text: str, depth: int) -> Pattern:
        name, _, kind = text.partition(":")
        if name in self._parts:
            return self._either(_pieces(self._parts[name]), "", depth + 1).ways[0]
        if (kind := kind or name) not in self._kinds:
            raise QuintainError(f'There is no slot called "{kind}".{suggest(kind, [*self._kinds, *self._parts])}')
        return (_Slot(name, kind),)


def _pieces(text: str) -> Iterator[str]:
    return iter(re.findall(r"\{[\w:]+\}|[][<>|{}]|[^][<>|{}]+", text))


def longest_match(
    pattern: Pattern, tokens: Sequence[Token], start: int, readers: Mapping[str, SlotReader]
) -> tuple[int, Captures]:
    """Where the longest match ends, which is `start` if there is none, and what its slots hold."""

    def advance(pattern: Pattern, reached: dict[int, Captures]) -> dict[int, Captures]:
        for part in pattern:
            later: dict[int, Captures] = {}
            if isinstance(part, str):
                later = {at + 1: held for at, held in reached.items() if at < len(tokens) and tokens[at].key == part}
            elif isinstance(part, _Slot):
                for at, held in reached.items():
                    for end, value in readers[part.kind](tokens, at):
                        later.setdefault(end, {**held, part.name: value})
            else:
                for way in part.ways:
                    later = advance(way, reached) | later
            if not (reached := later):
                break
        return reached

    ends = advance(pattern, {start: {}})
    return (max(ends), ends[max(ends)]) if ends else (start, {})


def first_words(pattern: Pattern) -> set[str | None]:
    """The words that a match can start with. None is any."""
    if not pattern or isinstance(pattern[0], _Slot):
        return {None}
    if isinstance(pattern[0], str):
        return {pattern[0]}
    return {word for way in pattern[0].ways for word in first_words(way or pattern[1:2])}


def word_reader(values: Mapping[str, str]) -> SlotReader:
    """Reads any of these names, in any letter case, and gives its value."""
    by_keys = {keys_of(name): value for name, value in values.items()}
    lengths = sorted({len(keys) for keys in by_keys if keys})

    def read(tokens: Sequence[Token], at: int) -> Iterator[tuple[int, str]]:
        for length in lengths:
            keys = tuple(token.key for token in tokens[at : at + length])
            if len(keys) == length and keys in by_keys:
                yield at + length, by_keys[keys]

    return read


def number_reader(divide: int = 1) -> SlotReader:
    def read(tokens: Sequence[Token], at: int) -> Iterator[tuple[int, str]]:
        sign = tokens[at].key if at < len(tokens) and tokens[at].key in ("+", "-") else ""
        at += bool(sign)
        if at < len(tokens) and _is_number(tokens[at]):
            yield at + 1, str(-(-int(sign + tokens[at].key) // divide))

    return read


def read_dice(tokens: Sequence[Token], at: int) -> Iterator[tuple[int, str]]:
    if at < len(tokens) and re.fullmatch(r"\d*d\d+|\d+", tokens[at].key):
        yield at + 1, tokens[at].key
        if at + 2 < len(tokens) and tokens[at + 1].key in ("+", "-") and _is_number(tokens[at + 2]):
            yield at + 3, "".join(token.key for token in tokens[at : at + 3])


def _is_number(token: Token) -> bool:
    return token.key.isdecimal() and len(token.key) < 10


def any_reader(most: int, but: Iterable[str]) -> SlotReader:
    """Reads up to that many words within a clause, none of which is in `but`."""
    barred = {*but, *".,;:()"}

    def read(tokens: Sequence[Token], at: int) -> Iterator[tuple[int, str]]:
        for end in range(at + 1, min(at + most, len(tokens)) + 1):
            if tokens[end - 1].key in barred:
                return
            yield end, " ".join(token.text for token in tokens[at:end])

    return read


def read_rest_of_line(tokens: Sequence[Token], at: int) -> Iterator[tuple[int, str]]:
    end = at
    while 0 < end < len(tokens) and tokens[end].line == tokens[at - 1].line:
        end += 1
    yield end, ""
