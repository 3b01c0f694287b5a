"""What all pages and tabs share while the server runs."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from quintain.errors import QuintainError
from quintain.packs.game_library import GameLibrary, LibraryGame
from quintain.tabletop.encounter import Encounter
from quintain.tabletop.saved_fight import NotSavedError
from quintain.web.charts import warm_up
from quintain.web.jobs import JobList
from quintain.web.open_draft import OpenDraft
from quintain.work.worker_pool import Job, WorkerPool

Result = TypeVar("Result")


@dataclass
class OpenFight:
    """One fight, however many devices show it. `version` counts its changes, and `news` tells of the last.

    Once it has been renamed or deleted, `gone_to` is its new name, or empty.
    """

    encounter: Encounter
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    version: int = 0
    news: str = ""
    gone_to: str | None = None

    async def catch_up(self) -> None:
        """Takes in what the command line has played."""
        async with self.lock:
            if self.gone_to is None and await asyncio.to_thread(self.encounter.catch_up):
                self.version, self.news = self.version + 1, ""

    async def change(self, change: Callable[[Encounter], object], asked_at: int | None) -> None:
        """A change that answers the question of one version is refused at any other. Text that it gives is the news."""
        await self.catch_up()
        async with self.lock:
            if asked_at not in (None, self.version) or self.gone_to is not None:
                raise QuintainError("The fight had moved on, so that answer was not taken.")
            try:
                told = await asyncio.to_thread(change, self.encounter)
            except NotSavedError:
                self.version, self.news = self.version + 1, ""
                raise
            await asyncio.to_thread(lambda: self.encounter.warnings)  # which may sample, the first time
            self.version, self.news = self.version + 1, told if isinstance(told, str) else ""


class Workbench:
    """The server's state: its games, worker pools, drafts, open fights and jobs."""

    def __init__(self, library: GameLibrary) -> None:
        self.library = library
        self.pool = WorkerPool(16, warm_up)
        self._background = WorkerPool(3, warm_up, background=True)
        self.jobs = JobList(self.pool, self._background)
        self.fights: dict[str, OpenFight] = {}
        self._drafts: dict[LibraryGame, OpenDraft] = {}

    def close(self) -> None:
        self.pool.close()
        self._background.close()

    def draft(self, entry: LibraryGame) -> OpenDraft:
        if entry not in self._drafts:
            self._drafts[entry] = OpenDraft(entry)
        return self._drafts[entry]


async def result_of(job: Job[Result]) -> Result:
    return await asyncio.wrap_future(job.future)


async def ended(job: Job[Any]) -> None:
    """Waits for a job, however it ends."""
    await asyncio.gather(asyncio.wrap_future(job.future), return_exceptions=True)
