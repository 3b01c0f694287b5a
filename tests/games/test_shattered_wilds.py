"""Shattered Wilds, rule by rule. The usual fighter adds 3 and its weapon to an attack, and 2 to a basic defense."""

import pytest
from games.scripted import measures

import quintain
from quintain.errors import ForbiddenError
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter

GAME = "shattered-wilds"
EVEN = "Unarmed, str=2"  # adds what the usual target does
FUMBLE = [1, 1]


def margin_is(expected, attacker, target="", **options):
    """Whether equal dice leave exactly this margin: 6 is the least that earns a shift."""

    def damage(modifier):
        return measures(GAME, f"{attacker}, modifier={modifier}", target, [5, 4, 5, 4], **options)["damage"]

    return (damage(5 - expected), damage(6 - expected)) == (1, 2)


@pytest.mark.parametrize(
    ("dice", "damage"),
    [
        pytest.param([5, 4, 5, 3], 1, id="beating the defense hits"),
        pytest.param([5, 4, 6, 3], 0, id="a tie misses"),
        pytest.param([3, 3, 7, 5], 1, id="a pair adds 6 and wins a tie"),
        pytest.param([12, 2, 11, 9], 1, id="a 12 adds 6 and wins a tie"),
        pytest.param([3, 3, 7, 6], 0, id="a crit can still miss"),
        pytest.param([12, 12, 10, 8], 3, id="two 12s add both bonuses"),
        pytest.param([11, 8, 12, 1], 0, id="the defender gets crit bonuses"),
        pytest.param([5, 3, 1, 1], 0, id="a defender's double 1 is a pair"),
    ],
)
def test_the_opposed_check(dice, damage):
    assert measures(GAME, EVEN, "", dice) == {"damage": damage, "hits": min(damage, 1), "points": 2}


def test_an_attackers_double_one_fails_whatever_its_bonus():
    assert measures(GAME, "Mace, modifier=50", "", FUMBLE)["hits"] == 0


@pytest.mark.parametrize(("margin", "damage"), [(5, 1), (6, 2), (17, 2), (18, 3), (35, 3), (36, 4), (60, 5), (90, 6)])
def test_each_shift_adds_one_damage(margin, damage):
    assert measures(GAME, f"{EVEN}, modifier={margin}", "", [5, 4, 5, 4])["damage"] == damage


@pytest.mark.parametrize(
    ("attacker", "adds"),
    [
        ("str=7, dex=0", 7),
        ("Shield Bash, Small Shield, str=7, dex=0", 8),
        ("Mace, str=7, dex=0", 12),
        ("Javelin, str=7, dex=0", 9),
        ("Rapier, str=0, dex=7", 11),
        ("Bow & Arrows, str=0, dex=7", 11),
        ("Dagger, str=0, dex=7", 10),
        ("Dagger, mode=thrown, str=7, dex=0", 9),
        ("Hatchet, mode=thrown", 6),
        ("Dagger, weapon.bonus=10", 13),
        ("Dagger, mode=thrown, weapon.bonus=10", 13),
        ("Rapier, Full Plate", 4),
        ("Mace, Full Plate", 8),
    ],
)
def test_what_an_attack_adds(attacker, adds):
    assert margin_is(adds - 2, attacker)


@pytest.mark.parametrize(
    ("target", "adds"),
    [
        ("Chainmail", 5),
        ("Large Shield", 2),
        ("Large Shield, Leather Armor, defense=block", 9),
        ("Large Shield, defense=dodge", 6),
        ("Full Plate, defense=dodge", 8),
    ],
)
def test_what_a_defense_adds(target, adds):
    assert margin_is(3 - adds, "Unarmed", target)


@pytest.mark.parametrize(
    ("weapon", "distance", "step", "margin"),
    [
        ("Javelin", 6, "half", 3),
        ("Javelin", 7, "half", 0),
        ("Javelin", 9, "half", 0),
        ("Javelin", 10, "half", -3),
        ("Javelin", 12, "whole", 0),
        ("Javelin", 13, "whole", -3),
        ("Dagger", 5, "half", -3),
        ("Dagger", 5, "whole", 0),
    ],
)
def test_range_costs_three_a_step(weapon, distance, step, margin):
    assert margin_is(margin, weapon, distance=distance, rule=[f"range_step={step}"])


def test_only_a_polearm_reaches_two_hexes():
    assert measures(GAME, "Mace, weapon.Polearm=yes", "", FUMBLE, distance=2)["points"] == 2
    for weapon, distance in [("Mace", 2), ("Spear", 3)]:
        with pytest.raises(ForbiddenError, match=f"{weapon} reaches {distance - 1}"):
            measures(GAME, weapon, "", FUMBLE, distance=distance)


@pytest.mark.parametrize(("weapon", "points"), [("Crossbow & Darts", 9), ("Bow & Arrows", 6)])
def test_a_run_of_attacks_refills_points_and_pays_for_reloads(weapon, points):
    target = "defense=dodge, action_points=1"
    assert measures(GAME, weapon, target, FUMBLE * 3, attacks=3)["points"] == points


@pytest.mark.parametrize(
    ("attacker", "target", "cause"),
    [
        ("Bow & Arrows, Small Shield", "", "Two-Handed"),
        ("Shield Bash", "", "needs a shield"),
        ("Mace", "defense=block", "defense=block"),
        ("Mace", "defense=dodge, action_points=0/4", "defense=dodge"),
        ("Mace, mode=thrown", "", "mode=thrown"),
        ("Javelin, ammo=0", "", "no ammunition"),
    ],
)
def test_what_is_refused(attacker, target, cause):
    with pytest.raises(ForbiddenError, match=cause):
        measures(GAME, attacker, target, FUMBLE)


def test_vitality_is_four_more_than_body():
    assert make_fighter(load_game(GAME), "body=5").values["vitality"] == 9


def test_a_defense_is_paid_for_out_of_the_next_turn(start):
    fight = start("Mace", "Mace").then("attack", "dodge", FUMBLE, "wait")
    assert (fight.pool("Ann", "action_points"), fight.pool("Bo", "action_points")) == (4, 3)
    fight.then("attack", "basic", FUMBLE)
    assert fight.asks == ("Ann", "action")
    assert fight.pool("Bo", "action_points") == 4


def test_the_mode_is_picked_before_the_defense(start):
    fight = start("Hatchet", "Small Shield").then("attack")
    assert (fight.asks, fight.usual) == (("Ann", "mode"), "melee")
    fight.then("thrown")
    assert (fight.options, fight.usual) == ({"basic", "dodge", "block"}, "basic")


def test_a_crossbow_must_be_reloaded_between_shots(start):
    fight = start("Crossbow & Darts", "").then("attack", "basic", FUMBLE)
    assert (fight.options, fight.usual) == ({"reload", "wait"}, "reload")


@pytest.mark.parametrize(
    ("mover", "distance", "after"),
    [("Mace", 9, 6), ("Mace, agility=4", 9, 5), ("Mace, Full Plate, agility=2", 9, 7), ("Spear", 3, 2)],
)
def test_a_move_goes_by_agility_and_stops_in_reach(start, mover, distance, after):
    assert start(mover, "", distance=distance).then("move").gap == after


@pytest.mark.parametrize(
    ("weapon", "distance", "usual"),
    [
        ("Dagger", 3, "attack"),
        ("Dagger", 4, "move"),
        ("Javelin", 6, "attack"),
        ("Javelin", 7, "move"),
        ("Bow & Arrows", 13, "attack"),
    ],
)
def test_a_thrower_usually_closes_to_its_range_and_a_shooter_does_not(start, weapon, distance, usual):
    fight = start(weapon, "", distance=distance)
    assert fight.options >= {"attack", usual}
    assert fight.usual == usual


def test_two_throwers_from_afar_settle_their_fight():
    assert quintain.duel(GAME, "Dagger", "Hatchet", distance=12).draw < 0.001


@pytest.mark.parametrize(("ann", "leader"), [("awareness=4", "Ann"), ("awareness=4, Full Plate", "Bo")])
def test_initiative_adds_awareness_and_agility(start, ann, leader):
    assert start(ann, "", first=None).then([1, 1], [5, 4]).asks == (leader, "action")


def test_a_sidearm_costs_one_point_and_the_stowed_weapon_stays_unloaded(start):
    fight = start("Crossbow & Darts, carry=Mace, action_points=6", "").then("attack", "basic", FUMBLE, "swap")
    assert (fight["Ann"].weapon, fight.pool("Ann", "action_points")) == ("Mace", 3)
    assert fight.options == {"attack", "swap", "wait"}
    assert fight.then("swap").options == {"reload", "swap", "wait"}


@pytest.mark.parametrize(("distance", "usual"), [(7, "withdraw"), (8, "attack")])
def test_a_skirmisher_withdraws_from_a_foe_that_could_reach_it(start, distance, usual):
    assert start("Bow & Arrows, skirmisher", "Mace", distance=distance).usual == usual


def test_a_full_frontage_leaves_only_a_throw(start):
    fight = start(["Ann: Mace", "Cy: Dagger"], "", frontage=1).then("attack", "basic", FUMBLE, "wait", "attack")
    assert fight.asks == ("Bo", "defense")
    assert fight.encounter.question.circumstances["attack_bonus"] == "5"
