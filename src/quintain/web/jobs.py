"""The one list of slow work. A job goes on when its page is left, and its question finds it again."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Literal

from quintain.packs.files import Pack
from quintain.web.answers import Answer
from quintain.web.calls import CommandCall
from quintain.work.worker_pool import Job, StoppedError, WorkerPool

JobState = Literal["running", "done", "failed", "cancelled"]
_KEPT = 20  # finished jobs
_BRIEF = 2.0  # seconds, within which an answer to what is being typed is not worth listing


@dataclass(frozen=True)
class JobOrder:
    """A question, with the `title` of its panel and the `address` of its page. A button starts one that `is_long`."""

    title: str
    address: str
    call: CommandCall
    pack: Pack
    work: Callable[[], Answer]
    is_long: bool = False

    @property
    def place(self) -> tuple[str, str]:
        return self.title, self.call.game


@dataclass(eq=False)
class ListedJob:
    """A job on the list. Each of its `watchers` says whether a page that waits for it is still open."""

    order: JobOrder
    job: Job[Answer]
    key: str = field(default_factory=lambda: token_hex(8))
    watchers: list[Callable[[], bool]] = field(default_factory=list)
    _began: float = field(default_factory=time.monotonic)
    _ended: float | None = None

    def __post_init__(self) -> None:
        self.job.future.add_done_callback(lambda _: setattr(self, "_ended", time.monotonic()))

    @property
    def state(self) -> JobState:
        if self.job.cancelled.is_set():
            return "cancelled"
        if not self.job.future.done():
            return "running"
        error = self.job.future.exception()
        return "done" if error is None else "cancelled" if isinstance(error, StoppedError) else "failed"

    @property
    def is_brief(self) -> bool:
        return not self.order.is_long and (self._ended or time.monotonic()) - self._began < _BRIEF

    def cancel(self) -> None:
        if self.state == "running":
            self.job.cancel()


class JobList:
    """Long jobs run in the `background` pool, which gives way to the other."""

    def __init__(self, pool: WorkerPool, background: WorkerPool) -> None:
        self._pool, self._background = pool, background
        self._jobs: list[ListedJob] = []

    def shown(self) -> list[ListedJob]:
        """Those that run and then the rest, the newest first."""
        return sorted((one for one in reversed(self._jobs) if not one.is_brief), key=lambda one: one.state != "running")

    def with_key(self, key: str) -> ListedJob | None:
        return next((one for one in self._jobs if one.key == key), None)

    def answering(self, order: JobOrder) -> ListedJob | None:
        """The latest job for this very question, though the game may have changed since."""
        asked = (one for one in reversed(self._jobs) if one.order.call == order.call)
        return next((one for one in asked if one.state != "cancelled"), None)

    def running_at(self, place: tuple[str, str]) -> list[ListedJob]:
        return [one for one in self._jobs if one.order.place == place and one.state == "running"]

    def start(self, order: JobOrder) -> ListedJob:
        """It takes the place of an earlier question of its page, unless that is answered as it is typed elsewhere."""
        found = self.answering(order)
        if found and (found.order.pack != order.pack or found.state == "failed"):
            found = None
        for other in self.running_at(order.place):
            if other is not found:
                other.cancel() if order.is_long else self.leave(other)
        if found is None:
            pool = self._background if order.is_long else self._pool
            found = ListedJob(order, pool.start(order.work))
            over = [one for one in self._jobs if one.state != "running"]
            kept = [one for one in over if not one.is_brief][-_KEPT:]
            self._jobs = [*(one for one in self._jobs if one not in over or one in kept), found]
        return found

    def leave(self, listed: ListedJob) -> None:
        """Ends a job whose question has been typed over, unless another page waits for it."""
        if listed.state == "running" and not listed.order.is_long and not any(one() for one in listed.watchers):
            listed.cancel()
            self._jobs.remove(listed)
