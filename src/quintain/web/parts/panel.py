"""The panel that shows every result: waiting, progress, an error or the answer, and the ways to take it away."""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import TypeVar

from nicegui import background_tasks, ui

from quintain.errors import QuintainError
from quintain.lab.charts import Chart
from quintain.lab.study.questions import slug
from quintain.views.chart_data import to_csv
from quintain.views.document import Text
from quintain.views.exports import as_csv, as_markdown
from quintain.web import answers
from quintain.web.answers import Answer, Drawn
from quintain.web.jobs import Job, StoppedError
from quintain.web.parts.controls import Alert, ChartView, CopyButton, box, button, icon_button, words
from quintain.web.parts.documents import as_html
from quintain.web.parts.naming import ask_for_variant
from quintain.web.workbench import Workbench, ended, result_of

Result = TypeVar("Result")
Work = Callable[[], Answer]
_TYPING_PAUSE = 0.35  # seconds without a change before slow work starts


class Panel:
    """`name` labels it, and names its downloads. Until there is an answer it shows the `invitation`."""

    def __init__(self, bench: Workbench, name: str, invitation: str = "") -> None:
        self._bench = bench
        self._job: Job[Answer] | None = None
        self._is_lasting = False
        self._turn = 0
        with box("card panel", "section") as self.root:
            self.root.props["aria-label"] = name
            with box("working").props('role="status"'):
                self._stage = words("", "stage")
                button("Cancel", self.cancel, "close")
                self._bar = ui.linear_progress(show_value=False, size="6px").props(
                    "rounded indeterminate instant-feedback"
                )
            self._alert = Alert()
            self._invitation = words(invitation, "invitation")
            self._view = AnswerView(bench, name)
        self._timer = ui.timer(0.2, self._show_progress, active=False)
        self._become("empty")
        self.root.client.on_delete(self._drop)

    @property
    def is_busy(self) -> bool:
        return bool(self.root.props["data-state"] == "busy")

    def ask(self, prepare: Callable[[], Work], slow: bool = False) -> None:
        """Replaces any earlier question. `prepare` reads the form, and may refuse it."""
        self._drop()
        try:
            work = prepare()
        except QuintainError as error:
            self.fail(error)
            return
        self._become("busy")
        background_tasks.create(self._ask(work, slow, self._turn))

    def follow(self, job: Job[Answer]) -> None:
        """Shows a job that goes on without this page."""
        self._drop()
        self._job, self._is_lasting = job, True
        self._become("busy")
        background_tasks.create(self._await(job, self._turn))

    def clear(self, invitation: str | None = None) -> None:
        self._drop()
        if invitation is not None:
            self._invitation.set_text(invitation)
        self._view.set_visibility(False)
        self._become("empty")

    def fail(self, error: object) -> None:
        self._drop()
        self._become("failed", error)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self.clear("Cancelled.")

    def _drop(self) -> None:
        self._turn += 1
        if self._job and self._is_lasting:
            self._job, self._is_lasting = None, False
        if self._job:
            self._job.cancel()

    async def _ask(self, work: Work, slow: bool, turn: int) -> None:
        if slow:
            await asyncio.sleep(_TYPING_PAUSE)
        # Waiting for the last job frees its warm process, which is quicker than starting another.
        if self._job:
            await ended(self._job)
        if turn == self._turn:
            self._job = self._bench.crew.start(work)
            await self._await(self._job, turn)

    async def _await(self, job: Job[Answer], turn: int) -> None:
        await ended(job)
        if turn != self._turn:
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
            self._become("answered")

    def _become(self, state: str, error: object = "") -> None:
        self.root.props["data-state"] = state
        self._view.props["inert"] = state == "failed"
        self._alert.say(error)
        self._timer.active = state == "busy"
        self._stage.set_text("Working…")

    def _show_progress(self) -> None:
        if self._job and not self._job.cancelled.is_set():
            title, share = self._job.progress
            self._stage.set_text(f"{title}…" if share is None else f"{title}: {share:.0%}")
            self._bar.props["indeterminate"] = share is None
            self._bar.set_value(share or 0)


class AnswerView(ui.element):
    """Its parts are kept from one answer to the next, so that nothing flickers while a description is typed."""

    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__()
        self._bench, self._name = bench, slug(name)
        self._answer: Answer | None = None
        self._figures: list[_Figure] = []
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
        opening = list(takewhile(lambda block: isinstance(block, Text), blocks[:2]))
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
            self._figures += [_Figure(self._bench) for _ in answer.charts[len(self._figures) :]]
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
            await _save_picture(self._bench, chart, self._name, self._picture)

    async def _save_report(self) -> None:
        if self._answer and (render := self._answer.report):
            page = await _while_busy(self._report, self._bench.crew.start(render))
            ui.download.content(page, f"{self._name}.html", "text/html")

    def _save_variant(self) -> None:
        if self._answer and (write := self._answer.save_variant):
            with self.client.content:
                ask_for_variant(self._bench.shelf, write)


class _Figure(ui.element):
    """One chart. Among many it is `titled`, and has its own downloads."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__("figure")
        self._bench = bench
        with self:
            self._heading = box("", "figcaption")
            self._view = ChartView()

    def show(self, drawn: Drawn, titled: bool) -> None:
        chart = drawn.chart
        self._view.show(drawn)
        self._view.props["aria-label"] = chart.title
        more = f" {chart.left_out():,} more rows are in the CSV." if chart.left_out() else ""
        with self._heading.clear():
            if titled:
                words(chart.title, tag="h3")
                icon_button("table_view", "This chart as CSV", lambda: _save_csv(to_csv(chart), chart.name))
                save = icon_button("image", "This chart as a picture")
                save.on_click(lambda: _save_picture(self._bench, chart, chart.name, save))
                words(chart.caption + more, "note", "p")


def _save_csv(text: str, name: str) -> None:
    # The byte order mark makes Excel read the file as UTF-8.
    ui.download.content(text.encode("utf-8-sig"), f"{slug(name)}.csv", "text/csv")


async def _save_picture(bench: Workbench, chart: Chart, name: str, pressed: ui.button) -> None:
    client = pressed.client
    picture = await _while_busy(pressed, bench.crew.start(partial(answers.png, chart)))
    client.download(picture, f"{slug(name)}.png", "image/png")


async def _while_busy(pressed: ui.button, job: Job[Result]) -> Result:
    pressed.props["loading"] = True
    try:
        return await result_of(job)
    finally:
        pressed.props["loading"] = False
