"""Checks one expression: resolves its names, and sees that its kinds fit."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import TYPE_CHECKING

from quintain.chance import is_whole, parse
from quintain.errors import LimitError, QuintainError, suggest
from quintain.language import attributes, calls, tree
from quintain.language.kinds import DICE, NUMBER, YES_NO, Kind, Type, either, word_type
from quintain.language.scope import Scope
from quintain.language.values import NO, YES, all_of, any_of, both, compare, compute, number
from quintain.language.vocabulary import ROW_ID

if TYPE_CHECKING:
    from quintain.language.checker import Rules

_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div", ast.Mod: "mod"}
_ORDER = {ast.Lt: ("lt", False), ast.LtE: ("le", False), ast.Gt: ("lt", True), ast.GtE: ("le", True)}


class Expressions:
    def __init__(self, rules: Rules, scope: Scope, bare_fields: bool = False) -> None:
        self.rules = rules
        self.vocabulary = rules.vocabulary
        self.scope: Scope = scope
        self.bare_fields = bare_fields

    def value(self, node: ast.expr) -> tree.Value:
        self.rules.spend()
        match node:
            case ast.Constant(constant):
                return self._constant(node, constant)
            case ast.Name(name):
                return self._name(node, name)
            case ast.Attribute(owner, name):
                return attributes.read(self, node, self.value(owner), name)
            case ast.Subscript():
                return attributes.entry(self, node)
            case ast.BinOp() | ast.UnaryOp(ast.USub() | ast.UAdd()):
                return self.within_limit(node, self._sum(node))
            case ast.UnaryOp(ast.Not(), operand):
                return compare("not", self.test(operand))
            case ast.BoolOp(operator, operands):
                tests = [self.test(operand) for operand in operands]
                return all_of(tests) if isinstance(operator, ast.And) else any_of(tests)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, then, otherwise):
                return self._either_way(node, self.test(test), self.value(then), self.value(otherwise))
            case ast.Call():
                return calls.value_of(self, node)
        raise self.scope.error(node, f'Rules cannot use "{_text(node)}" here.')

    def of_kind(self, node: ast.expr, *kinds: Kind) -> tree.Value:
        value = self.value(node)
        if value.type.kind not in kinds:
            raise self.scope.error(node, f'"{_text(node)}" is {value.type}, where {kinds[0].value} is needed.')
        return value

    def number(self, node: ast.expr) -> tree.Value:
        return self.of_kind(node, Kind.NUMBER, Kind.YES_NO)

    def fighter(self, node: ast.expr) -> tree.Value:
        return self.of_kind(node, Kind.FIGHTER)

    def test(self, node: ast.expr) -> tree.Value:
        """A yes or no. A number, dice or a row count as yes unless they are 0 or absent."""
        value = self.of_kind(node, Kind.YES_NO, Kind.NUMBER, Kind.DICE, Kind.ROW, Kind.ROWS, Kind.WORDS)
        return value if value.type == YES_NO else compare("ne", self._identity(value), number(0))

    def dice(self, node: ast.expr) -> tree.Value:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            return self.of_kind(node, Kind.DICE)
        try:
            expression = parse(node.value)
        except QuintainError as error:
            hint = ' For a number of dice that varies, write roll("d6", times=pool, count=5).'
            message = error.message + hint * (not isinstance(error, LimitError))
            raise type(error)(message, self.scope.place(node)) from None
        if not is_whole(expression):
            raise self.scope.error(node, f'"{node.value}" can give a fraction. Put it inside floor() or ceil().')
        return tree.Constant(DICE, self.vocabulary.dice.number(expression))

    def word(self, text: str) -> tree.Value:
        return tree.Constant(word_type(text), self.vocabulary.words.number(text))

    def text(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return node.value
        raise self.scope.error(node, f'"{_text(node)}" must be text in quotes.')

    def named(self, node: ast.expr, what: str, names: Collection[str]) -> str:
        """Text in quotes that must name something that the game declares."""
        name = self.text(node)
        if name not in names:
            raise self.scope.error(node, f'game.toml declares no {what} called "{name}".{suggest(name, names)}')
        self.rules.used.add((what, name))
        return name

    def within_limit(self, node: ast.AST, value: tree.Value) -> tree.Value:
        return value if self.scope.built_in else compute("checked", value, place=self.scope.place(node))

    def fits(self, node: ast.expr, value: tree.Value, wanted: Type) -> tree.Value:
        """The value, if it can stand where that type is wanted."""
        if wanted.kind is value.type.kind is Kind.WORD:
            for word in value.type.options:
                if word not in wanted.options:
                    raise self.scope.error(node, f'"{word}" is not possible here.{suggest(word, wanted.options)}')
        elif either(value.type, wanted) != wanted:
            raise self.scope.error(node, f'"{_text(node)}" is {value.type}, where {wanted} is needed.')
        return value

    def equal(self, node: ast.AST, left: tree.Value, right: tree.Value) -> tree.Value:
        if either(left.type, right.type) is None or left.type.kind in (Kind.NOTHING, Kind.ROWS):
            raise self.scope.error(node, f"This compares {left.type} with {right.type}, which are never equal.")
        if left.type.kind is Kind.WORD:
            self._share_a_word(node, left.type, right.type)
        return compare("eq", self._identity(left), self._identity(right))

    def _share_a_word(self, node: ast.AST, one: Type, other: Type) -> None:
        few, many = sorted((other.options, one.options), key=len)
        # A function that is given one word may well compare it with the other words of its kind.
        kinds = (many, *self.vocabulary.lists_of_words())
        if few and many and not any(set(few) & set(kind) and set(many) & set(kind) for kind in kinds):
            raise self.scope.error(node, f'This can never be "{few[0]}".{suggest(few[0], many)}')

    def _identity(self, value: tree.Value) -> tree.Value:
        if value.type.kind is Kind.ROW:
            return attributes.column(self, value, ROW_ID)
        return attributes.length(value) if value.type.kind is Kind.ROWS else value

    def _constant(self, node: ast.expr, constant: object) -> tree.Value:
        match constant:
            case bool():
                return YES if constant else NO
            case int():
                return number(constant)
            case str():
                return self.word(constant)
            case None:
                return tree.Constant(word_type(), 0)
        raise self.scope.error(node, "Rules use whole numbers only. For one and a half times x, write x * 3 // 2.")

    def _name(self, node: ast.expr, name: str) -> tree.Value:
        scope, vocabulary = self.scope, self.vocabulary
        if known := scope.known(name):
            return known
        if name in scope.types:
            raise scope.error(node, f'"{name}" may have no value here. Give it one before the "if" or "for" above.')
        if name in vocabulary.rulings:
            self.rules.used.add(("ruling", name))
            return tree.Setting(word_type(*vocabulary.rulings[name]), f"ruling {name}")
        fields = attributes.fighter_names(vocabulary) if self.bare_fields else []
        if name in fields:
            return attributes.read(self, node, self._name(node, "me"), name)
        if name in ("yes", "no"):
            return YES if name == "yes" else NO
        if scope.built_in and name.startswith("_"):
            return attributes.engine_value(name)
        near = suggest(name, [*scope.certain, *scope.fixed, *vocabulary.rulings, *fields])
        raise scope.error(node, f'Nothing here is called "{name}".{near}{scope.hint}')

    def _sum(self, node: ast.expr) -> tree.Value:
        """Sums are held to the limit once, as a whole: their parts are too few to overflow a machine word."""
        match node:
            case ast.UnaryOp(ast.USub(), operand):
                return compute("sub", number(0), self._sum(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._sum(operand)
            case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
                return self.arithmetic(node, operator, self._sum(left), self._sum(right))
            case ast.BinOp(left, operator, right):
                return self.arithmetic(node, operator, self.number(left), self.number(right))
        return self.number(node)

    def arithmetic(self, node: ast.AST, operator: ast.operator, left: tree.Value, right: tree.Value) -> tree.Value:
        name = _ARITHMETIC.get(type(operator))
        if isinstance(operator, ast.Div):
            raise self.scope.error(node, "Say how to round: a // b rounds down, and divide_up(a, b) rounds up.")
        if name is None:
            raise self.scope.error(node, "The only arithmetic in rules is + - * // and %.")
        value = compute(name, left, right, place=self.scope.place(node) if name in ("div", "mod") else None)
        return self.within_limit(node, value) if name == "mul" else value

    def _either_way(self, node: ast.expr, test: tree.Value, then: tree.Value, otherwise: tree.Value) -> tree.Value:
        type = either(then.type, otherwise.type)
        if type is None or type.kind is Kind.NOTHING:
            raise self.scope.error(node, f"This gives {then.type} one way and {otherwise.type} the other.")
        return compute("pick", test, then, otherwise, type=type)

    def _comparison(self, node: ast.Compare) -> tree.Value:
        tests = []
        left = self.value(node.left)
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operator, ast.In | ast.NotIn):
                if operand is not node.comparators[-1]:
                    raise self.scope.error(node, 'Nothing can be compared after "in". Join two tests with "and".')
                test = self._member(node, left, operand)
            else:
                right = later = self.value(operand)
                if operand is not node.comparators[-1]:
                    right, later = self.scope.once(right)
                test, left = self._relation(node, operator, left, right), later
            tests.append(compare("not", test) if isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot) else test)
        return all_of(tests)

    def _relation(self, node: ast.expr, operator: ast.cmpop, left: tree.Value, right: tree.Value) -> tree.Value:
        if isinstance(operator, ast.Is | ast.IsNot) and left.type == right.type and left.type.kind is Kind.ROW:
            return compare("eq", left, right)
        if type(operator) not in _ORDER:
            return self.equal(node, left, right)
        name, flipped = _ORDER[type(operator)]
        if either(left.type, NUMBER) != NUMBER or either(right.type, NUMBER) != NUMBER:
            raise self.scope.error(node, f"Only numbers can be larger or smaller, not {left.type} and {right.type}.")
        # a > b is "not a <= b", which keeps the order in which the two sides roll their dice.
        return (
            compare("not", compare("le" if name == "lt" else "lt", left, right))
            if flipped
            else compare(name, left, right)
        )

    def _member(self, node: ast.expr, item: tree.Value, container: ast.expr) -> tree.Value:
        if isinstance(container, ast.List | ast.Tuple | ast.Set):
            options = [self.value(element) for element in container.elts]
            first, later = self.scope.once(item, *options)
            return any_of([self.equal(node, later if n else first, option) for n, option in enumerate(options)])
        words = self.of_kind(container, Kind.WORDS)
        if item.type.kind is not Kind.WORD or not tree.is_pure(words):
            raise self.scope.error(node, '"in" needs a word on its left, and a list on its right.')
        self._share_a_word(node, item.type, words.type)
        first, later = self.scope.once(item)
        shared = [(bit, word) for bit, word in enumerate(words.type.options) if word in item.type.options]
        return any_of(
            [
                both(compare("eq", later if n else first, self.word(word)), compare("bit", words, number(bit)))
                for n, (bit, word) in enumerate(shared)
            ]
        )


def _text(node: ast.AST) -> str:
    return ast.unparse(node)[:80]
