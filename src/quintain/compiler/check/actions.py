"""Checks the built-in calls that do something and give no value: at, require, say, tally, give and lift."""

import ast

from quintain.compiler.check import tree
from quintain.compiler.check.calls import ACTIONS, CallChecker
from quintain.compiler.check.tree import YES, both, compute, number, test_of
from quintain.compiler.types import FIGHTER, NUMBER, Message, MessageKind, ValueKind, ValueType
from quintain.compiler.vocabulary import FIRST_TARGET
from quintain.errors import LimitError

_SAYABLE = tuple(kind for kind in ValueKind if kind not in (ValueKind.WORDS, ValueKind.ROWS, ValueKind.NOTHING))
_MOST_VALUES = 50
_IS_PARTY = test_of("not", tree.OptionExpr(NUMBER, "_is_duel"))


class ActionChecker(CallChecker):
    """Adds the built-in calls that do something, and give no value."""

    def action(self, node: ast.Call) -> list[tree.Statement] | None:
        """The statements for a built-in action, or None if the call is not one."""
        name = ast.unparse(node.func)
        if name in self.symbols.definitions and not self.scope.in_library:
            return None
        if name.startswith("_"):
            return self._library_action(node, name) if self.scope.in_library else None
        checks = {"at": self._at, "require": self._require, "say": self._say, "tally": self._tally}
        checks |= {"give": self._give, "lift": self._lift}
        return checks[name](node) if name in ACTIONS else None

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
        given = self.arguments(node, ["measure", "amount"])
        name = self.named(given["measure"], "measure", self.vocabulary.measures)
        return [tree.MessageStmt(Message("tally", name), (self.number(given["amount"]),))]

    def _give(self, node: ast.Call) -> list[tree.Statement]:
        """A condition is held as 0 if absent, 1 if it has no source, and otherwise 2 more than its source."""
        given = self.arguments(node, ["who", "condition"], ["by"])
        who = self.fighter(given["who"])
        name = self.named(given["condition"], "condition", self.vocabulary.conditions)
        ends_by_source = any(ending.startswith("source") for ending in self.vocabulary.conditions[name])
        if "by" not in given:
            if ends_by_source:
                raise self.error(node, f'When "{name}" ends depends on who gave it. Add by=me.')
            return [tree.StoreStmt(name, who, number(1))]
        source, later = self.scope.once(self.fighter(given["by"]))
        statements: list[tree.Statement] = [tree.StoreStmt(name, who, compute("add", source, number(2)))]
        if ends_by_source:
            statements.append(tree.IfStmt(_IS_PARTY, [tree.StoreStmt(f"_gave {name}", later, YES)]))
        return statements

    def _lift(self, node: ast.Call) -> list[tree.Statement]:
        given = self.arguments(node, ["who", "condition"])
        name = self.named(given["condition"], "condition", self.vocabulary.conditions)
        return [tree.StoreStmt(name, self.fighter(given["who"]), number(0))]

    def _library_action(self, node: ast.Call, name: str) -> list[tree.Statement] | None:
        vocabulary = self.vocabulary
        match name:
            case "_signal_hurt" | "_signal_round" | "_signal_turn" | "_signal_end":
                return [tree.SignalStmt(name, tuple(map(self.value, node.args)))]
            case "_leave":
                return [tree.ReturnStmt(None, self.text(node.args[0]))]
            case "_tally_first":
                return [tree.MessageStmt(Message("tally", FIRST_TARGET), (self.number(node.args[0]),))]
            case "_tally_hurt":
                amount = self.number(node.args[0])
                return [tree.MessageStmt(Message("tally", measure), (amount,)) for measure in vocabulary.hurt_measures]
            case "_expire":
                return self._expiry(self.fighter(node.args[0]), self.text(node.args[1]))
            case "_swap_state":
                return self._swap_state(self.fighter(node.args[0]))
        return None

    def _expiry(self, who: tree.Expr, moment: str) -> list[tree.Statement]:
        """Lifts the conditions that end at this moment of a fighter's: its own, and those that it gave."""
        statements: list[tree.Statement] = []
        for name, endings in self.vocabulary.conditions.items():
            if moment in endings:
                statements.append(tree.StoreStmt(name, who, number(0)))
            if f"source_{moment}" in endings:
                other = tree.LocalExpr(FIGHTER, self.scope.new_variable())
                is_mine = test_of("eq", tree.StateExpr(NUMBER, name, other), compute("add", who, number(2)))
                lift_mine = tree.IfStmt(is_mine, [tree.StoreStmt(name, other, number(0))])
                search = tree.LoopStmt(other.name, None, [lift_mine])
                # In a party, remembering who gave nothing spares a search of everyone on every turn.
                gave_none = both(_IS_PARTY, test_of("not", tree.StateExpr(NUMBER, f"_gave {name}", who)))
                statements.append(tree.IfStmt(gave_none, [], [search, tree.StoreStmt(f"_gave {name}", who, number(0))]))
        return statements

    def _swap_state(self, who: tree.Expr) -> list[tree.Statement]:
        statements: list[tree.Statement] = []
        for name in self.vocabulary.stays_with_weapon:
            self.symbols.changed.add(name)
            held = tree.LocalExpr(NUMBER, self.scope.new_variable())
            statements += [
                tree.AssignStmt(held.name, tree.StateExpr(NUMBER, name, who)),
                tree.StoreStmt(name, who, tree.StateExpr(NUMBER, f"_stowed {name}", who)),
                tree.StoreStmt(f"_stowed {name}", who, held),
            ]
        return statements
