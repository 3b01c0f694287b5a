"""In every bundled game and template, what is planted is found, explained and mended; and the evidence is true.

To be quick, each has only a few of its own entrants, one body, no duel from afar, and mostly no mob. With
QUINTAIN_WHOLE_STUDIES=1 it has all, at normal effort, and the evidence of each game's own study is run too.
"""

import os

import pytest
from planting import check_evidence, finding, planted

import quintain
from quintain.importer.templates import ALL_TEMPLATES
from quintain.lab.balance.run import judge_balance, traps
from quintain.lab.balance.standing import too_strong, twins
from quintain.lab.balance.survey import survey_game
from quintain.lab.lineup import line_up
from quintain.lab.matchups import MatchupRunner
from quintain.packs.game import load_game
from quintain.report.study.balance import balance_part

WHOLE = bool(os.environ.get("QUINTAIN_WHOLE_STUDIES"))
# The entrant that is copied, what makes one copy too strong and one a trap, and other entrants.
PLANTS = {
    "delvers-deep": ("Battleaxe", "weight=Huge", "weight=Puny", ["Spear", "Mace"]),
    "shattered-wilds": ("Mace", "bonus=14", "bonus=-3", ["Spear", "Rapier"]),
    "untitled-rpg": ("Dual", "weapon_skill=20", "dual_form=2", ["Two-Handed", "Single"]),
    "laurels-and-loot": ("Shortsword", "die=d12", "reload=4", ["Rapier", "Mace"]),
    "d20-srd": ("Flail", "damage=5d8", "damage=1", ["Mace", "Morningstar"]),
    "d20": ("Sword", "accuracy=15", "accuracy=-8", ["Polearm", "Big axe"]),
    "pool": ("Sword", "accuracy=8", "accuracy=-3", ["Polearm", "Big axe"]),
    "opposed": ("Sword", "accuracy=8", "accuracy=-5", ["Polearm", "Big axe"]),
    "acing-dice": ("Short Sword", "parry=6", "parry=-4", ["Long Sword"]),
    "three-actions": ("Longsword", "damage=4d8", "damage=1", ["Shortsword", "Rapier"]),
    "pushed-pools": ("Broadsword", "bonus=9", "damage=0", ["Shortsword"]),
    "no-attack-roll": ("Sword", "damage=4d8", "damage=d2", ["Dagger", "Halberd"]),
    "hit-locations": ("Broadsword", "damage=5d8", "damage=1", ["Shortspear"]),
    "modifier-deck": ("Brute", "attack=9", "attack=1", []),
    "symbol-dice": ("Sword", "damage=12", "damage=-1", ["Greataxe"]),
    "spells": ("Fighter", "hit_die=30", "hit_die=1", ["Cleric"]),
}
# Its dice stop at d12, which its best weapons roll already, so that no die stands clear of the whole list.
CAPPED = {"laurels-and-loot"}
WITH_A_MOB = {"laurels-and-loot", "d20", "pool", "symbol-dice"}
ROWS = {"delvers-deep": {"weights.csv": "name,attack_dc,damage,cost\nHuge,3,6,1\nPuny,6,1,2\n"}}


def source(name, folder):
    if name in quintain.games():
        return name
    quintain.new(folder / name, template=name)
    return folder / name


def survey_of(game):
    return survey_game(game, line_up(game), MatchupRunner(), "strong", "normal" if WHOLE else "quick")


@pytest.mark.parametrize("name", PLANTS)
def test_what_is_planted_is_found_with_its_cause_and_its_edit_removes_it(name, tmp_path, capsys):
    base, strong, weak, others = PLANTS[name]
    keep = () if WHOLE and name not in CAPPED else [base, *others]
    folder = planted(original := source(name, tmp_path), tmp_path, base, strong, weak, keep)
    hidden = [] if WHOLE else ["far", *(f"body-{body}" for body in load_game(original).spec.compare.bodies)]
    hidden += ["mob"] * (not WHOLE and name not in WITH_A_MOB)
    for file, text in (ROWS.get(name, {}) | {"study.toml": f"hide = {hidden}"}).items():
        (folder / file).write_text(text)
    game = load_game(folder)
    part = balance_part(judge_balance(survey_of(game)))
    mighty, feeble = finding(part, "too-strong", "Mighty"), finding(part, "trap", "Feeble")
    double = finding(part, "twins", "Double")
    assert mighty and feeble and double, [one.text for one in part.findings]
    assert (mighty.cause, feeble.cause) == (strong.partition("=")[0], weak.partition("=")[0])
    assert base in double.about and "Mighty" in part.verdict
    assert "Mighty" not in too_strong(survey_of(game.changed(sets=mighty.edit)))
    assert "Feeble" not in traps(survey_of(game.changed(sets=feeble.edit)))
    assert list(double.about) not in twins(survey_of(game.changed(sets=double.edit)))
    check_evidence(part, capsys, most=2)


def test_every_pack_has_plants():
    assert set(PLANTS) == {*quintain.games(), *ALL_TEMPLATES}


@pytest.mark.skipif(not WHOLE, reason="It takes a quarter of an hour.")
@pytest.mark.parametrize("name", PLANTS)
def test_the_evidence_of_a_whole_study_gives_its_figures(name, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_evidence(quintain.study(source(name, tmp_path)), capsys)
