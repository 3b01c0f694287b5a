import gc
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings

from quintain.work.executors import InProcessExecutor

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A run keeps many games in memory, and at Python's usual pace a tenth of its time goes to searching them for cycles.
gc.set_threshold(100_000, 5, 20)


def pytest_sessionstart(session):
    """In a fresh clone, each of several workers would otherwise compile all the loops for itself."""
    if session.config.getoption("numprocesses", None):
        from quintain.solvers.duels import native
        from quintain.solvers.learning import players

        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda module: module.LOOPS.compile(), (native, players)))


def pytest_collection_modifyitems(items):
    """The long files come first, so that the cores finish together."""
    long = "tests/web", "tests/games", "tests/lab", "tests/test_docs"
    items.sort(key=lambda item: not item.nodeid.startswith(long))


@pytest.fixture(autouse=True, scope="session")
def own_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUINTAIN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("QUINTAIN_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_is_heard():
    """A run that starts in a shell's background ignores Ctrl-C, and so would the commands that tests interrupt."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def no_new_processes(monkeypatch):
    """For tests that are not about workers, each of which would import the package and load its game again."""
    monkeypatch.setattr("quintain.work.processes.process_pool", lambda jobs: nullcontext(InProcessExecutor()))
