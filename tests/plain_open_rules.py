"""The slow twin of the library: an open pack's fights and days, run by Python itself as the manual describes."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace

from plain_rules import Fighter, PlainRun
from random_open_packs import SPELLS

LIFETIMES = ["fight", "short rest", "long rest", "restore", "always"]
STANCES = ["high", "low", "wide"]
_SYMBOLS = {"boon": [[], ["hit"], ["hit", "star"]], "bane": [["miss"], []]}
_FALLS = {"down": "falls", "fled": "flees"}


class FightOverError(Exception):
    pass


class TurnOverError(Exception):
    pass


class Entries:
    def __init__(self, most):
        self.most, self.levels = most, dict(most)

    def __getitem__(self, key):
        return self.levels[getattr(key, "name", key)]

    def __setitem__(self, key, level):
        self.levels[getattr(key, "name", key)] += level - self[key]

    def __iter__(self):
        return (self[key] for key in self.most)


class Spell:
    def __init__(self, run, name="", power=0, kind=None, effect="", cost=""):
        self.name, self.power, self.kind = name, power, kind
        self.effect = lambda me, foe: exec(effect, run.names, {"this": self, "me": me, "foe": foe})  # noqa: S102
        self.cost = lambda me: eval(cost or "0", {"this": self, "me": me}) + 0  # noqa: S307

    def __bool__(self):
        return bool(self.name)

    def __eq__(self, other):
        return self.name == getattr(other, "name", other)

    def __hash__(self):
        return hash(self.name)


class Spells(list):
    def __getitem__(self, name):
        return next(spell for spell in self if spell == name)


@dataclass
class Condition:
    value: int
    turns: float  # how many of its bearer's turns have still to start
    source: object = None


class Owner:
    """`starts` gives each value as it is at first, with how long a change to it lasts."""

    def put_back(self, after):
        for name, (value, lasts) in self.starts().items():
            if LIFETIMES.index(lasts) <= LIFETIMES.index(after):
                setattr(self, name, value)


class Side(Owner):
    front = 0

    def starts(self):
        return {
            "morale": (2, "long rest"),
            "leader": (None, "fight"),
            "signs": (Entries({"high": 1, "low": 1}), "fight"),
        }


class Fight(Owner):
    def starts(self):
        return {"omen": (0, "always"), "pile": (Entries({1: 1, 2: 1}), "fight")}


class OpenFighter(Owner):
    poise = Fighter.poise

    def __init__(self, run, described, side):
        plain = Fighter(described)
        self.weapon, self.spares, self.guard, self.pins = plain.weapon, plain.spares, plain.guard, plain.pins
        self.run, self.described, self.side, self.way, self.hunts = run, described, side, "standing", False
        self.known, self.marked, self.conditions = [run.spells[name] for name in described.known], Counter(), {}
        self.put_back("always")

    def starts(self):
        return {
            "parts": (
                Entries(dict.fromkeys([1, 2][: 1 + self.run.pack.has_entries], self.described.health)),
                "restore",
            ),
            "grit": (2, "restore"),
            "deck": (Entries({name: row["power"] % 3 for name, row in SPELLS.items()}), "restore"),
            "slots": (Entries({1: 0, 2: 1, 3: 2}), "short rest"),
            "last": (Spell(self.run), "long rest"),
            "scars": (Entries(dict.fromkeys(SPELLS, 0)), "always"),
            "aim": (Entries(dict.fromkeys(STANCES, 0)), "fight"),
            "rival": (None, "fight"),
            "rage": (0, "fight"),
        }

    def put_back(self, after):
        held = {name: value for name, value in vars(self).items() if isinstance(value, Entries)}
        super().put_back(after)
        # A loop that is going over some entries must see them change.
        for name, entries in held.items():
            entries.levels = getattr(self, name).levels
            setattr(self, name, entries)
        for name, keys in self.run.pack.conditions.items():
            if LIFETIMES.index(keys.get("lasts", "fight")) <= LIFETIMES.index(after):
                self.conditions.pop(name, None)
                if value := getattr(self.described, name, 0):
                    self.conditions[name] = Condition(value, keys.get("rounds", float("inf")))

    def __getattr__(self, condition):
        if condition not in self.run.pack.conditions:
            raise AttributeError(condition)
        return self.conditions[condition].value + 0 if condition in self.conditions else 0

    def __str__(self):
        return self.described.name

    @property
    def health(self):
        return sum(self.parts)

    @property
    def is_present(self):
        return self.way in ("standing", "down")


class OpenRun(PlainRun):
    """A run of attacks, a fight or a day, between as many of the pack's fighters as there are `sides`."""

    def __init__(self, pack, code, face, distance, sides=(0, 1)):
        self.pack, self.face, self.start = pack, face, distance
        self.spells = Spells(Spell(self, name, **row) for name, row in pack.spells.items())
        self.sides, self.fight = [Side(), Side()], Fight()
        for owner in (*self.sides, self.fight):
            owner.put_back("always")
        self.fighters = [OpenFighter(self, one, self.sides[at]) for one, at in zip(pack.fighters, sides, strict=False)]
        self.pair, self.measures, self.said, self.steps = self.fighters[:2], {"damage": 0, "points": 0}, [], []
        self.can_fall = self.is_fighting = self.has_new_fall = False
        self.acting, self.hooks_under_way, self.round = None, 0, 0
        self.names = self._names() | {"spells": self.spells, "stances": STANCES, "fight": self.fight, "nobody": None}
        self.names |= {"len": self.length, "min": _or_0(min), "max": _or_0(max)}
        exec(code, self.names)  # noqa: S102 (only text that these tests wrote)
        self._take_places()

    # A day, a fight and a turn

    def play(self, rounds, day=(), joins=()):
        """Who won. `steps` is left with each step's result, rounds, healths and ways."""
        self.can_fall, self.is_day = True, bool(day)
        for step, kind in enumerate(day or ["fight"]):
            for who, joins_at in zip(self.fighters, joins, strict=False):
                if who.side is self.sides[1]:
                    who.way = "standing" if joins_at == step else "absent"
            self._take_places()
            self.round = 0
            result = self._fight(rounds) if kind == "fight" else self._rest(kind)
            self.steps.append((result, self.round, [(who.health, who.way) for who in self.fighters]))
            if result or not day:
                return result
            if kind == "fight":
                self._after_fight()
        return 0

    def round_number(self):
        return self.round

    def _hook(self, name, *arguments):
        return name in self.names and self.names[name](*arguments)

    def _own(self, *hooks):
        return any(name in self.names for name in hooks)

    def _party(self):
        return (who for who in self.fighters if who.side is self.sides[0] and who.is_present)

    def _rest(self, kind):
        for who in self._party():
            who.put_back(kind)
            self.names.get(kind.replace(" ", "_"), self.restore if kind == "long rest" else bool)(who)
        for owner in (*self.sides, self.fight):
            owner.put_back(kind)
        return 0

    def _after_fight(self):
        self._hook("fight_end")
        for who in self.fighters:
            who.way, who.marked = "standing" if who.way == "fled" else who.way, Counter()
        for owner in (*self._party(), *self.sides, self.fight):
            owner.put_back("fight")

    def _fight(self, rounds):
        self.is_fighting, order = True, []
        try:
            self._hook("fight_start")
            if self.is_day:
                self._judge()
            for self.round in range(1, rounds + 1):
                self._hook("round_start")
                order = self._ranked([] if self.pack.initiative == "every_round" else order)
                self._turns([who for _, who in order])
                self._hook("round_end")
                if self._own("defeated", "victorious"):
                    self._judge()
        except FightOverError as over:
            return over.args[0]
        finally:
            self.is_fighting, self.has_new_fall, self.acting = False, False, None
        return 2

    def _ranked(self, order):
        is_once, is_duel = self.pack.initiative == "once", len(self.fighters) == 2 and not self.is_day
        down_too = self._own("turn_while_down") or (self.is_day and is_once)
        for who in self.fighters:
            if not (is_duel or self.standing(who) or (down_too and who.is_present)):
                for moment in () if is_once or who.way == "absent" else ("turn_start", "turn_end"):
                    self._expire(who, moment)
            elif all(who is not other for _, other in order):
                rank = self.names["initiative"](who)
                ties = sum(other == rank for other, _ in order)
                behind = sum(other >= rank for other, _ in order)
                order.insert(behind - (self.face(ties + 1) - 1 if ties else 0), (rank, who))
        return order

    def _turns(self, order):
        for place, me in enumerate(order):
            if all(who.side is not me.side for who in order[:place]):
                self._hook("side_start", me.side)
            self._expire(me, "turn_start")
            if self.standing(me):
                self.acting = me
                with suppress(TurnOverError):
                    self.names["turn"](me)
                self.acting = None
            elif me.way == "down":
                self._hook("turn_while_down", me)
            self._expire(me, "turn_end")
            if self._own("on_fall", "defeated", "victorious"):
                self._judge()
            if all(who.side is not me.side for who in order[place + 1 :]):
                self._hook("side_end", me.side)

    def _judge(self):
        def loses(side):
            is_defeated = self.names["defeated"](side) if self._own("defeated") else not list(self.members(side))
            return is_defeated or self._hook("victorious", self.other_side(side))

        a, b = map(loses, self.sides)
        if (a or b) and self.is_fighting:
            raise FightOverError(2 if a and b else int(bool(a)))

    # Health and falls

    def _react(self, hook, *arguments):
        self.hooks_under_way += 1
        try:
            self._hook(hook, *arguments)
        finally:
            self.hooks_under_way -= 1

    def _act_on_falls(self):
        if self.has_new_fall and not self.hooks_under_way:
            self.has_new_fall = False
            if self._own("on_fall", "defeated", "victorious"):
                self._judge()
            if self.acting and not self.standing(self.acting):
                raise TurnOverError

    def hurt(self, who, amount, at=1, by=None):
        if amount > 0:
            self.measures["damage"] += amount * (who is self.pair[1])
            excess = max(0, amount - who.health)
            who.parts[at] = max(0, who.parts[at] - amount)
            if who.health == 0 and who.is_present and self._own("at_zero"):
                self._react("at_zero", who, excess)
                self._act_on_falls()
            elif who.health == 0 and self.standing(who):
                self.fall(who)

    def heal(self, who, amount, at=1):
        if amount > 0 and (who.is_present if self._own("on_heal") else self.standing(who)):
            who.parts[at] = min(who.described.health, who.parts[at] + amount)
            self._react("on_heal", who, amount)
            self._act_on_falls()

    def fall(self, who, way="down"):
        was, judges = who.way, self._own("on_fall", "defeated", "victorious")
        if not self.can_fall or not who.is_present or was == way:
            return
        self.said.append(f"{who} {_FALLS.get(way, f'is {way}')}.")
        who.way = way
        if was == "standing":
            self._find_fronts()
            if self.is_fighting and not judges and not list(self.members(who.side)):
                raise FightOverError(1 - self.sides.index(who.side))
            self._expire(who, "falls")
            self._react("on_fall", who)
        self.has_new_fall |= was == "standing" or self._own("defeated", "victorious")
        self._act_on_falls()

    def revive(self, who, health=1):
        if who.way not in ("standing", "absent"):
            for part in who.parts.most:
                who.parts[part] = max(who.parts[part], min(who.described.health, health))
            self.said.append(f"{who} gets up.")
            self._stand_up(who)

    def restore(self, who):
        if who.is_present:
            who.put_back("restore")
            if who.way == "down":
                self._stand_up(who)

    def _stand_up(self, who):
        if list(self.foes(who)):
            who.back += max(0, 1 - self.gap(who))
        who.way = "standing"
        self._find_fronts()

    def standing(self, who):
        return who.way == "standing"

    def status(self, who):
        return who.way

    def tally(self, measure, amount, by=None):
        super().tally(measure, amount)

    # Conditions

    def give(self, who, name, by=None, value=1, rounds=None):
        keys, old = self.pack.conditions[name], who.conditions.get(name)
        stacks, turns = old and keys.get("stacks"), rounds or keys.get("rounds", float("inf"))
        if value <= 0 or stacks == "ignore" or (stacks == "highest" and value < old.value):
            return
        if stacks == "add":
            value, turns = value + old.value, max(turns, old.turns) if "takes" in keys else turns + old.turns
        elif stacks == "highest" and value == old.value:
            turns = max(turns, old.turns)
        who.conditions[name] = Condition(min(value, keys.get("max", 1)), turns, by)

    def lift(self, who, name):
        who.conditions.pop(name, None)

    def giver(self, who, name):
        return (name in who.conditions and who.conditions[name].source) or who

    def _expire(self, me, moment):
        for name, keys in self.pack.conditions.items():
            own = me.conditions.get(name)
            if own and moment == "turn_start":
                own.turns = max(0, own.turns - 1)
                if me.is_present:
                    exec(keys.get("each_turn", ""), self.names, {"me": me})  # noqa: S102
            elif own and moment == "turn_end":
                own.value -= keys.get("fades", 0)
                is_over = own.value <= 0 or own.turns == 0 or moment in keys["ends"]
                if is_over or (me.is_present and eval(keys.get("save", "0"), self.names, {"me": me})):  # noqa: S307
                    self.lift(me, name)
            if moment == "turn_start" and moment in keys["ends"]:
                self.lift(me, name)
            for who in self.fighters if f"source_{moment}" in keys["ends"] else ():
                if name in who.conditions and who.conditions[name].source is me:
                    self.lift(who, name)

    # The line

    def _take_places(self):
        for who in self.fighters:
            who.back = self.start * self.sides.index(who.side) + who.described.behind * self.can_fall
        self._find_fronts()

    def _find_fronts(self):
        for side in self.sides:
            side.front = min((who.back for who in self.members(side)), default=side.front)

    def distance(self, one, other):
        return abs(one.back - other.back if one.side is other.side else one.back + other.back)

    def gap(self, me):
        return me.back + self.other_side(me.side).front

    def push(self, who, steps):
        self._move(who, -max(0, steps))

    def approach(self, me, nearest, farthest, speed):
        self._move(me, self.clamp(self.gap(me) - nearest, -speed, speed))

    def _move(self, who, steps):
        if self.standing(who):
            who.back -= min(steps, self.gap(who) - 1)
            self._find_fronts()

    def other_side(self, side):
        return self.sides[1 - self.sides.index(side)]

    def everyone(self):
        return (who for who in self.fighters if self.standing(who))

    def roster(self, side):
        return (who for who in self.fighters if who.side is side and who.way != "absent")

    def members(self, side):
        return (who for who in self.everyone() if who.side is side)

    def party(self, me):
        return self.members(me.side)

    def foes(self, me):
        return self.members(self.other_side(me.side))

    def allies(self, me):
        return (who for who in self.party(me) if who is not me)

    def downed(self, me):
        return (who for who in self.roster(me.side) if who.way == "down")

    def everyone_near(self, centre, radius):
        return (who for who in self.everyone() if self.distance(who, centre) <= radius)

    def foes_near(self, me, centre, radius):
        return (who for who in self.everyone_near(centre, radius) if who.side is not me.side)

    def allies_near(self, me, centre, radius):
        return (who for who in self.everyone_near(centre, radius) if who.side is me.side and who is not me)

    # Chance and choice

    def length(self, items):
        return sum(items) if isinstance(items, Entries) else len(list(items))

    def draw(self, deck):
        cards = [card for card, copies in deck.levels.items() for _ in range(copies)]
        card = cards[self.roll(self.d(len(cards))) - 1]
        deck[card] -= 1
        return self.spells[card] if card in SPELLS else card

    def shuffle(self, deck):
        deck.levels = dict(deck.most)

    def roll_symbols(self, label, **dice):
        rolled = [(_SYMBOLS[die], self.roll_each(self.d(len(_SYMBOLS[die])), times=n)) for die, n in dice.items()]
        shown = [symbol for faces, kept in rolled for face in kept for symbol in faces[face - 1]]
        return SimpleNamespace(**{symbol: shown.count(symbol) for symbol in ("hit", "miss", "star")})

    def choose(self, who, choice, options=(True, False), usual=None, *, me, foe):
        if choice not in ("use", "patient", "mark"):
            return super().choose(who, choice, options, usual, me=me, foe=foe)
        pins = [pin[1:3] for pin in who.pins if pin[0] == choice and eval(pin[3] or "True", {"rage": me.rage})]  # noqa: S307
        offered = [option for option in options if option]
        barred = [who if option == "self" else option for bars, option in pins if bars]
        opened = [option for option in offered if option not in barred]
        wanted = [*(option for bars, option in pins if not bars), usual]
        found = [self._picked(who, rule, opened) for rule in wanted]
        for seen, option in enumerate(opened, start=1):
            for at, rule in enumerate(wanted):
                if rule == "random" and (seen == 1 or self.face(seen) == 1):
                    found[at] = option
        return next(option for option in (*found, *opened, *offered) if option)

    def _picked(self, who, rule, opened):
        ranks = {
            "nearest": lambda one: self.distance(who, one),
            "farthest": lambda one: -self.distance(who, one),
            "weakest": lambda one: one.health,
            "strongest": lambda one: -one.health,
            "most_hurt": lambda one: Fraction(one.health, sum(one.parts.most.values())),
        }
        if rule in ranks:
            return min(opened, key=ranks[rule], default=None)
        return next((option for option in opened if option == (who if rule == "self" else rule)), None)


def _or_0(fold):
    return lambda *items: fold(items[0] if len(items) == 1 else items, default=0)
