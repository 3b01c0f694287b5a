"""Strong play at the table, in a game where the usual option is the worse one."""

import pytest
from open_games import game

import quintain
from quintain.report.play import hint_document
from quintain.solvers.learning import paused

SWINGS = game(
    """
    def one_attack(me, foe):
        wild = choose(me, "swing", ["tame", "wild"]) == "wild"
        if roll("d6", "to hit") > 2:
            hurt(foe, 1 + 2 * wild)
    """,
    '[choices.swing]\noptions = ["tame", "wild"]\ntext = "How to swing."',
)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(paused, "_WORK", 200_000)


def start(**options):
    return quintain.play(SWINGS, "Ann: health=12", "Bo: health=12", first="a", dice="auto", seed=1, **options)


@pytest.mark.parametrize(("auto", "best", "told"), [("b", "a", "against the usual"), ("none", "both", "both sides")])
def test_a_hint_goes_on_with_strong_play(auto, best, told):
    fight = start(auto=auto)
    hint = fight.hint()
    assert hint["wild"] == pytest.approx(
        quintain.duel(SWINGS, *["health=12"] * 2, first="a", best=best).score, abs=0.02
    )
    assert told in hint_document(fight.question, hint).blocks[-1].text
    assert fight.hint("usual")["tame"] == pytest.approx(
        quintain.duel(SWINGS, *["health=12"] * 2, first="a").score, abs=0.02
    )


def swings_of_side_b(fight):
    log = fight._saved.record.log
    return [step.option for step in log if step.step == "choice" and step.automatic]


def test_monsters_can_play_strongly_and_go_on_so_when_resumed():
    fight = start(auto="b", play="strong")
    fight.answer()
    fight = quintain.play(resume=fight.path)
    fight.answer()
    fight.set_play("usual")
    fight.answer()
    assert swings_of_side_b(fight) == ["wild", "wild", "tame"]
    fight.undo()
    assert "take the usual options" in fight.undo()
    assert fight.play == "strong"
