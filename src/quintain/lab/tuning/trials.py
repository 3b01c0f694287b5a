"""One changed game, put to the goals and to the claims that must still hold."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import cached_property
from math import inf
from typing import NamedTuple

from quintain.errors import FilePlace, ForbiddenError, LimitError, QuintainError
from quintain.lab.effort import Effort, Play
from quintain.lab.expressions.values import ClaimValue, Percent, RecordValue, UndefinedError, as_text
from quintain.lab.rating.records import Standing
from quintain.lab.study.claims import Claim, holds
from quintain.lab.study.context import StudyContext
from quintain.lab.study.vocabulary import description
from quintain.lab.tuning.parameters import with_changes
from quintain.lab.tuning.shortfall import Shortfall, shortfall
from quintain.packs.cells import TomlValue
from quintain.packs.game import Game
from quintain.packs.study_file import read_plan
from quintain.work.executors import InProcessExecutor
from quintain.work.progress import reporting

RATING = "rating"
SCREENING: Effort = "quick"


class TuningGoals(NamedTuple):
    """What is asked of every changed game. `effort` is that of the ratings that confirm an answer.

    `start` is how far the unchanged game misses its goals: the kept claims of a game that is no nearer cannot matter.
    """

    goals: tuple[str, ...]
    kept: tuple[str, ...]
    play: Play
    effort: Effort
    start: float = inf


class CandidateTrial(NamedTuple):
    """`miss` is 0 for an answer: each goal or kept claim that fails adds from 1 to 2, the more the farther it is.

    `is_sure` is false where a limit stopped the test, or where sampled ratings rejected the game.
    """

    miss: float
    meets_goals: bool
    broken: list[str]
    culprits: list[str]
    is_sure: bool


class GoalTester:
    """A game's claims and goals, where `rating(NAME)` gives an entrant's `score`, `rank` and `share`."""

    def __init__(self, game: Game, wanted: TuningGoals, effort: Effort, pool: Executor) -> None:
        self.game, self._play, self._effort, self._pool = game, wanted.play, effort, pool
        defined = {heading.partition("(")[0].strip() for heading in read_plan(game).spec.define}
        functions = {} if RATING in defined else {RATING: self._rating}
        self.context = StudyContext(game, functions, ("score", "rank", "share"))
        self.goals = {text: self.context.goal(text, FilePlace(f"--goal {text}")) for text in wanted.goals}
        expressions = [expression for goal in self.goals.values() for expression in goal.expressions]
        self.reads_ratings = bool(functions) and self.context.vocabulary.reaches(expressions, RATING)

    @cached_property
    def standings(self) -> dict[str, Standing]:
        from quintain.lab.rating.league import standings

        return standings(self.game, self._pool, self._play, self._effort)

    def _rating(self, entrant: ClaimValue) -> RecordValue:
        name = self.game.entrant(description(entrant)).name
        if (standing := self.standings.get(name)) is None:
            raise UndefinedError(f"{name} has no rating, since the rules allow it in no loadout.")
        score, share = (Percent(f"{figure:.6f}") for figure in (standing.score, standing.share))
        return RecordValue(as_text(entrant), {"score": score, "rank": standing.rank, "share": share})

    def failure(self, claim: Claim) -> Shortfall | None:
        """None if the claim holds. One that has no value in this game is as far from holding as can be."""
        try:
            return None if holds(claim, self.context.evaluator) else shortfall(claim, self.context.evaluator)
        except (ForbiddenError, UndefinedError):
            return Shortfall(inf)

    def try_goals(self) -> CandidateTrial:
        failures = [failure for goal in self.goals.values() if (failure := self.failure(goal))]
        culprits = list(dict.fromkeys(name for failure in failures for name in failure.culprits))
        return CandidateTrial(
            sum(map(_weight, failures)), not failures, [], culprits, not (failures and self.reads_ratings)
        )

    def broken(self, kept: tuple[str, ...]) -> Iterator[tuple[str, Shortfall]]:
        for name in kept:
            claim = self.context.claims[name]
            if not (verdict := self.context.holds(claim)):
                yield name, Shortfall(inf) if verdict is None else shortfall(claim, self.context.evaluator)


def _weight(failure: Shortfall) -> float:
    return round(2 - 1 / (1 + failure.gap), 12)


def run_trial(job: tuple[Game, dict[str, TomlValue], TuningGoals]) -> CandidateTrial:
    """The work that is sent to other processes or machines."""
    game, changes, wanted = job
    try:
        with reporting(None):
            return _trial(with_changes(game, changes.items()), wanted)
    except QuintainError as error:
        # The goals were sound in the unchanged game, so these values make no game, or one that cannot be tested.
        return CandidateTrial(inf, False, [], [], not isinstance(error, LimitError))


def _trial(game: Game, wanted: TuningGoals) -> CandidateTrial:
    tester = GoalTester(game, wanted, SCREENING, InProcessExecutor())
    trial = tester.try_goals()
    if trial.miss >= wanted.start and not trial.meets_goals:
        return trial
    if broken := dict(tester.broken(wanted.kept)):
        return trial._replace(miss=trial.miss + sum(map(_weight, broken.values())), broken=[*broken], is_sure=True)
    if trial.meets_goals and tester.reads_ratings and wanted.effort != SCREENING:
        return GoalTester(game, wanted, wanted.effort, InProcessExecutor()).try_goals()
    return trial
