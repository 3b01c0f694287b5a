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
from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import EmitSignal, EndRun
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.solvers.sampling import sampler_for

FIGHTS = 2_000_000
RUNS = 7


def by_c(folder):
    program = Path(folder) / "duel"
    subprocess.run(["cc", "-O2", Path(__file__).parent / "baselines" / "duel.c", "-o", program], check=True)
    return lambda: tuple(map(float, subprocess.check_output([program, str(FIGHTS)]).split()))


def reference(each, first=None):
    game = load_game("delvers-deep")
    return Scenario(
        game,
        [make_fighter(game, A)] * each + [make_fighter(game, B)] * each,
        [0] * each + [1] * each,
        FightOptions(first=first),
    )


def by_quintain(each, fights, jobs, first=None):
    return lambda: timed(sampler_for(reference(each, first), 1, FIGHTS, jobs).play_up_to, fights)


def turns_a_fight(each, fights=40):
    """Counted step by step, so that fighters who have fallen add none."""
    scenario, dice, turns = reference(each), random.Random(1), 0
    for _ in range(fights):
        state = FightState(interpreter_for(scenario.game.rules, scenario.compile_options(RunMode.TABLE)), scenario)
        while not isinstance(step := state.step, EndRun):
            turns += isinstance(step, EmitSignal) and step.name == "turn"
            state.apply(0 if isinstance(step, EmitSignal) else state.throw(lambda sides: dice.randint(1, sides)).value)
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
