"""What all pages and tabs share while the server runs."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from quintain.packs.editing.draft import Draft
from quintain.packs.game_library import GameLibrary
from quintain.tabletop.encounter import Encounter
from quintain.web.answers import Answer
from quintain.web.charts import warm_up
from quintain.work.worker_pool import Job, WorkerPool

Result = TypeVar("Result")
_KEPT_JOBS = 12


@dataclass
class OpenFight:
    """One fight, however many devices show it. `version` counts its changes."""

    encounter: Encounter
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    version: int = 0


class Workbench:
    """The server's state: its games, worker pools, drafts, open fights and background jobs."""

    def __init__(self, library: GameLibrary) -> None:
        self.library = library
        self.pool = WorkerPool(6, warm_up)
        self._background = WorkerPool(2, warm_up, background=True)
        self.drafts: dict[str, Draft] = {}
        self.fights: dict[str, OpenFight] = {}
        self._jobs: dict[Hashable, Job[Answer]] = {}

    def close(self) -> None:
        self.pool.close()
        self._background.close()

    def background_job(self, key: Hashable) -> Job[Answer] | None:
        """The job that was started under this key, unless it was cancelled or has failed."""
        job = self._jobs.get(key)
        if job is None or job.cancelled.is_set() or (job.future.done() and job.future.exception()):
            return None
        return job

    def start_background_job(self, key: Hashable, work: Callable[[], Answer]) -> Job[Answer]:
        """A job that goes on when its page is left, and is found again by its key."""
        job = self._jobs[key] = self.background_job(key) or self._background.start(work)
        finished = [other for other, one in self._jobs.items() if one.future.done() and other != key]
        for other in finished[:-_KEPT_JOBS]:
            del self._jobs[other]
        return job


async def result_of(job: Job[Result]) -> Result:
    return await asyncio.wrap_future(job.future)


async def ended(job: Job[Any]) -> None:
    """Waits for a job, however it ends."""
    await asyncio.gather(asyncio.wrap_future(job.future), return_exceptions=True)
