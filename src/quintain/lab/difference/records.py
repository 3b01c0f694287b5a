"""What a comparison of two games gives back."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from quintain.lab.study.records import Verdict
from quintain.records import Unpublished


@dataclass(frozen=True)
class Edit:
    """One thing that is written differently. None is a thing that is not there."""

    what: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Flipped:
    """Whether a claim holds in each game. None means that the game cannot test it."""

    before: bool | None
    after: bool | None


@dataclass(frozen=True)
class Evidence:
    """A claim's verdict in each game, with its figures."""

    before: Verdict
    after: Verdict


@dataclass(frozen=True)
class Move:
    """An entrant's figure in each game, None where it has none. If sampled, the change is good to ±`margin` (95%)."""

    name: str
    against: str
    before: Fraction | float | None
    after: Fraction | float | None
    margin: float = 0.0

    @property
    def change(self) -> float | None:
        return None if self.before is None or self.after is None else float(self.after - self.before)


def largest_first(moves: Iterable[Move]) -> tuple[Move, ...]:
    """The moves that are beyond their margin. Figures that only one game has come last."""
    real = (move for move in moves if move.before != move.after)
    beyond = (move for move in real if move.change is None or abs(move.change) > move.margin)
    return tuple(sorted(beyond, key=lambda move: -abs(move.change or 0)))


@dataclass(frozen=True)
class Duels:
    """`scores` are means over all `foes`, from `fights` fights a duel (0 if exact). `pairs` are single duels.

    Of the `touched` entrants, whose duels the change can reach, `fought` were tried.
    """

    scores: tuple[Move, ...]
    pairs: tuple[Move, ...]
    touched: int
    fought: int
    foes: int
    fights: int
    fighter: str
    distance: int


@dataclass(frozen=True)
class Difference:
    """Only what differs is listed, the largest moves first. `duels` has each start; if none, `notes` say why."""

    before: str
    after: str
    noun: Unpublished[str]
    changes: tuple[Edit, ...]
    claims: dict[str, Flipped]
    evidence: dict[str, Evidence]
    claims_tested: int
    damage: tuple[Move, ...]
    efficiency: tuple[Move, ...]
    duels: tuple[Duels, ...]
    added: tuple[str, ...]
    removed: tuple[str, ...]
    entrants: Unpublished[int]
    attacks: Unpublished[int]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    files: tuple[str, ...] = ()
