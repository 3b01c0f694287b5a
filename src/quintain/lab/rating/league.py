"""One round robin: every pair is screened, and those on which the ranks turn are sampled closely, then solved."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from itertools import combinations, product

import numpy as np

from quintain.lab.lineup import Lineup, line_up
from quintain.lab.picking import in_order
from quintain.lab.rating.entries import LeagueEntry, enter, in_body
from quintain.lab.rating.nash import Matrix, equilibrium
from quintain.lab.rating.pairs import RATING_EFFORTS, Build, PairScore, PairScorer
from quintain.lab.rating.records import Standing
from quintain.lab.stalls import DrawChance
from quintain.packs.game import Game
from quintain.runtime.options import USUAL, Effort, Play
from quintain.solvers.scores import Z95

PlayerPair = tuple[int, int]
_IN_DOUBT = 2.5  # standard errors
_PLACES = 6


class League:
    """A round robin. Each loadout of each entry is a player, known by its number. Tables go by distance, player, foe.

    `lessons` gives the build whose rules of thumb a build follows, where that is not itself.
    """

    mix: Matrix
    scores: Matrix  # against the mix
    errors: Matrix  # the standard error of each score, taking the mix as given

    def __init__(
        self, scorer: PairScorer, entries: Sequence[LeagueEntry], lessons: dict[Build, Build], solved_pairs: int
    ) -> None:
        self.scorer, self.entries = scorer, entries
        # In the order of their keys, so that neither names nor the order of a table can break a tie.
        self.builds = sorted({build for entry in entries for build in entry.builds.values()})
        self.number = {build: number for number, build in enumerate(self.builds)}
        self.teachers = {build: lessons.get(build, build) for build in self.builds}
        self.players = scorer.taught(list(self.teachers.items()))
        count = len(self.builds)
        self.table = np.full((len(scorer.distances), count, count), 0.5)
        self.variances = np.zeros_like(self.table)
        self.fights = np.zeros((count, count), dtype=int)
        self.too_large: set[PlayerPair] = set()
        self._draws: dict[PlayerPair, tuple[float, ...]] = {}
        self._close: set[PlayerPair] = set()
        self._tried_exactly: set[PlayerPair] = set()
        self._sample(list(combinations(range(count), 2)), scorer.effort.screening_fights, "Screening every pair")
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

    def loadouts(self, entry: LeagueEntry) -> list[str]:
        """The entry's loadouts, best first."""
        scores, players = self.scores, {loadout: self.number[build] for loadout, build in entry.builds.items()}
        return sorted(players, key=lambda one: (-scores[players[one]], -round(self.mix[players[one]], _PLACES)))

    def best(self, entry: LeagueEntry) -> int:
        return self.number[entry.builds[self.loadouts(entry)[0]]]

    def score(self, entry: LeagueEntry) -> float:
        return float(self.scores[self.best(entry)])

    def share(self, entry: LeagueEntry) -> float:
        return round(float(sum(self.mix[self.number[build]] for build in entry.builds.values())), _PLACES)

    def draws(self, body: str = "") -> Iterator[DrawChance]:
        """The chance of a draw for each pair, from each start. A `body` is added to their names."""
        names = {
            self.number[build]: ", ".join(filter(None, (entry.name, loadout, body)))
            for entry in reversed(self.entries)
            for loadout, build in reversed(entry.builds.items())
        }
        for (a, b), chances in self._draws.items():
            for distance, chance in zip(self.scorer.distances, chances, strict=True):
                yield DrawChance(chance, USUAL.rounds, int(self.fights[a, b]), (names[a], names[b]), distance)

    def _finalists(self) -> list[int]:
        """The players that are in the mix, or that may belong there."""
        hopes = self.scores + _IN_DOUBT * self.errors
        hopeful = sorted(np.flatnonzero(hopes >= 0.5).tolist(), key=lambda player: -hopes[player])
        return in_order([*self.favourites, *hopeful])

    def _doubtful_pairs(self) -> Iterable[PlayerPair]:
        scores, doubt = self.scores, _IN_DOUBT * self.errors
        maybe_best = []
        for entry in self.entries:
            own = [self.number[build] for build in entry.builds.values()]
            maybe_best += [player for player in own if (scores + doubt)[player] >= max((scores - doubt)[own])]
        return [*combinations(self._finalists(), 2), *product(maybe_best, self.favourites)]

    def _deciding_pairs(self) -> Iterable[PlayerPair]:
        ranked = sorted(map(self.best, self.entries), key=lambda player: (-self.scores[player], player))
        return [*combinations(self.favourites, 2), *product([*self._finalists(), *ranked], self.favourites)]

    def _look_closely(self, pairs: Iterable[PlayerPair]) -> bool:
        new = _new(pairs, self._close)
        self._close.update(new)
        self._sample(new, self.scorer.effort.close_fights, "Sampling the pairs that matter")
        return bool(new)

    def _sample(self, pairs: list[PlayerPair], fights: int, title: str) -> None:
        results = self.scorer.sampled([(self.players[a], self.players[b]) for a, b in pairs], fights, title)
        for pair, result in zip(pairs, results, strict=True):
            self._record(pair, result)

    def _solve(self, pairs: Iterable[PlayerPair], most: int) -> bool:
        new = _new(pairs, self._tried_exactly)[: most - len(self._tried_exactly)]
        self._tried_exactly.update(new)
        self._close.update(new)
        fighters = self.builds if self.scorer.play == "best" else self.players
        for pair, result in zip(new, self.scorer.solved([(fighters[a], fighters[b]) for a, b in new]), strict=True):
            if result:
                self._record(pair, result)
            else:
                self.too_large.add(pair)
        return bool(new)

    def _record(self, pair: PlayerPair, result: PairScore) -> None:
        a, b = pair
        self.table[:, a, b], self.table[:, b, a] = result.scores, result.reversed().scores
        self.variances[:, a, b] = self.variances[:, b, a] = result.variances
        self.fights[a, b] = self.fights[b, a] = result.fights
        self._draws[pair] = result.draws


def _new(pairs: Iterable[PlayerPair], done: set[PlayerPair]) -> list[PlayerPair]:
    ordered = dict.fromkeys((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    return [pair for pair in ordered if pair not in done]


def standings(game: Game, pool: Executor, play: Play = "smart", effort: Effort = "quick") -> dict[str, Standing]:
    """The very ranks and scores that `rate` gives at this effort, best first, without the rest of its work."""
    return ranked(game_league(game, pool, play, effort))


def game_league(game: Game, pool: Executor, play: Play, effort: Effort) -> League:
    scorer = PairScorer(game, play, RATING_EFFORTS[effort], pool)
    entries, _ = enter(game, line_up(game))
    return usual_league(scorer, entries)


def usual_league(scorer: PairScorer, entries: list[LeagueEntry]) -> League:
    lessons = {build: _teacher(entry) for entry in entries for build in entry.builds.values()}
    # Best play cannot be sampled, so every duel that bears on a score must be solved, whatever the effort.
    solved_pairs = sys.maxsize if scorer.play == "best" else scorer.effort.solved_pairs
    return League(scorer, entries, {} if scorer.effort.learns_each_build else lessons, solved_pairs)


def body_league(usual: League, lineup: Lineup, body: str) -> League | None:
    """The round robin on another body, sampled, with each entry in the loadout that was best on the usual one."""
    scorer, entries, lessons = usual.scorer, [], {}
    for entry in usual.entries:
        if moved := in_body(scorer.game, lineup, body, entry, usual.loadouts(entry)):
            entries.append(moved)
            lessons[_teacher(moved)] = _teacher(entry)
    return League(scorer, entries, {} if scorer.effort.learns_each_build else lessons, 0) if entries else None


def _teacher(entry: LeagueEntry) -> Build:
    return next(iter(entry.builds.values()))


def ranked(league: League) -> dict[str, Standing]:
    """By score, and those that score a half by their share of the mix. Twins and ties take one rank between them."""
    merit = {entry.name: (league.score(entry), league.share(entry)) for entry in league.entries}
    order = sorted(set(merit.values()), reverse=True)
    found: dict[str, Standing] = {}
    for entry in sorted(league.entries, key=lambda entry: merit[entry.name], reverse=True):
        margin = round(float(Z95 * league.errors[league.best(entry)]), 6)
        standing = Standing(order.index(merit[entry.name]) + 1, *merit[entry.name], margin, league.loadouts(entry)[0])
        found |= dict.fromkeys(entry.names, standing)
    return found
