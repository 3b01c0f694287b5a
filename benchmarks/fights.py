"""Sampled fights against C that is written for one match-up. Compiling is left out on both sides."""

import random
import subprocess
import tempfile
from pathlib import Path

import quintain
from benchmarks.duels import A, B
from benchmarks.figures import (
    Figure,
    at_least,
    at_most,
    fastest_of_each,
    in_new_process,
    insist_close,
    peak_megabytes,
    timed,
)
from quintain.engine.cast import Cast, Terms
from quintain.engine.fighters import prepare
from quintain.engine.machine import machine_for
from quintain.engine.native.sampling import sampler_for
from quintain.engine.stepper import Stepper
from quintain.language.layout import Mode
from quintain.language.program import End, Signal
from quintain.packs.game import load_game

FIGHTS = 2_000_000
RUNS = 7


def by_c(folder):
    program = Path(folder) / "duel"
    subprocess.run(["cc", "-O2", Path(__file__).parent / "baselines" / "duel.c", "-o", program], check=True)
    return lambda: tuple(map(float, subprocess.check_output([program, str(FIGHTS)]).split()))


def reference(each, first=None):
    game = load_game("delvers-deep")
    return Cast(
        game, [prepare(game, A)] * each + [prepare(game, B)] * each, [0] * each + [1] * each, Terms(first=first)
    )


def by_quintain(each, fights, jobs, first=None):
    return lambda: timed(sampler_for(reference(each, first), 1, FIGHTS, jobs).play_up_to, fights)


def turns_a_fight(each, fights=40):
    """Counted step by step, so that fighters who have fallen add none."""
    cast, dice, turns = reference(each), random.Random(1), 0
    for _ in range(fights):
        stepper = Stepper(machine_for(cast.game.rules, cast.shape(Mode.TABLE)), cast)
        while not isinstance(step := stepper.pause.step, End):
            turns += isinstance(step, Signal) and step.name == "turn"
            stepper.answer(0 if isinstance(step, Signal) else stepper.throw(lambda sides: dice.randint(1, sides)).value)
    return turns / fights


def memory_after(fights):
    quintain.fight("delvers-deep", A, B, fights=fights)
    return peak_megabytes()


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        duels = by_c(folder), by_quintain(1, FIGHTS, 1, "a"), by_quintain(1, FIGHTS, 2, "a")
        (theirs, share), (one, totals), (two, _) = fastest_of_each(RUNS, *duels)
    insist_close(totals.score, share, 0.002)
    (large, _), (small, _) = fastest_of_each(3, by_quintain(40, 10_000, 1), by_quintain(4, 100_000, 1))
    growth = (large / 10_000 / turns_a_fight(40)) / (small / 100_000 / turns_a_fight(4))
    few, many = in_new_process(memory_after, 1_000_000), in_new_process(memory_after, 20_000_000)
    return [
        Figure("The reference duel, sampled on one core", FIGHTS / one / 1e6, "million fights a second"),
        at_least("... against C written for it", theirs / one, "× as fast", 0.8),
        at_least("... on two cores against one", one / two, "× as fast", 1.7),
        at_most("A fighter's turn in 40 against 40, over that in 4 against 4", growth, "× the time", 2),
        at_most("Memory for 20 million fights, over that for 1 million", many / few, "×", 1.05),
    ]
