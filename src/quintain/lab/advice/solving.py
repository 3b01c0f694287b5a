"""Advice from a solved duel."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quintain.engine.cast import Cast
from quintain.engine.duels.board import make_board
from quintain.engine.duels.course import follow
from quintain.engine.duels.listing import list_duel
from quintain.engine.duels.values import Array, Values
from quintain.engine.odds import Budget
from quintain.engine.positions import Edge
from quintain.lab.advice.thumbs import MOST_RULES, Thumb, readings_apart_from_health, taken, tests_over
from quintain.language.program import Choose, Signal
from quintain.work.progress import task

_LEAST_GAIN, _LEAST_SHARE = 1e-4, 0.01
_SECOND_TEST_MUST_ADD = 1.1


class Moment(NamedTuple):
    """A choice as it comes up: its options with the usual one first, and what a pin could read."""

    choice: str
    options: tuple[int, ...]
    readings: dict[str, int]


class NextMove(NamedTuple):
    moment: Moment
    scores: list[float]
    chance: float  # that the duel comes to this by the likeliest way


class _Trial(NamedTuple):
    thumbs: tuple[Thumb, ...]
    score: float
    visits: dict[int, Array]


class Solved:
    """A duel in which side A plays its best."""

    def __init__(self, cast: Cast, budget: Budget) -> None:
        self.cast = cast
        with task("Listing positions") as advance:
            self.listing = list_duel(cast, budget, advance, readings_apart_from_health(cast.game))
            self.board = make_board(self.listing)
        with task("Finding best play") as advance:
            self.values = Values(self.board, cast.terms.rounds, advance)
        self.values.look_ahead(cast.terms.rounds)
        self.best_score = float(self.values.scores[self.board.start, -1, -1])
        self._moments: dict[int, Moment] = {}

    def moment(self, position: int) -> Moment:
        if position not in self._moments:
            positions = self.listing.positions
            pause, options = positions.pauses[position], tuple(edge[0] for edge in positions.edges[position])
            assert isinstance(pause.step, Choose)
            self._moments[position] = Moment(pause.step.choice, options, pause.readings(positions.asked[position]))
        return self._moments[position]

    def next_move(self) -> NextMove | None:
        """The first choice that comes up; where dice come first, the one at the end of the likeliest way."""
        positions, (a, b) = self.listing.positions, self.board.healths
        waiting, seen = [(-1.0, 0, self.cast.terms.rounds, a, b)], set()
        while waiting:
            cost, position, to_go, *healths = heapq.heappop(waiting)
            if position in seen:
                continue
            seen.add(position)
            pause, edges = positions.pauses[position], positions.edges[position]
            if isinstance(pause.step, Choose):
                self.values.look_ahead(to_go)
                scores = self.values.of_ports(self._ports(position))[:, healths[0] - 1, healths[1] - 1]
                return NextMove(self.moment(position), scores.tolist(), -cost)
            if isinstance(pause.step, Signal) and pause.step.name == "hurt":
                who, amount, _ = pause.inputs(positions.asked[position])
                healths[who] -= amount
            to_go -= isinstance(pause.step, Signal) and pause.step.name == "round"
            total = sum(edge[1] for edge in edges)
            for _, weight, _, reached in edges if min(healths) > 0 and to_go >= 0 else ():
                heapq.heappush(waiting, (cost * (weight / total), reached, to_go, healths[0], healths[1]))
        return None

    def thumbs(self, tries: int) -> Iterator[tuple[tuple[Thumb, ...], float]]:
        """No rules, and then one more at a time, each time with their exact score. A new rule is tried first."""
        held = self._try(())
        worth_having = max(_LEAST_GAIN, _LEAST_SHARE * (self.best_score - held.score))
        yield held.thumbs, held.score
        with task("Finding rules of thumb", MOST_RULES * tries) as advance:
            while len(held.thumbs) < MOST_RULES and self.best_score - held.score > worth_having:
                best = held
                for thumb in self._promising(held)[:tries]:
                    best = max(best, self._try((thumb, *held.thumbs)), key=lambda trial: round(trial.score, 10))
                    advance(1)
                if best.score - held.score < worth_having:
                    return
                held = best
                yield held.thumbs, held.score

    def _ports(self, position: int) -> list[int]:
        first = self.board.first_ports[self.board.choices[position]]
        return list(range(first, first + len(self.listing.positions.edges[position])))

    def _try(self, thumbs: tuple[Thumb, ...]) -> _Trial:
        def decide(position: int) -> Edge:
            return self.listing.positions.edges[position][taken(thumbs, *self.moment(position))]

        board = make_board(self.listing, decide)
        course = follow(board, self.cast.terms.rounds, count_visits=True)
        assert course.visits is not None
        return _Trial(thumbs, course.score, {position: course.visits[node] for position, node in board.choices.items()})

    def _promising(self, held: _Trial) -> list[Thumb]:
        """New rules, by a first estimate of their gain: each use counts as if it were the only one in the duel."""
        fixed = np.zeros(len(self.board.first_ports), dtype=np.intp)
        for node, position in {node: position for position, node in self.board.choices.items()}.items():
            fixed[node] = taken(held.thumbs, *self.moment(position))
        values = Values(self.board, self.cast.terms.rounds, fixed=fixed)
        scores = iter(values.of_ports([port for position in held.visits for port in self._ports(position)]))
        gains: dict[str, dict[tuple[tuple[str, int], ...], dict[int, float]]] = defaultdict(dict)
        for position, visits in held.visits.items():
            choice, options, readings = self.moment(position)
            worth = [float(np.vdot(visits, next(scores))) for _ in options]
            now = worth[taken(held.thumbs, choice, options, readings)]
            by_option = gains[choice].setdefault(tuple(readings.items()), defaultdict(float))
            for option, value in zip(options, worth, strict=True):
                by_option[option] += value - now
        rated = [pair for choice, by_readings in gains.items() for pair in self._best_conditions(choice, by_readings)]
        return [thumb for gain, thumb in sorted(rated, key=lambda pair: -round(pair[0], 10)) if gain > _LEAST_GAIN / 10]

    def _best_conditions(
        self, choice: str, gains: dict[tuple[tuple[str, int], ...], dict[int, float]]
    ) -> Iterator[tuple[float, Thumb]]:
        """For each option, the best rule with no test, and those with one and two if they are clearly better."""
        seen = [dict(readings) for readings in gains]
        tests = list(tests_over(self.cast.game, choice, seen))
        passes = np.array([[test.passes(readings) for readings in seen] for test in tests], dtype=float)
        for option in sorted({option for by_option in gains.values() for option in by_option}):
            gain = np.array([by_option.get(option, 0.0) for by_option in gains.values()])
            to_beat = float(gain.sum())
            yield to_beat, Thumb(choice, option)
            if tests:
                pairs = ((passes * gain) @ passes.T).round(12)
                one, two = int(pairs.diagonal().argmax()), divmod(int(pairs.argmax()), len(tests))
                for first, second in ((one, one), two):
                    if pairs[first, second] > max(0, to_beat) * _SECOND_TEST_MUST_ADD:
                        to_beat = float(pairs[first, second])
                        yield to_beat, Thumb(choice, option, tuple(dict.fromkeys((tests[first], tests[second]))))
