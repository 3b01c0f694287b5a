import json
import shutil
from contextlib import suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest
from quest import answer, everything, level, one, told

from quintain.api.play import play
from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import RollDice
from quintain.errors import QuintainError
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.tabletop.encounter import game_of
from quintain.tabletop.named_rolls import pending_roll
from quintain.tabletop.record import FightRecord

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def won(quest):
    fight = quest(["Ann: hero, slots=2", "Bo: hero"])
    fight.edit("Ann", "health=4, mana=1, slots.1=0, prone, cursed, rival=Goblin")
    fight.edit("Goblin", "health=0")
    return fight


def test_a_short_rest_asks_for_its_choices_and_dice_and_gives_back_only_what_it_should(won):
    won.rest("short")
    assert (won.question.choice, won.can_go_on, won.winner) == ("bandage", False, "a")
    with pytest.raises(QuintainError, match="wait until this question is answered"):
        won.rest("long")
    with pytest.raises(QuintainError, match="outside a fight's turns"):
        won.hint()
    answer(won, "yes", 3)
    assert [level(won, "Ann", pool) for pool in ("health", "mana", "slots.1")] == [7, 1, 2]
    assert (one(won, "Ann").conditions, [one.name for one in won.fighters]) == (("cursed",), ["Ann", "Bo"])
    assert [event.text for event in won.log if event.kind == "stage"] == ["After the fight", "A short rest"]


@pytest.mark.parametrize(
    ("way", "line", "after"),
    [("down", "Bo gets up.", ""), ("fled", "Bo comes back.", ""), ("dead", "A long rest", "dead")],
)
def test_only_the_dead_stay_fallen_after_a_long_rest(won, way, line, after):
    won.edit("Bo", way)
    won.rest("long")
    won.next_fight("Orc:")
    assert (one(won, "Bo").way, told(won).count(line)) == (after, 1)
    assert (level(won, "Ann"), one(won, "Ann").conditions) == (10, ())


def test_the_next_fight_has_new_foes_its_own_terms_and_hints(won):
    won.set_auto("b")
    won.next_fight(["2x Goblin: health=1"], distance=5, first="b")
    assert "Fight 2, against Goblin 2 and Goblin 3" in told(won)
    assert (won.fight_number, won.round, won.winner, won.question.who) == (2, 1, None, "Goblin 2")
    assert [(one.name, one.distance, one.plays_itself) for one in won.fighters[1:]] == [
        ("Bo", 5, False),
        ("Goblin 2", 5, True),
        ("Goblin 3", 5, True),
    ]
    answer(won, "blank, blank", "blank, blank")
    hint = won.hint("usual")
    assert won.hint()["strike"] >= hint["strike"] - 0.01
    assert (level(won, "Ann"), hint["strike"] > hint["wait"] > 0.5) == (4, True)
    with pytest.raises(QuintainError, match='Nobody in this fight is called "Goblin 1"'):
        won.edit("Goblin 1", "standing")


def test_the_party_can_be_changed_between_fights(won):
    won.rest("long")
    won.add("a", "Cy: hero")
    won.remove("Bo")
    won.edit("Ann", "health=0")
    assert (told(won)[-2], won.can_go_on) == ("Ann falls.", True)
    for change in (lambda: won.add("b", "Orc:"), lambda: won.set_distance(3)):
        with pytest.raises(QuintainError, match="Between fights there are no foes"):
            change()
    won.next_fight("Orc:")
    assert (won.order, won.question.text) == (("Ann", "Cy", "Orc"), "Ann rolls 1d20 (death save)")


@pytest.mark.parametrize("go_on", [lambda fight: fight.rest("long"), lambda fight: fight.next_fight("Orc:")])
def test_only_a_win_leads_on(quest, go_on):
    fight = quest()
    with pytest.raises(QuintainError, match=r"^[\w ]+ can follow only a fight that side A has won"):
        go_on(fight)
    assert (fight.question.who, fight.can_undo) == ("Ann", False)


def test_a_wrong_foe_loses_nothing(won):
    was = everything(won)
    for foes, distance in (("helth=3", None), ("Orc:", 0), ([], None)):
        with pytest.raises(QuintainError):
            won.next_fight(foes, distance)
        assert everything(won) == was


@pytest.mark.parametrize("seed", range(6))
def test_a_day_at_the_table_is_the_day_that_is_sampled(quest, seed):
    party = ["Ann: hero, health=14, mana=3", "Bo: hero, action=shoot, health=5", "Cy: action=cast, use=Flame, health=4"]
    steps = [["health=9"], ["health=4", "health=3, action=shoot"], "short rest", ["health=12"], "long rest"]
    fight = quest(party, steps[0], dice="auto", auto="both", seed=seed, first=None)
    for step in steps[1:]:
        if fight.can_go_on:
            fight.next_fight(step) if isinstance(step, list) else fight.rest(step.split()[0])
    foes = [(at, foe) for at, step in enumerate(steps) if isinstance(step, list) for foe in step]
    game = game_of(fight)
    scenario = Scenario(
        game,
        [make_fighter(game, text) for text in (*party, *(foe for _, foe in foes))],
        [0] * len(party) + [1] * len(foes),
        FightOptions(),
        day=tuple("fight" if isinstance(step, list) else step for step in steps),
        joins=[0] * len(party) + [at for at, _ in foes],
    )
    options = scenario.compile_options(RunMode.SAMPLE, narrated=True)._replace(keeps_state=True)
    state = FightState(interpreter_for(game.rules, options), scenario)
    rolls = iter(step["faces"] for step in json.loads(fight.path.read_bytes())["log"] if step["step"] == "roll")
    while isinstance(state.step, RollDice):
        state.apply(pending_roll(state).with_faces(next(rolls))[0])
    assert (next(rolls, None), fight.fight_number) == (None, 3)
    assert state.operands[0] == "ab".index(fight.winner)
    for seat, status in enumerate(fight.fighters[:3]):
        assert [status.pools[pool].now for pool in ("health", "mana")] == [state["health", seat], state["mana", seat]]
        assert status.way == state.way_fallen(seat)


def meddle(fight, random):
    name = random.choice(fight.fighters).name
    words = ["health-=6", "health+=3", "down", "dead", "standing", "fled", "burning", "frightened=2 for 1 round"]
    if fight.can_go_on and random.random() < 0.8:
        is_last = fight.fight_number == 3
        fight.rest(random.choice(["short", "long"])) if is_last or random.random() < 0.5 else fight.next_fight("Orc:")
    elif not fight.question or random.random() < 0.3:
        fight.edit(name, random.choice(words))
    else:
        fight.answer(random.choice(getattr(fight.question, "options", [""])))


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_done_in_a_day_can_be_undone_and_resumed(quest, seed):
    fight, random = quest(b="Orc: health=3"), Random(seed)
    history = [everything(fight)]
    for _ in range(70):
        with suppress(QuintainError):
            meddle(fight, random)
            history.append(everything(fight))
        assert everything(fight) == history[-1]
    assert (len(history) > 60, fight.fight_number > 1) == (True, True)
    fight = play(resume=fight.path)
    while fight.can_undo:
        assert everything(fight) == history.pop()
        fight.undo()
    assert history == [everything(fight)]


def test_a_fight_of_format_1_is_left_alone_until_it_is_played_and_can_then_go_on(tmp_path):
    path = Path(shutil.copy(FIXTURES / "format-1" / "fight.json", tmp_path))
    fight = play(resume=path)
    assert path.read_bytes() == (FIXTURES / "format-1" / "fight.json").read_bytes()
    for foe in ("Thug 2", "Ogre"):
        fight.edit(foe, "dead")
    fight.rest("long")
    assert (level(play(resume=path), "Ann"), json.loads(path.read_bytes())["format"]) == (10, 2)


def test_a_fight_of_format_2_opens_whole(tmp_path):
    """Neither that file nor these answers may ever be edited to fit."""
    fight = play(resume=shutil.copy(FIXTURES / "format-2" / "fight.json", tmp_path))
    assert [(one.name, one.way, one.pools["health"].now, one.conditions) for one in fight.fighters] == [
        ("Ann", "", 10, ("cursed (2 rounds left)",)),
        ("Bo", "", 8, ()),
        ("Goblin 2", "", 10, ()),
        ("Goblin 3", "", 10, ()),
    ]
    assert (fight.fight_number, fight.question.who, fight.question.faces) == (2, "Goblin 2", ("surge",))
    assert (fight.fighters[0].distance, fight.shared[2].values) == (4, ("tide=2",))


def test_those_who_come_later_come_with_the_conditions_that_they_are_described_with(quest):
    fight = quest()
    answer(fight, "wait", "wait", "wait")
    fight.add("a", "Cy: frightened=1")
    assert one(fight, "Cy").conditions == ("frightened=1",)
    fight.edit("Goblin", "dead")
    fight.next_fight("Orc: frightened=1")
    assert one(fight, "Orc").conditions == ("frightened=1",)


def test_the_foes_of_a_fight_that_is_taken_back_are_named(quest):
    fight = quest()
    fight.edit("Goblin", "dead")
    fight.next_fight("2x Imp:")
    assert fight.undo().endswith("the next fight, against Imp 1 and Imp 2.")


def test_after_an_undo_the_fight_goes_on_as_its_file_would(quest):
    fight, random, numbers = quest(b="Goblin: health=3"), Random(1), set()
    changes = [
        lambda: fight.answer(random.choice(getattr(fight.question, "options", [""]))),
        lambda: fight.edit(random.choice(fight.fighters).name, random.choice(["health-=7", "burning", "standing"])),
        lambda: fight.rest("short") if random.random() < 0.5 else fight.next_fight("Goblin: health=3"),
        fight.undo,
    ]
    with patch.object(FightRecord, "game", return_value=game_of(fight)):
        for change in random.choices(changes, (5, 2, 2, 3), k=150):
            with suppress(QuintainError):
                change()
            assert everything(fight) == everything(play(resume=fight.path))
            numbers.add(fight.fight_number)
    assert len(numbers) > 1
