"""The one runner of match-ups, for studies, ratings, differences and parties.

Each result is cached under all that decides it and nothing else, so that an edit to a game redoes only the match-ups
that it can touch. What is missing is worked out on a pool of workers.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, Self, TypeVar

from quintain.compiler.ir.layout import PinList
from quintain.errors import ForbiddenError, QuintainError
from quintain.lab.advice.run import smart_pins
from quintain.lab.duel import solve, solve_pace, solve_score
from quintain.lab.picking import grouped
from quintain.lab.strong_play import (
    STAND_OFF,
    LearningWork,
    SamplingOptions,
    held_to_usual,
    play_strongly,
    sample_usual,
    waiting_choices,
)
from quintain.runtime.fighters import Fighter
from quintain.runtime.interpreter import TooManyPositionsError, WorkLimits
from quintain.runtime.options import SIDES, Effort, FightOptions
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import PLACES, FightTotals, score_of, wilson_interval
from quintain.work.cache import ResultCache
from quintain.work.executors import InProcessExecutor
from quintain.work.jobs import run_jobs
from quintain.work.progress import reporting

IN_PROCESS = InProcessExecutor()

# A batch of samples is compiled once, which takes longer with every list of pins in it. It should last a second or two.
_TILE = 12
_BATCH_PINS = 60
_BATCH_FIGHTS = 1_500_000
_FIGHTS_TO_SET_UP = 400
_STEPS_A_POSITION = 10  # so that a duel with few positions but very many ways between them is soon given up, and learnt


class Matchup(NamedTuple):
    """Two sides, and how they meet. `best` names who plays as well as can be found: "a", "b" or "both"."""

    a: tuple[Fighter, ...]
    b: tuple[Fighter, ...]
    options: FightOptions
    best: str | None = None

    @classmethod
    def duel(cls, a: Fighter, b: Fighter, options: FightOptions, best: str | None = None) -> Self:
        return cls((a,), (b,), options, best)

    @property
    def scenario(self) -> Scenario:
        sides = [0] * len(self.a) + [1] * len(self.b)
        deciding = [seat for seat, side in enumerate(sides) if self.best in ("both", SIDES[side])]
        return Scenario(self.a[0].game, self.a + self.b, sides, self.options, deciding)

    @property
    def key(self) -> str:
        return self.scenario.key


LimitedDuel = tuple[Matchup, int]  # with its limit on positions


class DuelResult(NamedTuple):
    """A solved duel, as side A sees it. `choices` are those that a best player came to make."""

    wins: float
    losses: float
    draws: float
    rounds: float
    choices: list[str]

    @property
    def score(self) -> float:
        return round(score_of(self.wins, self.draws), PLACES)


class DuelScore(NamedTuple):
    """The part of a `DuelResult` that best play finds without following the duel forward."""

    score: float
    choices: list[str]


class StrongEffort(NamedTuple):
    """A duel is solved within so many `positions`. Anything else learns with so much `work`, and plays `fights`."""

    positions: int
    work: int
    fights: int


class StrongResult(NamedTuple):
    """A match-up under strong play, as side A sees it. It is solved if `fights` is 0, and else learnt and sampled.

    `held` are the choices that were left as usual, to end a stand-off. `choices` are those that a best player came to
    make, and `options` how often the first fighter's learnt play had and took each. A solved duel may have 0 for its
    `draws` and `rounds` where both are too few to tell of.
    """

    score: float
    draws: float
    rounds: float
    held: Sequence[str] = ()
    choices: Sequence[str] = ()
    margin: float = 0
    fights: int = 0
    learnt_from: int = 0
    options: Mapping[str, Mapping[str, Sequence[int]]] = {}
    stand_off_draws: float = 0  # the chance of a draw before any choice was held, if that was solved


_Solution = TypeVar("_Solution", DuelResult, DuelScore)


class MatchupRunner:
    """Solves, samples, and finds smart or strong play. `solved` has each duel so far, with its limit on positions."""

    def __init__(self, pool: Executor = IN_PROCESS) -> None:
        self.pool = pool
        self.solved: dict[LimitedDuel, DuelResult | QuintainError] = {}
        self._strong: dict[str, StrongResult | None] = {}
        self._scored: dict[LimitedDuel, DuelScore | QuintainError] = {}

    @contextmanager
    def on(self, pool: Executor) -> Iterator[None]:
        """Within this block, the work goes to that pool."""
        before, self.pool = self.pool, pool
        try:
            yield
        finally:
            self.pool = before

    def solve(self, duels: Iterable[LimitedDuel], title: str = "Solving duels") -> list[DuelResult | QuintainError]:
        """For each duel and its limit on positions, the exact result; or why it is too large, or forbidden."""
        return self._solutions(list(duels), _solve_whole, DuelResult, self.solved, title)

    def solve_one(self, matchup: Matchup, positions: int) -> DuelResult | QuintainError:
        with self.on(IN_PROCESS):
            return self.solve([(matchup, positions)])[0]

    def score(self, duels: Iterable[LimitedDuel], title: str = "Solving duels") -> list[DuelScore | QuintainError]:
        """As `solve`, for the score alone. With best play, that is quicker and takes less memory."""
        return self._solutions(list(duels), _solve_score, DuelScore, self._scored, title)

    def _solutions(
        self,
        duels: list[LimitedDuel],
        solver: Callable[[Scenario, WorkLimits], _Solution],
        record: Callable[..., _Solution],
        known: dict[LimitedDuel, _Solution | QuintainError],
        title: str,
    ) -> list[_Solution | QuintainError]:
        missing = [duel for duel in dict.fromkeys(duels) if duel not in known]
        # Best play takes longest, so it goes first and the cores finish together.
        missing.sort(key=lambda duel: duel[0].best is None)
        jobs = [
            (f"{solver.__name__} {matchup.key} {positions}", (matchup, positions)) for matchup, positions in missing
        ]
        results = run_jobs(partial(_solve_job, solver), jobs, self.pool, title) if jobs else ()
        for duel, result in zip(missing, results, strict=True):
            if result == "too large":
                known[duel] = _too_large(duel[1])
            else:
                # A refusal may name its fighters, and a key does not, so its words are never taken from the cache.
                known[duel] = _attempt(solver, *duel) if result == "forbidden" else record(*result)
        return [known[duel] for duel in duels]

    def sample(self, matchups: Sequence[Matchup], fights: int, seed: int, title: str) -> list[FightTotals]:
        """With one seed for all, fighters that differ in something that never matters get the very same fights."""
        keys = [f"sample {matchup.key} {fights} {seed}" for matchup in matchups]
        with ResultCache() as cache:
            known = {key: cache.get(key) for key in keys}
        missing = {matchup: key for key, matchup in dict(zip(keys, matchups, strict=True)).items() if not known[key]}
        batches = sorted(_batches(list(missing), fights + _FIGHTS_TO_SET_UP), key=len, reverse=True)
        if len(batches) % 2 and len(largest := batches[0]) > 1:
            # An odd batch out would leave a second core idle.
            batches[:1] = largest[: len(largest) // 2], largest[len(largest) // 2 :]
        # Batches are cached as they finish, so that a stopped run resumes; then each match-up, for use in any batch.
        jobs = (("\n".join(map(missing.__getitem__, batch)), (batch, fights, seed)) for batch in batches)
        results = chain.from_iterable(run_jobs(_sample_job, jobs, self.pool, title))
        found = {missing[matchup]: result for matchup, result in zip(chain(*batches), results, strict=True)}
        with ResultCache() as cache:
            cache.put_all(found)
        return [FightTotals(*(known[key] or found[key])) for key in keys]

    def strong(self, matchups: Iterable[Matchup], effort: StrongEffort, title: str) -> list[StrongResult | None]:
        """Solved where that fits, and otherwise learnt and sampled. None stands for one that the rules forbid."""
        jobs = [(f"strong {one.key} {effort}", (one, effort)) for one in matchups]
        # Parties take longest, so they go first and the cores finish together.
        missing = sorted((job for job in jobs if job[0] not in self._strong), key=lambda job: -len(job[1][0].b))
        results = run_jobs(_strong_job, missing, self.pool, title) if missing else []
        self._strong |= {key: one and StrongResult(*one) for (key, _), one in zip(missing, results, strict=True)}
        return [self._strong[key] for key, _ in jobs]

    def smart_pins(self, duels: Iterable[Matchup], effort: Effort, title: str) -> list[list[str]]:
        """For each duel, side A's rules of thumb."""
        jobs = ((f"smart play {duel.key} {effort}", (duel, effort)) for duel in duels)
        return run_jobs(_smart_pins_job, jobs, self.pool, title)


def _batches(matchups: Sequence[Matchup], fights_each: int) -> Iterator[list[Matchup]]:
    """Match-ups that can share their code, tile by tile of a round robin, so that a batch has few lists of pins."""
    busy = Counter(fighter.pin_texts for one in matchups for fighter in one.a + one.b)
    tile = {pins: place // _TILE for place, (pins, _) in enumerate(busy.most_common())}
    by_tile = sorted(matchups, key=lambda one: sorted(tile[fighter.pin_texts] for fighter in one.a + one.b))
    for group in grouped(((one.scenario.game, len(one.a + one.b)), one) for one in by_tile).values():
        batch, pins = list[Matchup](), set[PinList]()
        for one in group:
            own = {on_choice for fighter in one.a + one.b for on_choice in fighter.pins.values()}
            if batch and (len(batch) * fights_each >= _BATCH_FIGHTS or len(pins | own) > _BATCH_PINS):
                yield batch
                batch, pins = [], set()
            batch.append(one)
            pins |= own
        yield batch


def _too_large(positions: int) -> QuintainError:
    return TooManyPositionsError(f"A duel has more than {positions:,} positions.")


def _attempt(
    solver: Callable[[Scenario, WorkLimits], _Solution], matchup: Matchup, positions: int
) -> _Solution | QuintainError:
    try:
        with reporting(None):
            return solver(matchup.scenario, WorkLimits(positions=positions))
    except TooManyPositionsError:
        return _too_large(positions)
    except ForbiddenError as error:
        return error


# Each duel has one thread, as the pool has a worker for each core that may be used.


def _solve_whole(scenario: Scenario, budget: WorkLimits) -> DuelResult:
    listing, outcome = solve(scenario, budget, hears_messages=False, threads=1)
    return DuelResult(*outcome.wins, outcome.draw, outcome.mean_rounds(scenario.options.rounds), listing.choices())


def _solve_score(scenario: Scenario, budget: WorkLimits) -> DuelScore:
    listing, score = solve_score(scenario, budget, threads=1)
    return DuelScore(round(score, PLACES), listing.choices())


# The jobs are sent to other processes or machines. Fighters carry their game, and what comes back is plain JSON.


def _solve_job(solver: Callable[[Scenario, WorkLimits], Any], job: LimitedDuel) -> Any:
    if not isinstance(result := _attempt(solver, *job), QuintainError):
        return result
    return "forbidden" if isinstance(result, ForbiddenError) else "too large"


def _sample_job(job: tuple[list[Matchup], int, int]) -> list[FightTotals]:
    from quintain.solvers.sampling import sample_each

    batch, fights, seed = job
    return sample_each([matchup.scenario for matchup in batch], fights, seed)


def _strong_job(job: tuple[Matchup, StrongEffort]) -> StrongResult | None:
    matchup, effort = job
    with reporting(None), suppress(ForbiddenError):
        with suppress(TooManyPositionsError):
            if len(matchup.a + matchup.b) == 2:
                return _solved_strongly(
                    matchup.scenario, WorkLimits(positions=effort.positions, steps=_STEPS_A_POSITION * effort.positions)
                )
        return _learnt(matchup.scenario, SamplingOptions(effort.fights, 0, 1, effort=LearningWork(effort.work)))
    return None


def _solved_strongly(scenario: Scenario, budget: WorkLimits) -> StrongResult:
    def solved(scenario: Scenario) -> StrongResult:
        listing, score, draws, rounds = solve_pace(scenario, budget)
        return StrongResult(round(score, PLACES), draws, rounds, (), listing.choices())

    result = solved(scenario)
    waiting = [choice for choice in waiting_choices(scenario.game) if choice in result.choices]
    if waiting and result.draws > STAND_OFF:
        again = solved(held_to_usual(scenario, waiting))
        if again.draws < result.draws - STAND_OFF:
            return again._replace(held=waiting, stand_off_draws=result.draws)
    return result


def _learnt(scenario: Scenario, sampling: SamplingOptions) -> StrongResult:
    from quintain.lab.imitation import option_uses

    if not scenario.deciding:
        return _sampled(sample_usual(scenario, sampling))
    found = play_strongly(scenario, sampling)
    own = {choice: decisions for (seat, choice), decisions in found.watched().items() if seat == 0}
    return _sampled(found.totals)._replace(
        held=found.held, learnt_from=found.fights, options=option_uses(scenario, own)
    )


def _sampled(totals: FightTotals) -> StrongResult:
    margin = max(abs(end - totals.score) for end in wilson_interval(totals.score, totals.fights))
    draws, rounds = totals.results[2] / totals.fights, totals.rounds / totals.fights
    return StrongResult(totals.score, draws, rounds, margin=margin, fights=totals.fights)


def _smart_pins_job(job: tuple[Matchup, Effort]) -> tuple[str, ...]:
    duel, effort = job
    with reporting(None):
        return smart_pins(duel.a[0], duel.b[0], duel.options, effort)
