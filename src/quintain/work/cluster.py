"""Workers on other machines, behind a Dask scheduler. They need the same Quintain, but no shared disk."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from quintain.errors import QuintainError, listed
from quintain.work.cache import source_digest

PATIENCE = 10  # seconds to wait for the scheduler, and then for its first worker


@contextmanager
def cluster_pool(address: str) -> Iterator[Executor]:
    """The workers of the scheduler at this address. Jobs that have not started are dropped when the block fails."""
    dask = _distributed()
    try:
        client = dask.Client(address, timeout=PATIENCE, set_as_default=False)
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


def _distributed() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise QuintainError(
            '--cluster needs Dask. Install Quintain with its extra "cluster": in its folder, pip install ".[cluster]".'
        ) from error
    return distributed


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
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
