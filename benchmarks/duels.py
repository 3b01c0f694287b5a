"""Exact duels against a Markov chain in icepool. Imports are left out; loading and compiling the game are counted."""

from functools import cache
from importlib import import_module
from itertools import combinations
from pathlib import Path

from benchmarks.figures import (
    Figure,
    afresh,
    at_least,
    at_most,
    compile_loops,
    fastest_of_each,
    in_new_process,
    insist_close,
    peak_megabytes,
    timed,
)
from quintain import LimitError, duel, limits
from quintain.lab.matchups import DuelScore, Matchup, MatchupRunner
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import FightOptions
from quintain.work.executors import workers

A, B = "Longsword, Light Armor", "Warhammer, Medium Armor"
PIG = Path(__file__).with_name("pig")
PIG_FIRST_WINS = 0.530593  # Neller and Presser, 2004
LEVEL_20 = "level=20, extra_attacks=3, hp=500"
OF_ICEPOOL = "of icepool's time"
MOST_MEGABYTES = 2000


def by_quintain(game, a, b, options):
    """The seconds, A's chance to win, the memory, and the part of the seconds that went to loading the game."""
    import_module("quintain.solvers.duels.outcome")
    loading, loaded = timed(load_game, game)
    seconds, solved = timed(duel, loaded, a, b, **options)
    return loading + seconds, solved.a, peak_megabytes(), loading


def reference_duel(health, best):
    fighters = f"{A}, health={health}", f"{B}, health={health}"
    return afresh(by_quintain, "delvers-deep", *fighters, {"first": "a", "best": best})


def by_icepool(health):
    from benchmarks.baselines.duel_chain import chance_that_a_wins

    return timed(chance_that_a_wins, health)


@cache
def baseline():
    """Icepool's time and answer."""
    compile_loops()
    return in_new_process(by_icepool, 3)


def reference() -> list[Figure]:
    theirs, chance = baseline()
    small, best, long = fastest_of_each(
        5, reference_duel(3, None), reference_duel(10, "both"), reference_duel(100, None)
    )
    insist_close(small[1], chance)
    return [
        Figure("The reference duel at health 3, in icepool", theirs, "s"),
        at_least("... solved by Quintain", theirs / small[0], "× as fast", 100),
        at_least("... at health 10, with best play by both", theirs / best[0], "× as fast as icepool at health 3", 80),
        Figure("... the same with its game loaded", theirs / (best[0] - best[3]), "× as fast"),
        at_most("... at health 100, with usual play", long[0] / theirs, OF_ICEPOOL, 1 / 3),
        at_most("... the most memory of these", max(best[2], long[2]), "MB", MOST_MEGABYTES),
    ]


def score_pairs():
    game = load_game("delvers-deep")
    fighters = [make_fighter(game, f"{entrant.name}, Light Armor") for entrant in game.entrants]
    duels = [Matchup.duel(a, b, FightOptions(), "both") for a, b in combinations(fighters, 2)]
    with workers(2) as pool:
        scores = MatchupRunner(pool).score((one, limits.DUEL_POSITIONS) for one in duels)
    if not all(isinstance(score, DuelScore) for score in scores):
        raise SystemExit("A pair of weapons was refused.")
    return len(scores)


def pairs() -> list[Figure]:
    theirs = baseline()[0]
    seconds, count = in_new_process(timed, score_pairs)
    return [at_most(f"The scores of {count} pairs with best play, on two cores", seconds / theirs, OF_ICEPOOL, 4)]


def pig() -> list[Figure]:
    theirs = baseline()[0]
    seconds, chance, megabytes, _ = in_new_process(by_quintain, PIG, "", "", {"first": "a", "best": "both"})
    insist_close(chance, PIG_FIRST_WINS, 5e-7)
    return [
        at_most("Pig to 100, with best play by both", seconds / theirs, OF_ICEPOOL, 2),
        at_most("... its memory", megabytes, "MB", MOST_MEGABYTES),
    ]


def level_20() -> list[Figure]:
    theirs, fighters, figures = baseline()[0], (f"Greatsword, {LEVEL_20}", f"Maul, mastery, {LEVEL_20}"), []
    for name, best in (("Two d20 fighters of level 20, with 500 hp", None), ("... with best play by both", "both")):
        seconds, _, megabytes, _ = in_new_process(by_quintain, "d20-srd", *fighters, {"best": best})
        figures.append(Figure(name, seconds / theirs, OF_ICEPOOL))
        figures.append(at_most("... its memory", megabytes, "MB", MOST_MEGABYTES))
    return figures


def refuse():
    try:
        duel(PIG, "health=150", "health=150", best="both")
    except LimitError:
        return peak_megabytes()
    raise SystemExit("Pig to 150 was not refused.")


def refusal() -> list[Figure]:
    compile_loops()
    seconds, megabytes = in_new_process(timed, refuse)
    return [
        Figure("Refusing Pig to 150, which is past the limit", seconds, "s"),
        at_most("... its memory", megabytes, "MB", MOST_MEGABYTES),
    ]


ROWS = (reference, pairs, pig, level_20, refusal)
