"""The options of `roll(...)` in a game's rules, written into an expression as modifiers."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from quintain import limits
from quintain.errors import LimitError, QuintainError
from quintain.rolls import tree
from quintain.rolls.notation import check_dice


class RollOptions(NamedTuple):
    """How `roll(...)` handles each pool, in this order, but for `compound`, which comes before `explode`.

    The pool's own modifiers come between `explode` and `best`.
    """

    times: int = 1  # multiplies the number of dice; flat numbers stay
    reroll: int = 0  # a die that shows this or less is rerolled once
    rerolls: int = -1  # at most this many dice, lowest first; -1 is all
    least: int = 0  # a lower face counts as this
    explode: int = 0  # a die on its highest face adds another, up to this many more
    best: int = 0  # keep this many of the highest
    worst: int = 0  # keep this many of the lowest
    count: int = 0  # type: ignore[assignment]  # the result is the number of dice that show this or more
    compound: int = 0  # a die on its highest face is rolled again and added to, up to this many times


PLAIN_ROLL = RollOptions()


def with_options(expression: tree.DiceExpression, options: RollOptions) -> tree.DiceExpression:
    """The expression with the options written into each pool as modifiers."""
    if options == PLAIN_ROLL:
        return expression
    _check_depth(max(options.explode, options.compound))
    if options.times > 1:
        check_dice(options.times * sum(pool.count for pool in tree.pools_of(expression)))
    return _with_pools(expression, lambda pool: _pool_with_options(pool, options))


def to_depth(expression: tree.DiceExpression, depth: int) -> tree.DiceExpression:
    """The expression with each of its dice allowed to explode that many times."""
    if depth < 0:
        raise QuintainError(f"The depth of explosions is {depth}, but must be 0 or more.")
    _check_depth(depth)

    def deepened(modifier: tree.DiceModifier) -> tree.DiceModifier:
        return replace(modifier, depth=depth) if isinstance(modifier, tree.Explode) else modifier

    return _with_pools(expression, lambda pool: replace(pool, modifiers=tuple(map(deepened, pool.modifiers))))


def _check_depth(depth: int) -> None:
    if depth > limits.DICE_A_ROLL:
        raise LimitError(f"A depth of {depth:,} explosions is past the limit of {limits.DICE_A_ROLL:,}.")


def _with_pools(
    expression: tree.DiceExpression, change: Callable[[tree.DicePool], tree.DicePool]
) -> tree.DiceExpression:
    match expression:
        case tree.FlatNumber():
            return expression
        case tree.DicePool():
            return change(expression)
        case tree.UnaryOperation(function, inner):
            return tree.UnaryOperation(function, _with_pools(inner, change))
        case tree.OperatorChain(first, rest):
            first = _with_pools(first, change)
            return tree.OperatorChain(first, tuple((sign, _with_pools(part, change)) for sign, part in rest))
        case tree.RollGroup(parts):
            return replace(expression, parts=tuple(_with_pools(part, change) for part in parts))
        case tree.TotalComparison(left, sign, right):
            return tree.TotalComparison(_with_pools(left, change), sign, _with_pools(right, change))


def _pool_with_options(pool: tree.DicePool, options: RollOptions) -> tree.DicePool:
    dice = pool.count * max(options.times, 0)
    modifiers: list[tree.DiceModifier] = []
    if options.reroll > 0 and options.rerolls != 0:
        most = options.rerolls if 0 < options.rerolls < dice else None
        modifiers.append(tree.Reroll(tree.FaceTest("<=", options.reroll), most=most))
    if options.least > 0:
        modifiers.append(tree.Clamp("min", options.least))
    if options.compound > 0:
        modifiers.append(tree.Explode(depth=options.compound, compounds=True))
    if options.explode > 0:
        modifiers.append(tree.Explode(depth=options.explode))
    modifiers += pool.modifiers
    if options.best > 0:
        modifiers.append(tree.KeepOrDrop(options.best, highest=True))
    if options.worst > 0:
        modifiers.append(tree.KeepOrDrop(options.worst, highest=False))
    if options.count > 0:
        modifiers.append(tree.CountSuccesses(tree.FaceTest(">=", options.count)))
    return replace(pool, count=dice, modifiers=tuple(modifiers))


def describe_roll(expression: tree.DiceExpression, options: RollOptions = PLAIN_ROLL) -> str:
    """What is rolled, in short plain words.

    >>> describe_roll(tree.DicePool(1, 6), RollOptions(times=2, reroll=1, best=1))
    '2d6, reroll 1s, best 1'
    """
    words = [tree.standing_alone(with_options(expression, RollOptions(times=options.times)))]
    if not tree.pools_of(expression):
        return words[0]
    if options.reroll > 0 and options.rerolls != 0:
        faces = "1s" if options.reroll == 1 else f"{options.reroll} or less"
        words.append(f"reroll {faces}" + (f" (up to {options.rerolls})" if options.rerolls > 0 else ""))
    phrases = {
        "each at least {}": options.least,
        "compound once" if options.compound == 1 else "compound up to {} times": options.compound,
        "explode once" if options.explode == 1 else "explode up to {} times": options.explode,
        "best {}": options.best,
        "worst {}": options.worst,
        "count {} or more": options.count,
    }
    return ", ".join(words + [phrase.format(number) for phrase, number in phrases.items() if number > 0])
