"""Rating Delver's Deep: two cores against one, again after an edit to one weapon, its memory, and steady prices."""

import json
import tempfile

from benchmarks.figures import Figure, at_least, at_most, run_command

GAME, EDIT = "delvers-deep", "weapons.Spear.REND=1"
STRONG_EDIT = "weapons.Morningstar.REND=1"  # not a yardstick, as the Spear is


def run_rate(cache, *options, play="smart"):
    return run_command("rate", GAME, "--play", play, "--format", "json", *options, cache=cache)


def prices(printed):
    rating = json.loads(printed)
    worths = (one for kind in ("traits", "steps", "gear") for one in rating[kind].values())
    return {one["change"]: one for one in worths if one["points"] is not None}


def strong_figures() -> list[Figure]:
    quick = "--effort", "quick", "--jobs", "2"
    with tempfile.TemporaryDirectory() as cache:
        seconds, _, first = run_rate(cache, *quick, play="strong")
        again, _, edited = run_rate(cache, *quick, "--set", STRONG_EDIT, play="strong")
    was, now = prices(first), prices(edited)
    moved = max(abs(now[name]["points"] - one["points"]) / one["margin"] for name, one in was.items() if name in now)
    return [
        Figure("Rating Delver's Deep by strong play, at quick effort", seconds, "s"),
        Figure("That again after editing one weapon", again / seconds, "of the first run"),
        at_most("The most that this edit moves a price", moved, "of its margin", 1),
    ]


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
        *strong_figures(),
    ]
