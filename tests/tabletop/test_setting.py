import pytest
from brawl import write_brawl
from quest import answer, everything, level, one, told, write_limbs

from quintain.api.play import play
from quintain.errors import QuintainError


@pytest.mark.parametrize(
    ("who", "words", "way", "lines"),
    [
        ("Bo", "health-=12", "down", ["Bo: health 10 → 0.", "Bo falls.", "Side A: morale 3 → 2."]),
        ("Bo", "health-=20", "dead", ["Bo: health 10 → 0.", "Bo is dead.", "Side A: morale 3 → 2."]),
        ("Bo", "health=0, fled", "fled", ["Bo: now fled, health 10 → 0.", "Side A: morale 3 → 2."]),
        ("Bo", "Captured", "captured", ["Bo: now captured.", "Side A: morale 3 → 2."]),
        ("Bo", "status=down", "down", ["Bo: now down.", "Side A: morale 3 → 2."]),
    ],
)
def test_the_games_own_rules_for_falling_follow_an_edit(quest, who, words, way, lines):
    fight = quest()
    was = everything(fight)
    fight.edit(who, words)
    assert (one(fight, who).state, one(fight, who).way, told(fight)[len(was[3]) :]) == ("fallen", way, lines)
    assert fight.question == was[0]
    assert fight.undo().endswith("Side A: morale 2 → 3.\nBo is standing again.")
    assert everything(fight) == was


def test_healing_raises_the_down_by_the_games_rule_but_not_the_dead(quest):
    fight = quest()
    fight.edit("Bo", "health=0")
    fight.edit("Bo", "failures=2")
    assert one(fight, "Bo").conditions == ("failures=2",)
    fight.edit("Bo", "health+=4")
    assert (one(fight, "Bo").way, one(fight, "Bo").conditions, told(fight)[-1]) == ("", (), "Bo gets up.")
    fight.edit("Bo", "health=0, dead")
    fight.edit("Bo", "health+=4")
    assert told(fight)[-1] == "Bo stays dead. To change that: set Bo standing"
    fight.edit("Bo", "standing")
    assert (one(fight, "Bo").state, level(fight, "Bo")) == ("standing", 4)


def test_the_down_are_asked_for_their_dice_and_an_edit_does_not_cost_them_the_turn(quest):
    fight = quest(dice="monsters")
    fight.edit("Bo", "health=0")
    fight.answer("wait")
    assert (fight.question.text, fight.order) == ("Bo rolls 1d20 (death save)", ("Ann", "Bo", "Goblin"))
    fight.edit("Ann", "prone")
    fight.answer(20)
    assert (one(fight, "Bo").state, told(fight).count("Round 1: Bo")) == ("standing", 1)


@pytest.mark.parametrize("words", ["dead", "standing"])
def test_a_death_save_is_dropped_once_it_has_no_point(quest, words):
    fight = quest()
    fight.edit("Bo", "health=0")
    fight.answer("wait")
    fight.edit("Bo", words)
    assert fight.question.who == "Goblin"


def test_one_who_is_felled_in_its_turn_does_not_finish_it_when_the_fight_starts_again(quest):
    fight = quest()
    fight.edit("Bo", "down")
    fight.edit("Ann", "down")
    assert fight.winner == "b"
    fight.edit("Bo", "standing")
    assert fight.question.who == "Bo"


def test_a_rule_that_follows_an_edit_can_ask_for_dice_and_play_then_goes_on_where_it_was(quest_folder, tmp_path):
    (tmp_path / "game.toml").write_text(f'format = 2\nextends = "{quest_folder.as_posix()}"')
    (tmp_path / "a.rules").write_text('def at_zero(me):\n    if roll("d6", "grit") < 6:\n        fall(me)')
    fight = play(tmp_path, ["Ann:", "Bo:"], "Goblin:", dice="ask", first="a")
    answer(fight, "strike", "success")
    asked = fight.question
    fight.edit("Bo", "health=0")
    assert fight.question.text == "Bo rolls 1d6 (grit)"
    assert everything(play(resume=fight.path)) == everything(fight)
    fight.answer(6)
    assert (fight.question, one(fight, "Bo").state) == (asked, "standing")
    fight.answer("success")
    assert level(fight, "Goblin") == 4


def test_where_health_alone_decides_a_way_to_fall_agrees_with_it(tmp_path):
    fight = play(write_brawl(tmp_path), "Ann: Club", "3x Thug", dice="ask", first="a")
    fight.edit("Thug 1", "dead")
    fight.edit("Thug 2", "fled")
    fight.edit("Thug 1", "health=3")
    assert [(one.way, one.pools["health"].now) for one in fight.fighters[1:]] == [("dead", 3), ("fled", 4), ("", 4)]
    fight.edit("Thug 3", "down")
    assert (fight.winner, level(fight, "Thug 3")) == ("a", 0)
    fight.edit("Thug 3", "standing")
    assert (fight.winner, level(fight, "Thug 3")) == (None, 1)


def test_an_entry_of_health_is_set_and_the_sum_follows(tmp_path):
    fight = play(write_limbs(tmp_path), "Ann:", "Bo:", dice="ask", first="a")
    fight.edit("Bo", "hp.head-=9, hp[left arm]=5/6")
    assert told(fight)[-2:] == [
        "Bo: hp.Head 4 → 0, hp.Left Arm 4/4 → 5/6.",
        "Bo still stands, since hp alone does not decide. If not: set Bo down",
    ]
    assert [(pool.now, pool.most) for pool in one(fight, "Bo").pools.values()] == [(5, 10), (0, 4), (5, 6)]
    with pytest.raises(QuintainError, match=r"hp has an entry for each of Head and Left Arm.* hp.Head-=2"):
        fight.edit("Bo", "hp-=2")
    fight.edit("Bo", "hp=0")
    assert fight.winner == "a"
    fight.edit("Bo", "hp=full")
    assert (fight.winner, level(fight, "Bo", "hp")) == (None, 10)


def test_a_condition_counts_down_its_value_and_its_rounds(quest):
    fight, seen = quest(), []
    fight.edit("Bo", "frightened=2, prone for 2 rounds")
    assert told(fight)[-1] == "Bo: now frightened 2, now prone for 2 rounds."
    for answers in (["wait"], ["wait"], ["wait", "wait"], ["wait"]):
        answer(fight, *answers)
        seen.append(one(fight, "Bo").conditions)
    assert seen == [
        ("frightened=2", "prone (1 round left)"),
        ("frightened=1", "prone (1 round left)"),
        ("frightened=1", "prone (last round)"),
        (),
    ]
    assert {"Bo: frightened 2 → 1.", "Bo: no longer frightened, no longer prone."} <= set(told(fight))


def test_a_condition_takes_its_own_length_and_its_value_stays_in_bounds(quest):
    fight = quest()
    fight.edit("Bo", "burning, frightened+=9")
    assert [(name, at.value, at.rounds) for name, at in one(fight, "Bo").levels.items()] == [
        ("frightened", 4, None),
        ("burning", 1, 2),
    ]


def test_a_conditions_roll_is_asked_within_its_bearers_turn(quest):
    fight = quest("Ann:")
    answer(fight, "cast", "flame", 3)
    assert told(fight)[-4:] == [
        "Goblin: now burning for 2 rounds.",
        "Round 1: Goblin",
        "Goblin rolls 1d4 (burning): 3.",
        "Goblin: health 20 → 17.",
    ]


def test_state_of_a_side_and_of_the_fight_is_shown_and_set_apart_from_the_fighters(quest):
    fight = quest()
    fight.edit("b", "morale-=2")
    fight.edit("fight", "tide=4")
    fight.edit("b", "mana=1, rival=gob, favourite=fear")
    assert [(one.name, one.values) for one in fight.shared] == [
        ("Side A", ("morale=3",)),
        ("Side B", ("morale=1",)),
        ("The fight", ("tide=4",)),
    ]
    assert [one.conditions for one in fight.fighters] == [(), ("rival=Goblin", "favourite=Fear"), ()]
    assert fight.undo().startswith("Taken back: set Bo mana=1, rival=Goblin, favourite=fear.")
    assert fight.undo() == "Taken back: set fight tide=4.\nThe fight: tide 4 → 0."


@pytest.mark.parametrize(
    ("who", "words", "message"),
    [
        ("Goblin", "morale=1", "morale belongs to the side, not to Goblin. Type: set side b morale=1"),
        ("side a", "tide=1", "Side A has only morale and omens"),
        ("fight", "", "The fight has only tide"),
        ("side a", "omens", "Say which"),
        ("Ann", "frightened=5", "4"),
        ("Ann", "mana=2 for 3 rounds", "Only a condition can last some rounds"),
        ("Ann", "prone for 0 rounds", "from 1 to"),
        ("Ann", "slots.3=1", 'An entry of slots cannot be "3"'),
        ("Ann", "status=asleep", 'status cannot be "asleep"'),
        ("Ann", "favourite=Sword", 'favourite cannot be "Sword"'),
    ],
)
def test_a_refused_word_changes_nothing(quest, who, words, message):
    fight = quest()
    was = everything(fight)
    with pytest.raises(QuintainError, match=message):
        fight.edit(who, words)
    assert everything(fight) == was


def test_a_fight_that_ends_at_the_round_limit_says_so_and_stays_ended(quest):
    fight = quest(rounds=1)
    answer(fight, "wait", "wait", "wait")
    fight.edit("Ann", "prone")
    assert fight.ending == "The fight is a draw: nobody has won within the limit of 1 round."
    assert (fight.winner, told(fight)[-2:]) == ("draw", [fight.ending, "Ann: now prone."])
