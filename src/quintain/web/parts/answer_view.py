"""An answer on the page, with the ways to take it away."""

from functools import partial
from itertools import takewhile
from typing import TypeVar

from nicegui import ui

from quintain.formats import slug
from quintain.lab.charts import Chart
from quintain.report.document import Paragraph
from quintain.report.exports import as_csv, as_markdown, to_csv
from quintain.report.html import as_html
from quintain.web.answers import Answer
from quintain.web.drawing import ChartSpecs, chart_png
from quintain.web.parts.controls import ChartView, CopyButton, box, button, icon_button, words
from quintain.web.parts.naming import ask_for_variant
from quintain.web.workbench import Workbench, result_of
from quintain.work.worker_pool import Job

Result = TypeVar("Result")


class AnswerView(ui.element):
    """Its parts are kept from one answer to the next, so that nothing flickers while a description is typed."""

    def __init__(self, workbench: Workbench, name: str) -> None:
        super().__init__()
        self._workbench, self._name = workbench, slug(name)
        self._answer: Answer | None = None
        self._figures: list[_ChartFigure] = []
        with self.classes("answer"):
            with box("exports"):
                self._markdown = CopyButton("Copy as Markdown")
                button("CSV", self._save_csv, "table_view")
                self._picture = button("Picture", self._save_picture, "image")
                self._report = button("Report", self._save_report, "article")
                self._variant = button("Save as a variant", self._save_variant, "call_split")
            self._lead = ui.html().classes("document")
            self._headlines = box("headlines")
            self._charts = box("charts")
            self._rest = ui.html().classes("document")
            with box("command") as self._footer:
                self._command = words("", tag="code")
                self._copy_command = CopyButton("Copy command", "terminal")
        self.set_visibility(False)

    def show(self, answer: Answer) -> None:
        self._answer, blocks = answer, answer.document.blocks
        opening = list(takewhile(lambda block: isinstance(block, Paragraph), blocks[:2]))
        lead = len(blocks) if answer.charts_last else len(opening)
        self.classes(**{"add" if answer.charts_last else "remove": "long"})
        self._lead.set_content(as_html(blocks[:lead]))
        self._rest.set_content(as_html(blocks[lead:]))
        with self._headlines.clear():
            for caption, value in answer.headlines:
                with box("headline"):
                    words(value, tag="b")
                    words(caption)
        while len(self._figures) > len(answer.charts):
            self._figures.pop().delete()
        with self._charts:
            self._figures += [_ChartFigure(self._workbench) for _ in answer.charts[len(self._figures) :]]
        for figure, drawn in zip(self._figures, answer.charts, strict=True):
            figure.show(drawn, titled=answer.charts_last)
        self._markdown.holding(as_markdown(answer.document))
        self._picture.set_visibility(answer.picture is not None)
        self._report.set_visibility(answer.report is not None)
        self._variant.set_visibility(answer.save_variant is not None)
        self._command.set_text(answer.command)
        self._copy_command.holding(answer.command)
        self._footer.set_visibility(bool(answer.command))
        self.set_visibility(True)

    def _save_csv(self) -> None:
        if self._answer:
            _save_csv(as_csv(self._answer.document.main_table), self._name)

    async def _save_picture(self) -> None:
        if self._answer and (chart := self._answer.picture):
            await _save_picture(self._workbench, chart, self._name, self._picture)

    async def _save_report(self) -> None:
        if self._answer and (render := self._answer.report):
            page = await _while_busy(self._report, self._workbench.pool.start(render))
            ui.download.content(page, f"{self._name}.html", "text/html")

    def _save_variant(self) -> None:
        if self._answer and (write := self._answer.save_variant):
            with self.client.content:
                ask_for_variant(self._workbench.library, write)


class _ChartFigure(ui.element):
    """One chart. Among many it is `titled`, and has its own downloads."""

    def __init__(self, workbench: Workbench) -> None:
        super().__init__("figure")
        self._workbench = workbench
        with self:
            self._heading = box("", "figcaption")
            self._view = ChartView()

    def show(self, drawn: ChartSpecs, titled: bool) -> None:
        chart = drawn.chart
        self._view.show(drawn)
        self._view.props["aria-label"] = chart.title
        more = f" {chart.left_out():,} more rows are in the CSV." if chart.left_out() else ""
        with self._heading.clear():
            if titled:
                words(chart.title, tag="h3")
                icon_button("table_view", "This chart as CSV", lambda: _save_csv(to_csv(chart), chart.name))
                save = icon_button("image", "This chart as a picture")
                save.on_click(lambda: _save_picture(self._workbench, chart, chart.name, save))
                words(chart.caption + more, "note", "p")


def _save_csv(text: str, name: str) -> None:
    # The byte order mark makes Excel read the file as UTF-8.
    ui.download.content(text.encode("utf-8-sig"), f"{slug(name)}.csv", "text/csv")


async def _save_picture(workbench: Workbench, chart: Chart, name: str, pressed: ui.button) -> None:
    client = pressed.client
    picture = await _while_busy(pressed, workbench.pool.start(partial(chart_png, chart)))
    client.download(picture, f"{slug(name)}.png", "image/png")


async def _while_busy(pressed: ui.button, job: Job[Result]) -> Result:
    pressed.props["loading"] = True
    try:
        return await result_of(job)
    finally:
        pressed.props["loading"] = False
