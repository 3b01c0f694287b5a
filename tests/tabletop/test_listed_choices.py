import pytest
from quest import FILES, answer, everything, level, told
from support import write_pack

from quintain.api.play import play
from quintain.errors import QuintainError

TWINS = ["Ann: hero", "Guard: health=4/10"]


def test_only_open_rows_are_offered_with_what_they_hold(quest):
    fight = quest()
    fight.answer("cast")
    assert fight.question.details == {"Flame": "cost 1", "Fear": "cost 1", "Mend Wounds": "cost 2"}
    fight.edit("Ann", "mana=1")
    assert fight.question.options == ("Flame", "Fear")
    assert set(fight.hint()) == {"Flame", "Fear"}


def test_allies_are_offered_with_how_they_stand(quest):
    fight = quest()
    fight.edit("Bo", "health=0")
    answer(fight, "cast", "wounds")
    assert (fight.question.usual, fight.question.details) == (
        "Bo",
        {"Ann": "self, 10/10 health", "Bo": "ally at 0, 0/10 health, down"},
    )
    hint = fight.hint()
    assert hint["Bo"] > hint["Ann"] + 0.1
    fight.answer("me")
    assert "Ann takes patient=Ann." in told(fight)


@pytest.mark.parametrize(
    "choose",
    [
        lambda fight: fight.answer("guard"),
        lambda fight: fight.always("guard"),
        lambda fight: fight.edit("Ann", "patient=gu"),
    ],
)
def test_a_fighter_who_was_chosen_is_the_same_after_a_namesake_joins(quest, choose):
    fight = quest(TWINS)
    answer(fight, "cast", "mend")
    choose(fight)
    fight.add("a", "Guard: health=1/10")
    assert (level(fight, "Guard 1"), level(fight, "Guard 2")) == (7, 1)
    assert everything(play(resume=fight.path)) == everything(fight)
    fight.undo()
    assert "patient=Guard." in fight.undo()


@pytest.mark.parametrize(("pin", "healed"), [("strongest", 4), ("most hurt", 10), ("self", 4), ("Guard", 10), ("", 10)])
def test_always_keeps_a_row_and_a_fighter_or_a_way_of_picking(quest, pin, healed):
    fight = quest(TWINS)
    fight.answer("cast")
    fight.always("mend")
    fight.always(pin)
    answer(fight, "wait", "wait", "cast")
    assert (fight.question.who, level(fight, "Guard"), level(fight, "Ann", "mana")) == ("Guard", healed, 0)


def test_a_pin_is_lifted_and_a_wrong_one_refused(quest):
    fight = quest()
    fight.edit("Ann", "use=fear, patient=weakest")
    assert told(fight)[-1] == "Ann: always takes use=Fear, always takes patient=weakest."
    fight.edit("Ann", "use=ask")
    fight.answer("cast")
    assert fight.question.choice == "use"
    with pytest.raises(QuintainError, match='Nobody in this fight is called "Cy"'):
        fight.edit("Ann", "patient=Cy")
    with pytest.raises(QuintainError, match='Did you mean "Flame"'):
        fight.edit("Ann", "use=Flam")


def test_a_choice_with_no_open_option_says_which_and_whose_and_loses_nothing(tmp_path):
    rules = FILES["fight.rules"].replace("one.cost <= me.mana", "one.cost > 9 * me.mana")
    fight = play(write_pack(tmp_path / "dear", FILES | {"fight.rules": rules}), "Ann:", "Orc:", first="a")
    before = everything(fight)
    with pytest.raises(QuintainError, match=r'fight\.rules:\d+: The choice "use" came up for Ann with no option open'):
        fight.answer("cast")
    assert everything(fight) == before == everything(play(resume=fight.path))
