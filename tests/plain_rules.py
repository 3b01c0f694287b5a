"""The slow twin of the compiler and the engine: a random pack's text, run by Python itself as the manual describes."""

import ast
from collections import Counter
from contextlib import suppress
from types import SimpleNamespace

from random_packs import LEVELS, WEAPONS

from quintain import limits
from quintain.errors import ForbiddenError
from quintain.rolls.notation import parse_dice
from quintain.rolls.options import RollOptions
from quintain.rolls.throwing import throw

ABSENT = SimpleNamespace(bonus=0)


class FellError(Exception):
    pass


class Rows(list):
    def __getitem__(self, index):
        return super().__getitem__(index) if 0 <= index < len(self) else ABSENT


class Levels:
    def __getitem__(self, key):
        return SimpleNamespace(bonus=LEVELS[max(start for start in LEVELS if start <= max(key, 0))])


class Fighter:
    def __init__(self, described):
        self.weapon = SimpleNamespace(**WEAPONS[described.weapon])
        self.spares = Rows(SimpleNamespace(**WEAPONS[name]) for name in described.spares)
        self.health = self.full_health = described.health
        self.guard, self.dazed, self.pins = described.guard, described.dazed, described.pins
        self.grit, self.rage, self.marked, self.hexed, self.hexer = 2, 0, Counter(), False, self

    @property
    def poise(self):
        return self.guard - self.grit


class WrittenOut(ast.NodeTransformer):
    """Writes in what Python does not do by itself: traits, the limit on values, and what a pin may read."""

    def __init__(self, traits):
        self.traits = traits

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("within_limit", ast.Load()), [self.generic_visit(node)], [])

    def visit_AugAssign(self, node):
        target, sign = ast.unparse(node.target), "+" if isinstance(node.op, ast.Add) else "-"
        return self.visit(ast.parse(f"{target} = {target} {sign} ({ast.unparse(node.value)})").body[0])

    def visit_Call(self, node):
        if ast.unparse(node.func) == "choose":
            node.keywords += [ast.keyword(name, ast.Name(name, ast.Load())) for name in ("me", "foe")]
        return self.generic_visit(node)

    def visit_Expr(self, node):
        if ast.unparse(node) != "at('hit')":
            return self.generic_visit(node)
        text = "".join(
            f"if (amount := {'foe' if side == 'defender' else 'me'}.weapon.{name}) and {when}:\n    {do}\n"
            for name, (side, when, do) in self.traits.items()
        )
        return self.visit(ast.parse(text)).body


def compiled(pack):
    tree = WrittenOut(pack.traits).visit(ast.parse(pack.rules))
    return compile(ast.fix_missing_locations(tree), "random.rules", "exec")


class PlainRun:
    """One run of attacks or one duel, between the pack's first two fighters. `face(sides)` gives each die."""

    def __init__(self, pack, code, face, distance):
        self.pack, self.face, self.distance = pack, face, distance
        self.pair = [Fighter(described) for described in pack.fighters[:2]]
        self.measures, self.said, self.is_duel = {"damage": 0, "points": 0}, [], False
        self.names = self._names()
        exec(code, self.names)  # noqa: S102 (only text that these tests wrote)

    def _names(self):
        methods = (name for name in dir(type(self)) if not name.startswith("_"))
        return {name: getattr(self, name) for name in methods} | {"levels": Levels()}

    def attacks(self, count):
        for _ in range(count):
            self.names["one_attack"](*self.pair)
        return self.measures

    def duel(self, rounds):
        """Who won (2 for a draw), both healths, and the last round."""
        self.is_duel, order = True, None
        with suppress(FellError):
            for number in range(1, rounds + 1):  # noqa: B007
                if order is None or self.pack.initiative == "every_round":
                    a, b = map(self.names["initiative"], self.pair)
                    order = self.pair if a > b or (a == b and self.face(2) == 1) else self.pair[::-1]
                for me in order:
                    for other in self.pair:
                        if other.hexer is me:
                            self.lift(other, "hexed")
                    self.names["turn"](me)
                    me.dazed = False
        healths = tuple(one.health for one in self.pair)
        return 1 - healths.index(0) if 0 in healths else 2, healths, number

    def within_limit(self, value):
        if abs(value) > limits.VALUE:
            raise OverflowError
        return value

    def depth(self, most):
        def limited(function):
            under_way = []

            def call(*arguments):
                if len(under_way) < most:
                    under_way.append(arguments)
                    try:
                        function(*arguments)
                    finally:
                        under_way.pop()

            return call

        return limited

    def d(self, sides):
        return f"d{sides}" if sides > 0 else "0"

    def roll(self, dice, **handling):
        return throw(parse_dice(dice), RollOptions(**handling), self.face).total

    def roll_each(self, dice, **handling):
        return throw(parse_dice(dice), RollOptions(**handling), self.face).kept

    def choose(self, who, choice, options=(True, False), usual=None, *, me, foe):
        opened = [option for option in options if not isinstance(options, dict) or options[option]]
        readings = {"guard": foe.guard, "rage": me.rage}
        pins = [pin[1:3] for pin in who.pins if pin[0] == choice and eval(pin[3] or "True", readings)]  # noqa: S307
        for bars, barred in pins:
            opened = [option for option in opened if not (bars and option == barred)] or opened
        wanted = [*(option for bars, option in pins if not bars), usual, opened[0]]
        return next(option for option in wanted if option in opened)

    def hurt(self, who, amount):
        self.measures["damage"] += max(amount, 0) * (who is self.pair[1])
        who.health = max(0, who.health - max(amount, 0))
        if self.is_duel and not who.health:
            raise FellError

    def heal(self, who, amount):
        who.health = min(who.full_health, who.health + max(amount, 0))

    def tally(self, measure, amount):
        self.measures[measure] += amount

    def say(self, text):
        self.said.append(text)

    def require(self, test, message):
        if not test:
            raise ForbiddenError(message)

    def give(self, who, condition, by=None):
        setattr(who, condition, True)
        who.hexer = by or who.hexer

    def lift(self, who, condition):
        who.hexed, who.hexer = False, who

    def giver(self, who, condition):
        return who.hexer

    def maximum(self, grit):
        return 2

    def clamp(self, value, low, high):
        return max(low, min(high, value))

    def divide_up(self, value, by):
        return value // by + (value % by != 0)

    def everyone(self):
        return self.pair

    def foes(self, me):
        return [one for one in self.pair if one is not me]

    def gap(self, me):
        return self.distance

    def push(self, who, steps):
        self.distance += max(0, steps)

    def approach(self, me, nearest, farthest, speed):
        self.distance = max(nearest, self.distance - speed)

    def can_reach(self, me, reach, melee):
        return self.distance <= reach

    def pick_foe(self, me, reach, melee):
        return self.foes(me)[0]
