"""A design claim, and its verdict with the figures behind it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from quintain.errors import QuintainError
from quintain.lab.expressions import Evaluator, Expression, Record, Series, Value, show
from quintain.lab.expressions.values import as_series, as_truth, describe
from quintain.lab.study.labels import label
from quintain.lab.study.records import Figure, Reading, Verdict


@dataclass(frozen=True)
class Claim:
    """A claim whose expressions are checked. It is `inherited` when it was written for the game that this extends."""

    says: str
    test: Expression
    let: Mapping[str, Expression] = field(default_factory=dict)
    figures: Mapping[str, Expression] = field(default_factory=dict)
    expected: bool = True
    note: str = ""
    chart: str = ""
    inherited: bool = False

    @property
    def text(self) -> str:
        return "\n".join([*(f"{name} = {step.text}" for name, step in self.let.items()), self.test.text])

    @property
    def expressions(self) -> list[Expression]:
        return [self.test, *self.let.values(), *self.figures.values()]

    def untested(self, problem: str) -> Verdict:
        return Verdict(self.says, None, self.expected, note=self.note, problem=problem, test=self.text)


def holds(claim: Claim, evaluator: Evaluator) -> bool:
    """The verdict alone, which costs less than its figures."""
    evaluator.refill()
    return _passes(claim, evaluator, evaluator.bind(claim.let))


def judge(claim: Claim, evaluator: Evaluator) -> Verdict:
    """The verdict with its figures: those that the claim names or else the values that its test compares."""
    evaluator.refill()
    scope = evaluator.bind(claim.let)
    passed = _passes(claim, evaluator, scope)
    values = {name: evaluator.value(expression, scope) for name, expression in claim.figures.items()}
    if not values:
        for node in _compared(claim.test.tree):
            name = ast.unparse(node) if label(node) in values else label(node)
            values[name] = evaluator.value(claim.test, scope, node)
    return Verdict(
        claim.says,
        passed,
        claim.expected,
        figures=tuple(Figure(name, _readings(value)) for name, value in values.items()),
        exceptions=() if passed else _exceptions(claim.test, evaluator, scope),
        note=claim.note,
        test=claim.text,
        chart=claim.chart,
    )


def _passes(claim: Claim, evaluator: Evaluator, scope: Mapping[str, Value]) -> bool:
    result = evaluator.value(claim.test, scope)
    if not isinstance(result, bool):
        hint = "Put all(...) or any(...) around it." if isinstance(result, Series) else "Compare it with something."
        raise QuintainError(
            f"A test must come out yes or no, but this gives {describe(result)}. {hint}", claim.test.place
        )
    return result


def _compared(test: ast.expr) -> list[ast.expr]:
    """Expressions for what a test turns on. Within all() or any(), that is each side for every turn of the loop."""
    match test:
        case ast.Compare():
            sides = [test.left, *test.comparators]
            return [side for side in sides if any(isinstance(node, ast.Name) for node in ast.walk(side))]
        case ast.BoolOp():
            # Later parts may have a value only because the first one passed.
            return _compared(test.values[0])
        case ast.UnaryOp():
            return _compared(test.operand)
        case ast.Call(func=ast.Name("all" | "any"), args=[ast.GeneratorExp() | ast.ListComp() as loop]):
            sides = _compared(loop.elt)
            return [ast.copy_location(ast.GeneratorExp(side, loop.generators), loop) for side in sides]
        case ast.Call():
            return [argument for argument in test.args if not isinstance(argument, ast.Constant)]
    return [test]


def _exceptions(test: Expression, evaluator: Evaluator, scope: Mapping[str, Value]) -> tuple[str, ...]:
    match test.tree:
        case ast.Call(func=ast.Name("all"), args=[ast.GeneratorExp() | ast.ListComp() as loop]):
            results = as_series(evaluator.value(test, scope, loop))
            return tuple(label for label, ok in zip(results.labels, results.values, strict=True) if not as_truth(ok))
    return ()


def _readings(value: Value) -> tuple[Reading, ...]:
    if not isinstance(value, Series):
        return (_reading("", value),)
    return tuple(map(_reading, value.labels or [""] * len(value.values), value.values))


def _reading(label: str, value: Value) -> Reading:
    text = show(value)
    if isinstance(value, Series | Record | str):
        return Reading("" if label == text else label, text, text)
    return Reading(label, value if isinstance(value, bool) else Fraction(value), text)
