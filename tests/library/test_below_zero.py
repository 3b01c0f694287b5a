import pytest

import quintain
from quintain.errors import QuintainError
from tests.open_games import game, played, scenario

POWER = "[fields.power]\ndefault = 0\n"
BLOW = "def one_attack(me, foe):\n    hurt(foe, me.power)\n"
HARDY = f"""{BLOW}
def at_zero(me, excess):
    say(f"{{me.health}} by {{excess}}")
    if me.health <= -10:
        fall(me)
"""


def hardy(rules=HARDY):
    return game(rules, POWER, top="below_zero = true")


def test_health_goes_on_down_and_the_excess_is_of_this_hurt_alone():
    state, said = played(scenario(hardy(), ["power=7"], ["Bo:"]))
    assert (state["health", 1], said) == (-11, ["-4 by 4", "-11 by 7", "Bo falls."])
    assert [quintain.duel(hardy(), "power=7", "", rounds=rounds).a for rounds in (2, 3)] == [0, 1]


def test_without_a_rule_for_zero_a_fighter_falls_on_passing_it():
    state, said = played(scenario(hardy(BLOW), ["power=7"], ["Bo:"]))
    assert (state["health", 1], said) == (-4, ["Bo falls."])


def test_a_winner_below_zero_has_none_left():
    assert quintain.duel(hardy(), "power=7", "power=6", first="a").fighters[0].health_left == 0
    day = quintain.day(hardy(), "power=7", ["power=6"], first="a", fights=10, jobs=1)
    assert day.steps[0].left[0].pools["health"] == -2


def test_the_game_master_can_go_below_zero_too():
    fight = quintain.play(hardy(), "Ann:", "Bo:", first="a", dice="ask")
    fight.edit("Bo", "health-=13")
    fight.edit("Bo", "health-=2")
    assert [event.text for event in fight.log if " by " in event.text] == ["-3 by 3", "-5 by 2"]


def test_what_cannot_be_below_zero_is_refused():
    with pytest.raises(QuintainError, match="must start a fight with its health above 0"):
        quintain.duel(hardy(), "health=-1/10", "")
    with pytest.raises(QuintainError, match="entries, and those cannot go below 0"):
        game(BLOW, top="below_zero = true", health='[fields.health]\ntype = "pool"\ndefault = 3\nper = 2\n')
