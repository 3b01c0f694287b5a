"""The exact odds of a whole expression."""

from functools import lru_cache
from math import lcm
from typing import cast

from quintain.errors import QuintainError
from quintain.rolls.accumulators import Hand, SumAccumulator, mapped
from quintain.rolls.budget import RollBudget, digits_of, product_steps
from quintain.rolls.distribution import Distribution, Weights, pair_up
from quintain.rolls.options import PLAIN_ROLL, RollOptions, with_options
from quintain.rolls.pools import PoolOdds
from quintain.rolls.tree import (
    FUNCTIONS,
    OPERATIONS,
    DiceExpression,
    DicePool,
    FlatNumber,
    OperatorChain,
    Outcome,
    UnaryOperation,
    check_values,
    division_by_zero,
    is_whole,
    not_whole,
)

OutcomeWeights = dict[Outcome, int]

_FRACTION_STEPS = 40  # making, hashing and sorting a Fraction take this much longer than for an int


@lru_cache(maxsize=1024)
def totals(expression: DiceExpression, options: RollOptions = PLAIN_ROLL) -> Distribution:
    """The exact odds of a roll whose outcomes are whole numbers.

    >>> totals(DicePool(2, 3), RollOptions(best=1)).weights
    {1: 1, 2: 3, 3: 5}
    """
    if not is_whole(expression):
        raise not_whole(expression)
    return Distribution(cast(Weights, outcome_weights(with_options(expression, options), RollBudget())))


def sorted_faces(expression: DiceExpression, options: RollOptions = PLAIN_ROLL) -> dict[Hand, int]:
    """The weights of the kept faces of a single pool, each hand sorted from high to low.

    >>> sorted_faces(DicePool(2, 2))
    {(1, 1): 1, (2, 1): 2, (2, 2): 1}
    """
    pool = with_options(expression, options)
    if not isinstance(pool, DicePool):
        raise QuintainError(f'"{expression}" has no list of faces. Only dice of one kind, such as 3d6, have one.')
    return dict(sorted(PoolOdds(pool, RollBudget()).hands().items()))


def outcome_weights(expression: DiceExpression, budget: RollBudget) -> OutcomeWeights:
    """The weight of each outcome, in no particular order."""
    match expression:
        case FlatNumber(value):
            return {value: 1}
        case DicePool():
            values = cast(OutcomeWeights, PoolOdds(expression, budget).totals())
            check_values(values, expression)
            return values
        case UnaryOperation(function, inner):
            values = outcome_weights(inner, budget)
            budget.spend(len(values))
            return mapped(values, FUNCTIONS[function])
        case OperatorChain(first, rest):
            values = outcome_weights(first, budget)
            for sign, part in rest:
                other = outcome_weights(part, budget)
                if sign == "/" and 0 in other:
                    raise division_by_zero(part)
                values = _added(values, other, sign, budget) if sign in "+-" else _paired(values, other, sign, budget)
                check_values(values, expression)
            return values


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
    budget.spend(len(sums) * _FRACTION_STEPS)
    return {OPERATIONS["/"](value, unit): weight for value, weight in sums.items()}


def _paired(first: OutcomeWeights, second: OutcomeWeights, sign: str, budget: RollBudget) -> OutcomeWeights:
    digits = digits_of(sum(first.values()), sum(second.values()))
    whole = sign != "/" and all(isinstance(value, int) for values in (first, second) for value in values)
    budget.spend(len(first) * len(second) * (product_steps(digits) + (0 if whole else _FRACTION_STEPS)))
    values = pair_up(first, second, OPERATIONS[sign])
    budget.check_size(len(values), digits)
    return values
