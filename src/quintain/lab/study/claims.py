"""A design claim, and its verdict with the figures behind it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from quintain.errors import QuintainError
from quintain.lab.expressions.evaluator import Bindings, Evaluator
from quintain.lab.expressions.syntax import ClaimExpression
from quintain.lab.expressions.values import (
    ClaimValue,
    ListValue,
    RecordValue,
    as_list,
    as_truth,
    value_in_error,
    value_text,
)
from quintain.records import Unpublished


@dataclass(frozen=True)
class FigureValue:
    """One exact value, what it is the value of (if there are several), and how it reads when rounded."""

    of: str
    value: Fraction | bool | str
    text: str


@dataclass(frozen=True)
class ClaimFigure:
    """A piece of evidence for a verdict. One that its claim does not name has the `expression` to name it by."""

    name: str
    readings: tuple[FigureValue, ...]
    expression: Unpublished[ast.expr | None] = None


@dataclass(frozen=True)
class RulingFlip:
    """A ruling under which a claim gets the opposite verdict, with the claim's figures under it."""

    ruling: str
    value: str
    figures: tuple[ClaimFigure, ...]


@dataclass(frozen=True)
class Verdict:
    """A design claim, tested. Where the game as it stands cannot test it, `holds` is None and `problem` says why."""

    says: str
    holds: bool | None
    expected: bool
    figures: tuple[ClaimFigure, ...] = ()
    exceptions: tuple[str, ...] = ()
    flips: tuple[RulingFlip, ...] = ()
    note: str = ""
    problem: str = ""
    test: Unpublished[str] = ""
    chart: str = ""

    @property
    def as_expected(self) -> bool:
        return self.holds == self.expected


@dataclass(frozen=True)
class Claim:
    """A claim whose expressions are checked. It is `inherited` when it was written for the game that this extends."""

    says: str
    test: ClaimExpression
    let: Mapping[str, ClaimExpression] = field(default_factory=dict)
    figures: Mapping[str, ClaimExpression] = field(default_factory=dict)
    expected: bool = True
    note: str = ""
    chart: str = ""
    inherited: bool = False

    @property
    def text(self) -> str:
        return "\n".join([*(f"{name} = {step.text}" for name, step in self.let.items()), self.test.text])

    @property
    def expressions(self) -> list[ClaimExpression]:
        return [self.test, *self.let.values(), *self.figures.values()]


def holds(claim: Claim, evaluator: Evaluator) -> bool:
    """The verdict alone, which costs less than its figures."""
    evaluator.refill()
    return _passes(claim, evaluator, evaluator.bind(claim.let))


def judge(claim: Claim, evaluator: Evaluator) -> Verdict:
    """The verdict with its figures: those that the claim names or else the values that its test compares."""
    evaluator.refill()
    scope = evaluator.bind(claim.let)
    passed = _passes(claim, evaluator, scope)
    figures = [ClaimFigure(name, _readings(evaluator.value(one, scope))) for name, one in claim.figures.items()]
    for node in () if figures else _compared(claim.test.tree):
        figures.append(ClaimFigure(ast.unparse(node), _readings(evaluator.value(claim.test, scope, node)), node))
    return Verdict(
        claim.says,
        passed,
        claim.expected,
        figures=tuple(figures),
        exceptions=() if passed else _exceptions(claim.test, evaluator, scope),
        note=claim.note,
        test=claim.text,
        chart=claim.chart,
    )


def _passes(claim: Claim, evaluator: Evaluator, scope: Bindings) -> bool:
    result = evaluator.value(claim.test, scope)
    if not isinstance(result, bool):
        hint = "Put all(...) or any(...) around it." if isinstance(result, ListValue) else "Compare it with something."
        raise QuintainError(
            f"A test must come out yes or no, but this gives {value_in_error(result)}. {hint}", claim.test.place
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


def _exceptions(test: ClaimExpression, evaluator: Evaluator, scope: Bindings) -> tuple[str, ...]:
    match test.tree:
        case ast.Call(func=ast.Name("all"), args=[ast.GeneratorExp() | ast.ListComp() as loop]):
            results = as_list(evaluator.value(test, scope, loop))
            return tuple(label for label, ok in zip(results.labels, results.values, strict=True) if not as_truth(ok))
    return ()


def _readings(value: ClaimValue) -> tuple[FigureValue, ...]:
    if not isinstance(value, ListValue):
        return (_reading("", value),)
    return tuple(map(_reading, value.labels or [""] * len(value.values), value.values))


def _reading(label: str, value: ClaimValue) -> FigureValue:
    text = value_text(value)
    if isinstance(value, ListValue | RecordValue | str):
        return FigureValue("" if label == text else label, text, text)
    return FigureValue(label, value if isinstance(value, bool) else Fraction(value), text)
