"""Checks the calls that ask for chance: dice, dice with symbols, and decks."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce

from quintain.compiler.check import tree
from quintain.compiler.check.calls import BuiltInActions, BuiltInValues
from quintain.compiler.check.loops import LoopChecker
from quintain.compiler.check.tree import compute, number, retyped, test_of
from quintain.compiler.faces import FaceCounts
from quintain.compiler.source import parts_of
from quintain.compiler.types import DICE, FACES, FIGHTER, NUMBER, SIDE, Message, ValueKind, ValueType
from quintain.rolls.options import PLAIN_ROLL, RollOptions

_MOST_COUNTED_FACES = 6


class RollChecker(LoopChecker):
    """Adds roll, roll_each, roll_symbols, count, draw and shuffle."""

    def built_in_values(self) -> BuiltInValues:
        return super().built_in_values() | {
            "roll": self._roll,
            "roll_each": lambda node: self._roll(node, FACES),
            "roll_symbols": self._roll_symbols,
            "draw": self._draw,
            "d": lambda node: _die(self.number(self.only(node))),
            "dice": lambda node: self.dice(self.only(node)),
        }

    def built_in_actions(self) -> BuiltInActions:
        return super().built_in_actions() | {"shuffle": self._shuffle}

    def _roll(self, node: ast.Call, type: ValueType = NUMBER) -> tree.RollExpr:
        given = self.arguments(node, ["dice"], ["label", "by", *RollOptions._fields])
        dice = self.dice(given["dice"])
        options = {name: self.number(given[name]) for name in RollOptions._fields if name in given}
        if type == FACES and "count" in given:
            raise self.error(node, "roll_each gives the dice themselves, so it cannot count them. Use roll.")
        return self._rolled(node, given, type, dice, **options)

    def _rolled(
        self, node: ast.Call, given: dict[str, ast.expr], type: ValueType, dice: tree.Expr, **options: tree.Expr
    ) -> tree.RollExpr:
        self.scope.function.reads.add(tree.ASKS)
        me = self.scope.known("me")
        is_fighter = me and me.type.kind is ValueKind.FIGHTER
        roller = self.fighter(given["by"]) if "by" in given else me if me and is_fighter else number(-1)
        label = self.text(given["label"]) if "label" in given else ""
        settings = tuple(options.get(name, number(default)) for name, default in PLAIN_ROLL._asdict().items())
        return tree.RollExpr(type, dice, settings, roller, label, self.scope.place(node))

    def counted_roll(self, node: ast.Call, faces: Sequence[int]) -> tree.Expr:
        """A `roll_each` of which the rules only count these faces, and which so has far fewer outcomes."""
        symbols = tuple(map(str, faces))
        roll = self._roll(node, FACES)
        roll.type = ValueType(ValueKind.COUNTS, symbols)
        roll.counts = FaceCounts(symbols, tuple((face, (str(face),)) for face in faces))
        return roll

    def only_counted(self, syntax: ast.FunctionDef) -> dict[str, list[int]]:
        """The variables that only ever hold a `roll_each`, and are only used as `NAME.count(6)`; with those faces."""
        nodes: list[ast.AST] = [syntax]
        for node in nodes:
            nodes += parts_of(node)
        if not any(type(node) is ast.Name and node.id == "roll_each" for node in nodes):
            return {}
        counted: dict[str, list[int]] = defaultdict(list)
        uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
        uses.update(parameter.arg for parameter in syntax.args.args)
        for node in nodes:
            match node:
                case ast.Call(ast.Attribute(ast.Name(name), "count"), [ast.Constant(int(face))], []):
                    uses[name] -= 1
                    counted[name] += [] if face in counted[name] else [int(face)]
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name("roll_each"))):
                    uses[name] -= 1
        return {
            name: faces
            for name, faces in counted.items()
            if not uses[name] and len(faces) <= _MOST_COUNTED_FACES and not self._is_read_from_outside(name)
        }

    def _is_read_from_outside(self, name: str) -> bool:
        """By a trait at one of its points, or by a pin."""
        vocabulary = self.vocabulary
        texts = [source.text for choice in vocabulary.choices.values() for source in choice.reads.values()]
        names = {name for point in vocabulary.points.values() for name in (*point.reads, *point.changes)}
        return name in (*names, "weapon") or any(re.search(rf"(?<!\.)\b{name}\b", text) for text in texts)

    def call_part(self, node: ast.Call, owner: tree.Expr, name: str) -> tree.Expr:
        if name != "count" or owner.type.kind not in (ValueKind.FACES, ValueKind.COUNTS):
            return super().call_part(node, owner, name)
        face = self.number(self.only(node))
        if owner.type == FACES:
            return self.library_call("_count_faces", owner, face)
        if not (isinstance(face, tree.ConstantExpr) and str(face.number) in owner.type.options):
            raise self.error(node, f"These dice show symbols. Count one as in result.{owner.type.options[0]}.")
        return self.count_in(node, owner, str(face.number))

    def _roll_symbols(self, node: ast.Call) -> tree.Expr:
        dice = self.vocabulary.symbol_dice
        named = [keyword.arg for keyword in node.keywords if keyword.arg in dice]
        given = self.arguments(node, [], ["label", "by", *dice])
        if not named:
            raise self.error(node, "roll_symbols needs dice that [dice] declares, as in roll_symbols(boost=2).")
        symbols = tuple(dict.fromkeys(symbol for faces in dice.values() for face in faces for symbol in face))
        type, rolls = ValueType(ValueKind.COUNTS, symbols), list[tree.Expr]()
        for name in named:
            self.symbols.used.add(("die", name))
            roll = self._rolled(node, given, type, _die(number(len(dice[name]))), times=self.number(given[name]))
            roll.counts = FaceCounts(symbols, tuple(enumerate(dice[name], start=1)), name, len(named))
            rolls.append(roll)
        return reduce(lambda one, other: compute("add", one, other, type=type), rolls)

    def _draw(self, node: ast.Call) -> tree.Expr:
        """A die with a face for each card that is left says which one is taken."""
        given, scope = self.arguments(node, ["deck"], ["label", "by"]), self.scope
        keep_deck, deck = scope.hold(self.deck(given["deck"], self.value(given["deck"])))
        name = deck.type.table
        keep_left, left = scope.hold(self.library_call("_cards_left", deck))
        fault = (f"This rule draws from {name}, which is empty. Test len(...) first, or shuffle(...) it.",)
        empty = tree.MessageStmt(Message("fault", "", fault, scope.place(node)))
        roll = self._rolled(node, given, NUMBER, _die(left))
        roll.deck = name
        # The table finds the deck by who draws from it.
        if (owner := self.vocabulary.owners.get(name)) != "fight":
            roll.roller = self.library_call("_first_of", retyped(deck, SIDE)) if owner else retyped(deck, FIGHTER)
        keep_card, card = scope.hold(self.library_call("_take_card", deck, roll))
        key = self.key_of(name, card)
        statements = [keep_deck, keep_left, tree.IfStmt(test_of("le", left, number(0)), [empty]), keep_card]
        return tree.BlockExpr(key.type, statements, key)

    def _shuffle(self, node: ast.Call) -> list[tree.Statement]:
        source = self.only(node)
        return [tree.ExprStmt(self.library_call("_shuffle", self.deck(source, self.value(source))))]


def _die(sides: tree.Expr) -> tree.Expr:
    """A die whose size is worked out is held as minus its sides; written dice have positive numbers."""
    return compute("sub", number(0), compute("max", sides, number(0)), type=DICE)
