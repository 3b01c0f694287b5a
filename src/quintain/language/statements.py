"""Checks the statements of one function."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from quintain.language import actions, attributes, calls, traits, tree
from quintain.language.expressions import Expressions
from quintain.language.kinds import FIGHTER, NOTHING, NUMBER, Kind, Type, either
from quintain.language.layout import ENGINE_REGIONS
from quintain.language.scope import Scope
from quintain.language.source import is_remark, next_elif
from quintain.language.values import compute, number

if TYPE_CHECKING:
    from quintain.language.checker import Rules


class Statements:
    def __init__(self, rules: Rules, scope: Scope) -> None:
        self.rules = rules
        self.scope = scope
        self.check = Expressions(rules, scope)
        self._bare_return: ast.Return | None = None

    def whole_function(self, syntax: ast.FunctionDef) -> None:
        function = self.scope.function
        function.body = self.block(syntax.body)
        gives_value = function.result != NOTHING and not function.yields
        if gives_value and (self._bare_return or not _leaves(function.body)):
            message = f"{function.name} returns {function.result} on some ways through it, and nothing on others."
            raise self.scope.error(self._bare_return or syntax, message)
        if function.depth and function.result != NOTHING:
            raise self.scope.error(syntax, "A function with @depth cannot give a value: its deepest call does nothing.")
        match function.body:
            case [tree.Return(tree.Value() as value)] if tree.is_pure(value):
                function.formula = value
        function.checked = True

    def block(self, nodes: list[ast.stmt]) -> list[tree.Statement]:
        return [statement for node in nodes if not is_remark(node) for statement in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[tree.Statement]:
        self.rules.spend()
        match node:
            case ast.Pass():
                return []
            case ast.Assign([target], value):
                return [self._assign(target, value, self.check.value(value))]
            case ast.AugAssign(target, operator, operand):
                current = self.check.number(target)
                if not tree.is_pure(current):
                    raise self.scope.error(node, "Give this fighter a name first, then change its field.")
                result = self.check.arithmetic(node, operator, current, self.check.number(operand))
                return [self._assign(target, target, self.check.within_limit(node, result))]
            case ast.If():
                return [self._if(node)]
            case ast.For(ast.Name(name), source, body, []):
                return self._for(node, name, source, body)
            case ast.Break() | ast.Continue() if self.scope.loops:
                return [tree.Break(isinstance(node, ast.Break))]
            case ast.Return() if not self.scope.prefix:
                return [self._return(node)]
            case ast.Expr(ast.Yield(ast.expr() as value)) if not self.scope.prefix:
                return [tree.Yield(self._result(value, yields=True))]
            case ast.Expr(ast.Call() as call):
                done = actions.perform(self.check, call, lambda inner, body: Statements(self.rules, inner).block(body))
                return [tree.Do(calls.value_of(self.check, call))] if done is None else done
            case ast.Expr():
                raise self.scope.error(
                    node, "This line works something out and does nothing with it. Is == meant as =?"
                )
            case ast.While():
                raise self.scope.error(
                    node, 'A loop must have an end in sight. Use "for step in range(N)" and "break".'
                )
        raise self.scope.error(node, f'Rules cannot use "{ast.unparse(node).splitlines()[0][:60]}" here.')

    def _assign(self, target: ast.expr, source: ast.expr, value: tree.Value) -> tree.Statement:
        vocabulary = self.rules.vocabulary
        if value.type == NOTHING:
            raise self.scope.error(source, f'"{ast.unparse(source)}" gives no value.')
        if isinstance(target, ast.Name) and not (self.scope.built_in and target.id in ENGINE_REGIONS):
            if target.id in vocabulary.rulings and not self.scope.built_in:
                raise self.scope.error(target, f'"{target.id}" is a ruling. Give this variable another name.')
            return tree.Assign(self.scope.set(target, target.id, value.type), value)
        if isinstance(target, ast.Attribute) and target.attr in vocabulary.conditions:
            name = target.attr
            raise self.scope.error(target, f'"{name}" is a condition: use give(foe, "{name}") or lift(foe, "{name}").')
        stored = self.check.value(target) if isinstance(target, ast.Attribute | ast.Subscript | ast.Name) else None
        if not isinstance(stored, tree.Stored):
            raise self.scope.error(target, f'"{ast.unparse(target)}" cannot change during a fight.')
        if stored.region == vocabulary.health and not self.scope.built_in:
            raise self.scope.error(
                target, f"Change {stored.region} with hurt(foe, N) or heal(foe, N), which see a fall."
            )
        self.rules.changed.add(stored.region)
        return tree.Store(stored.region, stored.index, self.check.fits(source, value, stored.type))

    def _if(self, node: ast.If) -> tree.Statement:
        before, ways = self.scope.certain, list[set[str]]()

        def way(body: list[ast.stmt]) -> list[tree.Statement]:
            self.scope.certain = set(before)
            block = self.block(body)
            if not _leaves(block):
                ways.append(self.scope.certain)
            self.scope.certain = before
            return block

        def arm(node: ast.If) -> tree.If:
            return tree.If(self.check.test(node.test), [*traits.tested(self.check, node.test), *way(node.body)])

        whole = last = arm(node)
        while following := next_elif(node):
            node, later = following, arm(following)
            last.otherwise, last = [later], later
        last.otherwise = way(node.orelse)
        self.scope.certain = set.intersection(*ways) if ways else before
        return whole

    def _for(self, node: ast.For, name: str, source: ast.expr, body: list[ast.stmt]) -> list[tree.Statement]:
        def loop(over: tuple[tree.Value, tree.Value] | tree.Call | None, type: Type) -> tree.Loop:
            return self.scope.loop(lambda: tree.Loop(self.scope.set(node, name, type), over, self.block(body)))

        match source:
            case ast.Call(ast.Name("range")):
                counted = loop(calls.ends_of_range(self.check, source), NUMBER)
                counted.place = None if self.scope.built_in else self.scope.place(node)
                return [counted]
            case ast.Call(ast.Name("_seats")) if self.scope.built_in:
                return [loop(None, FIGHTER)]
        value = calls.any_call(self.check, source) if isinstance(source, ast.Call) else self.check.value(source)
        if isinstance(value, tree.Call) and value.function.yields:
            return [loop(value, value.type)]
        if value.type.kind not in (Kind.FACES, Kind.ROWS):
            raise self.scope.error(node, 'A "for" goes over range(N), foes(me), rolled dice or a list of rows.')
        return self._for_each_in_list(node, name, value, body)

    def _for_each_in_list(
        self, node: ast.For, name: str, value: tree.Value, body: list[ast.stmt]
    ) -> list[tree.Statement]:
        held = tree.Local(value.type, self.scope.new_variable())
        index = tree.Local(NUMBER, self.scope.new_variable())
        if value.type.kind is Kind.FACES:
            count, item = compute("faces", held), compute("face", held, index, place=self.scope.place(node))
        else:
            count, item = attributes.length(held), attributes.nth_row(self.rules.vocabulary, held, index)

        def make() -> tree.Loop:
            named = tree.Assign(self.scope.set(node, name, item.type), item)
            return tree.Loop(index.name, (number(0), count), [named, *self.block(body)])

        return [tree.Assign(held.name, value), self.scope.loop(make)]

    def _return(self, node: ast.Return) -> tree.Statement:
        if node.value is None:
            self._bare_return = node
            return tree.Return(None)
        return tree.Return(self._result(node.value, yields=False))

    def _result(self, node: ast.expr, yields: bool) -> tree.Value:
        function = self.scope.function
        value = self.check.value(node)
        if value.type == NOTHING:
            raise self.scope.error(node, f'"{ast.unparse(node)}" gives no value.')
        is_first = function.result == NOTHING
        merged = value.type if is_first else either(function.result, value.type)
        if merged is None or (not is_first and function.yields != yields):
            raise self.scope.error(node, f"{function.name} gives {function.result} elsewhere, and {value.type} here.")
        function.result, function.yields = merged, yields
        return value


def _leaves(block: list[tree.Statement]) -> bool:
    """Whether nothing after the block can be reached through it."""
    return any(
        isinstance(statement, tree.Return | tree.Break)
        or (isinstance(statement, tree.If) and _every_way_leaves(statement))
        for statement in block
    )


def _every_way_leaves(node: tree.If) -> bool:
    arms = node.arms()
    return all(_leaves(arm.then) for arm in arms) and _leaves(arms[-1].otherwise)
