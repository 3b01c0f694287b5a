"""What a dice expression is made of, and what its signs mean. Each part prints as tidy notation."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from quintain import limits
from quintain.errors import LimitError, QuintainError

DEPTH = 5  # how often a die may explode, unless the user says otherwise

Outcome = int | Fraction

COMPARISONS: dict[str, Callable[[Outcome, Outcome], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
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
        return COMPARISONS[self.comparison or "="](face, self.face)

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


def kept_ranks(keeps: Iterable[KeepOrDrop], dice: int) -> range:
    """The places that stay after each of these in turn, among that many dice sorted from high to low."""
    ranks = range(dice)
    for keep in keeps:
        kept = keep.ranks(len(ranks))
        ranks = ranks[kept.start : kept.stop]
    return ranks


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
    """A die counts as 1 if it matches, and as 0 if not. One that matches `failure` counts 1 less."""

    match: FaceTest
    failure: FaceTest | None = None

    def __call__(self, face: int) -> int:
        return self.match(face) - (self.failure is not None and self.failure(face))

    def __str__(self) -> str:
        return f"cs{self.match}" + (f"df{self.failure}" if self.failure else "")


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
    listed: tuple[int, ...] = ()  # the face on each side, if they are written out

    @property
    def faces(self) -> Sequence[int]:
        """The face on each side, from low to high."""
        return self.listed or (range(-1, 2) if self.fudge else range(1, self.sides + 1))

    @property
    def die(self) -> str:
        """The name of one of these dice."""
        if self.listed:
            return f"d{{{','.join(map(str, self.listed))}}}"
        return "dF" if self.fudge else f"d{self.sides}"

    def trigger(self, explode: Explode) -> FaceTest:
        """The faces on which these dice explode."""
        return explode.match or FaceTest("", self.faces[-1])

    def __str__(self) -> str:
        return f"{self.count}{self.die}{''.join(map(str, self.modifiers))}"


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
        return f"-{self.inner}" if bare else f"{self.function}({standing_alone(self.inner)})"


@dataclass(frozen=True, slots=True)
class RollGroup:
    """The sum of those whole totals that the keeps and drops leave. `function` is set if it was written as one."""

    parts: tuple["DiceExpression", ...]
    keeps: tuple[KeepOrDrop, ...]
    function: Literal["", "max", "min"] = ""

    @property
    def ranks(self) -> range:
        return kept_ranks(self.keeps, len(self.parts))

    def __str__(self) -> str:
        parts = ",".join(map(standing_alone, self.parts))
        return f"{self.function}({parts})" if self.function else f"{{{parts}}}{''.join(map(str, self.keeps))}"


@dataclass(frozen=True, slots=True)
class TotalComparison:
    """1 if the comparison of two totals holds, and 0 if not. It prints in brackets, which arithmetic on it needs."""

    left: "DiceExpression"
    sign: str
    right: "DiceExpression"

    def __str__(self) -> str:
        left, right = (f"({standing_alone(side)})" for side in (self.left, self.right))
        if isinstance(self.right, FlatNumber):
            right = str(self.right)
        elif isinstance(self.left, FlatNumber):
            left = str(self.left)
        return f"({left}{self.sign}{right})"


DiceExpression = FlatNumber | DicePool | OperatorChain | UnaryOperation | RollGroup | TotalComparison


def standing_alone(expression: DiceExpression) -> str:
    """Tidy notation for an expression that no arithmetic touches."""
    return str(expression)[1:-1] if isinstance(expression, TotalComparison) else str(expression)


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
        case RollGroup(parts):
            return [pool for part in parts for pool in pools_of(part)]
        case TotalComparison(left, _, right):
            return pools_of(left) + pools_of(right)


def is_whole(expression: DiceExpression) -> bool:
    """Whether every outcome is certainly an integer, which is so when every division is rounded."""
    match expression:
        case FlatNumber() | DicePool() | TotalComparison():
            return True
        case RollGroup(parts):
            return all(map(is_whole, parts))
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
