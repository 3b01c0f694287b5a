"""The duels that a study looks at: solved once, on several cores, and kept between runs."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, NamedTuple

from quintain import limits
from quintain.engine.budget import Budget, TooManyPositionsError
from quintain.engine.cast import Terms, leading_side
from quintain.engine.fighters import prepare
from quintain.engine.scores import PLACES, score_of
from quintain.errors import ForbiddenError, placed
from quintain.lab.duel import duel_cast, solve
from quintain.lab.expressions import Percent, Record, UndefinedError, Value
from quintain.lab.expressions.values import as_text, as_whole
from quintain.lab.study.attacks import description, rule_settings
from quintain.lab.study.bench import Bench
from quintain.language.program import Choose
from quintain.packs.game import Game
from quintain.work.executors import InProcess
from quintain.work.jobs import run_jobs
from quintain.work.progress import reporting

DUEL_PARTS = ("score", "wins", "losses", "draws", "rounds")
STEPS_A_DUEL = 2_000


class Bout(NamedTuple):
    """Everything that decides one duel, and the most positions that it may have."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    terms: Terms
    best: str | None = None
    positions: int = limits.POSITIONS
    rules: tuple[str, ...] = ()


class Outcome(NamedTuple):
    """From the first side's view. `choices` are those that a best player came to make."""

    wins: float
    losses: float
    draws: float
    rounds: float
    choices: list[str]

    @property
    def score(self) -> float:
        return round(score_of(self.wins, self.draws), PLACES)


def too_large(positions: int) -> str:
    return f"A duel has more than {positions:,} positions."


def _solved(job: tuple[Game, Bout]) -> Outcome | str:
    """The outcome, or why there is none."""
    game, bout = job
    cast = duel_cast(game.changed(rules=bout.rules), bout.a, bout.b, bout.terms, bout.best)
    try:
        with reporting(None):
            listing, course = solve(cast, Budget(positions=bout.positions))
    except TooManyPositionsError:
        return too_large(bout.positions)
    except ForbiddenError as error:
        return error.message
    rounds = course.mean_rounds(bout.terms.rounds)
    steps = (pause.step for pause in listing.positions.pauses)
    return Outcome(
        *course.wins, course.draw, rounds, sorted({step.choice for step in steps if isinstance(step, Choose)})
    )


class Ring:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.game = bench, bench.game
        table, compare = bench.plan.spec.duels, bench.game.spec.compare
        usual = ", ".join(filter(None, (compare.usual_body, compare.trained)))
        self.fighter = usual if table.fighter is None else table.fighter
        self.distance = table.distance or compare.near
        self._outcomes: dict[Bout, Outcome | str] = {}
        self._asked: list[Bout] | None = None
        with placed(bench.plan.place("duels", "fighter")), suppress(ForbiddenError):
            prepare(self.game, self.fighter)

    def solve(self, bouts: Iterable[Bout], pool: Executor) -> None:
        missing = [bout for bout in dict.fromkeys(bouts) if bout not in self._outcomes]
        # Best play takes longest, so it goes first and the cores finish together.
        missing.sort(key=lambda bout: bout.best is None)
        jobs = ((f"study duel {self.game.digest} {bout!r}", (self.game, bout)) for bout in missing)
        results: list[Any] = run_jobs(_solved, jobs, pool, "Solving duels") if missing else []
        for bout, result in zip(missing, results, strict=True):
            self._outcomes[bout] = result if isinstance(result, str) else Outcome(*result)

    def outcome(self, bout: Bout) -> Outcome | str:
        """The outcome, or why there is none."""
        self.solve([bout], InProcess())
        return self._outcomes[bout]

    def solved(self) -> dict[Bout, Outcome]:
        """Every duel so far that has an outcome."""
        return {bout: outcome for bout, outcome in self._outcomes.items() if isinstance(outcome, Outcome)}

    @contextmanager
    def rehearsing(self) -> Iterator[list[Bout]]:
        """Within this block, expressions only list their duels and get an even result, so all can be solved at once."""
        self._asked = []
        try:
            yield self._asked
        finally:
            self._asked = None

    def duel(
        self,
        a: Value,
        b: Value,
        best: Value = "",
        distance: Value | None = None,
        first: Value = "",
        rounds: Value | None = None,
        rule: Value = "",
    ) -> Record:
        """`duel(...)` in an expression."""
        self.bench.spend(STEPS_A_DUEL)
        terms = Terms(self.distance if distance is None else as_whole(distance), leading_side(as_text(first)))
        terms = terms if rounds is None else terms._replace(rounds=as_whole(rounds))
        sides = (self.fighter, description(a)), (self.fighter, description(b))
        bout = Bout(*sides, terms, as_text(best) or None, rules=rule_settings(rule))
        # So that a fault is found here, and not in a worker.
        duel_cast(self.game.changed(rules=bout.rules), *sides, terms, bout.best)
        if self._asked is not None:
            self._asked.append(bout)
        outcome = self.outcome(bout) if self._asked is None else Outcome(0.4, 0.4, 0.2, 1, [])
        if isinstance(outcome, str):
            raise UndefinedError(outcome)
        figures = (outcome.score, outcome.wins, outcome.losses, outcome.draws, outcome.rounds)
        *chances, length = (round(Fraction(figure), PLACES) for figure in figures)
        parts = dict[str, Value](zip(DUEL_PARTS, (*map(Percent, chances), length), strict=True))
        return Record(f"{as_text(a)} against {as_text(b)}", parts)
