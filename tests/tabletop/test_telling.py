"""What the log, an edit and an undo say; and how a fight that plays itself is saved."""

import json

import pytest
from brawl import write_brawl, write_silent_brawl

from quintain.api.play import play
from quintain.report.play import circumstances_text
from quintain.tabletop import saved_fight
from quintain.tabletop.save_file import SaveFile
from quintain.work.progress import Cancelled, reporting


def lines(fight):
    return [event.text for event in fight.log]


@pytest.fixture
def fight(tmp_path):
    return play(write_brawl(tmp_path), "Ann: Club", "2x Thug", dice="ask", first="a")


def test_changes_are_told_though_the_pack_says_nothing(tmp_path):
    fight = play(write_silent_brawl(tmp_path), "Ann: Club", "Bob: Club", dice="ask", auto="b", first="a")
    for given in ("attack", 15, 3, 1):
        fight.answer(given)
    assert lines(fight)[-6:] == [
        "Bob: health 10 → 7, now prone.",
        "Round 1: Bob",
        "Bob takes action=attack.",
        "Bob rolls 1d20 (attack): 1.",
        "Bob: no longer prone.",
        "Round 2: Ann",
    ]


def test_an_unasked_option_gives_way_to_the_packs_own_words():
    told = lines(play("d20-srd", "Mace", "2x Goblin Warrior", dice="auto", auto="both", seed=1))
    assert any(" attacks " in line for line in told)
    assert not any("move=" in line or "action=" in line for line in told)


def test_readings_that_are_no_or_0_are_left_out():
    fight = play("d20-srd", "Mira: Mace", "Goblin Warrior", first="a")
    assert circumstances_text(fight.question) == "distance 1, hp 12, foe hp 10"
    fight.edit("goblin", "prone")
    assert circumstances_text(fight.question).endswith("foe hp 10, foe prone")


def test_the_order_of_turns_is_told_once_in_place_of_ties(tmp_path):
    fight = play(write_brawl(tmp_path), "Ann: Club", "3x Thug", dice="ask", seed=1)
    turns = []
    for _ in range(8):
        turns.append(fight.question.who)
        fight.answer("help")
    assert turns == [*fight.order] * 2
    assert [line for line in lines(fight) if "Order" in line or "tie" in line] == [
        f"Order of turns: {', '.join(turns[:4])}."
    ]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("health-=4", "health 10 → 6"),
        ("health+=4", "health stays 10"),
        ("health=12/20", "health 10/10 → 12/20"),
        ("body+=2, swings=3", "body 0 → 2, swings 0 → 3"),
        ("prone, Pike", "now prone, now with Pike"),
        ("brace=no", "always takes brace=no"),
        ("brace=usual", "always takes the usual brace"),
        ("brace=ask", "is asked for brace again"),
    ],
)
def test_an_edit_says_once_what_it_changed(fight, words, said):
    before = len(fight.log)
    fight.edit("Ann", words)
    assert lines(fight)[before:] == [f"Ann: {said}."]


def test_undo_says_what_it_takes_back(fight):
    fight.add("b", "Ogre: Maul")
    fight.set_distance(3, "Ogre")
    for given in ("attack", "2", 15, 3):
        fight.answer(given)
    assert [fight.undo() for _ in range(6)] == [
        "Taken back, with the turn begun since: Ann rolls 1d6 (damage): 3.\nThug 2: health 1 → 4.",
        "Taken back: Ann rolls 1d20 (attack): 15.",
        "Taken back: Ann takes target=Thug 2.",
        "Taken back: Ann takes action=attack.",
        "Taken back: Ogre is put 3 from Ann.",
        "Taken back: the adding of Ogre: Maul to side B.",
    ]


def played_out(tmp_path, file):
    return play(write_brawl(tmp_path), "20x Club", "20x Thug", dice="auto", auto="both", seed=1, save=tmp_path / file)


def test_a_fight_that_plays_itself_is_not_saved_at_every_step(tmp_path, monkeypatch):
    written = []
    monkeypatch.setattr(saved_fight, "_SECONDS_BETWEEN_SAVES", float("inf"))
    monkeypatch.setattr(SaveFile, "write", lambda file, record: written.append(record))
    assert played_out(tmp_path, "fight.json").winner
    assert len(written) == 1


class StopsAtOnce:
    def begin(self, task):
        pass

    def advance(self, task):
        raise Cancelled

    end = begin


def test_a_few_steps_report_no_progress(fight):
    with reporting(StopsAtOnce()):
        fight.set_dice("auto")
        fight.set_auto("b")
        fight.answer("help")
        assert play(resume=fight.path).round == 2


def test_a_long_run_shows_progress_and_goes_on_after_an_interruption(tmp_path, monkeypatch):
    whole = played_out(tmp_path, "whole.json")
    monkeypatch.setattr(saved_fight, "_SECONDS_BETWEEN_SAVES", 0)
    with pytest.raises(Cancelled), reporting(StopsAtOnce()):
        played_out(tmp_path, "cut.json")
    cut, full = (json.loads((tmp_path / file).read_bytes())["log"] for file in ("cut.json", "whole.json"))
    assert 0 < len(cut) < len(full)
    assert play(resume=True).log == whole.log
    assert (tmp_path / "cut.json").read_bytes() == whole.path.read_bytes()
