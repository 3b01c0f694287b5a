"""Refuses a huge roll from its notation alone, before any of its parts has been worked out."""

from typing import NamedTuple

from quintain.rolls import tree
from quintain.rolls.budget import RollBudget, digits_of


class _Run(NamedTuple):
    """A roll that can come to every whole number from `low` to `high`, with weights of so many digits."""

    low: int
    high: int
    digits: float

    @property
    def outcomes(self) -> int:
        return self.high - self.low + 1


def refuse_if_huge(expression: tree.DiceExpression, budget: RollBudget) -> None:
    """Raises only what working the roll out would raise later, and spends nothing."""
    _run(expression, budget)


def _run(expression: tree.DiceExpression, budget: RollBudget) -> _Run | None:
    """Checks a roll and its parts. Gives None where its outcomes cannot be told so easily."""
    match expression:
        case tree.FlatNumber(value):
            return _Run(value, value, 0)
        case tree.DicePool():
            return _pool(expression, budget)
        case tree.UnaryOperation(function, inner):
            run = _run(inner, budget)
            return _negated(run) if run and function == "-" else run
        case tree.OperatorChain(first, rest):
            run = _run(first, budget)
            for sign, part in rest:
                other = _run(part, budget)
                run = _joined(run, sign, other, budget) if run and other else None
            return run
        case tree.RollGroup(parts):
            runs = [run for part in parts if (run := _run(part, budget))]
            return _group(runs, expression.ranks, budget) if len(runs) == len(parts) else None
        case tree.TotalComparison(left, _, right):
            _run(left, budget)
            _run(right, budget)
            return None


def _checked(run: _Run, budget: RollBudget) -> _Run | None:
    # Floating point drops the tails of a sum, so its size is not known.
    if budget.approximate:
        return None
    budget.check_size(run.outcomes, run.digits)
    return run


def _pool(pool: tree.DicePool, budget: RollBudget) -> _Run | None:
    budget.check_size(pool.sides, digits_of(pool.sides))
    if pool.listed:
        return None
    match pool.modifiers:
        case ():
            run = _Run(pool.count * pool.faces[0], pool.count * pool.faces[-1], pool.count * digits_of(pool.sides))
            return run if pool.count < 2 else _checked(run, budget)
        case (tree.Explode(None, depth, compounds), *others) if compounds or not others:
            budget.check_size((pool.sides - 1) * depth + 1, digits_of(pool.sides) * depth)
    return None


def _negated(run: _Run) -> _Run:
    return _Run(-run.high, -run.low, run.digits)


def _joined(first: _Run, sign: str, second: _Run, budget: RollBudget) -> _Run | None:
    if sign in "*/":
        budget.check_steps(first.outcomes * second.outcomes)
        return None
    second = _negated(second) if sign == "-" else second
    return _checked(_Run(first.low + second.low, first.high + second.high, first.digits + second.digits), budget)


def _group(runs: list[_Run], ranks: range, budget: RollBudget) -> _Run | None:
    if len(ranks) == 1 and ranks.start in (0, len(runs) - 1):
        pick = max if ranks.start == 0 else min
        lows, highs, digits = zip(*runs, strict=True)
        return _checked(_Run(pick(lows), pick(highs), sum(digits)), budget)
    if 1 < len(ranks) < len(runs) and len({run[:2] for run in runs}) > 1:
        budget.check_steps(2 * runs[0].outcomes * runs[1].outcomes)
    return None
