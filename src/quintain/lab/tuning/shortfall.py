"""How far a claim that fails is from holding, so that a search can tell nearer from farther."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from quintain.errors import QuintainError
from quintain.lab.expressions.evaluator import Bindings, Evaluator
from quintain.lab.expressions.syntax import ClaimExpression
from quintain.lab.expressions.values import ClaimValue, ListValue, as_number, as_series, as_truth, value_text
from quintain.lab.study.claims import Claim

_TIE = 1e-6  # the gap between equal numbers, where one had to be greater


class Shortfall(NamedTuple):
    """`gap` is 0 for a test that passes. `culprits` names the items of its loops that fail, the worst first."""

    gap: float
    culprits: tuple[str, ...] = ()


def shortfall(claim: Claim, evaluator: Evaluator) -> Shortfall:
    """Comparisons count by the share that they miss by, added up over `all` and `and`; any other failure counts 1."""
    evaluator.refill()
    return _ShortfallMeter(claim.test, evaluator).measure(claim.test.tree, evaluator.bind(claim.let))


def gap_below(low: int | Fraction, high: int | Fraction) -> float:
    """How far `low` is from being the lower one.

    >>> gap_below(1, 2), gap_below(4, 3), gap_below(1, -1)
    (0.0, 0.25, 1.02)
    """
    if low <= high:
        return _TIE if low == high else 0.0
    # A share means nothing across zero, so there it is whole, and the difference only adds a slope.
    return float((low - high) / max(low, -high) if low * high > 0 else 1 + (low - high) / 100)


def _total(parts: Iterable[Shortfall]) -> Shortfall:
    failing = sorted((part for part in parts if part.gap), reverse=True)
    return Shortfall(sum(part.gap for part in failing), tuple(name for part in failing for name in part.culprits))


class _ShortfallMeter:
    def __init__(self, test: ClaimExpression, evaluator: Evaluator) -> None:
        self.test, self.evaluator = test, evaluator

    def measure(self, node: ast.expr, scope: Bindings) -> Shortfall:
        try:
            if as_truth(self._value(node, scope)):
                return Shortfall(0)
            found = self._failing(node, scope)
        except QuintainError:  # A later part of a test may have a value only where the earlier parts pass.
            return Shortfall(1)
        return found if found.gap else Shortfall(1)

    def _value(self, node: ast.expr, scope: Bindings) -> ClaimValue:
        return self.evaluator.value(self.test, scope, node)

    def _failing(self, node: ast.expr, scope: Bindings) -> Shortfall:
        match node:
            case ast.BoolOp():
                parts = [self.measure(child, scope) for child in node.values]
                return _total(parts) if isinstance(node.op, ast.And) else min(parts)
            case ast.Compare():
                links = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
                return _total(self._link(left, sign, right, scope) for sign, (left, right) in links)
            case ast.Call(ast.Name("all" | "any" as name), [ast.GeneratorExp() | ast.ListComp() as loop]):
                parts = []
                for turn in self.evaluator.scopes(replace(self.test, tree=loop), scope):
                    items = (value_text(turn[ast.unparse(clause.target)]) for clause in loop.generators)
                    parts.append(Shortfall(self.measure(loop.elt, turn).gap, tuple(items)))
                return _total(parts) if name == "all" else min(parts)
            case ast.Call(ast.Name("rising" | "falling" as name), [items]):
                numbers = [as_number(value) for value in as_series(self._value(items, scope)).values]
                return Shortfall(sum(gap_below(*pair) for pair in pairwise(numbers[:: 1 if name == "rising" else -1])))
        return Shortfall(1)

    def _link(self, left: ast.expr, sign: ast.cmpop, right: ast.expr, scope: Bindings) -> Shortfall:
        if self._value(ast.copy_location(ast.Compare(left, [sign], [right]), left), scope):
            return Shortfall(0)
        if isinstance(sign, ast.Eq):
            low, high = sorted(as_number(self._value(side, scope)) for side in (left, right))
            return Shortfall(gap_below(high, low))
        if not isinstance(sign, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            return Shortfall(1)
        below, above = (left, right) if isinstance(sign, ast.Lt | ast.LtE) else (right, left)
        pairs = product(self._spread(below, "max", scope), self._spread(above, "min", scope))
        return _total(Shortfall(gap_below(a, b), (*of_a, *of_b)) for (a, of_a), (b, of_b) in pairs)

    def _spread(self, node: ast.expr, extreme: str, scope: Bindings) -> list[tuple[int | Fraction, tuple[str, ...]]]:
        """A side's value with its label. For `min(list) >= 1`, every item, so that mending any of them is progress."""
        match node:
            case ast.Call(ast.Name(name), [items]) if name == extreme:
                if isinstance(series := self._value(items, scope), ListValue):
                    return [(as_number(one), series.labels[at : at + 1]) for at, one in enumerate(series.values)]
        return [(as_number(self._value(node, scope)), ())]
