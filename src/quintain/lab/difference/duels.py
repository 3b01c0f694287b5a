"""How duels moved: all that the change can touch are sampled, and those that moved most are then solved."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from math import hypot
from statistics import fmean
from typing import NamedTuple

from quintain import limits
from quintain.engine.cast import Terms
from quintain.engine.fighters import prepare
from quintain.errors import ForbiddenError
from quintain.lab.difference.fingerprints import fighter_print
from quintain.lab.difference.records import Duels, Move, largest_first
from quintain.lab.duel import duel_cast
from quintain.lab.study.duels import QUICK_POSITIONS
from quintain.lab.study.profiles import spaced
from quintain.lab.study.ring import Bout, Outcome, Ring
from quintain.packs.cells import name_key
from quintain.packs.game import Game
from quintain.work.jobs import run_jobs

FIGHTS = 500_000  # in each game, shared among its duels
MOST_FIGHTS_A_DUEL = 20_000
SOLVED = 6
_SEED = 1
_Z = 1.96

Pair = tuple[str, str]


class _Sample(NamedTuple):
    score: float
    error: float


class _Side:
    """One game's entrants that can fight, by the key of their name."""

    def __init__(self, ring: Ring) -> None:
        self.ring, self.game = ring, ring.game
        self.fighters: dict[str, tuple[str, str]] = {}
        for entrant in self.game.entrants:
            with suppress(ForbiddenError):
                prepare(self.game, (ring.fighter, entrant.description))
                self.fighters[name_key(entrant.name)] = (ring.fighter, entrant.description)

    def fingerprint(self, key: str) -> tuple[str, int] | None:
        return (fighter_print(self.game, self.fighters[key]), self.ring.distance) if key in self.fighters else None

    def bout(self, a: str, b: str) -> Bout:
        return Bout(self.fighters[a], self.fighters[b], Terms(self.ring.distance), positions=QUICK_POSITIONS)


def duel_moves(old: Ring, new: Ring, names: Mapping[str, str], pool: Executor) -> Duels:
    """`names` go by their keys. Where too many are touched, the first are fought."""
    before, after = sides = _Side(old), _Side(new)
    touched = [key for key in names if key in after.fighters and before.fingerprint(key) != after.fingerprint(key)]
    both = [key for key in after.fighters if key in before.fighters]
    foes = [both[index] for index in spaced(0, len(both) - 1, limits.CHART_ROWS)] if both else []
    fought = [key for key in touched[: limits.CHART_ROWS] if set(foes) - {key}]
    pairs = list({frozenset((a, b)): (a, b) for a in reversed(fought) for b in foes if a != b}.values())
    fights = min(MOST_FIGHTS_A_DUEL, FIGHTS // len(pairs)) if pairs else 0
    was, now = _samples(sides, pairs, fights, pool) if pairs else ({}, {})
    scores = [_move(names[a], "", [(a, b) for b in foes if a != b], was, now) for a in fought]
    sampled = {(a, b): _move(names[a], names[b], [(a, b)], was, now) for a, b in pairs if (a, b) in was}
    moved = [pair for pair in sampled if sampled[pair].change]
    leading = sorted(moved, key=lambda pair: -abs(sampled[pair].change or 0))[:SOLVED]
    for side in sides:
        side.ring.solve((side.bout(*pair) for pair in leading), pool)
    solved = (_solved(sampled[pair], *(side.ring.outcome(side.bout(*pair)) for side in sides)) for pair in leading)
    return Duels(
        largest_first(scores),
        largest_first(solved),
        len(touched),
        len(fought),
        len(foes),
        fights,
        new.fighter,
        new.distance,
    )


def _samples(sides: Sequence[_Side], pairs: list[Pair], fights: int, pool: Executor) -> list[dict[Pair, _Sample]]:
    """For each game, the sample of each pair that it has, from the view of either fighter."""
    listed = [[(a, b) for a, b in pairs if a in side.fighters] for side in sides]
    jobs = []
    for side, own in zip(sides, listed, strict=True):
        bouts = [side.bout(*pair) for pair in own]
        jobs.append((f"diff duels {side.game.digest} {fights} {bouts!r}", (side.game, bouts, fights)))
    samples = []
    for own, results in zip(listed, run_jobs(_sampled, jobs, pool, "Sampling duels"), strict=True):
        ahead = {pair: _Sample(*result) for pair, result in zip(own, results, strict=True)}
        samples.append(ahead | {(b, a): _Sample(1 - one.score, one.error) for (a, b), one in ahead.items()})
    return samples


def _sampled(job: tuple[Game, list[Bout], int]) -> list[_Sample]:
    from quintain.engine.native.sampling import sample_each

    game, bouts, fights = job
    casts = [duel_cast(game, bout.a, bout.b, bout.terms) for bout in bouts]
    return [_Sample(one.score, one.score_error) for one in sample_each(casts, fights, _SEED)] if casts else []


def _move(name: str, against: str, pairs: list[Pair], was: Mapping[Pair, _Sample], now: Mapping[Pair, _Sample]) -> Move:
    """The mean over these duels."""
    old, new = ([samples[pair] for pair in pairs if pair in samples] for samples in (was, now))
    # One seed serves every duel, so their errors may lean one way: they are added up, not taken to cancel.
    margin = _Z * hypot(*(fmean(one.error for one in samples) for samples in (old, new) if samples))
    before = fmean(one.score for one in old) if old else None
    return Move(name, against, before, fmean(one.score for one in new), margin)


def _solved(sampled: Move, before: Outcome | str, after: Outcome | str) -> Move:
    if isinstance(before, str) or isinstance(after, str):
        return sampled
    return Move(sampled.name, sampled.against, before.score, after.score)
