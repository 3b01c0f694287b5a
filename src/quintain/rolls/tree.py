"""What a dice expression is made of, and what its signs mean. Each part prints as tidy notation."""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from quintain import limits
from quintain.errors import LimitError, QuintainError

DEPTH = 5  # how often a die may explode, unless the user says otherwise

_COMPARISONS = {"": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

Outcome = int | Fraction

OPERATIONS: dict[str, Callable[[Outcome, Outcome], Outcome]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
}
FUNCTIONS: dict[str, Callable[[Outcome], Outcome]] = {"-": lambda value: -value, "floor": math.floor, "ceil": math.ceil}


@dataclass(frozen=True, slots=True)
class FaceTest:
    """A test of one face. Without a comparison, it asks for that very face."""

    comparison: str
    face: int

    def __call__(self, face: int) -> bool:
        return bool(_COMPARISONS[self.comparison](face, self.face))

    def __str__(self) -> str:
        return f"{self.comparison}{self.face}"


@dataclass(frozen=True, slots=True)
class KeepOrDrop:
    """Keeps, or else drops, a number of the highest or the lowest dice."""

    number: int
    highest: bool
    drops: bool = False

    def ranks(self, dice: int) -> range:
        """The places that stay, among that many dice sorted from high to low."""
        kept = max(dice - self.number, 0) if self.drops else min(self.number, dice)
        return range(kept) if self.highest != self.drops else range(dice - kept, dice)

    def __str__(self) -> str:
        return f"{'d' if self.drops else 'k'}{'h' if self.highest else 'l'}{self.number}"


@dataclass(frozen=True, slots=True)
class Clamp:
    """A face beyond the bound counts as the bound."""

    side: Literal["min", "max"]
    bound: int

    def __call__(self, face: int) -> int:
        return max(face, self.bound) if self.side == "min" else min(face, self.bound)

    def __str__(self) -> str:
        return f"{self.side}{self.bound}"


@dataclass(frozen=True, slots=True)
class CountSuccesses:
    """A die counts as 1 if it matches, and as 0 if not."""

    match: FaceTest

    def __call__(self, face: int) -> int:
        return int(self.match(face))

    def __str__(self) -> str:
        return f"cs{self.match}"


@dataclass(frozen=True, slots=True)
class Reroll:
    """Rerolls the dice that match. A pool's first modifier may reroll only the lowest `most` of them."""

    match: FaceTest
    repeats: bool = False
    most: int | None = None

    def __str__(self) -> str:
        return f"{'rr' if self.repeats else 'ro'}{self.match}"


@dataclass(frozen=True, slots=True)
class Explode:
    """A die that matches (by default, on its highest face) adds a plain die to the pool, which may do the same.

    If it `compounds`, the new faces are added to that die instead, and the pool keeps its size.
    """

    match: FaceTest | None = None
    depth: int = DEPTH
    compounds: bool = False

    def __str__(self) -> str:
        return f"{'!!' if self.compounds else '!'}{self.match or ''}"


DiceModifier = KeepOrDrop | Clamp | CountSuccesses | Reroll | Explode


@dataclass(frozen=True, slots=True)
class DicePool:
    """Dice of one kind, with their modifiers in order. A Fudge die has three sides, which show -1, 0 and 1."""

    count: int
    sides: int
    modifiers: tuple[DiceModifier, ...] = ()
    fudge: bool = False

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fudge else range(1, self.sides + 1)

    def trigger(self, explode: Explode) -> FaceTest:
        """The faces on which these dice explode."""
        return explode.match or FaceTest("", self.faces[-1])

    def __str__(self) -> str:
        return f"{self.count}d{'F' if self.fudge else self.sides}{''.join(map(str, self.modifiers))}"


@dataclass(frozen=True, slots=True)
class FlatNumber:
    value: int

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True, slots=True)
class OperatorChain:
    """Operations of equal rank, from left to right. It is flat, so that a long sum is not a deep tree."""

    first: "DiceExpression"
    rest: tuple[tuple[str, "DiceExpression"], ...]

    @property
    def is_sum(self) -> bool:
        return self.rest[0][0] in "+-"

    def __str__(self) -> str:
        def shown(part: DiceExpression) -> str:
            binds_tighter = not isinstance(part, OperatorChain) or (self.is_sum and not part.is_sum)
            return str(part) if binds_tighter else f"({part})"

        return shown(self.first) + "".join(sign + shown(part) for sign, part in self.rest)


@dataclass(frozen=True, slots=True)
class UnaryOperation:
    """A change of sign, or a rounding."""

    function: Literal["-", "floor", "ceil"]
    inner: "DiceExpression"

    def __str__(self) -> str:
        bare = self.function == "-" and isinstance(self.inner, FlatNumber | DicePool)
        return f"-{self.inner}" if bare else f"{self.function}({self.inner})"


DiceExpression = FlatNumber | DicePool | OperatorChain | UnaryOperation


def pools_of(expression: DiceExpression) -> list[DicePool]:
    """Every pool of an expression, from left to right."""
    match expression:
        case FlatNumber():
            return []
        case DicePool():
            return [expression]
        case UnaryOperation():
            return pools_of(expression.inner)
        case OperatorChain(first, rest):
            return pools_of(first) + [pool for _, part in rest for pool in pools_of(part)]


def is_whole(expression: DiceExpression) -> bool:
    """Whether every outcome is certainly an integer, which is so when every division is rounded."""
    match expression:
        case FlatNumber() | DicePool():
            return True
        case UnaryOperation(function, inner):
            return function != "-" or is_whole(inner)
        case OperatorChain(first, rest):
            return is_whole(first) and all(sign != "/" and is_whole(part) for sign, part in rest)


def check_values(values: Iterable[Outcome], source: DiceExpression) -> None:
    for value in values:
        if not -limits.VALUE <= value <= limits.VALUE or value.denominator > limits.VALUE:
            raise LimitError(f'"{source}" can come to {value}, past the limit of ±{limits.VALUE:,} for a number.')


def division_by_zero(divisor: DiceExpression) -> QuintainError:
    return QuintainError(f'The roll divides by "{divisor}", which can be zero.')


def not_whole(expression: DiceExpression) -> QuintainError:
    return QuintainError(f'"{expression}" may not be a whole number. Put floor() or ceil() around its division.')
