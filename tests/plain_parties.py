"""The slow twin of the party rules: order of turns, the line, frontage, targets and falling, as the manual gives them.

It shares no code or bookkeeping with the library: it keeps a place for each fighter, and searches everyone each time.
"""

from contextlib import suppress
from dataclasses import dataclass, field


class FightOverError(Exception):
    pass


class TurnOverError(Exception):
    pass


@dataclass(eq=False)
class Soldier:
    name: str
    side: int
    health: int
    focus: str
    numbers: dict
    place: int = 0
    attackers: set = field(default_factory=set)  # who have taken a place in its frontage this round
    latest_foe: object = None  # whom it last engaged this round
    marked_by: object = None

    def __getattr__(self, name):
        return self.numbers[name]


class PlainParties:
    """`roll(sides)` gives a face. `initiative`, `first_side_leads` and `turn` come from a subclass, as from a pack."""

    def __init__(self, soldiers, roll, distance, frontage, rounds, first, by_sides, every_round):
        self.soldiers, self.roll, self.frontage, self.rounds = soldiers, roll, frontage, rounds
        self.first, self.by_sides, self.every_round = first, by_sides, every_round
        self.said, self.round, self.active, self.winner = [], 0, None, "draw"
        for one in soldiers:
            one.place = distance * one.side

    def fight(self):
        with suppress(FightOverError):
            while self.round < self.rounds:
                self.round += 1
                for one in self.soldiers:
                    one.attackers, one.latest_foe = set(), None
                if self.round == 1 or self.every_round:
                    order = self.order_of_turns()
                for self.active in order:
                    if self.active.health > 0:
                        with suppress(TurnOverError):
                            self.turn(self.active)
        return self.winner

    def order_of_turns(self):
        if self.first or self.by_sides:
            a_leads = self.first == "a" if self.first else self.first_side_leads()
            return sorted(self.soldiers, key=lambda one: one.side, reverse=not a_leads)
        ranked = []
        for one in self.everyone():
            rank = self.initiative(one)
            higher = sum(other > rank for other, _ in ranked)
            ties = sum(other == rank for other, _ in ranked)
            passed = self.roll(ties + 1) - 1 if ties else 0
            ranked.insert(higher + ties - passed, (rank, one))
        return [one for _, one in ranked]

    def everyone(self):
        return [one for one in self.soldiers if one.health > 0]

    def foes(self, me):
        return [one for one in self.everyone() if one.side != me.side]

    def allies(self, me):
        return [one for one in self.everyone() if one.side == me.side and one is not me]

    def distance(self, one, other):
        return abs(one.place - other.place)

    def gap(self, me):
        return min(self.distance(me, foe) for foe in self.foes(me))

    def move(self, me, steps):
        closer = min(steps, self.gap(me) - 1)
        if me.health > 0:
            me.place += -closer if me.side else closer
        return closer

    def approach(self, me, nearest, farthest, speed):
        gap = self.gap(me)
        wanted = min(range(nearest, farthest + 1), key=lambda distance: abs(distance - gap))
        return self.move(me, max(-speed, min(speed, gap - wanted)))

    def has_room(self, me, foe):
        return me in foe.attackers or len(foe.attackers) < self.frontage

    def engage(self, me, foe):
        if me not in foe.attackers:
            foe.attackers.add(me)
            me.latest_foe = foe

    def open_foes(self, me, reach, melee, least):
        return [
            foe
            for foe in self.foes(me)
            if least <= self.distance(me, foe) <= reach and (self.distance(me, foe) > melee or self.has_room(me, foe))
        ]

    def nearest_foe(self, me):
        front_rank = [foe for foe in self.foes(me) if self.distance(me, foe) == self.gap(me)]
        return me.latest_foe if me.latest_foe in front_rank else min(front_rank, key=lambda foe: len(foe.attackers))

    def pick_foe(self, me, reach, melee, least):
        candidates, nearest = self.open_foes(me, reach, melee, least), self.nearest_foe(me)
        if not candidates or (me.focus == "nearest" and nearest in candidates):
            foe = nearest
        elif me.focus == "random":
            foe = candidates[self.roll(len(candidates)) - 1 if len(candidates) > 1 else 0]
        elif me.focus == "weakest":
            foe = min(candidates, key=lambda one: (one.health, len(one.attackers - {me})))
        else:
            foe = min(candidates, key=lambda one: (self.distance(me, one), len(one.attackers - {me})))
        if self.distance(me, foe) <= melee:
            self.engage(me, foe)
        return foe

    def sweep_from(self, me, foe, reach):
        others = [one for one in self.open_foes(me, reach, reach, 1) if one is not foe]
        return [foe, *sorted(others, key=lambda one: self.distance(me, one))][: self.frontage]

    def hurt(self, who, amount):
        if who.health <= 0:
            return
        who.health = max(0, who.health - amount)
        if who.health > 0:
            return
        self.said.append(f"{who.name} falls.")
        if not self.allies(who):
            self.winner = "ba"[who.side]
            raise FightOverError
        for one in self.soldiers:
            if one.marked_by is who:
                one.marked_by = None
        if who is self.active:
            raise TurnOverError
