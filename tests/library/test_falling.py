from dataclasses import replace
from fractions import Fraction

import pytest

import quintain
from quintain.errors import QuintainError
from quintain.solvers.attacks import attack_odds
from tests.open_games import game, played, sampled, scenario

POWER = "[fields.power]\ndefault = 0\n[state]\nfailures = {}\n"
BLOW = "def one_attack(me, foe):\n    hurt(foe, me.power)\n"
DYING = f"""{BLOW}
def at_zero(me, excess):
    fall(me, "dead" if excess >= 5 else "down")

def turn_while_down(me):
    if roll("d2") == 2:
        revive(me, 3)
    else:
        me.failures += 1
        if me.failures == 2:
            fall(me, "dead")
"""


def test_the_dying_roll_until_they_rise_or_die():
    fight = scenario(game(DYING, POWER), ["power=10"], ["Bo:", "Cy: health=99"], rounds=3)
    assert played(fight, [1, 1])[1] == ["Bo falls.", "Bo is dead."]
    assert played(fight, [1, 2])[1] == ["Bo falls.", "Bo gets up.", "Bo is dead."]
    ends = sampled(replace(fight, options=fight.options._replace(rounds=2)), 4000).details
    assert ends["end dead"][1] / 4000 == pytest.approx(3 / 4, abs=0.03)


def test_the_chance_to_fell_follows_the_games_own_falls():
    rules = game(f'{BLOW}\ndef at_zero(me):\n    if roll("d4") == 1:\n        fall(me)', POWER)
    assert attack_odds(rules, "power=10", "").chance_to_fell == Fraction(1, 4)
    assert quintain.duel(rules, "power=10", "", first="a", rounds=2).a == pytest.approx(7 / 16)


def test_the_down_are_healed_only_where_the_game_says_what_that_does():
    rules = "def turn(me):\n    hurt(nearest_foe(me), me.power)\n    for ally in downed(me):\n        heal(ally, 4)\n"
    for hook, health in (("", 0), ("def on_heal(me):\n    revive(me)", 4)):
        state, _ = played(scenario(game(rules + hook, POWER), ["power=10"], ["", ""], rounds=1))
        assert (state["health", 1], state.has_fallen(1)) == (health, not hook)


def test_a_fall_can_make_the_others_flee():
    rules = game(f'{BLOW}\n@depth(1)\ndef on_fall(me):\n    for ally in allies(me):\n        fall(ally, "fled")', POWER)
    state, said = played(scenario(rules, ["power=10"], ["Bo:", "Cy:", "Di:"]))
    assert (said, state.operands[0], state.round) == (["Bo falls.", "Cy flees.", "Di flees."], 0, 1)
    assert sampled(state.scenario).falls == (0, 1, 1, 1)


def test_a_hook_that_ends_up_calling_itself_is_named():
    with pytest.raises(QuintainError, match=r'a\.rules:4: "on_fall" can end up calling itself'):
        game(f"{BLOW}\ndef on_fall(me):\n    hurt(nearest_foe(me), 1)", POWER)


@pytest.mark.parametrize(
    ("hook", "a", "result"),
    [
        (
            "def victorious(side):\n    return round_number() == 2 and any(one.power == 1 for one in members(side))",
            1,
            0,
        ),
        ("def defeated(side):\n    return sum(one.health for one in roster(side)) < 8", 2, 0),
        ("def defeated(side):\n    return round_number() == 3", 0, 2),
        ("@depth(1)\ndef on_fall(me):\n    hurt(nearest_foe(me), 99)", 10, 2),
    ],
)
def test_a_game_has_its_own_test_for_the_end_in_every_back_end(hook, a, result):
    rules = game(f"{BLOW}\n{hook}", POWER)
    fight = scenario(rules, [f"power={a}"], [""])
    state, _ = played(fight)
    solved = quintain.duel(rules, f"power={a}", "", first="a")
    assert state.operands[0] == result
    assert state.round < 4
    assert sampled(fight).results[result] == 1
    assert ((solved.a, solved.b, solved.draw)[result], solved.mean_rounds) == pytest.approx((1, state.round))


def test_the_test_for_the_end_cannot_roll():
    with pytest.raises(QuintainError, match="cannot roll or choose"):
        game(f'{BLOW}\ndef defeated(side):\n    return roll("d2") == 1', POWER)


HOOKS = "def turn(me):\n    say(f'{me}')\n" + "".join(
    f"def {name}({side}):\n    say(f'{name} {{{side or 'round_number()'}}}')\n"
    for name, side in [
        ("fight_start", ""),
        ("round_start", ""),
        ("round_end", ""),
        ("side_start", "side"),
        ("side_end", "side"),
    ]
)


@pytest.mark.parametrize("allies", [["Ann"], ["Ann", "Al"]])
def test_hooks_come_in_order(allies):
    _, said = played(scenario(game(HOOKS), [f"{name}:" for name in allies], ["Bo:"], rounds=1))
    side_a, side_b = ["side_start side A", *allies, "side_end side A"], ["side_start side B", "Bo", "side_end side B"]
    assert said == ["fight_start 0", "round_start 1", *side_a, *side_b, "round_end 1"]


def test_the_newer_hooks_are_plain_functions_in_format_1():
    assert played(scenario(game(HOOKS, format=1), ["Ann:"], ["Bo:"], rounds=1))[1] == ["Ann", "Bo"]


@pytest.mark.parametrize("foes", [1, 2])
def test_a_fighter_starts_behind_its_side(foes):
    rules = game("def turn(me):\n    say(f'{gap(me)}')")
    assert (
        played(scenario(rules, ["behind=3"], ["", "behind=2"][:foes], distance=4, rounds=1))[1]
        == ["7", "7", "9"][: foes + 1]
    )


def test_a_game_keeps_its_own_field_called_behind():
    rules = game("def turn(me):\n    say(f'{gap(me)} {me.behind}')", "[fields.behind]\ntype = 'yes/no'", format=1)
    assert played(scenario(rules, ["behind"], [""], rounds=1))[1] == ["1 yes", "1 no"]


def test_an_area_takes_in_those_within_its_radius():
    rules = game("def turn(me):\n    for foe in foes_near(me, nearest_foe(me), 2):\n        hurt(foe, me.power)", POWER)
    fight = scenario(rules, ["power=1"], ["", "behind=2", "behind=3"], rounds=1)
    assert sampled(fight).health_left == (10, 9, 9, 10)
