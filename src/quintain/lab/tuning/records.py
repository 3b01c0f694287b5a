"""What tuning gives back."""

from dataclasses import dataclass

from quintain.lab.difference.records import Difference, Evidence, Move
from quintain.packs.cells import Setting

MOST_COUNTED = 10**15  # Any reader of JSON holds a whole number of this size exactly.


@dataclass(frozen=True)
class Tuning:
    """The best `changes` found, by cell or ruling. Unless `met`, they are the nearest miss, which may be no change.

    `proved` means that nothing smaller meets the goals or, for a miss, that nothing does. Of the `possible`
    combinations of what is `free` (None if past MOST_COUNTED), `tried` were. `kept` claims had to go on holding, and a
    miss may leave some `broken`. If a goal reads `ratings`, they are here, lowest first, with the later one's margin.
    """

    game: str
    met: bool
    changes: dict[str, Setting]
    proved: bool
    goals: dict[str, Evidence]
    kept: tuple[str, ...]
    broken: tuple[str, ...]
    free: dict[str, tuple[Setting, ...]]
    tried: int
    possible: int | None
    ratings: tuple[Move, ...]
    diff: Difference | None
    notes: tuple[str, ...]
    files: tuple[str, ...] = ()
