"""How a kind of fighter is seen to play."""

from dataclasses import dataclass
from typing import NamedTuple

from quintain.records import Unpublished


class OptionUse(NamedTuple):
    """How many times an option was one of several that were open, was taken, and was the usual one."""

    open: int
    taken: int
    usual: int


@dataclass(frozen=True)
class Habits:
    """How one kind of fighter plays. `rules_of_thumb` give the share `matched` of its choices.

    The usual options give `usual_matched`. `first_targets` has how often it first goes for each foe.
    """

    name: str
    side: str
    description: str
    rules_of_thumb: tuple[str, ...]
    matched: float
    usual_matched: float
    first_targets: dict[str, float]
    options: Unpublished[dict[str, dict[str, OptionUse]]]
