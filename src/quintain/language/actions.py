"""Checks the built-in calls that do something and give no value: at, require, say, tally, give and lift."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from quintain.errors import LimitError
from quintain.language import traits, tree
from quintain.language.calls import arguments
from quintain.language.kinds import FIGHTER, NUMBER, Kind, Type
from quintain.language.scope import Scope
from quintain.language.values import YES, both, compare, compute, number
from quintain.language.vocabulary import FIRST_TARGET

if TYPE_CHECKING:
    from quintain.language.expressions import Expressions

_SAYABLE = (Kind.NUMBER, Kind.YES_NO, Kind.WORD, Kind.DICE, Kind.FACES, Kind.FIGHTER, Kind.ROW)
_MOST_VALUES = 50
_IS_PARTY = compare("not", tree.Setting(NUMBER, "_two"))


def perform(
    check: Expressions, node: ast.Call, body: Callable[[Scope, list[ast.stmt]], list[tree.Statement]]
) -> list[tree.Statement] | None:
    """The statements for a built-in action, or None if the call is not one."""
    name = ast.unparse(node.func)
    if name in check.rules.definitions and not check.scope.built_in:
        return None
    if name == "at":
        point = check.named(arguments(check, node, ["point"])["point"], "point", check.vocabulary.points)
        return traits.attach(check, node, point, body)
    if name.startswith("_"):
        return _for_engine(check, node, name) if check.scope.built_in else None
    return _ACTIONS[name](check, node) if name in _ACTIONS else None


def _telling(check: Expressions, node: ast.expr, kind: tree.TopicKind) -> tree.Tell:
    parts: list[str | Type] = []
    values = []
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.FormattedValue):
            if part.format_spec or part.conversion != -1:
                raise check.scope.error(node, "Put only a value between the braces, with no format after it.")
            values.append(check.of_kind(part.value, *_SAYABLE))
            parts.append(values[-1].type)
        else:
            parts.append(check.text(part))
            if part is node and "{" in check.text(part):
                raise check.scope.error(node, 'Text with {values} in it needs an f before its quote: f"...".')
    if len(values) > _MOST_VALUES:
        raise LimitError(f"This message passes the limit of {_MOST_VALUES} values.", check.scope.place(node))
    return tree.Tell(tree.Topic(kind, "", tuple(parts), check.scope.place(node)), tuple(values))


def _require(check: Expressions, node: ast.Call) -> list[tree.Statement]:
    given = arguments(check, node, ["test", "message"])
    return [tree.If(check.test(given["test"]), [], [_telling(check, given["message"], "refusal")])]


def _say(check: Expressions, node: ast.Call) -> list[tree.Statement]:
    return [_telling(check, arguments(check, node, ["message"])["message"], "say")]


def _tally(check: Expressions, node: ast.Call) -> list[tree.Statement]:
    given = arguments(check, node, ["measure", "amount"])
    name = check.named(given["measure"], "measure", check.vocabulary.measures)
    return [tree.Tell(tree.Topic("tally", name), (check.number(given["amount"]),))]


def _give(check: Expressions, node: ast.Call) -> list[tree.Statement]:
    """A condition is held as 0 if absent, 1 if it has no source, and otherwise 2 more than its source."""
    given = arguments(check, node, ["who", "condition"], ["by"])
    who = check.fighter(given["who"])
    name = check.named(given["condition"], "condition", check.vocabulary.conditions)
    ends_by_source = any(ending.startswith("source") for ending in check.vocabulary.conditions[name])
    if "by" not in given:
        if ends_by_source:
            raise check.scope.error(node, f'When "{name}" ends depends on who gave it. Add by=me.')
        return [tree.Store(name, who, number(1))]
    source, later = check.scope.once(check.fighter(given["by"]))
    written: list[tree.Statement] = [tree.Store(name, who, compute("add", source, number(2)))]
    if ends_by_source:
        written.append(tree.If(_IS_PARTY, [tree.Store(f"_gave {name}", later, YES)]))
    return written


def _lift(check: Expressions, node: ast.Call) -> list[tree.Statement]:
    given = arguments(check, node, ["who", "condition"])
    name = check.named(given["condition"], "condition", check.vocabulary.conditions)
    return [tree.Store(name, check.fighter(given["who"]), number(0))]


def _for_engine(check: Expressions, node: ast.Call, name: str) -> list[tree.Statement] | None:
    vocabulary = check.vocabulary
    match name:
        case "_signal_hurt" | "_signal_round" | "_signal_turn" | "_signal_end":
            return [tree.Signal(name, tuple(map(check.value, node.args)))]
        case "_leave":
            return [tree.Return(None, check.text(node.args[0]))]
        case "_tally_first":
            return [tree.Tell(tree.Topic("tally", FIRST_TARGET), (check.number(node.args[0]),))]
        case "_tally_hurt":
            amount = check.number(node.args[0])
            return [tree.Tell(tree.Topic("tally", measure), (amount,)) for measure in vocabulary.hurt_measures]
        case "_expire":
            return _expiry(check, check.fighter(node.args[0]), check.text(node.args[1]))
        case "_swap_state":
            return _swap_state(check, check.fighter(node.args[0]))
    return None


def _expiry(check: Expressions, who: tree.Value, moment: str) -> list[tree.Statement]:
    """Lifts the conditions that end at this moment of a fighter's: its own, and those that it gave."""
    written: list[tree.Statement] = []
    for name, endings in check.vocabulary.conditions.items():
        if moment in endings:
            written.append(tree.Store(name, who, number(0)))
        if f"source_{moment}" in endings:
            other = tree.Local(FIGHTER, check.scope.new_variable())
            is_mine = compare("eq", tree.Stored(NUMBER, name, other), compute("add", who, number(2)))
            search = tree.Loop(other.name, None, [tree.If(is_mine, [tree.Store(name, other, number(0))])])
            # In a party, remembering who gave nothing spares a search of everyone on every turn.
            gave_none = both(_IS_PARTY, compare("not", tree.Stored(NUMBER, f"_gave {name}", who)))
            written.append(tree.If(gave_none, [], [search, tree.Store(f"_gave {name}", who, number(0))]))
    return written


def _swap_state(check: Expressions, who: tree.Value) -> list[tree.Statement]:
    written: list[tree.Statement] = []
    for name in check.vocabulary.stays_with_weapon:
        check.rules.changed.add(name)
        held = tree.Local(NUMBER, check.scope.new_variable())
        written += [
            tree.Assign(held.name, tree.Stored(NUMBER, name, who)),
            tree.Store(name, who, tree.Stored(NUMBER, f"_stowed {name}", who)),
            tree.Store(f"_stowed {name}", who, held),
        ]
    return written


_ACTIONS = {"require": _require, "say": _say, "tally": _tally, "give": _give, "lift": _lift}
