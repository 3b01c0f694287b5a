import signal
import threading

import pytest
from scenarios import duel_scenario_of

from quintain import limits
from quintain.packs.game import load_game
from quintain.runtime.interpreter import WorkLimits
from quintain.runtime.options import FightOptions
from quintain.solvers.duels.listing import list_duel
from quintain.solvers.duels.native import LONGEST_SLICE, LOOPS


def test_ctrl_c_is_heard_between_short_slices_and_ends_the_threads():
    LOOPS.compile()
    a, b = (f"{weapon}, Light Armor, fortitude=30, reflex=30" for weapon in ("Battleaxe", "Staff"))
    scenario = duel_scenario_of(load_game("delvers-deep"), a, b, FightOptions(), "both")
    before, found, at_work = set(threading.enumerate()), [], set()

    def advance(positions):
        found.append(positions)
        if sum(found) > 500_000:
            at_work.update(set(threading.enumerate()) - before)
            signal.raise_signal(signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list_duel(scenario, WorkLimits(positions=limits.DUEL_POSITIONS), advance, threads=2)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert max(found) <= 2 * LONGEST_SLICE
    assert at_work
    assert not any(thread.is_alive() for thread in at_work)
