"""Groups many things, or picks a few of them: the leaders, or an even spread."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")


def in_order(items: Iterable[_Item]) -> list[_Item]:
    """Each once, in the order of first appearance."""
    return list(dict.fromkeys(items))


def grouped(pairs: Iterable[tuple[_Key, _Item]]) -> dict[_Key, list[_Item]]:
    """The items under each key, both in the order of first appearance."""
    groups: dict[_Key, list[_Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def thinned(items: Sequence[_Item], most: int) -> list[_Item]:
    """At most so many, spread evenly from the first to the last.

    >>> thinned("abcde", 3)
    ['a', 'c', 'e']
    """
    return [items[index] for index in spaced(0, len(items) - 1, most)] if items else []


def spanning(scores: Mapping[str, float], count: int) -> list[str]:
    """Names spread evenly from the highest score to the lowest."""
    return thinned(sorted(scores, key=lambda name: -scores[name]), count)


def spaced(first: int, last: int, most: int) -> list[int]:
    """Whole numbers from first to last, evenly thinned to at most so many.

    >>> spaced(6, 2, most=9), spaced(0, 100, most=3)
    ([6, 5, 4, 3, 2], [0, 50, 100])
    """
    count = min(abs(last - first) + 1, most)
    return [first + round(index * (last - first) / max(count - 1, 1)) for index in range(count)]


def leaders(scores: Mapping[str, Fraction] | Mapping[str, float]) -> list[str]:
    """Every name that has the highest score."""
    top = max(scores.values(), default=0)
    return [name for name, score in scores.items() if score == top]
