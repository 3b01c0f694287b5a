"""Checks the statements of one function."""

import ast

from quintain.compiler.check import tree
from quintain.compiler.check.actions import ActionChecker
from quintain.compiler.check.expressions import nth_row, row_count
from quintain.compiler.check.tree import compute, number
from quintain.compiler.source import is_docstring, next_elif
from quintain.compiler.types import FIGHTER, NOTHING, NUMBER, ValueKind, ValueType, common_type


class StatementChecker(ActionChecker):
    """Adds statements, and so checks the whole language."""

    _bare_return: ast.Return | None = None

    def function_body(self, syntax: ast.FunctionDef) -> None:
        function = self.scope.function
        function.body = self.block(syntax.body)
        gives_value = function.result != NOTHING and not function.yields
        if gives_value and (self._bare_return or not _leaves(function.body)):
            message = f"{function.name} returns {function.result} on some ways through it, and nothing on others."
            raise self.error(self._bare_return or syntax, message)
        if function.depth and function.result != NOTHING:
            raise self.error(syntax, "A function with @depth cannot give a value: its deepest call does nothing.")
        match function.body:
            case [tree.ReturnStmt(tree.Expr() as value)] if tree.is_pure(value):
                function.formula = value
        function.checked = True

    def block(self, nodes: list[ast.stmt]) -> list[tree.Statement]:
        return [statement for node in nodes if not is_docstring(node) for statement in self._statement(node)]

    def _statement(self, node: ast.stmt) -> list[tree.Statement]:
        self.symbols.spend()
        match node:
            case ast.Pass():
                return []
            case ast.Assign([target], value):
                return [self._assign(target, value, self.value(value))]
            case ast.AugAssign(target, operator, operand):
                current = self.number(target)
                if not tree.is_pure(current):
                    raise self.error(node, "Give this fighter a name first, then change its field.")
                result = self.arithmetic(node, operator, current, self.number(operand))
                return [self._assign(target, target, self.within_limit(node, result))]
            case ast.If():
                return [self._if(node)]
            case ast.For(ast.Name(name), source, body, []):
                return self._for(node, name, source, body)
            case ast.Break() | ast.Continue() if self.scope.loops:
                return [tree.BreakStmt(isinstance(node, ast.Break))]
            case ast.Return() if not self.scope.prefix:
                return [self._return(node)]
            case ast.Expr(ast.Yield(ast.expr() as value)) if not self.scope.prefix:
                return [tree.YieldStmt(self._result(value, yields=True))]
            case ast.Expr(ast.Call() as call):
                done = self.action(call)
                return [tree.ExprStmt(self.call_value(call))] if done is None else done
            case ast.Expr():
                raise self.error(node, "This line works something out and does nothing with it. Is == meant as =?")
            case ast.While():
                raise self.error(node, 'A loop must have an end in sight. Use "for step in range(N)" and "break".')
        raise self.error(node, f'Rules cannot use "{ast.unparse(node).splitlines()[0][:60]}" here.')

    def _assign(self, target: ast.expr, source: ast.expr, value: tree.Expr) -> tree.Statement:
        vocabulary = self.vocabulary
        if value.type == NOTHING:
            raise self.error(source, f'"{ast.unparse(source)}" gives no value.')
        if isinstance(target, ast.Name) and not (self.scope.in_library and target.id in self.vocabulary.library_state):
            if target.id in vocabulary.rulings and not self.scope.in_library:
                raise self.error(target, f'"{target.id}" is a ruling. Give this variable another name.')
            return tree.AssignStmt(self.scope.set(target, target.id, value.type), value)
        if isinstance(target, ast.Attribute) and target.attr in vocabulary.conditions:
            name = target.attr
            raise self.error(target, f'"{name}" is a condition: use give(foe, "{name}") or lift(foe, "{name}").')
        stored = self.value(target) if isinstance(target, ast.Attribute | ast.Subscript | ast.Name) else None
        if not isinstance(stored, tree.StateExpr):
            raise self.error(target, f'"{ast.unparse(target)}" cannot change during a fight.')
        if stored.region == vocabulary.health and not self.scope.in_library:
            raise self.error(target, f"Change {stored.region} with hurt(foe, N) or heal(foe, N), which see a fall.")
        self.symbols.changed.add(stored.region)
        return tree.StoreStmt(stored.region, stored.index, self.fits(source, value, stored.type))

    def _if(self, node: ast.If) -> tree.Statement:
        before, outcomes = self.scope.certain, list[set[str]]()

        def branch(body: list[ast.stmt]) -> list[tree.Statement]:
            self.scope.certain = set(before)
            block = self.block(body)
            if not _leaves(block):
                outcomes.append(self.scope.certain)
            self.scope.certain = before
            return block

        def arm(node: ast.If) -> tree.IfStmt:
            return tree.IfStmt(self.test(node.test), [*self.traits_tested(node.test), *branch(node.body)])

        whole = last = arm(node)
        while following := next_elif(node):
            node, later = following, arm(following)
            last.otherwise, last = [later], later
        last.otherwise = branch(node.orelse)
        self.scope.certain = set.intersection(*outcomes) if outcomes else before
        return whole

    def _for(self, node: ast.For, name: str, source: ast.expr, body: list[ast.stmt]) -> list[tree.Statement]:
        def loop(over: tuple[tree.Expr, tree.Expr] | tree.CallExpr | None, type: ValueType) -> tree.LoopStmt:
            return self.scope.loop(lambda: tree.LoopStmt(self.scope.set(node, name, type), over, self.block(body)))

        match source:
            case ast.Call(ast.Name("range")):
                counted = loop(self.ends_of_range(source), NUMBER)
                counted.place = None if self.scope.in_library else self.scope.place(node)
                return [counted]
            case ast.Call(ast.Name("_seats")) if self.scope.in_library:
                return [loop(None, FIGHTER)]
        value = self.any_call(source) if isinstance(source, ast.Call) else self.value(source)
        if isinstance(value, tree.CallExpr) and value.function.yields:
            return [loop(value, value.type)]
        if value.type.kind not in (ValueKind.FACES, ValueKind.ROWS):
            raise self.error(node, 'A "for" goes over range(N), foes(me), rolled dice or a list of rows.')
        return self._for_each_in_list(node, name, value, body)

    def _for_each_in_list(
        self, node: ast.For, name: str, value: tree.Expr, body: list[ast.stmt]
    ) -> list[tree.Statement]:
        held = tree.LocalExpr(value.type, self.scope.new_variable())
        index = tree.LocalExpr(NUMBER, self.scope.new_variable())
        if value.type.kind is ValueKind.FACES:
            count, item = compute("faces", held), compute("face", held, index, place=self.scope.place(node))
        else:
            count, item = row_count(held), nth_row(self.vocabulary, held, index)

        def make() -> tree.LoopStmt:
            named = tree.AssignStmt(self.scope.set(node, name, item.type), item)
            return tree.LoopStmt(index.name, (number(0), count), [named, *self.block(body)])

        return [tree.AssignStmt(held.name, value), self.scope.loop(make)]

    def _return(self, node: ast.Return) -> tree.Statement:
        if node.value is None:
            self._bare_return = node
            return tree.ReturnStmt(None)
        return tree.ReturnStmt(self._result(node.value, yields=False))

    def _result(self, node: ast.expr, yields: bool) -> tree.Expr:
        function = self.scope.function
        value = self.value(node)
        if value.type == NOTHING:
            raise self.error(node, f'"{ast.unparse(node)}" gives no value.')
        is_first = function.result == NOTHING
        merged = value.type if is_first else common_type(function.result, value.type)
        if merged is None or (not is_first and function.yields != yields):
            raise self.error(node, f"{function.name} gives {function.result} elsewhere, and {value.type} here.")
        function.result, function.yields = merged, yields
        return value


def _leaves(block: list[tree.Statement]) -> bool:
    """Whether nothing after the block can be reached through it."""
    return any(
        isinstance(statement, tree.ReturnStmt | tree.BreakStmt)
        or (isinstance(statement, tree.IfStmt) and _every_branch_leaves(statement))
        for statement in block
    )


def _every_branch_leaves(node: tree.IfStmt) -> bool:
    arms = node.arms()
    return all(_leaves(arm.then) for arm in arms) and _leaves(arms[-1].otherwise)
