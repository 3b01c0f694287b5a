"""What the benchmarks share: a figure with its goal, and a way to measure with nothing stored beforehand."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NamedTuple

_SAMPLE_EVERY = 0.05  # seconds


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    goal: str = ""
    met: bool = True


def at_least(name: str, value: float, unit: str, goal: float) -> Figure:
    return Figure(name, value, unit, f"at least {goal:,g}", value >= goal)


def at_most(name: str, value: float, unit: str, goal: float) -> Figure:
    return Figure(name, value, unit, f"at most {goal:,.3g}" if goal < 1 else f"at most {goal:,g}", value <= goal)


def in_new_process(function: Callable, *arguments):
    """A new interpreter has loaded no game, compiled no program and remembered no roll."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def timed(function: Callable, *arguments, **options):
    """The seconds that a call takes, and its result."""
    began = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - began, result


def fastest_of_each(runs: int, *trials: Callable):
    """Each trial returns its seconds first. They take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[trial() for trial in trials] for _ in range(runs)]
    return [min(results, key=lambda result: result[0]) for results in zip(*rounds, strict=True)]


def afresh(function: Callable, *arguments) -> Callable:
    return partial(in_new_process, function, *arguments)


def peak_megabytes() -> float:
    """The most memory that this process has held. Not available on Windows."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def insist_close(ours: float, theirs: float, tolerance: float = 1e-9) -> None:
    if abs(ours - theirs) > tolerance:
        raise SystemExit(f"The baseline gives {theirs} and Quintain {ours}, so their times cannot be compared.")


class Ran(NamedTuple):
    seconds: float
    megabytes: float  # the most that the command and its workers held together
    printed: bytes


def run_command(*words: object, cache: str | None = None) -> Ran:
    """Runs `quintain WORDS`, with this folder for its cache if one is given."""
    import psutil

    command = [sys.executable, "-m", "quintain", *map(str, words)]
    environment = os.environ | ({"QUINTAIN_CACHE": cache} if cache else {})
    with tempfile.TemporaryFile() as out:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=out, stderr=subprocess.DEVNULL, env=environment)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(_SAMPLE_EVERY)
        seconds = time.perf_counter() - began
        if process.returncode:
            raise SystemExit(f"`{' '.join(command[2:])}` failed.")
        out.seek(0)
        return Ran(seconds, peak / 1e6, out.read())


def _compile_loops() -> None:
    for module in ("duels.native", "learning.players"):
        import_module(f"quintain.solvers.{module}").LOOPS.compile()


def compile_loops() -> None:
    """The loops that solve and learn are compiled once for each install, which no row counts."""
    in_new_process(_compile_loops)
