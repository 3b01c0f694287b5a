"""The whole study: its time and memory, and how it grows with the number of weapons."""

import csv
import random
import tempfile
from pathlib import Path

from benchmarks.duels import OF_ICEPOOL, baseline
from benchmarks.figures import Figure, at_most, compile_loops, run_command


def run_study(game, folder, cache, *words):
    return run_command("study", game, "--out", folder / "study.html", *words, cache=str(folder / cache))


def pack_of(weapons, folder):
    dice, inputs = random.Random(weapons), folder / f"{weapons}.csv"
    with inputs.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Name", "Damage", "Properties", "Cost"])
        for number in range(weapons):
            damage = f"{dice.randint(1, 3)}d{dice.choice([4, 6, 8, 10, 12])}+{dice.randint(0, 5)}"
            properties = ", ".join(dice.sample(["Finesse", "Reach", "Two-Handed"], dice.randint(0, 2)))
            rows.writerow([f"Weapon {number + 1}", damage, properties, dice.randint(1, 90)])
    run_command("new", folder / f"pack-{weapons}", "--sheet", inputs, "--template", "d20")
    return folder / f"pack-{weapons}"


def delvers_deep() -> list[Figure]:
    theirs = baseline()[0]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        normal = run_study("delvers-deep", folder, "normal")
        edited = run_study("delvers-deep", folder, "normal", "--set", "weapons.Morningstar.REND=1")
        quick = run_study("delvers-deep", folder, "quick", "--effort", "quick")
    return [
        Figure("`quintain study delvers-deep`, with an empty cache", normal.seconds, "s"),
        at_most("... against the reference duel", normal.seconds / theirs, OF_ICEPOOL, 5),
        at_most("... at quick effort", quick.seconds / theirs, OF_ICEPOOL, 2),
        at_most("... again, after one weapon is edited", edited.seconds / normal.seconds, "of the first run", 0.2),
        at_most("... its memory, workers included", normal.megabytes, "MB", 1000),
    ]


def growth() -> list[Figure]:
    compile_loops()
    with tempfile.TemporaryDirectory() as name:
        packs = [pack_of(weapons, Path(name)) for weapons in (100, 1000)]
        hundred, thousand = (run_study(one, one.parent, f"{one.name}-cache", "--effort", "quick") for one in packs)
    return [at_most("A quick study of 1,000 weapons, over one of 100", thousand.seconds / hundred.seconds, "×", 12)]


ROWS = (delvers_deep, growth)
