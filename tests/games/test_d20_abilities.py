"""The d20 pack's classes, spells and creatures, each with scripted dice."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from d20_scenes import Scene, whole

from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.solvers.attacks import attack_odds


def lines_of(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [[part.strip() for part in line.split("|")] for line in lines if line and not line.startswith("#")]


EXAMPLES, SPELLS = lines_of("d20_examples.txt"), lines_of("d20_spells.txt")


@pytest.mark.parametrize(("shows", "a", "b", "script", "expected"), EXAMPLES, ids=[line[0] for line in EXAMPLES])
def test_an_example(shows, a, b, script, expected):
    Scene(a.split(" + "), b.split(" + "), script).check(expected)


def kindest_face(sides, label):
    return sides if sides != 20 else 15 if "attack" in label else 1


@pytest.mark.parametrize("line", SPELLS, ids=[line[0] for line in SPELLS])
def test_a_spell(line):
    spell, expected, *target = line
    (row,) = (row for row in whole().tables["spells"] if row.name == spell)
    again = f", use={row.called}" * (
        row.cells["time"] == "bonus" and bool(row.cells["grants"]) and spell.endswith(("Breath", "Blade"))
    )
    caster, post = f"mage, Club, hp=100/200, spells={spell}", ", ".join(["post", *target])
    Scene([caster], [post], f"use={row.called}{again}", rounds=1, face=kindest_face).check(expected)


def test_every_feature_spell_mark_and_condition_has_an_example():
    game, core = whole(), load_game("d20-srd")
    shown = {name for line in (*EXAMPLES, *SPELLS) for name in line[0].split(", ")}
    shown |= {name for line in EXAMPLES for name in re.findall(r"use=([^,]+)", line[3])}
    first_parts = (row for row in game.tables["spells"] if row.cells["classes"] and row.cells["time"] != "never")
    wanted = {
        *(row.name for row in game.tables["abilities"]),
        *(row.name for row in first_parts if row.called not in shown),
        *(game.spec.traits.keys() - core.spec.traits.keys()),
        *(game.spec.conditions.keys() - core.spec.conditions.keys()),
        *game.spec.columns_of("abilities")["marks"].options,
    }
    assert wanted - shown == {"Attack", "Pass", "deafened", "raging", "stable"}


def test_one_who_is_down_and_left_alone_lives_59_5125_percent_of_the_time():
    """Each run of death saves is played out. One face stands for 2 to 9, and one for 10 to 19."""

    def lives(faces):
        script = "15 1 " + " 1 ".join(map(str, faces))  # between saves, the thug misses the post
        said = Scene(["thug"], ["Fighter, hp=1/11", "post"], script, rounds=9).text
        if faces and re.search("Bob (is dead|is stable|gets up)", said):
            return "is dead" not in said
        return sum(Fraction(sides, 20) * lives([*faces, face]) for face, sides in {1: 1, 9: 8, 10: 10, 20: 1}.items())

    assert lives([]) == Fraction("0.595125")


@pytest.mark.parametrize(
    "attacker", ["Maul, mastery, extra_attacks=1", "Shortsword, offhand=Scimitar, mastery", "Wolf"]
)
def test_a_plain_fighter_attacks_alike_with_the_supplement(attacker):
    plain, supplemented = (attack_odds(game, attacker, "ac=14, hp=90") for game in (load_game("d20-srd"), whole()))
    assert plain.measures["damage"].chances == supplemented.measures["damage"].chances


def test_every_class_is_legal_and_grows_with_its_level():
    for name in whole().spec.words["class_names"][1:]:
        health = [make_fighter(whole(), f"class={name}, level={level}").values["hp"] for level in (1, 5, 11, 20)]
        assert health == sorted(set(health))


def test_the_manual_counts_the_creatures_that_have_a_warning():
    creatures = whole().tables["creatures"]
    warned = sum(bool(make_fighter(whole(), row.name).warnings) for row in creatures)
    manual = (Path(__file__).parents[2] / "docs" / "game-masters.md").read_text("utf-8")
    assert warned <= 40
    assert f"{warned} of the {len(creatures)} creatures" in manual
