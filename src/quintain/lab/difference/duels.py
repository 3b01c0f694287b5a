"""How duels moved. Unless all that the change can touch are small, they are sampled, and the most moved solved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import hypot
from statistics import fmean
from typing import NamedTuple

from quintain import limits
from quintain.errors import ForbiddenError
from quintain.lab.difference.records import DuelChanges, FigureChange, largest_first
from quintain.lab.matchups import DuelResult, Matchup, MatchupRunner
from quintain.lab.picking import in_order, spaced
from quintain.lab.study.context import StudyContext
from quintain.lab.study.tournament import QUICK_POSITIONS
from quintain.packs.identity import rules_key
from quintain.packs.spelling import name_key
from quintain.runtime.fighters import Fighter, make_fighter
from quintain.runtime.options import FightOptions
from quintain.solvers.scores import PLACES, Z95

FIGHTS = 500_000  # in each game, shared among its duels
MOST_FIGHTS_A_DUEL = 20_000
SOLVED = 6
MOST_SMALL_DUELS = 100
SMALL_POSITIONS = 1_000
_AT_ONCE = 8
_SEED = 1

NamePair = tuple[str, str]


class _DuelScore(NamedTuple):
    score: float
    error: float


class _DuelField:
    """One game's entrants that can fight with a kit (a loadout or a body), by the key of their name."""

    def __init__(self, context: StudyContext, kit: str, is_far: bool) -> None:
        game = context.game
        self.description = ", ".join(filter(None, (context.duels.fighter, kit)))
        self.distance = game.spec.compare.far if is_far else context.duels.distance
        self.fighters: dict[str, Fighter] = {}
        for entrant in game.entrants:
            with suppress(ForbiddenError):
                texts = context.duels.fighter, entrant.description, kit
                self.fighters[name_key(entrant.name)] = make_fighter(game, texts)

    def identity(self, key: str) -> object:
        """Equal in two games, if the change does not touch this entrant's duels."""
        one = self.fighters.get(key)
        return one and (rules_key(one.game, one.all_traits), one.key, self.distance)

    def duel(self, pair: NamePair) -> Matchup:
        return Matchup.duel(self.fighters[pair[0]], self.fighters[pair[1]], FightOptions(self.distance))


def duel_changes(
    old: StudyContext, new: StudyContext, names: Mapping[str, str], runner: MatchupRunner
) -> tuple[DuelChanges, ...]:
    """From near and, where that shows something else, from far. `names` go by their keys."""
    near, far = (_from_one_start(*_touched(old, new, names, is_far), names, runner) for is_far in (False, True))
    return (near,) if replace(far, distance=near.distance) == near else (near, far)


def _touched(
    old: StudyContext, new: StudyContext, keys: Iterable[str], is_far: bool
) -> tuple[tuple[_DuelField, _DuelField], list[str]]:
    """The study's own fighters or, if the change passes them by, those in the first kit that it touches."""
    was, now = (
        [*one.loadouts, *one.bodies.values(), one.trained] for one in (old.game.spec.compare, new.game.spec.compare)
    )
    for kit in in_order(["", *(kit for kit in now if kit in was)]):
        before, after = _DuelField(old, kit, is_far), _DuelField(new, kit, is_far)
        if touched := [key for key in keys if key in after.fighters and before.identity(key) != after.identity(key)]:
            return (before, after), touched
    return (_DuelField(old, "", is_far), _DuelField(new, "", is_far)), []


def _from_one_start(
    fields: tuple[_DuelField, _DuelField], touched: list[str], names: Mapping[str, str], runner: MatchupRunner
) -> DuelChanges:
    """Where too many are touched, the first are fought."""
    before, after = fields
    both = [key for key in after.fighters if key in before.fighters]
    foes = [both[index] for index in spaced(0, len(both) - 1, limits.CHART_ROWS)]
    fought = [key for key in touched[: limits.CHART_ROWS] if set(foes) - {key}]
    pairs = list({frozenset((a, b)): (a, b) for a in reversed(fought) for b in foes if a != b}.values())
    exact = _small_duels(fields, pairs, runner)
    fights = 0 if exact else min(MOST_FIGHTS_A_DUEL, FIGHTS // len(pairs))
    was, now = map(_from_either_side, exact or _samples(fields, pairs, fights, runner))
    scores = largest_first(_mean_change(names[a], "", [(a, b) for b in foes if a != b], was, now) for a in fought)
    moves = {(a, b): _mean_change(names[a], names[b], [(a, b)], was, now) for a, b in pairs if (a, b) in was}
    singles = largest_first(moves.values() if exact else _leaders_solved(fields, moves, runner))
    return DuelChanges(scores, singles, len(touched), len(fought), len(foes), fights, after.description, after.distance)


def _small_duels(
    fields: Sequence[_DuelField], pairs: list[NamePair], runner: MatchupRunner
) -> list[dict[NamePair, _DuelScore]] | None:
    """For each game, the exact score of each pair that it has; or None, as soon as any proves too large."""
    if len(pairs) > MOST_SMALL_DUELS:
        return None
    scores: list[dict[NamePair, _DuelScore]] = [{} for _ in fields]
    for start, (field, found) in product(range(0, len(pairs), _AT_ONCE), zip(fields, scores, strict=True)):
        some = [pair for pair in pairs[start : start + _AT_ONCE] if pair[0] in field.fighters]
        for pair, result in zip(some, runner.solve((field.duel(one), SMALL_POSITIONS) for one in some), strict=True):
            if not isinstance(result, DuelResult):
                return None
            found[pair] = _DuelScore(result.score, 0.0)
    return scores


def _samples(
    fields: Sequence[_DuelField], pairs: list[NamePair], fights: int, runner: MatchupRunner
) -> list[dict[NamePair, _DuelScore]]:
    """For each game, the sample of each pair that it has."""
    duels = [{pair: field.duel(pair) for pair in pairs if pair[0] in field.fighters} for field in fields]
    totals = runner.sample([duel for own in duels for duel in own.values()], fights, _SEED, "Sampling duels")
    samples = (_DuelScore(one.score, one.score_error) for one in totals)
    return [{pair: next(samples) for pair in own} for own in duels]


def _leaders_solved(
    fields: Sequence[_DuelField], sampled: Mapping[NamePair, FigureChange], runner: MatchupRunner
) -> Iterator[FigureChange]:
    moved = [pair for pair in sampled if sampled[pair].change]
    leading = sorted(moved, key=lambda pair: -abs(sampled[pair].change or 0))[:SOLVED]
    results = runner.solve((field.duel(pair), QUICK_POSITIONS) for pair in leading for field in fields)
    for pair, before, after in zip(leading, results[::2], results[1::2], strict=True):
        if isinstance(before, DuelResult) and isinstance(after, DuelResult):
            yield replace(sampled[pair], before=before.score, after=after.score, margin=0.0)
        else:
            yield sampled[pair]


def _from_either_side(samples: dict[NamePair, _DuelScore]) -> dict[NamePair, _DuelScore]:
    return samples | {(b, a): _DuelScore(1 - one.score, one.error) for (a, b), one in samples.items()}


def _mean_change(
    name: str,
    against: str,
    pairs: list[NamePair],
    was: Mapping[NamePair, _DuelScore],
    now: Mapping[NamePair, _DuelScore],
) -> FigureChange:
    """The mean over these duels."""
    old, new = ([samples[pair] for pair in pairs if pair in samples] for samples in (was, now))
    # One seed serves every duel, so their errors may lean one way: they are added up, not taken to cancel.
    margin = Z95 * hypot(*(fmean(one.error for one in samples) for samples in (old, new) if samples))
    before, after = (round(fmean(one.score for one in side), PLACES) if side else None for side in (old, new))
    return FigureChange(name, against, before, after, margin)
