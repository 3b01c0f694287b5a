"""A design claim, and its verdict with the figures behind it."""

import ast
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from quintain.errors import QuintainError
from quintain.lab.expressions.estimates import Doubt, Estimate, Truth
from quintain.lab.expressions.evaluator import Bindings, Evaluator
from quintain.lab.expressions.syntax import ClaimExpression
from quintain.lab.expressions.values import (
    ClaimValue,
    ListValue,
    RecordValue,
    UndefinedError,
    UnsettledError,
    as_list,
    truth_of,
    value_in_error,
    value_text,
)
from quintain.lab.samples import Sample
from quintain.lab.stalls import DrawChance
from quintain.records import Unpublished

ClaimOrigin = Literal["designer", "author", "rule", "question"]


@dataclass(frozen=True)
class FigureValue:
    """One value, what it is the value of (if there are several), and how it reads when rounded.

    It is exact unless it has an interval, from `low` to `high`.
    """

    of: str
    value: Fraction | bool | str
    text: str
    low: float | None = None
    high: float | None = None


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
    """A design claim, tested. Where the game as it stands cannot test it, `holds` is None and `problem` says why.

    So too if it is `unsettled`: the intervals of its `samples` allow either answer. `close` are the items in doubt.

    By its `origin` it is the claim of the pack's own designer; a claim or a rule that the game's author gives in
    `section`; or the answer to a `question` that the author never raised.
    """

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
    unsettled: bool = False
    samples: tuple[Sample, ...] = ()
    origin: ClaimOrigin = "designer"
    section: str = ""
    question: str = ""
    close: Unpublished[tuple[str, ...]] = ()
    draws: Unpublished[tuple[DrawChance, ...]] = ()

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
    section: str = ""
    rule: str = ""
    question: str = ""

    @property
    def origin(self) -> ClaimOrigin:
        return "question" if self.question else "rule" if self.rule else "author" if self.section else "designer"

    @property
    def text(self) -> str:
        return "\n".join([*(f"{name} = {step.text}" for name, step in self.let.items()), self.test.text])

    @property
    def expressions(self) -> list[ClaimExpression]:
        return [self.test, *self.let.values(), *self.figures.values()]


def holds(claim: Claim, evaluator: Evaluator) -> Truth:
    """The verdict alone, which costs less than its figures."""
    evaluator.refill()
    try:
        return _passes(claim, evaluator, evaluator.bind(claim.let))
    except UnsettledError as error:
        return error.doubt


def judge(claim: Claim, evaluator: Evaluator) -> Verdict:
    """The verdict with its figures: those that the claim names or else the values that its test compares."""
    evaluator.refill()
    try:
        scope = evaluator.bind(claim.let)
    except UnsettledError as error:
        return bare_verdict(claim, error.doubt)
    passed = _passes(claim, evaluator, scope)
    figures = [ClaimFigure(name, _readings(evaluator, one, scope)) for name, one in claim.figures.items()]
    is_open = isinstance(passed, Doubt)
    for node in () if figures else _compared(claim.test.tree, every_part=is_open):
        with suppress(UndefinedError) if is_open else nullcontext():
            figures.append(ClaimFigure(ast.unparse(node), _readings(evaluator, claim.test, scope, node), node))
    items = [] if passed is True else _items(claim.test, evaluator, scope)
    return replace(
        bare_verdict(claim, passed),
        figures=tuple(figures),
        exceptions=tuple(label for label, truth in items if truth is False),
        close=tuple(label for label, truth in items if is_open and isinstance(truth, Doubt)),
    )


def bare_verdict(claim: Claim, passed: Truth) -> Verdict:
    settled = None if isinstance(passed, Doubt) else passed
    return Verdict(
        claim.says,
        settled,
        claim.expected,
        note=claim.note,
        test=claim.text,
        chart=claim.chart,
        unsettled=settled is None,
        origin=claim.origin,
        section=claim.section or claim.rule,
        question=claim.question,
    )


def untested(claim: Claim, problem: str) -> Verdict:
    return replace(bare_verdict(claim, False), holds=None, problem=problem, chart="")


def _passes(claim: Claim, evaluator: Evaluator, scope: Bindings) -> Truth:
    try:
        result = evaluator.value(claim.test, scope)
    except UnsettledError as error:
        return error.doubt
    if not isinstance(result, bool | Doubt):
        hint = "Put all(...) or any(...) around it." if isinstance(result, ListValue) else "Compare it with something."
        raise QuintainError(
            f"A test must come out yes or no, but this gives {value_in_error(result)}. {hint}", claim.test.place
        )
    return result


def _compared(test: ast.expr, every_part: bool) -> list[ast.expr]:
    """Expressions for what a test turns on. Within all() or any(), that is each side for every turn of the loop."""
    match test:
        case ast.Compare():
            sides = [test.left, *test.comparators]
            return [side for side in sides if any(isinstance(node, ast.Name) for node in ast.walk(side))]
        case ast.BoolOp():
            # Later parts may have a value only because the first one passed.
            return [node for part in test.values[: None if every_part else 1] for node in _compared(part, every_part)]
        case ast.UnaryOp():
            return _compared(test.operand, every_part)
        case ast.Call(func=ast.Name("all" | "any"), args=[ast.GeneratorExp() | ast.ListComp() as loop]):
            sides = _compared(loop.elt, every_part)
            return [ast.copy_location(ast.GeneratorExp(side, loop.generators), loop) for side in sides]
        case ast.Call():
            return [argument for argument in test.args if not isinstance(argument, ast.Constant)]
    return [test]


def _items(test: ClaimExpression, evaluator: Evaluator, scope: Bindings) -> list[tuple[str, Truth]]:
    """For a test of the form all(... for ...), each turn's label and answer."""
    match test.tree:
        case ast.Call(func=ast.Name("all"), args=[ast.GeneratorExp() | ast.ListComp() as loop]):
            with suppress(UnsettledError):
                results = as_list(evaluator.value(test, scope, loop))
                return list(zip(results.labels, map(truth_of, results.values), strict=True))
    return []


def _readings(
    evaluator: Evaluator, expression: ClaimExpression, scope: Bindings, node: ast.expr | None = None
) -> tuple[FigureValue, ...]:
    try:
        value = evaluator.value(expression, scope, node)
    except UnsettledError as error:
        value = error.text
    if not isinstance(value, ListValue):
        return (_reading("", value),)
    return tuple(map(_reading, value.labels or [""] * len(value.values), value.values))


def _reading(label: str, value: ClaimValue) -> FigureValue:
    text = value_text(value)
    if isinstance(value, ListValue | RecordValue | str | Doubt):
        return FigureValue("" if label == text else label, text, text)
    if isinstance(value, Estimate):
        return FigureValue(label, Fraction(value.value), text, float(value.low), float(value.high))
    return FigureValue(label, value if isinstance(value, bool) else Fraction(value), text)
