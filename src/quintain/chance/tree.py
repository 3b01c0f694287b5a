"""What a dice expression is made of. Each part prints as tidy notation."""

import operator
from dataclasses import dataclass
from typing import Literal

DEPTH = 5  # how often a die may explode, unless the user says otherwise

_COMPARISONS = {"": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True, slots=True)
class Match:
    """A test of one face. Without a comparison, it asks for that very face."""

    comparison: str
    face: int

    def __call__(self, face: int) -> bool:
        return bool(_COMPARISONS[self.comparison](face, self.face))

    def __str__(self) -> str:
        return f"{self.comparison}{self.face}"


@dataclass(frozen=True, slots=True)
class Keep:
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
class Count:
    """A die counts as 1 if it matches, and as 0 if not."""

    match: Match

    def __call__(self, face: int) -> int:
        return int(self.match(face))

    def __str__(self) -> str:
        return f"cs{self.match}"


@dataclass(frozen=True, slots=True)
class Reroll:
    """Rerolls the dice that match. A pool's first modifier may reroll only the lowest `most` of them."""

    match: Match
    repeats: bool = False
    most: int | None = None

    def __str__(self) -> str:
        return f"{'rr' if self.repeats else 'ro'}{self.match}"


@dataclass(frozen=True, slots=True)
class Explode:
    """A die that matches (by default, on its highest face) adds a plain die to the pool, which may do the same."""

    match: Match | None = None
    depth: int = DEPTH

    def __str__(self) -> str:
        return f"!{self.match or ''}"


Modifier = Keep | Clamp | Count | Reroll | Explode


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one kind, with their modifiers in order. A Fudge die has three sides, which show -1, 0 and 1."""

    count: int
    sides: int
    modifiers: tuple[Modifier, ...] = ()
    fudge: bool = False

    @property
    def faces(self) -> range:
        return range(-1, 2) if self.fudge else range(1, self.sides + 1)

    def trigger(self, explode: Explode) -> Match:
        """The faces on which these dice explode."""
        return explode.match or Match("", self.faces[-1])

    def __str__(self) -> str:
        return f"{self.count}d{'F' if self.fudge else self.sides}{''.join(map(str, self.modifiers))}"


@dataclass(frozen=True, slots=True)
class Number:
    value: int

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True, slots=True)
class Chain:
    """Operations of equal rank, from left to right. It is flat, so that a long sum is not a deep tree."""

    first: "Expression"
    rest: tuple[tuple[str, "Expression"], ...]

    @property
    def is_sum(self) -> bool:
        return self.rest[0][0] in "+-"

    def __str__(self) -> str:
        def shown(part: Expression) -> str:
            binds_tighter = not isinstance(part, Chain) or (self.is_sum and not part.is_sum)
            return str(part) if binds_tighter else f"({part})"

        return shown(self.first) + "".join(sign + shown(part) for sign, part in self.rest)


@dataclass(frozen=True, slots=True)
class Call:
    """A change of sign, or a rounding."""

    function: Literal["-", "floor", "ceil"]
    inner: "Expression"

    def __str__(self) -> str:
        bare = self.function == "-" and isinstance(self.inner, Number | Pool)
        return f"-{self.inner}" if bare else f"{self.function}({self.inner})"


Expression = Number | Pool | Chain | Call


def pools_of(expression: Expression) -> list[Pool]:
    """Every pool of an expression, from left to right."""
    match expression:
        case Number():
            return []
        case Pool():
            return [expression]
        case Call():
            return pools_of(expression.inner)
        case Chain(first, rest):
            return pools_of(first) + [pool for _, part in rest for pool in pools_of(part)]


def is_whole(expression: Expression) -> bool:
    """Whether every outcome is certainly an integer, which is so when every division is rounded."""
    match expression:
        case Number() | Pool():
            return True
        case Call(function, inner):
            return function != "-" or is_whole(inner)
        case Chain(first, rest):
            return is_whole(first) and all(sign != "/" and is_whole(part) for sign, part in rest)
