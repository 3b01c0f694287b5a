"""python -m benchmarks [NAME ...] prints each figure beside its goal, and ends with 1 if any goal is missed."""

import os
import sys
import tempfile
from importlib import import_module

NAMES = ("odds", "study", "duels", "fights", "learning", "rating", "workbench")


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. There are: {', '.join(NAMES)}.")
    missed = 0
    print("| Figure | Measured | Goal |\n|---|---:|---|")
    for name in names or NAMES:
        with tempfile.TemporaryDirectory() as cache:
            os.environ["QUINTAIN_CACHE"] = cache
            for figure in import_module(f"benchmarks.{name}").measure():
                value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
                print(
                    f"| {figure.name} | {value} {figure.unit} | {figure.goal}{'' if figure.met else ': MISSED'} |",
                    flush=True,
                )
                missed += not figure.met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
