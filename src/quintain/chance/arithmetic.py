"""What the signs and functions of an expression mean, for exact odds and real throws alike."""

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction

from quintain import limits
from quintain.chance.tree import Expression
from quintain.errors import LimitError, QuintainError

Value = int | Fraction

OPERATIONS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}
FUNCTIONS: dict[str, Callable[[Value], Value]] = {"-": lambda value: -value, "floor": math.floor, "ceil": math.ceil}


def check_values(values: Iterable[Value], source: Expression) -> None:
    for value in values:
        if not -limits.VALUE <= value <= limits.VALUE or value.denominator > limits.VALUE:
            raise LimitError(f'"{source}" can come to {value}, past the limit of ±{limits.VALUE:,} for a number.')


def division_by_zero(divisor: Expression) -> QuintainError:
    return QuintainError(f'The roll divides by "{divisor}", which can be zero.')


def not_whole(expression: Expression) -> QuintainError:
    return QuintainError(f'"{expression}" may not be a whole number. Put floor() or ceil() around its division.')
