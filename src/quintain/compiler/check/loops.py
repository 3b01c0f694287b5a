"""Checks whatever goes over a list: `for`, comprehensions, and sum, len, any, all, min and max."""

import ast
from collections.abc import Callable
from copy import copy
from functools import reduce

from quintain import limits
from quintain.compiler.check import tree
from quintain.compiler.check.calls import BuiltInValues, CallChecker
from quintain.compiler.check.expressions import excerpt, row_count
from quintain.compiler.check.tree import NO, YES, all_of, any_of, compute, number, test_of
from quintain.compiler.types import FACES, FIGHTER, NUMBER, YES_NO, ValueKind, ValueType, common_type, word_type

LoopBody = Callable[[tree.Expr], list[tree.Statement]]  # given the item, which it may use only once and first
_LISTS = ValueKind.FACES, ValueKind.ROWS, ValueKind.ENTRIES, ValueKind.WORDS
_NOT_A_LIST = 'A "for" goes over range(N), foes(me), rolled dice or a list of rows.'


class LoopChecker(CallChecker):
    """Adds the lists that rules can go over. No list is ever built: each becomes a loop where it is used."""

    def built_in_values(self) -> BuiltInValues:
        folds = dict.fromkeys(("sum", "any", "all", "min", "max"), self._folded)
        return super().built_in_values() | folds | {"len": self._length}

    def for_each(self, source: ast.expr, body: LoopBody) -> list[tree.Statement]:
        match source:
            case ast.ListComp(element, clauses) | ast.GeneratorExp(element, clauses):
                outside = copy(self.scope)

                def use_element() -> list[tree.Statement]:
                    item = self.value(element)
                    with self.scope.names_of(outside):
                        return body(item)

                return self._comprehension(clauses, use_element)
            case ast.Call(ast.Name("range")):
                return self._over_range(source, body)
            case ast.Call(ast.Name("_seats")) if self.scope.in_library:
                return [self.loop(None, FIGHTER, body)]
            case ast.Name(name) if not self.scope.known(name) and name in self.vocabulary.base_tables:
                if name not in self.vocabulary.shared:
                    raise self.error(source, f"To go over all of a table, put shared = true under [tables.{name}].")
                rows = number(1), number(len(self.vocabulary.shared[name].names) + 1)
                return [self.loop(rows, NUMBER, lambda at: body(self.shared_row(name, at)))]
        if (values := self.elements(source)) is not None:
            type, held = self.type_of_all(source, values), [self.scope.hold(value) for value in values]
            items = [value for _, value in held]
            loop = self.counted(number(len(items)), lambda at: body(tree.nth_of(items, at, type)))
            return [*(statement for statement, _ in held), loop]
        value = self.any_call(source) if isinstance(source, ast.Call) else self.collection(source)
        if isinstance(value, tree.CallExpr) and value.function.yields:
            return [self.loop(value, value.type, body)]
        keep, kept = self.scope.hold(value)
        return [keep, self._over_value(source, kept, body)]

    def loop(
        self, over: tuple[tree.Expr, tree.Expr] | tree.CallExpr | None, type: ValueType, body: LoopBody
    ) -> tree.LoopStmt:
        def make() -> tree.LoopStmt:
            item = tree.LocalExpr(type, self.scope.new_variable())
            statements = body(item)
            match statements:
                case [tree.AssignStmt(name, value), *rest] if value is item and not name.startswith("#"):
                    return tree.LoopStmt(name, over, rest)
            return tree.LoopStmt(item.name, over, statements)

        return self.scope.loop(make)

    def counted(self, turns: tree.Expr, body: LoopBody) -> tree.LoopStmt:
        return self.loop((number(0), turns), NUMBER, body)

    def ends_of_range(self, node: ast.Call) -> tuple[tree.Expr, tree.Expr]:
        if not 1 <= len(node.args) <= 2 or node.keywords:
            raise self.error(node, "Write range(COUNT), or range(FIRST, LAST + 1).")
        ends = [self.number(end) for end in node.args]
        return (ends[0], ends[1]) if len(ends) == 2 else (number(0), ends[0])

    def _over_range(self, node: ast.Call, body: LoopBody) -> list[tree.Statement]:
        place, before = self.scope.place(node), []
        if len(node.args) == 3:
            step = self._step(node.args[2])
            keep, start = self.scope.hold(self.number(node.args[0]))
            short = compute("div", compute("sub", start, self.number(node.args[1])), step, place=place)
            turns, before = compute("sub", number(0), short), [keep]
            loop = self.counted(turns, lambda at: body(compute("add", start, compute("mul", at, step))))
        else:
            loop = self.loop(self.ends_of_range(node), NUMBER, body)
        loop.place = None if self.scope.in_library else place
        return [*before, loop]

    def _step(self, node: ast.expr) -> tree.Expr:
        match node:
            case ast.Constant(int(step)) if step:
                return number(step)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(step))) if step:
                return number(-step)
        raise self.error(node, "The step of a range is a plain number other than 0, as in range(3, 0, -1).")

    def _over_value(self, node: ast.expr, listed: tree.Expr, body: LoopBody) -> tree.Statement:
        place, type = self.scope.place(node), listed.type
        match type.kind:
            case ValueKind.FACES:
                return self.counted(compute("faces", listed), lambda at: body(compute("face", listed, at, place=place)))
            case ValueKind.ROWS:
                return self.counted(row_count(listed), lambda at: body(self.nth_row(listed, at)))
            case ValueKind.ENTRIES:
                size = number(len(self.vocabulary.entries[type.table].keys))
                return self.counted(size, lambda at: body(self.as_read(self.entry(listed, at))))
            case ValueKind.WORDS:
                words, each = [self.word(word) for word in type.options], word_type(*type.options)
                return self.counted(
                    number(len(words)),
                    lambda at: [tree.IfStmt(test_of("bit", listed, at), body(tree.nth_of(words, at, each)))],
                )
        raise self.error(node, _NOT_A_LIST)

    def _comprehension(
        self, clauses: list[ast.comprehension], inner: Callable[[], list[tree.Statement]]
    ) -> list[tree.Statement]:
        if not clauses:
            return inner()
        clause = clauses[0]
        if not isinstance(clause.target, ast.Name) or clause.is_async:
            raise self.error(clause.target, 'Put one name after "for".')
        name = clause.target.id

        def body(item: tree.Expr) -> list[tree.Statement]:
            with self.scope.own_name(name):
                named = tree.AssignStmt(self.scope.set(clause.target, name, item.type), item)
                test = all_of([self.test(test) for test in clause.ifs])
                return [named, tree.IfStmt(test, self._comprehension(clauses[1:], inner))]

        return self.for_each(clause.iter, body)

    def fold(self, source: ast.expr, start: tree.Expr, step: Callable[[tree.Expr, tree.Expr], tree.Expr]) -> tree.Expr:
        """The value after `step(so_far, item)` for each item."""
        begin, so_far = self.scope.hold(start)

        def body(item: tree.Expr) -> list[tree.Statement]:
            keep, held = self.scope.hold(item)
            return [keep, self.scope.change(so_far, step(so_far, held))]

        return tree.BlockExpr(start.type, [begin, *self.for_each(source, body)], so_far)

    def plain_words(self, container: ast.expr) -> tree.Expr | None:
        is_table = isinstance(container, ast.Name) and container.id in self.vocabulary.shared
        if isinstance(container, ast.ListComp | ast.GeneratorExp) or is_table:
            return None
        value = self.any_call(container) if isinstance(container, ast.Call) else self.value(container)
        return value if value.type.kind is ValueKind.WORDS and tree.is_pure(value) else None

    def is_among(self, node: ast.expr, item: tree.Expr, container: ast.expr) -> tree.Expr:
        if not isinstance(container, ast.ListComp | ast.GeneratorExp | ast.Call | ast.Name):
            listed = self.collection(container)
            if listed.type.kind not in _LISTS:
                raise self.error(node, f'"in" needs a list on its right, and is given {listed.type}.')
        keep, held = self.scope.hold(item)
        found = self.fold(container, NO, lambda so_far, one: any_of([so_far, self.equal(node, one, held)]))
        return tree.BlockExpr(YES_NO, [keep], found)

    def _folded(self, node: ast.Call) -> tree.Expr:
        name = ast.unparse(node.func)
        if name in ("min", "max") and len(node.args) != 1:
            if not 2 <= len(node.args) <= 50 or node.keywords:
                raise self.error(node, f"{name} takes from 2 to 50 numbers.")
            return reduce(lambda one, other: compute(name, one, other), map(self.number, node.args))
        source = self.only(node)
        if name in ("any", "all"):
            join, start = (any_of, NO) if name == "any" else (all_of, YES)
            return self.fold(source, start, lambda so_far, one: join([so_far, self.truth(source, one)]))

        def step(so_far: tree.Expr, item: tree.Expr) -> tree.Expr:
            if common_type(item.type, NUMBER) != NUMBER:
                raise self.error(node, f"{name} takes numbers, and is given {item.type}.")
            return (
                self.within_limit(node, compute("add", so_far, item)) if name == "sum" else compute(name, so_far, item)
            )

        if name == "sum":
            return self.fold(source, number(0), step)
        beyond = number((limits.VALUE + 1) * (1 if name == "min" else -1))
        first, later = self.scope.once(self.fold(source, beyond, step))
        return compute("pick", test_of("eq", first, beyond), number(0), later)

    def _length(self, node: ast.Call) -> tree.Expr:
        source = self.only(node)
        is_value = isinstance(source, ast.Attribute) or (isinstance(source, ast.Name) and self.scope.known(source.id))
        if is_value:
            value = self.of_kind(source, *_LISTS)
            if value.type.kind is ValueKind.ENTRIES and self.is_pool(value.type.table):
                return self.library_call("_cards_left", value)
            if value.type.kind in (ValueKind.FACES, ValueKind.ROWS):
                return compute("faces", value) if value.type == FACES else row_count(value)
        return self.fold(source, number(0), lambda so_far, _: compute("add", so_far, number(1)))

    def deck(self, node: ast.expr, value: tree.Expr) -> tree.Expr:
        name = value.type.table
        if value.type.kind is not ValueKind.ENTRIES or not self.is_pool(name):
            raise self.error(node, f'"{excerpt(node)}" is not a deck: a pool that has per = "TABLE", or per = N.')
        return value
