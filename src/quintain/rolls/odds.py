"""The odds of a whole expression: as weights for the rules, and as the answer to `quintain dice`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product, starmap
from math import expm1, fsum, lcm, log1p, sqrt
from typing import cast

from quintain.errors import LimitError, QuintainError
from quintain.rolls import tree
from quintain.rolls.accumulators import Hand, SumAccumulator, mapped
from quintain.rolls.budget import FRACTION_STEPS, RollBudget, TooLargeForExactError, digits_of, product_steps
from quintain.rolls.distribution import Distribution, Weights, pair_up
from quintain.rolls.groups import OutcomeWeights, compared, kept_totals
from quintain.rolls.notation import parse_dice
from quintain.rolls.options import PLAIN_ROLL, RollOptions, to_depth, with_options
from quintain.rolls.pools import PoolOdds


@lru_cache(maxsize=1024)
def totals(expression: tree.DiceExpression, options: RollOptions = PLAIN_ROLL) -> Distribution:
    """The exact odds of a roll whose outcomes are whole numbers.

    >>> totals(tree.DicePool(2, 3), RollOptions(best=1)).weights
    {1: 1, 2: 3, 3: 5}
    """
    if not tree.is_whole(expression):
        raise tree.not_whole(expression)
    return Distribution(cast(Weights, outcome_weights(with_options(expression, options), RollBudget())))


def sorted_faces(expression: tree.DiceExpression, options: RollOptions = PLAIN_ROLL) -> dict[Hand, int]:
    """The weights of the kept faces of a single pool, each hand sorted from high to low.

    >>> sorted_faces(tree.DicePool(2, 2))
    {(1, 1): 1, (2, 1): 2, (2, 2): 1}
    """
    pool = with_options(expression, options)
    if not isinstance(pool, tree.DicePool):
        raise QuintainError(f'"{expression}" has no list of faces. Only dice of one kind, such as 3d6, have one.')
    return dict(sorted(PoolOdds(pool, RollBudget()).hands().items()))


@lru_cache(maxsize=1024)
def highest(expression: tree.DiceExpression) -> int:
    """The highest total of a roll whose outcomes are whole numbers, if no die explodes.

    >>> highest(parse_dice("2d6! - d4 + 3"))
    14
    """
    if not tree.is_whole(expression):
        raise tree.not_whole(expression)
    return int(max(_extremes(to_depth(expression, 0), RollBudget())))


def _extremes(expression: tree.DiceExpression, budget: RollBudget) -> tuple[tree.Outcome, tree.Outcome]:
    """The lowest and the highest outcome, without the odds where they follow from those of the parts."""
    values: Collection[tree.Outcome]
    match expression:
        case tree.DicePool(dice, _, modifiers) if all(isinstance(m, tree.KeepOrDrop | tree.Explode) for m in modifiers):
            kept = len(tree.kept_ranks((keep for keep in modifiers if isinstance(keep, tree.KeepOrDrop)), dice))
            values = [kept * expression.faces[0], kept * expression.faces[-1]]
        case tree.RollGroup(parts, ranks=ranks):
            ends = zip(*(_extremes(part, budget) for part in parts), strict=True)
            values = [sum(sorted(end, reverse=True)[ranks.start : ranks.stop]) for end in ends]
        case tree.UnaryOperation(function, inner):
            values = [tree.FUNCTIONS[function](value) for value in _extremes(inner, budget)]
        case tree.OperatorChain(first, rest) if all(sign != "/" for sign, _ in rest):
            values = _extremes(first, budget)
            for sign, part in rest:
                corners = product((min(values), max(values)), _extremes(part, budget))
                values = list(starmap(tree.OPERATIONS[sign], corners))
                tree.check_values(values, expression)
        case _:
            values = outcome_weights(expression, budget)
    tree.check_values(values, expression)
    return min(values), max(values)


def outcome_weights(expression: tree.DiceExpression, budget: RollBudget) -> OutcomeWeights:
    """The weight of each outcome, in no particular order."""
    match expression:
        case tree.FlatNumber(value):
            return {value: 1}
        case tree.DicePool():
            values = cast(OutcomeWeights, PoolOdds(expression, budget).totals())
            tree.check_values(values, expression)
            return values
        case tree.UnaryOperation(function, inner):
            values = outcome_weights(inner, budget)
            budget.spend(len(values))
            return mapped(values, tree.FUNCTIONS[function])
        case tree.OperatorChain(first, rest):
            values = outcome_weights(first, budget)
            for sign, part in rest:
                other = outcome_weights(part, budget)
                if sign == "/" and 0 in other:
                    raise tree.division_by_zero(part)
                values = _added(values, other, sign, budget) if sign in "+-" else _paired(values, other, sign, budget)
                tree.check_values(values, expression)
            return values
        case tree.RollGroup(parts):
            values = kept_totals([outcome_weights(part, budget) for part in parts], expression.ranks, budget)
            budget.check_size(len(values), digits_of(sum(values.values())))
            tree.check_values(values, expression)
            return values
        case tree.TotalComparison(left, sign, right):
            return compared(outcome_weights(left, budget), sign, outcome_weights(right, budget), budget)


def _added(first: OutcomeWeights, second: OutcomeWeights, sign: str, budget: RollBudget) -> OutcomeWeights:
    """Adds or subtracts as whole numbers, over a common denominator."""
    unit = lcm(*{value.denominator for values in (first, second) for value in values})
    if unit > len(first) * len(second):
        return _paired(first, second, sign, budget)
    scale = unit if sign == "+" else -unit
    sums = SumAccumulator(budget).add(
        {int(value * unit): weight for value, weight in first.items()},
        {int(value * scale): weight for value, weight in second.items()},
    )
    if unit == 1:
        return cast(OutcomeWeights, sums)
    budget.spend(len(sums) * FRACTION_STEPS)
    return {tree.OPERATIONS["/"](value, unit): weight for value, weight in sums.items()}


def _paired(first: OutcomeWeights, second: OutcomeWeights, sign: str, budget: RollBudget) -> OutcomeWeights:
    digits = digits_of(sum(first.values()), sum(second.values()))
    whole = sign != "/" and all(isinstance(value, int) for values in (first, second) for value in values)
    budget.spend(len(first) * len(second) * (product_steps(digits) + (0 if whole else FRACTION_STEPS)))
    values = pair_up(first, second, tree.OPERATIONS[sign])
    budget.check_size(len(values), digits)
    return values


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
    chance: Fraction | float | None = None  # that it holds, if the whole roll is a comparison
    notes: tuple[str, ...] = ()


def dice_odds(text: str, depth: int = tree.DEPTH, approximate: bool = False) -> DiceOdds:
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


def _odds(expression: tree.DiceExpression, depth: int, budget: RollBudget) -> DiceOdds:
    ascending = sorted(outcome_weights(expression, budget).items(), key=_sort_key)
    weights = {value.numerator if value.denominator == 1 else value: weight for value, weight in ascending}
    total = sum(weights.values())
    mean: Fraction | float
    distribution: dict[tree.Outcome, Fraction | float]
    if budget.approximate:
        distribution = {value: share for value, weight in weights.items() if (share := weight / total)}
        mean = fsum(value * chance for value, chance in distribution.items())
    else:
        mean = _mean(weights, budget)
        distribution = {value: Fraction(weight, total) for value, weight in weights.items()}
    middle = float(mean)
    spread = sqrt(fsum((value - middle) ** 2 * (weight / total) for value, weight in weights.items()))
    cut_off = _cut_off(expression, budget)
    text, chance = tree.standing_alone(expression), mean if isinstance(expression, tree.TotalComparison) else None
    return DiceOdds(text, mean, distribution, spread, cut_off, not budget.approximate, depth, chance=chance)


def _mean(weights: OutcomeWeights, budget: RollBudget) -> Fraction:
    """Sums each denominator apart, and stops if the fraction grows too long, as it does for 1/d100000."""
    numerators: dict[int, int] = {}
    for value, weight in weights.items():
        numerators[value.denominator] = numerators.get(value.denominator, 0) + value.numerator * weight
    total, mean = sum(weights.values()), Fraction(0)
    for denominator, numerator in numerators.items():
        mean += Fraction(numerator, denominator * total)
        budget.check_size(1, digits_of(mean.denominator))
    return mean


def _sort_key(entry: tuple[tree.Outcome, int]) -> tuple[float, tree.Outcome]:
    """Floats compare far faster than fractions, which then only break ties."""
    return float(entry[0]), entry[0]


def _cut_off(expression: tree.DiceExpression, budget: RollBudget) -> Fraction | float:
    """The chance that some die starts to explode, and that every die it adds would explode too."""
    cut: Fraction | float = 0.0 if budget.approximate else Fraction(0)
    for pool in tree.pools_of(expression):
        for place, modifier in enumerate(pool.modifiers):
            if isinstance(modifier, tree.Explode):
                trigger = pool.trigger(modifier)
                counting = replace(pool, modifiers=(*pool.modifiers[:place], tree.CountSuccesses(trigger)))
                starters = PoolOdds(counting, budget).totals()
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
