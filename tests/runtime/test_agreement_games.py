"""On the same dice, native code ends every fight as the stepper does: in each bundled game, and at each fault."""

import re
from random import Random

import pytest
from scenarios import duel_score
from small_games import attack, said, small
from taped import both_ways

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import RollDice
from quintain.compiler.pipeline import compile_rules
from quintain.errors import ForbiddenError, LimitError, QuintainError
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.native.assembly import OutputSlot
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.solvers.attacks import attack_odds
from quintain.solvers.sampling import sampler_for

FOCUSES = ["nearest", "weakest", "random"]


def everyone_in(game, random):
    """Each entrant, trained, with a loadout and extras that the game allows it; and some ready-made fighters."""
    compare = game.spec.compare
    body = next(iter(compare.bodies.values()))
    sidearms = [f"carry={entrant.name}" for entrant in game.entrants if entrant.row and "carry" in game.spec.fields]
    for entrant in game.entrants:
        extras = [*random.sample(sidearms, min(2, len(sidearms))), "ammo=2", "skirmisher"]
        described = (body, entrant.description)
        for words in (compare.trained, random.choice(compare.loadouts), *random.sample(extras, 2)):
            try:
                make_fighter(game, (*described, words))
            except ForbiddenError:
                continue
            described += (words,)
        yield described
    yield from ((row.name,) for row in random.sample(list(game.fighters.values()), min(8, len(game.fighters))))


@pytest.mark.parametrize("name", bundled_names())
@pytest.mark.parametrize("focus", [None, *FOCUSES], ids=lambda focus: focus or "duel")
def test_a_bundled_game(name, focus):
    game, random = load_game(name), Random(name)
    everyone = list(everyone_in(game, random))
    random.shuffle(everyone)
    # The three parties of a game hold everyone between them.
    party = everyone[FOCUSES.index(focus) :: 3] if focus else everyone[:2]
    fighters = [make_fighter(game, (*described, f"focus={focus or 'nearest'}")) for described in party]
    sides = sorted(seat % 2 for seat in range(len(party)))
    scenario = Scenario(game, fighters, sides, FightOptions(game.spec.compare.far, rounds=30))
    expected, found = both_ways(scenario, 4 if focus else 20, specialised=focus != "weakest", optimised=not focus)
    assert found == expected
    assert {ending[0] for ending in expected} <= {0, 1, 2}


TURN = "def turn(me):\n    one_attack(me, nearest_foe(me))"


@pytest.mark.parametrize(
    ("line", "kind", "message"),
    [
        ("hurt(foe, 7 // (die - 2))", QuintainError, "mine/my.rules:3: This rule divides by zero."),
        ("hurt(foe, 7 % (die - 2))", QuintainError, "mine/my.rules:3: This rule divides by zero."),
        ("hurt(foe, divide_up(7, die - 2))", QuintainError, "mine/my.rules:3: This rule divides by zero."),
        ("hurt(foe, die * -600000000)", LimitError, "mine/my.rules:3: A value here passes the limit"),
        ("hurt(foe, (die + 999999999) % 2)", LimitError, "mine/my.rules:3: A value here passes the limit"),
        ("hurt(foe, roll_each('d2')[die - 1])", QuintainError, "mine/my.rules:3: This rule asks for a die"),
        ("hurt(foe, roll('d1', times=die * 501) % 2)", LimitError, "mine/my.rules:3: "),
        ("for n in range(die * 501): hurt(foe, n == 1)", LimitError, "mine/my.rules:3: This loop passes"),
        ("choose(me, 'kind', {'cut': die < 2})", QuintainError, 'mine/my.rules:3: The choice "kind" came up'),
        ("require(die < 2, f'{me.weapon}, {die}')", ForbiddenError, "Rod, 2"),
    ],
)
def test_a_fault_is_the_same_whatever_meets_it(line, kind, message):
    game = small(attack(f"die = roll('d2')\n{line}", TURN))
    scenario = Scenario(game, [make_fighter(game, "Rod")] * 2, [0, 1], FightOptions())
    faults = set()
    for meet in (
        lambda: said(game, "Rod", "Rod", faces=[2, 1]),
        lambda: attack_odds(game, "Rod", "Rod"),
        lambda: duel_score(game, "Rod", "Rod", FightOptions()),
        lambda: sampler_for(scenario, 1, 50, jobs=1).play_up_to(50),
    ):
        with pytest.raises(QuintainError) as raised:
            meet()
        faults.add((raised.type, re.sub(r"Rod \d", "Rod", str(raised.value))))
    ((found_kind, found),) = faults
    assert (found_kind, found[: len(message)]) == (kind, message)


def test_a_long_sum_of_rolls_fits_the_room_that_native_code_has():
    """When it lacks a roll's table, native code writes all that varies in the roll into a fixed space."""
    options = ", ".join(f"{name}=n" for name in ("times", "reroll", "rerolls", "least", "best", "worst"))
    rolls = f"total += roll(d(n), {options})\n" * 160
    game = small(attack(f"n = me.rage\nme.rage = 1\ntotal = 0\n{rolls}hurt(foe, total)", TURN))
    scenario = Scenario(game, [make_fighter(game, "health=161")] * 2, [0, 1], FightOptions(first="a"))
    steps = compile_rules(game.rules, scenario.compile_options(RunMode.SAMPLE), scenario.inputs).steps()
    assert max(len(step.operands()) for step in steps if isinstance(step, RollDice)) < OutputSlot.RESULTS
    assert sampler_for(scenario, 1, 2, jobs=1).play_up_to(2).health_left == (2, 0)
