"""The answer to "what are the odds of this roll?"."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import expm1, fsum, lcm, log1p, sqrt

from quintain.errors import LimitError
from quintain.rolls.budget import RollBudget, TooLargeForExactError, digits_of
from quintain.rolls.exact import outcome_weights
from quintain.rolls.notation import parse_dice
from quintain.rolls.options import to_depth
from quintain.rolls.pools import PoolOdds
from quintain.rolls.tree import DEPTH, CountSuccesses, DiceExpression, Explode, Outcome, pools_of


@dataclass(frozen=True)
class AtLeast:
    amount: int
    chance: Fraction | float


@dataclass(frozen=True)
class DiceOdds:
    """The odds of a roll, outcomes ascending: in fractions if `exact`, and otherwise in floating point."""

    expression: str
    mean: Fraction | float
    distribution: dict[int | Fraction, Fraction | float]
    spread: float  # the standard deviation
    cut_off: Fraction | float  # the chance that a die would have exploded again, but for the depth
    exact: bool
    depth: int
    at_least: AtLeast | None = None


def dice_odds(text: str, depth: int = DEPTH, approximate: bool = False) -> DiceOdds:
    """The odds of a roll in dice notation, where each die explodes at most `depth` times.

    >>> odds = dice_odds("d6!", depth=1)
    >>> odds.mean, odds.cut_off
    (Fraction(49, 12), Fraction(1, 36))
    """
    expression = to_depth(parse_dice(text), depth)
    try:
        return _odds(expression, depth, RollBudget(approximate))
    except TooLargeForExactError as error:
        raise LimitError(f"{error} Add --approximate for an answer in floating point.") from None


def _odds(expression: DiceExpression, depth: int, budget: RollBudget) -> DiceOdds:
    weights = {
        _plain(value): weight for value, weight in sorted(outcome_weights(expression, budget).items(), key=_size)
    }
    total = sum(weights.values())
    mean: Fraction | float
    distribution: dict[Outcome, Fraction | float]
    if budget.approximate:
        distribution = {value: chance for value, weight in weights.items() if (chance := weight / total)}
        mean = fsum(value * chance for value, chance in distribution.items())
    else:
        mean = _mean(weights, budget)
        distribution = {value: Fraction(weight, total) for value, weight in weights.items()}
    middle = float(mean)
    spread = sqrt(fsum((value - middle) ** 2 * (weight / total) for value, weight in weights.items()))
    return DiceOdds(
        str(expression), mean, distribution, spread, _cut_off(expression, budget), not budget.approximate, depth
    )


def _mean(weights: dict[Outcome, int], budget: RollBudget) -> Fraction:
    """Sums each denominator apart, and stops if the fraction grows too long, as it does for 1/d100000."""
    numerators: dict[int, int] = {}
    for value, weight in weights.items():
        numerators[value.denominator] = numerators.get(value.denominator, 0) + value.numerator * weight
    total, mean = sum(weights.values()), Fraction(0)
    for denominator, numerator in numerators.items():
        mean += Fraction(numerator, denominator * total)
        budget.check_size(1, digits_of(mean.denominator))
    return mean


def _size(entry: tuple[Outcome, int]) -> tuple[float, Outcome]:
    """Floats compare far faster than fractions, which then only break ties."""
    return float(entry[0]), entry[0]


def _plain(value: Outcome) -> Outcome:
    return value.numerator if value.denominator == 1 else value


def _cut_off(expression: DiceExpression, budget: RollBudget) -> Fraction | float:
    """The chance that some die starts to explode, and that every die it adds would explode too."""
    cut: Fraction | float = 0.0 if budget.approximate else Fraction(0)
    for pool in pools_of(expression):
        for place, modifier in enumerate(pool.modifiers):
            if isinstance(modifier, Explode):
                trigger = pool.trigger(modifier)
                starters = PoolOdds(
                    replace(pool, modifiers=(*pool.modifiers[:place], CountSuccesses(trigger))), budget
                ).totals()
                runs_out = Fraction(sum(map(trigger, pool.faces)), pool.sides) ** modifier.depth
                cut += (1 - cut) * _any_runs_out(starters, runs_out, budget)
    if isinstance(cut, Fraction):
        budget.check_size(1, digits_of(cut.denominator))
    return cut


def _any_runs_out(starters: dict[int, int], chance: Fraction, budget: RollBudget) -> Fraction | float:
    total = sum(starters.values())
    if not budget.approximate:
        budget.check_size(1, digits_of(chance.denominator) * max(starters))
        return sum(weight * (1 - (1 - chance) ** dice) for dice, weight in starters.items()) / Fraction(total)
    if chance == 1:
        return (total - starters.get(0, 0)) / total
    return fsum(weight / total * -expm1(dice * log1p(-chance)) for dice, weight in starters.items())


def reaching(odds: DiceOdds, amount: int) -> AtLeast:
    chances = [chance for outcome, chance in odds.distribution.items() if outcome >= amount]
    if not odds.exact:
        return AtLeast(amount, min(1.0, fsum(chances)))
    # Over one denominator: adding long fractions one by one spends its time on reducing each sum.
    ratios = [chance.as_integer_ratio() for chance in chances]
    common = lcm(*{below for _, below in ratios})
    return AtLeast(amount, Fraction(sum(above * (common // below) for above, below in ratios), common))
