"""Charts with one named row for each thing compared: bars, before and after, heat maps and distributions."""

import math
from collections import Counter
from typing import Any

import altair as alt

from quintain import limits
from quintain.lab.charts import Point, in_order
from quintain.lab.expressions.values import figure, percentage
from quintain.views.charts.canvas import (
    BAND,
    COLOURS,
    INK,
    LETTER,
    MUTED,
    OPPOSED,
    RAMP,
    TIPS,
    TYPE,
    Canvas,
    Row,
    breadth,
    wrapped,
)

HEADING = 28


class Rows:
    """Places rows in pixels, under their headings, so that a group needs no chart of its own and nothing shrinks."""

    def __init__(self, canvas: Canvas, pitch: int, top: float = 0, share: float = 0.5) -> None:
        self.canvas = canvas
        self.middles: dict[tuple[str, str], float] = {}
        self.headings: list[Row] = []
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
        return min(max(breadth(canvas.chart.row(point)) for point in canvas.points) + 14, canvas.width * share)

    def middle(self, point: Point) -> float:
        return self.middles[point.panel, self.canvas.chart.row(point)]

    def finish(self, *layers: alt.Chart) -> Any:
        labels: list[Row] = [{"text": row, "y": y} for (_, row), y in self.middles.items()]
        names = self.canvas.layer(labels).mark_text(x=self.left - 6, align="right", limit=_limit(labels, self.left - 6))
        headings = self.canvas.layer(self.headings).mark_text(
            x=0, align="left", fontWeight="bold", limit=_limit(self.headings, self.canvas.width - 40)
        )
        return alt.layer(
            *layers,
            names.encode(y=_at("y"), text=alt.Text("text:N")),
            headings.encode(y=_at("y"), text=alt.Text("text:N")),
        ).properties(width=self.canvas.width - 10, height=self.height)

    def values(self, field: str, right: float, zero: bool = True) -> alt.X:
        """The scale along the rows, which leaves room for their names and for a figure after each."""
        canvas = self.canvas
        figures = [*(point.y for point in canvas.points), *canvas.chart.guides, *([0] if zero else [])]
        low, high = min(figures), max(figures)
        scale = alt.Scale(
            domain=[low, high if high > low else low + 1],
            range=[self.left + (0 if zero else 8), canvas.width - 10 - right],
            nice=False,
            zero=False,
        )
        room = canvas.width - self.left - 10
        return alt.X(f"{field}:Q", scale=scale, axis=canvas.value_axis(room, orient="top", labelOverlap=True))

    def guides(self, x: alt.X) -> list[alt.Chart]:
        guides = self.canvas.chart.guides
        if not guides:
            return []
        layer = self.canvas.layer([{"value": guides[0], "end": guides[-1]}])
        if len(guides) == 1:
            return [layer.mark_rule(color=MUTED, strokeDash=[4, 3], aria=False).encode(x=x)]
        return [layer.mark_rect(color=BAND, aria=False).encode(x=x, x2=alt.X2("end:Q"))]


def _limit(texts: list[Row], room: float) -> float:
    """The width at which to cut texts short, or 0 if they all fit: a limit makes Vega measure each one twice more."""
    return room if any(breadth(str(text["text"])) > room for text in texts) else 0


def _at(field: str) -> alt.Y:
    return alt.Y(f"{field}:Q", scale=None)


def _cells(canvas: Canvas, cells: list[Row], colour: alt.Color, size: float) -> list[alt.Chart]:
    """Coloured boxes placed in pixels, each with its text in a colour that stands out on it."""
    layer = canvas.layer(cells)
    boxes = layer.mark_rect(stroke="white", strokeWidth=1).encode(
        x=alt.X("x:Q", scale=None), x2=alt.X2("x2:Q"), y=_at("top"), y2=alt.Y2("bottom:Q"), color=colour, **TIPS
    )
    texts = layer.mark_text(fontSize=size).encode(
        x=alt.X("centre:Q", scale=None),
        y=_at("y"),
        text=alt.Text("text:N"),
        fill=alt.Fill("ink:N", scale=None),
    )
    return [boxes, texts]


def _ink(dark: bool) -> str:
    return "white" if dark else INK


def _box(left: float, width: float, middle: float, height: float) -> Row:
    across = {"x": left, "x2": left + width, "centre": left + width / 2}
    return {**across, "y": middle, "top": middle - height / 2, "bottom": middle + height / 2}


def bars(canvas: Canvas) -> Any:
    series = in_order(point.series for point in canvas.points)
    # Where no row has two bars, the series only give the colours.
    crowd = max(Counter((point.panel, point.x) for point in canvas.points).values())
    lanes = len(series) if crowd > 1 else 1
    thick = 14 if lanes == 1 else 10
    rows = Rows(canvas, pitch=lanes * thick + (6 if lanes == 1 else 5), share=0.53)
    marks: list[Row] = []
    for point in canvas.points:
        y = rows.middle(point) + (series.index(point.series) % lanes - (lanes - 1) / 2) * thick
        marks.append(
            {"value": point.y, "zero": 0, "edge": max(point.y, 0), "series": point.series, "tip": canvas.tip(point)}
            | {"y": y, "top": y - thick / 2, "bottom": y + thick / 2 - 1, "text": canvas.amount(point.y, 2)}
        )
    right = max(len(str(mark["text"])) for mark in marks) * LETTER + 6
    layer, x = canvas.layer(marks), rows.values("value", right)
    return rows.finish(
        *rows.guides(x),
        layer.mark_rect().encode(
            x=x, x2=alt.X2("zero:Q"), y=_at("top"), y2=alt.Y2("bottom:Q"), color=canvas.colour(series), **TIPS
        ),
        layer.mark_text(align="left", dx=4, fontSize=11 if lanes == 1 else 10, color=MUTED).encode(
            x=rows.values("edge", right), y=_at("y"), text=alt.Text("text:N")
        ),
    )


def change(canvas: Canvas) -> Any:
    rows = Rows(canvas, pitch=22, share=0.4)
    series = in_order(point.series for point in canvas.points)
    pairs: dict[float, list[Point]] = {}
    for point in canvas.points:
        pairs.setdefault(rows.middle(point), []).append(point)
    links: list[Row] = [
        {"y": y, "value": pair[0].y, "end": pair[-1].y, "text": " → ".join(canvas.amount(p.y, 2) for p in pair)}
        for y, pair in pairs.items()
    ]
    dots: list[Row] = [
        {"y": rows.middle(point), "value": point.y, "series": point.series, "tip": canvas.tip(point)}
        for point in canvas.points
    ]
    x = rows.values("value", max(len(str(link["text"])) for link in links) * LETTER + 14, zero=False)
    joined = canvas.layer(links)
    return rows.finish(
        *rows.guides(x),
        joined.mark_rule(color="#A9B2BC", strokeWidth=2, aria=False).encode(x=x, x2=alt.X2("end:Q"), y=_at("y")),
        canvas.layer(dots)
        .mark_circle(size=90, opacity=1)
        .encode(x=x, y=_at("y"), color=canvas.colour(series, [COLOURS[1], COLOURS[0]]), **TIPS),
        joined.mark_text(x=canvas.width - 10, align="right", color=MUTED, fontSize=11).encode(
            y=_at("y"), text=alt.Text("text:N")
        ),
    )


def _cell_texts(canvas: Canvas, room: float) -> list[str]:
    """The fullest wording of the cells that fits in all of them."""
    points = canvas.points
    if canvas.chart.percent:
        forms = [[f"{point.y:.0%}" for point in points], [f"{point.y * 100:.0f}" for point in points]]
    else:
        finest = 0 if all(point.y == round(point.y) for point in points) else 2 if max(p.y for p in points) < 20 else 1
        forms = [[f"{point.y:.{places}f}" for point in points] for places in range(finest, -1, -1)]
    noted = [f"{text} ({point.note})" if point.note else text for text, point in zip(forms[0], points, strict=True)]
    return next((form for form in (noted, *forms) if max(map(len, form)) * 5.5 + 5 <= room), [""] * len(points))


def heat(canvas: Canvas) -> Any:
    chart = canvas.chart
    columns = in_order(point.series for point in canvas.points)
    if len(columns) > limits.CHART_ROWS:
        drawn = {point.x for point in canvas.points}
        columns = sorted(columns, key=lambda column: column not in drawn)[: limits.CHART_ROWS]
        canvas.points = tuple(point for point in canvas.points if point.series in columns)
    share = 0.52 if len(columns) <= 5 else 0.3
    cell = min((canvas.width - 10 - Rows.margin(canvas, share)) / len(columns), 130)
    upright = max(len(word) for column in columns for word in column.split() or [""]) * LETTER > cell
    heads = [[column] if upright else wrapped(column, cell) for column in columns]
    head = min(max(map(len, columns)) * LETTER, 120) + 6 if upright else max(map(len, heads)) * 14 + 4
    top = head + (18 if chart.series_title else 0)
    rows = Rows(canvas, pitch=22, top=top, share=share)

    low, high = min(point.y for point in canvas.points), max(point.y for point in canvas.points)
    colours = RAMP
    if chart.guides:
        reach = max(high - chart.guides[0], chart.guides[0] - low) or 1
        low, high, colours = chart.guides[0] - reach, chart.guides[0] + reach, OPPOSED
    high = high if high > low else low + 1
    cells: list[Row] = []
    texts = _cell_texts(canvas, cell)
    for point, text in zip(canvas.points, texts, strict=True):
        depth = (point.y - low) / (high - low)
        dark = abs(depth - 0.5) > 0.4 if chart.guides else (1 - depth if chart.low_is_good else depth) > 0.58
        box = _box(rows.left + columns.index(point.series) * cell, cell, rows.middle(point), 22)
        cells.append({**box, "value": point.y, "text": text, "ink": _ink(dark), "tip": canvas.tip(point)})
    stops = [low + (high - low) * index / (len(colours) - 1) for index in range(len(colours))]
    legend = alt.Legend(
        title=wrapped(chart.y_title, canvas.width - 20),
        orient="top",
        direction="horizontal",
        gradientLength=180,
        gradientThickness=8,
        tickCount=4,
        format=".0%" if chart.percent else ",.3~r",
    )
    scale = alt.Scale(domain=stops, range=colours[::-1] if chart.low_is_good else colours, interpolate="rgb")
    names = canvas.layer(
        [
            {"x": rows.left + (index + 0.5) * cell, "y": top - 5 - (len(lines) - 1) * 14, "text": lines}
            for index, lines in enumerate(heads)
        ]
    )
    style: dict[str, Any] = {"baseline": "bottom", "lineHeight": 14, "fontSize": 11}
    if upright:
        style = {"angle": 270, "align": "left", "limit": 120, "fontSize": min(TYPE, cell + 1)}
    title = canvas.layer([{"text": chart.series_title}]).mark_text(
        x=rows.left + cell * len(columns) / 2, y=0, color=MUTED, baseline="top"
    )
    return rows.finish(
        *_cells(canvas, cells, alt.Color("value:Q", scale=scale, legend=legend), 11 if cell > 60 else 10),
        names.mark_text(**style).encode(x=alt.X("x:Q", scale=None), y=_at("y"), text=alt.Text("text:N")),
        title.encode(text=alt.Text("text:N")),
    )


def _bands(outcomes: list[float]) -> dict[float, str]:
    """A name for each outcome: its own or, where there are more than the colours can tell apart, that of its band."""
    if len(outcomes) <= len(RAMP):
        return {outcome: figure(outcome) for outcome in outcomes}
    least, rest = outcomes[0], outcomes[1:]
    size = math.ceil((rest[-1] - rest[0] + 1) / (len(RAMP) - 1))
    names = {least: figure(least)}
    for outcome in rest:
        start = rest[0] + (outcome - rest[0]) // size * size
        end = min(start + size - 1, rest[-1])
        names[outcome] = f"{figure(start)}–{figure(end)}" if end > start else figure(start)
    return names


def distribution(canvas: Canvas) -> Any:
    """Each row is a bar of 100%, cut into its outcomes."""
    rows = Rows(canvas, pitch=22, share=0.52)
    band = _bands(sorted({float(point.x) for point in canvas.points}))
    names = in_order(band.values())
    shades = [round(index * (len(RAMP) - 1) / max(len(names) - 1, 1)) for index in range(len(names))]
    chances: dict[tuple[str, str], dict[str, float]] = {key: dict.fromkeys(names, 0) for key in rows.middles}
    for point in canvas.points:
        chances[point.panel, point.series][band[float(point.x)]] += point.y
    cells: list[Row] = []
    for key, shares in chances.items():
        left = rows.left
        for shade, (name, chance) in zip(shades, shares.items(), strict=True):
            if width := chance * (canvas.width - 10 - rows.left):
                cells.append(
                    _box(left, width, rows.middles[key], 20)
                    | {"series": name, "text": f"{chance:.0%}" if width > 25 else "", "ink": _ink(shade > 3)}
                    | {"tip": f"{key[1]} · {canvas.chart.x_title}: {name} · {percentage(chance)}"}
                )
                left += width
    colour = canvas.colour(names, [RAMP[shade] for shade in shades], canvas.chart.x_title)
    return rows.finish(*_cells(canvas, cells, colour, 10))
