"""Finds rules of thumb in a solved duel, one at a time. Every rule that is kept has been scored exactly.

What a new rule gains is the sum, over its uses, of how much better its option is than the present one, were the present
rules followed afterwards. That needs the visits under the new rule, so each guess is tried, to sharpen the next.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from quintain.lab.advice.best_play import BestPlay, ChoicePoint
from quintain.lab.advice.policy import MOST_RULES, Policy, PolicyRule, all_but_each, tests_over
from quintain.solvers.duels.graph import build_graph
from quintain.solvers.duels.outcome import propagate
from quintain.solvers.duels.values import DuelValues, FloatArray, fixed_ports
from quintain.solvers.positions import PositionEdge
from quintain.work.progress import task

_LEAST_GAIN, _LEAST_SHARE = 1e-3, 0.01
_FURTHER_TEST_MUST_ADD = 1.1
_GUESSES, _MOST_STEPS = 3, 7

_GainsByReading = dict[tuple[tuple[str, int], ...], FloatArray]  # by what a pin could read, and then by both healths


class _PolicyTrial(NamedTuple):
    rules: tuple[PolicyRule, ...]
    score: float
    visits: dict[int, FloatArray]  # by position


def exact_policy(solved: BestPlay, tries: int, read_health: bool) -> Policy:
    """A new rule comes before the older ones, and any that it makes needless are dropped."""
    held = usual = _try(solved, ())
    without: list[_PolicyTrial] = []
    worth_having = max(_LEAST_GAIN, _LEAST_SHARE * (solved.best_score - usual.score))

    def worth(trial: _PolicyTrial) -> float:
        """Each rule, and each test, is something to remember, and must earn its place."""
        burden = sum(1 + len(rule.tests) / 2 for rule in trial.rules)
        return round(trial.score - burden * worth_having, 10)

    with task("Finding rules of thumb", _MOST_STEPS) as advance:
        for _ in range(_MOST_STEPS):
            if len(held.rules) == MOST_RULES or solved.best_score - held.score < worth_having:
                break
            best = max(
                [held, *_RuleSearch(solved, held, _values_under(solved, held), read_health).trials(tries)], key=worth
            )
            if best is held:
                # Some options pay only when they are kept up, which shows in the values of best play.
                solved.values.look_ahead(solved.scenario.options.rounds)
                best = max([held, *_RuleSearch(solved, held, solved.values, read_health).trials(tries)], key=worth)
            if best is held:
                break
            while best is not held:
                held, without = best, [_try(solved, fewer) for fewer in all_but_each(best.rules)]
                best = max([held, *without], key=worth)
            advance(1)
    return Policy(held.rules, usual.score, held.score, [trial.score for trial in without])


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


def _try(solved: BestPlay, rules: tuple[PolicyRule, ...]) -> _PolicyTrial:
    places = {}

    def decide(position: int) -> list[PositionEdge]:
        edges, place = solved.listing.positions.edges[position], _taken(rules, solved.choice_point(position))
        if isinstance(place, int):
            return [edges[place]]
        used, among_used = np.unique(place, return_inverse=True)
        places[position] = among_used.reshape(place.shape)
        return [edges[one] for one in used]

    graph = build_graph(solved.listing, decide)
    chosen = fixed_ports(graph, {graph.choices[position]: place for position, place in places.items()})
    outcome = propagate(graph, solved.scenario.options.rounds, chosen, count_visits=True)
    assert outcome.visits is not None
    return _PolicyTrial(
        rules, outcome.score, {position: outcome.visits[node] for position, node in graph.choices.items()}
    )


def _values_under(solved: BestPlay, held: _PolicyTrial) -> DuelValues:
    positions = {node: position for position, node in solved.graph.choices.items()}
    places = {node: _taken(held.rules, solved.choice_point(position)) for node, position in positions.items()}
    return DuelValues(solved.graph, solved.scenario.options.rounds, fixed=fixed_ports(solved.graph, places))


class _RuleSearch(NamedTuple):
    solved: BestPlay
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
                tried[rule] = _try(self.solved, (rule, *self.held.rules))
                gains = self._gains(tried[rule], pin[0]).get(pin, gains)
            yield from tried.values()

    def _gains(self, trial: _PolicyTrial, only_choice: str = "") -> dict[tuple[str, int], _GainsByReading]:
        solved = self.solved
        visited = [position for position in trial.visits if only_choice in ("", solved.choice_point(position).choice)]
        scores = self.values.of_ports([port for position in visited for port in solved.ports(position)])
        gains: dict[tuple[str, int], _GainsByReading] = defaultdict(dict)
        for position in visited:
            choice_point = solved.choice_point(position)
            own, scores = scores[: len(choice_point.options)], scores[len(choice_point.options) :]
            place = _taken(self.held.rules, choice_point)
            now = own[place] if isinstance(place, int) else np.take_along_axis(own, place[None], axis=0)
            circumstances = tuple(choice_point.readings.items())
            for option, gain in zip(choice_point.options, (own - now) * trial.visits[position], strict=True):
                by_readings = gains[choice_point.choice, option]
                by_readings[circumstances] = by_readings.get(circumstances, 0) + gain
        return gains

    def _conditions(self, plain: PolicyRule, gains: _GainsByReading) -> list[PolicyRule]:
        """The rule with no test, with its best one and with its best two, the most promising first."""
        game, size = self.solved.scenario.game, self.solved.graph.healths
        seen, gain = [dict(readings) for readings in gains], np.array([one.ravel() for one in gains.values()])
        healths = self.solved.healths_read[plain.choice] if self.read_health else {}
        on_rest = list(tests_over(game, plain.choice, {name: [one[name] for one in seen] for name in seen[0]}))
        on_health = list(
            tests_over(game, plain.choice, {name: axis.ravel().tolist() for name, axis in healths.items()})
        )
        rated = {plain: float(gain.sum())}
        if tests := on_rest + on_health:
            rest = np.array([[test.passes(one) for one in seen] for test in on_rest], float).reshape(-1, len(seen))
            health = np.array([np.broadcast_to(t.passes(healths), size) for t in on_health], float).reshape(
                -1, gain.shape[1]
            )
            mixed = rest @ gain @ health.T
            pairs = np.block([[rest * gain.sum(1) @ rest.T, mixed], [mixed.T, health * gain.sum(0) @ health.T]]).round(
                12
            )
            one = int(pairs.diagonal().argmax())
            for first, second in ((one, one), divmod(int(pairs.argmax()), len(tests))):
                chosen = tuple(dict.fromkeys((tests[first], tests[second])))
                rated[plain._replace(tests=chosen)] = pairs[first, second] / _FURTHER_TEST_MUST_ADD ** len(chosen)
        return sorted((rule for rule in rated if rated[rule] > 0), key=lambda rule: -rated[rule])
