"""Charts with a number on each axis: lines, scatters and histograms, alone or as small multiples."""

import json
import math
from collections.abc import Callable
from typing import Any

import altair as alt

from quintain.lab.picking import in_order
from quintain.report.charts.canvas import (
    BAND,
    COLOURS,
    INK,
    MUTED,
    SHAPES,
    TIPS,
    Canvas,
    DataRow,
    cycled,
    svg_text,
    text_width,
    wrapped,
)


class Plot:
    """The data, axes and panels of one plot."""

    def __init__(self, canvas: Canvas, zero: bool) -> None:
        self.canvas = canvas
        chart, points = canvas.chart, canvas.points
        self.is_sampled = any(point.margin for point in points)
        self.panels = in_order(point.panel for point in points)
        count = len(self.panels)
        self.columns = (2 if count > 2 else 1) if canvas.narrow else 2 if count == 4 else min(count, 3)
        self.width = (canvas.width - 66 - 22 * (self.columns - 1)) / self.columns
        self.height = min(max(self.width * 0.75, 130), 300)
        series = in_order(point.series for point in points)
        self.coloured = [name for name in series if name in chart.focus or not chart.focus][: 2 * len(COLOURS)]
        self.rows: list[DataRow] = [
            {"x": point.x, "y": point.y, "series": point.series, "panel": point.panel, "tip": canvas.tip(point)}
            | {"order": self.panels.index(point.panel), "coloured": point.series in self.coloured}
            | (dict(zip(("low", "high"), point.ends, strict=True)) if self.is_sampled else {})
            for point in points
        ]
        steps = sorted({float(point.x) for point in points})
        whole = all(step.is_integer() for step in steps)
        ticks: dict[str, Any] = {"tickCount": max(int(self.width // 60), 3), "tickMinStep": int(whole)}
        if whole and steps[-1] - steps[0] <= self.width / 20:
            ticks = {"values": steps, "tickCount": 2 * int(steps[-1] - steps[0] + 1)}
        if chart.x_names and len(chart.x_names) <= self.width / 16:
            names = json.dumps(list(map(svg_text, chart.x_names)))
            ticks |= {"values": steps, "labelExpr": f"{names}[datum.value]", "labelAngle": -45}
        self.place: Callable[[float], float] = float
        stretch: dict[str, Any] = {}
        if chart.kind == "scatter" and steps[0] >= 0 and steps[-1] > 100 * (least := next(filter(None, steps), 1)):
            # Over such a range, a plain scale would heap most dots at one edge.
            self.place = lambda x: math.log1p(x / least)
            stretch = {"type": "symlog", "constant": least}
            powers = range(math.ceil(math.log10(least)), math.floor(math.log10(steps[-1])) + 1)
            ticks = {"values": [10**power for power in powers]}
        axis = alt.Axis(
            **ticks,
            title=wrapped(chart.x_title, self.width + 16),
            format=",.4~r",
            labelOverlap="labelExpr" not in ticks,
            grid=chart.kind == "scatter",
        )
        # Lines whose points run from high to low are drawn that way, so that a defense can improve to the right.
        backward = chart.kind == "lines" and float(points[0].x) == steps[-1] and float(points[-1].x) == steps[0]
        self.x = alt.X(
            "x:Q", scale=alt.Scale(zero=False, nice=False, padding=10, reverse=backward, **stretch), axis=axis
        )
        self.y = alt.Y("y:Q", scale=alt.Scale(zero=zero), axis=canvas.value_axis(self.height + 30))

    def dots(self, size: int) -> alt.Chart:
        names = self.coloured
        # The shapes start over one step later than the colours, so that no two series look alike.
        shapes = cycled([*SHAPES, *SHAPES[1:], SHAPES[0]], len(names))
        shape = alt.Shape(
            "series:N",
            scale=alt.Scale(domain=list(map(svg_text, names)), range=shapes),
            legend=self.canvas.legend(names, self.canvas.chart.series_title),
        )
        marks: alt.Chart = alt.Chart().transform_filter("datum.coloured").mark_point(filled=True, size=size, opacity=1)
        return marks.encode(x=self.x, y=self.y, color=self.canvas.colour(names), shape=shape, **TIPS)

    def intervals(self, is_band: bool) -> list[alt.Chart]:
        """The intervals of sampled points: as a band along each coloured line, or else as a line through each point."""
        if not self.is_sampled:
            return []
        ends = alt.Chart().transform_calculate(y="datum.low")
        span: dict[str, Any] = {"x": self.x, "y": self.y, "y2": alt.Y2("high:Q")}
        if not is_band:
            return [ends.mark_rule(color=INK, aria=False).encode(**span)]
        bands = ends.transform_filter("datum.coloured").mark_area(fillOpacity=0.25, aria=False)
        return [bands.encode(color=self.canvas.colour(self.coloured), **span)]

    def finish(self, *layers: alt.Chart) -> Any:
        guides, behind = self.canvas.chart.guides, []
        if guides:
            layer = self.canvas.layer([{"y": guides[0], "end": guides[-1]}])
            behind = [
                layer.mark_rule(color=MUTED, strokeDash=[4, 3], aria=False).encode(y=self.y)
                if len(guides) == 1
                else layer.mark_rect(color=BAND, opacity=0.7, aria=False).encode(y=self.y, y2=alt.Y2("end:Q"))
            ]
        plot = alt.layer(*behind, *layers, data=self.canvas.data(self.rows))
        plot = plot.properties(width=self.width, height=self.height)
        if self.panels == [""]:
            return plot
        header = alt.Header(title=None, labelLimit=self.width + 16)
        facet = alt.Facet("panel:N", sort=alt.EncodingSortField("order", op="min"), header=header)
        return plot.facet(facet, columns=self.columns, spacing=22).resolve_axis(x="independent")


def lines(canvas: Canvas) -> Any:
    plot = Plot(canvas, zero=True)
    others = alt.Chart().transform_filter("!datum.coloured")
    paths = alt.Chart().transform_filter("datum.coloured").mark_line(strokeWidth=2, aria=False)
    crowded = len({point.x for point in canvas.points}) > plot.width / 14
    return plot.finish(
        *plot.intervals(is_band=True),
        others.mark_line(color="#C9D0D7", strokeWidth=1, aria=False).encode(
            x=plot.x, y=plot.y, detail=alt.Detail("series:N")
        ),
        others.mark_circle(color="#C9D0D7", size=16, opacity=1).encode(x=plot.x, y=plot.y, **TIPS),
        paths.encode(x=plot.x, y=plot.y, color=canvas.colour(plot.coloured)),
        plot.dots(24 if crowded else 60),
    )


def _pixels(values: list[float], room: float) -> list[float]:
    least, span = min(values), max(values) - min(values) or 1
    return [(value - least) / span * room for value in values]


def scatter(canvas: Canvas) -> Any:
    plot = Plot(canvas, zero=False)
    plot.coloured = in_order(point.series for point in canvas.points)
    points = canvas.points
    xs = _pixels([plot.place(float(point.x)) for point in points], plot.width - 20)
    ys = _pixels([point.y for point in points], plot.height * 0.8)
    taken = [(x - 3, x + 3, y) for x, y in zip(xs, ys, strict=True)]
    for index in sorted(range(len(points)), key=lambda at: (points[at].note not in canvas.chart.focus, -ys[at])):
        row, x, y, room = plot.rows[index], xs[index], ys[index], min(text_width(points[index].note), 100)
        row |= {"coloured": True, "name": ""}
        # A dot is named on whichever side is clear of other dots and names.
        for right, start in ((False, x + 8), (True, x - 8 - room)):
            is_clear = all(end < start or begin > start + room or abs(y - level) > 10 for begin, end, level in taken)
            if is_clear and -10 <= start <= plot.width - 10 - room:
                row |= {"name": points[index].note, "right": right}
                taken.append((start, start + room, y))
                break
    names = alt.Chart().mark_text(
        align=alt.expr("datum.right ? 'right' : 'left'"), dx=alt.expr("datum.right ? -8 : 8"), fontSize=11, limit=100
    )
    return plot.finish(
        plot.dots(70), *plot.intervals(is_band=False), names.encode(x=plot.x, y=plot.y, text=alt.Text("name:N"))
    )


def histogram(canvas: Canvas) -> Any:
    plot = Plot(canvas, zero=True)
    xs = [float(point.x) for point in canvas.points]
    size = min(max((plot.width - 20) / (max(xs) - min(xs) + 1) - 1, 1), 18)
    return plot.finish(
        alt.Chart().mark_bar(color=COLOURS[0], size=size).encode(x=plot.x, y=plot.y, **TIPS),
        *plot.intervals(is_band=False),
    )
