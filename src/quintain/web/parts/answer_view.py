"""An answer on the page: its question, figures, charts and tables, and the ways to take it away."""

import asyncio
import json
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from nicegui import ui

from quintain.formats import slug
from quintain.lab.charts import Chart
from quintain.report.document import Block, Document, Paragraph, printable
from quintain.report.exports import as_csv, as_markdown, to_csv
from quintain.report.html import as_html
from quintain.web.answers import Answer
from quintain.web.charts import ChartSpecs, chart_png
from quintain.web.guard import REPORTS
from quintain.web.parts.controls import (
    CopyButton,
    ask_for_folder,
    box,
    button,
    icon_button,
    link_button,
    loading,
    plain_text,
)
from quintain.web.wording import page_words
from quintain.web.workbench import Workbench, result_of

_MARKED_CELLS = {"✓": "good", "✗": "bad"}


class AnswerView(ui.element):
    """An answer with its export buttons. Its parts are reused, so that nothing flickers while a field is typed."""

    def __init__(self, workbench: Workbench, name: str) -> None:
        super().__init__()
        self._workbench, self._name = workbench, slug(name)
        self._answer: Answer | None = None
        self._figures: list[_ChartFigure] = []
        with self.classes("answer"):
            self._question = plain_text("", "note asked-as")
            with box("exports"):
                self._markdown = CopyButton("Copy as Markdown")
                button("CSV", self._save_csv, "table_view")
                self._picture = button("Picture", self._save_picture, "image")
                self._report = button("Report", self._save_report, "article")
                self._variant = button("Save as a variant", self._save_variant, "call_split")
                self._copy_command = CopyButton("Copy command", "terminal")
            self._lead = ui.html().classes("document")
            self._headlines = box("headlines")
            self._links = box("line wrapping links")
            self._page = box("whole-report")
            self._charts = box("charts")
            self._rest = ui.html().classes("document")
        self.set_visibility(False)

    def show(self, answer: Answer, key: str = "") -> None:
        """`key` is that of its job, under which a whole report is served."""
        self._answer, blocks = answer, () if answer.page else answer.document.blocks
        self._question.set_text(printable(answer.question))
        opening = list(takewhile(lambda block: isinstance(block, Paragraph), blocks[:2]))
        lead = len(blocks) if answer.charts_last else len(opening)
        if answer.charts_last or answer.page:
            self.classes(add="long")
        else:
            self.classes(remove="long")
        self._lead.set_content(_html(blocks[:lead], answer.names))
        self._rest.set_content(_html(blocks[lead:], answer.names))
        with self._headlines.clear():
            for caption, value in answer.headlines:
                with box("headline"):
                    plain_text(value, tag="b")
                    plain_text(caption)
        with self._links.clear():
            for link in answer.links:
                link_button(*link, is_main=link is answer.links[0])
        with self._page.clear():
            if answer.page:
                _ReportFrame().props["src"] = f"{REPORTS}{key}/"
        while len(self._figures) > len(answer.charts):
            self._figures.pop().delete()
        with self._charts:
            self._figures += [_ChartFigure(self._workbench) for _ in answer.charts[len(self._figures) :]]
        for figure, specs in zip(self._figures, answer.charts, strict=True):
            figure.show(specs, answer.question, titled=answer.charts_last)
        asked = [Paragraph(answer.question, "note")] if answer.question else []
        self._markdown.set_copied_text(as_markdown(Document([*answer.document.blocks, *asked])))
        self._picture.set_visibility(answer.picture is not None and not answer.page)
        self._report.set_visibility(answer.report is not None)
        self._variant.set_visibility(answer.save_variant is not None)
        self._copy_command.set_copied_text(answer.command)
        self._copy_command.set_visibility(bool(answer.command))
        self.set_visibility(True)

    def _save_csv(self) -> None:
        if self._answer:
            _save_csv(as_csv(self._answer.document.main_table), self._name)

    async def _save_picture(self) -> None:
        if self._answer and (chart := self._answer.picture):
            await _save_picture(self._workbench, chart, self._answer.question, self._name, self._picture)

    async def _save_report(self) -> None:
        if self._answer and (render := self._answer.report):
            with loading(self._report):
                page = await result_of(self._workbench.pool.start(render))
            ui.download.content(page, f"{self._name}.html", "text/html")

    def _save_variant(self) -> None:
        if self._answer and (write := self._answer.save_variant):
            ask_for_folder(self._workbench.library, "variant", lambda folder: asyncio.to_thread(write, folder))


def _html(blocks: Sequence[Block], names: Sequence[str]) -> str:
    """A cell that starts with a verdict's mark is coloured by it."""
    html = as_html(blocks, names)
    for mark, name in _MARKED_CELLS.items():
        html = html.replace(f'<td class="words">{mark} ', f'<td class="words {name}">{mark} ')
    return html


class _ReportFrame(ui.element, component="report_frame.js"):
    """The frame in which the browser shows a whole report."""


class _VegaChart(ui.element, component="chart.js"):
    """The element in which the browser draws a chart."""


class _ChartFigure(ui.element):
    """One chart. Among many it is `titled`, and has its own downloads."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__("figure")
        self._workbench = workbench
        with self:
            self._heading = box("", "figcaption")
            self._view = _VegaChart()

    def show(self, specs: ChartSpecs, question: str, titled: bool) -> None:
        chart = specs.chart
        is_shaded = chart.kind == "heat" or (chart.kind == "distribution" and any(one.series for one in chart.points))
        self._view.props.update({"wide": json.dumps(specs.wide), "narrow": json.dumps(specs.narrow)})
        self._view.props.update({"aria-label": chart.title, "data-shaded": "yes" if is_shaded else "no"})
        more = f" {chart.left_out():,} more rows are in the CSV." if chart.left_out() else ""
        with self._heading.clear():
            if titled:
                plain_text(chart.title, tag="h3")
                icon_button("table_view", "This chart as CSV", lambda: _save_csv(to_csv(chart), chart.name))
                save = icon_button("image", "This chart as a picture")
                save.on_click(lambda: _save_picture(self._workbench, chart, question, chart.name, save))
                plain_text(page_words(chart.caption).replace("`", "") + more, "note", "p")
                for warning in chart.warnings:
                    plain_text(page_words(warning), "caveat", "p")


def _save_csv(text: str, name: str) -> None:
    # The byte order mark makes Excel read the file as UTF-8.
    ui.download.content(text.encode("utf-8-sig"), f"{slug(name)}.csv", "text/csv")


async def _save_picture(workbench: Workbench, chart: Chart, question: str, name: str, pressed: ui.button) -> None:
    client = pressed.client
    with loading(pressed):
        picture = await result_of(workbench.pool.start(partial(chart_png, chart, question)))
    client.download(picture, f"{slug(name)}.png", "image/png")
