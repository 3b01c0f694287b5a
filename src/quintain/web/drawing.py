"""Charts for the browser. All of this runs in a worker process."""

from importlib.metadata import version
from typing import Any, NamedTuple

from quintain.lab.charts import Chart, Point
from quintain.work.cache import Cache


class Drawn(NamedTuple):
    """A chart, with its Vega-Lite specifications for a wide and a narrow place."""

    chart: Chart
    wide: dict[str, Any]
    narrow: dict[str, Any]


def warm_up() -> None:
    """Drawing the first chart loads what every later one needs."""
    drawn(Chart("", "distribution", "", (Point(1, 1),), "", ""))


def drawn(*charts: Chart | None) -> tuple[Drawn, ...]:
    from quintain.views.charts import NARROW, WIDE, to_spec

    return tuple(Drawn(one, to_spec(one, WIDE), to_spec(one, NARROW)) for one in charts if one and one.points)


def png(chart: Chart) -> bytes:
    from quintain.views.charts import to_png

    return to_png(chart)


def vega_script() -> str:
    """The chart library for the browser, which comes with the one that draws the report."""
    import vl_convert

    key = f"vega script {version('vl-convert-python')}"
    with Cache() as cache:
        if not (script := cache.get(key)):
            cache.put(key, script := vl_convert.javascript_bundle())  # type: ignore[call-arg]
    return str(script)
