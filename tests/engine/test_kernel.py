import subprocess
import sys

IN_A_CYCLE = """
import gc
from quintain.engine.cast import Terms
from quintain.engine.native.sampling import sampler_for
from quintain.lab.duel import duel_cast
from quintain.packs.game import load_game

for _ in range(3):
    cycle = [sampler_for(duel_cast(load_game("delvers-deep"), "Mace", "Mace", Terms()), 0, 1)]
    cycle.append(cycle)
    del cycle
    gc.collect()
"""


def test_machine_code_can_be_collected_in_any_order():
    """An error's traceback can hold it in a cycle, and the collector then frees its parts in no fixed order."""
    assert subprocess.run([sys.executable, "-c", IN_A_CYCLE]).returncode == 0
