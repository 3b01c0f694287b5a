import json
from fractions import Fraction

import pytest
from support import run

from quintain import limits
from quintain.api.dice import dice
from quintain.report.dice import dice_document
from quintain.report.document import Table


@pytest.mark.parametrize(("expression", "mean"), [("-d6", "-7/2"), ("-2d20kh", "-553/40"), ("-1+d4", "3/2")])
def test_an_expression_may_start_with_a_minus(capsys, expression, mean):
    assert json.loads(run(capsys, "dice", expression, "--format", "json").out)["mean"] == mean


def test_short_help_still_works(capsys):
    assert "Example" in run(capsys, "dice", "-h").out


def test_the_chance_that_the_depth_cuts_off_is_told(capsys):
    assert "1 in 46,656" in " ".join(run(capsys, "dice", "d6!").out.split())
    assert "2.8%" in run(capsys, "dice", "d6!", "--depth", 1).out
    assert "cuts" not in run(capsys, "dice", "d6").out


@pytest.mark.parametrize(("amount", "chance"), [(-5, 1), (11, Fraction(1, 12)), (13, 0)])
def test_at_least(amount, chance):
    assert dice("2d6", at_least=amount).at_least.chance == chance
    assert dice("2d6", at_least=amount, approximate=True).at_least.chance == pytest.approx(chance)


@pytest.mark.parametrize("expression", ["5", "d6/2", "d100", "300d6", "d100/d100", "d6*d1000", "8d10!", "1/d200"])
def test_any_chart_is_short_and_holds_all_the_chance(expression):
    document = dice_document(dice(expression))
    chart = next(block for block in document.blocks if isinstance(block, Table))
    assert len(chart.rows) <= limits.CHART_ROWS
    assert sum(row[1] for row in chart.rows) == pytest.approx(1)
    assert chart.rows[-1][1] == chart.rows[-1][2] > 0
    assert sum(chance for _, chance in document.main_table.rows) == 1


@pytest.mark.parametrize(
    ("words", "message"), [(["2d6r1"], "ro"), (["d6!", "--depth", "-1"], "0 or more"), (["1000d100"], "--approximate")]
)
def test_bad_input(capsys, words, message):
    ran = run(capsys, "dice", *words)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.parametrize(
    ("expression", "mean"),
    [
        ("max(1, d4-2)", Fraction(1 + 1 + 1 + 2, 4)),
        ("min(d2/2, d3/3)", Fraction(2 + 3 + 3 + 2 + 4 + 6, 36)),
        ("{d4, 3, d2}dl2", Fraction(13, 4)),
        ("7d10cs>=8df<=2", 7 * Fraction(3 - 2, 10)),
        ("d6cs>=5df6", Fraction(1, 6)),
        ("3d{-2,1,1,8}", 6),
        ("2d{0,1000000000}kl", 250_000_000),
        ("((d20+5)>=15)*(d8+3)", Fraction(11, 20) * Fraction(15, 2)),
    ],
)
def test_means_worked_by_hand(expression, mean):
    odds = dice(expression)
    assert (odds.mean, odds.chance) == (mean, None)
    assert dice(expression, approximate=True).mean == pytest.approx(mean)


@pytest.mark.parametrize(
    ("expression", "chance", "shown"),
    [("(d8)<=2", "1/4", "25.0%"), ("(d6)=(d10)", "1/10", "10.0%"), ("(d6)>6", "0", "0")],
)
def test_a_comparison_is_shown_as_a_chance(capsys, expression, chance, shown):
    out = run(capsys, "dice", expression).out
    assert f"Chance that this holds: {shown}" in out
    assert "Mean" not in out
    assert json.loads(run(capsys, "dice", expression, "--format", "json").out)["chance"] == chance


@pytest.mark.parametrize(("sides", "outcomes"), [(66, 36), (88, 64), (666, 216)])
def test_a_die_that_old_tables_read_by_digits_keeps_its_meaning_with_a_note(capsys, sides, outcomes):
    odds = dice(f"d{sides}")
    assert list(odds.distribution) == list(range(1, sides + 1))
    (note,) = odds.notes
    assert "tens and units" in note
    assert note in " ".join(run(capsys, "dice", f"d{sides}").out.split())
    by_digits = dice(note.split()[-1].removesuffix(".")).distribution
    assert (len(by_digits), max(by_digits), set(by_digits.values())) == (outcomes, sides, {Fraction(1, outcomes)})


@pytest.mark.parametrize("expression", ["d6", "d100", "66d6", "d6+66", "d{66,67}"])
def test_other_dice_have_no_note(expression):
    assert dice(expression).notes == ()
