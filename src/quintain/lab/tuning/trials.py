"""One changed game, put to the goals and to the claims that must still hold: how far is it from meeting them?"""

import ast
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from math import inf
from typing import NamedTuple

from quintain.errors import FilePlace, ForbiddenError, LimitError, QuintainError
from quintain.lab.expressions.estimates import Doubt, Quantity, ends, middle
from quintain.lab.expressions.evaluator import Bindings, Evaluator
from quintain.lab.expressions.syntax import ClaimExpression
from quintain.lab.expressions.values import (
    ClaimValue,
    ListValue,
    UndefinedError,
    UnsettledError,
    as_list,
    as_quantity,
    truth_of,
    value_text,
)
from quintain.lab.matchups import IN_PROCESS
from quintain.lab.picking import in_order
from quintain.lab.stalls import DrawChance
from quintain.lab.study.claims import Claim
from quintain.lab.study.context import StudyContext
from quintain.lab.tuning.parameters import with_changes
from quintain.lab.tuning.ratings import BALANCED, BALANCED_TEST, ROUND_ROBIN_PARTS, SURVEY_PARTS, GoalRatings
from quintain.packs.cells import TomlValue
from quintain.packs.game import Game
from quintain.packs.study_file import read_plan
from quintain.runtime.options import Effort, Play
from quintain.work.progress import reporting

_TIE = 1e-6  # the gap between equal numbers, where one had to be greater

RATING = "rating"
SCREENING: Effort = "quick"


class Shortfall(NamedTuple):
    """How far a test is from passing: a `gap` of 0 if it does. `culprits` are its failing items, the worst first."""

    gap: float
    culprits: tuple[str, ...] = ()
    is_unsettled: bool = False


def shortfall(claim: Claim, evaluator: Evaluator) -> Shortfall:
    """Comparisons count by the share that they miss by, added up over `all` and `and`; any other failure counts 1."""
    evaluator.refill()
    try:
        scope = evaluator.bind(claim.let)
    except UnsettledError:
        return Shortfall(1)
    return _ShortfallMeter(claim.test, evaluator).measure(claim.test.tree, scope)


def gap_below(lower: Quantity, higher: Quantity) -> float:
    """How far the first is from being surely the lower one.

    >>> gap_below(1, 2), gap_below(4, 3), gap_below(1, -1)
    (0.0, 0.25, 1.02)
    """
    low, high = ends(lower)[1], ends(higher)[0]
    if low <= high:
        return _TIE if low == high else 0.0
    # A share means nothing across zero, so there it is whole, and the difference only adds a slope.
    return float((low - high) / max(low, -high) if low * high > 0 else 1 + (low - high) / 100)


def _total(parts: Iterable[Shortfall]) -> Shortfall:
    failing = sorted((part for part in parts if part.gap), reverse=True)
    return Shortfall(sum(part.gap for part in failing), tuple(name for part in failing for name in part.culprits))


class _ShortfallMeter:
    def __init__(self, test: ClaimExpression, evaluator: Evaluator) -> None:
        self.test, self.evaluator = test, evaluator

    def measure(self, node: ast.expr, scope: Bindings) -> Shortfall:
        try:
            if truth_of(self._value(node, scope)) is True:
                return Shortfall(0)
            found = self._failing(node, scope)
        except QuintainError:  # A later part of a test may have a value only where the earlier parts pass.
            return Shortfall(1)
        return found if found.gap else Shortfall(1)

    def _value(self, node: ast.expr, scope: Bindings) -> ClaimValue:
        return self.evaluator.value(self.test, scope, node)

    def _failing(self, node: ast.expr, scope: Bindings) -> Shortfall:
        match node:
            case ast.BoolOp():
                parts = [self.measure(child, scope) for child in node.values]
                return _total(parts) if isinstance(node.op, ast.And) else min(parts)
            case ast.Compare():
                links = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
                return _total(self._link(left, sign, right, scope) for sign, (left, right) in links)
            case ast.Call(ast.Name("all" | "any" as name), [ast.GeneratorExp() | ast.ListComp() as loop]):
                parts = []
                for turn in self.evaluator.scopes(replace(self.test, tree=loop), scope):
                    items = (value_text(turn[ast.unparse(clause.target)]) for clause in loop.generators)
                    parts.append(Shortfall(self.measure(loop.elt, turn).gap, tuple(items)))
                return _total(parts) if name == "all" else min(parts)
            case ast.Call(ast.Name("rising" | "falling" as name), [items]):
                numbers = [as_quantity(value) for value in as_list(self._value(items, scope)).values]
                return Shortfall(sum(gap_below(*pair) for pair in pairwise(numbers[:: 1 if name == "rising" else -1])))
        return Shortfall(1)

    def _link(self, left: ast.expr, sign: ast.cmpop, right: ast.expr, scope: Bindings) -> Shortfall:
        if self._value(ast.copy_location(ast.Compare(left, [sign], [right]), left), scope) is True:
            return Shortfall(0)
        if isinstance(sign, ast.Eq):
            low, high = sorted((as_quantity(self._value(side, scope)) for side in (left, right)), key=middle)
            return Shortfall(gap_below(high, low))
        if not isinstance(sign, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            return Shortfall(1)
        below, above = (left, right) if isinstance(sign, ast.Lt | ast.LtE) else (right, left)
        pairs = product(self._spread(below, "max", scope), self._spread(above, "min", scope))
        return _total(Shortfall(gap_below(a, b), (*of_a, *of_b)) for (a, of_a), (b, of_b) in pairs)

    def _spread(self, node: ast.expr, extreme: str, scope: Bindings) -> list[tuple[Quantity, tuple[str, ...]]]:
        """A side's value with its label. For `min(list) >= 1`, every item, so that mending any of them is progress."""
        match node:
            case ast.Call(ast.Name(name), [items]) if name == extreme:
                if isinstance(series := self._value(items, scope), ListValue):
                    return [(as_quantity(one), series.labels[at : at + 1]) for at, one in enumerate(series.values)]
        return [(as_quantity(self._value(node, scope)), ())]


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
    """How one changed game did. Each goal or kept claim that fails adds from 1 to 2 to `miss`, the more if far off."""

    miss: float
    meets_goals: bool
    broken: list[str]
    culprits: list[str]
    is_sure: bool  # not where a limit stopped the test, or only sampled figures rejected the game
    is_unsettled: bool = False  # nothing fails, but sampling cannot settle a goal or a kept claim


class GoalTester:
    """A game's claims and goals, with `rating(NAME)`. `base` is the game that it is a change of, if any."""

    def __init__(
        self, game: Game, wanted: TuningGoals, effort: Effort, pool: Executor, base: Game | None = None
    ) -> None:
        self.game, self.ratings = game, GoalRatings(game, base or game, wanted.play, effort, pool)
        defined = read_plan(game).spec.defined_names
        functions = {} if RATING in defined else {RATING: self.ratings.rating}
        parts = (*ROUND_ROBIN_PARTS, *(part for part in SURVEY_PARTS if part not in defined))
        self.context = StudyContext(game, functions, parts)
        self.goals = {text: self._goal(text) for text in wanted.goals}
        expressions = [expression for goal in self.goals.values() for expression in goal.expressions]
        self.reads_ratings = bool(functions) and self.context.namespace.reaches(expressions, RATING)

    def _goal(self, text: str) -> Claim:
        place = FilePlace(f"--goal {text}")
        if text != BALANCED or text in self.context.claims:
            return self.context.goal(text, place)
        rows = "[w for w in weapons if rating(w).{}]".format
        figures = {"Too strong": rows("too_strong"), "Traps": rows("trap")}
        parse = partial(self.context.namespace.parse, place=place)
        return Claim(text, parse(BALANCED_TEST), figures={label: parse(one) for label, one in figures.items()})

    @property
    def rating_draws(self) -> tuple[DrawChance, ...]:
        return self.ratings.draws if self.reads_ratings else ()

    def failure(self, claim: Claim) -> Shortfall | None:
        """None if the claim holds. One that has no value in this game is as far from holding as can be."""
        try:
            if (truth := self.context.settle(claim)) is True:
                return None
            return shortfall(claim, self.context.evaluator)._replace(is_unsettled=isinstance(truth, Doubt))
        except (ForbiddenError, UndefinedError):
            return Shortfall(inf)

    def try_goals(self) -> CandidateTrial:
        failed = {text: failure for text, goal in self.goals.items() if (failure := self.failure(goal))}
        failures = list(failed.values())
        culprits = in_order(name for failure in failures for name in failure.culprits)
        is_sure = not failures or (not self.reads_ratings and self.any_exact(map(self.goals.__getitem__, failed)))
        is_unsettled = bool(failures) and all(failure.is_unsettled for failure in failures)
        return CandidateTrial(sum(map(_weight, failures)), not failures, [], culprits, is_sure, is_unsettled)

    def any_exact(self, claims: Iterable[Claim]) -> bool:
        return not all(map(self.context.is_sampled, claims))

    def broken(self, kept: tuple[str, ...]) -> Iterator[tuple[str, Shortfall]]:
        for name in kept:
            claim = self.context.claims[name]
            verdict = self.context.verdict(claim, figures=False)
            if verdict.unsettled or verdict.holds is False:
                yield name, shortfall(claim, self.context.evaluator)._replace(is_unsettled=verdict.unsettled)
            elif verdict.holds is None:
                yield name, Shortfall(inf)


def _weight(failure: Shortfall) -> float:
    return round(2 - 1 / (1 + failure.gap), 12)


def run_trial(job: tuple[Game, dict[str, TomlValue], TuningGoals]) -> CandidateTrial:
    """The work that is sent to other processes or machines."""
    game, changes, wanted = job
    try:
        with reporting(None):
            return _trial(with_changes(game, changes.items()), wanted, game)
    except QuintainError as error:
        # The goals were sound in the unchanged game, so these values make no game, or one that cannot be tested.
        return CandidateTrial(inf, False, [], [], not isinstance(error, LimitError))


def _trial(game: Game, wanted: TuningGoals, base: Game) -> CandidateTrial:
    tester = GoalTester(game, wanted, SCREENING, IN_PROCESS, base)
    trial = tester.try_goals()
    if trial.miss >= wanted.start and not trial.meets_goals:
        return trial
    if broken := dict(tester.broken(wanted.kept)):
        return trial._replace(
            miss=trial.miss + sum(map(_weight, broken.values())),
            broken=[*broken],
            is_sure=(trial.is_sure and not trial.meets_goals)
            or tester.any_exact(map(tester.context.claims.__getitem__, broken)),
            is_unsettled=(trial.meets_goals or trial.is_unsettled) and all(one.is_unsettled for one in broken.values()),
        )
    if trial.meets_goals and tester.reads_ratings and wanted.effort != SCREENING:
        return GoalTester(game, wanted, wanted.effort, IN_PROCESS, base).try_goals()
    return trial
