"""What `fight` is asked."""

from typing import NamedTuple

from quintain.engine.fighters import Fighter
from quintain.lab.effort import Effort, Play


class Group(NamedTuple):
    """Fighters of one description. More than one count makes a fight for each."""

    side: int
    counts: range
    fighter: Fighter


class Sampling(NamedTuple):
    fights: int | None
    seed: int
    jobs: int | None
    play: Play
    effort: Effort
