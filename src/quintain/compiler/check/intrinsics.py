"""Checks the calls that only the library can make, whose names start with `_`."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from quintain.compiler.check import tree
from quintain.compiler.check.actions import ActionChecker, per_seat_total
from quintain.compiler.check.calls import BuiltInActions, BuiltInValues
from quintain.compiler.check.records import CONDITION_PARTS
from quintain.compiler.check.tree import NO, YES, any_of, compute, number, retyped, test_of
from quintain.compiler.types import FIGHTER, NUMBER, SIDE, YES_NO, Message, word_type
from quintain.compiler.vocabulary import FIRST_FALLS, FIRST_TARGET, UNPINNED, Lifetime, entries_region

_RETYPINGS = {"_fighter": FIGHTER, "_index": NUMBER, "_as_side": SIDE}
_KEPT_ALL_DAY = ("_fallen", "_step", "_result")
_LIFETIMES: tuple[Lifetime | None, ...] = ("fight", "short rest", "long rest", None)  # each ends with any later one


class IntrinsicChecker(ActionChecker):
    """Adds what the library cannot say in the language of packs."""

    def built_in_values(self) -> BuiltInValues:
        return (
            super().built_in_values()
            | dict.fromkeys(_RETYPINGS, lambda node: retyped(self.value(node.args[0]), _RETYPINGS[self._name_of(node)]))
            | {
                "_as_way": lambda node: retyped(self.value(node.args[0]), word_type("standing", *self.vocabulary.ways)),
                "_checked": lambda node: compute("checked", self.number(node.args[0]), place=self.scope.place(node)),
                "_has_sidearm": lambda node: (
                    self.test(ast.Attribute(node.args[0], "carry")) if self.has_sidearms else NO
                ),
                "_is_pinned": self._is_pinned,
                "_own": lambda node: YES if any(self.symbols.replaces(self.text(one)) for one in node.args) else NO,
                "_under_way": lambda node: tree.UnderWayExpr(YES_NO, tuple(map(self.text, node.args))),
                "_health_has_entries": lambda _: YES if self.vocabulary.health in self.vocabulary.entries else NO,
                "_size": lambda node: number(
                    len(self.vocabulary.entries[self.collection(node.args[0]).type.table].keys)
                ),
            }
        )

    def built_in_actions(self) -> BuiltInActions:
        return (
            super().built_in_actions()
            | {f"_signal_{name}": self._signal for name in ("hurt", "heal", "round", "turn", "acted", "end")}
            | dict.fromkeys((FIRST_TARGET, FIRST_FALLS), lambda node: self._tallies(node, [self._name_of(node)]))
            | {
                "_leave": lambda node: [tree.ReturnStmt(None, self.text(node.args[0]))],
                "_tally_hurt": lambda node: self._tallies(node, self.vocabulary.hurt_measures),
                "_credit_hurt": self._credit_hurt,
                "_total": lambda node: [tree.TotalStmt(self.text(node.args[0]), *map(self.number, node.args[1:]))],
                "_total_fighter": self._total_fighter,
                "_swap_state": self._swap_state,
                "_reset": self._reset,
                "_reset_shared": self._reset_shared,
            }
        )

    def _name_of(self, node: ast.Call) -> str:
        return ast.unparse(node.func)

    def _is_pinned(self, node: ast.Call) -> tree.Expr:
        who, choice = self.fighter(node.args[0]), self.text(node.args[1])
        plain, listed = (tree.StateExpr(NUMBER, f"{part} {choice}", who) for part in ("_pin", "_pin_list"))
        return any_of([test_of("ne", plain, number(UNPINNED)), test_of("ne", listed, number(0))])

    def _signal(self, node: ast.Call) -> list[tree.Statement]:
        return [tree.SignalStmt(self._name_of(node).removeprefix("_signal_"), tuple(map(self.value, node.args)))]

    def _tallies(self, node: ast.Call, measures: Iterable[str]) -> list[tree.Statement]:
        return [tree.MessageStmt(Message("tally", name), (self.number(node.args[0]),)) for name in measures]

    def _credit_hurt(self, node: ast.Call) -> list[tree.Statement]:
        measures = self.vocabulary.hurt_measures if self.vocabulary.measures else [FIRST_TARGET]
        return [self.credit(measures, tree.DealerExpr(NUMBER, self.fighter(node.args[0])), self.number(node.args[1]))]

    def _total_fighter(self, node: ast.Call) -> list[tree.Statement]:
        """What a fighter has left of each pool, and how it has fallen. The second argument starts the totals' names."""
        vocabulary, who, lead = self.vocabulary, self.fighter(node.args[0]), self.text(node.args[1])
        levels = {vocabulary.health: self.field_value(who, vocabulary.health)}
        for name in filter(self.is_pool, vocabulary.lasts.keys() - vocabulary.owners.keys()):
            levels |= {column: self._stored(name, who, at) for at, column in enumerate(vocabulary.columns_of(name))}
        totals = [per_seat_total(f"{lead}pool {name}", who, level) for name, level in sorted(levels.items())]
        way = tree.StateExpr(NUMBER, "_fallen", who)
        return totals + [
            per_seat_total(f"{lead}end {one}", who, test_of("eq", way, self.word(one))) for one in vocabulary.ways
        ]

    def _stored(self, name: str, who: tree.Expr, entry: int | tree.Expr) -> tree.StateExpr:
        if name not in self.vocabulary.entries:
            return tree.StateExpr(NUMBER, name, who)
        return tree.StateExpr(NUMBER, entries_region(name), who, number(entry) if isinstance(entry, int) else entry)

    def _swap_state(self, node: ast.Call) -> list[tree.Statement]:
        who, statements = self.fighter(node.args[0]), list[tree.Statement]()
        for name in self.vocabulary.stays_with_weapon:
            self.symbols.changed.add(name)
            keep, held = self.scope.hold(tree.StateExpr(NUMBER, name, who))
            stowed = tree.StateExpr(NUMBER, f"_stowed {name}", who)
            statements += [keep, tree.StoreStmt(name, who, stowed), tree.StoreStmt(stowed.region, who, held)]
        return statements

    def _ending_with(self, node: ast.expr) -> list[str]:
        """The fields, state and conditions that last no longer than this. None is a rest that gives back everything."""
        over = _LIFETIMES[: _LIFETIMES.index(self.known_text(node)) + 1]
        return [name for name, lasts in self.vocabulary.lasts.items() if lasts in over]

    def _put_back(self, name: str, who: tree.Expr) -> list[tree.Statement]:
        """A pool to its maximum, and anything else to what was described."""
        vocabulary = self.vocabulary

        def put_back(entry: tree.Expr) -> list[tree.Statement]:
            stored = self._stored(name, who, entry)
            start = replace(stored, part="most" if self.is_pool(name) else "start")
            stowed = [tree.StoreStmt(f"_stowed {name}", who, start)] if name in vocabulary.stays_with_weapon else []
            return [tree.StoreStmt(stored.region, who, start, stored.entry), *stowed]

        parts = CONDITION_PARTS[:2] if name in vocabulary.conditions else ()
        cleared = [tree.StoreStmt(f"{part} {name}", who, number(0)) for part in parts]
        return [self.counted(number(len(vocabulary.columns_of(name))), put_back), *cleared]

    def _reset(self, node: ast.Call) -> list[tree.Statement]:
        who, vocabulary = self.fighter(node.args[0]), self.vocabulary
        own = [
            name for name in self._ending_with(node.args[1]) if name not in (*vocabulary.owners, *vocabulary.per_foe)
        ]
        return [statement for name in own for statement in self._put_back(name, who)]

    def _reset_shared(self, node: ast.Call) -> list[tree.Statement]:
        """The same for what is no one fighter's; and after a fight, for the library's own state."""
        vocabulary, names = self.vocabulary, self._ending_with(node.args[0])
        shared = [name for name in names if name in vocabulary.owners]
        statements = [one for name in shared for side in (0, 1) for one in self._put_back(name, number(side))]
        cleared = [name for name in names if name in vocabulary.per_foe]
        if self.known_text(node.args[0]) == "fight":
            cleared += [name for name in vocabulary.library_state if name not in _KEPT_ALL_DAY]
        return statements + [self._cleared(name) for name in cleared]

    def _cleared(self, region: str) -> tree.Statement:
        size = tree.OptionExpr(NUMBER, f"_keeps {region}")
        return self.counted(size, lambda at: [tree.StoreStmt(region, at, number(0))])
