"""Exact duels against a Markov chain in icepool. Imports are left out; loading and compiling the game are counted."""

from importlib import import_module

from benchmarks.figures import (
    Figure,
    afresh,
    at_least,
    at_most,
    fastest_of_each,
    in_new_process,
    insist_close,
    peak_megabytes,
    timed,
)
from quintain import duel

A, B = "Longsword, Light Armor", "Warhammer, Medium Armor"


def by_quintain(health, best):
    import_module("quintain.solvers.duels.outcome")
    seconds, solved = timed(
        duel, "delvers-deep", f"{A}, health={health}", f"{B}, health={health}", first="a", best=best
    )
    return seconds, solved.a, peak_megabytes()


def by_icepool(health):
    from benchmarks.baselines.duel_chain import chance_that_a_wins

    return timed(chance_that_a_wins, health)


def measure() -> list[Figure]:
    theirs, chance = in_new_process(by_icepool, 3)
    small, best, long = fastest_of_each(
        3, *(afresh(by_quintain, *how) for how in ((3, None), (10, "both"), (100, None)))
    )
    insist_close(small[1], chance)
    return [
        Figure("The reference duel at health 3, in icepool", theirs, "s"),
        at_least("... solved by Quintain", theirs / small[0], "× as fast", 100),
        at_most("... at health 10, with best play by both", best[0] / theirs, "of icepool's time at health 3", 1 / 3),
        at_most("... at health 100, with usual play", long[0] / theirs, "of icepool's time at health 3", 1 / 3),
        at_most("... the most memory of these", max(best[2], long[2]), "MB", 2000),
    ]
