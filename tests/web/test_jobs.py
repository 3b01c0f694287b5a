import os
import time
from functools import partial

import pytest

from quintain.errors import QuintainError
from quintain.web.calls import CommandCall
from quintain.work.progress import task
from quintain.work.worker_pool import StoppedError, WorkerPool


@pytest.fixture(scope="module")
def pool():
    made = WorkerPool(2, int)
    yield made
    made.close()


def endless_stage():
    """Defined within a function, so that it is sent whole and no worker has to import this file."""

    def work():
        with task("Counting", 4) as advance:
            advance(1)
            while True:
                time.sleep(0.01)
                advance(0)

    return work


def until(test):
    deadline = time.monotonic() + 60
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_job_reports_progress_and_stops_without_losing_its_process(pool):
    worker = pool.start(os.getpid).future.result()
    job = pool.start(endless_stage())
    until(lambda: job.progress == ("Counting", 0.25))
    job.cancel()
    assert isinstance(job.future.exception(), StoppedError)
    assert pool.start(os.getpid).future.result() == worker != os.getpid()


def test_a_job_that_never_listens_is_ended_while_another_is_answered(pool, tmp_path):
    begun = tmp_path / "begun"
    job = pool.start(lambda: (begun.touch(), time.sleep(3600)))
    until(begun.exists)
    assert pool.start(partial(abs, -2)).future.result() == 2
    job.cancel()
    assert isinstance(job.future.exception(timeout=60), StoppedError)


def test_a_mistake_comes_back_as_it_was_raised(pool):
    with pytest.raises(QuintainError, match="ro"):
        pool.start(CommandCall("dice", ("2d6r1",)).run).future.result()


def test_a_process_that_dies_is_explained_and_replaced(pool):
    with pytest.raises(QuintainError, match="stopped from outside"):
        pool.start(partial(os._exit, 1)).future.result()
    assert pool.start(partial(abs, -3)).future.result() == 3
