"""Random packs in format 2 give the same answers, however their rules are run."""

import ast
import os
import re
from collections import Counter
from copy import copy
from fractions import Fraction
from functools import cache
from math import sqrt
from random import Random
from typing import get_args

import pytest
from plain_open_rules import OpenRun
from plain_rules import compiled
from random_open_packs import CLOSED_FORM, COMES_ROUND, HANDS, OpenPack
from taped import both_ways, totals_told

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import EndRun
from quintain.compiler.pipeline import compile_rules
from quintain.compiler.vocabulary import PICKING_RULES, ConditionEnd, Stacking
from quintain.lab.duel import solve
from quintain.library import standard_library
from quintain.packs.schema import ConditionSpec, DocumentedSpec
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import Interpreter, TooManyPositionsError
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.solvers.attacks import odds_of
from quintain.solvers.sampling import sampler_for
from tests.runtime.test_agreement import by_positions, every_way, interpreter_of, spreads

# For a longer search: QUINTAIN_SEEDS=100:1000
SEEDS = range(*map(int, os.environ.get("QUINTAIN_SEEDS", f"0:{HANDS + 1}").split(":")))
SAFE_SEEDS = [seed for seed in SEEDS if seed % 9 != 8]
FIGHTS = 4_000
ROUNDS = 4
FRAIL = "health=2"  # so that a short duel has winners
# The sides, the steps of a day, and the step at which each fighter comes.
DUEL = (0, 1), (), ()
PARTIES = (0, 0, 1, 1, 1), (), ()
DAY = (0, 0, 0, 1, 1), ("fight", "short rest", "long rest", "fight"), (0, 0, 0, 0, 3)
HARD_DAY = (0, 0, 0, 1, 1), ("fight", "fight", "short rest"), (0, 0, 0, 0, 1)


@cache
def pack_and_game(seed):
    pack = OpenPack(seed)
    return pack, pack.game()


@cache
def without_a_circle(seed):
    """The same pack, but for one loop that can come round, whose place a single roll takes."""
    pack = copy(pack_and_game(seed)[0])
    pack.rules = pack.rules.replace(COMES_ROUND, CLOSED_FORM)
    return (pack, pack.game()) if pack.comes_round else pack_and_game(seed)


def scenario_of(pack, game, meeting=DUEL, more="", **options):
    sides, day, joins = meeting
    fighters = [make_fighter(game, (str(described), more)) for described in pack.fighters[: len(sides)]]
    return Scenario(game, fighters, sides, FightOptions(distance=2, **options), day=day, joins=joins)


def meeting_of(seed):
    return [DAY, PARTIES, DUEL, HARD_DAY, DUEL][seed % 5]


def steps_told(totals, count):
    """Each step that was reached: its result, its rounds, and each fighter's health and way."""
    steps = []
    for step in range(sum(totals["result"])):
        seats = range(step * count, (step + 1) * count)
        ways = [[way for way in ("down", "fled", "dead", "bound") if totals[f"end {way}"][seat]] for seat in seats]
        healths = [totals["pool health"][seat] for seat in seats]
        rounds = totals["rounds"][step * (ROUNDS + 1) :].index(1)
        steps.append((totals["result"][step * 3 :].index(1), rounds, healths, ways))
    return steps


@pytest.mark.parametrize("seed", SEEDS)
def test_the_stepper_does_what_the_text_and_the_manual_say(seed):
    (pack, game), (sides, day, joins) = pack_and_game(seed), meeting_of(seed)
    code, scenario = compiled(pack), scenario_of(pack, game, (sides, day, joins), rounds=ROUNDS)
    detailed = seed % 3 > 0
    options = scenario.compile_options(RunMode.SAMPLE, narrated=True)._replace(detailed=detailed)
    interpreter = Interpreter(compile_rules(game.rules, options, scenario.inputs if detailed else None))

    def plain(random):
        run = OpenRun(pack, code, lambda sides: random.randint(1, sides), 2, sides)
        result = run.play(ROUNDS, day, joins)
        steps = [
            (won, rounds, [left for left, _ in ends], [[way] * (way not in ("standing", "absent")) for _, way in ends])
            for won, rounds, ends in run.steps
        ]
        return run.said, result, [who.health for who in run.fighters], detailed and steps

    def stepped(random):
        state = FightState(interpreter, scenario)
        while not isinstance(state.step, EndRun):
            state.apply(state.throw(lambda sides: random.randint(1, sides)).value)
        messages = state.take_messages()
        said = [scenario.narrator.sentence(message, values) for message, values in messages if message.kind == "say"]
        steps = detailed and steps_told(totals_told(state.program, messages), len(sides))
        return said, state.operands[0], state.column("health"), steps

    for dice in range(12):
        try:
            expected = plain(Random(dice))
        except (LookupError, AttributeError):
            # A fault in a value that nothing uses may pass unseen.
            if not pack.has_faults:
                raise
        else:
            assert stepped(Random(dice)) == expected, pack.rules


@pytest.mark.parametrize("seed", SEEDS)
def test_native_code_ends_and_adds_up_as_the_stepper_does_on_the_same_dice(seed):
    pack, game = pack_and_game(seed)
    more = f"hunts={seed % 2}, focus={Random(seed).choice(['nearest', 'weakest', 'random'])}"
    scenario = scenario_of(pack, game, meeting_of(seed + 2), more, rounds=ROUNDS, frontage=2)
    expected, found = both_ways(scenario, 10, specialised=seed % 3 < 2, detailed=seed % 4 < 3 and seed % 3 < 2)
    assert found == expected, pack.rules
    assert pack.has_faults or {ending[0] for ending in expected} <= {0, 1, 2}


@pytest.mark.parametrize("seed", SAFE_SEEDS)
def test_exact_odds_are_those_of_every_face(seed):
    exact = odds_of(scenario_of(*pack_and_game(seed)), idle_pins=True).measures
    exact = {name: {v: Fraction(w, one.total) for v, w in one.weights.items()} for name, one in exact.items()}
    pack, game = without_a_circle(seed)
    code, scenario = compiled(pack), scenario_of(pack, game)
    interpreter = interpreter_of(scenario, RunMode.ODDS, narrated=True, specialised=False)
    messages = interpreter.program.messages
    for name, spread in exact.items():

        def tallied(notes, ending, name=name):
            return sum(values[0] for message, values in notes if messages[message].name == name)

        assert by_positions(interpreter, scenario, tallied) == spread, pack.rules
    if ways := every_way(lambda face: OpenRun(pack, code, face, 2).attacks(1)):
        assert spreads(ways) == exact, pack.rules


@pytest.mark.parametrize("seed", SAFE_SEEDS)
def test_the_solver_and_the_sampler_agree_with_every_face(seed):
    for rounds in (2, 1):
        plain = scenario_of(*without_a_circle(seed), more=FRAIL, rounds=rounds)
        interpreter = interpreter_of(plain, RunMode.SAMPLE, narrated=True, specialised=True)
        try:
            exact = by_positions(interpreter, plain, lambda _, ending: ending[0] if ending else 0, most=3_000)
            break
        except TooManyPositionsError:
            if rounds == 1:
                pytest.skip("too many positions")
    (pack, game), chances = pack_and_game(seed), [float(exact[result]) for result in range(3)]
    scenario = scenario_of(pack, game, more=FRAIL, rounds=rounds)
    sampled = sampler_for(scenario, seed, FIGHTS, jobs=1).play_up_to(FIGHTS).results
    for count, chance in zip(sampled, chances, strict=True):
        assert abs(count - FIGHTS * chance) <= 5 * sqrt(FIGHTS * chance * (1 - chance)) + (0 < chance < 1), pack.rules
    solved = solve(scenario)[1]
    assert [*solved.wins, solved.draw] == pytest.approx(chances, abs=1e-9), pack.rules


WRITTEN = {
    "an entry by number": r"\.slots\[.*\] =",
    "an entry by word": r"\.aim\[.*\] \+=",
    "an entry by row": r"\.scars\[.*\] =",
    "health with entries": r"hurt\(.*at=",
    "a side's state": r"\.side\.morale -=",
    "the fight's state": r"fight\.omen =",
    "state that holds a fighter": r"\.rival = .*nobody",
    "state that holds a row": r"\.last = ",
    "a choice of rows": r"choose\(\w+, 'use'",
    "a choice of fighters": r"choose\(\w+, 'patient'",
    "a pin on a row": r"use=[A-Z]",
    "a bar on a row": r"use!=",
    "a bar on a fighter": r"(patient|mark)!=",
    "a rule column": r"\.effect\(",
    "a formula column": r"\.cost\(",
    "symbol dice": r"roll_symbols\(",
    "counts": r"\.count\(",
    "compounding": r"compound=",
    "a fighter's deck": r"card\(\w+\.deck",
    "a side's deck": r"card\(\w+\.side\.",
    "the fight's deck": r"card\(fight\.",
    "a bounded while": r"while turns <",
    "a while that must break": r"while True",
    "a while that comes round": r"while die ==",
    "a comprehension": r"\[.* for .* if .*\]",
    "several values": r"x, y\)? = pair\(",
    "a range with a step": r"range\(.*, -2\)",
    "an indexed list": r"\]\[",
    "a list of words": r"in stances",
    "behind": r"behind=[1-9]",
    "a giver, a value and a length": r"give\(.*by=.*value=.*rounds=",
    "whom a measure counts for": r"tally\(.*by=",
    **{rule: rf"(patient|mark)={rule}" for rule in PICKING_RULES},
}
CALLED = "fall revive restore status downed party members roster other_side foes_near allies_near everyone_near"


def test_the_usual_seeds_use_every_feature():
    texts, used, keys, settings = [], set(), set(), set()
    for pack, game in map(pack_and_game, range(HANDS)):
        rules = game.rules
        reached = [one.syntax for name, one in rules.definitions.items() if ("function", name) in rules.used]
        texts += [*map(ast.unparse, reached), *map(str, pack.fighters)]
        used |= {name for kind, name in rules.used if kind.endswith("function")}
        for condition in game.spec.conditions.values():
            keys |= condition.model_dump(exclude_defaults=True).keys()
            settings |= {condition.stacks, *condition.ends}
    hooks = {name for name, one in standard_library(()).functions.items() if one.format == 2}
    hooks.remove("on_set")  # Only an edit at the table calls it, so the other back ends never run it.
    assert [name for name, pattern in WRITTEN.items() if not any(re.search(pattern, text) for text in texts)] == []
    assert {*hooks, *CALLED.split()} - used == set()
    assert keys == ConditionSpec.model_fields.keys() - DocumentedSpec.model_fields.keys()
    assert settings == {*get_args(Stacking), *get_args(ConditionEnd)}
    assert Counter(map(meeting_of, range(HANDS))).keys() == {DUEL, PARTIES, DAY, HARD_DAY}
