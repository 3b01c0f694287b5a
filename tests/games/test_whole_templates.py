"""The templates that are small games as they stand: their figures, and their rulings with scripted dice."""

from fractions import Fraction
from itertools import permutations, product

import pytest
from games.scripted import Fight, measures
from support import run

from quintain import check, fight, new, odds, roll
from quintain.importer.templates import WHOLE_TEMPLATES
from quintain.packs.files import BUNDLED
from quintain.packs.game import load_game
from quintain.packs.review import pack_warnings

ACING, ACTIONS, PUSHED, NO_ROLL, LOCATIONS, DECK, SYMBOLS, SPELLS = (BUNDLED / "templates" / t for t in WHOLE_TEMPLATES)


def mean_damage(game, attacker, target, **options):
    return odds(game, attacker, target, **options).measures["damage"].mean


def average(values):
    values = list(values)
    return Fraction(sum(values), len(values))


@pytest.mark.parametrize("template", WHOLE_TEMPLATES)
def test_a_template_becomes_a_pack_with_its_own_name_and_no_warning(template, tmp_path, capsys):
    ran = run(capsys, "new", tmp_path / "Costs $5, 'new'", "--template", template.upper())
    game = load_game(tmp_path / "Costs $5, 'new'")
    assert (ran.status, game.spec.name, game.spec.format) == (0, "Costs $5, 'new'", 2)
    assert f"Quintain's {template} template, in the manner of" in game.spec.credit.note
    assert list(pack_warnings(game)) == []


@pytest.mark.parametrize("template", WHOLE_TEMPLATES)
def test_a_template_has_examples_and_passes_its_check(template):
    result = check(BUNDLED / "templates" / template)
    assert {(example.binding, example.problem) for example in result.examples.values()} == {(True, "")}
    assert result.warnings == ()


@pytest.mark.parametrize(
    ("game", "a", "b", "measure"),
    [(NO_ROLL, "Ogre", "Bandit, weapon.damage=1", "damage"), (ACING, "Chief, armor=1000", "Thug", "shakes")],
)
def test_a_measure_counts_for_the_attacker(game, a, b, measure):
    """B cannot get through A's armor."""
    dealt = [one.measures[measure] for one in fight(game, a, b, fights=100, jobs=1).fighters]
    assert dealt[0] >= 1
    assert dealt[1] == 0


def test_a_template_is_copied_whole(tmp_path):
    made = new(tmp_path / "mine", template="spells")
    assert made.files == ("combat.rules", "fighters.csv", "game.toml", "spells.csv", "weapons.csv")


@pytest.mark.parametrize(
    ("game", "attacker", "target", "mean"),
    [
        (ACING, "Hero", "Soldier", Fraction(590377267708481, 901736973729792)),
        (PUSHED, "Fighter", "Orc", Fraction(419393267460261649, 249875578388054016)),
        (LOCATIONS, "Hoplite", "Bandit", Fraction(21833, 20000)),
        # Of 20 faces, the three strikes hit on 10, 8 and 3, and are critical on 4, 1 and 1.
        (ACTIONS, "Fighter", "Monster", Fraction(10 + 8 + 3 + 2 * (4 + 1 + 1), 20) * Fraction(17, 2)),
        (NO_ROLL, "Knight", "Bandit", average(face - 1 for face in range(1, 9))),
        (SPELLS, "Fighter", "Goblin", Fraction(12, 20) * Fraction(17, 2)),
        # Half of the saves succeed. Half of the rolls are odd, and lose a half when they are halved.
        (SPELLS, "Wizard", "Ogre", (21 + Fraction(21, 2) - Fraction(1, 4)) / 2),
    ],
)
def test_mean_damage(game, attacker, target, mean):
    assert mean_damage(game, attacker, target) == mean


def test_two_cards_are_drawn_without_replacement():
    deck = [3] * 6 + [4] * 5 + [2] * 5 + [5, 1, 6, 0]
    assert mean_damage(DECK, "Brute", "Guard") == average(deck)
    assert mean_damage(DECK, "Brute, advantage", "Guard") == average(map(max, permutations(deck, 2)))


def test_symbols_against_a_count_of_every_face():
    proficiency, ability = [0, 1, 1, 2, 2, 0, 1, 1, 1, 0, 0, 1], [0, 1, 1, 2, 0, 0, 1, 0]
    difficulty = [0, -1, -2, 0, 0, 0, 0, -1]
    nets = map(sum, product(proficiency, proficiency, ability, difficulty, difficulty))
    assert mean_damage(SYMBOLS, "Knight", "Bandit") == average(3 + net if net > 0 else 0 for net in nets)


def test_a_second_shake_is_a_wound():
    assert measures(ACING, "Thug", "Thug", [5, 3, 2]) == {"damage": 0, "shakes": 1}
    assert measures(ACING, "Thug", "Thug, shaken", [5, 3, 2]) == {"damage": 1, "shakes": 1}


def test_a_soak_takes_off_a_wound_for_each_4():
    assert measures(ACING, "Thug", "Hero", [6, 1, 6, 5, 5, 4, 1])["damage"] == 1
    assert measures(ACING, "Thug", "Hero, soak=no", [6, 1, 6, 5, 5])["damage"] == 2


def test_a_push_keeps_sixes_and_banes():
    first, again = [1, 2, 3, 4, 5, 1, 2, 3, 1, 2], [6, 6, 1, 2, 1, 1, 1, 3]
    found = measures(PUSHED, "Fighter", "Orc, dodge=no", [*first, *again, 6, 1, 2])
    assert found == {"damage": 2, "self_harm": 2}


def test_banes_do_no_harm_without_a_push():
    found = measures(PUSHED, "Fighter", "Orc, dodge=no, armor=0", [6, 1, 1, 1, 1, 2, 2, 2, 1, 1])
    assert found == {"damage": 2, "self_harm": 0}


def test_only_damage_past_hp_calls_for_a_save():
    assert not roll(NO_ROLL, "Knight", "Bandit", dice=[5]).would_fall
    assert not roll(NO_ROLL, "Knight", "Bandit", dice=[7, 10]).would_fall
    assert roll(NO_ROLL, "Knight", "Bandit", dice=[7, 11]).would_fall


def test_only_the_highest_die_of_a_side_counts(tmp_path):
    fight = Fight(NO_ROLL, tmp_path / "fight", ["Ann: Knight", "Cy: Knight"], "Ogre").then([5], [3])
    assert fight.pool("Bo", "hp") == 6 - (5 - 1)


def test_a_serious_wound_fells_in_the_chest_but_not_in_the_leg():
    hoplite, bandit = "Hoplite, effect=trip", "Bandit, parry=no"
    assert roll(LOCATIONS, hoplite, bandit, dice=[50, 10, 8, 10, 90]).would_fall
    assert not roll(LOCATIONS, hoplite, bandit, dice=[50, 10, 8, 10, 50]).would_fall
    assert not roll(LOCATIONS, hoplite, bandit, dice=[50, 10, 8, 1, 90]).would_fall


def test_a_hero_who_is_down_is_got_up_by_a_potion(tmp_path):
    heroes = ["Cy: Fighter, potions=1", "Ann: Rogue, hp=1/18"]
    fight = Fight(ACTIONS, tmp_path / "fight", heroes, "Monster, focus=weakest", first="b")
    fight.then("strike", "Ann", [10], [1], "pass", "pass")
    assert (fight.pool("Ann", "hp"), fight.usual) == (0, "aid")
    fight.then("aid", [4])
    assert (fight.pool("Ann", "hp"), fight["Ann"].state) == (4, "standing")


def test_a_fireball_takes_in_every_foe_and_costs_mana():
    found = measures(SPELLS, "Wizard", "Ogre", [3] * 6 + [10, 11], targets=2)
    assert (found["damage"], found["mana_spent"]) == (18 + 9, 3)


def test_a_cure_is_usual_only_below_half():
    assert measures(SPELLS, "Cleric, hp=10/22", "Ogre", [4, 4])["healing"] == 11
    assert measures(SPELLS, "Cleric, hp=11/22", "Ogre", [1])["healing"] == 0
