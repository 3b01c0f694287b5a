"""Rating Delver's Deep: two cores against one, again after an edit to one weapon, and the memory that it takes."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

from benchmarks.figures import Figure, at_least, at_most, timed

GAME, EDIT = "delvers-deep", "weapons.Spear.REND=1"
SAMPLE_EVERY = 0.1


def run_rate(cache, *options):
    """What the command prints, and the most memory that it and its workers held together."""
    import psutil

    command = [sys.executable, "-m", "quintain", "rate", GAME, "--format", "json", *options]
    with tempfile.TemporaryFile() as out:
        process = psutil.Popen(
            command, stdout=out, stderr=subprocess.DEVNULL, env=os.environ | {"QUINTAIN_CACHE": cache}
        )
        peak = 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(SAMPLE_EVERY)
        if process.returncode:
            raise SystemExit(f"Rating {GAME} failed.")
        out.seek(0)
        return out.read(), peak / 1e6


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        one_core, (alone, _) = timed(run_rate, cache, "--jobs", "1")
    with tempfile.TemporaryDirectory() as cache:
        two_cores, (shared, megabytes) = timed(run_rate, cache, "--jobs", "2")
        again, (edited, _) = timed(run_rate, cache, "--jobs", "2", "--set", EDIT)
    if alone != shared or edited == shared:
        raise SystemExit("Two cores must give the same rating as one, and the edit another.")
    return [
        Figure("Rating Delver's Deep on two cores", two_cores, "s"),
        at_least("Rating: two cores against one", one_core / two_cores, "times", 1.7),
        at_most("Rating again after editing one weapon", again / two_cores, "of the first run", 0.2),
        at_most("Rating: peak memory, with its workers", megabytes, "MB", 2000),
    ]
