"""Best play: side A's score at every node, worked backward one round at a time."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quintain.solvers.duels.graph import DuelGraph
from quintain.solvers.duels.loops import backward as loops
from quintain.solvers.duels.loops.forward import END_ROWS
from quintain.solvers.duels.loops.rows import PickTable
from quintain.solvers.duels.native import LOOPS, FloatArray, IndexArray, ThreadTeam, no_progress, zeros
from quintain.solvers.duels.stages import MOST_PASSES, SweepStage, expect_sweeps, plan_sweep, row_pool
from quintain.solvers.positions import ProgressCallback

_SETTLED, _ROUGHLY_SETTLED = 2e-11, 1e-2
_CYCLE_SETTLED = 1e-15
_WORKING_COPIES = 3  # of the round nodes' rows


class DuelPlay(NamedTuple):
    """Which option is taken at each choice: its place among the node's terms is `picks[rows[node], cell]`."""

    rows: IndexArray
    picks: NDArray[np.int16]

    @classmethod
    def none(cls) -> "DuelPlay":
        return cls(np.empty(0, np.int32), np.empty(0, np.int16))

    @property
    def table(self) -> PickTable:
        return PickTable(self.rows, self.picks.ravel())


class DuelValues:
    """A duel solved by backward induction: `scores` holds side A's score by row and cell.

    With `fixed` play, they are the scores of that play, and only rough. With `score_only`, no more can be asked than
    `score`, which takes less memory.
    """

    def __init__(
        self,
        graph: DuelGraph,
        rounds: int,
        advance: ProgressCallback | None = None,
        fixed: DuelPlay | None = None,
        score_only: bool = False,
    ) -> None:
        self.graph, self._advance, self._fixed = graph, advance or no_progress, fixed
        count = len(graph.onward)
        self._most_kept = 0 if score_only else max(2, graph.budget.history_bytes // max(1, 8 * count * graph.cells))
        rows = graph.row_count + count * (_WORKING_COPIES + min(self._most_kept, rounds))
        if score_only:
            graph.check_room(rows)
        else:
            # With room to follow the duel forward by these values.
            graph.check_room(rows + graph.row_count + END_ROWS, len(graph.choices))
        expect_sweeps(graph, rounds, self._advance)
        self._pool, self._rows = row_pool(graph)
        self.scores = self._rows[:, : graph.cells]
        self._team = ThreadTeam(graph.budget.threads)
        self._stages = plan_sweep(graph, self._team, may_split_nodes=True)
        self._best: DuelPlay | None = None
        self._swept: int | None = None
        # The scores of the round nodes by the rounds to go: for every number of them, or every second, or fourth.
        self._history: dict[int, FloatArray] = {}
        self._drifts: list[float] = []
        with self._team:
            self._settle(rounds)
        self.look_ahead(rounds)
        self.score = float(self.scores[graph.start, graph.cell(*graph.start_healths)])

    def drift(self, to_go: int, other: int) -> float:
        """No score differs by more than this between two numbers of rounds to go."""
        return sum(self._drifts[min(to_go, other) : max(to_go, other)])

    def look_ahead(self, to_go: int, notes: DuelPlay | None = None) -> None:
        """Makes `scores` right for a round after which that many are left."""
        to_go = min(to_go, len(self._drifts))
        if to_go == self._swept and not notes:
            return
        known, self._swept = max((kept for kept in self._history if kept <= to_go), default=0), None
        count = len(self.graph.onward)
        self.scores[:count] = self._history.get(known, 0.5)
        with self._team:
            for _ in range(known, to_go):
                self._sweep()
                self.scores[:count] = self.scores[self.graph.onward]
            self._sweep(notes)
        self._swept = to_go

    def best_play(self, to_go: int) -> DuelPlay:
        """The best option everywhere, in a round after which that many are left. It holds until the next call."""
        graph = self.graph
        if not self._best:
            picks = zeros(len(graph.choices) * graph.stride, np.int16)
            self._best = DuelPlay(graph.choice_numbers, picks.reshape(-1, graph.stride))
        self.look_ahead(to_go, self._best)
        return self._best

    def settled_play(self, rounds: int) -> tuple[DuelPlay, int]:
        """The best option everywhere at the start of a duel, and for how many rounds it stays the best."""
        return self.best_play(rounds), rounds - len(self._drifts)

    def _settle(self, rounds: int) -> None:
        """Adds rounds until there are that many, or more would change nothing."""
        now, stride = self.scores[: len(self.graph.onward)], 1
        now[:] = 0.5
        for to_go in range(1, rounds + 1):
            self._sweep()
            latest = self.scores[self.graph.onward]
            now -= latest
            self._drifts.append(float(max(now.max(initial=0), -now.min(initial=0))))
            now[:] = latest
            if len(self._history) >= self._most_kept:
                stride *= 2
                self._history = {
                    kept: rows for kept, rows in self._history.items() if self._most_kept and not kept % stride
                }
            elif (to_go - 1) % stride:
                self._history.pop(to_go - 1, None)
            self._history[to_go] = latest
            self._advance(1)
            # No later round can change a score by more than this one did.
            if self._drifts[-1] * (rounds - to_go + 1) < (_ROUGHLY_SETTLED if self._fixed else _SETTLED):
                break

    def _sweep(self, notes: DuelPlay | None = None) -> None:
        play = self._fixed or notes or DuelPlay.none()
        loop = loops.sweep_back if self.graph.stride > 1 else loops.sweep_back_one_cell
        sweep = LOOPS.bind(loop, self.graph.nodes.table, self._pool, play.table)
        mode = loops.AS_NOTED if self._fixed else loops.NOTE_BEST if notes else loops.BEST

        def work(stage: SweepStage, mode: int) -> None:
            for parts in stage.steps:
                self._team.run([partial(sweep, mode, *part) for part in parts])
                self._advance(0)

        for stage in self._stages:
            if not stage.is_cyclic:
                work(stage, mode)
                continue
            rows = self.graph.rows[stage.nodes]
            self.scores[rows] = before = self.graph.first_guesses[stage.nodes, None]
            for number in range(MOST_PASSES):
                work(stage, loops.NOTE_BETTER if number and mode == loops.NOTE_BEST else mode)
                after = self.scores[rows]
                if number and np.abs(after - before).max() <= _CYCLE_SETTLED:
                    break
                before = after
