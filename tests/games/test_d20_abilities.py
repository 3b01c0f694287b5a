"""The d20 pack's classes, spells and creatures, each with scripted dice."""

import re
from pathlib import Path

import pytest
from d20_scenes import Scene, whole

from quintain.packs.game import load_game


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
