"""Fills the report's template. Every chart is drawn twice, for a wide and for a narrow screen, so that none shrinks."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from quintain.errors import listed
from quintain.lab.charts import Chart
from quintain.lab.study.records import Finding, Study
from quintain.views.charts import NARROW, WIDE, to_csv, to_svg
from quintain.views.verdicts import MOST_READINGS, verdict_word
from quintain.work.progress import task

_TEMPLATES = Environment(
    loader=PackageLoader("quintain.views.report", "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _prose(text: str) -> Markup:
    """Text in which `words between backticks` are set as code, and nothing else is markup."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


def _download(chart: Chart) -> str:
    # The byte order mark makes Excel read the file as UTF-8.
    return "data:text/csv;base64," + b64encode(to_csv(chart).encode("utf-8-sig")).decode()


_TEMPLATES.filters |= {"prose": _prose, "download": _download, "listed": listed, "verdict": verdict_word}


def _pictures(charts: Iterable[Chart], count: int) -> dict[str, tuple[Markup, Markup]]:
    pictures = {}
    with task("Drawing charts", count) as advance:
        for chart in charts:
            # Vega has escaped the text in its SVG.
            pictures[chart.name] = Markup(to_svg(chart, WIDE)), Markup(to_svg(chart, NARROW))
            advance(1)
    return pictures


def render_report(study: Study) -> str:
    """The whole page."""
    topics: dict[str, list[Finding]] = {}
    for finding in study.findings:
        topics.setdefault(finding.topic, []).append(finding)
    return _TEMPLATES.get_template("report.html").render(
        study=study,
        charts=study.charts,
        pictures=_pictures(study.charts.values(), len(study.charts)),
        topics=topics,
        claims=sorted(study.claims.items(), key=lambda entry: entry[1].holds is True),
        tally=Counter(map(verdict_word, study.claims.values())),
        most=MOST_READINGS,
    )
