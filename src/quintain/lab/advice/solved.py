"""Advice from a solved duel: the best next move, and rules of thumb that are found one at a time and scored exactly.

What a new rule gains is the sum, over its uses, of how much better its option is than the present one, were the present
rules followed afterwards. That needs the visits under the new rule, so each guess is tried, to sharpen the next.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quintain.compiler.ir.program import AskChoice, EmitSignal
from quintain.lab.advice.policy import MOST_RULES, Policy, PolicyRule, all_but_each, tests_over, usable_readings
from quintain.runtime.interpreter import WorkLimits
from quintain.runtime.scenario import Scenario
from quintain.solvers.duels.graph import build_graph
from quintain.solvers.duels.listing import list_duel
from quintain.solvers.duels.native import FloatArray, IndexArray
from quintain.solvers.duels.outcome import propagate
from quintain.solvers.duels.search import START
from quintain.solvers.duels.values import DuelPlay, DuelValues
from quintain.work.progress import task

_LEAST_GAIN, _LEAST_SHARE = 1e-3, 0.01
_FURTHER_TEST_MUST_ADD = 1.1
_GUESSES, _MOST_STEPS = 3, 7

_GainsByReading = dict[tuple[tuple[str, int], ...], FloatArray]  # by what a pin could read, and then by both healths


class ChoicePoint(NamedTuple):
    """A choice as it comes up: its options with the usual one first, and what a pin could read.

    A reading that is a health kept out of the position is in `healths`, as an array over that side's axis.
    """

    choice: str
    options: tuple[int, ...]
    readings: dict[str, int]
    healths: dict[str, NDArray[np.int64]]


class NextMove(NamedTuple):
    """The first choice that side A meets, with the score of each option."""

    choice_point: ChoicePoint
    healths: dict[str, int]
    scores: list[float]
    chance: float  # that the duel comes to this by the likeliest way


class BestPlay:
    """A duel in which side A plays its best. `choice_points` are the questions that its choices can ask."""

    def __init__(self, scenario: Scenario, budget: WorkLimits) -> None:
        self.scenario = scenario
        with task("Listing positions") as advance:
            self.listing = list_duel(scenario, budget, advance, usable_readings(scenario), hears_messages=False)
            self.graph = graph = build_graph(self.listing, advance, keeps_all=True)
        with task("Finding best play") as advance:
            self.values = DuelValues(graph, scenario.options.rounds, advance)
        self.best_score = self.values.score
        self.healths_read: dict[str, dict[str, NDArray[np.int64]]] = {}
        # In the order of the nodes, as that of the questions depends on how threads shared the listing.
        asked = graph.nodes.tags[graph.choices].tolist()
        numbers = {question: number for number, question in enumerate(dict.fromkeys(asked))}
        self.choice_points = [self._choice_point(question) for question in numbers]
        self.point_numbers = np.zeros(len(graph.rows), np.int32)  # by node
        self.point_numbers[graph.choices] = [numbers[question] for question in asked]

    def _choice_point(self, question: int) -> ChoicePoint:
        questions = self.listing.search.questions
        pause, asked = questions.pause(question), questions.asked[question][1]
        assert pause and isinstance(pause.step, AskChoice)
        axes = np.ogrid[1 : self.graph.healths[0] + 1, 1 : self.graph.healths[1] + 1]
        healths = {name: axes[side] for name, side in self.listing.healths_read(pause.step).items()}
        readings = {name: value for name, value in pause.readings(asked).items() if name not in healths}
        self.healths_read[pause.step.choice] = healths
        return ChoicePoint(pause.step.choice, tuple(questions.answers(question)), readings, healths)

    def next_move(self) -> NextMove | None:
        """The first choice that comes up; where dice come first, the one at the end of the likeliest way."""
        search, (a, b), order = self.listing.search, self.listing.start, count()
        waiting, seen = [(-1.0, next(order), START, self.scenario.options.rounds, a, b)], set()
        while waiting:
            cost, _, position, to_go, *healths = heapq.heappop(waiting)
            if position in seen:
                continue
            seen.add(position)
            question = search.question(position)
            pause = search.questions.pause(question)
            if pause and isinstance(pause.step, AskChoice):
                self.values.look_ahead(to_go)
                node, cell = self.graph.renumbered[search.node(position)], self.graph.cell(healths[0], healths[1])
                scores = self.values.scores[self.option_rows(np.array([node]))[0], cell]
                read = {name: healths[side] for name, side in self.listing.healths_read(pause.step).items()}
                return NextMove(self.choice_points[self.point_numbers[node]], read, scores.tolist(), -cost)
            if pause and isinstance(pause.step, EmitSignal) and pause.step.name in ("hurt", "heal"):
                who, amount, most = pause.operands(search.questions.asked[question][1])
                healed = max(healths[who], min(most, healths[who] + amount))
                healths[who] = healed if pause.step.name == "heal" else healths[who] - amount
            to_go -= bool(pause and pause.starts_round)
            edges = zip(search.questions.chances(question), search.reached(position), strict=True)
            for chance, reached in edges if min(healths) > 0 and to_go >= 0 else ():
                heapq.heappush(waiting, (cost * chance, next(order), reached, to_go, healths[0], healths[1]))
        return None

    def draw(self) -> float:
        return propagate(self.graph, self.scenario.options.rounds, self.values).draw

    def option_rows(self, nodes: NDArray[np.intp]) -> IndexArray:
        """For some nodes of one choice point, the row that each option leads to."""
        options = len(self.choice_points[self.point_numbers[nodes[0]]].options)
        return np.asarray(self.graph.nodes.children[self.graph.nodes.first_term[nodes, None] + np.arange(options)])

    def play_by(self, rules: Sequence[PolicyRule]) -> DuelPlay:
        graph = self.graph
        picks = np.zeros((len(self.choice_points), graph.stride), np.int16)
        for row, choice_point in zip(picks, self.choice_points, strict=True):
            row[: graph.cells].reshape(graph.healths)[:] = _taken(rules, choice_point)
        return DuelPlay(self.point_numbers, picks)


class _PolicyTrial(NamedTuple):
    rules: tuple[PolicyRule, ...]
    score: float
    visited: NDArray[np.intp]  # the choice nodes that it comes to
    visits: FloatArray  # by those, and by cell
    draw: float


def exact_policy(best_play: BestPlay, tries: int, read_health: bool) -> Policy:
    """Rules of thumb for a solved duel. A new rule comes before the older ones, and any that it makes needless go."""
    held = usual = _try(best_play, ())
    without: list[_PolicyTrial] = []
    worth_having = max(_LEAST_GAIN, _LEAST_SHARE * (best_play.best_score - usual.score))

    def worth(trial: _PolicyTrial) -> float:
        """Each rule, and each test, is something to remember, and must earn its place."""
        burden = sum(1 + len(rule.tests) / 2 for rule in trial.rules)
        return round(trial.score - burden * worth_having, 10)

    def improved(held: _PolicyTrial, values: DuelValues) -> _PolicyTrial:
        return max([held, *_PolicyRuleSearch(best_play, held, values, read_health).trials(tries)], key=worth)

    with task("Finding rules of thumb", _MOST_STEPS) as advance:
        for _ in range(_MOST_STEPS):
            if len(held.rules) == MOST_RULES or best_play.best_score - held.score < worth_having:
                break
            best = improved(held, _values_under(best_play, held))
            if best is held:
                # Some options pay only when they are kept up, which shows in the values of best play.
                best_play.values.look_ahead(best_play.scenario.options.rounds)
                best = improved(held, best_play.values)
            if best is held:
                break
            while best is not held:
                held, without = best, [_try(best_play, fewer) for fewer in all_but_each(best.rules)]
                best = max([held, *without], key=worth)
            advance(1)
    return Policy(held.rules, usual.score, held.score, [trial.score for trial in without], (usual.draw, held.draw))


def _taken(rules: Sequence[PolicyRule], choice_point: ChoicePoint) -> Any:
    """The place among the options of the one that these rules take: one number, or one for each pair of healths."""
    place: Any = 0
    for rule in reversed(rules):
        if rule.choice == choice_point.choice and rule.option in choice_point.options:
            passes: Any = True
            for test in rule.tests:
                passes = passes & test.passes(choice_point.readings | choice_point.healths)
            place = place + passes * (choice_point.options.index(rule.option) - place)
    return place


def _try(best_play: BestPlay, rules: tuple[PolicyRule, ...]) -> _PolicyTrial:
    graph = best_play.graph
    outcome = propagate(graph, best_play.scenario.options.rounds, best_play.play_by(rules), count_visits=True)
    return _PolicyTrial(rules, outcome.score, outcome.visited, outcome.visits, outcome.draw)


def _values_under(best_play: BestPlay, held: _PolicyTrial) -> DuelValues:
    return DuelValues(best_play.graph, best_play.scenario.options.rounds, fixed=best_play.play_by(held.rules))


class _PolicyRuleSearch(NamedTuple):
    """Looks for one more rule to put before those of the policy that is `held`."""

    best_play: BestPlay
    held: _PolicyTrial
    values: DuelValues
    read_health: bool

    def trials(self, tries: int) -> Iterator[_PolicyTrial]:
        """The most promising options, each under a few conditions."""
        first = self._gains(self.held)
        promise = {pin: round(sum(gain.clip(0).sum() for gain in gains.values()), 10) for pin, gains in first.items()}
        promising = sorted((pin for pin in first if promise[pin] > _LEAST_GAIN / 10), key=lambda pin: -promise[pin])
        for pin in promising[:tries]:
            tried: dict[PolicyRule, _PolicyTrial] = {}
            gains = first[pin]
            for _ in range(_GUESSES):
                rule = next((one for one in self._conditions(PolicyRule(*pin), gains) if one not in tried), None)
                if rule is None:
                    break
                tried[rule] = _try(self.best_play, (rule, *self.held.rules))
                gains = self._gains(tried[rule], pin[0]).get(pin, gains)
            yield from tried.values()

    def _gains(self, trial: _PolicyTrial, only_choice: str = "") -> dict[tuple[str, int], _GainsByReading]:
        best_play = self.best_play
        numbers = best_play.point_numbers[trial.visited]
        order = np.argsort(numbers, kind="stable")
        gains: dict[tuple[str, int], _GainsByReading] = defaultdict(dict)
        for members in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else ():
            choice_point = best_play.choice_points[numbers[members[0]]]
            if only_choice not in ("", choice_point.choice):
                continue
            scores = self.values.scores[best_play.option_rows(trial.visited[members])]
            own = (scores * trial.visits[members, None]).sum(axis=0).reshape(-1, *best_play.graph.healths)
            place = _taken(self.held.rules, choice_point)
            now = own[place] if isinstance(place, int) else np.take_along_axis(own, place[None], axis=0)
            circumstances = tuple(choice_point.readings.items())
            for option, gain in zip(choice_point.options, own - now, strict=True):
                by_readings = gains[choice_point.choice, option]
                by_readings[circumstances] = by_readings.get(circumstances, 0) + gain
        return gains

    def _conditions(self, plain: PolicyRule, gains: _GainsByReading) -> list[PolicyRule]:
        """The rule with no test, with its best one and with its best two, the most promising first."""
        game, size = self.best_play.scenario.game, self.best_play.graph.healths
        seen, gain = [dict(readings) for readings in gains], np.array([one.ravel() for one in gains.values()])
        healths = self.best_play.healths_read[plain.choice] if self.read_health else {}
        on_rest = list(tests_over(game, plain.choice, {name: [one[name] for one in seen] for name in seen[0]}))
        on_health = list(tests_over(game, plain.choice, {k: axis.ravel().tolist() for k, axis in healths.items()}))
        rated = {plain: float(gain.sum())}
        if tests := on_rest + on_health:
            rest = np.array([[test.passes(one) for one in seen] for test in on_rest], float).reshape(-1, len(seen))
            passing = [np.broadcast_to(test.passes(healths), size) for test in on_health]
            health = np.array(passing, float).reshape(-1, gain.shape[1])
            mixed = rest @ gain @ health.T
            both_rest, both_health = rest * gain.sum(1) @ rest.T, health * gain.sum(0) @ health.T
            pairs = np.block([[both_rest, mixed], [mixed.T, both_health]]).round(12)
            one = int(pairs.diagonal().argmax())
            for first, second in ((one, one), divmod(int(pairs.argmax()), len(tests))):
                chosen = tuple(dict.fromkeys((tests[first], tests[second])))
                rated[plain._replace(tests=chosen)] = pairs[first, second] / _FURTHER_TEST_MUST_ADD ** len(chosen)
        return sorted((rule for rule in rated if rated[rule] > 0), key=lambda rule: -rated[rule])
