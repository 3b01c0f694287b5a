"""A chart that study.toml asks for, worked out into points."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from quintain.errors import LimitError, QuintainError, placed
from quintain.formats import slug
from quintain.lab.charts import Chart, ChartPoint, sorted_rows
from quintain.lab.expressions.estimates import Estimate, Quantity, by_ends, middle
from quintain.lab.expressions.evaluator import Bindings, Evaluator
from quintain.lab.expressions.syntax import ClaimExpression, SentenceTemplate
from quintain.lab.expressions.values import (
    FUNCTIONS,
    ListValue,
    Percent,
    RecordValue,
    UndefinedError,
    as_percent,
    as_quantity,
    value_text,
)
from quintain.lab.picking import in_order
from quintain.packs.study_file import ChartSpec

POINT_PARTS = ("x", "y", "series", "panel")
MOST_PANELS = 12

_PointKey = tuple[str | Quantity, str, str, str]


@dataclass(frozen=True)
class ChartQuery:
    """A chart's table with its expressions checked. `parts` has x and, where given, series, panel and note."""

    name: str
    spec: ChartSpec
    each: ClaimExpression | None
    let: Mapping[str, ClaimExpression]
    loop: ClaimExpression
    parts: Mapping[str, ClaimExpression]
    ys: Mapping[str, ClaimExpression]
    sentences: Mapping[str, SentenceTemplate]
    inherited: bool

    @property
    def expressions(self) -> list[ClaimExpression]:
        spoken = (part for one in self.sentences.values() for part in one if isinstance(part, ClaimExpression))
        others = (*self.let.values(), *self.parts.values(), *self.ys.values())
        return [*filter(None, [self.each]), self.loop, *others, *spoken]


def run_chart_query(query: ChartQuery, evaluator: Evaluator) -> Iterator[tuple[Chart, str]]:
    """The chart, or one for each turn of `each`, with the designer's own finding, if any."""
    evaluator.refill()
    turns = evaluator.scopes(query.each, {}) if query.each else [{}]
    if not 0 < len(turns) <= MOST_PANELS:
        message = f"`each` gives {len(turns)} charts. It must give from 1 to the limit of {MOST_PANELS}."
        raise (LimitError if turns else QuintainError)(message, (query.each or query.loop).place)
    names: list[str] = []
    for turn in turns:
        evaluator.refill()
        name = "-".join([query.name, *(slug(value_text(value)) for value in turn.values())])
        names.append(f"{name}-{len(names) + 1}" if name in names else name)
        yield _chart(names[-1], query, evaluator, evaluator.bind(query.let, turn))


def _chart(name: str, query: ChartQuery, evaluator: Evaluator, scope: Bindings) -> tuple[Chart, str]:
    spec = query.spec
    figures = _figures(query, evaluator, scope)
    chart = Chart(
        name,
        spec.kind,
        "",
        tuple(_point(key, y) for key, y in figures.items()),
        spec.x_title,
        spec.y_title,
        spec.series_title,
        percent=spec.kind == "distribution" or all(map(_is_percent, figures.values())),
        guides=tuple(sorted(spec.guides)),
        low_is_good=spec.low_is_good,
    )
    if len(panels := in_order(point.panel for point in chart.points)) > MOST_PANELS:
        message = f"This gives {len(panels)} panels, more than the limit of {MOST_PANELS}."
        raise LimitError(message, query.parts["panel"].place)
    records = (
        RecordValue(chart.row(point), {"x": x, "y": y, "series": series, "panel": panel})
        for point, ((x, series, panel, _), y) in zip(chart.points, figures.items(), strict=True)
    )
    scope = {**scope, "points": ListValue(tuple(records))}
    said = {key: evaluator.sentence(template, scope) for key, template in query.sentences.items()}
    points = sorted_rows(chart, spec.sort == "high") if spec.sort else chart.points
    chart = replace(chart, points=points, title=said["title"], caption=said["caption"])
    return chart, said["finding"]


def _point(key: _PointKey, y: Quantity) -> ChartPoint:
    x, series, panel, note = key
    point = ChartPoint(x if isinstance(x, str) else float(middle(x)), float(middle(y)), series, panel, note)
    return replace(point, low=float(y.low), high=float(y.high)) if isinstance(y, Estimate) else point


def _is_percent(y: Quantity) -> bool:
    return y.is_percent if isinstance(y, Estimate) else isinstance(y, Percent)


def _figures(query: ChartQuery, evaluator: Evaluator, scope: Bindings) -> dict[_PointKey, Quantity]:
    def number(expression: ClaimExpression, turn: Bindings) -> Quantity:
        with placed(expression.place):
            return as_quantity(evaluator.value(expression, turn))

    spec, x = query.spec, query.parts["x"]
    found: dict[_PointKey, list[Quantity]] = {}
    for turn in evaluator.scopes(query.loop, scope):
        where = value_text(evaluator.value(x, turn)) if spec.kind in ("bars", "heat", "change") else number(x, turn)
        series, panel, note = (
            value_text(evaluator.value(query.parts[part], turn)) if part in query.parts else ""
            for part in ("series", "panel", "note")
        )
        for label, y in query.ys.items():
            key = where, ", ".join(filter(None, (series, label))), panel, note
            found.setdefault(key, []).append(number(y, turn))
    if not found:
        raise UndefinedError("This chart has no points: its `for` gives nothing.", query.loop.place)
    return {key: _combined(key, values, query) for key, values in found.items()}


def _combined(key: _PointKey, values: list[Quantity], query: ChartQuery) -> Quantity:
    if combine := query.spec.combine:
        result = as_quantity(FUNCTIONS[combine](ListValue(tuple(values))))
        return as_percent(result) if _is_percent(values[0]) else by_ends(Fraction, result)
    if len(set(values)) > 1:
        where = ", ".join(filter(None, map(value_text, key)))
        raise QuintainError(
            f"The point ({where}) has several values: {value_text(ListValue(tuple(values)))}. "
            'Tell them apart with `series` or `panel`, or add combine = "mean".',
            query.loop.place,
        )
    return values[0]
