"""What tuning gives back."""

from dataclasses import dataclass

from quintain.lab.difference.records import Difference, Evidence, Move

Setting = bool | int | str


@dataclass(frozen=True)
class Tuning:
    """The best `changes` found, by cell or ruling. Unless `met`, they are the nearest miss, which may be no change.

    `proved` means that nothing smaller meets the goals or, for a miss, that nothing does. Of the `possible`
    combinations of what is `free`, `tried` were. `kept` claims had to go on holding, and a miss may leave some
    `broken`. `ratings` has each entrant's score, lowest first, if a goal reads them.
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
    possible: int
    ratings: tuple[Move, ...]
    diff: Difference | None
    notes: tuple[str, ...]
    files: tuple[str, ...] = ()
