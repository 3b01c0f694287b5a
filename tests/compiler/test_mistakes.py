"""A mistake in the rules is told at its line, in words that say how to mend it."""

import pytest
from small_games import attack, said, small

from quintain.errors import ForbiddenError, QuintainError


def assert_refused(rules, line, words):
    with pytest.raises(QuintainError) as raised:
        said(small(rules))
    assert (raised.value.place, words in raised.value.message) == (("mine/my.rules", line), True), raised.value


@pytest.mark.parametrize(
    ("line", "words"),
    {
        "x = (": "This cannot be read",
        "x = me.gaurd": 'A fighter has no "gaurd". Did you mean "guard"?',
        "x = me.weapon.bonsu": 'Did you mean "bonus"?',
        "x = me.guard.high": "Only a fighter or a row has parts",
        "x = me._side": 'A fighter has no "_side"',
        "x = me.weapon._id": 'has no "_id"',
        "x = _count": 'Nothing here is called "_count"',
        "x = _fighter(9)": 'no function called "_fighter"',
        "_signal_end(0, 0)": 'no function called "_signal_end"',
        "_fall(me)": 'no function called "_fall"',
        "x = me.marked": "Say which, as in me.marked[foe]",
        "x = me.marked[1]": "where a fighter is needed",
        "x = rol('d6')": 'Did you mean "roll"?',
        "x = roll('d6', tims=2)": 'Did you mean "times"?',
        "x = roll('d6/2')": "can give a fraction",
        "x = roll(6)": "where dice is needed",
        "x = roll_each('d6', count=2)": "cannot count them",
        "x = 3 / 2": "a // b rounds down",
        "x = 2 ** 3": "The only arithmetic",
        "x = 1.5": "whole numbers only",
        "x = [1]": "A list cannot be kept",
        "x = me + 1": "is a fighter, where a number is needed",
        "x = me.stance == 'hihg'": 'Did you mean "high"?',
        "x = me.stance < 1": "Only numbers can be larger",
        "x = me == 1": "never equal",
        "x = 1 in [1] == True": 'after "in"',
        "x = 1 if me.big else 'high'": "a number one way and a word the other",
        "x = hurt(foe, 1)": "gives no value",
        "x = say('a')": "a line of its own",
        "x = foes(me)": 'use it in a "for"',
        "x = maximum(me.guard)": "pools are health and grit",
        "x = stances['wide']": '"wide" is not possible here',
        "x = choose(me, 'kind', [])": "has no options here",
        "x = choose(me, 'kind', ['slash'])": '"slash" is not possible here',
        "x = choose(me, 'boost', [1])": "range(LOW, HIGH + 1)",
        "x = choose(me, 'knid')": 'declares no choice called "knid". Did you mean "kind"?',
        "hurt(1, foe)": "where a fighter is needed",
        "hurt(foe)": "is not given amount",
        "me.guard == 1": "Is == meant as =?",
        "me.health -= 1": "with hurt(foe, N)",
        "me.weapon.bonus = 1": "cannot change during a fight",
        "me.prone = True": 'use give(foe, "prone")',
        "me.big = 2": "where a yes or no is needed",
        "floor = 1": "is a ruling",
        "me = 1": "holds a fighter",
        "say('{me}')": "needs an f",
        "say(f'{me:>9}')": "no format after it",
        "say('\\ud800')": "not a character",
        "tally('pionts', 1)": 'Did you mean "points"?',
        "at('hit')": 'use "die", but nothing here has that name',
        "while True: pass": "passes the limit of 1,000 turns",
        "for n in 3: pass": 'A "for" goes over',
        "for n in range(stop=3, start=1): pass": "Write range(COUNT)",
        "break": 'cannot use "break"',
        "import os": 'cannot use "import os"',
        "x = me.__class__": 'A fighter has no "__class__"',
        "x = 'a'.upper()": "by its plain name",
        "say(f'{1 // me.big}')": "divides by zero",
        "say(f'{divide_up(1, me.big)}')": "divides by zero",
        "say(f'{roll_each(d(0))[0]}')": "a die that the list does not have",
        "x = choose(me, 'kind', {'cut': me.big})": "no option open",
    }.items(),
)
def test_a_wrong_line(line, words):
    assert_refused(attack(f"pass\n{line}"), 3, words)


@pytest.mark.parametrize(
    ("rules", "line", "words"),
    [
        ("x = 1", 1, "holds only functions"),
        ("def f():\n    pass\ndef f():\n    pass", 3, "already defined at mine/my.rules:1"),
        ("def _fight():\n    pass", 1, "kept for the engine"),
        ("def f(*all):\n    pass", 1, "only plain names"),
        ("@depth(11)\ndef f():\n    pass", 2, "from 1 to 10"),
        ("def turn():\n    pass", 1, "calls this as turn(me)"),
        ("def turn(me):\n    yield 1", 1, "cannot yield"),
        ("def initiative(me):\n    return me", 1, "must return a number"),
        ("def turn(me, speed=1 + 1):\n    pass", 1, 'default for "speed"'),
        ("def turn(me):\n    turn(me)", 1, "Put @depth(2)"),
        ("@depth(2)\ndef turn(me):\n    return 1", 2, "cannot give a value"),
        ("def turn(me):\n    if me.big:\n        return 1", 1, "nothing on others"),
        ("def turn(me):\n    if me.big:\n        return 1\n    return me", 4, "a number elsewhere"),
        (
            "def turn(me):\n    if me.big:\n        x = 1\n    elif me.prone:\n        x = 2\n    hurt(me, x)",
            6,
            "no value",
        ),
        ("def turn(me):\n    for n in range(2):\n        x = 1\n    hurt(me, x)", 4, "may have no value"),
    ],
)
def test_a_wrong_function(rules, line, words):
    assert_refused(rules, line, words)


def test_a_refusal_is_in_the_rules_own_words():
    game = small(attack("pass", 'def legal(me):\n    require(me.big, f"{me.weapon} is too heavy.")'))
    with pytest.raises(ForbiddenError, match=r"^Hook is too heavy\.$"):
        said(game)
