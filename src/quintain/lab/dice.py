"""The odds of a roll, with the chance of reaching a number."""

from dataclasses import dataclass
from fractions import Fraction
from math import fsum, lcm

from quintain.chance import DiceOdds


@dataclass(frozen=True)
class AtLeast:
    amount: int
    chance: Fraction | float


@dataclass(frozen=True)
class RollOdds(DiceOdds):
    depth: int
    at_least: AtLeast | None


def reaching(odds: DiceOdds, amount: int) -> AtLeast:
    chances = [chance for outcome, chance in odds.distribution.items() if outcome >= amount]
    if not odds.exact:
        return AtLeast(amount, min(1.0, fsum(chances)))
    # Over one denominator: adding long fractions one by one spends its time on reducing each sum.
    ratios = [chance.as_integer_ratio() for chance in chances]
    common = lcm(*{below for _, below in ratios})
    return AtLeast(amount, Fraction(sum(above * (common // below) for above, below in ratios), common))
