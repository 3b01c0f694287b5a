"""What every kind of chart shares: colours, type, legends, tooltips and the data behind the marks."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import altair as alt

from quintain.formats import figure, percentage
from quintain.lab.charts import Chart, ChartPoint

# Okabe and Ito's colours, which people with any common kind of colour blindness can tell apart.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#333333"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right"]
RAMP = ["#EEF4F9", "#D3E5F3", "#B3D4EC", "#8CBFE3", "#2373AE", "#0F5388", "#082F52"]
OPPOSED = ["#A84B00", "#EDA95C", "#F5C993", "#FAE6CB", "#F4F4F1", "#DAE9F5", "#B3D4EC", "#8CBFE3", "#0F5388"]
DARK = {*RAMP[4:], OPPOSED[0]}  # These need white text.
INK, MUTED, FAINT, BAND = "#1D2733", "#566270", "#E3E7EB", "#FBF0D5"
FONT = "Helvetica, Arial, Liberation Sans, sans-serif"
TYPE = 12
LETTER = 6.3  # the mean width of a letter at that size, with a little to spare
_WIDTHS = dict.fromkeys(" iljtfI.,:;'()-", 3.3) | {"r": 4} | dict.fromkeys("mwMW%", 10.5)
INSIDE = "inside"  # the style of text whose room is already made, so that nothing depends on its size

DataRow = dict[str, object]


def svg_text(text: str) -> str:
    """Text without control characters, which SVG cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def text_width(text: str) -> float:
    """About how many pixels a label takes."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter > "ſ":
        return _WIDTHS["W"]
    return _WIDTHS.get(letter, 8.4 if letter.isupper() else 6.6)


def wrapped(text: str, width: float, letter: float = LETTER) -> list[str]:
    return textwrap.wrap(svg_text(text), max(int(width / letter), 4), max_lines=5, placeholder="…") or [""]


def cycled(styles: Sequence[str], count: int) -> list[str]:
    return [styles[index % len(styles)] for index in range(count)]


class Canvas:
    """One chart being drawn at one width. Data is kept by name, since altair is slow to copy it."""

    def __init__(self, chart: Chart, width: int) -> None:
        self.chart = chart
        self.points = chart.shown()
        self.width = width
        self.narrow = width < 500
        self.datasets: dict[str, list[DataRow]] = {}

    def data(self, rows: Sequence[DataRow]) -> alt.NamedData:
        name = f"data-{len(self.datasets)}"
        self.datasets[name] = [
            {key: svg_text(value) if isinstance(value, str) else value for key, value in row.items()} for row in rows
        ]
        return alt.NamedData(name=name)

    def layer(self, rows: Sequence[DataRow]) -> alt.Chart:
        return alt.Chart(self.data(rows))

    def amount(self, value: float, places: int = 3) -> str:
        return percentage(value) if self.chart.percent else figure(value, places)

    def reading(self, point: ChartPoint) -> str:
        low, high = map(self.amount, point.ends)
        return self.amount(point.y) + (f" ({low} to {high})" if point.margin else "")

    def margin(self, point: ChartPoint) -> str:
        """What follows a sampled figure. It is rounded up, to two digits or a tenth of a point."""
        if not point.margin:
            return ""
        size = point.margin * (100 if self.chart.percent else 1)
        places = 1 if self.chart.percent else max(0, 1 - math.floor(math.log10(size)))
        return f" ±{figure(math.ceil(size * 10**places) / 10**places, places)}"

    def tip(self, point: ChartPoint) -> str:
        chart = self.chart
        x = point.x if isinstance(point.x, str) else f"{chart.x_title}: {figure(point.x)}"
        parts = (point.panel, x, point.series, f"{chart.y_title}: {self.reading(point)}", point.note)
        return " · ".join(filter(None, parts))

    def value_axis(self, room: float, **more: Any) -> alt.Axis:
        return alt.Axis(
            title=wrapped(self.chart.y_title, room),
            format=".3~%" if self.chart.percent else ",.4~r",
            tickCount=4 if self.narrow else 6,
            **more,
        )

    def legend(self, names: Sequence[str], title: str, **more: Any) -> alt.Legend | None:
        """A legend above the chart, in as many columns as fit."""
        if not any(names):
            return None
        entry = min(max(map(len, names)) * LETTER, self.width - 70) + 30
        fit = max(int((self.width - 40) // entry), 1)
        return alt.Legend(
            title=wrapped(title, self.width - 40) if title else None,
            orient="top",
            direction="horizontal",
            columns=math.ceil(len(names) / math.ceil(len(names) / fit)),
            labelLimit=self.width - 70,
            **more,
        )

    def colour(self, names: Sequence[str], colours: Sequence[str] = COLOURS, title: str | None = None) -> alt.Color:
        scale = alt.Scale(domain=list(map(svg_text, names)), range=cycled(colours, len(names)))
        legend = self.legend(names, self.chart.series_title if title is None else title)
        return alt.Color("series:N", scale=scale, legend=legend)


TIPS: dict[str, Any] = {"tooltip": alt.Tooltip("tip:N"), "description": alt.Description("tip:N")}
_TEXT = {"labelColor": MUTED, "titleColor": MUTED, "labelFontSize": TYPE, "titleFontSize": TYPE}
CONFIG = {
    "font": FONT,
    "background": "white",
    "padding": 4,
    "view": {"stroke": None},
    "axis": {
        **_TEXT,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "gridColor": FAINT,
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
        "labelFlush": False,
        "aria": False,
    },
    "legend": {**_TEXT, "labelColor": INK, "titleFontWeight": "normal", "offset": 10, "titleLimit": 0, "aria": False},
    "header": {"labelFontSize": TYPE, "labelFontWeight": "bold", "labelColor": INK, "labelPadding": 6},
    "text": {"fontSize": TYPE, "color": INK, "aria": False},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 16,
        "offset": 14,
        "subtitleColor": MUTED,
        "subtitleFontSize": TYPE,
        "subtitlePadding": 6,
    },
}
