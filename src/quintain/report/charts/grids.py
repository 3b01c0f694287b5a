"""Charts made of coloured boxes, one row for each thing compared: heat maps and distributions."""

import math
from collections import Counter
from typing import Any

import altair as alt

from quintain import limits
from quintain.formats import figure, percentage
from quintain.lab.charts import ChartPoint
from quintain.lab.picking import grouped, in_order
from quintain.report.charts.canvas import (
    DARK,
    INK,
    INSIDE,
    LETTER,
    MUTED,
    OPPOSED,
    RAMP,
    TIPS,
    TYPE,
    Canvas,
    DataRow,
    text_width,
    wrapped,
)
from quintain.report.charts.rows import HEIGHT, LABEL, RowLayout, limit_for, roundings

KEY = 48
_CROWD = 0.6
_X, _SHADE = alt.X("x:Q", scale=None), alt.Color("shade:N", scale=None)
_BOX = {"x": _X, "x2": alt.X2("x2:Q"), **HEIGHT}


def _cells(canvas: Canvas, cells: list[DataRow], colour: alt.Color, size: float) -> list[alt.Chart]:
    """Coloured boxes placed in pixels, each with its text in a colour that stands out on it."""
    layer = canvas.layer(cells)
    boxes = layer.mark_rect(stroke="white", strokeWidth=1).encode(color=colour, **_BOX, **TIPS)
    texts = layer.mark_text(fontSize=size, style=INSIDE)
    return [boxes, texts.encode(x=alt.X("centre:Q", scale=None), fill=alt.Fill("ink:N", scale=None), **LABEL)]


def _ink(ground: str) -> str:
    return "white" if ground in DARK else INK


def _box(left: float, width: float, middle: float, height: float) -> DataRow:
    across = {"x": left, "x2": left + width, "centre": left + width / 2}
    return {**across, "y": middle, "top": middle - height / 2, "bottom": middle + height / 2}


def _cell_texts(canvas: Canvas, room: float) -> list[str]:
    """The fullest wording of the cells that fits in all of them."""
    points, forms = canvas.points, roundings(canvas)
    forms.insert(0, [text + canvas.margin(point) for text, point in zip(forms[0], points, strict=True)])
    noted = [f"{text} ({point.note})" if point.note else text for text, point in zip(forms[0], points, strict=True)]
    return next((form for form in (noted, *forms) if max(map(len, form)) * 5.5 + 5 <= room), [""] * len(points))


def _key(canvas: Canvas, colours: list[str], low: float, high: float, title: str) -> list[alt.Chart]:
    """A heat map's colours. They go in steps, so that the text on each has a sure contrast."""
    step, middle = 24, 27
    start = text_width(least := canvas.amount(low, 2)) + 6
    boxes = [_box(start + index * step, step, middle, 12) | {"shade": shade} for index, shade in enumerate(colours)]
    texts: list[DataRow] = [
        {"x": 0, "y": 8, "text": title},
        {"x": 0, "y": middle, "text": least},
        {"x": start + len(colours) * step + 6, "y": middle, "text": canvas.amount(high, 2)},
    ]
    swatches = canvas.layer(boxes).mark_rect(aria=False)
    labels = canvas.layer(texts).mark_text(align="left", color=MUTED, limit=limit_for(texts, canvas.width - 10))
    return [swatches.encode(color=_SHADE, **_BOX), labels.encode(x=_X, **LABEL)]


def _ranked_steps(steps: dict[float, int], count: int) -> dict[float, int]:
    """Steps by rank, if a few outliers would give most figures one colour."""
    if len(steps) < count or max(Counter(steps.values()).values()) <= _CROWD * len(steps):
        return {}
    return {value: rank * count // len(steps) for rank, value in enumerate(sorted(steps))}


def heat(canvas: Canvas) -> Any:
    chart = canvas.chart
    columns = in_order(point.series for point in canvas.points)
    if len(columns) > limits.CHART_ROWS:
        drawn = {point.x for point in canvas.points}
        columns = sorted(columns, key=lambda column: column not in drawn)[: limits.CHART_ROWS]
        canvas.points = tuple(point for point in canvas.points if point.series in columns)
    share = 0.52 if len(columns) <= 5 else 0.3
    cell = min((canvas.width - 10 - RowLayout.margin(canvas, share)) / len(columns), 170)
    upright = max(len(word) for column in columns for word in column.split() or [""]) * LETTER > cell
    heads = [[column] if upright else wrapped(column, cell) for column in columns]
    head = min(max(map(len, columns)) * LETTER, 120) + 6 if upright else max(map(len, heads)) * 14 + 4
    top = KEY + head + (18 if chart.series_title else 0)
    rows = RowLayout(canvas, pitch=22, top=top, share=share)

    low, high = min(point.y for point in canvas.points), max(point.y for point in canvas.points)
    colours = RAMP[::-1] if chart.low_is_good else RAMP
    if chart.guides:
        reach = max(high - chart.guides[0], chart.guides[0] - low) or (0.5 if chart.percent else 1)
        low, high, colours = chart.guides[0] - reach, chart.guides[0] + reach, OPPOSED
    high = high if high > low else low + 1
    steps = {p.y: min(int((p.y - low) / (high - low) * len(colours)), len(colours) - 1) for p in canvas.points}
    ranked = {} if chart.guides else _ranked_steps(steps, len(colours))
    cells: list[DataRow] = []
    texts = _cell_texts(canvas, cell)
    for point, text in zip(canvas.points, texts, strict=True):
        shade = colours[(ranked or steps)[point.y]]
        box = _box(rows.left + columns.index(point.series) * cell, cell, rows.middle(point), 22)
        cells.append({**box, "shade": shade, "text": text, "ink": _ink(shade), "tip": canvas.tip(point)})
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
        x=rows.left + cell * len(columns) / 2, y=KEY, color=MUTED, baseline="top"
    )
    return rows.finish(
        *_cells(canvas, cells, _SHADE, 11 if cell > 60 else 10),
        *_key(canvas, colours, low, high, chart.y_title + (", coloured by rank" if ranked else "")),
        names.mark_text(**style).encode(x=_X, **LABEL),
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
    rows = RowLayout(canvas, pitch=22, share=0.52)
    band = _bands(sorted({float(point.x) for point in canvas.points}))
    names = in_order(band.values())
    shades = [round(index * (len(RAMP) - 1) / max(len(names) - 1, 1)) for index in range(len(names))]
    chances: dict[tuple[str, str], dict[str, float]] = {key: dict.fromkeys(names, 0) for key in rows.middles}
    for point in canvas.points:
        chances[point.panel, point.series][band[float(point.x)]] += point.y
    sampled = grouped(
        ((point.panel, point.series, band[float(point.x)]), point) for point in canvas.points if point.margin
    )
    cells: list[DataRow] = []
    for key, shares in chances.items():
        left = rows.left
        for shade, (name, chance) in zip(shades, shares.items(), strict=True):
            if width := chance * (canvas.width - 10 - rows.left):
                reach = sum(point.margin for point in sampled.get((*key, name), ()))
                margin = canvas.margin(ChartPoint(name, 0, low=0, high=reach))
                text = percentage(chance, 0) + (margin if width > 60 else "")
                cells.append(
                    _box(left, width, rows.middles[key], 20)
                    | {"series": name, "text": text if width > 25 else "", "ink": _ink(RAMP[shade])}
                    | {"tip": f"{key[1]} · {canvas.chart.x_title}: {name} · {percentage(chance)}{margin}"}
                )
                left += width
    colour = canvas.colour(names, [RAMP[shade] for shade in shades], canvas.chart.x_title)
    return rows.finish(*_cells(canvas, cells, colour, 10))
