"""Chart records to Vega-Lite, SVG and PNG. Importing this loads altair, so do it only where charts are drawn."""

from quintain.views.charts.export import NARROW, WIDE, to_png, to_spec, to_svg

__all__ = ["NARROW", "WIDE", "to_png", "to_spec", "to_svg"]
