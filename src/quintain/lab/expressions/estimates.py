"""Sampled numbers with their intervals, and the arithmetic and three-valued logic that carry those along.

Each result's interval holds whatever its operands' intervals allow. So it is never too narrow, however the figures
lean on each other, and it is wider than need be where they do.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeAlias

ExactNumber: TypeAlias = int | Fraction


@dataclass(frozen=True, eq=False)
class Estimate:
    """A number that lies from `low` to `high`. `samples` are the keys of the samples that it rests on."""

    value: ExactNumber
    low: ExactNumber
    high: ExactNumber
    samples: frozenset[str]
    is_percent: bool = False


class Doubt(Estimate):
    """A yes or no that the intervals leave open. As a number, it is 0 or 1."""


Quantity: TypeAlias = ExactNumber | Estimate
Truth: TypeAlias = bool | Doubt


def middle(number: Quantity) -> ExactNumber:
    return number.value if isinstance(number, Estimate) else number


def ends(number: Quantity) -> tuple[ExactNumber, ExactNumber]:
    return (number.low, number.high) if isinstance(number, Estimate) else (number, number)


def samples_of(numbers: Iterable[Quantity]) -> frozenset[str]:
    return frozenset().union(*(number.samples for number in numbers if isinstance(number, Estimate)))


def doubt(leaning: bool, about: Iterable[Quantity]) -> Doubt:
    """`leaning` is what the sampled values alone would say."""
    return Doubt(int(leaning), 0, 1, samples_of(about))


def _spanning(value: ExactNumber, reached: Sequence[ExactNumber], sources: Iterable[Quantity]) -> Quantity:
    low, high = min(reached), max(reached)
    return value if low == high else Estimate(value, low, high, samples_of(sources))


def by_ends(function: Callable[..., ExactNumber], *numbers: Quantity) -> Quantity:
    """A function that is at its extremes where its arguments are, such as a product.

    >>> found = by_ends(operator.mul, Estimate(2, 1, 3, frozenset()), Estimate(0, -1, 2, frozenset()))
    >>> found.value, found.low, found.high
    (0, -3, 6)
    """
    if not any(isinstance(number, Estimate) for number in numbers):
        return function(*numbers)
    corners = [function(*corner) for corner in product(*map(ends, numbers))]
    return _spanning(function(*map(middle, numbers)), corners, numbers)


def turning_at_zero(function: Callable[[ExactNumber], ExactNumber], number: Quantity) -> Quantity:
    """A function that changes direction only at zero, such as a square."""
    low, high = ends(number)
    reached = [function(one) for one in {low, high, min(max(low, 0), high)}]
    return _spanning(function(middle(number)), reached, [number])


def total(numbers: Sequence[Quantity]) -> Quantity:
    if not samples_of(numbers):
        return sum(map(middle, numbers))
    return _spanning(sum(map(middle, numbers)), [*map(sum, zip(*map(ends, numbers), strict=True))], numbers)


def greatest(numbers: Sequence[Quantity]) -> Quantity:
    """If one is surely the greatest, that very number, so that it is known to equal itself."""
    top = max(numbers, key=middle)
    rivals = [number for number in numbers if at_most(number, top) is not True]
    return _extreme(max, top, rivals)


def least(numbers: Sequence[Quantity]) -> Quantity:
    bottom = min(numbers, key=middle)
    rivals = [number for number in numbers if at_most(bottom, number) is not True]
    return _extreme(min, bottom, rivals)


def _extreme(
    pick: Callable[[Iterable[ExactNumber]], ExactNumber], leader: Quantity, rivals: list[Quantity]
) -> Quantity:
    if not rivals:
        return leader
    low, high = map(pick, zip(*map(ends, [leader, *rivals]), strict=True))
    is_percent = any(isinstance(one, Estimate) and one.is_percent for one in (leader, *rivals))
    return Estimate(middle(leader), low, high, samples_of([leader, *rivals]), is_percent)


def below(left: Quantity, right: Quantity) -> Truth:
    if left is right or ends(left)[0] >= ends(right)[1]:
        return False
    return ends(left)[1] < ends(right)[0] or doubt(middle(left) < middle(right), (left, right))


def at_most(left: Quantity, right: Quantity) -> Truth:
    return negated(below(right, left))


def same(left: Quantity, right: Quantity) -> Truth:
    return all_of([at_most(left, right), at_most(right, left)])


def negated(truth: Truth) -> Truth:
    return doubt(not truth.value, [truth]) if isinstance(truth, Doubt) else not truth


def all_of(truths: Iterable[Truth]) -> Truth:
    """One sure no settles it, whatever else is in doubt."""
    doubts = []
    for truth in truths:
        if isinstance(truth, Doubt):
            doubts.append(truth)
        elif not truth:
            return False
    return doubt(all(one.value for one in doubts), doubts) if doubts else True


def any_of(truths: Iterable[Truth]) -> Truth:
    return negated(all_of(map(negated, truths)))


def difference(left: Quantity, right: Quantity) -> Quantity:
    return 0 if left is right else by_ends(operator.sub, left, right)
