"""Worker processes on this machine. Loky starts them without running the caller's script again, from any thread."""

import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any, TypeAlias

from loky import ProcessPoolExecutor, cpu_count

from quintain.errors import QuintainError

PipeEnd: TypeAlias = "Connection[Any, Any]"

# The workers already fill the cores, so threads within each would only fight over them.
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@contextmanager
def process_pool(jobs: int | None) -> Iterator[Executor]:
    """That many workers, but never more than there are cores, which end with the block or with this process."""
    # A worker whose memory has grown is replaced, and nothing is lost by that.
    warnings.filterwarnings("ignore", "A worker", UserWarning, r"loky\.")
    processes = min(jobs or cpu_count(), cpu_count())
    worker_end, parent_end = Pipe(duplex=False)
    with worker_end, parent_end:
        pool = _InterruptSafePool(processes, initializer=_start_worker, initargs=(worker_end,), env=_ONE_THREAD)
        try:
            yield pool
            pool.shutdown()
        except BrokenExecutor as error:
            raise QuintainError(
                "A worker process was stopped from outside, perhaps for want of memory. "
                "Run again, with fewer --jobs, to go on from the work that was finished."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


class _InterruptSafePool(ProcessPoolExecutor):  # type: ignore[misc]
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        with _sigint_blocked():
            return super().submit(function, *args, **kwargs)


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Blocks Ctrl-C. A worker that starts meanwhile inherits that, and so is safe until it is ready to ignore it."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it later would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(worker_end: PipeEnd) -> None:
    # A terminal sends Ctrl-C to every process, but only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, args=[worker_end], daemon=True).start()


def _exit_with_parent(worker_end: PipeEnd) -> None:
    """Ends this worker when the parent's end of the pipe closes. Nothing is ever sent on it."""
    wait([worker_end])
    os._exit(1)
