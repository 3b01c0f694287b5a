import json

import pytest
from quest import answer, everything, level, one, told, write_limbs

from quintain.api.attacks import roll
from quintain.api.play import play
from quintain.errors import QuintainError


@pytest.mark.parametrize(
    "typed",
    [["success advantage, blank"], ["ADV suc; b"], ["success+advantage", "blank"], [["advantage success", "blank"]]],
)
def test_dice_with_symbols_are_typed_logged_and_saved_by_face(quest, typed):
    fight = quest()
    fight.answer("strike")
    assert (fight.question.text, fight.question.dice) == ("Ann rolls 2 boost dice (attack)", ("boost die",) * 2)
    assert fight.question.named_faces["blank"] == 2
    answer(fight, *typed)
    assert "Ann rolls 2 boost dice (attack): success advantage, blank." in told(fight)
    assert level(fight, "Goblin") == 16
    assert json.loads(fight.path.read_bytes())["log"][-1]["faces"][-1] == "blank"


@pytest.mark.parametrize(
    ("before", "typed", "message"),
    [
        (["strike"], "3 4", 'A boost die shows "blank", .* or "surge", not "3". Type each die\'s symbols'),
        (["strike"], "success success", 'not "success success"'),
        (["strike"], "=3", 'not "=3"'),
        (["strike"], "s", '"s" could be success or surge'),
        (["strike"], "blank, blank, blank", "needs only 2"),
        (["shoot"], "+2", 'The deck has no card "\\+2"'),
        (["shoot"], "3", "It holds Miss, -1, \\+1 and Heal"),
        (["shoot", "miss", "wait", "wait", "shoot"], "miss", "No Miss is left in the deck. It holds -1, \\+1 and Heal"),
    ],
)
def test_a_face_or_card_that_cannot_be_loses_nothing(quest, before, typed, message):
    fight = quest()
    answer(fight, *before)
    was = everything(fight)
    with pytest.raises(QuintainError, match=message):
        fight.answer(typed)
    assert everything(fight) == was


@pytest.mark.parametrize(
    ("typed", "card", "left"), [("-1", "-1", 19), ("+1", "+1", 17), (1, "+1", 17), ("h", "Heal", 18)]
)
def test_a_draw_is_by_card_and_only_its_own_line_tells_of_the_deck(quest, typed, card, left):
    fight = quest()
    fight.answer("shoot")
    assert (fight.question.deck, fight.question.named_faces) == ("deck", {"Miss": 1, "-1": 1, "+1": 2, "Heal": 1})
    fight.answer(typed)
    assert told(fight)[-3:-1] == [f"Ann draws from the deck (shot): {card}.", f"Goblin: health 20 → {left}."]
    ann = one(fight, "Ann")
    assert (ann.pools["deck"].now, ann.decks["deck"].get(card, 0)) == (4, card == "+1")
    assert [pool for pool in ann.pools if "deck" in pool] == ["deck"]


def test_the_program_draws_each_card_once_and_a_shuffle_is_logged(quest):
    fight = quest("Ann: action=shoot", "Post: health=99, action=wait", dice="auto", rounds=6)
    drawn = [event.faces[0] for event in fight.log if event.kind == "roll"]
    assert sorted(drawn[:5]) == ["+1", "+1", "-1", "Heal", "Miss"]
    assert [line for line in told(fight) if line.startswith("Ann: ")] == ["Ann: deck 0 → 5."]


def test_a_sides_deck_is_its_own_whoever_sits_first(quest):
    fight = quest()
    fight.edit("side b", "omens.good=0")
    fight.remove("Ann")
    fight.answer("pray")
    assert (fight.question.text, fight.question.named_faces) == ("Side A draws from the omens", {"good": 1, "bad": 1})
    answer(fight, "bad", "pray")
    assert (fight.question.who, fight.question.named_faces) == ("Side B", {"bad": 1})


def test_a_deck_can_be_edited_while_a_draw_waits_but_not_emptied(quest):
    fight = quest()
    fight.answer("shoot")
    with pytest.raises(QuintainError, match="deck cannot be left empty"):
        fight.edit("Ann", "deck=0")
    fight.edit("Ann", "deck.-1=0, deck.+1=9/9")
    fight.answer("heal")
    assert one(fight, "Ann").decks == {"deck": {"Miss": 1, "+1": 9}}


def test_one_attack_takes_faces_and_cards_and_its_own_repeat_it(quest_folder):
    rolled = roll(quest_folder, "Ann:", "Bo:", dice="surge, suc adv, +1")
    assert (rolled.dice, rolled.measures["damage"]) == (("surge", "success advantage", "+1"), 7)
    assert list(map(str, rolled.changes)) == ["Ann: deck 5 → 4.", "Bo: health 10 → 3."]
    for seed in range(8):
        rolled = roll(quest_folder, "Ann:", "Bo:", seed=seed)
        assert roll(quest_folder, "Ann:", "Bo:", dice=",".join(rolled.dice)).log == rolled.log


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        ("surge", "The next is a boost die: Ann rolls 2 boost dice"),
        ("surge,blank", "The next is a card: Ann draws from the deck"),
        ("surge,blank,Ace", 'no card "Ace".* wanted here: Ann draws'),
        ("suc adv,blank,4", "only 2: --dice .success advantage,blank."),
    ],
)
def test_one_attack_says_which_face_is_wanted(quest_folder, dice, message):
    with pytest.raises(QuintainError, match=message):
        roll(quest_folder, "Ann:", "Bo:", dice=dice)


def test_a_roll_that_is_only_counted_takes_its_faces(tmp_path):
    fight = play(write_limbs(tmp_path), "Ann:", "Bo:", dice="ask", first="a")
    with pytest.raises(QuintainError, match="a total will not do"):
        fight.answer("=12")
    fight.answer("6 2")
    assert told(fight)[-3:-1] == ["Ann rolls 2d6 (attack): 6, 2.", "Bo: hp 8 → 7, hp.Head 4 → 3."]
