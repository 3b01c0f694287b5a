"""What a comparison of two games gives back."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from quintain.lab.caveats import Caveat
from quintain.lab.study.claims import Verdict
from quintain.packs.identity import Edit
from quintain.records import Unpublished


@dataclass(frozen=True)
class ClaimFlip:
    """Whether a claim holds in each game. None means that the game cannot test it."""

    before: bool | None
    after: bool | None


@dataclass(frozen=True)
class VerdictChange:
    """A claim's verdict in each game, with its figures."""

    before: Verdict
    after: Verdict


@dataclass(frozen=True)
class FigureChange:
    """An entrant's figure in each game, None where it has none. If sampled, the change is good to ±`margin` (95%)."""

    name: str
    against: str
    before: Fraction | float | None
    after: Fraction | float | None
    margin: float = 0.0

    @property
    def change(self) -> float | None:
        return None if self.before is None or self.after is None else float(self.after - self.before)


def largest_first(moves: Iterable[FigureChange]) -> tuple[FigureChange, ...]:
    """The moves that are beyond their margin. Figures that only one game has come last."""
    real = (move for move in moves if move.before != move.after)
    beyond = (move for move in real if move.change is None or abs(move.change) > move.margin)
    return tuple(sorted(beyond, key=lambda move: -abs(move.change or 0)))


@dataclass(frozen=True)
class DuelChanges:
    """`scores` are means over all `foes`, from `fights` fights a duel (0 if exact). `pairs` are single duels.

    Of the `touched` entrants, whose duels the change can reach, `fought` were tried.
    """

    scores: tuple[FigureChange, ...]
    pairs: tuple[FigureChange, ...]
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
    claims: dict[str, ClaimFlip]
    evidence: dict[str, VerdictChange]
    claims_tested: int
    damage: tuple[FigureChange, ...]
    efficiency: tuple[FigureChange, ...]
    duels: tuple[DuelChanges, ...]
    added: tuple[str, ...]
    removed: tuple[str, ...]
    entrants: Unpublished[int]
    attacks: Unpublished[int]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    left_out: Unpublished[dict[str, str]]  # the entrants that can no longer attack, each with why
    caveats: Unpublished[tuple[Caveat, ...]]
    files: tuple[str, ...] = ()
