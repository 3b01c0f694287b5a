"""What a league shows: what is too strong, what is a trap, who dominates whom, and which go round in a cycle."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations

import numpy as np

from quintain.lab.picking import in_order
from quintain.lab.rating.league import League
from quintain.lab.rating.nash import Matrix
from quintain.lab.rating.records import RatingFinding

_BEYOND_CHANCE = 3  # standard errors
_NOISE = 1e-6
_CLEAR_WIN = 0.01

TRAP = 0.25
_CLEAR_LEAD = 0.45
_MOST_CYCLES = 3


class HeadToHead:
    """The scores between a league's entries, each in its best loadout. Tables go by distance, entry and foe."""

    def __init__(self, league: League, on_paper: Mapping[str, Sequence[str]]) -> None:
        league.complete()
        self.league = league
        self.names = [entry.name for entry in league.entries]
        self.scores = {entry.name: league.score(entry) for entry in league.entries}
        players = [league.best(entry) for entry in league.entries]
        cells = np.ix_(range(len(league.table)), players, players)
        self._table, self._variances = league.table[cells], league.variances[cells]
        self.mean_scores: Matrix = self._table.mean(axis=0)
        errors = np.sqrt(self._variances.sum(axis=0)) / len(self._table)
        self._leads = self.mean_scores - 0.5 - np.maximum(_BEYOND_CHANCE * errors, _CLEAR_WIN)
        self.dominators = self._dominators(on_paper)

    def _dominators(self, better_on_paper: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        """For each entry, the nearest first, those that are better in duels, or else on paper and in their score."""
        errors = {entry.name: self.league.errors[self.league.best(entry)] for entry in self.league.entries}
        found = {}
        for place, name in enumerate(self.names):
            floor = self.scores[name] - _BEYOND_CHANCE * errors[name]
            on_paper = [
                one
                for one in better_on_paper.get(name, ())
                if one in errors and self.scores[one] + _BEYOND_CHANCE * errors[one] >= floor
            ]
            # A short sample can hide a weakness that the score, which is measured more closely, shows.
            no_weaker = (one for one in self._better_in_duels(place) if self.scores[one] >= self.scores[name])
            in_duels = sorted(no_weaker, key=lambda one: self.scores[one])
            found[name] = in_order([*on_paper, *in_duels])
        return found

    def _better_in_duels(self, place: int) -> list[str]:
        """Those that do no worse against any foe from any distance, and better against some, beyond chance."""
        gaps = self._table - self._table[:, [place]]
        chance = _BEYOND_CHANCE * np.sqrt(self._variances + self._variances[:, [place]]) + _NOISE
        is_better = (gaps >= -chance).all(axis=(0, 2)) & (gaps > 2 * chance).any(axis=(0, 2))
        return [name for name, better in zip(self.names, is_better, strict=True) if better]

    def cycles(self) -> Iterator[tuple[str, ...]]:
        """Threes in which each clearly beats the next, the clearest first, and no entry twice."""
        leads = self._leads.copy()
        while True:
            weakest = np.minimum(np.minimum(leads[:, :, None], leads[None, :, :]), leads.T[:, None, :])
            if weakest.max() <= 0:
                return
            cycle = [int(place) for place in np.unravel_index(weakest.argmax(), weakest.shape)]
            yield tuple(self.names[place] for place in cycle)
            leads[cycle, :] = -1

    def _has_cycle(self, names: Sequence[str]) -> bool:
        if not set(names) <= set(self.names):
            return False
        places = [self.names.index(name) for name in names]
        return all(self.mean_scores[a, b] > 0.5 for a, b in zip(places, [*places[1:], places[0]], strict=True))

    @property
    def best(self) -> list[str]:
        league = self.league
        return [entry.name for entry in sorted(league.entries, key=league.share, reverse=True) if league.share(entry)]

    @property
    def runner_up(self) -> float:
        return max((score for name, score in self.scores.items() if name != self.best[0]), default=0.5)

    def bears_out(self, kind: str, names: tuple[str, ...]) -> bool:
        match kind:
            case "too strong":
                return self.best == [names[0]] and self.runner_up < _CLEAR_LEAD
            case "best":
                return names[0] in self.best
            case "trap":
                return self.scores.get(names[0], 0) < TRAP
            case "dominated":
                return bool(self.dominators.get(names[0], True))
        return self._has_cycle(names)


def better_on_paper(levels: Mapping[str, Mapping[object, float]], signs: Mapping[object, int]) -> dict[str, list[str]]:
    """For each entry, those that differ from it only for the better. A feature without a sign must be equal."""
    found: dict[str, list[str]] = {name: [] for name in levels}
    for worse, better in permutations(levels, 2):
        low, high = levels[worse], levels[better]
        gaps = [(high.get(one, 0) - low.get(one, 0), signs.get(one, 0)) for one in {*low, *high}]
        if any(gap for gap, _ in gaps) and all(gap * sign > 0 for gap, sign in gaps if gap):
            found[worse].append(better)
    return found


def rating_findings(by_body: Mapping[str, HeadToHead]) -> Iterator[RatingFinding]:
    """Findings made on the first body and checked on the others. Their text is left to the report."""
    usual, *_ = by_body.values()
    scores = usual.scores

    def finding(kind: str, names: tuple[str, ...], score: float = 0) -> RatingFinding:
        flips = tuple(body for body, result in by_body.items() if not result.bears_out(kind, names))
        return RatingFinding(kind, names, "", flips, score)

    for name in usual.best:
        yield finding("too strong" if usual.runner_up < _CLEAR_LEAD else "best", (name,), usual.runner_up)
    for name in sorted((name for name in scores if scores[name] < TRAP), key=lambda name: scores[name]):
        yield finding("trap", (name,), scores[name])
    for name, better in usual.dominators.items():
        if better:
            yield finding("dominated", (name, *better))
    for cycle in islice(usual.cycles(), _MOST_CYCLES):
        yield finding("cycle", cycle)
