"""Works out checked expressions, within a budget of steps: exactly, or with intervals where they read a sample."""

import ast
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import cast

from quintain.errors import LimitError, QuintainError, placed, suggest
from quintain.formats import spoken
from quintain.lab.expressions.estimates import (
    Doubt,
    Estimate,
    Quantity,
    Truth,
    all_of,
    any_of,
    at_most,
    below,
    by_ends,
    difference,
    negated,
    turning_at_zero,
)
from quintain.lab.expressions.syntax import ClaimExpression, Namespace, SentenceTemplate, call_fault
from quintain.lab.expressions.values import (
    ESTIMATE_PARTS,
    ClaimFunction,
    ClaimValue,
    LazyRecord,
    ListValue,
    RecordValue,
    UndefinedError,
    UnsettledError,
    as_list,
    as_quantity,
    as_truth,
    as_whole,
    divide,
    equal,
    estimate_parts,
    truth_of,
    value_in_error,
    value_text,
)

STEPS = 1_000_000
LARGEST = 10**100
DIGITS = 10_000
HIGHEST_POWER = 100

Bindings = Mapping[str, ClaimValue]


def _power(base: Quantity, exponent: Quantity) -> Quantity:
    if abs(power := as_whole(exponent)) > HIGHEST_POWER:
        raise LimitError(f"A power is beyond the limit of {HIGHEST_POWER}.")
    raised = turning_at_zero(lambda one: Fraction(one) ** abs(power), base)
    return raised if power >= 0 else divide(1, raised)


def _floor_divide(top: Quantity, bottom: Quantity) -> Quantity:
    return by_ends(operator.floordiv, divide(top, bottom), 1)


_ARITHMETIC: dict[type[ast.operator], Callable[[Quantity, Quantity], Quantity]] = {
    ast.Add: partial(by_ends, operator.add),
    ast.Sub: difference,
    ast.Mult: partial(by_ends, operator.mul),
    ast.Div: divide,
    ast.FloorDiv: _floor_divide,
    ast.Mod: lambda top, bottom: difference(top, by_ends(operator.mul, _floor_divide(top, bottom), bottom)),
    ast.Pow: _power,
}
_ORDER: dict[type[ast.cmpop], Callable[[Quantity, Quantity], Truth]] = {
    ast.Lt: below,
    ast.LtE: at_most,
    ast.Gt: lambda left, right: below(right, left),
    ast.GtE: lambda left, right: at_most(right, left),
}


class Evaluator:
    """Gives expressions their values. Named definitions are worked out once, when first used.

    >>> from quintain.errors import FilePlace
    >>> words = Namespace()
    >>> Evaluator(words).value(words.parse("0.1 + 0.2 == 0.3", FilePlace("goal")))
    True
    """

    def __init__(self, namespace: Namespace, values: Bindings | None = None, steps: int = STEPS) -> None:
        self.namespace = namespace
        self._known = dict(values or {})
        self._budget = self._left = steps

    def refill(self) -> None:
        """Start a new question with the whole budget."""
        self._left = self._budget

    def forget(self, names: Iterable[str]) -> None:
        """These definitions are worked out again when they are next used."""
        for name in names:
            self._known.pop(name, None)

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise LimitError(f"This takes more than the limit of {self._budget:,} steps. Loop over fewer things.")

    def value(
        self, expression: ClaimExpression, scope: Bindings | None = None, node: ast.expr | None = None
    ) -> ClaimValue:
        """The value of an expression, or of one node in it."""
        try:
            return self._value(node or expression.tree, expression, scope or {})
        except RecursionError:
            raise LimitError("Definitions use each other too deeply.", expression.place) from None

    def bind(self, named: Mapping[str, ClaimExpression], scope: Bindings | None = None) -> Bindings:
        """The scope with further named values, each of which may use those before it."""
        values = dict(scope or {})
        for name, expression in named.items():
            values[name] = self.value(expression, values)
        return values

    def sentence(self, template: SentenceTemplate, scope: Bindings | None = None) -> str:
        text = "".join(part if isinstance(part, str) else self._spoken(part, scope) for part in template)
        return " ".join(text.split())

    def _spoken(self, expression: ClaimExpression, scope: Bindings | None) -> str:
        try:
            return value_text(self.value(expression, scope))
        except UnsettledError as error:
            return error.text

    def scopes(self, loop: ClaimExpression, scope: Bindings) -> list[Bindings]:
        """One scope for each turn of the loops that `Namespace.parse_loop` gave."""
        with placed(loop.place):
            return list(self._turns(cast(ast.GeneratorExp, loop.tree).generators, loop, scope))

    def _value(self, node: ast.expr, within: ClaimExpression, scope: Bindings) -> ClaimValue:
        try:
            self.spend(1)
            return self._step(node, within, scope)
        except QuintainError as error:
            error.place = error.place or within.place_of(node)
            raise

    def _step(self, node: ast.expr, within: ClaimExpression, scope: Bindings) -> ClaimValue:
        def value(child: ast.expr) -> ClaimValue:
            return self._value(child, within, scope)

        match node:
            case ast.Name(id=name):
                return scope[name] if name in scope else self._named(name)
            case ast.Attribute():
                return self._plain_part(value(node.value), node.attr)
            case ast.Constant():
                return cast(ClaimValue, node.value)
            case ast.Call():
                keywords = {keyword.arg or "": value(keyword.value) for keyword in node.keywords}
                arguments = [value(argument) for argument in node.args]
                if isinstance(node.func, ast.Attribute):
                    return self._method(value(node.func.value), node.func.attr, arguments, keywords)
                return self._call(cast(ast.Name, node.func).id, arguments, keywords)
            case ast.Compare():
                left = value(node.left)
                links = zip(node.ops, node.comparators, strict=True)
                return _until(False, (self._compare(test, left, left := value(child)) for test, child in links))
            case ast.BoolOp():
                return _until(isinstance(node.op, ast.Or), map(value, node.values))
            case ast.BinOp():
                return self._combine(node.op, value(node.left), value(node.right))
            case ast.UnaryOp(op=ast.Not()):
                return negated(truth_of(value(node.operand)))
            case ast.UnaryOp():
                return by_ends(
                    operator.mul, as_quantity(value(node.operand)), -1 if isinstance(node.op, ast.USub) else 1
                )
            case ast.IfExp():
                return value(node.body if as_truth(value(node.test)) else node.orelse)
            case ast.List() | ast.Tuple():
                return self._sized(ListValue(tuple(map(value, node.elts))))
            case ast.GeneratorExp() | ast.ListComp():
                return self._sized(self._collect(node, within, scope))
            case ast.Subscript():
                return self._item(value(node.value), value(node.slice))
            case ast.FormattedValue():
                return value(node.value)
        return self._sized("".join(value_text(value(child)) for child in cast(ast.JoinedStr, node).values))

    def _sized(self, value: ClaimValue) -> ClaimValue:
        """Charge for a value by its size, so that no short expression can build a huge one."""
        if isinstance(value, ListValue):
            self.spend(len(value.values))
            for item in value.values:
                self._sized(item)
        elif isinstance(value, Estimate):
            for figure in estimate_parts(value).values():
                self._sized(figure)
        elif isinstance(value, str):
            self.spend(len(value) // 8)
        elif isinstance(value, int | Fraction):
            bits = value.numerator.bit_length() + value.denominator.bit_length()
            if bits > 300 and (bits > DIGITS * 10 // 3 or not -LARGEST <= value <= LARGEST):
                raise LimitError(f"A number has grown beyond the limit of 10^100, or of {DIGITS:,} exact digits.")
            self.spend(bits // 256)
        return value

    def _named(self, name: str) -> ClaimValue:
        if name not in self._known:
            self._known[name] = self._apply(name, ())
        return self._known[name]

    def _apply(self, name: str, arguments: Sequence[ClaimValue]) -> ClaimValue:
        body = self.namespace.definitions[name]
        return self._value(body.tree, body, dict(zip(self.namespace.parameters[name], arguments, strict=True)))

    def _call(self, name: str, arguments: Sequence[ClaimValue], keywords: Bindings) -> ClaimValue:
        if name in self.namespace.definitions:
            return self._apply(name, arguments)
        self.spend(sum(len(argument.values) for argument in arguments if isinstance(argument, ListValue)))
        return self._sized(self.namespace.functions[name](*arguments, **keywords))

    def _part(self, owner: ClaimValue, name: str) -> "ClaimValue | ClaimFunction":
        if name in ESTIMATE_PARTS and isinstance(owner, int | Fraction | Estimate):
            return estimate_parts(owner)[name]
        if not isinstance(owner, RecordValue):
            hint = " Loop over it with `for`, or take one item with [0]." if isinstance(owner, ListValue) else ""
            raise QuintainError(f'"{name}" cannot be read from {value_in_error(owner)}.{hint}')
        if (part := owner.read(name)) is not None:
            return part
        if len(self.namespace.parameters.get(name, ())) == 1:
            return self._apply(name, [owner])
        raise QuintainError(f'{owner.label} has no part called "{name}".{suggest(name, owner.names())}')

    def _plain_part(self, owner: ClaimValue, name: str) -> ClaimValue:
        part = self._part(owner, name)
        if callable(part):
            raise QuintainError(f'"{name}" is a function: call it, as in {name}(...).')
        return part

    def _item(self, owner: ClaimValue, key: ClaimValue) -> ClaimValue:
        if isinstance(owner, LazyRecord):
            is_name = isinstance(key, bool | str | RecordValue)
            return self._plain_part(owner, value_text(key) if is_name else str(as_whole(key)))
        items, index = as_list(owner).values, as_whole(key)
        if not -len(items) <= index < len(items):
            raise UndefinedError(f"A list of {len(items)} has no item {index}. The first is item 0.")
        return items[index]

    def _method(self, owner: ClaimValue, name: str, arguments: Sequence[ClaimValue], keywords: Bindings) -> ClaimValue:
        method = self._part(owner, name)
        if not callable(method):
            raise QuintainError(f'"{name}" is not a function: leave out the brackets.')
        if fault := call_fault(name, method, len(arguments), keywords):
            raise QuintainError(fault)
        return method(*arguments, **keywords)

    def _combine(self, sign: ast.operator, left: ClaimValue, right: ClaimValue) -> ClaimValue:
        if isinstance(sign, ast.Add) and isinstance(left, ListValue) and isinstance(right, ListValue):
            origins = (left.sources + right.sources, left.labels + right.labels) if left.labels and right.labels else ()
            return self._sized(ListValue(left.values + right.values, *origins))
        return self._sized(_ARITHMETIC[type(sign)](as_quantity(left), as_quantity(right)))

    def _compare(self, test: ast.cmpop, left: ClaimValue, right: ClaimValue) -> Truth:
        if isinstance(test, ast.Eq | ast.NotEq):
            is_equal = equal(self._sized(left), right)
            return is_equal if isinstance(test, ast.Eq) else negated(is_equal)
        if isinstance(test, ast.In | ast.NotIn):
            # Every item is compared, so that a misspelt one is found even after a match.
            matches = [equal(left, item) for item in as_list(self._sized(right)).values]
            return any_of(matches) if isinstance(test, ast.In) else negated(any_of(matches))
        return _ORDER[type(test)](as_quantity(left), as_quantity(right))

    def _turns(
        self, clauses: Sequence[ast.comprehension], within: ClaimExpression, scope: Bindings
    ) -> Iterator[Bindings]:
        if not clauses:
            yield scope
            return
        clause = clauses[0]
        for item in as_list(self._value(clause.iter, within, scope)).values:
            self.spend(1)
            inner = {**scope, cast(ast.Name, clause.target).id: item}
            if all(as_truth(self._value(test, within, inner)) for test in clause.ifs):
                yield from self._turns(clauses[1:], within, inner)

    def _collect(self, node: ast.GeneratorExp | ast.ListComp, within: ClaimExpression, scope: Bindings) -> ListValue:
        names = [cast(ast.Name, clause.target).id for clause in node.generators]
        values, sources, labels = [], [], []
        for turn in self._turns(node.generators, within, scope):
            values.append(self._value(node.elt, within, turn))
            sources.append(turn[names[0]])
            labels.append(": ".join(_label(name, turn[name]) for name in names))
        return ListValue(tuple(values), tuple(sources), tuple(labels))


def _until(decisive: bool, operands: Iterable[ClaimValue]) -> ClaimValue:
    """`or`, which stops at a yes, or `and`, which stops at a no. Either goes on past an operand that is in doubt."""
    doubts: list[Doubt] = []
    try:
        for operand in operands:
            if isinstance(operand, Doubt):
                doubts.append(operand)
            elif as_truth(operand) == decisive:
                break
    except UndefinedError as error:
        # An operand may have a value only if those before it pass.
        if not doubts:
            raise
        operand = error.doubt if isinstance(error, UnsettledError) else doubts[-1]
    if not doubts:
        return operand
    if not isinstance(operand, bool | Doubt):
        raise UnsettledError(doubts[0])
    return (any_of if decisive else all_of)([*doubts, operand])


def _label(name: str, item: ClaimValue) -> str:
    """What one turn of a loop is called: a bare number would say too little, so it gets the loop's name."""
    return f"{spoken(name)} {value_text(item)}" if isinstance(item, int | Fraction) else value_text(item)
