import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import altair as alt
import pytest

from quintain import limits
from quintain.lab.charts import Chart, Point
from quintain.views.charts import NARROW, to_csv, to_png, to_spec, to_svg

HOSTILE = '<script>"x"</script> & \x07'
NAMES = ["Adze", "A maul with a very long name, far too long for a phone", HOSTILE]
ROWS = tuple(
    Point(name, index + size, series, "Tools") for index, name in enumerate(NAMES) for size, series in enumerate("ab")
)
CURVES = tuple(Point(x, 0.25, name, panel, name) for panel in "pqr" for name in NAMES for x in range(4))
CHARTS = [
    *(Chart(kind, kind, "Title", ROWS, "Tool", "Bite", guides=(1,)) for kind in ("bars", "change", "heat")),
    *(
        Chart(kind, kind, "Title", CURVES, "Depth", "Bite", guides=(0, 1))
        for kind in ("lines", "scatter", "distribution")
    ),
]
each_kind = pytest.mark.parametrize("chart", CHARTS, ids=lambda chart: chart.kind)


@each_kind
def test_fits_a_phone_with_a_tooltip_on_every_point_and_text_stays_text(chart):
    picture = ElementTree.fromstring(to_svg(chart, NARROW))
    tips = [
        mark.get("aria-label")
        for mark in picture.iter()
        if "Bite: " in mark.get("aria-label", "") or "Depth: " in mark.get("aria-label", "")
    ]
    assert int(picture.get("width")) <= NARROW + 10
    assert len(tips) == len(chart.points)
    assert any('<script>"x"</script> &' in tip for tip in tips)


@each_kind
def test_is_valid_vega_lite(chart):
    spec = to_spec(chart, titled=True)
    alt.TopLevelSpec.validate(spec)
    assert spec["title"]["text"] == ["Title"]


@each_kind
def test_one_point_at_zero_can_be_drawn(chart):
    svg = to_svg(replace(chart, points=(Point(chart.points[0].x, 0),), guides=()))
    assert "Bite: 0" in svg
    assert "NaN" not in svg


def test_png():
    assert to_png(CHARTS[0]).startswith(b"\x89PNG")


def test_a_long_chart_draws_both_ends_and_its_focus_but_saves_every_row():
    chart = Chart("c", "bars", "", tuple(Point(f"w{n}", n) for n in range(500)), "Tool", "Bite", focus=("w250",))
    shown = [point.x for point in chart.shown()]
    assert len(shown) == limits.CHART_ROWS == 500 - chart.left_out()
    assert {"w0", "w250", "w499"} <= set(shown)
    assert len(to_csv(chart).splitlines()) == 501


def test_before_and_after_keeps_the_largest_moves():
    points = (point for n in range(100) for point in (Point(f"w{n}", n, "a"), Point(f"w{n}", n + (n == 40), "b")))
    assert "w40" in {point.x for point in Chart("c", "change", "", tuple(points), "Tool", "Bite").shown()}


def test_csv_keeps_text_from_becoming_a_formula():
    chart = Chart("c", "bars", "", (Point("=1+1", -0.5, note='a, "b"'),), "Tool", "Bite")
    assert list(csv.reader(io.StringIO(to_csv(chart)))) == [["Tool", "Bite", "Note"], ["'=1+1", "-0.5", 'a, "b"']]
