"""A pack's examples, as `check` runs and words them."""

import json

import pytest
from support import run, write_pack

from quintain import check

GAME = """\
format = 2
name = "Yard"
measures.damage = { unit = "health", counts_hurt = true }
rulings.edge.values = ["dull", "keen"]
conditions = { prone = {}, shaken = {}, cut = { takes = "amount", stacks = "add" } }
[fields]
health = { type = "pool", default = 6, min = 1 }
pads = { type = "pool", per = ["left", "right"], default = 2 }
deck = { type = "pool", per = ["low", "high"], default = 2 }
"""
RULES = """
def one_attack(me, foe):
    die = roll("d6", "damage")
    hurt(foe, die + (edge == "keen"))
    foe.pads["left"] -= 1
    if die == 6:
        give(foe, "prone")
        give(foe, "cut", value=2)
        lift(me, "shaken")
        hurt(foe, 1 if draw(me.deck) == "high" else 0)
"""


def pack(folder, gives, dice="4", attacker="", target="", more=""):
    example = f'[examples.Blow]\nattacker = "{attacker}"\ntarget = "{target}"\ndice = "{dice}"\ngives = "{gives}"\n'
    return write_pack(folder / "yard", {"game.toml": GAME + example + more, "yard.rules": RULES})


def problem(folder, *words, **keys):
    return check(pack(folder, *words, **keys)).examples["Blow"].problem


@pytest.mark.parametrize(
    ("dice", "right", "wrong", "said"),
    [
        ("4", "damage=4", "damage=5", "damage is 4, not 5"),
        ("4", "target.health=2", "target.health=6", "target.health is 2, not 6"),
        ("4", "attacker.health=6", "attacker.health=2", "attacker.health is 6, not 2"),
        ("4", "target.pads.left=1", "target.pads.right=1", "target.pads.right is 2, not 1"),
        ("4", "target.pads=3", "target.pads=4", "target.pads is 3, not 4"),
        ("4", "attacker.deck=4", "attacker.deck=3", "attacker.deck is 4, not 3"),
        ("6, high", "attacker.deck=3", "attacker.deck=4", "attacker.deck is 3, not 4"),
        ("4", "target.prone=no", "target.prone", "target.prone is no, not yes"),
        ("6, low", "target.prone", "target.prone=no", "target.prone is yes, not no"),
        ("4", "attacker.shaken", "attacker.shaken=no", "attacker.shaken is yes, not no"),
        ("6, low", "attacker.shaken=no", "attacker.shaken", "attacker.shaken is no, not yes"),
        ("4", "target.cut=1", "target.cut=3", "target.cut is 1, not 3"),
        ("6, low", "target.cut=3", "target.cut=2", "target.cut is 3, not 2"),
        ("4", "target.falls=no", "target.falls", "target.falls is no, not yes"),
        ("6, low", "Target.Falls", "target.falls=no", "target.falls is yes, not no"),
        ("4", "damage=4,", "damage=1, target.health=1", "damage is 4, not 1 and target.health is 2, not 1"),
    ],
)
def test_what_an_example_can_say(tmp_path, dice, right, wrong, said):
    assert problem(tmp_path / "right", right, dice, "shaken", "cut=1") == ""
    assert problem(tmp_path / "wrong", wrong, dice, "shaken", "cut=1") == f"With these dice, {said}."


@pytest.mark.parametrize(
    ("gives", "dice", "said"),
    [
        ("damge=4", "4", 'Did you mean "damage"?'),
        ("target.helth=2", "4", 'Did you mean "target.health"?'),
        ("target.pads.top=2", "4", '"top"'),
        ("target.health.left=2", "4", "target.health.left"),
        ("damage=much", "4", "whole number"),
        ("", "4", '"gives" is empty'),
        ("attacker.deck.high=1", "6, high", "how many cards are left in deck, but not which"),
        ("damage=4", "4, 4", '"dice" gives 2 faces, but this attack rolls only 1: 4.'),
        ("damage=6", "6", '"dice" gives 1 face, but this attack needs more'),
        ("damage=7", "7", 'That face of "dice" is wanted here'),
    ],
)
def test_a_mistake_in_an_example_is_explained(tmp_path, gives, dice, said):
    found = problem(tmp_path, gives, dice)
    assert said in found
    assert "--dice" not in found


def test_an_example_takes_the_options_of_a_roll(tmp_path):
    assert problem(tmp_path, "damage=5", "1, 2", more='attacks = 2\nrule = ["edge=keen"]') == ""


@pytest.mark.parametrize("more", ["attacks = 0", "targets = 1000000000", "distance = -1", 'rule = ["edge=blunt"]'])
def test_an_option_out_of_range_fails_the_example(tmp_path, more):
    assert problem(tmp_path, "damage=4", more=more)


def test_a_failure_has_its_line_and_ends_check_with_status_1(tmp_path, capsys):
    folder = pack(tmp_path, "damage=5")
    ran = run(capsys, "check", folder)
    said = " ".join(ran.out.split())
    assert ran.status == 1
    assert "yard loads, but fails 1 example." in said
    assert 'game.toml:10: the example "Blow" fails. With these dice, damage is 4, not 5.' in said
    assert json.loads(run(capsys, "check", folder, "--format", "json").out)["examples"]["Blow"]["binding"]
    assert "Blow,fails,holds," in run(capsys, "check", folder, "--format", "csv").out


def test_an_unknown_key_is_refused_at_its_line(tmp_path, capsys):
    ran = run(capsys, "check", pack(tmp_path, "damage=4", more="atacks = 2"))
    assert ran.status == 2
    assert "game.toml:15" in ran.err


def test_an_example_binds_only_the_pack_that_states_it(tmp_path, capsys):
    base = pack(tmp_path, "damage=4")
    keen = 'format = 2\nextends = "../yard"\nrulings.edge.default = "keen"\n'

    def variant(more):
        return run(capsys, "check", write_pack(tmp_path / f"v{len(more)}", {"game.toml": keen + more}))

    for ran in (run(capsys, "check", base, "--rule", "edge=keen"), variant("")):
        assert ran.status == 0
        assert '"Blow" was written for the unchanged game, and differs here.' in " ".join(ran.out.split())
    assert "Of 1 example, 1 passes." in variant('examples.Blow.gives = "damage=5"').out
    assert variant('examples.Blow.dice = "2"').status == 1
    assert "Blow" not in variant('remove = ["examples.Blow"]').out
