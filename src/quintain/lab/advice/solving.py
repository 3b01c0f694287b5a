"""A duel solved for advice, and the best next move in it."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quintain.engine.budget import Budget
from quintain.engine.cast import Cast
from quintain.engine.duels.board import make_board
from quintain.engine.duels.listing import list_duel
from quintain.engine.duels.values import Values
from quintain.lab.advice.thumbs import usable_readings
from quintain.language.program import Choose, Signal
from quintain.work.progress import task


class Moment(NamedTuple):
    """A choice as it comes up: its options with the usual one first, and what a pin could read.

    A reading that is a health kept out of the position is in `healths`, as an array over that side's axis.
    """

    choice: str
    options: tuple[int, ...]
    readings: dict[str, int]
    healths: dict[str, NDArray[np.int64]]


class NextMove(NamedTuple):
    moment: Moment
    healths: dict[str, int]
    scores: list[float]
    chance: float  # that the duel comes to this by the likeliest way


class Solved:
    """A duel in which side A plays its best."""

    def __init__(self, cast: Cast, budget: Budget) -> None:
        self.cast = cast
        with task("Listing positions") as advance:
            self.listing = list_duel(cast, budget, advance, usable_readings(cast))
            self.board = make_board(self.listing)
        with task("Finding best play") as advance:
            self.values = Values(self.board, cast.terms.rounds, advance)
        self.values.look_ahead(cast.terms.rounds)
        self.best_score = float(self.values.scores[self.board.start, -1, -1])
        self.healths_read: dict[str, dict[str, NDArray[np.int64]]] = {}
        self._moments: dict[int, Moment] = {}

    def moment(self, position: int) -> Moment:
        if position not in self._moments:
            positions = self.listing.positions
            pause, options = positions.pauses[position], tuple(edge[0] for edge in positions.edges[position])
            assert isinstance(pause.step, Choose)
            axes = np.ogrid[1 : self.board.healths[0] + 1, 1 : self.board.healths[1] + 1]
            healths = {name: axes[side] for name, side in self.listing.healths_read(pause.step).items()}
            readings = {k: v for k, v in pause.readings(positions.asked[position]).items() if k not in healths}
            self.healths_read[pause.step.choice] = healths
            self._moments[position] = Moment(pause.step.choice, options, readings, healths)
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
                scores = self.values.of_ports(self.ports(position))[:, healths[0] - 1, healths[1] - 1]
                read = {name: healths[side] for name, side in self.listing.healths_read(pause.step).items()}
                return NextMove(self.moment(position), read, scores.tolist(), -cost)
            if isinstance(pause.step, Signal) and pause.step.name == "hurt":
                who, amount, _ = pause.inputs(positions.asked[position])
                healths[who] -= amount
            to_go -= pause.starts_round
            total = sum(edge[1] for edge in edges)
            for _, weight, _, reached in edges if min(healths) > 0 and to_go >= 0 else ():
                heapq.heappush(waiting, (cost * (weight / total), reached, to_go, healths[0], healths[1]))
        return None

    def ports(self, position: int) -> list[int]:
        first = self.board.first_ports[self.board.choices[position]]
        return list(range(first, first + len(self.listing.positions.edges[position])))
