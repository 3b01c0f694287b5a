"""The button, on every page, that opens the list of running and finished work."""

from nicegui import ui

from quintain.formats import percentage
from quintain.web.jobs import JobList, JobState, ListedJob
from quintain.web.parts.controls import box, button, icon_button, plain_text
from quintain.work.worker_pool import JobProgress

_STATES = {"done": "Done", "failed": "Ended in an error", "cancelled": "Cancelled"}


def progress_text(progress: JobProgress) -> str:
    title, share = progress
    return f"{title}…" if share is None else f"{title}: {percentage(share, 0)}"


class JobMenu:
    """Its badge counts the jobs that run."""

    def __init__(self, jobs: JobList) -> None:
        self._jobs = jobs
        self._shown: list[tuple[ListedJob, JobState]] | None = None
        self._stages: dict[ListedJob, ui.label] = {}
        with icon_button("pending_actions", "Work"):
            self._badge = ui.badge(color=None).props("floating").classes("running")
            with ui.menu().props('anchor="bottom right" self="top right"') as self._menu:
                self._list = box("stack jobs", "section").props('aria-label="Running and finished work"')
        self.update()

    def update(self) -> None:
        shown = [(one, one.state) for one in self._jobs.shown()]
        if shown != self._shown:
            self._shown, self._stages = shown, {}
            running = sum(state == "running" for _, state in shown)
            self._badge.set_text(str(running))
            self._badge.set_visibility(running > 0)
            with self._list.clear():
                plain_text("Work", tag="h2")
                plain_text("" if shown else "Nothing yet. Studies and other slow work are listed here.", "note")
                for one, state in shown:
                    self._line(one, state)
        if self._menu.value:
            for one, stage in self._stages.items():
                stage.set_text(progress_text(one.job.progress))

    def _line(self, listed: ListedJob, state: JobState) -> None:
        with box(f"line job {state}"):
            with box("grow"):
                ui.link(listed.order.title, listed.order.address)
                plain_text(listed.order.call.question, "note")
                stage = ui.label(_STATES.get(state) or progress_text(listed.job.progress)).classes("state")
            if state == "running":
                self._stages[listed] = stage
                button("Cancel", listed.cancel, "close").classes("once")
