"""Each part of a rule is worked out once, in order, and sees the names that its reader sees."""

import pytest

from quintain.errors import QuintainError
from quintain.solvers.sampling import sampler_for
from tests.open_games import game, odds, played, sampled, scenario

DECLARED = """
    [tables.spells.columns]
    kind = { type = "word", options = ["fire", "ice", "acid"] }
    effect = { type = "rule" }
    [fields]
    spells = { type = "rows", table = "spells", default = "Spark; Chill" }
    slots = { per = 3, default = 4 }
    [state]
    calls = {}
    rival = { type = "fighter" }
    [measures]
    damage = { counts_hurt = true }
    points = {}
"""
SPELLS = 'name,kind,effect\nSpark,fire,"hurt(foe, 10)"\nChill,ice,"effect(me, foe)"\nMelt,acid,\n'
HELPERS = """
def kinds(me):
    for spell in me.spells:
        yield spell.kind

def count(me):
    me.calls += 1
    return me.calls

def counted(me):
    step = count(me) * 100
    me.calls += step
    return me

@depth(2)
def effect(me, foe):
    hurt(foe, 1)
    spells["Chill"].effect(me, foe)
"""


def attacking(*lines, more=""):
    body = "".join(f"    {line}\n" for line in lines)
    return game(f"def one_attack(me, foe):\n{body}{HELPERS}{more}", DECLARED, spells=SPELLS)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("sum(a + n for a in [n for n in range(3)])", 33),
        ("sum(a * n for a in [b for b in [n + 1 for n in range(2)]] if n > 5)", 30),
        ("sum(n for n in [n + 1 for n in range(n)]) + n", 65),
        ("sum(a + n for b in range(2) for a in [n for n in range(b + 1)])", 31),
    ],
)
def test_a_comprehensions_name_is_not_seen_by_one_that_goes_over_it(expression, value):
    assert odds(attacking("n = 10", f"hurt(foe, {expression})")).mean == value


@pytest.mark.parametrize(
    ("container", "inside", "outside"),
    [
        ("[one.kind for one in me.spells]", '"ice"', '"acid"'),
        ("(one.kind for one in me.spells)", '"ice"', '"acid"'),
        ("kinds(me)", '"ice"', '"acid"'),
        ("me.spells", '"Chill"', '"Melt"'),
        ("me.spells", 'spells["Chill"]', 'spells["Melt"]'),
        ("me.slots", "4", "3"),
        ("(n * n for n in range(3))", "4", "3"),
    ],
)
def test_in_takes_every_kind_of_list(container, inside, outside):
    rules = attacking(f"hurt(foe, ({inside} in {container}) + 2 * ({outside} in {container}))")
    assert odds(rules).mean == 1


def test_the_length_of_entries_that_are_no_deck_is_their_number():
    assert odds(attacking("hurt(foe, len(me.slots))")).mean == 3


@pytest.mark.parametrize(("call", "measure"), [("tally('points', ", "points"), ("hurt(foe, ", "damage")])
def test_whom_a_measure_counts_for_is_worked_out_once_and_last(call, measure):
    rules = attacking(f"{call}count(me) + 2, by=counted(me))", "hurt(me, me.calls)")
    fight = scenario(rules, ["health=999"], ["health=999"], rounds=1)
    detailed, plain = sampled(fight), sampler_for(fight, 0, 1, jobs=1).play_up_to(1)
    assert detailed.details[f"measure {measure}"][0] == 3
    assert detailed.health_left == plain.health_left
    assert played(fight)[0]["calls", 0] == 202


def test_a_hurt_counts_for_the_acting_fighter_when_me_has_become_nobody():
    rules = attacking("me = me.rival", "hurt(foe, 3)")
    assert sampled(scenario(rules, [""], [""], rounds=1)).details["measure damage"] == (3, 3)


def test_a_rows_rule_can_come_round_by_way_of_a_function_with_a_depth():
    assert odds(attacking('spells["Chill"].effect(me, foe)')).mean == 2


def test_a_rows_rule_can_be_used_both_in_a_turn_and_in_a_hook():
    hook = '@depth(1)\ndef on_fall(me):\n    spells["Spark"].effect(me, nearest_foe(me))'
    rules = attacking('spells["Spark"].effect(me, foe)', more=hook)
    assert sampled(scenario(rules, [""], [""])).results == (0, 0, 1)


def test_a_key_that_rolls_must_be_named_before_its_entry_is_changed():
    with pytest.raises(QuintainError, match=r"a\.rules:2: Give this fighter or key a name first"):
        attacking("me.slots[roll('d3')] += 1")
