"""A duel's nodes, in an order in which they can be valued, each with a row that has a cell for each pair of healths.

A node's level is higher than that of any node that it leads to in the same round, unless the two are in one cycle.
The nodes of a level can be worked at the same time. The first rows are those of the round nodes, which have no level.
Mostly each node is a level, in the order of their making, so that a row is read while it is in the processor's cache.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from quintain.errors import QuintainError
from quintain.runtime.native.blocks import LANES
from quintain.solvers.duels.budget import DuelBudget
from quintain.solvers.duels.listing import DuelPositions
from quintain.solvers.duels.loops import layout as loops
from quintain.solvers.duels.loops.listing import CHOICE, END, ROLL, ROUND
from quintain.solvers.duels.native import LONGEST_SLICE, LOOPS, FloatArray, IndexArray, ThreadTeam, no_progress
from quintain.solvers.duels.nodes import MergedDuel, NodeArrays, merge_positions
from quintain.solvers.duels.questions import DuelQuestions
from quintain.solvers.positions import ProgressCallback

_WORTH_LEVELS = 500_000  # nodes; so many are sorted into wide levels, for threads to share
_BYTES_A_NODE = 48  # while they are being sorted


@dataclass(frozen=True)
class DuelGraph:
    """The children of `nodes` are rows, as is `start`."""

    healths: tuple[int, int]
    is_factored: tuple[bool, bool]
    budget: DuelBudget
    questions: DuelQuestions
    nodes: NodeArrays
    rows: IndexArray  # by node
    row_count: int
    level_starts: NDArray[np.intp]  # the first node of each level, and then the number of nodes
    is_cyclic: NDArray[np.bool_]  # by level
    first_guesses: FloatArray  # by node, if there are cycles: the score from which to iterate
    start: int
    start_healths: tuple[int, int]
    onward: IndexArray  # by round node: the row that it leads to in the next round
    renumbered: IndexArray  # with every row kept: each node's number here, by the one that its positions have

    @property
    def cells(self) -> int:
        return self.healths[0] * self.healths[1]

    @property
    def stride(self) -> int:
        """The length of a row, which is whole blocks unless all health is in the position."""
        return -(-self.cells // LANES) * LANES if any(self.is_factored) else 1

    @cached_property
    def choices(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.nodes.kinds == CHOICE)

    @cached_property
    def choice_numbers(self) -> IndexArray:
        """By node: for a choice, its place among `choices`."""
        return np.cumsum(self.nodes.kinds == CHOICE, dtype=np.int32) - 1

    @cached_property
    def can_end(self) -> bool:
        is_roll = np.repeat(self.nodes.kinds == ROLL, np.diff(self.nodes.first_term))
        return bool((self.nodes.kinds == END).any() or self.nodes.shifts[is_roll].any())

    def cell(self, a: int, b: int) -> int:
        return (a - 1) * self.healths[1] + b - 1

    def check_room(self, rows: int, pick_rows: int = 0) -> None:
        """Refuses the duel unless there is room for that many rows of values, and of picks."""
        own_bytes = self.nodes.size + 3 * self.rows.nbytes
        self.budget.check_values(
            self.healths,
            len(self.rows) + len(self.nodes.children),
            own_bytes + (8 * (rows + 4) + 2 * pick_rows) * self.stride,
        )


def endless_loop(questions: DuelQuestions, tags: Iterable[int]) -> QuintainError:
    """The error for a cycle that is never left, given the tags of some of its nodes."""
    pauses = (questions.pause(tag) for tag in tags if 0 <= tag < len(questions.asked))
    places = [*(pause.loop for pause in pauses if pause), *(pause.loop for pause in questions.pauses)]
    return QuintainError("This loop never ends.", next(filter(None, places), None))


def build_graph(
    listing: DuelPositions, advance: ProgressCallback | None = None, keeps_all: bool = False, keeps_health: bool = True
) -> DuelGraph:
    """The graph of a duel, which takes the place of its positions.

    With `keeps_all`, they are kept, as is each node's row; and choices that a pin could tell apart are not merged.
    Without `keeps_health`, the graph cannot tell how much health the winner has left.
    """
    search, advance = listing.search, advance or no_progress
    merged = merge_positions(search, keeps_all, keeps_health, advance)
    if not keeps_all:
        search.words, search.used = np.empty(0, np.int32), 0
    nodes, count = merged.nodes, len(merged.nodes.kinds)
    search.budget.check_memory(4 * search.used + 2 * nodes.size + _BYTES_A_NODE * count)
    components, is_cyclic, first_guesses = _cycles(nodes, search.questions) if merged.has_cycles else _no_cycles(count)
    depths, readers = _depths(merged, components, advance)
    order = np.flatnonzero((depths != loops.UNREACHED) & (nodes.kinds != ROUND)).astype(np.int32)
    if merged.has_cycles or (len(order) > _WORTH_LEVELS and ThreadTeam(search.budget.threads).size > 1):
        levels = 2 * (depths.max() - depths[order]) + is_cyclic[order]
        # numpy sorts short integers in one pass.
        by_level = np.argsort(levels.astype(np.min_scalar_type(levels.max(initial=0))), kind="stable")
        order, levels = order[by_level], levels[by_level]
    else:
        levels = 2 * order

    row_of, counts = np.full(count, loops.NO_ROW, np.int32), np.zeros(loops.ALLOCATION_COUNTS, np.int64)
    row_of[merged.rounds], counts[loops.ROWS] = np.arange(len(merged.rounds)), len(merged.rounds)
    # A reader that is never done keeps a row.
    readers[slice(None) if keeps_all else np.concatenate([merged.rounds, merged.onward, [merged.start]])] += 1
    free, released = np.empty(count, np.int32), np.empty(count, np.int32)
    allocation = loops.RowAllocation(order, levels, readers, row_of, free, released, *listing.healths, counts)
    laid, rows = NodeArrays.empty(len(order), len(nodes.children)), np.empty(len(order), np.int32)
    lay_out = LOOPS.bind(loops.lay_out, nodes.table, allocation, laid.table, rows)
    for first in range(0, len(order), LONGEST_SLICE):
        lay_out(first, min(len(order), first + LONGEST_SLICE))
        advance(0)

    renumbered = np.zeros(count if keeps_all else 0, np.int32)
    if keeps_all:
        renumbered[order] = np.arange(len(order))
    level_starts = np.flatnonzero(np.diff(levels, prepend=-1, append=-1))
    return DuelGraph(
        listing.healths,
        listing.program.options.health_factored,
        search.budget,
        search.questions,
        laid.cut(len(order)),
        rows,
        int(counts[loops.ROWS]),
        level_starts if len(order) else np.zeros(1, np.intp),
        levels[level_starts[:-1]] % 2 == 1,
        first_guesses[order] if merged.has_cycles else first_guesses,
        int(row_of[merged.start]),
        listing.start,
        row_of[merged.onward],
        renumbered,
    )


def _depths(merged: MergedDuel, components: IndexArray, advance: ProgressCallback) -> tuple[IndexArray, IndexArray]:
    """For each node, the longest way to it from where a round starts, and how many terms lead to it."""
    count = len(components)
    depths, readers = np.full(count, loops.UNREACHED, np.int32), np.zeros(count, np.int32)
    depths[components[merged.onward]] = depths[components[merged.start]] = 0
    order = np.argsort(components, kind="stable")[::-1].astype(np.int32)
    find = LOOPS.bind(loops.find_depths, merged.nodes.table, loops.LevelSearch(order, components, depths, readers))
    for first in range(0, count, LONGEST_SLICE):
        find(first, min(count, first + LONGEST_SLICE))
        advance(0)
    return depths[components], readers


def _no_cycles(count: int) -> tuple[IndexArray, NDArray[np.bool_], FloatArray]:
    return np.arange(count, dtype=np.int32), np.zeros(count, np.bool_), np.empty(0)


def _cycles(nodes: NodeArrays, questions: DuelQuestions) -> tuple[IndexArray, NDArray[np.bool_], FloatArray]:
    """For each node: its component, named by its last node; whether it is in a cycle; and the score to iterate from.

    To go round for ever is against the rules, so where one side has all the choices, that scores as its loss.
    """
    # scipy loads only for the duels that have cycles.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    count = len(nodes.kinds)
    edges = csr_array((np.ones(len(nodes.children)), nodes.children, nodes.first_term), (count, count), copy=True)
    edges.sum_duplicates()
    found, labels = connected_components(edges, connection="strong")
    last = np.zeros(found, np.int32)
    np.maximum.at(last, labels, np.arange(count, dtype=np.int32))

    def holds(members: NDArray[np.integer]) -> NDArray[np.bool_]:
        return np.asarray(np.bincount(labels[members], minlength=found) > 0)

    parents = np.repeat(np.arange(count, dtype=np.int32), np.diff(nodes.first_term))
    stays, hurts = labels[parents] == labels[nodes.children], (nodes.shifts != 0) & (nodes.kinds[parents] == ROLL)
    is_cyclic = holds(parents[stays])
    is_closed = (is_cyclic & ~holds(parents[hurts | ~stays]))[labels]
    if is_closed.any():
        raise endless_loop(questions, nodes.tags[is_closed & (nodes.kinds == ROLL)].tolist())
    a_chooses, b_chooses = (holds(np.flatnonzero((nodes.kinds == CHOICE) & (nodes.sides == side))) for side in (0, 1))
    return last[labels], is_cyclic[labels], (0.5 - 0.5 * a_chooses + 0.5 * b_chooses)[labels]
