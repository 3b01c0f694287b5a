"""The answer to "what are the odds of this roll?"."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import expm1, fsum, log1p, sqrt

from quintain.chance.arithmetic import Value
from quintain.chance.budget import Budget, TooLargeError, digits_of
from quintain.chance.exact import evaluate
from quintain.chance.handling import to_depth
from quintain.chance.notation import parse
from quintain.chance.pools import PoolOdds
from quintain.chance.tree import DEPTH, Count, Explode, Expression, pools_of
from quintain.errors import LimitError


@dataclass(frozen=True)
class DiceOdds:
    """The odds of a roll, outcomes ascending: in fractions if `exact`, and otherwise in floating point."""

    expression: str
    mean: Fraction | float
    distribution: dict[int | Fraction, Fraction | float]
    spread: float  # the standard deviation
    cut_off: Fraction | float  # the chance that a die would have exploded again, but for the depth
    exact: bool


def dice_odds(text: str, depth: int = DEPTH, approximate: bool = False) -> DiceOdds:
    """The odds of a roll in dice notation, where each die explodes at most `depth` times.

    >>> odds = dice_odds("d6!", depth=1)
    >>> odds.mean, odds.cut_off
    (Fraction(49, 12), Fraction(1, 36))
    """
    expression = to_depth(parse(text), depth)
    try:
        return _odds(expression, Budget(approximate))
    except TooLargeError as error:
        raise LimitError(f"{error} Add --approximate for an answer in floating point.") from None


def _odds(expression: Expression, budget: Budget) -> DiceOdds:
    weights = {_plain(value): weight for value, weight in sorted(evaluate(expression, budget).items(), key=_size)}
    total = sum(weights.values())
    mean: Fraction | float
    distribution: dict[Value, Fraction | float]
    if budget.approximate:
        distribution = {value: chance for value, weight in weights.items() if (chance := weight / total)}
        mean = fsum(value * chance for value, chance in distribution.items())
    else:
        mean = _mean(weights, budget)
        distribution = {value: Fraction(weight, total) for value, weight in weights.items()}
    middle = float(mean)
    spread = sqrt(fsum((value - middle) ** 2 * (weight / total) for value, weight in weights.items()))
    return DiceOdds(str(expression), mean, distribution, spread, _cut_off(expression, budget), not budget.approximate)


def _mean(weights: dict[Value, int], budget: Budget) -> Fraction:
    """Sums each denominator apart, and stops if the fraction grows too long, as it does for 1/d100000."""
    numerators: dict[int, int] = {}
    for value, weight in weights.items():
        numerators[value.denominator] = numerators.get(value.denominator, 0) + value.numerator * weight
    total, mean = sum(weights.values()), Fraction(0)
    for denominator, numerator in numerators.items():
        mean += Fraction(numerator, denominator * total)
        budget.check_size(1, digits_of(mean.denominator))
    return mean


def _size(entry: tuple[Value, int]) -> tuple[float, Value]:
    """Floats compare far faster than fractions, which then only break ties."""
    return float(entry[0]), entry[0]


def _plain(value: Value) -> Value:
    return value.numerator if value.denominator == 1 else value


def _cut_off(expression: Expression, budget: Budget) -> Fraction | float:
    """The chance that some die starts to explode, and that every die it adds would explode too."""
    cut: Fraction | float = 0.0 if budget.approximate else Fraction(0)
    for pool in pools_of(expression):
        for place, modifier in enumerate(pool.modifiers):
            if isinstance(modifier, Explode):
                trigger = pool.trigger(modifier)
                starters = PoolOdds(replace(pool, modifiers=(*pool.modifiers[:place], Count(trigger))), budget).totals()
                runs_out = Fraction(sum(map(trigger, pool.faces)), pool.sides) ** modifier.depth
                cut += (1 - cut) * _any_runs_out(starters, runs_out, budget)
    if isinstance(cut, Fraction):
        budget.check_size(1, digits_of(cut.denominator))
    return cut


def _any_runs_out(starters: dict[int, int], chance: Fraction, budget: Budget) -> Fraction | float:
    total = sum(starters.values())
    if not budget.approximate:
        budget.check_size(1, digits_of(chance.denominator) * max(starters))
        return sum(weight * (1 - (1 - chance) ** dice) for dice, weight in starters.items()) / Fraction(total)
    if chance == 1:
        return (total - starters.get(0, 0)) / total
    return fsum(weight / total * -expm1(dice * log1p(-chance)) for dice, weight in starters.items())
