"""How a duel goes: its chance, followed forward one round at a time."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from quintain import limits
from quintain.solvers.duels.graph import DuelGraph, endless_loop
from quintain.solvers.duels.loops import forward as loops
from quintain.solvers.duels.native import LOOPS, FloatArray, ThreadTeam, no_progress
from quintain.solvers.duels.stages import MOST_PASSES, SweepStage, expect_sweeps, plan_sweep, row_pool
from quintain.solvers.duels.values import DuelPlay, DuelValues
from quintain.solvers.positions import ProgressCallback
from quintain.solvers.scores import score_of

_NEGLIGIBLE = 1e-12
_LEFT_IN_A_CYCLE = 1e-17


@dataclass(frozen=True)
class DuelOutcome:
    """How a duel ends, and when. `ends[r]` is the chance that it ends in round r + 1, by a fall."""

    wins: tuple[float, float]
    draw: float
    unfinished: float  # the part of `draw` that comes of the limit on rounds; in the rest, both sides fall
    health: tuple[float | None, float | None]  # each side's mean health when it wins
    ends: tuple[float, ...]
    visited: NDArray[np.intp]  # if visits were counted, the choice nodes that are come to
    visits: FloatArray  # how often, by cell

    @property
    def score(self) -> float:
        return score_of(self.wins[0], self.draw)

    def mean_rounds(self, a_draw_lasts: float) -> float:
        return sum(number * chance for number, chance in enumerate(self.ends, 1)) + self.unfinished * a_draw_lasts


def propagate(
    graph: DuelGraph,
    rounds: int,
    play: DuelValues | DuelPlay | None = None,
    count_visits: bool = False,
    advance: ProgressCallback | None = None,
) -> DuelOutcome:
    """Follows a duel's chance forward. `play` settles its choices: as the best by these values, or as picked."""
    advance = advance or no_progress
    if not graph.can_end:
        return DuelOutcome((0.0, 0.0), 1.0, 1.0, (None, None), (0.0,), np.empty(0, np.intp), np.empty((0, graph.cells)))
    assert play or not len(graph.choices)
    values, chosen = (play, DuelPlay.none()) if isinstance(play, DuelValues) else (None, play or DuelPlay.none())
    graph.check_room(graph.row_count + len(graph.onward) + 2 * loops.END_ROWS + count_visits * len(graph.choices))
    expect_sweeps(graph, rounds, advance)
    chosen_for, ends, going = None, [], 1.0
    with ThreadTeam(graph.budget.threads) as team:
        propagation = _Propagation(graph, count_visits, team, advance)
        # Round 0 is what comes before the first: initiative.
        for number in range(rounds + 1):
            to_go = rounds - number
            # Picks made for more rounds to go serve for as long as that cannot cost anything that would show.
            if values and (chosen_for is None or going * values.drift(to_go, chosen_for) > _NEGLIGIBLE / rounds):
                chosen, chosen_for = values.best_play(to_go), to_go
            ended, going = propagation.one_round(chosen)
            ends.append(ended)
            advance(1)
            if going < _NEGLIGIBLE:
                going = 0.0
                break
    a, b, both_fall = propagation.ended[: loops.TAGGED_HEALTH].sum(axis=1).tolist()
    health = (propagation.health_won(0) / a if a else None, propagation.health_won(1) / b if b else None)
    wins, by_round = (min(1.0, a), min(1.0, b)), (sum(ends[:2]), *ends[2:])
    visited = np.flatnonzero(propagation.is_visited)
    visits = graph.choices[visited], propagation.visits[visited, : graph.cells]
    return DuelOutcome(wins, min(1.0, going + both_fall), min(1.0, going), health, by_round, *visits)


def is_brief(values: DuelValues, rounds: int, draws: float, length: float) -> bool:
    """Whether best play surely has a chance of a draw under `draws`, and a mean of rounds under `length`.

    This follows the duel only until it can tell, and counts all that is still going on as a draw at the limit.
    """
    play, holds_for = values.settled_play(rounds)
    with ThreadTeam(values.graph.budget.threads) as team:
        propagation, lasted = _Propagation(values.graph, False, team, no_progress), 0.0
        for number in range(holds_for):
            _, going = propagation.one_round(play)
            both_fell = propagation.ended[loops.TAGGED_HEALTH - 1].sum()
            if going + both_fell < draws and lasted + going * (rounds - number) < length:
                return True
            if (lasted := lasted + going) >= length:
                break
    return False


class _Propagation:
    def __init__(self, graph: DuelGraph, count_visits: bool, team: ThreadTeam, advance: ProgressCallback) -> None:
        self.graph, self._team, self._advance = graph, team, advance
        self.ended = np.zeros((loops.END_ROWS, graph.stride))
        self.visits = np.zeros((len(graph.choices) if count_visits else 0, graph.stride))
        self.is_visited = np.zeros(len(self.visits), np.uint8)
        self._pool, self._chances = row_pool(graph)
        self._reached = np.zeros(graph.row_count, np.uint8)
        self._ending = np.zeros_like(self.ended)
        self._chances[graph.start, graph.cell(*graph.start_healths)] = self._reached[graph.start] = 1
        self._stages = plan_sweep(graph, team, may_split_nodes=False)
        visits = int(count_visits), graph.choice_numbers, self.visits.ravel(), self.is_visited
        self._flow = loops.ChanceFlow(self._reached, self._ending.ravel(), *visits)

    def health_won(self, side: int) -> float:
        """The sum, over the ways in which that side wins, of the chance times the health that it has left."""
        if not self.graph.is_factored[side]:
            return float(self.ended[loops.TAGGED_HEALTH + side].sum())
        by_health = self.ended[side, : self.graph.cells].reshape(self.graph.healths).sum(axis=1 - side)
        return float((by_health * np.arange(1, len(by_health) + 1)).sum())

    def one_round(self, chosen: DuelPlay) -> tuple[float, float]:
        """Returns the chance that the duel ends in it, and that it goes on."""
        graph, chances, reached = self.graph, self._chances, self._reached
        loop = loops.sweep_forward if graph.stride > 1 else loops.sweep_forward_one_cell
        sweep = LOOPS.bind(loop, graph.nodes.table, self._pool, chosen.table, self._flow)

        def work(stage: SweepStage) -> None:
            for parts in reversed(stage.steps):
                if len(parts) == 1:
                    sweep(loops.PASS_ON | loops.EMPTY, *parts[0])
                else:
                    self._team.run([partial(sweep, loops.PASS_ON, *part) for part in parts])
                    first, stop, count = parts[0].first, parts[0].stop, len(parts)
                    cuts = [first + (stop - first) * part // count for part in range(count + 1)]
                    self._team.run(
                        [partial(sweep, loops.EMPTY, *cuts[n : n + 2], 0, graph.stride) for n in range(count)]
                    )
                self._advance(0)

        for stage in reversed(self._stages):
            work(stage)
            if stage.is_cyclic:
                rows, left = graph.rows[stage.nodes], 1.0
                for number in range(MOST_PASSES):
                    before, left = left, float(chances[rows].sum())
                    if left <= _LEFT_IN_A_CYCLE or (number > limits.LOOP_TURNS and left > before - _LEFT_IN_A_CYCLE):
                        break
                    work(stage)
                if left > _NEGLIGIBLE:
                    raise endless_loop(
                        graph.questions, graph.nodes.tags[stage.nodes][chances[rows].any(axis=1)].tolist()
                    )
                chances[rows] = reached[rows] = 0

        count = len(graph.onward)
        going_on = chances[:count].copy()
        chances[:count] = reached[:count] = 0
        LOOPS.run(loops.start_round, self._pool, self._flow, graph.onward, going_on.ravel(), count)
        ended = float(self._ending[: loops.TAGGED_HEALTH].sum())
        self.ended += self._ending
        self._ending[:] = 0
        return ended, float(going_on.sum())
