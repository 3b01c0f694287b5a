"""A chart that study.toml asks for, worked out into points."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from quintain.errors import LimitError, QuintainError
from quintain.lab.charts import Chart, Point, sorted_rows
from quintain.lab.expressions import (
    Evaluator,
    Expression,
    Percent,
    Record,
    Series,
    Template,
    UndefinedError,
    Value,
    show,
)
from quintain.lab.expressions.functions import FUNCTIONS
from quintain.lab.expressions.values import Number, as_number
from quintain.lab.picking import in_order
from quintain.lab.study.records import Finding
from quintain.lab.study.schema import ChartTable
from quintain.lab.wording import figure, named, percentage, slug

POINT_PARTS = ("x", "y", "series", "panel")
MOST_PANELS = 12

Scope = Mapping[str, Value]
Key = tuple[str | Number, str, str, str]


@dataclass(frozen=True)
class Question:
    """A chart's table with its expressions checked. `parts` has x and, where given, series, panel and note."""

    name: str
    table: ChartTable
    each: Expression | None
    let: Mapping[str, Expression]
    loop: Expression
    parts: Mapping[str, Expression]
    ys: Mapping[str, Expression]
    sentences: Mapping[str, Template]
    inherited: bool

    @property
    def expressions(self) -> list[Expression]:
        spoken = (part for one in self.sentences.values() for part in one.parts if isinstance(part, Expression))
        others = (*self.let.values(), *self.parts.values(), *self.ys.values())
        return [*filter(None, [self.each]), self.loop, *others, *spoken]


def answer(question: Question, evaluator: Evaluator) -> Iterator[tuple[Chart, Finding | None]]:
    """The chart, or one for each turn of `each`, with its finding if it has one."""
    evaluator.refill()
    turns = evaluator.scopes(question.each, {}) if question.each else [{}]
    if not 0 < len(turns) <= MOST_PANELS:
        message = f"`each` gives {len(turns)} charts. It must give from 1 to the limit of {MOST_PANELS}."
        raise (LimitError if turns else QuintainError)(message, (question.each or question.loop).place)
    names: list[str] = []
    for turn in turns:
        evaluator.refill()
        name = "-".join([question.name, *(slug(show(value)) for value in turn.values())])
        names.append(f"{name}-{len(names) + 1}" if name in names else name)
        yield _chart(names[-1], question, evaluator, evaluator.bind(question.let, turn))


def _chart(name: str, question: Question, evaluator: Evaluator, scope: Scope) -> tuple[Chart, Finding | None]:
    table = question.table
    figures = _figures(question, evaluator, scope)
    chart = Chart(
        name,
        table.kind,
        "",
        tuple(Point(x if isinstance(x, str) else float(x), float(y), *rest) for (x, *rest), y in figures.items()),
        table.x_title,
        table.y_title,
        table.series_title,
        percent=table.kind == "distribution" or all(isinstance(y, Percent) for y in figures.values()),
        guides=tuple(sorted(table.guides)),
        low_is_good=table.low_is_good,
    )
    if len(panels := in_order(point.panel for point in chart.points)) > MOST_PANELS:
        message = f"This gives {len(panels)} panels, more than the limit of {MOST_PANELS}."
        raise LimitError(message, question.parts["panel"].place)
    records = (
        Record(chart.row(point), {"x": x, "y": y, "series": series, "panel": panel})
        for point, ((x, series, panel, _), y) in zip(chart.points, figures.items(), strict=True)
    )
    scope = {**scope, "points": Series(tuple(records))}
    said = {key: evaluator.sentence(template, scope) for key, template in question.sentences.items()}
    points = sorted_rows(chart, table.sort == "high") if table.sort else chart.points
    chart = replace(chart, points=points, title=said.get("title") or _title(chart), caption=said["caption"])
    return chart, Finding(table.section, said["finding"], name) if said.get("finding") else None


def _figures(question: Question, evaluator: Evaluator, scope: Scope) -> dict[Key, Number]:
    def number(expression: Expression, turn: Scope) -> Number:
        try:
            return as_number(evaluator.value(expression, turn))
        except QuintainError as error:
            error.place = error.place or expression.place
            raise

    table, x = question.table, question.parts["x"]
    found: dict[Key, list[Number]] = {}
    for turn in evaluator.scopes(question.loop, scope):
        where = show(evaluator.value(x, turn)) if table.kind in ("bars", "heat", "change") else number(x, turn)
        series, panel, note = (
            show(evaluator.value(question.parts[part], turn)) if part in question.parts else ""
            for part in ("series", "panel", "note")
        )
        for label, y in question.ys.items():
            key = where, ", ".join(filter(None, (series, label))), panel, note
            found.setdefault(key, []).append(number(y, turn))
    if not found:
        raise UndefinedError("This chart has no points: its `for` gives nothing.", question.loop.place)
    return {key: _combined(key, values, question) for key, values in found.items()}


def _combined(key: Key, values: list[Number], question: Question) -> Number:
    if combine := question.table.combine:
        result = Fraction(as_number(FUNCTIONS[combine](Series(tuple(values)))))
        return Percent(result) if isinstance(values[0], Percent) else result
    if len(set(values)) > 1:
        where = ", ".join(filter(None, map(show, key)))
        raise QuintainError(
            f"The point ({where}) has several values: {show(Series(tuple(values)))}. "
            'Tell them apart with `series` or `panel`, or add combine = "mean".',
            question.loop.place,
        )
    return values[0]


def _title(chart: Chart) -> str:
    if chart.kind == "distribution":
        outcomes = [float(point.x) for point in chart.points]
        return f"{chart.x_title} runs from {figure(min(outcomes))} to {figure(max(outcomes))}"
    end = (min if chart.low_is_good else max)(point.y for point in chart.points)
    who = named(filter(None, (chart.row(point) for point in chart.points if point.y == end)))
    amount = percentage(end) if chart.percent else figure(end)
    return f"{chart.y_title} is {'lowest' if chart.low_is_good else 'highest'}{who and f' for {who}'}, at {amount}"
