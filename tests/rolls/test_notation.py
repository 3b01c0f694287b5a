import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quintain.errors import QuintainError
from quintain.rolls import budget
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import dice_odds


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        (" 2 D 8\u00a0– 1 ", "2d8-1"),
        ("d% × 2", "1d100*2"),
        ("3df", "3dF"),
        ("d8 [fire, hot!] + d4[]", "1d8+1d4"),
        ("5d6DLkh2", "5d6dl1kh2"),
        ("5D10 !! kh3", "5d10!!kh3"),
        ("d6ro=1", "1d6ro1"),
        ("4dFro-1", "4dFro-1"),
        ("5d10cs≥7", "5d10cs>=7"),
        ("((d6))+--(2*3)", "1d6+2*3"),
        ("1-(2-3)*-(d4+1)", "1-(2-3)*-(1d4+1)"),
        ("+007", "7"),
        ("MAX(1, d4 − 2) + min(d6max3, 2)", "max(1,1d4-2)+min(1d6max3,2)"),
        ("{2d6, d8!, 5} dl", "{2d6,1d8!,5}dl1"),
        ("2d{3, -1, +0}kh", "2d{-1,0,3}kh1"),
        ("5d10cs>=7 DF 1 + 3df", "5d10cs>=7df1+3dF"),
        ("(d20+5) ≥ 15", "((1d20+5)>=15)"),
        ("15 < max(d20, d20)", "(15<(max(1d20,1d20)))"),
        ("(4dF)=-1", "((4dF)=-1)"),
        ("(d6!>=5)>=5", "((1d6!>=5)>=5)"),
        ("d6[" + "{(" * 60 + "]", "1d6"),
        ("(" * 50 + "1" + ")" * 50, "1"),
    ],
)
def test_notation_as_people_type_it(typed, tidy):
    assert str(parse_dice(typed)) == tidy


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("  ", "The roll is empty"),
        ("d8 Damage", 'Cannot read "Damage" in the roll "d8 Damage"'),
        ("d8 radiant", '"radiant" in the roll "d8 radiant". A roll looks like'),
        ("d8r1", 'write "ro" to reroll once, or "rr"'),
        ("4d6k3", 'Write "kh"'),
        ("4d6d1", 'Write "dl" or "dh"'),
        ("d6 x 2", 'Write "*" to multiply'),
        ("5d10>7", 'write "cs" before it'),
        ("d20+5>=15", '"(d20+5)>=15"'),
        ("(d20+5>=15)", "A bare comparison differs between rollers"),
        ("{d6,d8}>4", "A bare comparison differs between rollers"),
        ("3>2", "To compare totals"),
        ("(d20)>=d12", "To compare totals"),
        ("(d20)>=2d6", "To compare totals"),
        ("(d20)>=10+5", "put it in brackets too"),
        ("(d20)>=(10)*d8", "put it in brackets too"),
        ("1+(d20)>=10", "put it in brackets too"),
        ("(d20)>=", "a number is missing"),
        ("5d10df1", 'write "df" straight after the test of "cs"'),
        ("5d10cs>7f1", 'write "df" straight after the test of "cs"'),
        ("5d10cs>7cs10", "counts twice"),
        ("{4d6}kh3", "has only one total to choose from"),
        ("max(4d6)", "has only one total to choose from"),
        ("(d6+d8)kh", "Whole totals are kept or dropped in braces"),
        ("{d6,d8}!", 'Only "kh", "kl", "dh" and "dl" can follow'),
        ("d6, d8", "Commas stand between"),
        ("d{}", "The faces of a die are whole numbers"),
        ("d{1..6}", "The faces of a die are whole numbers"),
        ("d{1,d4}", "The faces of a die are whole numbers"),
        ("max({d6,d8", 'a closing "}" is missing'),
        ("max", "a roll in brackets is missing"),
        ("d{2,2}!!", "explodes on every face"),
        ("{600d6,401d4}kh", "1,001 dice are past the limit"),
        ("{1000000000,d2}", "past the limit of ±1,000,000,000"),
        ("{" * 51 + "1" + "}" * 51, "limit of 50 deep"),
        ("-([)]" * 51 + "1" + ")" * 51, "limit of 50 deep"),
        ("{1,2}" + "kh" * 51, "limit of 50"),
        ("1.5*d6", "Numbers are whole"),
        ("d6[fire", "A label stands between"),
        ("d6)", "Brackets come in pairs"),
        ("(d4)d6", "A number of dice or sides cannot be rolled"),
        ("2 3", 'Cannot read "3"'),
        ("(d6", 'a closing ")" is missing'),
        ("d6+", "a number is missing"),
        ("d6ro", "a number is missing"),
        ("d6\x1b[2J", r'"\x1b"'),
        ("3d0", '"3d0" cannot be rolled'),
        ("d4rr>0", "rerolls every face"),
        ("d1!", "explodes on every face"),
        ("d6!!!", "explodes twice"),
        ("d6!5!6", "explodes twice"),
        ("d6!!>0", "explodes on every face"),
        ("3d6cs6!", 'Write "cs" last'),
        ("6/(d3-2)", 'divides by "1d3-2", which can be zero'),
        ("600d6+401d4", "1,001 dice are past the limit of 1,000"),
        ("1000000001", "past the limit of 1,000,000,000"),
        ("9" * 5000, "past the limit of 1,000,000,000"),
        ("(" * 51 + "1" + ")" * 51, "limit of 50 deep"),
        ("d6" + "kh" * 51, "limit of 50"),
        ("1+" * 6000, "limit of 10,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_the_cause(text, words):
    with pytest.raises(QuintainError, match=re.escape(words)):
        dice_odds(text)


@pytest.mark.parametrize(("decimal", "mean"), [("2.5", 1.4), (".5", 7), ("1.75", 2)])
def test_the_hint_for_a_decimal_gives_the_roll_that_was_meant(decimal, mean):
    with pytest.raises(QuintainError) as refusal:
        parse_dice(f"d6/{decimal}")
    written = re.search(r"write (\S+) for", str(refusal.value))[1]
    assert float(dice_odds(f"d6/{written}").mean) == mean


def test_the_deepest_nesting_can_be_worked_out():
    assert dice_odds("1*max(0,0+--" * 50 + "d2" + ")" * 50).distribution.keys() == {1, 2}
    assert dice_odds("1+1*-floor(" * 50 + "d2" + ")" * 50).distribution.keys() == {1, 2}


numbers = st.sampled_from(["0", "1", "2", "3", "6", "20", "1000", "99999", "1000000000"])
modifiers = st.sampled_from(["kh", "kl", "dh", "dl", "min", "max", "ro", "ro<", "rr>", "rr", "!!", "!>=", "cs>="])
rolls = st.builds("{}d{}{}".format, numbers, numbers, st.lists(st.builds(str.__add__, modifiers, numbers)).map("".join))
pieces = (
    rolls | numbers | modifiers | st.sampled_from([*"d%F+-*/()[]{},.<= ", "floor(", "max(", "df"]) | st.characters()
)
sums = st.builds("{}{}{}".format, rolls | numbers, st.sampled_from("+-*/"), rolls | numbers)

forms = ["max({},{})", "{{{},{},d6}}kh2", "{{{},{},d4,d6/7}}dl", "({})>({})", "3d{{{},{}}}kh2", "9d{{1,{},{}}}!!dl"]
wholes = st.builds(str.format, st.sampled_from(forms), numbers | rolls, numbers | sums)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(rolls | sums | wholes | st.lists(pieces, max_size=6).map("".join) | st.text(), st.booleans())
def test_any_text_gives_odds_or_our_own_error(text, approximate):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "STEPS", 50_000)
        try:
            odds = dice_odds(text, approximate=approximate)
        except QuintainError as error:
            assert str(error).isprintable()
        else:
            assert sum(odds.distribution.values()) == pytest.approx(1)
