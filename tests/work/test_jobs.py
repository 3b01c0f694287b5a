import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from cluster import Halfway

from quintain.errors import FilePlace, LimitError, QuintainError
from quintain.work.executors import workers
from quintain.work.jobs import run_jobs
from quintain.work.progress import Cancelled, reporting, task

JOBS = [(f"square {number}", number) for number in range(10)]
SQUARES = [number**2 for number in range(10)]


def cancel():
    raise Cancelled


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_and_alike_from_the_cache(jobs):
    def late_first(number):
        time.sleep(0.1 * (number == 0))
        return number, {number: None}

    with workers(jobs) as pool:
        fresh = run_jobs(late_first, JOBS, pool, "Working")
        cached = run_jobs(lambda number: 1 / 0, JOBS, pool, "Working")
    assert fresh == cached == [[number, {str(number): None}] for number in range(10)]


def test_a_stopped_run_resumes_and_twins_run_once():
    ran = []

    def square(number):
        ran.append(number)
        return number**2

    with workers(1) as pool:
        with pytest.raises(Cancelled), reporting(Halfway(cancel)):
            run_jobs(square, JOBS, pool, "Squaring")
        assert ran == [0, 1, 2, 3, 4]
        assert run_jobs(square, JOBS * 2, pool, "Squaring") == SQUARES * 2
    assert ran == list(range(10))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_job_s_error_reaches_the_caller_whole(jobs):
    def refuse(number):
        raise LimitError("Too large.", FilePlace("a.csv", 3))

    with pytest.raises(LimitError, match=r"^a\.csv:3: Too large\.$"), workers(jobs) as pool:
        run_jobs(refuse, JOBS, pool, "Refusing")


def test_cancelling_does_not_wait_for_running_jobs():
    class Impatient(Halfway):
        def advance(self, task):
            cancel()

    with pytest.raises(Cancelled), reporting(Impatient(None)), workers(2) as pool:
        run_jobs(lambda number: time.sleep(3600), JOBS * 50, pool, "Sleeping")


def test_a_job_in_this_process_can_be_cancelled_from_within():
    def long(number):
        with task("Inner", total=2) as advance:
            advance(1)
            pytest.fail("The job went on.")

    with pytest.raises(Cancelled), reporting(Halfway(cancel)), workers(1) as pool:
        run_jobs(long, JOBS, pool, "Outer")


def test_workers_start_from_a_thread_and_hold_blas_to_one_thread():
    def ask():
        with workers(2) as pool:
            return pool.submit(lambda: (os.getpid(), os.environ["OPENBLAS_NUM_THREADS"])).result()

    with ThreadPoolExecutor(2) as threads:
        for answer in [threads.submit(ask), threads.submit(ask)]:
            process, blas_threads = answer.result()
            assert process != os.getpid()
            assert blas_threads == "1"


def test_a_dead_worker_is_our_own_error():
    with pytest.raises(QuintainError, match="worker process was stopped"), workers(2) as pool:
        run_jobs(os._exit, JOBS, pool, "Dying")


def test_no_jobs_are_refused():
    with pytest.raises(QuintainError, match="--jobs is 0"):
        workers(0)


UNGUARDED_SCRIPT = """
import os, sys, time
from quintain.work.executors import workers

def linger(number):
    os.write(1, b"working\\n")
    time.sleep(3600)

try:
    with workers(2) as pool:
        futures = [pool.submit(linger, number) for number in range(100)]
        if sys.argv[1] == "starting":
            time.sleep(0.05)
            print("starting", flush=True)
        futures[0].result()
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize(("moment", "ending"), [("starting", "ctrl-c"), ("working", "ctrl-c"), ("working", "killed")])
def test_workers_end_with_their_parent(tmp_path, moment, ending):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    command = [sys.executable, tmp_path / "script.py", moment]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as run:
        assert run.stdout.readline()
        if ending == "ctrl-c":
            os.killpg(run.pid, signal.SIGINT)
        else:
            run.kill()
        # The workers share these pipes, so an orphan would keep them open.
        _, errors = run.communicate(timeout=60)
    assert b"Traceback" not in errors
    if ending == "ctrl-c":
        assert (run.returncode, errors) == (130, b"")


GROWING = """
import os, time
from quintain.work.processes import process_pool

def grow(_):
    import loky.process_executor as worker
    worker._MAX_MEMORY_LEAK_SIZE, worker._MEMORY_LEAK_CHECK_DELAY = -10**9, 0
    time.sleep(0.01)
    return os.getpid()

with process_pool(1) as pool:
    print(len(set(pool.map(grow, range(6)))))
"""


def test_a_worker_that_is_replaced_for_its_memory_raises_no_warning():
    ran = subprocess.run([sys.executable, "-c", GROWING], capture_output=True, text=True, check=True)
    assert (int(ran.stdout) > 1, ran.stderr) == (True, "")
