"""Rating Delver's Deep: two cores against one, again after an edit to one weapon, and the memory that it takes."""

import tempfile

from benchmarks.figures import Figure, at_least, at_most, run_command

GAME, EDIT = "delvers-deep", "weapons.Spear.REND=1"


def run_rate(cache, *options):
    return run_command("rate", GAME, "--format", "json", *options, cache=cache)


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        one_core, _, alone = run_rate(cache, "--jobs", "1")
    with tempfile.TemporaryDirectory() as cache:
        two_cores, megabytes, shared = run_rate(cache, "--jobs", "2")
        again, _, edited = run_rate(cache, "--jobs", "2", "--set", EDIT)
    if alone != shared or edited == shared:
        raise SystemExit("Two cores must give the same rating as one, and the edit another.")
    return [
        Figure("Rating Delver's Deep on two cores", two_cores, "s"),
        at_least("Rating: two cores against one", one_core / two_cores, "times", 1.7),
        at_most("Rating again after editing one weapon", again / two_cores, "of the first run", 0.2),
        at_most("Rating: peak memory, with its workers", megabytes, "MB", 2000),
    ]
