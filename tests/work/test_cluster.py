import os
import socket
import sys
import time

import pytest
from cluster import HOST, Halfway, local_cluster

from quintain.errors import QuintainError
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import totals
from quintain.work import executors as module
from quintain.work.executors import workers
from quintain.work.jobs import run_jobs
from quintain.work.progress import reporting

JOBS = [(f"mean of {dice}d6kh2", parse_dice(f"{dice}d6kh2")) for dice in range(1, 31)]


@pytest.fixture
def slow_mean():
    def slow_mean(expression):
        time.sleep(0.03)
        return str(totals(expression).mean), os.getpid()

    return slow_mean


def test_a_killed_worker_changes_no_result(tmp_path, slow_mean):
    with local_cluster(tmp_path) as cluster:
        killer = Halfway(cluster.workers[0].kill)
        with workers(cluster=cluster.address) as pool, reporting(killer):
            means, processes = zip(*run_jobs(slow_mean, JOBS, pool, "Averaging"), strict=True)
    assert killer.acted
    assert list(means) == [str(totals(expression).mean) for _, expression in JOBS]
    assert len(set(processes) - {os.getpid()}) == 2


def test_a_cluster_that_fails_us_is_named(tmp_path, monkeypatch, slow_mean):
    monkeypatch.setattr(module, "_CLUSTER_TIMEOUT", 3)
    with local_cluster(tmp_path, workers=1) as cluster:

        def run():
            with workers(cluster=cluster.address) as pool, reporting(Halfway(cluster.scheduler.kill)):
                run_jobs(slow_mean, JOBS, pool, "Averaging")

        with monkeypatch.context() as patch:
            patch.setattr(module, "source_digest", lambda: os.getpid())
            with pytest.raises(QuintainError, match="This version of Quintain is not installed on tcp://"):
                run()
        with pytest.raises(QuintainError, match="lost its scheduler"):
            run()


def test_a_scheduler_without_workers_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_CLUSTER_TIMEOUT", 2)
    with (
        local_cluster(tmp_path, workers=0) as cluster,
        pytest.raises(QuintainError, match="has no workers"),
        workers(cluster=cluster.address),
    ):
        pass


@pytest.mark.parametrize("form", ["tcp://{host}:{port}", "nonsense://{host}:{port}", "{host}:port"])
def test_an_address_without_a_scheduler_is_named(monkeypatch, form):
    monkeypatch.setattr(module, "_CLUSTER_TIMEOUT", 0.2)
    with socket.socket() as deaf:
        deaf.bind((HOST, 0))
        address = form.format(host=HOST, port=deaf.getsockname()[1])
        with pytest.raises(QuintainError, match="No Dask scheduler answers"), workers(cluster=address):
            pass


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(QuintainError, match=r"\[cluster\]"), workers(cluster="unused"):
        pass
