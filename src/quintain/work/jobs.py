"""Runs many jobs, with progress, so that a stopped run resumes."""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from quintain.work.cache import ResultCache
from quintain.work.progress import task

A = TypeVar("A")

_HEARTBEAT = 0.2  # seconds between a waiting listener's chances to cancel
_MISSING = object()


def run_jobs(function: Callable[[A], Any], jobs: Iterable[tuple[str, A]], pool: Executor, title: str) -> list[Any]:
    """The function's result for each job (key, argument), in order: from the cache, or else worked out and cached.

    A key holds everything on which the result depends, including what is asked; jobs with one key run once. Results
    come as JSON gives them back (a tuple as a list), whether they were cached or not.
    """
    jobs = list(jobs)
    arguments = dict(jobs)
    running: dict[Future[Any], str] = {}
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    with ResultCache() as cache:
        results = {key: value for key in arguments if (value := cache.get(key, _MISSING)) is not _MISSING}
        missing = [key for key in arguments if key not in results]
        # Cached results are no part of the total, as they would spoil the estimate of the time left.
        with task(title, total=len(missing)) as advance:
            unsent = iter(missing)
            while len(results) < len(arguments):
                if finished.empty() and (due := next(unsent, None)) is not None:
                    future = pool.submit(function, arguments[due])
                    running[future] = due
                    future.add_done_callback(finished.put)
                    continue
                try:
                    future = finished.get(timeout=_HEARTBEAT)
                except Empty:
                    advance(0)
                    continue
                done = running.pop(future)
                results[done] = json.loads(json.dumps(future.result()))
                cache.put(done, results[done])
                advance(1)
    return [results[key] for key, _ in jobs]
