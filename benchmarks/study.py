"""The whole study: its time and memory, and how it grows with the number of weapons."""

import csv
import random
import tempfile
from pathlib import Path

from benchmarks.figures import Figure, at_most, run_command


def run_study(game, folder):
    return run_command("study", game, "--out", folder / "study.html")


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


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds, megabytes, _ = run_study("delvers-deep", folder)
        hundred, thousand = (run_study(pack_of(weapons, folder), folder).seconds for weapons in (100, 1000))
    return [
        Figure("`quintain study delvers-deep`, with an empty cache", seconds, "s"),
        at_most("... its memory, workers included", megabytes, "MB", 500),
        at_most("A study of 1,000 weapons, over one of 100", thousand / hundred, "× the time", 12),
    ]
