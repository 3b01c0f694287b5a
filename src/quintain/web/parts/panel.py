"""The panel that shows every result: waiting, progress, an error or the answer."""

import asyncio
from collections.abc import Callable

from nicegui import background_tasks, ui

from quintain.errors import QuintainError
from quintain.formats import percentage
from quintain.web.answers import Answer
from quintain.web.parts.answer_view import AnswerView
from quintain.web.parts.controls import Alert, box, button, words
from quintain.web.workbench import Workbench, ended
from quintain.work.worker_pool import Job, StoppedError

AnswerJob = Callable[[], Answer]
_TYPING_PAUSE = 0.35  # seconds without a change before slow work starts


class AnswerPanel:
    """`name` labels it, and names its downloads. Until there is an answer it shows the `invitation`."""

    def __init__(self, workbench: Workbench, name: str, invitation: str = "") -> None:
        self._workbench = workbench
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
            self._view = AnswerView(workbench, name)
        self._timer = ui.timer(0.2, self._show_progress, active=False)
        self._become("empty")
        self.root.client.on_delete(self._drop)

    @property
    def is_busy(self) -> bool:
        return bool(self.root.props["data-state"] == "busy")

    def ask(self, prepare: Callable[[], AnswerJob], slow: bool = False) -> None:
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

    async def _ask(self, work: AnswerJob, slow: bool, turn: int) -> None:
        if slow:
            await asyncio.sleep(_TYPING_PAUSE)
        # Waiting for the last job frees its warm process, which is quicker than starting another.
        if self._job:
            await ended(self._job)
        if turn == self._turn:
            self._job = self._workbench.pool.start(work)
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
            self._stage.set_text(f"{title}…" if share is None else f"{title}: {percentage(share, 0)}")
            self._bar.props["indeterminate"] = share is None
            self._bar.set_value(share or 0)
