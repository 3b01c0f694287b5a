"""A study as one HTML file that needs nothing else."""

from quintain.views.report.drawing import Easel, easel
from quintain.views.report.page import render_report

__all__ = ["Easel", "easel", "render_report"]
