"""A study as one HTML file that needs nothing else."""

from quintain.views.report.page import render_report

__all__ = ["render_report"]
