"""python -m benchmarks [NAME[:ROW] ...] prints each figure beside its goal, and ends with 1 if any goal is missed.

A benchmark has either a function `measure`, or `ROWS`: several such functions, which can be asked for by name.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module

NAMES = ("odds", "study", "duels", "fights", "learning", "parties", "rating", "workbench")


def measures(wanted: str) -> list[Callable]:
    name, _, row = wanted.partition(":")
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name}. There are: {', '.join(NAMES)}.")
    module = import_module(f"benchmarks.{name}")
    rows = {measure.__name__: measure for measure in getattr(module, "ROWS", ())}
    if row and row not in rows:
        sys.exit(f"{name} has no row {row}. It has: {', '.join(rows) or 'none that run alone'}.")
    return [rows[row]] if row else [*rows.values()] or [module.measure]


def main(names: list[str]) -> int:
    chosen = [measure for name in names or NAMES for measure in measures(name)]
    missed = 0
    print("| Figure | Measured | Goal |\n|---|---:|---|")
    for measure in chosen:
        with tempfile.TemporaryDirectory() as cache:
            os.environ["QUINTAIN_CACHE"] = cache
            for figure in measure():
                value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
                print(
                    f"| {figure.name} | {value} {figure.unit} | {figure.goal}{'' if figure.met else ': MISSED'} |",
                    flush=True,
                )
                missed += not figure.met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
