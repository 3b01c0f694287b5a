"""Progress of long jobs: library code announces it, and a front end may listen, or cancel."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol, TypeVar

_Item = TypeVar("_Item")


class Cancelled(BaseException):
    """A stop that a listener asks for. Like KeyboardInterrupt, it passes through `except Exception`."""


@dataclass(eq=False)
class ProgressTask:
    """One stage of a job. Stages may nest, and each is its own key in a dictionary."""

    title: str
    total: int | None
    done: int = 0


class ProgressListener(Protocol):
    """A front end's view of the tasks. `begin` and `advance` may raise Cancelled."""

    def begin(self, task: ProgressTask, /) -> None: ...

    def advance(self, task: ProgressTask, /) -> None:
        """Called after `task.done` has grown, and also now and then while a job waits for its workers."""

    def end(self, task: ProgressTask, /) -> None:
        """Called for every task that has begun, however it ends."""


_listener: ContextVar[ProgressListener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: ProgressListener | None) -> Iterator[None]:
    """Tells the listener of every task that this thread starts within the block. None silences them."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def task(title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announces a stage of `total` steps, and gives the function to call with each number of steps done.

    >>> with task("Counting", total=2) as advance:
    ...     advance(2)
    """
    listener, stage = _listener.get(), ProgressTask(title, total)
    if listener is None:
        yield lambda steps: None
        return

    def advance(steps: int) -> None:
        stage.done += steps
        listener.advance(stage)

    listener.begin(stage)
    try:
        yield advance
    finally:
        listener.end(stage)


def tracked(items: Collection[_Item], title: str) -> Iterator[_Item]:
    """The items, as a stage in which each is one step.

    >>> [2 * number for number in tracked([1, 2], "Doubling")]
    [2, 4]
    """
    with task(title, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
