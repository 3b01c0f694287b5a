"""A duel solved for advice, and the best next move in it."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quintain.compiler.ir.program import AskChoice, EmitSignal
from quintain.lab.advice.policy import usable_readings
from quintain.runtime.interpreter import WorkLimits
from quintain.runtime.scenario import Scenario
from quintain.solvers.duels.graph import build_graph
from quintain.solvers.duels.listing import list_duel
from quintain.solvers.duels.values import DuelValues
from quintain.work.progress import task


class ChoicePoint(NamedTuple):
    """A choice as it comes up: its options with the usual one first, and what a pin could read.

    A reading that is a health kept out of the position is in `healths`, as an array over that side's axis.
    """

    choice: str
    options: tuple[int, ...]
    readings: dict[str, int]
    healths: dict[str, NDArray[np.int64]]


class NextMove(NamedTuple):
    choice_point: ChoicePoint
    healths: dict[str, int]
    scores: list[float]
    chance: float  # that the duel comes to this by the likeliest way


class BestPlay:
    """A duel in which side A plays its best."""

    def __init__(self, scenario: Scenario, budget: WorkLimits) -> None:
        self.scenario = scenario
        with task("Listing positions") as advance:
            self.listing = list_duel(scenario, budget, advance, usable_readings(scenario))
            self.graph = build_graph(self.listing)
        with task("Finding best play") as advance:
            self.values = DuelValues(self.graph, scenario.options.rounds, advance)
        self.values.look_ahead(scenario.options.rounds)
        self.best_score = float(self.values.scores[self.graph.start, -1, -1])
        self.healths_read: dict[str, dict[str, NDArray[np.int64]]] = {}
        self._choice_points: dict[int, ChoicePoint] = {}

    def choice_point(self, position: int) -> ChoicePoint:
        if position not in self._choice_points:
            positions = self.listing.positions
            pause, options = positions.pauses[position], tuple(edge[0] for edge in positions.edges[position])
            assert isinstance(pause.step, AskChoice)
            axes = np.ogrid[1 : self.graph.healths[0] + 1, 1 : self.graph.healths[1] + 1]
            healths = {name: axes[side] for name, side in self.listing.healths_read(pause.step).items()}
            readings = {k: v for k, v in pause.readings(positions.asked[position]).items() if k not in healths}
            self.healths_read[pause.step.choice] = healths
            self._choice_points[position] = ChoicePoint(pause.step.choice, options, readings, healths)
        return self._choice_points[position]

    def next_move(self) -> NextMove | None:
        """The first choice that comes up; where dice come first, the one at the end of the likeliest way."""
        positions, (a, b) = self.listing.positions, self.graph.healths
        waiting, seen = [(-1.0, 0, self.scenario.options.rounds, a, b)], set()
        while waiting:
            cost, position, to_go, *healths = heapq.heappop(waiting)
            if position in seen:
                continue
            seen.add(position)
            pause, edges = positions.pauses[position], positions.edges[position]
            if isinstance(pause.step, AskChoice):
                self.values.look_ahead(to_go)
                scores = self.values.of_ports(self.ports(position))[:, healths[0] - 1, healths[1] - 1]
                read = {name: healths[side] for name, side in self.listing.healths_read(pause.step).items()}
                return NextMove(self.choice_point(position), read, scores.tolist(), -cost)
            if isinstance(pause.step, EmitSignal) and pause.step.name == "hurt":
                who, amount, _ = pause.operands(positions.asked[position])
                healths[who] -= amount
            to_go -= pause.starts_round
            total = sum(edge[1] for edge in edges)
            for _, weight, _, reached in edges if min(healths) > 0 and to_go >= 0 else ():
                heapq.heappush(waiting, (cost * (weight / total), reached, to_go, healths[0], healths[1]))
        return None

    def ports(self, position: int) -> list[int]:
        first = self.graph.first_ports[self.graph.choices[position]]
        return list(range(first, first + len(self.listing.positions.edges[position])))
