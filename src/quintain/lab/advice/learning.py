"""Finds rules of thumb in a solved duel, one at a time. Every rule that is kept has been scored exactly.

What a new rule gains is the sum, over its uses, of how much better its option is than the present one, were the present
rules followed afterwards. That needs the visits under the new rule, so each guess is tried, to sharpen the next.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from quintain.engine.duels.board import make_board
from quintain.engine.duels.course import follow
from quintain.engine.duels.values import Array, Values, fixed_picks
from quintain.engine.positions import Edge
from quintain.lab.advice.solving import Moment, Solved
from quintain.lab.advice.thumbs import MOST_RULES, Learnt, Thumb, all_but_each, tests_over
from quintain.work.progress import task

_LEAST_GAIN, _LEAST_SHARE = 1e-3, 0.01
_FURTHER_TEST_MUST_ADD = 1.1
_GUESSES, _MOST_STEPS = 3, 7

_Gains = dict[tuple[tuple[str, int], ...], Array]  # by what a pin could read, and then by both healths


class _Trial(NamedTuple):
    thumbs: tuple[Thumb, ...]
    score: float
    visits: dict[int, Array]  # by position


def learn_thumbs(solved: Solved, tries: int, read_health: bool) -> Learnt:
    """A new rule comes before the older ones, and any that it makes needless are dropped."""
    held = usual = _try(solved, ())
    without: list[_Trial] = []
    worth_having = max(_LEAST_GAIN, _LEAST_SHARE * (solved.best_score - usual.score))

    def worth(trial: _Trial) -> float:
        """Each rule, and each test, is something to remember, and must earn its place."""
        burden = sum(1 + len(thumb.tests) / 2 for thumb in trial.thumbs)
        return round(trial.score - burden * worth_having, 10)

    with task("Finding rules of thumb", _MOST_STEPS) as advance:
        for _ in range(_MOST_STEPS):
            if len(held.thumbs) == MOST_RULES or solved.best_score - held.score < worth_having:
                break
            best = max([held, *_Step(solved, held, _values_under(solved, held), read_health).trials(tries)], key=worth)
            if best is held:
                # Some options pay only when they are kept up, which shows in the values of best play.
                solved.values.look_ahead(solved.cast.terms.rounds)
                best = max([held, *_Step(solved, held, solved.values, read_health).trials(tries)], key=worth)
            if best is held:
                break
            while best is not held:
                held, without = best, [_try(solved, fewer) for fewer in all_but_each(best.thumbs)]
                best = max([held, *without], key=worth)
            advance(1)
    return Learnt(held.thumbs, usual.score, held.score, [trial.score for trial in without])


def _taken(thumbs: Sequence[Thumb], moment: Moment) -> Any:
    """The place among the options of the one that these rules take: one number, or one for each pair of healths."""
    place: Any = 0
    for thumb in reversed(thumbs):
        if thumb.choice == moment.choice and thumb.option in moment.options:
            passes: Any = True
            for test in thumb.tests:
                passes = passes & test.passes(moment.readings | moment.healths)
            place = place + passes * (moment.options.index(thumb.option) - place)
    return place


def _try(solved: Solved, thumbs: tuple[Thumb, ...]) -> _Trial:
    places = {}

    def decide(position: int) -> list[Edge]:
        edges, place = solved.listing.positions.edges[position], _taken(thumbs, solved.moment(position))
        if isinstance(place, int):
            return [edges[place]]
        used, among_used = np.unique(place, return_inverse=True)
        places[position] = among_used.reshape(place.shape)
        return [edges[one] for one in used]

    board = make_board(solved.listing, decide)
    picks = fixed_picks(board, {board.choices[position]: place for position, place in places.items()})
    course = follow(board, solved.cast.terms.rounds, picks, count_visits=True)
    assert course.visits is not None
    return _Trial(thumbs, course.score, {position: course.visits[node] for position, node in board.choices.items()})


def _values_under(solved: Solved, held: _Trial) -> Values:
    positions = {node: position for position, node in solved.board.choices.items()}
    places = {node: _taken(held.thumbs, solved.moment(position)) for node, position in positions.items()}
    return Values(solved.board, solved.cast.terms.rounds, fixed=fixed_picks(solved.board, places))


class _Step(NamedTuple):
    solved: Solved
    held: _Trial
    values: Values
    read_health: bool

    def trials(self, tries: int) -> Iterator[_Trial]:
        """The most promising options, each under a few conditions."""
        first = self._gains(self.held)
        promise = {pin: round(sum(gain.clip(0).sum() for gain in gains.values()), 10) for pin, gains in first.items()}
        promising = sorted((pin for pin in first if promise[pin] > _LEAST_GAIN / 10), key=lambda pin: -promise[pin])
        for pin in promising[:tries]:
            tried: dict[Thumb, _Trial] = {}
            gains = first[pin]
            for _ in range(_GUESSES):
                thumb = next((one for one in self._conditions(Thumb(*pin), gains) if one not in tried), None)
                if thumb is None:
                    break
                tried[thumb] = _try(self.solved, (thumb, *self.held.thumbs))
                gains = self._gains(tried[thumb], pin[0]).get(pin, gains)
            yield from tried.values()

    def _gains(self, trial: _Trial, only_choice: str = "") -> dict[tuple[str, int], _Gains]:
        solved = self.solved
        visited = [position for position in trial.visits if only_choice in ("", solved.moment(position).choice)]
        scores = self.values.of_ports([port for position in visited for port in solved.ports(position)])
        gains: dict[tuple[str, int], _Gains] = defaultdict(dict)
        for position in visited:
            moment = solved.moment(position)
            own, scores = scores[: len(moment.options)], scores[len(moment.options) :]
            place = _taken(self.held.thumbs, moment)
            now = own[place] if isinstance(place, int) else np.take_along_axis(own, place[None], axis=0)
            circumstances = tuple(moment.readings.items())
            for option, gain in zip(moment.options, (own - now) * trial.visits[position], strict=True):
                by_readings = gains[moment.choice, option]
                by_readings[circumstances] = by_readings.get(circumstances, 0) + gain
        return gains

    def _conditions(self, plain: Thumb, gains: _Gains) -> list[Thumb]:
        """The rule with no test, with its best one and with its best two, the most promising first."""
        game, size = self.solved.cast.game, self.solved.board.healths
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
        return sorted((thumb for thumb in rated if rated[thumb] > 0), key=lambda thumb: -rated[thumb])
