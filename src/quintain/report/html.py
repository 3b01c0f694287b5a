"""Documents and studies as HTML. Every piece of text is escaped on its way in.

A study's charts are drawn in a second process, since that takes as long as working them out.
"""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager, nullcontext
from typing import NamedTuple, Protocol

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from quintain.errors import listed
from quintain.formats import command_line, counted, figure, plural
from quintain.lab.balance.evidence import Evidence
from quintain.lab.charts import Chart
from quintain.report.charts.room import why_no_pictures
from quintain.report.claims import CLAIM_FILTERS, MOST_READINGS, verdict_word
from quintain.report.document import Block, Column, Paragraph, Table, TableCell, bar_size, printable
from quintain.report.exports import to_csv
from quintain.report.prose import prose, study_prose
from quintain.report.samples import sampling_text
from quintain.report.study.first_screen import option_text
from quintain.report.study.records import Study
from quintain.work.cache import ResultCache
from quintain.work.executors import InProcessExecutor
from quintain.work.progress import task

_MOST_ROWS = 500
_TEXTS = {
    "plain": Markup("<p>{}</p>"),
    "heading": Markup("<h2>{}</h2>"),
    "note": Markup('<p class="note">{}</p>'),
    "warning": Markup('<p class="caveat">{}</p>'),
    "code": Markup("<pre>{}</pre>"),
}
_HEARTBEAT = 0.2  # seconds between a listener's chances to cancel

_TEMPLATES = Environment(
    loader=PackageLoader("quintain.report", "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)


def as_html(blocks: Iterable[Block], names: Sequence[str] = ()) -> str:
    """A document's blocks as HTML. Backticks in these names are not taken for code.

    >>> as_html([Paragraph("<b> and `code`")])
    '<p>&lt;b&gt; and <code>code</code></p>'
    """
    return "".join(_table(block) if isinstance(block, Table) else _text(block, names) for block in blocks)


def _text(block: Paragraph, names: Sequence[str] = ()) -> Markup:
    return _TEXTS[block.style].format(printable(block.text) if block.style == "code" else prose(block.text, names))


def _table(table: Table) -> Markup:
    rows = table.rows[:_MOST_ROWS]
    longest = [max((bar_size(row[at]) for row in rows), default=0) for at in range(len(table.columns))]
    head = Markup().join(
        Markup('<th scope="col" class="{}" colspan="{}">{}</th>').format(
            _alignment(column) + (" barred" if column.bar else ""), 1 + column.bar, printable(column.title)
        )
        for column in table.columns
    )
    body = Markup().join(Markup("<tr>{}</tr>").format(_cells(table.columns, row, longest)) for row in rows)
    title = Markup("<h3>{}</h3>").format(printable(table.title)) if table.title else Markup()
    shown = Markup(
        '<div class="scroller" tabindex="0"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>'
    )
    left_out = len(table.rows) - len(rows)
    more = Paragraph(f"{left_out:,} more rows are in the CSV and the Markdown.", "note")
    return title + shown.format(head, body) + (_text(more) if left_out else Markup())


def _cells(columns: Sequence[Column], row: Sequence[TableCell], longest: Sequence[float]) -> Markup:
    cells = []
    for column, cell, full in zip(columns, row, longest, strict=True):
        cells.append(Markup('<td class="{}">{}</td>').format(_alignment(column), printable(column.show(cell))))
        if column.bar:
            share = f"{bar_size(cell) / full if full else 0:.1%}"
            cells.append(Markup('<td class="bar"><span style="width: {}"></span></td>').format(share))
    return Markup().join(cells)


def _alignment(column: Column) -> str:
    return "words" if column.kind == "text" else "figures"


class ChartPictures(NamedTuple):
    """A chart as SVG twice, for a wide and for a narrow screen, so that it never has to shrink."""

    wide: str
    narrow: str


_AS_DATA = ChartPictures(*["<p>This chart could not be drawn. Its figures are in the CSV.</p>"] * 2)


def _draw(chart: Chart) -> ChartPictures:
    from quintain.report.charts.export import NARROW, WIDE, to_svg

    if why_no_pictures():
        return _AS_DATA
    return ChartPictures(to_svg(chart, WIDE), to_svg(chart, NARROW))


def _draw_alone(chart: Chart, kind: str) -> str | bytes:
    from quintain.report.charts.export import to_png, to_svg

    return to_png(chart) if kind == "png" else to_svg(chart, titled=True)


class ChartRenderer:
    """Draws charts as they are worked out. One that an earlier run drew comes from the cache."""

    def __init__(self, pool: Executor, cache: ResultCache) -> None:
        self._pool, self._cache = pool, cache
        self._started: dict[Chart, Future[ChartPictures]] = {}

    def start(self, chart: Chart) -> None:
        if chart not in self._started:
            kept = self._cache.get(f"pictures {chart!r}")
            self._started[chart] = (
                InProcessExecutor().submit(ChartPictures, *kept) if kept else self._pool.submit(_draw, chart)
            )

    def finish(self, charts: dict[str, Chart]) -> dict[str, ChartPictures]:
        pictures = {}
        with task("Drawing charts", len(charts)) as advance:
            for name, chart in charts.items():
                self.start(chart)
                while not wait([self._started[chart]], _HEARTBEAT).done:
                    advance(0)
                pictures[name] = self._started[chart].result()
                if pictures[name] != _AS_DATA:
                    self._cache.put(f"pictures {chart!r}", pictures[name])
                advance(1)
        self._started.clear()
        return pictures

    def image(self, chart: Chart, kind: str) -> str | bytes:
        """The chart with its title, as "png" or "svg"."""
        return self._pool.submit(_draw_alone, chart, kind).result()


@contextmanager
def chart_renderer(beside: bool = True) -> Iterator[ChartRenderer]:
    """A renderer with one process of its own (more would cost too much memory) or, if not `beside`, in this one."""
    from quintain.work.processes import process_pool

    with process_pool(1) if beside else InProcessExecutor() as pool, ResultCache() as cache:
        yield ChartRenderer(pool, cache)


def _download(chart: Chart) -> str:
    # The byte order mark makes Excel read the file as UTF-8.
    return "data:text/csv;base64," + b64encode(to_csv(chart).encode("utf-8-sig")).decode()


_TEMPLATES.filters |= {
    "prose": study_prose,
    "download": _download,
    "listed": listed,
    "plural": plural,
    **CLAIM_FILTERS,
    "sampling": sampling_text,
}


def _evidence_text(evidence: Evidence) -> str:
    value = figure(evidence.value, 4) if isinstance(evidence.value, float) else evidence.value
    return f"{evidence.key} {value}" + (f" ± {figure(evidence.margin, 3)}" if evidence.margin else "")


_TEMPLATES.globals |= {
    "command_line": command_line,
    "counted": counted,
    "evidence_text": _evidence_text,
    "option_text": option_text,
}


class ReportHost(Protocol):
    """A program that shows a report among its own pages, and so has links where the file has commands."""

    def words(self, text: str) -> str: ...

    def edit_address(self, edit: str) -> str: ...

    def picture_address(self, chart: str) -> str: ...

    def question(self, words: Sequence[str]) -> tuple[str, str]:
        """What a command asks, and the page that asks it, if there is one."""


def render_report(study: Study, renderer: ChartRenderer | None = None, host: ReportHost | None = None) -> str:
    """The whole page. Its charts are drawn by the renderer, which may have begun on them, or else in this process."""
    with nullcontext(renderer) if renderer else chart_renderer(beside=False) as used:
        pictures = used.finish(study.charts)
    on_top = bool(study.situations) and next(iter(study.charts), "") == "situations"
    return _TEMPLATES.get_template("report.html").render(
        study=study,
        host=host,
        charts=study.charts,
        pictures=pictures,
        on_top=on_top,
        sections=study.sections[on_top:],
        topics=study.topics,
        claims=study.claims,
        tally=Counter(map(verdict_word, study.claims.values())),
        most=MOST_READINGS,
    )
