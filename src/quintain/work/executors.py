"""Where long jobs run: in this process, on this machine's cores, or on a cluster."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, nullcontext
from typing import ParamSpec, TypeVar

from quintain.errors import QuintainError

P = ParamSpec("P")
R = TypeVar("R")


class InProcessExecutor(Executor):
    """Runs each job as it is submitted. Ctrl-C and cancelling pass straight through."""

    def submit(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        future: Future[R] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


def workers(jobs: int | None = None, cluster: str | None = None) -> AbstractContextManager[Executor]:
    """An executor on `jobs` cores (by default, all), or else on the Dask scheduler at the address `cluster`.

    Processes start with the first job. An error or Ctrl-C within the block stops them at once.

    >>> with workers(jobs=1) as pool:
    ...     list(pool.map(abs, [-1, 2]))
    [1, 2]
    """
    if jobs is not None and jobs < 1:
        raise QuintainError(f"--jobs is {jobs}, but must be 1 or more. Leave it out to use every core.")
    if cluster:
        from quintain.work.cluster import cluster_pool

        return cluster_pool(cluster)
    if jobs == 1:
        return nullcontext(InProcessExecutor())
    from quintain.work.processes import process_pool

    return process_pool(jobs)
