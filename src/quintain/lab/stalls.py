"""Fights that reach the round limit, and so are draws, too often to go unsaid."""

from collections.abc import Iterable
from typing import NamedTuple

from quintain.lab.caveats import Caveat
from quintain.solvers.scores import PLACES

LEAST_TOLD = 0.01
DRAGS = 15  # rounds, on average


class DrawChance(NamedTuple):
    """How often a fight has no winner within its `rounds`. `fights` is 0 if that is exact.

    Where a result has several fights, the names of the `sides` and their `distance` tell which this is.
    """

    chance: float
    rounds: int
    fights: int = 0
    sides: tuple[str, ...] = ()
    distance: int = 0
    ends_a_day: bool = False


def stalls(draws: Iterable[DrawChance], noun: str) -> tuple[Caveat, ...]:
    """One caveat for all these fights, or none if each nearly always ends. `noun` is what one of them is called."""
    every = list(dict.fromkeys(draws))
    often = [one for one in every if round(one.chance, PLACES) >= LEAST_TOLD]
    if not often:
        return ()
    worst = max(often, key=lambda one: round(one.chance, PLACES))
    return (Caveat("stalls", (noun, worst._replace(chance=round(worst.chance, PLACES)), len(often), len(every))),)
