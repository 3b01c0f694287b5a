"""Delver's Deep, rule by rule. An attack's dice are the attack roll, any dodge, then one health check a point."""

import pytest
from games.scripted import measures

from quintain import duel, fight
from quintain.errors import ForbiddenError

GAME = "delvers-deep"
STILL = "dodge=no"


def ruled(ruling, **options):
    return {"rule": [ruling], **options}


@pytest.mark.parametrize(
    ("attacker", "distance", "least", "damage"),
    [
        ("Mace", 1, 3, 1),
        ("Battleaxe", 1, 4, 2),
        ("Greathammer", 1, 5, 3),
        ("Greathammer, mastery", 1, 4, 3),
        ("Spear", 2, 4, 2),
        ("Spear", 1, 5, 2),
        ("Handhammer", 4, 3, 1),
        ("Sling", 8, 3, 1),
        ("Sling", 9, 4, 1),
        ("Greathammer, boost=2", 1, 5, 5),
    ],
)
def test_what_hits_and_for_how_much(attacker, distance, least, damage):
    assert measures(GAME, attacker, STILL, [least - 1], distance=distance)["hits"] == 0
    assert measures(GAME, attacker, STILL, [least, *[1] * damage], distance=distance)["damage"] == damage


@pytest.mark.parametrize(
    ("attacker", "dice", "options", "raw", "points"),
    [
        pytest.param("Spear", [6, 1, 1, 1], {}, 3, 1, id="piercing adds 1 on a 6"),
        pytest.param("Battleaxe", [6, 1, 1], {}, 2, 1, id="slashing does not"),
        pytest.param("Battleaxe", [1, 4, 1, 1], {}, 2, 1, id="slashing rerolls a 1"),
        pytest.param("Battleaxe", [1, 1], {}, 0, 1, id="but only once"),
        pytest.param("Spear", [1], {}, 0, 1, id="piercing does not reroll"),
        pytest.param("Longsword, type=slashing", [1, 2], {}, 0, 1, id="a second type can be picked"),
        pytest.param("Rapier, boost=2", [2, 4, 3, 1, 1], {}, 2, 3, id="FINESSE pays Reflex, which buys dice"),
        pytest.param("Rapier, boost=1, pool=fortitude", [4, 1, 1, 1], {}, 3, 2, id="or Fortitude, which buys damage"),
        pytest.param("Saber, boost=1", [1, 1, 2, 3], {}, 0, 2, id="every 1 is rerolled"),
        pytest.param("Saber, boost=1", [1, 1, 2], ruled("slashing_reroll=one_die"), 0, 2, id="or only one"),
        pytest.param("Handhammer, boost=1", [2, 2], {"distance": 2}, 0, 2, id="THROWN pays Reflex"),
        pytest.param("Handhammer, boost=1", [2], {}, 0, 2, id="but is not thrown up close"),
        pytest.param("Staff", [2, 3, 1], {}, 1, 2, id="OFFHAND strikes again"),
        pytest.param("Staff, offhand_attack=no", [2], {}, 0, 1, id="unless declined"),
        pytest.param("Mace, offhand=Mace, mastery", [1, 2, 1], {}, 1, 2, id="mastery covers a copy"),
        pytest.param("Mace, offhand=Dagger, mastery", [1, 2], {}, 0, 2, id="but not another weapon"),
        pytest.param("Mace, offhand=Dagger, offhand_mastery", [2, 2, 1], {}, 1, 2, id="which has its own"),
        pytest.param("Spear, offhand=Mace", [2], {}, 0, 1, id="the off hand must reach"),
        pytest.param("Mace, offhand=Mace, fortitude=1", [2], {}, 0, 1, id="and be paid for"),
        pytest.param("Crossbow", [2], {}, 0, 3, id="RELOAD is paid for"),
        pytest.param("Greatsword", [2, 5, 1, 1, 1], {"targets": 2}, 3, 3, id="SWEEP costs a point a target"),
        pytest.param("Greatsword", [2, 2, 2], {"targets": 4}, 0, 4, id="as far as the points go"),
        pytest.param("Greatsword", [2] * 4, ruled("sweep_cost=free", targets=4), 0, 2, id="or nothing"),
        pytest.param("Greatsword, boost=1", [5, 5, *[1] * 8], {"targets": 2}, 8, 4, id="a boost serves every target"),
        pytest.param(
            "Scimitar, boost=1", [2, 5, 5, *[1] * 6], {"targets": 2}, 6, 4, id="the best dice of a sweep count"
        ),
        pytest.param("Greathammer", [2], {"targets": 2}, 0, 2, id="other weapons strike one"),
    ],
)
def test_an_attack(attacker, dice, options, raw, points):
    result = measures(GAME, attacker, STILL, dice, **options)
    assert (result["raw"], result["points"]) == (raw, points)


@pytest.mark.parametrize(
    ("attacker", "target", "least"),
    [
        ("Dagger", "Heavy Armor, shield, fortitude=6", 2),
        ("Dagger", "Medium Armor", 4),
        ("Mace", "Medium Armor", 5),
        ("Mace", "Soft", 6),
        ("Mace", "Medium Armor, health_dc=2", 3),
    ],
)
def test_the_health_dc_is_held_before_rend_and_after(attacker, target, least):
    lost = [measures(GAME, attacker, f"{target}, {STILL}", [3, face])["damage"] for face in (least - 1, least)]
    assert lost == [1, 0]


@pytest.mark.parametrize(
    ("attacker", "target", "least"),
    [
        ("Dagger", "shield", 5),
        ("Dagger", "Rapier", 5),
        ("Dagger", "Rapier, offhand=Shortblade", 4),
        ("Dagger", "Staff", 5),
        ("Dagger", "Spear", 6),
        ("Dagger", "Rapier, Heavy Armor, fortitude=6", 6),
        ("Dagger", "Medium Armor, dodge_dc=3", 4),
        ("Dagger", "Nimble", 2),
        ("Mace", "Nimble", 3),
        ("Mace", "Nimble, Rapier", 3),
        ("Mace", "Nimble, size=large", 2),
    ],
)
def test_the_dodge_dc(attacker, target, least):
    assert measures(GAME, attacker, target, [3, least])["damage"] == 0
    assert measures(GAME, attacker, target, [3, least - 1, 1])["damage"] == 1


def test_a_dodge_needs_reflex():
    assert measures(GAME, "Dagger", "reflex=1", [3, 6, 3, 1], attacks=2)["damage"] == 1


@pytest.mark.parametrize(
    ("dice", "attacks", "damage"),
    [
        pytest.param([3, 2], 1, 0, id="the attack itself is not dazing"),
        pytest.param([3, 1, 1, 3, 2, 1], 2, 2, id="the next one is"),
        pytest.param([3, 1, 6, 3, 2], 2, 0, id="only by the health lost"),
        pytest.param([3, 1, 1, 2, 3, 2], 3, 1, id="and a miss uses it up"),
    ],
)
def test_daze_can_wait_for_the_next_attack(dice, attacks, damage):
    assert measures(GAME, "Mace", "Nimble", dice, **ruled("daze=next", attacks=attacks))["damage"] == damage


@pytest.mark.parametrize(
    ("dice", "attacks", "damage"),
    [
        pytest.param([3, 2, 1], 1, 1, id="the attack itself is dazing"),
        pytest.param([3, 2, 1, 3, 3, 1], 2, 2, id="the next one is too, and the two add up"),
        pytest.param([3, 2, 1, 3, 4], 2, 1, id="to no more than their sum"),
    ],
)
def test_daze_can_do_both(dice, attacks, damage):
    assert measures(GAME, "Mace", "Nimble", dice, **ruled("daze=both", attacks=attacks))["damage"] == damage


@pytest.mark.parametrize(
    ("attacker", "distance", "cause"),
    [
        ("Greataxe, shield", 1, "LARGE"),
        ("Greataxe, size=small", 1, "small"),
        ("Greataxe, offhand=Dagger", 1, "both hands"),
        ("Mace, carry=Greataxe", 1, "stowed"),
        ("Mace, offhand=Spear", 1, "light melee"),
        ("Mace, offhand=Dagger, shield", 1, "not both"),
        ("Mace, Heavy Armor", 1, "Fortitude of 6"),
        ("Mace, pool=reflex", 1, "pool=reflex"),
        ("Dagger", 5, "reaches 4,"),
        ("Sling", 17, "reaches 16,"),
        ("Crossbow, fortitude=1", 2, "Reloading"),
    ],
)
def test_what_is_refused(attacker, distance, cause):
    with pytest.raises(ForbiddenError, match=cause):
        measures(GAME, attacker, STILL, [2], distance=distance)


@pytest.mark.parametrize(("weapon", "usual"), [("Mace", "3"), ("Rapier", "1"), ("Sling", "1")])
def test_recovery_wastes_nothing_and_fills_the_weapons_pool_first(start, weapon, usual):
    fight = start(f"{weapon}, fortitude=0/4, reflex=2/4", "")
    assert (fight.options, fight.usual) == ({"1", "2", "3"}, usual)


@pytest.mark.parametrize(
    ("weapon", "distance", "after"), [("Mace", 9, 4), ("Pike", 1, 3), ("Sling", 1, 2), ("Sling", 10, 8)]
)
def test_a_move_seeks_a_distance_free_of_penalty(start, weapon, distance, after):
    assert start(weapon, "", distance=distance).then("move").gap == after


def test_a_bow_must_be_reloaded_between_shots(start):
    assert start("Shortbow, boost=0", "", distance=5).then("attack", [2]).options == {"reload", "wait"}


@pytest.mark.parametrize(
    ("shooter", "foe", "distance", "choice"),
    [
        ("Sling", "Mace", 1, "opportunity"),
        ("Sling", "Pike", 2, "boost"),
        ("Sling", "Sling", 1, "boost"),
        ("Handaxe", "Pike", 2, "boost"),
    ],
)
def test_only_a_shot_from_one_inch_gives_an_opportunity(start, shooter, foe, distance, choice):
    assert start(shooter, foe, distance=distance).then("attack").asks[1] == choice


def test_a_shooter_that_dodges_with_its_last_point_loses_the_shot(start):
    fight = start("Shortbow, reflex=1", "Mace, boost=0").then("attack", "yes", [3], "yes", [6])
    assert (fight.asks, fight.options) == (("Ann", "action"), {"move", "wait"})


@pytest.mark.parametrize(("bo", "dice", "leader"), [("reflex=5", (4, 3), "Ann"), ("reflex=5", (3, 3), "Bo")])
def test_initiative_ties_go_to_the_higher_reflex(start, bo, dice, leader):
    assert start("Mace", f"Mace, {bo}", first=None).then([dice[0]], [dice[1]]).asks == (leader, "action")


def test_mastery_does_not_pass_to_a_sidearm():
    trained, plain = (
        duel("delvers-deep", f"Sling, ammo=0, carry=Mace, mastery={said}", "Mace").a for said in ("yes", "no")
    )
    assert trained == plain > 0


def test_a_fighter_with_no_reflex_to_throw_strikes_the_foe_beside_it():
    found = fight(
        "delvers-deep",
        "Handaxe, reflex=0, focus=weakest",
        ["Pike, health=1, action=move", "Soft, reflex=0"],
        first="b",
        rounds=1,
    )
    assert found.fighters[2].health_lost > 0 == found.fighters[1].health_lost
