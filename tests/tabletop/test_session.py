import pytest
from brawl import write_brawl

from quintain.api.play import play
from quintain.errors import QuintainError


@pytest.fixture
def start(tmp_path):
    def start(a="Ann: Club", b="Bob: Club", **options):
        return play(write_brawl(tmp_path), a, b, **{"dice": "ask", "first": "a", "seed": 1} | options)

    return start


def answer(fight, *answers):
    for given in answers:
        fight.answer(given)


def one(fight, name):
    return next(status for status in fight.fighters if status.name == name)


def health(fight, name):
    return one(fight, name).pools["health"].now


def everything(fight):
    return fight.question, fight.fighters, fight.log, fight.winner


def test_redo_takes_again_what_was_undone_until_another_step_is_taken(start):
    fight = start()
    states = [everything(fight)]
    for step in (lambda: answer(fight, "attack"), lambda: fight.add("b", "Thug"), lambda: fight.edit("Bob", "-2")):
        step()
        states.append(everything(fight))
    for _ in range(3):
        fight.undo()
    for state in states[1:]:
        assert fight.redo().startswith("Done again: ")
        assert everything(fight) == state == everything(play(resume=fight.path))
    fight.undo()
    fight.edit("Bob", "heal 1")
    with pytest.raises(QuintainError, match="nothing to redo"):
        fight.redo()


def test_a_whole_fight_with_real_dice(start):
    fight = start(b="Thug")
    answer(fight, "attack", 10, 3, "attack", 9, "attack", 20, 1)
    assert (fight.winner, fight.question, fight.round) == ("a", None, 2)
    assert [event.text for event in fight.log[-5:]] == [
        "Ann rolls 1d6 (damage): 1.",
        "Ann hits Thug for 1.",
        "Thug falls.",
        "Thug: health 1 → 0.",
        "Side A wins.",
    ]


def test_only_open_options_are_offered(start):
    assert start().question.options == ("attack", "help")
    assert start(distance=4).question.options == ("move", "help")


@pytest.mark.parametrize("typed", ["", "attack", " ATTACK ", "a", "att"])
def test_an_option_as_people_type_it(start, typed):
    fight = start()
    fight.answer(typed)
    assert fight.question.text == "Ann rolls 1d20 (attack)"


@pytest.mark.parametrize(
    ("before", "typed", "message"),
    [
        ([], "move", "It can be attack or help"),
        ([], "7", "not open"),
        (["attack"], "21", "A d20 shows 1 to 20, not 21"),
        (["attack"], "0", "not 0"),
        (["attack"], "ten", "whole number"),
        (["attack"], "4 5", "needs only 1"),
        (["attack"], "9" * 5000, "limit"),
    ],
)
def test_a_mistyped_answer_loses_nothing(start, before, typed, message):
    fight = start()
    answer(fight, *before)
    was, saved = everything(fight), fight.path.read_bytes()
    with pytest.raises(QuintainError, match=message):
        fight.answer(typed)
    assert (everything(fight), fight.path.read_bytes()) == (was, saved)


def test_faces_can_come_one_at_a_time_and_a_reroll_is_asked_for(start):
    fight = start("Ann: Maul")
    answer(fight, "attack", 15)
    assert fight.question.dice == ("d6", "d6")
    answer(fight, 1, 4)
    assert (fight.question.faces, fight.question.dice) == ((1, 4), ("d6",))
    assert play(resume=fight.path).question == fight.question
    fight.answer(3)
    assert health(fight, "Bob") == 3


def test_the_program_rolls_only_the_faces_that_are_left(start):
    fight = start("Ann: Maul", "Bob: Club, health=50")
    answer(fight, "attack", 15, 6, "")
    assert [event.faces[0] for event in fight.log if event.kind == "roll"] == [15, 6]


def test_the_defender_is_asked_its_own_choice(start):
    fight = start(b="Bob: Club, grit=1")
    answer(fight, "attack", 15, 6)
    assert (fight.question.who, fight.question.options) == ("Bob", ("yes", "no"))
    fight.answer("y")
    assert health(fight, "Bob") == 7


def test_a_pin_is_not_asked(start):
    fight = start(b="Bob: Club, grit=1, brace=no")
    answer(fight, "attack", 15, 6)
    assert health(fight, "Bob") == 4


def test_always_pins_an_option_until_it_is_lifted(start):
    fight = start()
    fight.always("attack")
    answer(fight, 1, "help")
    assert fight.question.text == "Ann rolls 1d20 (attack)"
    fight.edit("Ann", "action=ask")
    answer(fight, 1, "help")
    assert (fight.question.who, fight.question.choice) == ("Ann", "action")


def test_a_target_is_asked_for_among_those_in_reach(start):
    fight = start(b="3x Thug")
    fight.set_distance(4, "Thug 2")
    fight.answer("attack")
    assert fight.question.options == ("Thug 1", "Thug 3")
    assert fight.question.circumstances["Thug 3"] == "at 1 with 4 health"
    answer(fight, "3", 15, 2)
    assert [health(fight, f"Thug {n}") for n in (1, 2, 3)] == [4, 4, 2]


@pytest.mark.parametrize(
    ("options", "asked"),
    [
        ({"dice": "ask"}, {"Ann rolls", "Ann chooses", "Bob rolls", "Bob chooses"}),
        ({"dice": "auto"}, {"Ann chooses", "Bob chooses"}),
        ({"dice": None}, {"Ann rolls", "Ann chooses"}),
        ({"dice": "monsters", "auto": "none"}, {"Ann rolls", "Ann chooses", "Bob chooses"}),
        ({"dice": "ask", "auto": "both"}, {"Ann rolls", "Bob rolls"}),
        ({"dice": "auto", "auto": "both"}, set()),
    ],
)
def test_who_is_asked(start, options, asked):
    fight, seen = start(first=None, **options), set()
    while question := fight.question:
        seen.add(f"{question.who} {'rolls' if hasattr(question, 'dice') else 'chooses'}")
        fight.answer()
    assert seen == asked


def test_undo_goes_back_over_what_the_program_did_and_rolls_the_same_again(start):
    fight = start(dice="monsters")
    was = everything(fight)
    fight.answer("help")
    then = everything(fight)
    fight.undo()
    assert everything(fight) == was
    with pytest.raises(QuintainError, match="nothing to undo"):
        fight.undo()
    fight.answer("help")
    assert everything(fight) == then


def test_an_edit_changes_what_is_open_at_once(start):
    fight = start()
    fight.set_distance(9)
    assert (fight.question.options, fight.question.circumstances) == (("move", "help"), {"distance": "9"})
    fight.edit("Ann", "carry=Pike")
    assert fight.question.options == ("move", "help", "swap")
    fight.answer("swap")
    assert one(fight, "Ann").weapon == "Pike"


@pytest.mark.parametrize(
    ("words", "now", "most"),
    [("health=3", 3, 10), ("Health -= 4", 6, 10), ("health+=4", 10, 10), ("health=12/20", 12, 20), ("body=1", 10, 10)],
)
def test_setting_a_pool(start, words, now, most):
    fight = start()
    fight.edit("bob", words)
    level = one(fight, "Bob").pools["health"]
    assert (level.now, level.most) == (now, most)


def test_a_field_carries_its_formulas_along_and_leaves_wounds_alone(start):
    fight = start()
    fight.edit("Bob", "health=5")
    fight.edit("Bob", "body+=2")
    answer(fight, "attack", 11)
    assert fight.log[-2].text == "Ann misses Bob."
    assert health(fight, "Bob") == 5


def test_a_new_weapon_is_used_and_named(start):
    fight = start()
    fight.edit("Ann", "Maul")
    answer(fight, "attack", 11)
    assert (fight.question.dice, one(fight, "Ann").weapon) == (("d6", "d6"), "Maul")
    assert fight.notes == ("Not modelled for Ann: Shiny.",)


def test_conditions_and_state_are_shown_and_end_by_the_rules(start):
    fight = start()
    fight.edit("Ann", "prone, swings=2, ammo=3")
    assert one(fight, "Ann").conditions == ("prone", "swings=2", "ammo=3")
    fight.answer("help")
    assert "prone" not in one(fight, "Ann").conditions


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda fight: fight.edit("Ann", "health=4, helth=3"), 'Did you mean "health"'),
        (lambda fight: fight.edit("Ann", "health=11"), "health=11/11"),
        (lambda fight: fight.edit("Ann", "health=-1"), "0 or more"),
        (lambda fight: fight.edit("Ann", "body=9"), "Nobody is that strong"),
        (lambda fight: fight.edit("Ann", "prone+=1"), "Only a number"),
        (lambda fight: fight.edit("Ann", "action=help if distance > 1"), "plain pin"),
        (lambda fight: fight.edit("Ann", "action!=help"), "plain pin"),
        (lambda fight: fight.edit("Ann", " , "), "Say what to set"),
        (lambda fight: fight.edit("Anne", "prone"), 'Did you mean "Ann"'),
        (lambda fight: fight.edit("Thug", "prone"), "Thug 1 or Thug 2"),
        (lambda fight: fight.set_distance(0), "1 or more"),
        (lambda fight: fight.set_distance(2, "Thug 1", "Thug 2"), "standing foe"),
        (lambda fight: fight.add("c", "Thug"), "a or b"),
        (lambda fight: fight.add("b", "Thugg"), 'Did you mean "Thug"'),
        (lambda fight: fight.add("b", "199x Thug"), "limit of 200"),
        (lambda fight: fight.add("b", []), "describe"),
        (lambda fight: fight.set_dice("loaded"), "ask, auto or monsters"),
    ],
)
def test_a_refused_edit_changes_nothing(start, change, message):
    fight = start(b="2x Thug")
    was, saved = everything(fight), fight.path.read_bytes()
    with pytest.raises(QuintainError, match=message):
        change(fight)
    assert (everything(fight), fight.path.read_bytes()) == (was, saved)


def test_nobody_is_put_past_a_foe(start):
    fight = start(b="2x Thug")
    fight.set_distance(6, "Thug 2")
    with pytest.raises(QuintainError, match="pass Thug 1"):
        fight.set_distance(2, "Ann", "Thug 2")


def test_removing_the_fighter_whose_turn_it_is_goes_on_with_the_next(start):
    fight = start(["Ann: Club", "Cy: Club"])
    fight.answer("attack")
    fight.remove("Ann")
    assert (fight.question.who, one(fight, "Ann").state) == ("Cy", "removed")


def test_an_edit_can_end_a_fight_and_another_start_it_again(start):
    fight = start()
    fight.edit("Bob", "health=0")
    assert (fight.winner, fight.log[-2].text) == ("a", "Bob falls.")
    fight.edit("Bob", "health=1")
    assert (fight.winner, fight.question.who) == (None, "Ann")


@pytest.mark.parametrize("first", ["a", None])
def test_a_fighter_added_after_the_end_gets_a_turn(start, first):
    fight = start(b="Thug", first=first, auto="b")
    while fight.question:
        fight.answer("" if hasattr(fight.question, "options") else 1 if fight.question.who == "Thug" else "")
    fight.add("b", "Ogre: Maul, health=99")
    for _ in range(8):
        fight.answer()
    assert one(fight, "Ogre").plays_itself
    assert any(event.kind == "turn" and event.text.endswith("Ogre") for event in fight.log)


def test_a_fallen_fighter_does_not_rise_behind_its_foes(start):
    fight = start(b="2x Thug")
    fight.set_distance(5, "Thug 2")
    fight.edit("Thug 1", "health=0")
    fight.answer("move")
    fight.edit("Thug 1", "health=2")
    assert one(fight, "Thug 1").distance == 1


def test_the_last_round_ends_in_a_draw(start):
    fight = start(rounds=1)
    answer(fight, "help", "help")
    assert fight.winner == "draw"


def test_a_hint_tells_a_winning_option_from_a_losing_one(start):
    fight = start("Ann: Club, health=1, guard=1", "Bob: Club, health=1, guard=1")
    was = everything(fight)
    assert fight.hint() == {"attack": 1, "help": 0}
    assert everything(fight) == was


def test_a_hint_sees_edits(start):
    fight = start("Ann: Club, health=1, guard=1", "Bob: Club, health=1, guard=1")
    fight.edit("Bob", "guard=21")
    assert fight.hint() == {"attack": 0, "help": 0}
