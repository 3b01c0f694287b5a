"""Where long jobs run: in this process, on this machine's cores, or on a cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, ParamSpec, TypeVar

from quintain.errors import QuintainError, listed
from quintain.work.cache import source_digest

P = ParamSpec("P")
R = TypeVar("R")

_CLUSTER_TIMEOUT = 10  # seconds to wait for the scheduler, and then for its first worker


class InProcessExecutor(Executor):
    """An executor that runs each job as it is submitted. Ctrl-C and cancelling pass straight through."""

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
        return _cluster_pool(cluster)
    if jobs == 1:
        return nullcontext(InProcessExecutor())
    from quintain.work.processes import process_pool

    return process_pool(jobs)


@contextmanager
def _cluster_pool(address: str) -> Iterator[Executor]:
    """The workers of the scheduler at this address. Jobs that have not started are dropped when the block fails."""
    dask = _import_dask()
    try:
        client = dask.Client(address, timeout=_CLUSTER_TIMEOUT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise QuintainError(
            f'No Dask scheduler answers at "{address}". Start one with `dask scheduler`, and give the address that it '
            "prints, which begins with tcp://."
        ) from error
    try:
        _check_workers(client, address)
        # Not pure: Dask would otherwise take two jobs that look alike for one.
        pool = client.get_executor(pure=False)
        yield pool
        pool.shutdown()
    except (dask.KilledWorker, dask.comm.CommClosedError, dask.client.ClosedClientError, CancelledError) as error:
        raise QuintainError(
            f'The cluster at "{address}" lost its scheduler, or its workers kept dying. '
            "Run again to go on from the work that was finished."
        ) from error
    finally:
        client.close()


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise QuintainError(
            '--cluster needs Dask. Install Quintain with its extra "cluster": in its folder, pip install ".[cluster]".'
        ) from error
    return distributed


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_CLUSTER_TIMEOUT)
    except TimeoutError as error:
        raise QuintainError(
            f'The scheduler at "{address}" has no workers. Start some with `dask worker {address}`.'
        ) from error
    # Another version's results would be cached as ours.
    digests = client.run(source_digest, on_error="return")
    if others := [worker for worker, digest in digests.items() if digest != source_digest()]:
        raise QuintainError(
            f"This version of Quintain is not installed on {listed(others)}. Install it there, and restart the workers."
        )
