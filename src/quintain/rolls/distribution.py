"""Sums of independent rolls.

Weights are the coefficients of a polynomial, and adding two rolls multiplies their polynomials. Written side by side
as the digits of one huge number (Kronecker substitution), they are multiplied by a single product, in C.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from fractions import Fraction
from math import sqrt
from typing import TypeVar

Weights = dict[int, int]
K = TypeVar("K", bound=Hashable)

# From this size on, the decimal module's number-theoretic transform beats the Karatsuba product of integers.
HUGE_BYTES = 60_000
_UNROUNDED = Context(prec=MAX_PREC, Emax=MAX_EMAX)


def pair_up(first: Mapping[K, int], second: Mapping[K, int], join: Callable[[K, K], K]) -> dict[K, int]:
    """Every outcome of one roll joined with every outcome of the other."""
    joined: dict[K, int] = {}
    for left, left_weight in first.items():
        for right, right_weight in second.items():
            outcome = join(left, right)
            joined[outcome] = joined.get(outcome, 0) + left_weight * right_weight
    return joined


def span(weights: Weights) -> int:
    return max(weights) - min(weights) + 1


def has_wide_gaps(weights: Weights) -> bool:
    """Whether a row with a place for every number from the lowest outcome to the highest would be nearly empty."""
    return span(weights) > 1000 * len(weights)


def is_sparse(first: Weights, second: Weights) -> bool:
    """Whether going through the pairs is less work than laying both rolls out without gaps."""
    return len(first) * len(second) <= 3 * (span(first) + span(second))


def convolve(first: Weights, second: Weights) -> Weights:
    """The weights of the sum of two rolls, in no particular order."""
    if is_sparse(first, second):
        return pair_up(first, second, int.__add__)
    lowest, outcomes = min(first) + min(second), span(first) + span(second) - 1
    width = bytes_for(sum(first.values()) * sum(second.values()))
    if width * outcomes < HUGE_BYTES:
        return unpack(_pack(first, width) * _pack(second, width), width, lowest)
    digits = width * 241 // 100 + 1
    left = _pack_decimal(first, digits)
    right = left if second is first else _pack_decimal(second, digits)
    text = str(_UNROUNDED.multiply(left, right)).zfill(outcomes * digits)
    # By way of Decimal, since int() refuses long strings.
    return _numbered((int(Decimal(text[end - digits : end])) for end in range(len(text), 0, -digits)), lowest)


def small_power(weights: Weights, times: int) -> Weights | None:
    """The sum of several equal rolls in one step, or None where that would be slow."""
    width = bytes_for(sum(weights.values()) ** times)
    if width * span(weights) * times >= HUGE_BYTES:
        return None
    return unpack(_pack(weights, width) ** times, width, min(weights) * times)


def bytes_for(number: int) -> int:
    return number.bit_length() // 8 + 1


def unpack(packed: int, width: int, lowest: int) -> Weights:
    """The weights that stand side by side in a number, each `width` bytes wide, the lowest outcome's last."""
    data = packed.to_bytes(bytes_for(packed), "little")
    return _numbered([int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)], lowest)


def _numbered(row: Iterable[int], lowest: int) -> Weights:
    return {outcome: weight for outcome, weight in enumerate(row, lowest) if weight}


def _row(weights: Weights) -> list[int]:
    return [weights.get(outcome, 0) for outcome in range(min(weights), max(weights) + 1)]


def _pack(weights: Weights, width: int) -> int:
    return int.from_bytes(b"".join([weight.to_bytes(width, "little") for weight in _row(weights)]), "little")


def _pack_decimal(weights: Weights, digits: int) -> Decimal:
    return Decimal("".join([str(Decimal(weight)).zfill(digits) for weight in reversed(_row(weights))]))


@dataclass(frozen=True, slots=True, init=False)
class Distribution:
    """Exact odds: outcomes in ascending order, each with a positive weight. Its chance is that over the total.

    >>> coin = Distribution({0: 1, 1: 1})
    >>> (coin + coin).weights
    {0: 1, 1: 2, 2: 1}
    """

    weights: dict[int, int]
    total: int

    def __init__(self, weights: dict[int, int]) -> None:
        object.__setattr__(self, "weights", {key: weight for key in sorted(weights) if (weight := weights[key])})
        object.__setattr__(self, "total", sum(weights.values()))

    def __hash__(self) -> int:
        return hash(tuple(self.weights.items()))

    @property
    def lowest(self) -> int:
        return next(iter(self.weights))

    @property
    def highest(self) -> int:
        return next(reversed(self.weights))

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(outcome * weight for outcome, weight in self.weights.items()), self.total)

    @property
    def spread(self) -> float:
        """The standard deviation."""
        squares = sum(outcome * outcome * weight for outcome, weight in self.weights.items())
        return sqrt(Fraction(squares, self.total) - self.mean**2)

    @property
    def chances(self) -> dict[int, Fraction]:
        return {outcome: Fraction(weight, self.total) for outcome, weight in self.weights.items()}

    def at_least(self, target: int) -> Fraction:
        """The chance of the target or more."""
        return Fraction(sum(weight for outcome, weight in self.weights.items() if outcome >= target), self.total)

    def __add__(self, other: "Distribution") -> "Distribution":
        return Distribution(convolve(self.weights, other.weights))

    def __neg__(self) -> "Distribution":
        return Distribution({-outcome: weight for outcome, weight in self.weights.items()})

    def __sub__(self, other: "Distribution") -> "Distribution":
        return self + -other
