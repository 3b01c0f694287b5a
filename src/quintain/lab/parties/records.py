"""What `fight` gives back."""

from dataclasses import dataclass

from quintain.lab.effort import Play

SAFE = 0.9


@dataclass(frozen=True)
class Chance:
    """An estimate, with its 95% interval."""

    chance: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.high - self.chance, self.chance - self.low)


@dataclass(frozen=True)
class Fate:
    """How one fighter fares. `health_lost` is a mean, out of `health`; `rules_of_thumb` are those of smart play."""

    name: str
    side: str
    description: str
    falls: Chance
    health: int
    health_lost: float
    rules_of_thumb: tuple[str, ...]


@dataclass(frozen=True)
class Fight:
    """`score` is A's chance plus half a draw's."""

    a: Chance
    b: Chance
    draw: Chance
    score: float
    mean_rounds: float
    fighters: tuple[Fate, ...]
    health_pool: str
    fights: int
    seed: int
    play: Play
    distance: int
    first: str | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Counted:
    count: int
    fight: Fight


@dataclass(frozen=True)
class Sizing:
    """A fight for each count of one group.

    `fair` is the count that comes nearest to even; `safe`, the most that the other side beats nine times in ten.
    """

    group: str
    side: str
    fair: int
    safe: int | None
    counts: tuple[Counted, ...]
