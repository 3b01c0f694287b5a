"""The data behind a chart, as a table."""

from quintain.lab.charts import Chart
from quintain.views.document import Column, Table
from quintain.views.exports import as_csv


def to_csv(chart: Chart) -> str:
    """Every point, drawn or not, one to a line."""
    headings = {
        "panel": "Group",
        "x": chart.x_title,
        "series": chart.series_title or "Series",
        "y": chart.y_title,
        "note": "Note",
    }
    used = [part for part in headings if any(getattr(point, part) != "" for point in chart.points)]
    rows = [[getattr(point, part) for part in used] for point in chart.points]
    return as_csv(Table([Column(headings[part]) for part in used], rows))
