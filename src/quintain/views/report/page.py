"""Fills the report's template."""

from base64 import b64encode
from collections import Counter
from contextlib import nullcontext

from jinja2 import Environment, PackageLoader, StrictUndefined

from quintain.errors import listed
from quintain.lab.charts import Chart
from quintain.lab.study.records import Study, by_topic
from quintain.views.chart_data import to_csv
from quintain.views.document import printable
from quintain.views.markup import prose
from quintain.views.report.drawing import Easel, easel
from quintain.views.verdicts import MOST_READINGS, verdict_word

_TEMPLATES = Environment(
    loader=PackageLoader("quintain.views.report", "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)


def _download(chart: Chart) -> str:
    # The byte order mark makes Excel read the file as UTF-8.
    return "data:text/csv;base64," + b64encode(to_csv(chart).encode("utf-8-sig")).decode()


_TEMPLATES.filters |= {"prose": prose, "download": _download, "listed": listed, "verdict": verdict_word}


def render_report(study: Study, drawing: Easel | None = None) -> str:
    """The whole page. Its charts are drawn on the easel, which may have begun on them, or else in this process."""
    with nullcontext(drawing) if drawing else easel(beside=False) as used:
        pictures = used.finish(study.charts)
    return _TEMPLATES.get_template("report.html").render(
        study=study,
        charts=study.charts,
        pictures=pictures,
        topics=by_topic(study.findings),
        claims=sorted(study.claims.items(), key=lambda entry: entry[1].holds is True),
        tally=Counter(map(verdict_word, study.claims.values())),
        most=MOST_READINGS,
    )
