"""Duels by the thousand: each is taken from the cache, or else worked out on the pool and kept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from quintain.engine.scores import PLACES
from quintain.lab.effort import Play
from quintain.lab.rating import jobs
from quintain.lab.rating.builds import Build, Texts, pair_key, rules_key, with_rules_of_thumb
from quintain.lab.rating.efforts import Workload
from quintain.packs.game import Game
from quintain.work.cache import Cache
from quintain.work.jobs import run_jobs

Pair = tuple[Build, Build]

# A batch is compiled once, which takes longer with every list of pins in it. It should last a second or two.
_TILE = 12
_BATCH_PINS = 60
_BATCH_FIGHTS = 1_500_000
_FIGHTS_TO_SET_UP = 800
_BEST_PLAY_ROOM = 10


class Result(NamedTuple):
    """The first fighter's score from each distance. `fights` is 0 if it is exact; `trace` tells samples apart."""

    scores: tuple[float, ...]
    fights: int = 0
    trace: int = 0

    @property
    def score(self) -> float:
        return sum(self.scores) / len(self.scores)

    @property
    def variances(self) -> tuple[float, ...]:
        """Of each score. The added term keeps a clean sweep of a sample from passing for a certainty."""
        return tuple((p * (1 - p) + 1 / self.fights) / self.fights if self.fights else 0.0 for p in self.scores)

    def turned(self) -> "Result":
        return self._replace(scores=tuple(round(1 - score, PLACES) for score in self.scores))


class Arena:
    def __init__(self, game: Game, play: Play, effort: Workload, pool: Executor) -> None:
        self.game, self.play, self.effort, self._pool = game, play, effort, pool
        self.distances = game.spec.compare.starts
        self._rules = rules_key(game)

    def taught(self, lessons: Sequence[Pair]) -> list[Build]:
        """For each (pupil, teacher), the pupil with the rules of thumb that suit the teacher."""
        if self.play == "usual":
            return [pupil for pupil, _ in lessons]
        near = self.distances[0]
        work = ((f"rate learn {self._rules} {one.key} {near}", (self.game, one.texts, near)) for _, one in lessons)
        learnt = run_jobs(jobs.learn, work, self._pool, "Learning smart play")
        return [with_rules_of_thumb(self.game, pupil, pins) for (pupil, _), pins in zip(lessons, learnt, strict=True)]

    def sampled(self, pairs: Sequence[Pair], fights: int, title: str) -> list[Result]:
        question = f"rate sample {self._rules} {self.distances} {fights}"
        keys = {pair: f"{question} {pair_key(*pair)}" for pair in map(_seated, pairs)}
        with Cache() as cache:
            known = {pair: cache.get(key) for pair, key in keys.items()}
        missing = [pair for pair, result in known.items() if result is None]
        batches = sorted(_batches(missing, (fights + _FIGHTS_TO_SET_UP) * len(self.distances)), key=len, reverse=True)
        if len(batches) % 2 and len(largest := batches[0]) > 1:
            # An odd batch out would leave a second core idle.
            batches[:1] = largest[: len(largest) // 2], largest[len(largest) // 2 :]
        # Batches are cached as they finish, so a stopped run resumes; then each pair, so an edit redoes only its own.
        work = (
            ("\n".join(keys[pair] for pair in batch), (self.game, _texts(batch), self.distances, fights))
            for batch in batches
        )
        done = run_jobs(jobs.sample, work, self._pool, title)
        with Cache() as cache:
            for batch, results in zip(batches, done, strict=True):
                for pair, result in zip(batch, results, strict=True):
                    known[pair] = result
                    cache.put(keys[pair], result)
        found = {pair: Result(tuple(scores), fights, trace) for pair, (scores, trace) in known.items()}
        return [found[a, b] if a <= b else found[b, a].turned() for a, b in pairs]

    def solved(self, pairs: Sequence[Pair]) -> list[Result | None]:
        """None stands for a pair with a duel that is too large."""
        best = "both" if self.play == "best" else None
        positions = self.effort.positions * (_BEST_PLAY_ROOM if best else 1)
        work = (
            (
                f"rate solve {self._rules} {distance} {best} {positions} {pair_key(a, b)}",
                (self.game, a.texts, b.texts, distance, best, positions),
            )
            for a, b in map(_seated, pairs)
            for distance in self.distances
        )
        done = iter(run_jobs(jobs.solve, work, self._pool, "Confirming exactly"))
        results = [Result(tuple(next(done) for _ in self.distances)) for _ in pairs]
        return [
            None if None in result.scores else result if a <= b else result.turned()
            for (a, b), result in zip(pairs, results, strict=True)
        ]


def _seated(pair: Pair) -> Pair:
    return min(pair), max(pair)


def _texts(pairs: Iterable[Pair]) -> list[tuple[Texts, Texts]]:
    return [(a.texts, b.texts) for a, b in pairs]


def _batches(pairs: Sequence[Pair], fights_a_pair: int) -> Iterator[list[Pair]]:
    """The pairs, tile by tile of the round robin, so that each batch has many duels among few lists of pins."""
    busy = Counter(build.pins for pair in pairs for build in pair)
    tile = {pins: place // _TILE for place, (pins, _) in enumerate(busy.most_common())}
    batch: list[Pair] = []
    pins: set[Texts] = set()
    for a, b in sorted(pairs, key=lambda pair: sorted(tile[build.pins] for build in pair)):
        if batch and (len(batch) * fights_a_pair >= _BATCH_FIGHTS or len(pins | a.pins | b.pins) > _BATCH_PINS):
            yield batch
            batch, pins = [], set()
        batch.append((a, b))
        pins |= a.pins | b.pins
    if batch:
        yield batch
