"""Laurels and Loot, rule by rule. The usual fighter has STR +2, DEX +1 and AWA +1, 10 Stamina and 11 slots."""

import pytest
from games.scripted import measures

import quintain
from quintain.errors import ForbiddenError
from quintain.packs.game import load_game
from quintain.report.study.warnings import our_rows_warning

GAME = "laurels-and-loot"
BARE = "dex=0"
AFTER, EXPLODING = {"rule": ["scaling=after_defense"]}, {"rule": ["exploding=on"]}
CHARGE = "Lance, specialized, mounted, charging"


def using(weapon, tactic):
    return f"{weapon}, specialized, tactic={tactic}"


@pytest.mark.parametrize(
    ("attacker", "target", "dice", "options", "damage"),
    [
        pytest.param("Club", BARE, [3], {}, 5, id="power adds STR"),
        pytest.param("Dagger, dex=4", BARE, [3], {}, 7, id="finesse adds DEX"),
        pytest.param("Sling, awa=5", BARE, [3], {}, 8, id="ranged adds AWA"),
        pytest.param("Club, level=5, magic=2", BARE, [1, 1, 1], {}, 11, id="magic is added to each die"),
        pytest.param("Club", "armor=1, shield=1, dex=2", [4], {}, 2, id="Defense Points are subtracted"),
        pytest.param("Club", "armor=9", [4], {}, 0, id="damage stops at 0"),
        pytest.param("Club, str=-5", "dex=-2", [1], {}, 2, id="the roll stops at 0 before a negative Defense"),
        pytest.param("Club", "Maul, shield=2, dex=0", [3], {}, 5, id="no shield with a two-handed weapon"),
        pytest.param("Club", "Spear, two_handed, shield=2, dex=0", [3], {}, 5, id="nor with a two-handed grip"),
        pytest.param("Club", "Spear, shield=2, dex=0", [3], {}, 3, id="but with a one-handed grip"),
        pytest.param("Club", "dex=3, prone", [3], {}, 5, id="Prone loses a positive DEX"),
        pytest.param("Club", "dex=3, restrained", [3], {}, 5, id="so does Restrained"),
        pytest.param("Club", "dex=-1, clumsy", [3], {}, 6, id="a negative DEX stays"),
        pytest.param("Dagger, dex=4, clumsy", BARE, [3], {}, 3, id="Clumsy loses DEX on damage too"),
        pytest.param("Sling, awa=5, befuddled", BARE, [3], {}, 3, id="Befuddled: a high AWA becomes 0"),
        pytest.param("Sling, awa=2, befuddled", BARE, [3], {}, 2, id="Befuddled: a lower one falls by 3"),
        pytest.param("Longbow, awa=-4, befuddled", BARE, [8], {}, 3, id="Befuddled: not below -5"),
        pytest.param("Spear", BARE, [3], {}, 5, id="reach at its reach"),
        pytest.param("Spear", BARE, [3], {"distance": 1}, 3, id="reach up close"),
        pytest.param("Spear, cramped", BARE, [3], {}, 3, id="reach when cramped"),
        pytest.param("Spear, cramped", BARE, [3], {"distance": 1}, 3, id="once if both"),
        pytest.param("Club, cramped", BARE, [3], {}, 5, id="melee is never cramped"),
        pytest.param("Sling", "", [4], {"distance": 6}, 4, id="within one increment"),
        pytest.param("Sling", "", [4], {"distance": 7}, 1, id="beyond it, halved and rounded down"),
        pytest.param("Sling", "", [4], {"distance": 7, **AFTER}, 2, id="or halved after Defense"),
        pytest.param("Sling, specialized", "", [4], {"distance": 12}, 4, id="Longer Range"),
        pytest.param("Sling, specialized", "", [4], {"distance": 24}, 1, id="Longer Range, second increment"),
        pytest.param(CHARGE, "", [4], {}, 11, id="Mounted Charge"),
        pytest.param(CHARGE, "", [4], AFTER, 10, id="Mounted Charge after Defense"),
        pytest.param("Lance, specialized, charging", "", [4], {}, 5, id="no charge on foot"),
        pytest.param("Lance, specialized, mounted", "", [4], {}, 5, id="no charge at a stand"),
        pytest.param("Lance, mounted, charging", "", [4], {}, 5, id="no charge untrained"),
        pytest.param("Club, magic=1", BARE, [4, 4, 1], EXPLODING, 12, id="an exploded die gets no magic"),
        pytest.param("Club", BARE, [4] * 6, EXPLODING, 26, id="a die explodes five times at most"),
        pytest.param("Club", BARE, [4], {}, 6, id="and not at all by default"),
        pytest.param(using("Maul", "smite"), BARE, [1, 1], {}, 4, id="Smite doubles the dice"),
        pytest.param(using("Maul", "smite"), BARE, [1, 1, 1], {"attacks": 2}, 7, id="Smite once a target"),
        pytest.param(using("Battleaxe", "cleave"), BARE, [1, 1, 1], {"attacks": 2}, 7, id="Cleave once a target"),
        pytest.param(
            using("Maul, magic=1", "smite"), "dex=0, exposed", [1] * 3, {}, 8, id="the extra die is not doubled"
        ),
        pytest.param(using("Shortbow", "fire_twice"), "", [3, 4], {}, 7, id="Fire Twice meets Defense twice"),
        pytest.param(using("Shortbow, ammo=1", "fire_twice"), "", [3], {}, 3, id="Fire Twice needs two arrows"),
        pytest.param(using("Club", "disorient"), "dex=3", [4, 4], {"attacks": 2}, 5, id="Disorient halves, upward"),
        pytest.param(using("Mace", "shatter"), "shield=3", [4, 4], {"attacks": 2}, 7, id="Shatter after the damage"),
    ],
)
def test_damage(attacker, target, dice, options, damage):
    assert measures(GAME, attacker, target, dice, **options)["damage"] == damage


@pytest.mark.parametrize(
    ("attacker", "die"),
    [
        ("Longsword", "d6"),
        ("Longsword, two_handed", "d8"),
        ("Longsword, specialized, two_handed", "d10"),
        ("Maul, two_handed", "d10"),
        ("Maul, specialized", "d12"),
        ("Longsword, weapon.die=d10, specialized, two_handed", "d12"),
    ],
)
def test_the_die_grows_with_training_and_grip(start, attacker, die):
    assert start(f"{attacker}, tactic=none, action=attack", "").asks == ("Ann", (die,))


@pytest.mark.parametrize(
    ("attacker", "target", "dice", "targets", "injuries"),
    [
        pytest.param("Club", "dex=0, stamina=6", [4], 1, 0, id="Stamina takes it all"),
        pytest.param("Club", "dex=0, stamina=2", [4], 1, 4, id="the rest is Injuries"),
        pytest.param("Club", "dex=0, stamina=2, slots=3", [4], 1, 3, id="at most the slots"),
        pytest.param("Club", "dex=0, stamina=2, monster", [4], 1, 0, id="a monster takes none"),
        pytest.param(using("Dagger", "wound"), BARE, [4], 1, 1, id="Wound passes Stamina by"),
        pytest.param(using("Dagger", "wound"), "armor=9", [4], 1, 0, id="Wound needs damage"),
        pytest.param(using("Dagger", "wound"), "dex=0, stamina=2", [4], 1, 3, id="Wound adds no damage"),
        pytest.param(
            using("Battleaxe", "cleave"), "stamina=2, slots=5", [5, 5], 3, 7, id="Cleave passes the excess on"
        ),
        pytest.param(using("Battleaxe", "cleave"), "stamina=0, slots=1", [5, 5], 3, 2, id="to one foe only"),
        pytest.param(using("Greatsword", "smite"), "stamina=2, slots=5", [5, 5], 3, 5, id="Smite passes nothing on"),
    ],
)
def test_injuries(attacker, target, dice, targets, injuries):
    assert measures(GAME, attacker, target, dice, targets=targets)["injuries"] == injuries


@pytest.mark.parametrize(
    ("attacker", "least"),
    [
        (using("Longsword", "disarm"), 2),
        (using("Whip", "disarm"), 3),
        (using("Halberd", "trip"), 7),
        (using("Lance", "unmount"), 10),
    ],
)
def test_a_check_passes_on_its_dc_and_deals_no_damage(attacker, least):
    results = [measures(GAME, attacker, "armor=3, mounted", [face]) for face in (least - 1, least)]
    assert [(result["effect"], result["damage"]) for result in results] == [(0, 0), (1, 0)]


@pytest.mark.parametrize(
    ("attacker", "dice"),
    [
        (using("Maul", "shove"), []),
        (using("Whip", "restrain"), []),
        (using("Mace", "shatter"), [1]),
        (using("Mace", "disorient"), [1]),
    ],
)
def test_what_takes_hold_without_a_check(attacker, dice):
    result = measures(GAME, attacker, "armor=9, shield=1", dice)
    assert (result["effect"], result["damage"]) == (1, 0)


@pytest.mark.parametrize(("attacker", "points"), [("Crossbow", 2), ("Crossbow, specialized", 1), ("Longbow", 1)])
def test_a_reload_is_an_action_without_fast_reload(attacker, points):
    assert measures(GAME, attacker, "", [1])["points"] == points


@pytest.mark.parametrize(
    ("attacker", "distance", "cause"),
    [
        ("armor=1", 1, "no weapon"),
        ("Lance, two_handed", 2, "one-handed"),
        ("Club", 2, "reaches 1,"),
        ("Sling", 1, "distance 1"),
        ("Sling", 13, "reaches 12,"),
        ("Maul, tactic=smite", 1, "tactic=smite"),
        (using("Maul", "cleave"), 1, "tactic=cleave"),
        (using("Mace", "shatter"), 1, "tactic=shatter"),
        (using("Lance", "unmount"), 2, "tactic=unmount"),
    ],
)
def test_what_is_refused(attacker, distance, cause):
    with pytest.raises(ForbiddenError, match=cause):
        measures(GAME, attacker, "", [1], distance=distance)


@pytest.mark.parametrize(("tactic", "winner"), [("wound", "a"), ("none", None)])
def test_a_wound_costs_a_monster_one_more_stamina(start, tactic, winner):
    fight = start("Dagger, specialized", "monster, dex=0, stamina=5").then("attack", tactic, [3])
    assert fight.encounter.winner == winner


def test_a_fighter_dies_with_stamina_left_when_injuries_fill_its_slots(start):
    fight = start("Dagger, specialized", "slots=1").then("attack", "wound", [3])
    assert (fight.encounter.winner, fight.pool("Bo", "stamina")) == ("a", 8)


@pytest.mark.parametrize(("tactic", "dice", "stamina"), [("smite", [1, 1], 9), ("cleave", [1], 7), ("none", [1], 10)])
def test_a_mighty_blow_leaves_an_opening_until_the_next_turn(start, tactic, dice, stamina):
    fight = start("Greatsword, specialized, dex=3", "Club").then("attack", tactic, [1] if tactic == "none" else [1, 1])
    fight.then("attack", dice)
    assert fight.pool("Ann", "stamina") == stamina
    assert fight.then("wait", "attack", [1]).pool("Ann", "stamina") == stamina


def test_disorient_ends_as_the_targets_turn_begins(start):
    fight = start("Club, specialized", "Dagger, dex=3").then("attack", "disorient", [1], "attack", [1])
    assert fight.pool("Ann", "stamina") == 7


def test_a_disarmed_fighter_spends_an_action_to_rearm(start):
    fight = start("Rapier, specialized", "Club").then("attack", "disarm", [20])
    assert (fight.options, fight.usual) == ({"rearm", "wait"}, "rearm")
    assert fight.then("rearm", "wait").options == {"attack", "wait"}


def test_a_prone_fighter_spends_its_move_to_stand(start):
    fight = start("Halberd, specialized", "Club", distance=2).then("attack", "trip", [20])
    assert (fight.asks, fight.gap, fight["Bo"].conditions) == (("Ann", "action"), 2, ())


def test_a_shove_makes_room(start):
    assert start("Maul, specialized", "Sling, speed=0").then("attack", "shove").gap == 2


@pytest.mark.parametrize(("face", "held"), [(11, True), (12, False)])
def test_a_restrained_fighter_can_only_try_to_escape(start, face, held):
    fight = start("Whip, specialized", "Club", distance=3).then("attack", "restrain")
    assert (fight.options, fight.usual, fight.gap) == ({"escape", "wait"}, "escape", 3)
    assert bool(fight.then("escape", [face])["Bo"].conditions) == held


def test_the_holder_lets_go_when_it_attacks_or_falls(start):
    held = start("Whip, specialized", "dex=3", distance=3).then("attack", "restrain", "wait")
    assert held.then("attack", "none", [4]).pool("Bo", "stamina") == 8
    party = start(["Ann: Whip, specialized", "Cy: Club"], "", distance=3).then("attack", "restrain")
    assert party["Bo"].conditions
    party.encounter.edit("Ann", "slots=0")
    assert not party["Bo"].conditions


@pytest.mark.parametrize(
    ("spear", "distance", "asks"),
    [
        ("Spear, specialized", 3, ("Bo", ("d8",))),
        ("Spear, specialized", 2, ("Ann", "action")),
        ("Spear, specialized, disarmed", 3, ("Ann", "action")),
        ("Spear", 3, ("Ann", "action")),
    ],
)
def test_receive_charge_needs_a_move_from_out_of_reach(start, spear, distance, asks):
    assert start("Club", spear, distance=distance).asks == asks


def test_a_charger_that_falls_on_the_spear_never_attacks(start):
    assert start("Club, monster, stamina=1", "Spear, specialized", distance=5).then([8]).encounter.winner == "b"


@pytest.mark.parametrize(("distance", "stamina"), [(5, 4), (2, 7)])
def test_in_a_fight_only_a_move_makes_a_charge(start, distance, stamina):
    assert start(CHARGE, BARE, distance=distance).then("attack", [1]).pool("Bo", "stamina") == stamina


@pytest.mark.parametrize(
    ("weapon", "distance", "after"), [("Club", 5, 1), ("Whip", 5, 3), ("Whip", 1, 2), ("Sling", 1, 2), ("Sling", 15, 9)]
)
def test_a_move_seeks_a_distance_free_of_penalty(start, weapon, distance, after):
    assert start(weapon, "", distance=distance).gap == after


def test_a_crossbow_must_be_reloaded_between_shots(start):
    assert start("Crossbow", "", distance=5).then("attack", [1]).options == {"reload", "wait"}


def test_initiative_is_rolled_every_round(start):
    fight = start("Club", "Club", first=None).then([4])
    assert fight.asks == ("Ann", "action")
    assert fight.then("wait", "wait", [3]).asks == ("Bo", "action")


def test_a_second_shot_finds_another_foe_when_the_first_has_fallen(start):
    fight = start("Shortbow, specialized", ["Bo: monster, stamina=1", "Cy: dex=0"], distance=5)
    assert fight.then("attack", "Bo", "fire_twice", [4], [4]).pool("Cy", "stamina") == 5


@pytest.mark.parametrize(("apart", "stamina"), [(2, 5), (3, 10)])
def test_a_cleave_carries_only_to_a_foe_next_to_the_target(start, apart, stamina):
    fight = start("Battleaxe, specialized", ["Bo: monster, stamina=1, dex=0", "Cy: armor=9"])
    fight.encounter.set_distance(apart, "Cy", "Ann")
    assert fight.then("attack", "cleave", [2, 2]).pool("Cy", "stamina") == stamina


def test_a_skirmisher_withdraws_in_place_of_its_move(start):
    fight = start("Shortbow, skirmisher", "Club", distance=7)
    assert (fight.options, fight.usual) == ({"move", "withdraw"}, "withdraw")
    assert (fight.then("withdraw").gap, fight.usual) == (13, "attack")


def test_a_two_handed_grip_is_for_the_main_weapon_alone(start):
    fight = start("Longsword, two_handed, shield=2, dex=0, carry=Dagger", "Club").then("swap", "attack", [4])
    assert (fight["Ann"].weapon, fight.pool("Ann", "stamina")) == ("Dagger", 6)


def test_the_weakest_foe_is_the_one_that_the_least_damage_kills(start):
    fight = start("Club, focus=weakest", ["Bo: monster, stamina=30", "Cy: stamina=2"]).then("attack")
    assert fight.usual == "Cy"


@pytest.mark.parametrize(("weapon", "highest"), [("Pitchfork", 8 + 2), ("Halberd", 10 + 2), ("Throwing Axe", 8 + 1)])
def test_specialization_enlarges_the_die_unless_the_weapon_is_basic(weapon, highest):
    assert max(quintain.odds(GAME, f"{weapon}, specialized", "Commoner").measures["damage"].chances) == highest


def test_a_study_says_that_the_weapons_are_ours():
    (warning,) = our_rows_warning(load_game(GAME))
    assert warning.startswith("The rows of the table weapons are our choice")
    assert list(our_rows_warning(load_game("delvers-deep"))) == []


def test_what_comes_out_no_is_a_question_that_turns_on_our_ruling():
    failing = [one for one in quintain.check(GAME).claims.values() if not one.holds]
    assert [(one.origin, [flip.value for flip in one.flips]) for one in failing] == [
        ("question", ["after_defense"])
    ] * 2


def test_the_usual_body_of_a_study_favours_no_kind_of_weapon():
    body = load_game(GAME).spec.compare.bodies["usual"]
    alike = ("Mace", "Shortsword", "Throwing Axe")  # power, finesse and ranged, each with a d6
    dealt = {
        measures(GAME, f"{weapon}, {body}", BARE, [3], distance=2 if "Axe" in weapon else 1)["damage"]
        for weapon in alike
    }
    assert dealt == {5}
