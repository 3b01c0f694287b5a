"""A huge roll is refused before any work, and a hint never leads to another roll."""

import re
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quintain import limits
from quintain.errors import LimitError, QuintainError
from quintain.rolls.budget import RollBudget
from quintain.rolls.foresight import refuse_if_huge
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import dice_odds, outcome_weights


@pytest.mark.parametrize(
    "text",
    [
        "d1000000+d1000000",
        "200d100-200d100",
        "200d100*200d100",
        "max(200d100,199d100,198d100)",
        "{200d100,199d100,198d100}kh2",
        "(200d100)>(d1000000000)",
        "d300000!",
        "d100000!!kh1",
    ],
)
def test_a_huge_roll_is_refused_before_any_part_is_worked_out(text):
    with patch("quintain.rolls.odds.outcome_weights", side_effect=AssertionError), pytest.raises(LimitError):
        dice_odds(text)


pools = st.builds("{}d{}{}".format, st.integers(1, 4), st.integers(2, 12), st.sampled_from(["", "", "!", "!!kh1"]))
FORMS = ["({0}+{1})", "({0}-{1})", "({0}*{1})", "max({0},{1})", "min({0},-{1})", "{{{0},{1},d4}}kh2", "(({0})>({1}))"]
rolls = st.recursive(pools, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=3)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(rolls, st.booleans())
def test_nothing_is_refused_early_that_could_have_been_worked_out(text, approximate):
    def is_refused(work):
        budget = RollBudget(approximate)
        budget.steps = 1_000
        try:
            work(parse_dice(text), budget)
        except LimitError:
            return True
        return False

    with patch.object(limits, "EXACT_SIZE", 150):
        assert is_refused(outcome_weights) or not is_refused(refuse_if_huge)


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("5d10>7", ['">7" leaves out a 7', '">=7"', '"cs"', "To compare totals"]),
        ("2d6r<2", ['"<2" leaves out a 2', '"<=2"', '"ro" to reroll once', '"rr" to reroll until']),
        ("5d10cs>=7f<2", ['"<=2"', '"df"']),
        ("2(d6+1)", ["doubles one roll", "rolls twice"]),
        ("2xd6", ["to multiply", "to explode", "To roll twice"]),
        ("4d6k3", ['"kh"', '"kl"']),
        ("4d6d1", ['"dl"', '"dh"', '"+"']),
    ],
)
def test_where_rollers_differ_a_hint_names_each_meaning(text, meanings):
    with pytest.raises(QuintainError) as refusal:
        parse_dice(text)
    assert [meaning for meaning in meanings if meaning not in str(refusal.value)] == []


@pytest.mark.parametrize("text", ["5d10!!!kh3", "5d10!!kh3!", "5d10!!pkh3", "5d10!!k3", "5d10!!>8f1"])
def test_no_hint_turns_compounding_into_plain_exploding(text):
    with pytest.raises(QuintainError) as refusal:
        parse_dice(text)
    offered = re.findall(r'"(!+)"', str(refusal.value))
    assert "!" not in offered or "!!" in offered
