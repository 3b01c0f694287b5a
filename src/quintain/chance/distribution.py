"""The exact chances of a whole number."""

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from quintain.chance.convolution import convolve


@dataclass(frozen=True, slots=True, init=False)
class Distribution:
    """Outcomes in ascending order, each with a positive weight. Its chance is that weight over the total.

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
