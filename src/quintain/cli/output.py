"""What a command prints: its result on stdout, and its progress on stderr."""

import json
import sys
import time
from collections.abc import Callable
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn

from quintain.cli.options import OutputFormat
from quintain.report.document import Document, printable
from quintain.report.exports import as_csv, as_data, as_markdown
from quintain.report.terminal import print_document
from quintain.work.progress import ProgressListener, ProgressTask

Result = TypeVar("Result")
_PIPED_WIDTH = 110  # columns, where there is no terminal to ask
_QUIET_SECONDS = 0.5
_LOG_SECONDS = 10


def emit(
    result: Result,
    format: OutputFormat,
    document: Callable[[Result], Document],
    data: Callable[[Result], object] = as_data,
) -> None:
    if format is OutputFormat.JSON:
        sys.stdout.write(json.dumps(data(result), indent=2) + "\n")
    elif format is OutputFormat.CSV:
        shown = document(result)
        sys.stdout.write(as_csv(shown.main_table))
        for warning in shown.warnings:
            print(printable(f"Warning: {warning}"), file=sys.stderr)
    elif format is OutputFormat.MARKDOWN:
        sys.stdout.write(as_markdown(document(result)))
    else:
        print_document(document(result), text_console())
    sys.stdout.flush()


def text_console() -> Console:
    return Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED_WIDTH)


def page_width(format: OutputFormat) -> int | None:
    """The columns that a line may fill, or None for a format with no limit."""
    return text_console().width if format is OutputFormat.TEXT else None


def progress_display() -> ProgressListener:
    return _ProgressBars() if sys.stderr.isatty() else _ProgressLines()


class _ProgressBars:
    """Progress bars, for a terminal. They appear once a task has proved slow, and vanish when the last one ends."""

    def __init__(self) -> None:
        title = TextColumn("{task.description}", markup=False)
        columns = (title, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
        self._progress = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bars: dict[ProgressTask, tuple[TaskID, float]] = {}

    def begin(self, task: ProgressTask) -> None:
        bar = self._progress.add_task(printable(task.title), total=task.total, visible=False)
        self._bars[task] = (bar, time.monotonic())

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
    """Progress as a line now and then, for a log."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def begin(self, task: ProgressTask) -> None:
        pass

    def advance(self, task: ProgressTask) -> None:
        if task.done and time.monotonic() - self._last > _LOG_SECONDS:
            self._last = time.monotonic()
            of_total = f" of {task.total:,}" if task.total else ""
            print(f"{printable(task.title)}: {task.done:,}{of_total}", file=sys.stderr)

    def end(self, task: ProgressTask) -> None:
        pass
