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
