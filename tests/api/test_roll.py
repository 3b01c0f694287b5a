import json
from itertools import product
from statistics import mean

import pytest
from brawl import write_brawl, write_silent_brawl
from support import run

from quintain.api.attacks import odds, roll
from quintain.errors import QuintainError
from quintain.tabletop.changes import FighterChange


@pytest.fixture
def brawl(tmp_path):
    return write_brawl(tmp_path)


@pytest.mark.parametrize("dice", [[12, 1, 4, 5], "12,1,4,5", " 12 1; 4,  5,"])
def test_each_die_and_step_is_told(brawl, dice):
    rolled = roll(brawl, "Maul", "Thug, grit=1", dice=dice)
    assert (rolled.measures, rolled.would_fall) == ({"damage": 4}, True)
    assert [event.text for event in rolled.log] == [
        "Maul rolls 1d20 (attack): 12.",
        "Maul rolls 2d6ro1 (damage): 1→5, 4, for 9.",
        "Thug takes brace=yes.",
        "Maul hits Thug for 4.",
    ]


def test_every_way_to_roll_averages_to_the_exact_mean(brawl):
    ways = [[die, damage][: 1 + (die >= 10)] for die, damage in product(range(1, 21), range(1, 7))]
    rolled = mean(roll(brawl, "Club", "Thug", dice=dice).measures["damage"] for dice in ways)
    assert rolled == pytest.approx(odds(brawl, "Club", "Thug").measures["damage"].mean)


def test_what_came_of_it_is_told_though_the_pack_says_nothing(capsys, tmp_path):
    words = ["roll", write_silent_brawl(tmp_path), "Club", "Thug, grit=1", "--dice"]
    assert "Thug: health 4 → 1, grit 1 → 0, now prone." in run(capsys, *words, "12,6").out
    assert "No pool or condition has changed." in run(capsys, *words, "2").out


def test_changes_are_summed_over_a_run_of_attacks(brawl):
    rolled = roll(brawl, "Club", "Thug", attacks=2, dice=[12, 1, 12, 2])
    assert rolled.changes == (FighterChange("Thug", {"health": (4, 1)}, (), ()),)


def test_fudge_dice_take_the_faces_that_they_show(brawl):
    assert roll(brawl, "Charm", "Thug", dice=[10, -1, 0]).measures["damage"] == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--dice", "12"], "The next is a d6: Club rolls 1d6 (damage)"),
        (["--dice", ""], "The next is a d20"),
        (["--dice", "12,7"], "A d6 shows 1 to 6, not 7"),
        (["--dice", "3,3"], "rolls only 1: --dice 3"),
        (["--dice", "x"], "whole number"),
        (["--dice", "3", "--seed", "1"], "either"),
        (["--distance", "2"], "does not reach"),
    ],
)
def test_what_does_not_fit_is_refused(capsys, brawl, words, message):
    ran = run(capsys, "roll", brawl, "Club", "Thug", *words)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_a_pin_that_is_never_open_is_refused(brawl):
    with pytest.raises(QuintainError, match="can never take brace=yes"):
        roll(brawl, "Club", "Thug, brace=yes")


def test_an_unseeded_roll_gives_the_seed_that_repeats_it(capsys, brawl):
    data = json.loads(run(capsys, "roll", brawl, "Maul", "Thug", "--attacks", 9, "--format", "json").out)
    assert list(roll(brawl, "Maul", "Thug", attacks=9, seed=data["seed"]).dice) == data["dice"]
