"""Checks the built-in calls that do something and give no value: at, require, say, tally, hurt and heal."""

import ast
from collections.abc import Iterable

from quintain.compiler.check import tree
from quintain.compiler.check.calls import BuiltInActions
from quintain.compiler.check.conditions import ConditionChecker
from quintain.compiler.check.tree import compute, number, test_of
from quintain.compiler.types import NUMBER, YES_NO, Message, MessageKind, ValueKind, ValueType
from quintain.errors import LimitError

_UNSAYABLE = (
    ValueKind.WORDS,
    ValueKind.ROWS,
    ValueKind.RULE,
    ValueKind.ENTRIES,
    ValueKind.FIGHT,
    ValueKind.TUPLE,
    ValueKind.NOTHING,
)
_SAYABLE = tuple(kind for kind in ValueKind if kind not in _UNSAYABLE)
_MOST_VALUES = 50
DETAILED = tree.OptionExpr(YES_NO, "_detailed")


class ActionChecker(ConditionChecker):
    """Adds the built-in calls that do something, and give no value."""

    def built_in_actions(self) -> BuiltInActions:
        own = {"at": self._at, "require": self._require, "say": self._say, "tally": self._tally}
        return super().built_in_actions() | own | dict.fromkeys(("hurt", "heal"), self._hurt_or_heal)

    def action(self, node: ast.Call) -> list[tree.Statement] | None:
        """The statements for a built-in action, or None if the call is not one."""
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if not self.scope.in_library and (name in self.symbols.definitions or name.startswith("_")):
            return None
        check = self.built_in_actions().get(name)
        return check(node) if check else None

    def _hurt_or_heal(self, node: ast.Call) -> list[tree.Statement]:
        name, health = ast.unparse(node.func), self.vocabulary.health
        has_entries = health in self.vocabulary.entries
        if has_entries and len(node.args) + len(node.keywords) == 2:
            raise self.error(node, f"{health} has entries, so say which, as in {name}(foe, 3, at=where).")
        given = self.arguments(
            node, ["who", "amount", *(["at"] if has_entries else [])], ["by"] if name == "hurt" else []
        )
        values = [self.fighter(given["who"]), self.number(given["amount"])]
        values.append(self.entry_number(given["at"], health) if has_entries else number(0))
        if "by" in given:
            return [tree.ExprStmt(self.library_call("_hurt_by", *values, self.fighter(given["by"])))]
        return [tree.ExprStmt(self.library_call(f"_{name}", *values))]

    def _at(self, node: ast.Call) -> list[tree.Statement]:
        point = self.named(self.arguments(node, ["point"])["point"], "point", self.vocabulary.points)
        return self.traits_at(node, point)

    def _message(self, node: ast.expr, kind: MessageKind) -> tree.MessageStmt:
        parts: list[str | ValueType] = []
        values = []
        for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
            if isinstance(part, ast.FormattedValue):
                if part.format_spec or part.conversion != -1:
                    raise self.error(node, "Put only a value between the braces, with no format after it.")
                values.append(self.of_kind(part.value, *_SAYABLE))
                parts.append(values[-1].type)
            else:
                parts.append(self.text(part))
                if part is node and "{" in self.text(part):
                    raise self.error(node, 'Text with {values} in it needs an f before its quote: f"...".')
        if len(values) > _MOST_VALUES:
            raise LimitError(f"This message passes the limit of {_MOST_VALUES} values.", self.scope.place(node))
        return tree.MessageStmt(Message(kind, "", tuple(parts), self.scope.place(node)), tuple(values))

    def _require(self, node: ast.Call) -> list[tree.Statement]:
        given = self.arguments(node, ["test", "message"])
        return [tree.IfStmt(self.test(given["test"]), [], [self._message(given["message"], "refusal")])]

    def _say(self, node: ast.Call) -> list[tree.Statement]:
        return [self._message(self.arguments(node, ["message"])["message"], "say")]

    def _tally(self, node: ast.Call) -> list[tree.Statement]:
        given = self.arguments(node, ["measure", "amount"], ["by"])
        name = self.named(given["measure"], "measure", self.vocabulary.measures)
        amount, statements = self.number(given["amount"]), list[tree.Statement]()
        dealer: tree.Expr = tree.DealerExpr(NUMBER, None)
        if "by" in given or not tree.is_pure(amount):
            keep, amount = self.scope.hold(amount)
            statements.append(keep)
        if "by" in given:
            keep, dealer = self.scope.hold(self.fighter(given["by"]))
            statements.append(keep)
        return [*statements, tree.MessageStmt(Message("tally", name), (amount,)), self.credit([name], dealer, amount)]

    def credit(self, measures: Iterable[str], dealer: tree.Expr, amount: tree.Expr) -> tree.Statement:
        """Adds to a fighter's own measures, in a fight whose details are wanted."""
        keep, who = self.scope.hold(dealer)
        totals: list[tree.Statement] = [per_seat_total(f"measure {name}", who, amount) for name in measures]
        return tree.IfStmt(DETAILED, [keep, tree.IfStmt(test_of("le", number(0), who), totals)])


def per_seat_total(name: str, who: tree.Expr, amount: tree.Expr) -> tree.Statement:
    """Adds to a sum that is kept for each step of a day, and within that for each fighter."""
    size = compute("mul", tree.OptionExpr(NUMBER, "_steps"), tree.COUNT)
    index = compute("add", compute("mul", tree.StateExpr(NUMBER, "_step", number(0)), tree.COUNT), who)
    return tree.TotalStmt(name, size, index, amount)
