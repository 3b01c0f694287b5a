"""A refusal names its limit, and offers only an option that its command has."""

import re

import pytest
from support import run, write_pack

GAME = """
    format = 1
    name = "Mine"
    tables.weapons.columns.damage.type = "dice"
    fields.weapon = { type = "row", table = "weapons", scope = "held" }
    fields.health = { type = "pool", default = 10 }
    state.count = {}
"""
TURN = "\ndef turn(me):\n    one_attack(me, nearest_foe(me))\n"
PLAIN = "hurt(foe, roll(me.weapon.damage))"
ENDLESS = (
    "for a in range(999):\n        for b in range(999):\n            for c in range(999):\n                me.count = c"
)


def pack(folder, attack=PLAIN, weapons=("Club",)):
    rules = f"def one_attack(me, foe):\n    {attack}\n{TURN}"
    table = "name,damage\n" + "".join(f"{name},1d6\n" for name in weapons)
    return write_pack(folder / "mine", {"game.toml": GAME, "a.rules": rules, "weapons.csv": table})


@pytest.mark.parametrize(
    ("words", "attack", "named"),
    [
        ("odds Club Club --max-steps 1000", ENDLESS, "limit of 1,000. Raise it with --max-steps"),
        ("odds Club Club --attacks 1000 --approximate --max-steps 100000", PLAIN, "limit of 100,000. Raise it"),
        ("fight -a Club -b Club", ENDLESS, "limit of 5,000,000."),
        ("duel Club Club --max-positions 100", ENDLESS, "5,000,000 steps"),
        ("duel Club,health=100000 Club,health=9999", PLAIN, "With 100,000 health against 9,999"),
        ("odds Club Club", f"hurt(foe, {' + '.join(['max(' + 'me.count, ' * 49 + '1)'] * 14)})", "a.rules:2: "),
    ],
)
def test_a_refusal_names_its_limit_and_only_options_that_exist(words, attack, named, tmp_path, capsys):
    command, *rest = words.split()
    ran = run(capsys, command, pack(tmp_path, attack), *rest)
    assert (ran.status, ran.out, named in ran.err) == (2, "", True), ran.err
    options = run(capsys, command, "--help").out
    assert [flag for flag in re.findall(r"--[a-z-]+", ran.err) if flag not in options] == []


def test_check_warns_of_rules_that_are_too_large_only_for_a_fight(tmp_path, capsys):
    game = pack(tmp_path, "\n    ".join(['if roll("d20") > 19: hurt(foe, 1)'] * 1000))
    assert "No fight can be made" in run(capsys, "check", game).out
    assert "No fight" not in run(capsys, "check", pack(tmp_path)).out


def test_twins_count_toward_the_size_of_a_rating(tmp_path, capsys):
    ran = run(
        capsys, "rate", pack(tmp_path, weapons=[f"Club {n}" for n in range(1001)]), "--play", "smart", "--jobs", 1
    )
    assert (ran.status, "1,000 weapons, alike or not" in ran.err) == (2, True)


def test_a_name_that_starts_like_a_file_can_be_typed_as_the_message_says(tmp_path, capsys):
    game = pack(tmp_path, weapons=["@Club"])
    assert "put a comma before it" in run(capsys, "odds", game, "@Club", "").err
    assert run(capsys, "odds", game, ",@Club", "").status == 0


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"fields.{'x' * 61} = {{}}", "longer than the limit of 60 characters"),
        (f"choices.many.options = {[f'w{n}' for n in range(61)]}", "more than the limit of 60 entries"),
    ],
)
def test_a_limit_of_the_game_file_is_told_in_plain_words(line, said, tmp_path, capsys):
    game = write_pack(pack(tmp_path), {"game.toml": f"{GAME}    {line}\n"})
    assert said in run(capsys, "show", game).err
