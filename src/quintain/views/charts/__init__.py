"""Chart records to Vega-Lite, SVG, PNG and CSV. Importing this loads altair, so do it only where charts are drawn."""

from quintain.views.chart_data import to_csv
from quintain.views.charts.export import NARROW, WIDE, to_png, to_spec, to_svg

__all__ = ["NARROW", "WIDE", "to_csv", "to_png", "to_spec", "to_svg"]
