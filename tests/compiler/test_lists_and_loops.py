from fractions import Fraction

import pytest

import quintain
from quintain.errors import QuintainError
from tests.open_games import game, odds, sampled, scenario

DECLARED = """
    [words]
    elements = ["fire", "ice", "acid"]
    [fields]
    class = { type = "word", options = ["mage", "knight"] }
    resists = { type = "words", options = "elements" }
    might = { type = "die", default = "d8" }
    blow = { type = "dice", default = "2d6+3" }
    n = { default = 2 }
"""
HELPERS = """
def pair(n):
    if n > 5:
        return n, True
    return n + 1, 7

def labelled(label):
    return roll("d1", label)
"""


def attacking(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return game(f"def one_attack(me, foe):\n{body}{HELPERS}", DECLARED)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("sum(n * n for n in range(4))", 14),
        ("sum([n for n in range(9, 0, -3)])", 18),
        ("sum(range(1, 10, 4))", 15),
        ("len(range(3, 3, -1))", 0),
        ("sum(a * b for a in [1, 2] for b in range(a + 1) if b)", 7),
        ("max(n % 5 for n in range(3, 8))", 4),
        ("1 + max(n for n in range(0))", 1),
        ("5 + min(n - 3 for n in [4, 1, 2])", 3),
        ("any(n == 2 for n in range(3)) + 2 * all(n < 2 for n in range(3))", 1),
        ("[0, 0, 4, 9][me.n]", 4),
        ('sum(roll_each("3d1"))', 3),
        ('roll_each("3d1").count(1)', 3),
        ("len(elements) + len(foe.resists)", 5),
        ("len([one for one in elements if one in foe.resists])", 2),
        ('3 * (me.class == "mage")', 3),
        ("maximum(me.might) + maximum(me.blow)", 23),
        ('maximum(d(me.n)) + maximum("4d6kh3")', 20),
        ('labelled("parry")', 1),
        ("len(foes(me)) + len(allies(me)) + 2 * (foe in foes(me))", 3),
    ],
)
def test_an_expression_has_one_value_in_the_odds_and_in_native_code(expression, value):
    rules = attacking(f"hurt(foe, {expression})")
    assert odds(rules, target="resists=fire;acid").mean == value
    fight = sampled(scenario(rules, [""], ["health=99, resists=fire;acid"], rounds=1))
    assert fight.health_left[1] == 99 - value


def test_a_comprehension_leaves_a_variable_of_the_same_name_alone():
    assert odds(attacking("n = 5", "more = sum(n for n in range(n))", "hurt(foe, 100 * n + more)")).mean == 510


def test_a_function_gives_several_values():
    assert odds(attacking("a, b = pair(me.n)", "a, b = b, a", "hurt(foe, 10 * a + b)")).mean == 73


def test_a_die_is_typed_with_or_without_its_d():
    rules = attacking("hurt(foe, roll(me.might))")
    assert [odds(rules, typed).mean for typed in ("", "might=4", "might=D12")] == [4.5, 2.5, 6.5]


def test_a_loop_that_can_come_round_for_ever_has_exact_odds():
    rules = attacking("while True:", '    die = roll("d6")', "    if die > 2:", "        break", "hurt(foe, die)")
    assert odds(rules).weights == {3: 1, 4: 1, 5: 1, 6: 1}
    rolls = [step for step in quintain.odds(rules, "", "", explain=True).explanation.steps if step.kind == "roll"]
    assert [step.times for step in rolls] == [Fraction(3, 2)]


def test_a_circle_of_several_positions_has_exact_odds():
    rules = attacking("at = 1", "while 0 < at < 4:", '    at += 2 * roll("d2") - 3', "hurt(foe, at)")
    assert odds(rules).at_least(4) == Fraction(1, 4)


FAULTS = [
    (["n = 0", "while n >= 0:", "    n += me.n"], 3, "loop"),
    (["n = 0", "while n < 1:", '    roll("d6")'], 3, "loop"),
    (["n = 1", "while n > 0:", '    n += roll("d2")'], 3, "loop"),
    (["hurt(foe, [1, 2][me.n])"], 2, r"\[0\] to \[1\]"),
]


@pytest.mark.parametrize(("lines", "line", "cause"), FAULTS)
def test_a_fault_names_its_line_in_every_back_end(lines, line, cause):
    rules = attacking(*lines)
    for ask in (odds, lambda rules: sampled(scenario(rules, [""], [""])), lambda rules: quintain.roll(rules, "", "")):
        with pytest.raises(QuintainError, match=rf"a\.rules:{line}: .*{cause}"):
            ask(rules)


def test_a_loop_that_adds_to_a_measure_without_end_is_refused():
    with pytest.raises(QuintainError, match=r"a\.rules:2: .*without end"):
        odds(attacking('while roll("d6") == 6:', "    hurt(foe, 1)"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a = pair(1)", "gives 2 values. Give each a name"),
        ("a, b, c = pair(1)", "gives 2 values, for 3 names"),
        ("a = [1, 2]", "A list cannot be kept"),
        ('a = [1, "x"][0]', "holds both a number and a word"),
        ("a = sum(foes(me))", "takes numbers, and is given a fighter"),
        ("a = sum(range(1, 5, me.n))", "step of a range is a plain number"),
        ("swap(me)", 'part of the module "sidearm"'),
    ],
)
def test_a_mistake_says_how_to_mend_it(line, message):
    with pytest.raises(QuintainError, match=rf"a\.rules:2: .*{message}"):
        attacking(line)
