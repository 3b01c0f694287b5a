"""The exact odds of a whole expression."""

from functools import lru_cache
from math import lcm
from typing import cast

from quintain.chance.arithmetic import FUNCTIONS, OPERATIONS, Value, check_values, division_by_zero, not_whole
from quintain.chance.budget import Budget, digits_of, product_steps
from quintain.chance.convolution import Weights, pair_up
from quintain.chance.distribution import Distribution
from quintain.chance.handling import PLAIN, Handling, handled
from quintain.chance.pools import PoolOdds
from quintain.chance.tallies import Hand, Sums, mapped
from quintain.chance.tree import Call, Chain, Expression, Number, Pool, is_whole
from quintain.errors import QuintainError

Values = dict[Value, int]

_FRACTION_STEPS = 40  # making, hashing and sorting a Fraction take this much longer than for an int


@lru_cache(maxsize=1024)
def totals(expression: Expression, handling: Handling = PLAIN) -> Distribution:
    """The exact odds of a roll whose outcomes are whole numbers.

    >>> totals(Pool(2, 3), Handling(best=1)).weights
    {1: 1, 2: 3, 3: 5}
    """
    if not is_whole(expression):
        raise not_whole(expression)
    return Distribution(cast(Weights, evaluate(handled(expression, handling), Budget())))


def sorted_faces(expression: Expression, handling: Handling = PLAIN) -> dict[Hand, int]:
    """The weights of the kept faces of a single pool, each hand sorted from high to low.

    >>> sorted_faces(Pool(2, 2))
    {(1, 1): 1, (2, 1): 2, (2, 2): 1}
    """
    pool = handled(expression, handling)
    if not isinstance(pool, Pool):
        raise QuintainError(f'"{expression}" has no list of faces. Only dice of one kind, such as 3d6, have one.')
    return dict(sorted(PoolOdds(pool, Budget()).hands().items()))


def evaluate(expression: Expression, budget: Budget) -> Values:
    """The weight of each outcome, in no particular order."""
    match expression:
        case Number(value):
            return {value: 1}
        case Pool():
            values = cast(Values, PoolOdds(expression, budget).totals())
            check_values(values, expression)
            return values
        case Call(function, inner):
            values = evaluate(inner, budget)
            budget.spend(len(values))
            return mapped(values, FUNCTIONS[function])
        case Chain(first, rest):
            values = evaluate(first, budget)
            for sign, part in rest:
                other = evaluate(part, budget)
                if sign == "/" and 0 in other:
                    raise division_by_zero(part)
                values = _added(values, other, sign, budget) if sign in "+-" else _paired(values, other, sign, budget)
                check_values(values, expression)
            return values


def _added(first: Values, second: Values, sign: str, budget: Budget) -> Values:
    """Adds or subtracts as whole numbers, over a common denominator."""
    unit = lcm(*{value.denominator for values in (first, second) for value in values})
    if unit > len(first) * len(second):
        return _paired(first, second, sign, budget)
    scale = unit if sign == "+" else -unit
    sums = Sums(budget).add(
        {int(value * unit): weight for value, weight in first.items()},
        {int(value * scale): weight for value, weight in second.items()},
    )
    if unit == 1:
        return cast(Values, sums)
    budget.spend(len(sums) * _FRACTION_STEPS)
    return {OPERATIONS["/"](value, unit): weight for value, weight in sums.items()}


def _paired(first: Values, second: Values, sign: str, budget: Budget) -> Values:
    digits = digits_of(sum(first.values()), sum(second.values()))
    whole = sign != "/" and all(isinstance(value, int) for values in (first, second) for value in values)
    budget.spend(len(first) * len(second) * (product_steps(digits) + (0 if whole else _FRACTION_STEPS)))
    values = pair_up(first, second, OPERATIONS[sign])
    budget.check_size(len(values), digits)
    return values
