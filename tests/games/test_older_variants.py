"""A variant in format 1 can call or replace what its bundled base has since handed to the library."""

import re
from pathlib import Path

import pytest

from quintain.api.attacks import roll
from quintain.errors import ForbiddenError
from quintain.packs.files import Pack, PackLayer, read_pack
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from tests.open_games import played, scenario

RELEASE_1 = Path(__file__).parent / "release-1"
# A skirmishing shooter, with a sidearm where the game has them; and a foe who fights hand to hand.
FIGHTERS = {
    "d20-srd": ("Longbow, carry=Dagger", "Greatsword"),
    "delvers-deep": ("Shortbow, carry=Dagger", "Mace"),
    "laurels-and-loot": ("Shortbow, carry=Dagger", "Dagger"),
    "shattered-wilds": ("Bow & Arrows, carry=Dagger", "Dagger"),
    "untitled-rpg": ("ranged_form=1", "single_form=1"),
}
MOVED = [
    (game, name)
    for game in FIGHTERS
    for name in re.findall(r"def old_(\w+)", (RELEASE_1 / f"{game}.rules").read_text())
]
# Each stand-in gives what one bit of `me.bits` says.
STAND_INS = {
    "wants_room": """
def can_withdraw(me):
    return bit(me, 1)
def has_ammo(me):
    return bit(me, 2)
def gap(me):
    return 1 + 3 * bit(me, 4) + 6 * bit(me, 8) + 30 * bit(me, 16)
def nearest_foe(me):
    for foe in foes(me):
        return me if bit(me, 32) else foe
    return me
""",
    "wants_sidearm": """
def can_swap(me):
    return bit(me, 1)
def is_clear_to_use(me, weapon):
    return bit(me, 2 if weapon is me.weapon else 4)
def is_spent(me, weapon):
    return bit(me, 8 if weapon is me.weapon else 16)
""",
}


def variant(game, rules, declared=""):
    files = {"game.toml": f"format = 1\n{declared}", "variant.rules": rules}
    layer = PackLayer("variant", tuple((name, text.encode()) for name, text in files.items()))
    return load_game(Pack((*read_pack(game).layers, layer)))


@pytest.mark.parametrize(("game", "name"), MOVED)
def test_a_moved_function_answers_as_it_did_whatever_a_variant_makes_of_those_that_it_calls(game, name):
    rules = f"""{(RELEASE_1 / f"{game}.rules").read_text()}{STAND_INS[name]}
def bit(me, unit):
    return me.bits // unit % 2 == 1
def turn(me):
    for bits in range(64):
        me.bits = bits
        say(f"{{{name}(me)}} {{old_{name}(me)}}")
"""
    shooter, foe = FIGHTERS[game]
    _, said = played(scenario(variant(game, rules, "[state.bits]"), [shooter], [foe], rounds=1))
    assert set(said) == {"yes yes", "no no"}


@pytest.mark.parametrize(("game", "name"), MOVED)
def test_a_variant_can_replace_a_moved_function(game, name):
    """From this far, neither would be usual."""
    rules = f"""
def {name}(me):
    return True
def swap(me):
    require(False, "wants_sidearm")
def withdraw(me, speed):
    require(False, "wants_room")
"""
    shooter, foe = FIGHTERS[game]
    with pytest.raises(ForbiddenError, match=name):
        played(scenario(variant(game, rules), [f"{shooter}, skirmisher"], [foe], distance=200, rounds=1))


def test_a_variant_can_give_one_field_more_words_than_the_list_that_it_shared():
    game = variant("d20-srd", "", '[fields.resist]\noptions = ["fire", "sonic"]')
    assert game.spec.fields["resist"].options == ["fire", "sonic"]
    assert game.spec.fields["immune"].options == load_game("d20-srd").spec.words["damage_type_names"]


def test_a_d20_variant_keeps_its_cells_traits_and_functions_beside_classes_and_spells():
    declared = """
[set]
"weapons.Mace.damage" = "1d12"
"creatures.Young White Dragon.ac" = 2
[traits.Graze]
do = "hurt(foe, 50)"
"""
    game = variant("d20-srd", "def usual_distance(me):\n    return 3\n", declared)
    mace = roll(game, "class=cleric", "Young White Dragon", dice=[2, 12], distance=1)
    graze = roll(game, "class=fighter", "Young White Dragon", dice=[1], distance=1)
    assert (mace.measures["damage"], graze.measures["damage"]) == (14, 50)
    assert make_fighter(game, "class=ranger").usual_distance == 3
