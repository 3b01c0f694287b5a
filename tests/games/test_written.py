"""Two games of kinds that no template has: one with no hit points, and one that goes on below 0."""

from fractions import Fraction
from pathlib import Path

import pytest

import quintain

ASPECTS, THREE_DICE = (str(Path(__file__).parent / "written" / name) for name in ("aspects", "three-dice"))


@pytest.mark.parametrize("pack", [ASPECTS, THREE_DICE], ids=["aspects", "three-dice"])
def test_the_examples_pass_with_no_warning(pack):
    check = quintain.check(pack)
    assert [one.problem for one in check.examples.values()] == ["", ""]
    assert not check.warnings


def test_only_a_hit_that_no_box_absorbs_takes_a_thug_out():
    # At equal skill, that is 3 or more on 8dF.
    odds = quintain.odds(ASPECTS, "fight=1, fate_points=0", "Thug")
    assert odds.chance_to_fell == Fraction(266 + 112 + 36 + 8 + 1 + 504, 3**8)


def test_an_ally_uses_the_free_invokes():
    party = ["Ann: fight=9, action=advantage, invoke=no", "Bo: fight=0, action=attack, invoke=free, invoke=no"]
    ann, bo, _ = quintain.fight(ASPECTS, party, "Bruiser, action=attack", fights=200, jobs=1).fighters
    assert ann.choices["invoke"]["free"] == 0
    assert bo.choices["invoke"]["free"] > 1
