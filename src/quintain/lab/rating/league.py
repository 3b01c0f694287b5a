"""One round robin: every pair is screened, and those on which the ranks turn are sampled closely, then solved."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product

import numpy as np

from quintain.lab.rating.arena import Arena, Result
from quintain.lab.rating.builds import Build
from quintain.lab.rating.entries import Entry
from quintain.lab.rating.nash import Array, equilibrium

Seats = tuple[int, int]
_IN_DOUBT = 2.5  # standard errors
_PLACES = 6


class League:
    """Each loadout of each entry is a player, known by its number. Tables go by distance, player and foe.

    `lessons` gives the build whose rules of thumb a build follows, where that is not itself.
    """

    mix: Array
    scores: Array  # against the mix
    errors: Array  # the standard error of each score, taking the mix as given

    def __init__(self, arena: Arena, entries: Sequence[Entry], lessons: dict[Build, Build], solved_pairs: int) -> None:
        self.arena, self.entries = arena, entries
        # In the order of their keys, so that neither names nor the order of a table can break a tie.
        self.builds = sorted({build for entry in entries for build in entry.builds.values()})
        self.number = {build: number for number, build in enumerate(self.builds)}
        self.teachers = {build: lessons.get(build, build) for build in self.builds}
        self.players = arena.taught(list(self.teachers.items()))
        count = len(self.builds)
        self.table = np.full((len(arena.distances), count, count), 0.5)
        self.variances = np.zeros_like(self.table)
        self.fights = np.zeros((count, count), dtype=int)
        self.too_large: set[Seats] = set()
        self._close: set[Seats] = set()
        self._tried_exactly: set[Seats] = set()
        self._sample(list(combinations(range(count), 2)), arena.effort.screening_fights, "Screening every pair")
        self._settle(solved_pairs)

    def _settle(self, solved_pairs: int) -> None:
        """Any closer look can change the mix, and with it the pairs that matter. No pair is looked at twice."""
        while True:
            self.mix = equilibrium(self.table.mean(axis=0))
            self.scores = np.round(self.table.mean(axis=0) @ self.mix, _PLACES)
            self.errors = np.sqrt(self.variances.sum(axis=0) @ self.mix**2) / len(self.table)
            if not (self._look_closely(self._doubtful_pairs()) or self._solve(self._deciding_pairs(), solved_pairs)):
                return

    def complete(self) -> None:
        """Samples closely all pairs of best loadouts. The mix stands, since every duel against it was close already."""
        self._look_closely(combinations(map(self.best, self.entries), 2))

    @property
    def favourites(self) -> list[int]:
        """The players in the mix, the most used first."""
        shares = self.mix.round(_PLACES).tolist()
        return sorted(map(int, np.flatnonzero(self.mix)), key=lambda player: -shares[player])

    def loadouts(self, entry: Entry) -> list[str]:
        """The entry's loadouts, best first."""
        scores, players = self.scores, {loadout: self.number[build] for loadout, build in entry.builds.items()}
        return sorted(players, key=lambda one: (-scores[players[one]], -round(self.mix[players[one]], _PLACES)))

    def best(self, entry: Entry) -> int:
        return self.number[entry.builds[self.loadouts(entry)[0]]]

    def score(self, entry: Entry) -> float:
        return float(self.scores[self.best(entry)])

    def share(self, entry: Entry) -> float:
        return round(float(sum(self.mix[self.number[build]] for build in entry.builds.values())), _PLACES)

    def _finalists(self) -> list[int]:
        """The players that are in the mix, or that may belong there."""
        hopes = self.scores + _IN_DOUBT * self.errors
        hopeful = sorted(np.flatnonzero(hopes >= 0.5).tolist(), key=lambda player: -hopes[player])
        return list(dict.fromkeys([*self.favourites, *hopeful]))

    def _doubtful_pairs(self) -> Iterable[Seats]:
        scores, doubt = self.scores, _IN_DOUBT * self.errors
        maybe_best = []
        for entry in self.entries:
            own = [self.number[build] for build in entry.builds.values()]
            maybe_best += [player for player in own if (scores + doubt)[player] >= max((scores - doubt)[own])]
        return [*combinations(self._finalists(), 2), *product(maybe_best, self.favourites)]

    def _deciding_pairs(self) -> Iterable[Seats]:
        scores = self.scores
        ranked = sorted(map(self.best, self.entries), key=lambda player: (-scores[player], player))
        favourites = self.favourites
        return [*combinations(favourites, 2), *product([*self._finalists(), *ranked], favourites)]

    def _look_closely(self, pairs: Iterable[Seats]) -> bool:
        new = _new(pairs, self._close)
        self._close.update(new)
        self._sample(new, self.arena.effort.close_fights, "Sampling the pairs that matter")
        return bool(new)

    def _sample(self, pairs: list[Seats], fights: int, title: str) -> None:
        results = self.arena.sampled([(self.players[a], self.players[b]) for a, b in pairs], fights, title)
        for pair, result in zip(pairs, results, strict=True):
            self._record(pair, result)

    def _solve(self, pairs: Iterable[Seats], most: int) -> bool:
        new = _new(pairs, self._tried_exactly)[: most - len(self._tried_exactly)]
        self._tried_exactly.update(new)
        self._close.update(new)
        fighters = self.builds if self.arena.play == "best" else self.players
        for pair, result in zip(new, self.arena.solved([(fighters[a], fighters[b]) for a, b in new]), strict=True):
            if result:
                self._record(pair, result)
            else:
                self.too_large.add(pair)
        return bool(new)

    def _record(self, pair: Seats, result: Result) -> None:
        a, b = pair
        self.table[:, a, b], self.table[:, b, a] = result.scores, result.turned().scores
        self.variances[:, a, b] = self.variances[:, b, a] = result.variances
        self.fights[a, b] = self.fights[b, a] = result.fights


def _new(pairs: Iterable[Seats], done: set[Seats]) -> list[Seats]:
    ordered = dict.fromkeys((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    return [pair for pair in ordered if pair not in done]
