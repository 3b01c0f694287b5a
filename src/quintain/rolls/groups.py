"""The exact odds of whole totals that are set against each other: kept or dropped in a group, or compared."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import cast

from quintain.rolls.accumulators import DropAccumulator, Hand, HandAccumulator, SumAccumulator, mapped
from quintain.rolls.budget import FRACTION_STEPS, RollBudget, digits_of, product_steps
from quintain.rolls.distribution import K, Weights, has_wide_gaps
from quintain.rolls.pools import ranked_sum
from quintain.rolls.tree import COMPARISONS, Outcome

OutcomeWeights = dict[Outcome, int]


def kept_totals(parts: Sequence[OutcomeWeights], ranks: range, budget: RollBudget) -> OutcomeWeights:
    """The sum of the totals at these ranks, among independent rolls sorted from high to low.

    >>> kept_totals([{1: 1, 3: 1}, {2: 1}], range(1), RollBudget())
    {2: 1, 3: 1}
    """
    if not ranks:
        return {0: 1}
    if len(ranks) == 1 and ranks.start in (0, len(parts) - 1):
        return reduce(lambda first, second: _better(first, second, ranks.start == 0, budget), parts)
    if all(map(_is_whole, parts)):
        return cast(OutcomeWeights, _kept_whole_totals(cast(Sequence[Weights], parts), ranks, budget))
    # Fractions are slow to sort and to hash, so the hands hold their places in order.
    values = _ascending(parts, budget)
    places = {value: place for place, value in enumerate(values)}
    hands = _kept_hands([mapped(part, places.__getitem__) for part in parts], ranks, budget)
    budget.spend(len(hands) * len(ranks) * FRACTION_STEPS)
    return mapped(hands, lambda hand: sum(values[place] for place in hand))


def compared(left: OutcomeWeights, sign: str, right: OutcomeWeights, budget: RollBudget) -> OutcomeWeights:
    """The weights of 1, where the comparison holds, and of 0.

    >>> compared({1: 1, 2: 1, 3: 1}, ">=", {2: 1}, RollBudget())
    {0: 1, 1: 2}
    """
    above = equal = passed = 0
    for value in _ascending([left, right], budget):
        above += left.get(value, 0) * passed
        equal += left.get(value, 0) * right.get(value, 0)
        passed += right.get(value, 0)
    total = sum(left.values()) * passed
    budget.check_size(2, digits_of(total))
    by_difference = {1: above, 0: equal, -1: total - above - equal}
    holds = sum(weight for difference, weight in by_difference.items() if COMPARISONS[sign](difference, 0))
    return {value: weight for value, weight in enumerate((total - holds, holds)) if weight}


def _is_whole(part: OutcomeWeights) -> bool:
    return all(isinstance(value, int) for value in part)


def _ascending(parts: Sequence[OutcomeWeights], budget: RollBudget) -> list[Outcome]:
    """Every outcome of these rolls. It also pays for a product of weights at each."""
    digits = digits_of(*(sum(part.values()) for part in parts))
    steps = product_steps(digits) + (1 if all(map(_is_whole, parts)) else 2 * FRACTION_STEPS)
    budget.spend(sum(map(len, parts)) * steps)
    return sorted(set().union(*parts))


def _better(first: OutcomeWeights, second: OutcomeWeights, highest: bool, budget: RollBudget) -> OutcomeWeights:
    """The higher, or else the lower, of two rolls. It is no better than a value just when neither of them is."""
    values = _ascending([first, second], budget)
    weights: OutcomeWeights = {}
    first_so_far = second_so_far = worse = 0
    for value in values if highest else reversed(values):
        first_so_far += first.get(value, 0)
        second_so_far += second.get(value, 0)
        if weight := first_so_far * second_so_far - worse:
            weights[value] = weight
            worse += weight
    budget.check_size(len(weights), digits_of(worse))
    return weights


def _kept_whole_totals(parts: Sequence[Weights], ranks: range, budget: RollBudget) -> Weights:
    dropped = len(parts) - len(ranks)
    if not dropped:
        return reduce(SumAccumulator(budget).add, parts)
    if all(part == parts[0] for part in parts) and not has_wide_gaps(parts[0]):
        return ranked_sum(parts[0], len(parts), ranks, int, budget)
    if dropped < len(ranks) - 1 and dropped in (ranks.start, len(parts) - ranks.stop):
        return _accumulated(parts, DropAccumulator(budget, dropped, ranks.start > 0, int), lambda summary: summary[0])
    return mapped(_kept_hands(parts, ranks, budget), sum)


def _kept_hands(parts: Sequence[Weights], ranks: range, budget: RollBudget) -> dict[Hand, int]:
    """The totals at these ranks. On the way, only those between them and the nearer end are followed."""
    from_bottom = len(parts) - ranks.start
    if ranks.stop <= from_bottom:
        return _accumulated(parts, HandAccumulator(budget, slice(ranks.stop)), lambda hand: hand[ranks.start :])
    return _accumulated(parts, HandAccumulator(budget, slice(-from_bottom, None)), lambda hand: hand[: len(ranks)])


def _accumulated(parts: Sequence[Weights], accumulator: HandAccumulator, read: Callable[[Hand], K]) -> dict[K, int]:
    summaries = reduce(accumulator.add, map(accumulator.one, parts))
    return mapped(summaries, read)
