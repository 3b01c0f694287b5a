"""Checks the statements of one function."""

import ast
from collections.abc import Mapping

from quintain.compiler.check import tree
from quintain.compiler.check.expressions import RESULTS, excerpt
from quintain.compiler.check.intrinsics import IntrinsicChecker
from quintain.compiler.check.tree import YES, number
from quintain.compiler.source import is_docstring, next_elif
from quintain.compiler.types import NOTHING, ValueKind, common_type, row_type
from quintain.compiler.vocabulary import ROW_NUMBER
from quintain.formats import counted


class StatementChecker(IntrinsicChecker):
    """Adds statements, and so checks the whole language."""

    _bare_return: ast.Return | None = None
    _counted_faces: Mapping[str, list[int]] = {}

    def function_body(self, syntax: ast.FunctionDef) -> None:
        function = self.scope.function
        if not self.scope.in_library and "roll_each" not in self.symbols.definitions:
            self._counted_faces = self.only_counted(syntax)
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
            case ast.Assign([ast.Name(name) as target], ast.Call() as roll) if name in self._counted_faces:
                return [self._assign(target, roll, self.counted_roll(roll, self._counted_faces[name]))]
            case ast.Assign([ast.Tuple(targets)], value):
                return self._unpack(targets, value)
            case ast.Assign([target], value):
                return [self._assign(target, value, self.value(value))]
            case ast.AugAssign(target, operator, operand):
                current = self.number(target)
                if not tree.is_pure(current):
                    raise self.error(node, "Give this fighter or key a name first, then change its field.")
                result = self.arithmetic(node, operator, current, self.number(operand))
                return [self._assign(target, target, self.within_limit(node, result))]
            case ast.If():
                return self._if(node)
            case ast.For(ast.Name(name), source, body, []):
                return self._for(node, name, source, body)
            case ast.While(test, body, []):
                place = self.scope.place(node)
                return [self.scope.loop(lambda: tree.WhileStmt(self.test(test), self.block(body), place))]
            case ast.Break() | ast.Continue() if self.scope.loops:
                self.scope.breaks += [set(self.scope.certain)] if isinstance(node, ast.Break) else []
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
        raise self.error(node, f'Rules cannot use "{ast.unparse(node).splitlines()[0][:60]}" here.')

    def _assign(self, target: ast.expr, source: ast.expr, value: tree.Expr) -> tree.Statement:
        vocabulary, in_library = self.vocabulary, self.scope.in_library
        if value.type == NOTHING:
            raise self.error(source, f'"{ast.unparse(source)}" gives no value.')
        if isinstance(target, ast.Name) and not (in_library and target.id in vocabulary.library_state):
            if target.id in vocabulary.rulings and not in_library:
                raise self.error(target, f'"{target.id}" is a ruling. Give this variable another name.')
            return tree.AssignStmt(self.scope.set(target, target.id, value.type), value)
        if isinstance(target, ast.Attribute) and target.attr in vocabulary.conditions:
            name = target.attr
            raise self.error(target, f'"{name}" is a condition: use give(foe, "{name}") or lift(foe, "{name}").')
        stored = self._stored_at(target)
        if not isinstance(stored, tree.StateExpr) or stored.part != "now":
            raise self.error(target, f'"{ast.unparse(target)}" cannot change during a fight.')
        if stored.region.removesuffix("[]") == vocabulary.health and not in_library:
            given = "foe, N, at=ENTRY" if vocabulary.health in vocabulary.entries else "foe, N"
            message = f"Change {vocabulary.health} with hurt({given}) or heal({given}), which see a fall."
            raise self.error(target, message)
        if not stored.region.startswith("_"):
            self.symbols.changed.add(stored.region)
        if stored.type.kind is ValueKind.ROW_NUMBER:
            value = self.field_value(self.fits(source, value, row_type(stored.type.table)), ROW_NUMBER)
        else:
            value = self.fits(source, value, stored.type)
        return tree.StoreStmt(stored.region, stored.index, value, stored.entry)

    def _stored_at(self, target: ast.expr) -> tree.Expr | None:
        match target:
            case ast.Attribute(owner, name) if (whose := self.value(owner)).type.kind is not ValueKind.ROW:
                return self.stored_attribute(target, whose, name)
            case ast.Subscript():
                return self.stored_subscript(target)
        return self.value(target) if isinstance(target, ast.Attribute | ast.Name) else None

    def _unpack(self, targets: list[ast.expr], source: ast.expr) -> list[tree.Statement]:
        value = self.value(source)
        if len(value.type.parts) != len(targets):
            gives = counted(len(value.type.parts), "value") if value.type.parts else value.type
            raise self.error(source, f'"{excerpt(source)}" gives {gives}, for {counted(len(targets), "name")}.')
        held = [self.scope.hold(tree.StateExpr(type, RESULTS, number(at))) for at, type in enumerate(value.type.parts)]
        assigned = [self._assign(target, source, part) for target, (_, part) in zip(targets, held, strict=True)]
        return [tree.ExprStmt(value), *(statement for statement, _ in held), *assigned]

    def _if(self, node: ast.If) -> list[tree.Statement]:
        match node.test:
            case ast.Call(ast.Name("_own" | "_setting" | "_health_has_entries")) if self.scope.in_library:
                # What a game has no use for need not even make sense in it.
                return self.block(node.body if self.test(node.test) == YES else node.orelse)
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
        return [whole]

    def _for(self, node: ast.For, name: str, source: ast.expr, body: list[ast.stmt]) -> list[tree.Statement]:
        if isinstance(source, ast.ListComp | ast.GeneratorExp):
            raise self.error(node, 'Go over the plain list, and put the "if" inside the loop.')
        return self.for_each(
            source, lambda item: [tree.AssignStmt(self.scope.set(node, name, item.type), item), *self.block(body)]
        )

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
        or (isinstance(statement, tree.WhileStmt) and statement.is_endless)
        or (isinstance(statement, tree.IfStmt) and _every_branch_leaves(statement))
        for statement in block
    )


def _every_branch_leaves(node: tree.IfStmt) -> bool:
    arms = node.arms()
    return all(_leaves(arm.then) for arm in arms) and _leaves(arms[-1].otherwise)
