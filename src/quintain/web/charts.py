"""Charts for the browser. All of this runs in a worker process."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any, NamedTuple

from quintain.lab.charts import Chart, ChartPoint
from quintain.work.cache import ResultCache


class ChartSpecs(NamedTuple):
    """A chart, with its Vega-Lite specifications for a wide and a narrow place."""

    chart: Chart
    wide: dict[str, Any]
    narrow: dict[str, Any]


def warm_up() -> None:
    """Drawing the first chart loads what every later one needs."""
    chart_specs(Chart("", "distribution", "", (ChartPoint(1, 1),), "", ""))


def chart_specs(*charts: Chart | None) -> tuple[ChartSpecs, ...]:
    from quintain.report.charts.export import NARROW, WIDE, to_spec

    return tuple(ChartSpecs(one, to_spec(one, WIDE), to_spec(one, NARROW)) for one in charts if one and one.points)


def chart_png(chart: Chart, question: str = "") -> bytes:
    """A picture leaves its page, so it says what it answers."""
    from quintain.report.charts.export import to_png

    return to_png(replace(chart, caption=f"{question}. {chart.caption}" if question else chart.caption))


def vega_script() -> str:
    """The chart library for the browser, which comes with the one that draws the report."""
    import vl_convert

    key = f"vega script {version('vl-convert-python')}"
    with ResultCache() as cache:
        if not (script := cache.get(key)):
            cache.put(key, script := vl_convert.javascript_bundle())  # type: ignore[call-arg]
    return str(script)
