import subprocess
import sys

from scenarios import duel_scenario_of

from quintain.packs.game import load_game
from quintain.runtime.options import FightOptions
from quintain.solvers.sampling import sample_each

IN_A_CYCLE = """
import gc
from quintain.lab.duel import duel_scenario
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import FightOptions
from quintain.solvers.sampling import sampler_for

mace = make_fighter(load_game("delvers-deep"), "Mace")
for _ in range(3):
    cycle = [sampler_for(duel_scenario(mace, mace, FightOptions()), 0, 1)]
    cycle.append(cycle)
    del cycle
    gc.collect()
"""


def test_machine_code_can_be_collected_in_any_order():
    """An error's traceback can hold it in a cycle, and the collector then frees its parts in no fixed order."""
    assert subprocess.run([sys.executable, "-c", IN_A_CYCLE]).returncode == 0


def test_a_match_up_gets_the_same_dice_whichever_others_share_its_code():
    game = load_game("delvers-deep")
    mine, *others = (
        duel_scenario_of(game, a, "Mace", FightOptions()) for a in ("Spear", "Saber, boost=1", "Sling, Light Armor")
    )
    alone = sample_each([mine], 500, seed=1)[0]
    assert [sample_each([mine, other], 500, seed=1)[0] for other in others] == [alone, alone]
