"""The panel that shows every result: waiting, progress, an error or the answer."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from nicegui import background_tasks, ui

from quintain.errors import QuintainError
from quintain.formats import percentage, slug
from quintain.lab.charts import Chart
from quintain.report.document import Paragraph
from quintain.report.exports import as_csv, as_markdown, to_csv
from quintain.report.html import as_html
from quintain.web.answers import Answer
from quintain.web.charts import ChartSpecs, chart_png
from quintain.web.parts.controls import (
    Alert,
    CopyButton,
    ask_for_variant,
    box,
    button,
    icon_button,
    loading,
    plain_text,
)
from quintain.web.workbench import Workbench, ended, result_of
from quintain.work.worker_pool import Job, StoppedError

AnswerJob = Callable[[], Answer]
_TYPING_PAUSE = 0.35  # seconds without a change before slow work starts


class AnswerPanel:
    """A card that runs a job and shows its progress, then its error or its answer.

    `name` labels it, and names its downloads. Until there is an answer it shows the `placeholder`.
    """

    def __init__(self, workbench: Workbench, name: str, placeholder: str = "") -> None:
        self._workbench = workbench
        self._job: Job[Answer] | None = None
        self._is_background = False
        self._generation = 0
        with box("card panel", "section") as self.root:
            self.root.props["aria-label"] = name
            with box("working").props('role="status"'):
                self._stage = plain_text("", "stage")
                button("Cancel", self.cancel, "close")
                self._bar = ui.linear_progress(show_value=False, size="6px")
                self._bar.props("rounded indeterminate instant-feedback")
            self._alert = Alert()
            self._placeholder = plain_text(placeholder, "invitation")
            self._view = AnswerView(workbench, name)
        self._timer = ui.timer(0.2, self._show_progress, active=False)
        self._set_state("empty")
        self.root.client.on_delete(self._abandon_job)

    @property
    def is_busy(self) -> bool:
        return bool(self.root.props["data-state"] == "busy")

    def ask(self, prepare: Callable[[], AnswerJob], slow: bool = False) -> None:
        """Replaces any earlier question. `prepare` reads the form, and may refuse it."""
        self.root.set_visibility(True)
        self._abandon_job()
        try:
            work = prepare()
        except QuintainError as error:
            self.fail(error)
            return
        self._set_state("busy")
        background_tasks.create(self._ask(work, slow, self._generation))

    def follow(self, job: Job[Answer]) -> None:
        """Shows a job that goes on without this page."""
        self._abandon_job()
        self._job, self._is_background = job, True
        self._set_state("busy")
        background_tasks.create(self._await(job, self._generation))

    def clear(self, placeholder: str | None = None) -> None:
        self._abandon_job()
        if placeholder is not None:
            self._placeholder.set_text(placeholder)
        self._view.set_visibility(False)
        self._set_state("empty")

    def hide(self) -> None:
        """Takes the panel off the page until it is next asked."""
        self.clear()
        self.root.set_visibility(False)

    def fail(self, error: object) -> None:
        self._abandon_job()
        self._set_state("failed", error)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self.clear("Cancelled.")

    def _abandon_job(self) -> None:
        self._generation += 1
        if self._job and self._is_background:
            self._job, self._is_background = None, False
        if self._job:
            self._job.cancel()

    async def _ask(self, work: AnswerJob, slow: bool, generation: int) -> None:
        if slow:
            await asyncio.sleep(_TYPING_PAUSE)
        # Waiting for the last job frees its warm process, which is quicker than starting another.
        if self._job:
            await ended(self._job)
        if generation == self._generation:
            self._job = self._workbench.pool.start(work)
            await self._await(self._job, generation)

    async def _await(self, job: Job[Answer], generation: int) -> None:
        await ended(job)
        if generation != self._generation:
            return
        error = StoppedError() if job.future.cancelled() else job.future.exception()
        if isinstance(error, StoppedError):
            self.clear("Cancelled.")
        elif isinstance(error, QuintainError):
            self.fail(error)
        elif error:
            self.fail("Quintain has a fault of its own here. The terminal in which it runs has the details.")
            raise error
        else:
            self._view.show(job.future.result())
            self._set_state("answered")

    def _set_state(self, state: str, error: object = "") -> None:
        self.root.props["data-state"] = state
        self._view.props["inert"] = state == "failed"
        self._alert.show(error)
        self._timer.active = state == "busy"
        self._stage.set_text("Working…")

    def _show_progress(self) -> None:
        if self._job and not self._job.cancelled.is_set():
            title, share = self._job.progress
            self._stage.set_text(f"{title}…" if share is None else f"{title}: {percentage(share, 0)}")
            self._bar.props["indeterminate"] = share is None
            self._bar.set_value(share or 0)


class AnswerView(ui.element):
    """An answer with its export buttons. Its parts are reused, so that nothing flickers while a field is typed."""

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
                self._command = plain_text("", tag="code")
                self._copy_command = CopyButton("Copy command", "terminal")
        self.set_visibility(False)

    def show(self, answer: Answer) -> None:
        self._answer, blocks = answer, answer.document.blocks
        opening = list(takewhile(lambda block: isinstance(block, Paragraph), blocks[:2]))
        lead = len(blocks) if answer.charts_last else len(opening)
        if answer.charts_last:
            self.classes(add="long")
        else:
            self.classes(remove="long")
        self._lead.set_content(as_html(blocks[:lead], answer.names))
        self._rest.set_content(as_html(blocks[lead:], answer.names))
        with self._headlines.clear():
            for caption, value in answer.headlines:
                with box("headline"):
                    plain_text(value, tag="b")
                    plain_text(caption)
        while len(self._figures) > len(answer.charts):
            self._figures.pop().delete()
        with self._charts:
            self._figures += [_ChartFigure(self._workbench) for _ in answer.charts[len(self._figures) :]]
        for figure, specs in zip(self._figures, answer.charts, strict=True):
            figure.show(specs, titled=answer.charts_last)
        self._markdown.set_copied_text(as_markdown(answer.document))
        self._picture.set_visibility(answer.picture is not None)
        self._report.set_visibility(answer.report is not None)
        self._variant.set_visibility(answer.save_variant is not None)
        self._command.set_text(answer.command)
        self._copy_command.set_copied_text(answer.command)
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
            with loading(self._report):
                page = await result_of(self._workbench.pool.start(render))
            ui.download.content(page, f"{self._name}.html", "text/html")

    def _save_variant(self) -> None:
        if self._answer and (write := self._answer.save_variant):
            with self.client.content:
                ask_for_variant(self._workbench.library, write)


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

    def show(self, specs: ChartSpecs, titled: bool) -> None:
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
                save.on_click(lambda: _save_picture(self._workbench, chart, chart.name, save))
                plain_text(chart.caption + more, "note", "p")
                for warning in chart.warnings:
                    plain_text(warning, "caveat", "p")


def _save_csv(text: str, name: str) -> None:
    # The byte order mark makes Excel read the file as UTF-8.
    ui.download.content(text.encode("utf-8-sig"), f"{slug(name)}.csv", "text/csv")


async def _save_picture(workbench: Workbench, chart: Chart, name: str, pressed: ui.button) -> None:
    client = pressed.client
    with loading(pressed):
        picture = await result_of(workbench.pool.start(partial(chart_png, chart)))
    client.download(picture, f"{slug(name)}.png", "image/png")
