"""Progress, on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn

from quintain.report.document import printable
from quintain.work.progress import ProgressTask, reporting

_QUIET_SECONDS = 0.5
_LOG_SECONDS = 10


@contextmanager
def showing_progress() -> Iterator[None]:
    with reporting(_ProgressBars() if sys.stderr.isatty() else _ProgressLines()):
        yield


class _ProgressBars:
    """Bars appear only once a task has proved slow, and vanish when the last one ends."""

    def __init__(self) -> None:
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
        )
        self._progress = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bars: dict[ProgressTask, tuple[TaskID, float]] = {}

    def begin(self, task: ProgressTask) -> None:
        self._bars[task] = (
            self._progress.add_task(printable(task.title), total=task.total, visible=False),
            time.monotonic(),
        )

    def advance(self, task: ProgressTask) -> None:
        bar, began = self._bars[task]
        is_slow = time.monotonic() - began > _QUIET_SECONDS
        self._progress.update(bar, completed=task.done, visible=is_slow)
        if is_slow:
            self._progress.start()

    def end(self, task: ProgressTask) -> None:
        self._progress.remove_task(self._bars.pop(task)[0])
        if not self._bars:
            self._progress.stop()


class _ProgressLines:
    """Where stderr is a log, a line now and then."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def begin(self, task: ProgressTask) -> None:
        pass

    def advance(self, task: ProgressTask) -> None:
        if task.done and time.monotonic() - self._last > _LOG_SECONDS:
            self._last = time.monotonic()
            print(
                f"{printable(task.title)}: {task.done:,}" + (f" of {task.total:,}" if task.total else ""),
                file=sys.stderr,
            )

    def end(self, task: ProgressTask) -> None:
        pass
