"""How duels moved. Unless all that the change can touch are small, they are sampled, and the most moved solved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import hypot
from statistics import fmean
from typing import NamedTuple

from quintain import limits
from quintain.engine.cast import Terms
from quintain.engine.fighters import prepare
from quintain.engine.scores import PLACES, Z95
from quintain.errors import ForbiddenError
from quintain.lab.difference.fingerprints import fighter_print
from quintain.lab.difference.records import Duels, Move, largest_first
from quintain.lab.duel import duel_cast
from quintain.lab.picking import spaced
from quintain.lab.rating.builds import Texts
from quintain.lab.study.duels import QUICK_POSITIONS
from quintain.lab.study.ring import Bout, Ring
from quintain.packs.game import Game
from quintain.packs.keys import name_key
from quintain.work.jobs import run_jobs

FIGHTS = 500_000  # in each game, shared among its duels
MOST_FIGHTS_A_DUEL = 20_000
SOLVED = 6
MOST_SMALL_DUELS = 100
SMALL_POSITIONS = 1_000
_AT_ONCE = 8
_SEED = 1

Pair = tuple[str, str]


class _Sample(NamedTuple):
    score: float
    error: float


class _Side:
    """One game's entrants that can fight with a kit, by the key of their name."""

    def __init__(self, ring: Ring, kit: str, is_far: bool) -> None:
        self.ring, self.game, self.kit = ring, ring.game, kit
        self.distance = ring.game.spec.compare.far if is_far else ring.distance
        self.fighters: dict[str, Texts] = {}
        for entrant in self.game.entrants:
            with suppress(ForbiddenError):
                fighter = prepare(self.game, (ring.fighter, entrant.description, kit))
                self.fighters[name_key(entrant.name)] = fighter.texts

    def fingerprint(self, key: str) -> object:
        return (fighter_print(self.game, self.fighters[key]), self.distance) if key in self.fighters else None

    def bout(self, a: str, b: str, positions: int = QUICK_POSITIONS) -> Bout:
        return Bout(self.fighters[a], self.fighters[b], Terms(self.distance), positions=positions)


def duel_moves(old: Ring, new: Ring, names: Mapping[str, str], pool: Executor) -> tuple[Duels, ...]:
    """From near and, where that shows something else, from far. `names` go by their keys."""
    near = _from_one_start(old, new, names, pool, is_far=False)
    far = _from_one_start(old, new, names, pool, is_far=True)
    return (near,) if replace(far, distance=near.distance) == near else (near, far)


def _from_one_start(old: Ring, new: Ring, names: Mapping[str, str], pool: Executor, is_far: bool) -> Duels:
    """Where too many are touched, the first are fought."""
    before, after, touched = _touched(old, new, names, is_far)
    sides = before, after
    both = [key for key in after.fighters if key in before.fighters]
    foes = [both[index] for index in spaced(0, len(both) - 1, limits.CHART_ROWS)]
    fought = [key for key in touched[: limits.CHART_ROWS] if set(foes) - {key}]
    pairs = list({frozenset((a, b)): (a, b) for a in reversed(fought) for b in foes if a != b}.values())
    exact = _small_duels(sides, pairs, pool)
    fights = 0 if exact else min(MOST_FIGHTS_A_DUEL, FIGHTS // len(pairs))
    was, now = map(_from_either_side, exact or _samples(sides, pairs, fights, pool))
    scores = [_move(names[a], "", [(a, b) for b in foes if a != b], was, now) for a in fought]
    moves = {(a, b): _move(names[a], names[b], [(a, b)], was, now) for a, b in pairs if (a, b) in was}
    singles = moves.values() if exact else _leaders_solved(sides, moves, pool)
    fighter = ", ".join(filter(None, (new.fighter, after.kit)))
    return Duels(
        largest_first(scores),
        largest_first(singles),
        len(touched),
        len(fought),
        len(foes),
        fights,
        fighter,
        after.distance,
    )


def _touched(old: Ring, new: Ring, keys: Iterable[str], is_far: bool) -> tuple[_Side, _Side, list[str]]:
    """The study's own fighters or, if the change passes them by, those in the first loadout or body that it touches."""
    was, now = (ring.game.spec.compare for ring in (old, new))
    shared = [*was.loadouts, *was.bodies.values(), was.trained]
    for kit in dict.fromkeys(
        ["", *(one for one in (*now.loadouts, *now.bodies.values(), now.trained) if one in shared)]
    ):
        before, after = _Side(old, kit, is_far), _Side(new, kit, is_far)
        touched = [key for key in keys if key in after.fighters and before.fingerprint(key) != after.fingerprint(key)]
        if touched:
            return before, after, touched
    return _Side(old, "", is_far), _Side(new, "", is_far), []


def _small_duels(sides: Sequence[_Side], pairs: list[Pair], pool: Executor) -> list[dict[Pair, _Sample]] | None:
    """For each game, the exact score of each pair that it has; or None, as soon as any proves too large."""
    if len(pairs) > MOST_SMALL_DUELS:
        return None
    scores: list[dict[Pair, _Sample]] = [{} for _ in sides]
    for start, (side, found) in product(range(0, len(pairs), _AT_ONCE), zip(sides, scores, strict=True)):
        some = [pair for pair in pairs[start : start + _AT_ONCE] if pair[0] in side.fighters]
        side.ring.solve((side.bout(*pair, SMALL_POSITIONS) for pair in some), pool)
        for pair in some:
            if isinstance(outcome := side.ring.outcome(side.bout(*pair, SMALL_POSITIONS)), str):
                return None
            found[pair] = _Sample(outcome.score, 0.0)
    return scores


def _from_either_side(samples: dict[Pair, _Sample]) -> dict[Pair, _Sample]:
    return samples | {(b, a): _Sample(1 - one.score, one.error) for (a, b), one in samples.items()}


def _leaders_solved(sides: Sequence[_Side], sampled: Mapping[Pair, Move], pool: Executor) -> Iterator[Move]:
    moved = [pair for pair in sampled if sampled[pair].change]
    leading = sorted(moved, key=lambda pair: -abs(sampled[pair].change or 0))[:SOLVED]
    for side in sides:
        side.ring.solve((side.bout(*pair) for pair in leading), pool)
    for pair in leading:
        before, after = (side.ring.outcome(side.bout(*pair)) for side in sides)
        if isinstance(before, str) or isinstance(after, str):
            yield sampled[pair]
        else:
            yield replace(sampled[pair], before=before.score, after=after.score, margin=0.0)


def _samples(sides: Sequence[_Side], pairs: list[Pair], fights: int, pool: Executor) -> list[dict[Pair, _Sample]]:
    """For each game, the sample of each pair that it has."""
    listed = [[(a, b) for a, b in pairs if a in side.fighters] for side in sides]
    jobs = []
    for side, own in zip(sides, listed, strict=True):
        bouts = [side.bout(*pair) for pair in own]
        jobs.append((f"diff duels {side.game.digest} {fights} {bouts!r}", (side.game, bouts, fights)))
    done = zip(listed, run_jobs(_sampled, jobs, pool, "Sampling duels"), strict=True)
    return [{pair: _Sample(*result) for pair, result in zip(own, results, strict=True)} for own, results in done]


def _sampled(job: tuple[Game, list[Bout], int]) -> list[_Sample]:
    from quintain.engine.native.sampling import sample_each

    game, bouts, fights = job
    casts = [duel_cast(game, bout.a, bout.b, bout.terms) for bout in bouts]
    return [_Sample(one.score, one.score_error) for one in sample_each(casts, fights, _SEED)] if casts else []


def _move(name: str, against: str, pairs: list[Pair], was: Mapping[Pair, _Sample], now: Mapping[Pair, _Sample]) -> Move:
    """The mean over these duels."""
    old, new = ([samples[pair] for pair in pairs if pair in samples] for samples in (was, now))
    # One seed serves every duel, so their errors may lean one way: they are added up, not taken to cancel.
    margin = Z95 * hypot(*(fmean(one.error for one in samples) for samples in (old, new) if samples))
    before, after = (round(fmean(one.score for one in side), PLACES) if side else None for side in (old, new))
    return Move(name, against, before, after, margin)
