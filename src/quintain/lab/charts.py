"""Charts as plain records: what is shown, with nothing about how it is drawn."""

from dataclasses import dataclass

from quintain import limits
from quintain.formats import slug
from quintain.lab.picking import grouped, in_order
from quintain.lab.samples import Sample
from quintain.lab.stalls import DrawChance
from quintain.packs.study_file import ChartKind
from quintain.records import Unpublished

# Of the charts that every study can have, which a study.toml can hide or replace by name.
ATTACK_CHARTS = ("by-target", "for-cost", "for-price", "spread", "to-fell", "by-distance")
DUEL_CHARTS = ("situations", "duels", "duels-far", "choices")
RATING_CHARTS = ("ratings", "ratings-by-body", "worth", "price-list", "budgets", "listed-prices")


@dataclass(frozen=True)
class ChartPoint:
    """One figure `y`. What `x`, `series` and `panel` become depends on the kind of chart:

    | kind | x | series | panel |
    |---|---|---|---|
    | bars | the row | one bar of each in a row | a headed group of rows |
    | change | the row | two: before, then after | a headed group of rows |
    | heat | the row | the column | a headed group of rows |
    | distribution | an outcome, whose chance is `y` | the row | a headed group of rows |
    | lines | a number | the line | one of several small charts |
    | scatter | a number | the colour (`note` names the dot) | one of several small charts |

    A sampled `y` has its 95% interval, from `low` to `high`.
    """

    x: str | float
    y: float
    series: str = ""
    panel: str = ""
    note: str = ""
    low: float | None = None
    high: float | None = None

    @property
    def ends(self) -> tuple[float, float]:
        return (self.y, self.y) if self.low is None or self.high is None else (self.low, self.high)

    @property
    def margin(self) -> float:
        return max(abs(end - self.y) for end in self.ends)


@dataclass(frozen=True)
class Chart:
    """A chart. Rows, series and panels appear in the order of the points."""

    name: str
    kind: ChartKind
    title: str
    points: tuple[ChartPoint, ...]
    x_title: str
    y_title: str
    series_title: str = ""
    caption: str = ""
    percent: bool = False  # `y` is a share, shown as a percentage
    # One value of `y` to mark with a line (in a heat map, the neutral middle), or two to shade between.
    guides: Unpublished[tuple[float, ...]] = ()
    low_is_good: Unpublished[bool] = False
    # Rows that are never left out; in a chart of many lines, the ones in colour.
    focus: Unpublished[tuple[str, ...]] = ()
    # In a chart of lines, what to write at 0, 1, 2 and so on in place of the number.
    x_names: Unpublished[tuple[str, ...]] = ()
    samples: tuple[Sample, ...] = ()
    warnings: tuple[str, ...] = ()
    draws: Unpublished[tuple[DrawChance, ...]] = ()

    def row(self, point: ChartPoint) -> str:
        """The name of the row, line or dot that a point belongs to."""
        if self.kind == "scatter":
            return point.note or f"{point.x}, {point.y}"
        return point.series if self.kind in ("lines", "distribution") else str(point.x)

    def shown(self) -> tuple[ChartPoint, ...]:
        """The points to draw: all of them, or those of the most telling rows where there are too many."""
        rows = grouped((self._key(point), point) for point in self.points)
        if len(rows) <= limits.CHART_ROWS:
            return self.points
        ranked = sorted(rows, key=lambda key: self.size(rows[key]), reverse=not self.low_is_good)
        third = limits.CHART_ROWS // 3
        telling = [key for key in ranked if key[1] in self.focus][:third]
        if self.kind != "change":
            # Both ends, and an even sample of what lies between them.
            between = ranked[third:-third]
            telling += [*ranked[:third], *ranked[-third:], *between[:: max(len(between) // third, 1)]]
        kept = set(in_order(telling + ranked)[: limits.CHART_ROWS])
        return tuple(point for point in self.points if self._key(point) in kept)

    def left_out(self) -> int:
        """How many rows are in the chart's data but not in its picture."""
        return max(0, len(set(map(self._key, self.points))) - limits.CHART_ROWS)

    def _key(self, point: ChartPoint) -> tuple[str, str]:
        return "" if self.kind == "lines" else point.panel, self.row(point)

    def size(self, row: list[ChartPoint]) -> float:
        """One figure for a whole row: its mean, or for before and after, how far it moved."""
        if self.kind == "change":
            return abs(row[-1].y - row[0].y)
        if self.kind == "distribution":
            return sum(float(point.x) * point.y for point in row)
        return sum(point.y for point in row) / len(row)


def sorted_rows(chart: Chart, highest_first: bool) -> tuple[ChartPoint, ...]:
    """The points with the rows of each panel in order: bars by their first figure, other rows by their mean."""
    rows = grouped(((point.panel, chart.row(point)), point) for point in chart.points)
    panels = in_order(panel for panel, _ in rows)

    def rank(points: list[ChartPoint]) -> tuple[int, float]:
        size = points[0].y if chart.kind == "bars" else chart.size(points)
        return panels.index(points[0].panel), round(-size if highest_first else size, 12)

    return tuple(point for points in sorted(rows.values(), key=rank) for point in points)


def curve_chart(lead: str, field: str) -> str:
    """The name of the chart of damage "against" a defense, or "with" a skill."""
    return slug(f"{lead} {field.replace('_', ' ')}")
