"""Fills the report's template."""

import re
from base64 import b64encode
from collections import Counter
from contextlib import nullcontext

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from quintain.errors import listed
from quintain.lab.charts import Chart
from quintain.lab.study.records import Finding, Study
from quintain.views.chart_data import to_csv
from quintain.views.report.drawing import Easel, easel
from quintain.views.verdicts import MOST_READINGS, verdict_word

_TEMPLATES = Environment(
    loader=PackageLoader("quintain.views.report", "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _prose(text: str) -> Markup:
    """Text in which `words between backticks` are set as code, and nothing else is markup."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _download(chart: Chart) -> str:
    # The byte order mark makes Excel read the file as UTF-8.
    return "data:text/csv;base64," + b64encode(to_csv(chart).encode("utf-8-sig")).decode()


_TEMPLATES.filters |= {"prose": _prose, "download": _download, "listed": listed, "verdict": verdict_word}


def render_report(study: Study, drawing: Easel | None = None) -> str:
    """The whole page. Its charts are drawn on the easel, which may have begun on them, or else in this process."""
    with nullcontext(drawing) if drawing else easel(beside=False) as used:
        pictures = used.finish(study.charts)
    topics: dict[str, list[Finding]] = {}
    for finding in study.findings:
        topics.setdefault(finding.topic, []).append(finding)
    return _TEMPLATES.get_template("report.html").render(
        study=study,
        charts=study.charts,
        pictures=pictures,
        topics=topics,
        claims=sorted(study.claims.items(), key=lambda entry: entry[1].holds is True),
        tally=Counter(map(verdict_word, study.claims.values())),
        most=MOST_READINGS,
    )
