"""Checks expressions: resolves their names, and sees that their types fit."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Self

from quintain.compiler.check import tree
from quintain.compiler.check.scope import Scope, Symbols
from quintain.compiler.check.tree import NO, YES, all_of, any_of, both, compute, number, test_of
from quintain.compiler.source import parse_expression
from quintain.compiler.types import (
    DICE,
    FIGHTER,
    NUMBER,
    YES_NO,
    ValueKind,
    ValueType,
    common_type,
    row_type,
    word_type,
)
from quintain.compiler.vocabulary import ROW_ID, SCENARIO_NUMBERS, FieldLayout, SourceText, Vocabulary
from quintain.errors import LimitError, QuintainError, suggest
from quintain.rolls.notation import parse_dice
from quintain.rolls.tree import is_whole

_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div", ast.Mod: "mod"}
_ORDER = {ast.Lt: ("lt", False), ast.LtE: ("le", False), ast.Gt: ("lt", True), ast.GtE: ("le", True)}

_COUNT = tree.OptionExpr(NUMBER, "_count")
NO_ROW = tree.OptionExpr(ValueType(ValueKind.ROW), "_lookups")


class ExpressionChecker(ABC):
    """The checker of names, attributes, subscripts and operators. With `bare_fields`, `might` means `me.might`."""

    def __init__(self, symbols: Symbols, scope: Scope, bare_fields: bool = False) -> None:
        self.symbols = symbols
        self.vocabulary = symbols.vocabulary
        self.scope = scope
        self.bare_fields = bare_fields

    @abstractmethod
    def call_value(self, node: ast.Call) -> tree.Expr: ...

    @abstractmethod
    def block(self, nodes: list[ast.stmt]) -> list[tree.Statement]: ...

    @abstractmethod
    def function_body(self, syntax: ast.FunctionDef) -> None: ...

    def error(self, node: ast.AST, message: str) -> QuintainError:
        return self.scope.error(node, message)

    def inside(self, scope: Scope, bare_fields: bool = False) -> Self:
        """A checker of the same rules, for another scope."""
        return type(self)(self.symbols, scope, bare_fields)

    def formula(self, name: str, source: SourceText) -> tree.CheckedFunction:
        """A field's formula, as a function of the fighter. It names the fighter's other fields bare, or as `me.x`."""
        if known := self.symbols.functions.get((name,)):
            if not known.checked:
                raise QuintainError(f'The value of "{name}" depends on itself.', source.place)
            return known
        function = self.symbols.functions[name,] = tree.CheckedFunction(name, ("me",))
        scope, syntax = Scope(function, source.place), parse_expression(source)
        scope.set(syntax, "me", FIGHTER)
        value = self.inside(scope, bare_fields=True).value(syntax)
        if value.type.kind not in (ValueKind.NUMBER, ValueKind.YES_NO, ValueKind.WORD, ValueKind.DICE):
            raise QuintainError(f'"{name}" must be a number, a yes or no, a word or dice.', source.place)
        function.body, function.result, function.checked = [tree.ReturnStmt(value)], value.type, True
        function.formula = value if tree.is_pure(value) else None
        return function

    def value(self, node: ast.expr) -> tree.Expr:
        self.symbols.spend()
        match node:
            case ast.Constant(constant):
                return self._constant(node, constant)
            case ast.Name(name):
                return self._name(node, name)
            case ast.Attribute(owner, name):
                return self.attribute(node, self.value(owner), name)
            case ast.Subscript():
                return self.subscript(node)
            case ast.BinOp() | ast.UnaryOp(ast.USub() | ast.UAdd()):
                return self.within_limit(node, self._sum(node))
            case ast.UnaryOp(ast.Not(), operand):
                return test_of("not", self.test(operand))
            case ast.BoolOp(operator, operands):
                tests = [self.test(operand) for operand in operands]
                return all_of(tests) if isinstance(operator, ast.And) else any_of(tests)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, then, otherwise):
                return self._either_way(node, self.test(test), self.value(then), self.value(otherwise))
            case ast.Call():
                return self.call_value(node)
        raise self.error(node, f'Rules cannot use "{_text(node)}" here.')

    def of_kind(self, node: ast.expr, *kinds: ValueKind) -> tree.Expr:
        value = self.value(node)
        if value.type.kind not in kinds:
            raise self.error(node, f'"{_text(node)}" is {value.type}, where {kinds[0].value} is needed.')
        return value

    def number(self, node: ast.expr) -> tree.Expr:
        return self.of_kind(node, ValueKind.NUMBER, ValueKind.YES_NO)

    def fighter(self, node: ast.expr) -> tree.Expr:
        return self.of_kind(node, ValueKind.FIGHTER)

    def test(self, node: ast.expr) -> tree.Expr:
        """A yes or no. A number, dice or a row count as yes unless they are 0 or absent."""
        value = self.of_kind(
            node, ValueKind.YES_NO, ValueKind.NUMBER, ValueKind.DICE, ValueKind.ROW, ValueKind.ROWS, ValueKind.WORDS
        )
        return value if value.type == YES_NO else test_of("ne", self._identity(value), number(0))

    def dice(self, node: ast.expr) -> tree.Expr:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            return self.of_kind(node, ValueKind.DICE)
        try:
            expression = parse_dice(node.value)
        except QuintainError as error:
            hint = ' For a number of dice that varies, write roll("d6", times=pool, count=5).'
            message = error.message if isinstance(error, LimitError) else error.message + hint
            raise type(error)(message, self.scope.place(node)) from None
        if not is_whole(expression):
            raise self.error(node, f'"{node.value}" can give a fraction. Put it inside floor() or ceil().')
        return tree.ConstantExpr(DICE, self.vocabulary.dice.number(expression))

    def word(self, text: str) -> tree.Expr:
        return tree.ConstantExpr(word_type(text), self.vocabulary.words.number(text))

    def text(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return node.value
        raise self.error(node, f'"{_text(node)}" must be text in quotes.')

    def named(self, node: ast.expr, what: str, names: Collection[str]) -> str:
        """Text in quotes that must name something that the game declares."""
        name = self.text(node)
        if name not in names:
            raise self.error(node, f'game.toml declares no {what} called "{name}".{suggest(name, names)}')
        self.symbols.used.add((what, name))
        return name

    def within_limit(self, node: ast.AST, value: tree.Expr) -> tree.Expr:
        return value if self.scope.in_library else compute("checked", value, place=self.scope.place(node))

    def fits(self, node: ast.expr, value: tree.Expr, wanted: ValueType) -> tree.Expr:
        """The value, if it can stand where that type is wanted."""
        if wanted.kind is value.type.kind is ValueKind.WORD:
            for word in value.type.options:
                if word not in wanted.options:
                    raise self.error(node, f'"{word}" is not possible here.{suggest(word, wanted.options)}')
        elif common_type(value.type, wanted) != wanted:
            raise self.error(node, f'"{_text(node)}" is {value.type}, where {wanted} is needed.')
        return value

    def equal(self, node: ast.AST, left: tree.Expr, right: tree.Expr) -> tree.Expr:
        if common_type(left.type, right.type) is None or left.type.kind in (ValueKind.NOTHING, ValueKind.ROWS):
            raise self.error(node, f"This compares {left.type} with {right.type}, which are never equal.")
        if left.type.kind is ValueKind.WORD:
            self._share_a_word(node, left.type, right.type)
        return test_of("eq", self._identity(left), self._identity(right))

    def _share_a_word(self, node: ast.AST, one: ValueType, other: ValueType) -> None:
        few, many = sorted((other.options, one.options), key=len)
        # A function that is given one word may well compare it with the other words of its kind.
        kinds = (many, *self.vocabulary.lists_of_words())
        if few and many and not any(set(few) & set(kind) and set(many) & set(kind) for kind in kinds):
            raise self.error(node, f'This can never be "{few[0]}".{suggest(few[0], many)}')

    def _identity(self, value: tree.Expr) -> tree.Expr:
        if value.type.kind is ValueKind.ROW:
            return self.field_value(value, ROW_ID)
        return row_count(value) if value.type.kind is ValueKind.ROWS else value

    def _constant(self, node: ast.expr, constant: object) -> tree.Expr:
        match constant:
            case bool():
                return YES if constant else NO
            case int():
                return number(constant)
            case str():
                return self.word(constant)
            case None:
                return tree.ConstantExpr(word_type(), 0)
        raise self.error(node, "Rules use whole numbers only. For one and a half times x, write x * 3 // 2.")

    def _name(self, node: ast.expr, name: str) -> tree.Expr:
        scope, vocabulary = self.scope, self.vocabulary
        if known := scope.known(name):
            return known
        if name in scope.types:
            raise scope.error(node, f'"{name}" may have no value here. Give it one before the "if" or "for" above.')
        if name in vocabulary.rulings:
            self.symbols.used.add(("ruling", name))
            return tree.OptionExpr(word_type(*vocabulary.rulings[name]), f"ruling {name}")
        fields = fighter_names(vocabulary) if self.bare_fields else []
        if name in fields:
            return self.attribute(node, self._name(node, "me"), name)
        if name in ("yes", "no"):
            return YES if name == "yes" else NO
        if scope.in_library and name.startswith("_"):
            return self._library_value(name)
        near = suggest(name, [*scope.certain, *scope.fixed, *vocabulary.rulings, *fields])
        raise scope.error(node, f'Nothing here is called "{name}".{near}{scope.hint}')

    def _library_value(self, name: str) -> tree.Expr:
        """What only the library can name: a number of the scenario, the fight's own state, or a compile option."""
        if name in SCENARIO_NUMBERS:
            return tree.InputExpr(NUMBER, "_scenario", SCENARIO_NUMBERS.index(name), number(0))
        if name in self.vocabulary.library_state:
            return tree.StateExpr(NUMBER, name, number(0))
        return tree.OptionExpr(NUMBER, name)

    def _sum(self, node: ast.expr) -> tree.Expr:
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

    def arithmetic(self, node: ast.AST, operator: ast.operator, left: tree.Expr, right: tree.Expr) -> tree.Expr:
        name = _ARITHMETIC.get(type(operator))
        if isinstance(operator, ast.Div):
            raise self.error(node, "Say how to round: a // b rounds down, and divide_up(a, b) rounds up.")
        if name is None:
            raise self.error(node, "The only arithmetic in rules is + - * // and %.")
        value = compute(name, left, right, place=self.scope.place(node) if name in ("div", "mod") else None)
        return self.within_limit(node, value) if name == "mul" else value

    def _either_way(self, node: ast.expr, test: tree.Expr, then: tree.Expr, otherwise: tree.Expr) -> tree.Expr:
        type = common_type(then.type, otherwise.type)
        if type is None or type.kind is ValueKind.NOTHING:
            raise self.error(node, f"This gives {then.type} one way and {otherwise.type} the other.")
        return compute("pick", test, then, otherwise, type=type)

    def _comparison(self, node: ast.Compare) -> tree.Expr:
        tests = []
        left = self.value(node.left)
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if isinstance(operator, ast.In | ast.NotIn):
                if operand is not node.comparators[-1]:
                    raise self.error(node, 'Nothing can be compared after "in". Join two tests with "and".')
                test = self._member(node, left, operand)
            else:
                right = later = self.value(operand)
                if operand is not node.comparators[-1]:
                    right, later = self.scope.once(right)
                test, left = self._relation(node, operator, left, right), later
            tests.append(test_of("not", test) if isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot) else test)
        return all_of(tests)

    def _relation(self, node: ast.expr, operator: ast.cmpop, left: tree.Expr, right: tree.Expr) -> tree.Expr:
        if isinstance(operator, ast.Is | ast.IsNot) and left.type == right.type and left.type.kind is ValueKind.ROW:
            return test_of("eq", left, right)
        if type(operator) not in _ORDER:
            return self.equal(node, left, right)
        name, flipped = _ORDER[type(operator)]
        if common_type(left.type, NUMBER) != NUMBER or common_type(right.type, NUMBER) != NUMBER:
            raise self.error(node, f"Only numbers can be larger or smaller, not {left.type} and {right.type}.")
        # a > b is "not a <= b", which keeps the order in which the two sides roll their dice.
        if flipped:
            return test_of("not", test_of("le" if name == "lt" else "lt", left, right))
        return test_of(name, left, right)

    def _member(self, node: ast.expr, item: tree.Expr, container: ast.expr) -> tree.Expr:
        if isinstance(container, ast.List | ast.Tuple | ast.Set):
            options = [self.value(element) for element in container.elts]
            first, later = self.scope.once(item, *options)
            return any_of([self.equal(node, later if n else first, option) for n, option in enumerate(options)])
        words = self.of_kind(container, ValueKind.WORDS)
        if item.type.kind is not ValueKind.WORD or not tree.is_pure(words):
            raise self.error(node, '"in" needs a word on its left, and a list on its right.')
        self._share_a_word(node, item.type, words.type)
        first, later = self.scope.once(item)
        shared = [(bit, word) for bit, word in enumerate(words.type.options) if word in item.type.options]
        tests: list[tree.Expr] = []
        for bit, word in shared:
            is_word = test_of("eq", later if tests else first, self.word(word))
            tests.append(both(is_word, test_of("bit", words, number(bit))))
        return any_of(tests)

    def attribute(self, node: ast.expr, owner: tree.Expr, name: str) -> tree.Expr:
        vocabulary = self.vocabulary
        if name in vocabulary.traits:
            self.symbols.used.add(("trait", name))
        hidden = name.startswith("_") and not self.scope.in_library
        if owner.type.kind is ValueKind.ROW:
            columns = [one for one in vocabulary.tables[owner.type.table].columns if not one.startswith("_")]
            if name not in columns:
                message = f'A row of {owner.type.table} has no "{name}" that rules can read.{suggest(name, columns)}'
                raise self.error(node, message)
            return self.field_value(owner, name)
        if owner.type.kind is not ValueKind.FIGHTER:
            raise self.error(node, f'Only a fighter or a row has parts such as ".{name}", and this is {owner.type}.')
        if self.scope.in_library and name in self.vocabulary.library_state:
            return tree.StateExpr(NUMBER, name, owner)
        if not hidden:
            name = {"_health": vocabulary.health, "_endurance": vocabulary.endurance}.get(name, name)
        if name in vocabulary.derived:
            function = self.formula(name, vocabulary.derived[name])
            self.scope.function.reads |= function.reads
            return tree.CallExpr(function.result, function, (owner,))
        if name in vocabulary.per_foe:
            raise self.error(node, f'"{name}" is kept for each foe. Say which, as in me.{name}[foe].')
        if hidden or name not in vocabulary.fighter.columns:
            raise self.error(node, f'A fighter has no "{name}".{suggest(name, fighter_names(vocabulary))}')
        if name in vocabulary.conditions:
            return test_of("ne", tree.StateExpr(NUMBER, name, owner), number(0))
        return self.field_value(owner, name)

    def field_value(self, owner: tree.Expr, name: str) -> tree.Expr:
        """A value in the record of a fighter or a row."""
        vocabulary = self.vocabulary
        if owner.type.kind is ValueKind.ROW:
            found = vocabulary.tables[owner.type.table].columns[name]
            if found.type.kind in (ValueKind.ROW, ValueKind.ROWS):
                return _row_at(owner, found)
            return tree.InputExpr(found.type, owner.type.table, found.offset, owner)
        found = vocabulary.fighter.columns[name]
        self.scope.function.reads.add(name)
        if found.type.kind is ValueKind.WORDS or name in vocabulary.traits:
            return tree.InputExpr(found.type, "", found.offset, owner)
        if found.type.kind not in (ValueKind.ROW, ValueKind.ROWS):
            return tree.StateExpr(found.type, name, owner)
        owner, later = self.scope.once(owner)
        start = compute("mul", owner, number(vocabulary.fighter.width))
        if not vocabulary.weapon or name not in (vocabulary.weapon, "carry"):
            return _row_at(start, found)
        other = vocabulary.fighter.columns["carry" if name == vocabulary.weapon else vocabulary.weapon]
        swapped = both(tree.OptionExpr(YES_NO, "_swaps"), tree.StateExpr(YES_NO, "_swapped", later))
        offset = compute("pick", swapped, number(other.offset), number(found.offset))
        return compute("add", start, offset, type=found.type)

    def subscript(self, node: ast.Subscript) -> tree.Expr:
        vocabulary = self.vocabulary
        match node.value:
            case ast.Name(name) if name in vocabulary.lookups and not self.scope.known(name):
                return self._lookup(node, name)
            case ast.Name(name) if self.scope.in_library and name in self.vocabulary.library_state:
                return tree.StateExpr(NUMBER, name, self.number(node.slice))
            case ast.Attribute(owner, name) if name in vocabulary.per_foe or (
                self.scope.in_library and vocabulary.library_state.get(name) == "per_pair"
            ):
                index = pair(self.fighter(owner), self.fighter(node.slice))
                return tree.StateExpr(vocabulary.per_foe.get(name, NUMBER), name, index)
        listed = self.of_kind(node.value, ValueKind.FACES, ValueKind.ROWS)
        if listed.type.kind is ValueKind.FACES:
            return compute("face", listed, self.number(node.slice), place=self.scope.place(node))
        (rows, same_rows), (index, same_index) = self.scope.once(listed), self.scope.once(self.number(node.slice))
        is_there = both(test_of("lt", index, row_count(rows)), test_of("le", number(0), same_index))
        row = nth_row(vocabulary, same_rows, same_index)
        return compute("pick", is_there, row, NO_ROW, type=row.type)

    def _lookup(self, node: ast.Subscript, name: str) -> tree.Expr:
        lookup = self.vocabulary.lookups[name]
        width = self.vocabulary.tables[lookup.table].width
        index: tree.Expr
        if isinstance(lookup.keys, range):
            at_least = compute("max", self.number(node.slice), number(lookup.keys[0]))
            index = compute("sub", compute("min", at_least, number(lookup.keys[-1])), number(lookup.keys[0]))
        else:
            key = self.fits(node.slice, self.value(node.slice), word_type(*lookup.keys))
            first, later = self.scope.once(key)
            index = number(0)
            for position, word in reversed(list(enumerate(lookup.keys))):
                is_key = test_of("eq", later if position else first, self.word(word))
                index = compute("pick", is_key, number(position), index)
        start = compute("add", tree.OptionExpr(NUMBER, "_lookups"), number(lookup.offset))
        return compute("add", start, compute("mul", index, number(width)), type=row_type(lookup.table))


def fighter_names(vocabulary: Vocabulary) -> list[str]:
    names = [*vocabulary.fighter.columns, *vocabulary.derived, *vocabulary.per_foe]
    return [name for name in names if not name.startswith("_")]


def _row_at(start: tree.Expr, found: FieldLayout) -> tree.Expr:
    return compute("add", start, number(found.offset), type=found.type)


def row_count(rows: tree.Expr) -> tree.Expr:
    return tree.InputExpr(NUMBER, "_anywhere", 0, rows)


def nth_row(vocabulary: Vocabulary, rows: tree.Expr, index: tree.Expr) -> tree.Expr:
    table = rows.type.table
    offset = compute("add", compute("mul", index, number(vocabulary.tables[table].width)), number(1))
    return compute("add", rows, offset, type=row_type(table))


def pair(one: tree.Expr, other: tree.Expr) -> tree.Expr:
    return compute("add", compute("mul", one, _COUNT), other)


def _text(node: ast.AST) -> str:
    return ast.unparse(node)[:80]
