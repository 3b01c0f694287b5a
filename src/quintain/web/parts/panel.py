"""The panel that shows every result: waiting, progress, an error or the answer."""

import asyncio
from collections.abc import Callable

from nicegui import background_tasks, ui

from quintain.errors import QuintainError
from quintain.web.answers import Answer
from quintain.web.jobs import JobOrder, ListedJob
from quintain.web.parts.answer_view import AnswerView
from quintain.web.parts.controls import Alert, box, button, plain_text
from quintain.web.parts.job_list import progress_text
from quintain.web.workbench import Workbench, ended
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
        self._listed: ListedJob | None = None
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
        self.root.client.on_delete(lambda: self._abandon_job(is_typed_over=False))

    def ask(self, prepare: Callable[[], AnswerJob | JobOrder], slow: bool = False) -> None:
        """Replaces any earlier question. `prepare` reads the form, and may refuse it. An order goes on the list."""
        self.root.set_visibility(True)
        self._abandon_job()
        try:
            work = prepare()
        except QuintainError as error:
            self.fail(error)
            return
        self._set_state("busy")
        background_tasks.create(self._ask(work, slow, self._generation))

    def follow(self, listed: ListedJob) -> None:
        """Shows a job that goes on without this page."""
        if listed is not self._listed:
            self.clear()
            self._watch(listed)
            self._set_state("busy")
            background_tasks.create(self._await(listed.job, self._generation))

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
        if self._job and not self._job.future.done():
            self._job.cancel()
        self.clear("Cancelled.")

    def _watch(self, listed: ListedJob) -> None:
        self._job, self._listed = listed.job, listed
        listed.watchers.append(self._is_open)

    def _is_open(self) -> bool:
        return not self.root.is_deleted and self.root.client.has_socket_connection

    def _abandon_job(self, is_typed_over: bool = True) -> None:
        self._generation += 1
        if listed := self._listed:
            listed.watchers.remove(self._is_open)
            if is_typed_over:
                self._workbench.jobs.leave(listed)
            self._job, self._listed = listed.job if listed.state == "cancelled" else None, None
        elif self._job:
            self._job.cancel()

    async def _ask(self, work: AnswerJob | JobOrder, slow: bool, generation: int) -> None:
        if slow or (isinstance(work, JobOrder) and self._generation > 1):
            await asyncio.sleep(_TYPING_PAUSE)
        # Waiting for the last job frees its warm process, which is quicker than starting another.
        if self._job:
            await ended(self._job)
        if generation != self._generation:
            return
        if isinstance(work, JobOrder):
            self._watch(listed := self._workbench.jobs.start(work))
            await self._await(listed.job, generation)
        else:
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
            self._view.show(job.future.result(), self._listed.key if self._listed else "")
            self._set_state("answered")

    def _set_state(self, state: str, error: object = "") -> None:
        self.root.props["data-state"] = state
        self._view.props["inert"] = state == "failed"
        self._alert.show(error)
        self._timer.active = state == "busy"
        self._stage.set_text("Working…")

    def _show_progress(self) -> None:
        if self._job and not self._job.cancelled.is_set():
            share = self._job.progress.share
            self._stage.set_text(progress_text(self._job.progress))
            self._bar.props["indeterminate"] = share is None
            self._bar.set_value(share or 0)
