"""Checks give, lift and giver, and calls the library's rules for conditions once for each that a game declares."""

import ast

from quintain.compiler.check import tree
from quintain.compiler.check.calls import BuiltInActions, BuiltInValues
from quintain.compiler.check.choices import ChoiceChecker
from quintain.compiler.check.expressions import excerpt
from quintain.compiler.check.tree import NO, YES, compute, number, retyped
from quintain.compiler.types import NUMBER, YES_NO
from quintain.errors import QuintainError


class ConditionChecker(ChoiceChecker):
    """Adds conditions. The library's functions are given a condition's name, and so are made anew for each."""

    def built_in_values(self) -> BuiltInValues:
        return super().built_in_values() | {"giver": self._giver, "_setting": self._setting, "_rule": self._rule}

    def built_in_actions(self) -> BuiltInActions:
        return super().built_in_actions() | {"give": self._give, "lift": self._lift, "_expire": self._expire}

    def _condition(self, given: dict[str, ast.expr]) -> tuple[tree.Expr, str]:
        return self.fighter(given["who"]), self.named(given["condition"], "condition", self.vocabulary.conditions)

    def _give(self, node: ast.Call) -> list[tree.Statement]:
        given = self.arguments(node, ["who", "condition"], ["by", "value", "rounds"])
        who, name = self._condition(given)
        condition = self.vocabulary.conditions[name]
        if "value" in given and not condition.has_value:
            raise self.error(node, f'"{name}" has no value. For one, put takes = "amount" beside it in game.toml.')
        source: tree.Expr = tree.NOBODY
        if "by" in given:
            if self.value(given["by"]).type == NUMBER:
                raise self.error(node, f"Say what the number is: value={excerpt(given['by'])}, or rounds=.")
            source = self.fighter(given["by"])
            self.symbols.changed |= {f"_source {name}", f"_gave {name}"}
        elif any(ending.startswith("source") for ending in condition.ends):
            raise self.error(node, f'When "{name}" ends depends on who gave it. Add by=me.')
        value = self.number(given["value"]) if "value" in given else number(1)
        rounds = (
            compute("max", self.number(given["rounds"]), number(0)) if "rounds" in given else number(condition.rounds)
        )
        if "rounds" in given:
            self.symbols.changed.add(f"_turns_left {name}")
        return [tree.ExprStmt(self.library_call("_give", who, self.word(name), retyped(source, NUMBER), value, rounds))]

    def _lift(self, node: ast.Call) -> list[tree.Statement]:
        who, name = self._condition(self.arguments(node, ["who", "condition"]))
        return [tree.ExprStmt(self.library_call("_lift", who, self.word(name)))]

    def _giver(self, node: ast.Call) -> tree.Expr:
        who, name = self._condition(self.arguments(node, ["who", "condition"]))
        return self.library_call("_giver", who, self.word(name))

    def _setting(self, node: ast.Call) -> tree.Expr:
        """`_setting(condition, "fades")` is that key of its declaration; a way to stack or to end gives a yes or no."""
        condition, key = self.vocabulary.conditions[self.text(node.args[0])], self.text(node.args[1])
        if key in ("most", "fades", "rounds"):
            return number(getattr(condition, key))
        ends = {*condition.ends, *(["source"] if any(end.startswith("source") for end in condition.ends) else [])}
        return YES if key in (*ends, condition.stacks) or getattr(condition, key, None) else NO

    def _rule(self, node: ast.Call) -> tree.Expr:
        """`_rule(who, condition, "save")` runs that text of its declaration, with its bearer as `me`."""
        name, key = self.text(node.args[1]), self.text(node.args[2])
        source = getattr(self.vocabulary.conditions[name], key)
        definition = self.symbols.embedded(f"{key} of {name}", ["me"], source, gives_value=key == "save")
        call = self.invoke(definition, [self.fighter(node.args[0])])
        if call.function.yields or (key == "save" and call.type != YES_NO):
            raise QuintainError(f"The {key} of {name} cannot give {call.type}.", source.place)
        return call

    def _expire(self, node: ast.Call) -> list[tree.Statement]:
        """All that conditions do at a moment of a fighter's: its own, and those that it gave."""
        who, moment = self.fighter(node.args[0]), self.text(node.args[1])
        statements: list[tree.Statement] = []
        for name, condition in self.vocabulary.conditions.items():
            if condition.rounds >= 0:
                self.symbols.changed.add(f"_turns_left {name}")
            if moment != "falls":
                # The test is folded away unless the condition can have a length, so most conditions cost nothing.
                is_timed = tree.OptionExpr(YES_NO, f"_keeps _turns_left {name}")
                acts = moment in condition.ends or condition.fades or condition.save or condition.each_turn
                call = self.library_call(f"_at_{moment}", who, self.word(name))
                statements.append(tree.IfStmt(YES if acts else is_timed, [tree.ExprStmt(call)]))
            if f"source_{moment}" in condition.ends:
                statements.append(tree.ExprStmt(self.library_call("_take_back", who, self.word(name))))
        return statements
