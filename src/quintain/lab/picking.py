"""Picks a few of many: the leaders, or an even spread."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeVar

_Item = TypeVar("_Item")


def in_order(items: Iterable[_Item]) -> list[_Item]:
    """Each once, in the order of first appearance."""
    return list(dict.fromkeys(items))


def spanning(scores: Mapping[str, float], count: int) -> list[str]:
    """Names spread evenly from the highest score to the lowest.

    >>> spanning({"a": 5, "b": 4, "c": 3, "d": 2, "e": 1}, 3)
    ['a', 'c', 'e']
    """
    ranked = sorted(scores, key=lambda name: -scores[name])
    return [ranked[index] for index in spaced(0, len(ranked) - 1, count)] if ranked else []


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
