"""A chart record as a Vega-Lite specification or as a picture."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import vl_convert
from altair.utils.schemapi import debug_mode

from quintain.errors import LimitError
from quintain.lab.charts import Chart
from quintain.packs.study_file import ChartKind
from quintain.report.charts import grids, plots, rows
from quintain.report.charts.canvas import CONFIG, INSIDE, Canvas, wrapped
from quintain.report.charts.room import why_no_pictures

WIDE = 760
NARROW = 350
_LABELLED_BLANK = re.compile(
    r'<text aria-label="([^"]*)" role="[^"]*" aria-roledescription="[^"]*"([^>]*?)(?:/>|></text>)'
)

_DRAWINGS: dict[ChartKind, Callable[[Canvas], Any]] = {
    "bars": rows.bars,
    "change": rows.change,
    "heat": grids.heat,
    "distribution": grids.distribution,
    "lines": plots.lines,
    "scatter": plots.scatter,
}


def to_spec(chart: Chart, width: int = WIDE, *, titled: bool = False) -> dict[str, Any]:
    """The Vega-Lite specification, laid out for a width in pixels. It holds its own data, and has tooltips."""
    canvas = Canvas(chart, width)
    alone = chart.kind == "distribution" and not any(point.series for point in chart.points)
    # Checking every part against Vega-Lite's schema takes longer than drawing, so only the tests do it.
    with debug_mode(False):
        spec: dict[str, Any] = (plots.histogram if alone else _DRAWINGS[chart.kind])(canvas).to_dict(validate=False)
    spec |= {"datasets": canvas.datasets, "config": CONFIG}
    if titled:
        more = f" {chart.left_out():,} more rows are not drawn." if chart.left_out() else ""
        warnings = [line for warning in chart.warnings for line in wrapped(f"Warning: {warning}", width, 5.8)]
        spec["title"] = {
            "text": wrapped(chart.title, width, 8.4),
            "subtitle": wrapped(chart.caption.replace("`", "") + more, width, 5.8) + warnings,
        }
        spec["padding"] = 16
    return spec


@lru_cache(maxsize=256)
def to_svg(chart: Chart, width: int = WIDE, *, titled: bool = False) -> str:
    """The picture as SVG. Each mark carries its tooltip as its `aria-label`."""
    if why := why_no_pictures():
        raise LimitError(why)
    spec = to_spec(chart, width, titled=titled)
    # Most of the converter's time goes to measuring text. So text that needs no measuring passes through it as the
    # label of a blank, and is put in its place afterwards.
    for layer in spec.get("layer", ()):
        if layer["mark"].get("style") == INSIDE:
            layer["mark"]["aria"] = True
            layer["encoding"] |= {"description": layer["encoding"]["text"], "text": {"value": ""}}
    return _LABELLED_BLANK.sub(
        r'<text aria-hidden="true"\2>\1</text>', vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    )


def to_png(chart: Chart) -> bytes:
    """The picture with its title, as PNG."""
    return vl_convert.svg_to_png(to_svg(chart, WIDE, titled=True), scale=2)
