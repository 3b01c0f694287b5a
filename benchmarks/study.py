"""The whole study: its time and memory, and how it grows with the number of weapons."""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.figures import Figure, at_most, timed

SAMPLE_EVERY = 0.05


def run_study(game, folder):
    """The seconds of the command, and the most memory that it and its workers held together."""
    import psutil

    def watch():
        command = [sys.executable, "-m", "quintain", "study", str(game), "--out", str(folder / "study.html")]
        process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
        while True:
            try:
                if process.wait(SAMPLE_EVERY):
                    raise SystemExit(f"The study of {game} failed.")
                return peak / 1e6
            except psutil.TimeoutExpired:
                pass
            try:
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            except psutil.NoSuchProcess:
                continue

    return timed(watch)


def pack_of(weapons, folder):
    dice, sheet = random.Random(weapons), folder / f"{weapons}.csv"
    with sheet.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Name", "Damage", "Properties", "Cost"])
        for number in range(weapons):
            damage = f"{dice.randint(1, 3)}d{dice.choice([4, 6, 8, 10, 12])}+{dice.randint(0, 5)}"
            properties = ", ".join(dice.sample(["Finesse", "Reach", "Two-Handed"], dice.randint(0, 2)))
            rows.writerow([f"Weapon {number + 1}", damage, properties, dice.randint(1, 90)])
    command = ["new", str(folder / f"pack-{weapons}"), "--sheet", str(sheet), "--template", "d20"]
    subprocess.run([sys.executable, "-m", "quintain", *command], check=True, stdout=subprocess.DEVNULL)
    return folder / f"pack-{weapons}"


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds, megabytes = run_study("delvers-deep", folder)
        hundred, thousand = (run_study(pack_of(weapons, folder), folder)[0] for weapons in (100, 1000))
    return [
        Figure("`quintain study delvers-deep`, with an empty cache", seconds, "s"),
        at_most("... its memory, workers included", megabytes, "MB", 500),
        at_most("A study of 1,000 weapons, over one of 100", thousand / hundred, "× the time", 12),
    ]
