"""Cuts a sweep over a duel's graph into stages that are short, and shares the large ones among threads."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from quintain.runtime.native.blocks import LANES
from quintain.solvers.duels.graph import DuelGraph
from quintain.solvers.duels.loops.rows import RowPool
from quintain.solvers.duels.native import LOOPS, FloatArray, ThreadTeam, zeros
from quintain.solvers.positions import ProgressCallback

# Work is counted in cells, of which a term costs as many as its row has, and these besides.
_CELLS_A_TERM = 20
_LONGEST_STAGE = 100_000_000  # some hundredths of a second
_WORTH_THREADS = 2_000_000  # in one level
_WORTH_SPLITTING = 2048  # cells of a row
_CELLS_A_TURN, _TURNS_A_TERM = 20, (5, 80)  # what the interpreter takes, for rows of one cell and of blocks
_USUAL_ROUNDS = 25
MOST_PASSES = 100_000  # over the cycles of one level


class SweepPart(NamedTuple):
    """Some cells of some nodes."""

    first: int
    stop: int
    low: int
    high: int


class SweepStage(NamedTuple):
    """Each step is a list of parts that are worked at the same time. The steps of a cyclic level are repeated."""

    nodes: slice
    steps: list[list[SweepPart]]
    is_cyclic: bool


def row_pool(graph: DuelGraph) -> tuple[RowPool, FloatArray]:
    """Rows of zeros, as the loops take them and by row and cell."""
    healths = np.full((2, graph.stride), np.inf)
    healths[:, : graph.cells] = np.indices(graph.healths).reshape(2, -1) + 1
    size = (graph.row_count + 2) * graph.stride
    # A block that starts where a line of the cache does is read in fewer steps.
    cells = zeros(size + LANES)
    cells = cells[-cells.ctypes.data // cells.itemsize % LANES :][:size]
    pool = RowPool(*graph.healths, graph.stride, healths.ravel(), graph.rows, cells)
    return pool, cells.reshape(-1, graph.stride)[1:-1]


def expect_sweeps(graph: DuelGraph, rounds: int, advance: ProgressCallback) -> None:
    terms = len(graph.nodes.children) + len(graph.rows)
    LOOPS.expect(
        terms * (graph.stride // _CELLS_A_TURN + _TURNS_A_TERM[graph.stride > 1]) * min(rounds + 1, _USUAL_ROUNDS),
        advance,
    )


def plan_sweep(graph: DuelGraph, team: ThreadTeam, may_split_nodes: bool) -> list[SweepStage]:
    """The stages, from the first node to the last. Threads share a level by its cells, or else by its nodes."""
    count, stride = len(graph.rows), graph.stride
    work = (graph.nodes.first_term + np.arange(count + 1)) * (graph.cells + _CELLS_A_TERM)

    def cut(first: int, stop: int, pieces: int) -> list[tuple[int, int]]:
        within = np.searchsorted(work, np.linspace(work[first], work[stop], pieces + 1)[1:-1]).tolist()
        return list(pairwise(sorted({first, *within, stop})))

    def stage(first: int, stop: int, threads: int = 1, is_cyclic: bool = False) -> SweepStage:
        steps = []
        for piece in cut(first, stop, int(work[stop] - work[first]) // (threads * _LONGEST_STAGE) + 1):
            if by_cells:
                bands = pairwise(sorted({stride // LANES * part // threads * LANES for part in range(threads + 1)}))
                steps.append([SweepPart(*piece, *band) for band in bands])
            else:
                steps.append([SweepPart(*part, 0, stride) for part in cut(*piece, threads)])
        return SweepStage(slice(first, stop), steps, is_cyclic)

    by_cells = stride >= _WORTH_SPLITTING
    is_large = np.diff(work[graph.level_starts]) >= _WORTH_THREADS
    is_shared = is_large & bool(is_large.any() and LOOPS.is_native and (by_cells or may_split_nodes) and team.size > 1)
    stages, done = [], 0
    for level in np.flatnonzero(is_shared | graph.is_cyclic):
        first, stop = graph.level_starts[level : level + 2].tolist()
        if done < first:
            stages.append(stage(done, first))
        stages.append(stage(first, stop, is_cyclic=True) if graph.is_cyclic[level] else stage(first, stop, team.size))
        done = stop
    return [*stages, stage(done, count)] if done < count else stages
