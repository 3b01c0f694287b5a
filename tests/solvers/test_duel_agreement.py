"""The solver's machine code gives what the plain solver gives: on the bundled games, and on random packs."""

import os
from random import Random

import pytest
from open_games import game as open_game
from plain_duels import solve_plainly
from random_packs import RandomPack
from scenarios import duel_scenario_of

from quintain.errors import QuintainError
from quintain.lab.duel import solve, solve_score
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game
from quintain.runtime.interpreter import TooManyPositionsError, WorkLimits
from quintain.runtime.native import loops
from quintain.runtime.options import FightOptions
from quintain.solvers.duels import budget, graph, search, stages
from quintain.solvers.duels.loops import hashing
from quintain.solvers.duels.native import LOOPS

# For a longer search: QUINTAIN_SEEDS=100:1000
SEEDS = range(*map(int, os.environ.get("QUINTAIN_SEEDS", "0:32").split(":")))
SMALL = "health=4, fortitude=3, reflex=2, recovery=2"
MENDING = """
    def one_attack(me, foe):
        if me.salves > 0 and choose(me, "mend", usual=roll("d3") == 1):
            me.salves -= 1
            heal(me, roll("d4"))
        elif roll("d6") > 2:
            hurt(foe, roll("d3"))
"""


@pytest.fixture(autouse=True)
def machine_code():
    LOOPS.compile()


@pytest.fixture
def interpreted(monkeypatch):
    """Gives the function that turns the machine code off."""

    def turn_off():
        monkeypatch.setattr(LOOPS, "_entries", {})
        monkeypatch.setattr(loops.LoopLibrary, "expect", lambda *_: None)

    return turn_off


def mending(a, b, best=None):
    rules = open_game(MENDING, '[choices.mend]\ntype = "yes/no"\n[state.salves]\ndefault = 2')
    return duel_scenario_of(rules, a, b, FightOptions(), best)


def deep(a, b, best="both", **options):
    return duel_scenario_of(load_game("delvers-deep"), (SMALL, a), (SMALL, b), FightOptions(**options), best)


def figures(scenario, **options):
    listing, outcome = solve(scenario, **options)
    return listing.search.count, outcome.wins, outcome.draw, outcome.health, outcome.ends


def assert_agrees(scenario, plain):
    listing, outcome = solve(scenario)
    expected = plain.outcome
    assert (*outcome.wins, outcome.draw) == pytest.approx((*expected.wins, expected.draw), abs=1e-9)
    assert outcome.mean_rounds(scenario.options.rounds) == pytest.approx(expected.mean_rounds, abs=1e-7)
    for ours, theirs, wins in zip(outcome.health, expected.health, expected.wins, strict=True):
        assert wins * (ours or 0) == pytest.approx(wins * (theirs or 0), abs=1e-7)
    assert solve_score(scenario)[1] == pytest.approx(expected.wins[0] + expected.draw / 2, abs=1e-9)
    if plain.positions:
        assert listing.search.count == plain.positions
        assert listing.reported("fired") | listing.reported("pin") == plain.emitted


@pytest.mark.parametrize("name", bundled_names())
@pytest.mark.parametrize("best", [None, "a", "both"])
def test_a_bundled_game(name, best):
    game, random, compared = load_game(name), Random(f"{name} {best}"), 0
    body = SMALL if name == "delvers-deep" else game.spec.compare.usual_body
    for _ in range(12):
        a, b = ((body, entrant.description) for entrant in random.sample(list(game.entrants), 2))
        options = FightOptions(random.choice(game.spec.compare.starts), rounds=random.choice([2, 100]))
        scenario = duel_scenario_of(game, a, b, options, best)
        try:
            solve_score(scenario, WorkLimits(positions=8_000))
        except TooManyPositionsError:
            continue
        assert_agrees(scenario, solve_plainly(scenario))
        if (compared := compared + 1) == 2:
            break
    assert compared


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_pack(seed):
    pack, best = RandomPack(seed), [None, "a", "both"][seed % 3]
    scenario = duel_scenario_of(pack.game(), *map(str, pack.fighters[:2]), FightOptions(2, rounds=3), best)
    try:
        plain = solve_plainly(scenario, 20_000)
    except TooManyPositionsError:
        scenario = duel_scenario_of(pack.game(), *map(str, pack.fighters[:2]), FightOptions(2, rounds=1))
        plain = solve_plainly(scenario)
    except QuintainError:
        # Which of several faults is met first depends on the order of the search.
        with pytest.raises(QuintainError):
            solve(scenario)
        return
    assert_agrees(scenario, plain)


@pytest.mark.parametrize("pins", [("dodge=no if health < 3", ""), ("", "dodge=no if health < 3")])
def test_one_health_in_the_position_and_one_outside(pins):
    scenario = deep(f"Mace, {pins[0]}", f"Dagger, {pins[1]}", "a")
    assert sorted(solve(scenario)[0].healths) == [1, 4]
    assert_agrees(scenario, solve_plainly(scenario))


@pytest.mark.parametrize("best", [None, "both"])
@pytest.mark.parametrize("healths", [("5", "4"), ("2/7", "3/4"), ("1", "1/20")])
def test_healing_as_a_shift_gives_what_healing_in_the_position_gives(healths, best):
    scenario = mending(*(f"health={health}" for health in healths), best)
    assert_agrees(scenario, solve_plainly(scenario))


def test_healing_adds_no_positions_with_more_health():
    assert figures(mending("health=40", "health=40"))[0] == figures(mending("health=4", "health=4"))[0]


def test_a_stand_off_agrees_when_the_scores_of_most_rounds_are_not_kept(monkeypatch):
    scenario = duel_scenario_of(load_game("shattered-wilds"), "Spear", "Mace", FightOptions(12, rounds=21), "both")
    kept = figures(scenario)
    monkeypatch.setattr(budget, "_HISTORY_SHARE", 10**12)
    assert figures(scenario) == kept
    assert kept[2] > 0.5


@pytest.mark.parametrize(
    "scenario",
    [
        lambda: deep("Mace", "Dagger", "a", rounds=3),
        lambda: deep("Mace, dodge=no if health < foe_health", "Dagger, health=2", None, rounds=3),
        lambda: mending("health=3/6", "health=4", "both"),
    ],
)
def test_the_loops_give_the_same_bits_interpreted(scenario, interpreted):
    compiled = figures(scenario())
    interpreted()
    assert figures(scenario()) == compiled


def test_whole_keys_decide_what_is_equal(interpreted, monkeypatch):
    scenario = deep("Mace", "Dagger", None, rounds=2)
    expected = figures(scenario)
    interpreted()
    # Every position, question and node then has the same fingerprint.
    monkeypatch.setattr(hashing, "_HASH_MULTIPLIER", 0)
    assert figures(scenario) == expected


@pytest.mark.parametrize("splits", ["cells", "nodes"])
@pytest.mark.parametrize(
    "scenario",
    [
        lambda: deep("Rapier, health=9", "Sling, health=11", distance=7),
        lambda: deep("Mace, dodge=no if health < foe_health", "Dagger"),
        lambda: mending("health=9/30", "health=20", "both"),
    ],
)
def test_any_number_of_threads_gives_the_same_result(scenario, splits, monkeypatch):
    monkeypatch.setattr(search, "_WORTH_THREADS", 0)
    monkeypatch.setattr(search, "_WORTH_OPTIMISING", 50)
    monkeypatch.setattr(graph, "_WORTH_LEVELS", 0 if splits == "nodes" else 10**9)
    monkeypatch.setattr(stages, "_WORTH_THREADS", 3_000 if splits == "nodes" else 800)
    monkeypatch.setattr(stages, "_WORTH_SPLITTING", 10**9 if splits == "nodes" else 64)
    count, wins, draw, health, _ = figures(scenario(), threads=1)
    shared = figures(scenario(), threads=3)
    assert shared == figures(scenario(), threads=2)
    assert shared[0] == count
    assert (*shared[1], shared[2], *shared[3]) == pytest.approx((*wins, draw, *health), abs=1e-12)
