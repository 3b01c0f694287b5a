"""The library's party rules against their plain twin, on random parties with the same dice."""

from collections import Counter
from functools import cache
from random import Random
from textwrap import dedent

import pytest
from plain_parties import PlainParties, Soldier

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import EndRun, RollDice
from quintain.packs.files import Pack, PackLayer
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState

GAME = """
    format = 1
    name = "Probe"
    initiative = "{initiative}"
    [fields]
    health = {{ type = "pool", default = 5 }}
    {fields}
    [conditions]
    marked = {{ ends = ["source_falls"] }}
    """
# Every turn says all that it can see of the fight, so that the two logs differ as soon as anything does.
RULES = """
    def initiative(me):
        return me.quick + roll("d2")

    def turn(me):
        say(f"{round_number()}: {me} is {gap(me)} from {nearest_foe(me)}, marked {me.marked}")
        for ally in allies(me):
            say(f"ally {ally} at {distance(me, ally)}")
        for other in foes(me):
            say(f"foe {other} at {distance(me, other)}, room {has_room(me, other)}")
        say(f"moves {approach(me, me.least, me.reach, me.speed)}")
        for _ in range(me.blows):
            if can_reach(me, me.reach, me.melee, me.least):
                foe = pick_foe(me, me.reach, me.melee, me.least)
                if me.sweeps:
                    for other in sweep_from(me, foe, me.reach):
                        engage(me, other)
                        strike(me, other)
                else:
                    strike(me, foe)
        say(f"moves {move(me, me.lunge)}")

    def strike(me, foe):
        say(f"{me} strikes {foe}")
        give(foe, "marked", by=me)
        hurt(foe, roll("d3") - 1)
        push(foe, me.shove)
        hurt(me, foe.thorns)
    """
BY_SIDES = """
    def first_side_leads():
        return roll("d2") == 1
    """
RANGES = {
    "quick": (0, 2),
    "speed": (0, 4),
    "least": (1, 1, 1, 2),
    "blows": (1, 1, 2, 3),
    "sweeps": (0, 0, 1),
    "shove": (0, 0, 0, 2),
    "lunge": (0, 0, 0, -2, 3),
    "thorns": (0, 0, 0, 1),
}


class Probe(PlainParties):
    def initiative(self, me):
        return me.quick + self.roll(2)

    def first_side_leads(self):
        return self.roll(2) == 1

    def turn(self, me):
        say, marked = self.said.append, yes_or_no(me.marked_by)
        say(f"{self.round}: {me.name} is {self.gap(me)} from {self.nearest_foe(me).name}, marked {marked}")
        for ally in self.allies(me):
            say(f"ally {ally.name} at {self.distance(me, ally)}")
        for other in self.foes(me):
            say(f"foe {other.name} at {self.distance(me, other)}, room {yes_or_no(self.has_room(me, other))}")
        say(f"moves {self.approach(me, me.least, me.reach, me.speed)}")
        for _ in range(me.blows):
            if self.open_foes(me, me.reach, me.melee, me.least):
                foe = self.pick_foe(me, me.reach, me.melee, me.least)
                for other in self.sweep_from(me, foe, me.reach) if me.sweeps else [foe]:
                    if me.sweeps:
                        self.engage(me, other)
                    self.strike(me, other)
        say(f"moves {self.move(me, me.lunge)}")

    def strike(self, me, foe):
        self.said.append(f"{me.name} strikes {foe.name}")
        foe.marked_by = me
        self.hurt(foe, self.roll(3) - 1)
        self.move(foe, -me.shove)
        self.hurt(me, foe.thorns)


def yes_or_no(value):
    return "yes" if value else "no"


@cache
def probe_game(by_sides, every_round):
    fields = "\n".join(f"{name} = {{}}" for name in (*RANGES, "reach", "melee"))
    declared = dedent(GAME).format(initiative="every_round" if every_round else "once", fields=fields)
    rules = dedent(RULES) + (dedent(BY_SIDES) if by_sides else "")
    return load_game(Pack((PackLayer("probe", (("game.toml", declared.encode()), ("probe.rules", rules.encode()))),)))


def random_soldier(random, seat, side):
    numbers = {name: random.choice(values) for name, values in RANGES.items()}
    numbers["reach"] = numbers["least"] + random.choice((0, 0, 1, 5))
    numbers["melee"] = random.choice((0, 1, numbers["reach"], numbers["reach"]))
    focus = random.choice(("nearest", "nearest", "weakest", "random"))
    return Soldier(f"S{seat}", side, random.randint(1, 7), focus, numbers)


def description(soldier):
    numbers = ", ".join(f"{name}={value}" for name, value in soldier.numbers.items())
    return f"{soldier.name}: health={soldier.health}, focus={soldier.focus}, {numbers}"


def stepped(game, soldiers, terms, mode, dice):
    scenario = Scenario(
        game, [make_fighter(game, description(one)) for one in soldiers], [one.side for one in soldiers], terms
    )
    state, said = FightState(interpreter_for(game.rules, scenario.compile_options(mode, narrated=True)), scenario), []
    while True:
        said += [scenario.narrator.sentence(*note) for note in state.take_messages() if note[0].kind == "say"]
        if isinstance(state.step, EndRun):
            return ("a", "b", "draw")[state.operands[0]], said, state.column("health")
        is_roll = isinstance(state.step, RollDice)
        state.apply(state.throw(lambda sides: dice.randint(1, sides)).value if is_roll else 0)


def both_ways(seed, by_sides, every_round, mode, sizes):
    random, dice = Random(seed), Random(seed)
    sides = [side for side, size in enumerate(sizes) for _ in range(size)]
    soldiers = [random_soldier(random, seat, side) for seat, side in enumerate(sides)]
    terms = FightOptions(
        random.randint(1, 9), random.choice((None, None, "a", "b")), random.randint(1, 9), random.randint(1, 3)
    )
    got = stepped(probe_game(by_sides, every_round), soldiers, terms, mode, Random(seed))
    options = terms.distance, terms.frontage, terms.rounds, terms.first, by_sides, every_round
    twin = Probe(soldiers, lambda sides: dice.randint(1, sides), *options)
    return got, (twin.fight(), twin.said, [one.health for one in soldiers])


@pytest.mark.parametrize("mode", [RunMode.SAMPLE, RunMode.TABLE])
@pytest.mark.parametrize("every_round", [False, True])
@pytest.mark.parametrize("by_sides", [False, True])
def test_random_parties_fight_as_the_plain_rules_say(by_sides, every_round, mode):
    winners = Counter()
    for sizes in (1, 1), (1, 4), (3, 2), (5, 4), (2, 7):
        for seed in range(30):
            got, wanted = both_ways(seed, by_sides, every_round, mode, sizes)
            assert got == wanted, f"seed {seed}, {sizes[0]} against {sizes[1]}"
            winners[got[0]] += 1
    assert min(winners[end] for end in ("a", "b", "draw")) >= 10
