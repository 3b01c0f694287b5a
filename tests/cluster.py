"""A real Dask scheduler with worker processes, all on this machine's loopback address."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import quintain

HOST = "127.0.0.1"
# Workers must run the source under test, which in a second checkout is not the installed one.
IMPORT_PATH = os.pathsep.join(map(str, [Path(__file__).parent, Path(quintain.__file__).parent.parent]))


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


class Halfway:
    """A progress listener that acts once, when half of a task is done: it may kill a worker, or cancel."""

    def __init__(self, action):
        self.action = action
        self.acted = False

    def begin(self, task):
        pass

    def advance(self, task):
        if not self.acted and task.total and task.total / 2 <= task.done < task.total:
            self.acted = True
            self.action()

    def end(self, task):
        pass


@contextmanager
def local_cluster(folder, workers=2):
    """Starts the processes in `folder`, waits until every worker has joined, and ends them with the block."""
    from distributed import Client

    contact = folder / "scheduler.json"
    with ExitStack() as stack:
        options = ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"]
        scheduler = stack.enter_context(
            _dask(folder, "scheduler", *options, "--port", "0", "--scheduler-file", contact)
        )
        address = _address(contact, scheduler)
        # Without a nanny, a killed worker stays dead.
        options += ["--no-nanny", "--nthreads", "1", "--local-directory", folder]
        processes = [stack.enter_context(_dask(folder, "worker", address, *options)) for _ in range(workers)]
        if workers:
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=120)
        yield Cluster(address, scheduler, processes)


@contextmanager
def _dask(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": IMPORT_PATH}
    with (folder / "dask.log").open("a") as log:
        command = [sys.executable, "-m", "dask", *arguments]
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as process:
            try:
                yield process
            finally:
                process.kill()


def _address(contact, scheduler):
    deadline = time.monotonic() + 120
    while scheduler.poll() is None and time.monotonic() < deadline:
        try:
            return json.loads(contact.read_text())["address"]
        except (FileNotFoundError, json.JSONDecodeError):
            time.sleep(0.05)
    raise RuntimeError(f"The scheduler did not start:\n{contact.with_name('dask.log').read_text()}")
