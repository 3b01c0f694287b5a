"""Scores a pair of builds for a rating: from each of the game's starts and, where it is sampled, from both sides."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from quintain.errors import ForbiddenError
from quintain.lab.matchups import DuelResult, Matchup, MatchupRunner
from quintain.packs.game import Game
from quintain.runtime.fighters import Fighter
from quintain.runtime.options import FightOptions, Play
from quintain.solvers.scores import PLACES

SEED = 0
_BEST_PLAY_ROOM = 10  # times as many positions as usual play may have


class RatingEffort(NamedTuple):
    """How much work a rating does. Fights are counted for one pair from one distance."""

    screening_fights: int
    close_fights: int
    trial_fights: int
    solved_pairs: int
    positions: int
    trial_foes: int
    learns_each_build: bool
    adds_options: bool = True  # whether a trait that opens an option is also tried on entrants that lack it


RATING_EFFORTS = {
    "quick": RatingEffort(200, 2_000, 400, 6, 10_000, 3, learns_each_build=False, adds_options=False),
    "normal": RatingEffort(1_000, 8_000, 2_000, 80, 20_000, 5, learns_each_build=False),
    "thorough": RatingEffort(5_000, 40_000, 20_000, 1_000, 200_000, 20, learns_each_build=True),
}


@dataclass(frozen=True, order=True)
class Build:
    """A fighter that is known by how it fights and not by its name, so that twins merge."""

    key: str
    fighter: Fighter = field(compare=False)

    @classmethod
    def of(cls, fighter: Fighter) -> Self:
        return cls(fighter.key, fighter)


BuildPair = tuple[Build, Build]


class PairScore(NamedTuple):
    """The first fighter's score from each distance. `fights` is 0 if it is exact; `checksum` tells samples apart."""

    scores: tuple[float, ...]
    fights: int = 0
    checksum: int = 0
    draws: tuple[float, ...] = ()  # from each distance

    @property
    def score(self) -> float:
        return sum(self.scores) / len(self.scores)

    @property
    def variances(self) -> tuple[float, ...]:
        """Of each score. The added term keeps a clean sweep of a sample from passing for a certainty."""
        return tuple((p * (1 - p) + 1 / self.fights) / self.fights if self.fights else 0.0 for p in self.scores)

    def reversed(self) -> "PairScore":
        return self._replace(scores=tuple(round(1 - score, PLACES) for score in self.scores))


class PairScorer:
    """Turns pairs of builds into match-ups for the runner, and their results into scores."""

    def __init__(self, game: Game, play: Play, effort: RatingEffort, pool: Executor) -> None:
        self.game, self.play, self.effort = game, play, effort
        self.distances = game.spec.compare.starts
        self._runner = MatchupRunner(pool)

    def taught(self, lessons: Sequence[BuildPair]) -> list[Build]:
        """For each (pupil, teacher), the pupil with the teacher's rules of thumb.

        A teacher learns them against its own double, so that no other entrant has a say in them.
        """
        if self.play == "usual":
            return [pupil for pupil, _ in lessons]
        teachers = (teacher.fighter for _, teacher in lessons)
        duels = (Matchup.duel(one, one, FightOptions(max(self.distances[0], one.usual_distance))) for one in teachers)
        learnt = self._runner.smart_pins(duels, "quick", "Learning smart play")
        return [Build.of(pupil.fighter.with_pins(pins)) for (pupil, _), pins in zip(lessons, learnt, strict=True)]

    def sampled(self, pairs: Sequence[BuildPair], fights: int, title: str) -> list[PairScore]:
        matchups = [
            Matchup.duel(a.fighter, b.fighter, FightOptions(distance))
            for pair in map(sorted, pairs)
            for distance in self.distances
            for a, b in (pair, pair[::-1])
        ]
        totals, results = iter(self._runner.sample(matchups, fights // 2, SEED, title)), []
        for a, b in pairs:
            both_ways = [(next(totals), next(totals)) for _ in self.distances]
            scores = tuple(round((1 + first.score - second.score) / 2, PLACES) for first, second in both_ways)
            checksum = sum(one.rounds + sum(one.health_left) for both in both_ways for one in both)
            draws = tuple((one.results[2] + other.results[2]) / (one.fights + other.fights) for one, other in both_ways)
            result = PairScore(scores, fights, checksum, draws)
            results.append(result if a <= b else result.reversed())
        return results

    def solved(self, pairs: Sequence[BuildPair]) -> list[PairScore | None]:
        """None stands for a pair with a duel that is too large."""
        best = "both" if self.play == "best" else None
        positions = self.effort.positions * (_BEST_PLAY_ROOM if best else 1)
        duels = [
            (Matchup.duel(a.fighter, b.fighter, FightOptions(distance), best), positions)
            for a, b in map(sorted, pairs)
            for distance in self.distances
        ]
        solved = self._runner.solve(duels, "Confirming exactly")
        for refusal in (one for one in solved if isinstance(one, ForbiddenError)):
            raise refusal
        results: list[PairScore | None] = []
        for at, (a, b) in enumerate(pairs):
            own = solved[at * len(self.distances) : (at + 1) * len(self.distances)]
            exact = [one for one in own if isinstance(one, DuelResult)]
            result = PairScore(tuple(one.score for one in exact), draws=tuple(one.draws for one in exact))
            results.append(None if len(result.scores) < len(own) else result if a <= b else result.reversed())
        return results
