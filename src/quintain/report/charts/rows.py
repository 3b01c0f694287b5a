"""Charts with one named row for each thing compared: the layout, bars, and before and after."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import altair as alt

from quintain.formats import NOISE, fixed
from quintain.lab.charts import ChartPoint
from quintain.lab.picking import grouped, in_order
from quintain.report.charts.canvas import (
    BAND,
    COLOURS,
    INK,
    INSIDE,
    LETTER,
    MUTED,
    TIPS,
    TYPE,
    Canvas,
    DataRow,
    text_width,
)

HEADING = 28
_SMALL = 10  # the type of all the names, if one is too long for a line

# Encodings of marks that are placed in pixels.
Y = alt.Y("y:Q", scale=None)
LABEL: dict[str, Any] = {"y": Y, "text": alt.Text("text:N")}
HEIGHT: dict[str, Any] = {"y": alt.Y("top:Q", scale=None), "y2": alt.Y2("bottom:Q")}


class RowLayout:
    """Places rows in pixels, under their headings, so that a group needs no chart of its own and nothing shrinks."""

    def __init__(self, canvas: Canvas, pitch: int, top: float = 0, share: float = 0.5) -> None:
        self.canvas, self._pitch = canvas, pitch
        self.middles: dict[tuple[str, str], float] = {}
        self.headings: list[DataRow] = []
        keys = dict.fromkeys((point.panel, canvas.chart.row(point)) for point in canvas.points)
        self.height = top
        for panel in in_order(panel for panel, _ in keys):
            if panel:
                self.headings.append({"text": panel, "y": self.height + HEADING - 10})
                self.height += HEADING
            for key in (key for key in keys if key[0] == panel):
                self.middles[key] = self.height + pitch / 2
                self.height += pitch
        self.left = self.margin(canvas, share)

    @staticmethod
    def margin(canvas: Canvas, share: float = 0.5) -> float:
        return min(max(text_width(canvas.chart.row(point)) for point in canvas.points) + 14, canvas.width * share)

    def middle(self, point: ChartPoint) -> float:
        return self.middles[point.panel, self.canvas.chart.row(point)]

    def finish(self, *layers: alt.Chart) -> Any:
        labels: list[DataRow] = [{"text": row, "y": y} for (_, row), y in self.middles.items()]
        room = self.left - 6
        style: dict[str, Any] = {"x": room, "align": "right"}
        is_long = [self._pitch >= 2 * _SMALL and text_width(str(one["text"])) > room for one in labels]
        short = [one for one, long in zip(labels, is_long, strict=True) if not long]
        limit = limit_for(short, room)
        style |= {"fontSize": _SMALL} if any(is_long) else {}
        names = [self.canvas.layer(short).mark_text(limit=limit, style=[] if limit else INSIDE, **style)]
        if lines := [line for one in compress(labels, is_long) for line in _on_two_lines(one, room)]:
            names.append(self.canvas.layer(lines).mark_text(limit=room, **style))
        headings = self.canvas.layer(self.headings).mark_text(
            x=0, align="left", fontWeight="bold", limit=limit_for(self.headings, self.canvas.width - 40)
        )
        chart = alt.layer(*layers, *(one.encode(**LABEL) for one in names), headings.encode(**LABEL))
        return chart.properties(width=self.canvas.width - 10, height=self.height)

    def values(self, field: str, right: float, zero: bool = True) -> alt.X:
        """The scale along the rows, which leaves room for their names and for a figure after each."""
        canvas = self.canvas
        figures = [
            *(end for point in canvas.points for end in point.ends),
            *canvas.chart.guides,
            *([0] if zero else []),
        ]
        low, high = min(figures), max(figures)
        scale = alt.Scale(
            domain=[low, high if high > low else low + 1],
            range=[self.left + (0 if zero else 8), canvas.width - 10 - right],
            nice=False,
            zero=False,
        )
        room = canvas.width - self.left - 10
        return alt.X(f"{field}:Q", scale=scale, axis=canvas.value_axis(room, orient="top", labelOverlap=True))

    def whiskers(self, x: alt.X, placed: Sequence[tuple[ChartPoint, float]]) -> list[alt.Chart]:
        """The interval of each sampled point, at its height: a line with a tick at each end."""
        spans: list[DataRow] = [
            {"value": point.ends[0], "end": point.ends[1], "y": y} for point, y in placed if point.margin
        ]
        if not spans:
            return []
        ticks: list[DataRow] = [
            {"value": end, "top": y - 3, "bottom": y + 3} for point, y in placed if point.margin for end in point.ends
        ]
        return [
            self.canvas.layer(spans).mark_rule(color=INK, aria=False).encode(x=x, x2=alt.X2("end:Q"), y=Y),
            self.canvas.layer(ticks).mark_rule(color=INK, aria=False).encode(x=x, **HEIGHT),
        ]

    def guides(self, x: alt.X) -> list[alt.Chart]:
        guides = self.canvas.chart.guides
        if not guides:
            return []
        layer = self.canvas.layer([{"value": guides[0], "end": guides[-1]}])
        if len(guides) == 1:
            return [layer.mark_rule(color=MUTED, strokeDash=[4, 3], aria=False).encode(x=x)]
        return [layer.mark_rect(color=BAND, aria=False).encode(x=x, x2=alt.X2("end:Q"))]


def _on_two_lines(label: DataRow, room: float) -> list[DataRow]:
    """Broken at the space that leaves the longer line shortest, unless it fits on one in small type."""
    text, y = str(label["text"]), float(str(label["y"]))
    breaks = [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == " " and text[at - 1] != "+"]
    if not breaks or text_width(text) * _SMALL / TYPE <= room:
        return [label]
    first, second = min(breaks, key=lambda lines: max(map(text_width, lines)))
    return [{"text": first, "y": y - _SMALL / 2}, {"text": second, "y": y + _SMALL / 2}]


def limit_for(texts: list[DataRow], room: float) -> float:
    """The width at which to cut texts short, or 0 if they all fit: a limit makes Vega measure each one twice more."""
    return room if any(text_width(str(text["text"])) > room for text in texts) else 0


def _rounded(value: float, places: int, has_room: bool) -> str:
    """A figure that takes one more place, if there is room and it would otherwise round to nothing.

    >>> [_rounded(value, 2, has_room=True) for value in (0, 0.004, 0.0001)], _rounded(0.004, 1, has_room=False)
    (['0.00', '0.004', '<0.001'], '<0.1')
    """
    if has_room and abs(value) > NOISE and not round(value, places):
        places += 1
    return fixed(float(value), places).replace("-", "−")


def roundings(canvas: Canvas) -> list[list[str]]:
    """The figures to the same number of places, in ever shorter ways."""
    percent = canvas.chart.percent
    values = [point.y * (100 if percent else 1) for point in canvas.points]
    largest = max(map(abs, values))
    finest = 3 if largest < 0.1 else 2 if largest < 20 and not percent else 1
    if all(math.isclose(value, round(value), abs_tol=NOISE) for value in values):
        finest = 0
    forms = [[_rounded(value, places, places == finest) for value in values] for places in range(finest, -1, -1)]
    return [*([f"{text}%" for text in form] for form in forms), forms[-1]] if percent else forms


def bars(canvas: Canvas) -> Any:
    series = in_order(point.series for point in canvas.points)
    # Where no row has two bars, the series only give the colours.
    crowd = max(Counter((point.panel, point.x) for point in canvas.points).values())
    lanes = len(series) if crowd > 1 else 1
    thick = 14 if lanes == 1 else 10
    rows = RowLayout(canvas, pitch=lanes * thick + (6 if lanes < 3 else 12), share=0.53)
    marks: list[DataRow] = []
    placed = []
    for point, text in zip(canvas.points, roundings(canvas)[0], strict=True):
        y = rows.middle(point) + (series.index(point.series) % lanes - (lanes - 1) / 2) * thick
        placed.append((point, y - 0.5))
        marks.append(
            {
                "value": point.y,
                "zero": 0,
                "edge": max(point.ends[1], 0),
                "series": point.series,
                "tip": canvas.tip(point),
            }
            | {"y": y, "top": y - thick / 2, "bottom": y + thick / 2 - 1, "text": text + canvas.margin(point)}
        )
    right = max(len(str(mark["text"])) for mark in marks) * LETTER + 6
    layer, x = canvas.layer(marks), rows.values("value", right)
    return rows.finish(
        *rows.guides(x),
        layer.mark_rect().encode(x=x, x2=alt.X2("zero:Q"), color=canvas.colour(series), **HEIGHT, **TIPS),
        *rows.whiskers(x, placed),
        layer.mark_text(align="left", dx=4, style=INSIDE, fontSize=11 if lanes == 1 else 10, color=MUTED).encode(
            x=rows.values("edge", right), **LABEL
        ),
    )


def change(canvas: Canvas) -> Any:
    rows = RowLayout(canvas, pitch=22, share=0.4)
    series = in_order(point.series for point in canvas.points)
    pairs = grouped((rows.middle(point), point) for point in canvas.points)
    links: list[DataRow] = [
        {
            "y": y,
            "value": pair[0].y,
            "end": pair[-1].y,
            "text": " → ".join(canvas.amount(p.y, 2) + canvas.margin(p) for p in pair),
        }
        for y, pair in pairs.items()
    ]
    dots: list[DataRow] = [
        {"y": rows.middle(point), "value": point.y, "series": point.series, "tip": canvas.tip(point)}
        for point in canvas.points
    ]
    x = rows.values("value", max(len(str(link["text"])) for link in links) * LETTER + 14, zero=False)
    joined = canvas.layer(links)
    return rows.finish(
        *rows.guides(x),
        joined.mark_rule(color="#A9B2BC", strokeWidth=2, aria=False).encode(x=x, x2=alt.X2("end:Q"), y=Y),
        canvas.layer(dots)
        .mark_circle(size=90, opacity=1)
        .encode(x=x, y=Y, color=canvas.colour(series, [COLOURS[1], COLOURS[0]]), **TIPS),
        *rows.whiskers(x, [(point, rows.middle(point)) for point in canvas.points]),
        joined.mark_text(x=canvas.width - 10, align="right", color=MUTED, fontSize=11).encode(**LABEL),
    )
