"""How a game's rule handles the dice of an expression."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from quintain import limits
from quintain.chance.notation import check_dice
from quintain.chance.tree import (
    Call,
    Chain,
    Clamp,
    Count,
    Explode,
    Expression,
    Keep,
    Match,
    Modifier,
    Number,
    Pool,
    Reroll,
    pools_of,
)
from quintain.errors import LimitError, QuintainError


class Handling(NamedTuple):
    """Applied to each pool, in this order. The pool's own modifiers come between `explode` and `best`."""

    times: int = 1  # multiplies the number of dice; flat numbers stay
    reroll: int = 0  # a die that shows this or less is rerolled once
    rerolls: int = -1  # at most this many dice, lowest first; -1 is all
    least: int = 0  # a lower face counts as this
    explode: int = 0  # a die on its highest face adds another, up to this many more
    best: int = 0  # keep this many of the highest
    worst: int = 0  # keep this many of the lowest
    count: int = 0  # type: ignore[assignment]  # the result is the number of dice that show this or more


PLAIN = Handling()


def handled(expression: Expression, handling: Handling) -> Expression:
    """The expression with the handling written into each pool as modifiers."""
    if handling == PLAIN:
        return expression
    _check_depth(handling.explode)
    if handling.times > 1:
        check_dice(handling.times * sum(pool.count for pool in pools_of(expression)))
    return _with_pools(expression, lambda pool: _handled_pool(pool, handling))


def to_depth(expression: Expression, depth: int) -> Expression:
    """The expression with each of its dice allowed to explode that many times."""
    if depth < 0:
        raise QuintainError(f"The depth of explosions is {depth}, but must be 0 or more.")
    _check_depth(depth)

    def deepened(modifier: Modifier) -> Modifier:
        return Explode(modifier.match, depth) if isinstance(modifier, Explode) else modifier

    return _with_pools(expression, lambda pool: replace(pool, modifiers=tuple(map(deepened, pool.modifiers))))


def _check_depth(depth: int) -> None:
    if depth > limits.DICE_A_ROLL:
        raise LimitError(f"A depth of {depth:,} explosions is past the limit of {limits.DICE_A_ROLL:,}.")


def _with_pools(expression: Expression, change: Callable[[Pool], Pool]) -> Expression:
    match expression:
        case Number():
            return expression
        case Pool():
            return change(expression)
        case Call(function, inner):
            return Call(function, _with_pools(inner, change))
        case Chain(first, rest):
            return Chain(_with_pools(first, change), tuple((sign, _with_pools(part, change)) for sign, part in rest))


def _handled_pool(pool: Pool, handling: Handling) -> Pool:
    dice = pool.count * max(handling.times, 0)
    modifiers: list[Modifier] = []
    if handling.reroll > 0 and handling.rerolls != 0:
        most = handling.rerolls if 0 < handling.rerolls < dice else None
        modifiers.append(Reroll(Match("<=", handling.reroll), most=most))
    if handling.least > 0:
        modifiers.append(Clamp("min", handling.least))
    if handling.explode > 0:
        modifiers.append(Explode(depth=handling.explode))
    modifiers += pool.modifiers
    if handling.best > 0:
        modifiers.append(Keep(handling.best, highest=True))
    if handling.worst > 0:
        modifiers.append(Keep(handling.worst, highest=False))
    if handling.count > 0:
        modifiers.append(Count(Match(">=", handling.count)))
    return Pool(dice, pool.sides, tuple(modifiers), pool.fudge)


def describe(expression: Expression, handling: Handling = PLAIN) -> str:
    """What is rolled, in short plain words.

    >>> describe(Pool(1, 6), Handling(times=2, reroll=1, best=1))
    '2d6, reroll 1s, best 1'
    """
    words = [str(handled(expression, Handling(times=handling.times)))]
    if not pools_of(expression):
        return words[0]
    if handling.reroll > 0 and handling.rerolls != 0:
        faces = "1s" if handling.reroll == 1 else f"{handling.reroll} or less"
        words.append(f"reroll {faces}" + (f" (up to {handling.rerolls})" if handling.rerolls > 0 else ""))
    phrases = {
        "each at least {}": handling.least,
        "explode once" if handling.explode == 1 else "explode up to {} times": handling.explode,
        "best {}": handling.best,
        "worst {}": handling.worst,
        "count {} or more": handling.count,
    }
    return ", ".join(words + [phrase.format(number) for phrase, number in phrases.items() if number > 0])
