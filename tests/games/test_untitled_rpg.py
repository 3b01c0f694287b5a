"""Untitled RPG, rule by rule. The usual fighter attacks and defends with 2d8 + 5, and has two armor or shield dice."""

import pytest
from games.scripted import measures

import quintain
from quintain.errors import ForbiddenError, QuintainError
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter

GAME = "untitled-rpg"
HIT, TIE = [4, 5, 4, 4], [4, 4, 4, 4]
MISS = [[1, 1], [8, 8]]
TWO_D8 = ("d8", "d8")


@pytest.mark.parametrize(
    ("attacker", "target", "dice", "damage", "hits"),
    [
        pytest.param("single_form=7", "", [*HIT, 3, 2], 12, 1, id="single adds the level"),
        pytest.param("ranged_form=7", "", [*HIT, 3, 2], 12, 1, id="so does ranged"),
        pytest.param("thrown_form=7", "", [*HIT, 3, 2], 12, 1, id="so does thrown"),
        pytest.param("two_handed_form=7", "", [*HIT, 3, 2], 15, 1, id="two-handed adds half again, rounded down"),
        pytest.param("single_form=7", "", TIE, 0, 0, id="a tie misses"),
        pytest.param("single_form=7, weapon_skill=6", "", [*TIE, 3, 2], 12, 1, id="the skill's level is added"),
        pytest.param("dual_form=7", "", [*TIE, *HIT, 3, 2], 8, 1, id="one dual hit adds half the level"),
        pytest.param("dual_form=7", "", [*HIT, *HIT, 3, 2, 6, 6], 20, 2, id="a second hit adds only dice"),
        pytest.param("dual_form=7", "Light Armor", [*HIT, *HIT, 3, 2, 6, 6, 4, 1], 15, 2, id="armor is rolled once"),
        pytest.param("dual_form=7", "Light Armor", [*TIE, *TIE], 0, 0, id="a miss rolls no armor"),
        pytest.param("single_form=1", "Heavy Armor", [*HIT, 1, 1, 8, 8], 0, 1, id="armor stops at 0"),
        pytest.param("single_form=7", "Heavy Armor, armor_skill=0", [*HIT, 3, 2], 12, 1, id="armor needs skill"),
        pytest.param("single_form=7", "Light Shield, shield_skill=1", [*HIT, 1], 0, 0, id="a shield adds to defense"),
        pytest.param(
            "dual_form=7", "Light Shield, shield_skill=1", [*HIT, 1, *HIT, 1], 0, 0, id="a shield meets each roll"
        ),
        pytest.param("single_form=5, dual_form=6", "", [*TIE, *TIE], 0, 0, id="the highest form is usual"),
        pytest.param("two_handed_form=6, single_form=6", "", [*HIT, 3, 2], 11, 1, id="the first form wins a tie"),
    ],
)
def test_an_attack(attacker, target, dice, damage, hits):
    assert measures(GAME, attacker, target, dice) == {"damage": damage, "hits": hits, "points": 1}


@pytest.mark.parametrize(
    ("levels", "count", "sides", "gear_dice"),
    [
        ((0,), 1, 6, 0),
        ((1, 4), 2, 6, 1),
        ((5, 10), 2, 8, 2),
        ((11, 15), 2, 10, 3),
        ((16, 18), 2, 12, 4),
        ((19, 20), 3, 10, 4),
    ],
)
def test_dice_grow_with_level(start, levels, count, sides, gear_dice):
    for level in levels:
        assert start(f"single_form=1, weapon_skill={level}", "").asks == ("Ann", (f"d{sides}",) * count)
        dice = [*HIT, 6, 6, *[1] * gear_dice]
        assert measures(GAME, "single_form=1", f"Light Armor, armor_skill={level}", dice)["damage"] == 13 - gear_dice


@pytest.mark.parametrize(
    ("attacker", "distance", "cause"),
    [
        ("single_form=18", 1, "strength"),
        ("thrown_form=18", 1, "strength"),
        ("ranged_form=14", 1, "agility"),
        ("single_form=1, defense=16", 1, "vigor"),
        ("single_form=21, strength=30", 1, "20"),
        ("weapon_skill=9", 1, "no combat form"),
        ("dual_form=1", 2, "reaches 1,"),
        ("thrown_form=1", 7, "reaches 6,"),
        ("ranged_form=1", 25, "reaches 24,"),
        ("ranged_form=1, single_form=9, form=single", 2, "form=single"),
        ("ranged_form=1, ammo=0", 2, "nothing left"),
    ],
)
def test_what_is_refused(attacker, distance, cause):
    with pytest.raises(QuintainError, match=cause):
        measures(GAME, attacker, "", TIE, distance=distance)


def test_health_is_strength_and_vigor():
    assert make_fighter(load_game(GAME), "strength=10").values["health"] == 25


@pytest.mark.parametrize(
    ("form", "shielded"), [("single", True), ("thrown", True), ("two_handed", False), ("ranged", False)]
)
def test_a_shield_counts_by_the_form_last_used(start, form, shielded):
    fight = start(f"{form}_form=5, Light Shield", "single_form=5").then(*MISS, *MISS)
    assert fight.asks == ("Ann", ("d4", "d4") if shielded else TWO_D8)


def test_a_shield_counts_before_its_bearers_first_attack(start):
    assert start("single_form=5", "two_handed_form=5, Light Shield").then(*MISS).asks == ("Bo", ("d4", "d4"))


def test_a_fighter_moves_only_until_its_longest_form_reaches(start):
    fight = start("single_form=9, thrown_form=1", "", distance=9)
    assert (fight.gap, fight.asks) == (6, ("Ann", TWO_D8))
    assert fight.then(*MISS).gap == 6


def test_a_fighter_closes_in_when_its_shots_run_out(start):
    fight = start("ranged_form=9, single_form=1, ammo=1", "", distance=5)
    assert fight.gap == 5
    assert fight.then(*MISS).gap == 1


def test_a_skirmisher_withdraws_and_still_shoots(start):
    assert start("ranged_form=5, skirmisher", "single_form=5", distance=8).usual == "move"
    fight = start("ranged_form=5, skirmisher", "single_form=5", distance=7)
    assert fight.usual == "withdraw"
    assert (fight.then("withdraw").gap, fight.asks) == (13, ("Ann", TWO_D8))


def test_form_level_sets_the_forms_that_a_fighter_has_and_gives_it_no_other():
    def damage(attacker):
        return quintain.odds("untitled-rpg", attacker, "Soldier").measures["damage"].mean

    assert damage("dual_form=7, form_level=12") == damage("dual_form=12") > damage("dual_form=7")
    with pytest.raises(ForbiddenError, match="no combat form"):
        damage("form_level=12")
