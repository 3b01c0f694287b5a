"""The commands on the whole templates, which have what the bundled games lack: entries, decks, rows to choose."""

import shlex

import pytest
from support import run, write_pack

from quintain import duel, odds
from quintain.importer.templates import WHOLE_TEMPLATES
from quintain.lab.advice.policy import PolicyRule
from quintain.packs.files import BUNDLED
from quintain.packs.game import load_game

pytestmark = pytest.mark.usefixtures("no_new_processes")
TEMPLATES = BUNDLED / "templates"
DUELS = {
    "acing-dice": "Thug Soldier --first a",
    "three-actions": "Rogue Monster",
    "pushed-pools": "Bandit Bandit",
    "no-attack-roll": "Knight Bandit",
    "hit-locations": "Hoplite Bandit --rounds 1",
    "modifier-deck": "'Brute, deck=1' 'Guard, deck=1'",
    "symbol-dice": "Knight Bandit",
    "spells": "'Druid, level=1' Goblin",
}


def said(capsys, command, template, words=""):
    ran = run(capsys, command, TEMPLATES / template, *shlex.split(words))
    assert ran.status == 0, ran.err
    return " ".join(ran.out.split())


@pytest.mark.parametrize("template", WHOLE_TEMPLATES)
def test_every_command_answers(template, capsys):
    a, b = map(shlex.quote, shlex.split(DUELS[template])[:2])
    for name in ("", "fields", "choices", "examples", "functions", *load_game(TEMPLATES / template).tables):
        assert said(capsys, "show", template, name)
    assert "Mean damage" in said(capsys, "table", template, f"-a {a} -t {b}")
    assert "Exact, over" in said(capsys, "duel", template, DUELS[template])
    assert "A wins" in said(capsys, "fight", template, f"-a {a} -a {a} -b {b} --fights 50 --jobs 1")
    assert "Rules of thumb" in said(capsys, "advise", template, f"{a} {b} --effort quick")


@pytest.mark.parametrize(
    ("template", "name", "text"),
    [
        ("spells", "use", "one of spells (Fireball, Cure, Bless or Venom), or random"),
        ("spells", "patient", "a way to pick a fighter: self,"),
        ("spells", "spells", "Takes: statements about me, foe and this."),
        ("spells", "poisoned", "each turn: hurt(me,"),
        ("spells", "examples", "gives: target.poisoned, attacker.mana=5"),
        ("modifier-deck", "deck", "double and miss, as in deck.zero lasts: for one fight"),
        ("acing-dice", "deck", "kept for: the whole fight"),
        ("acing-dice", "fighting", "one die, d4 to d12"),
        ("three-actions", "wounded", "a value, as in wounded=1 stacks: add lasts: until a short rest"),
        ("symbol-dice", "dice", "Faces: blank, failure, failure failure,"),
    ],
)
def test_show_explains(template, name, text, capsys):
    assert text in said(capsys, "show", template, name)


def test_a_choice_of_rows_can_be_varied_over_all_of_them(capsys):
    text = said(capsys, "odds", "spells", "'Druid, action=cast' Ogre --vary attacker.use=*")
    assert "Cure 0.000 1.000 12.000 0% Venom 0.000 1.000 0.000 0%" in text
    assert "Left out. With attacker.use=Fireball" in text


def test_advice_on_a_choice_of_fighters_is_a_pin_that_can_be_pasted(tmp_path):
    files = {
        "game.toml": """
            format = 2
            name = "Curse"
            fields.health = { type = "pool", default = 1 }
            choices.victim.type = "fighter"
        """,
        "curse.rules": "def turn(me):\n    hurt(choose(me, 'victim', everyone()), 1)",
    }
    game = load_game(write_pack(tmp_path, files))
    pins = [PolicyRule("victim", seat, ()).text(game) for seat in (0, 1)]
    assert pins == ["victim=self", "victim!=self"]
    assert [duel(game, pin, "", first="a").a for pin in pins] == [0, 1]


def study_of(capsys, game, folder, *words):
    ran = run(capsys, "study", game, "--out", folder / "study.html", "--jobs", 1, "--effort", "quick", *words)
    assert ran.status == 0, ran.err
    return " ".join(ran.out.split())


def test_the_study_calls_nobody_safe_who_falls_to_one_location(tmp_path, capsys):
    assert odds(TEMPLATES / "hit-locations", "Broadsword", "Hoplite").measures["damage"].mean < 1
    study_of(capsys, TEMPLATES / "hit-locations", tmp_path, "--play", "usual")
    page = (tmp_path / "study.html").read_text("utf-8")
    assert "A blank is a figure that the study cannot tell" in page and "Hard to hurt" not in page


@pytest.mark.parametrize("effect", ["fall(foe)", "give(foe, 'poisoned')", "pass"])
def test_the_study_says_never_only_of_a_weapon_that_cannot_fell(effect, tmp_path, capsys):
    files = {
        "game.toml": """
            format = 2
            name = "Needles"
            tables = { weapons.columns.damage = {}, fighters.fighters = true }
            fields.weapon = { type = "row", table = "weapons", scope = "held" }
            fields.health = { type = "pool", default = 4 }
            conditions.poisoned.each_turn = "hurt(me, 1)"
            measures.damage = { unit = "health", counts_hurt = true }
        """,
        "weapons.csv": "name,damage\nClub,2\nNeedle,0",
        "fighters.csv": "name,description\nPost,",
        "needles.rules": f"""
            def one_attack(me, foe):
                hurt(foe, me.weapon.damage)
                if roll("d6") == 6:
                    {effect}
        """,
    }
    text = study_of(capsys, write_pack(tmp_path / "needles", files), tmp_path)
    assert ("with 1 of the 2 weapons: Needle" in text) == (effect == "pass")
