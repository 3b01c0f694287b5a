"""Merges a duel's positions into nodes: see `loops/merging.py`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quintain.solvers.duels.loops import merging as loops
from quintain.solvers.duels.loops.listing import FIRST_NODE, NODE_WORD
from quintain.solvers.duels.native import LONGEST_SLICE, LOOPS, FloatArray, IndexArray, slots_with_room, with_room
from quintain.solvers.duels.search import START, PositionSearch
from quintain.solvers.positions import ProgressCallback

_SHORTEST_SLICE = 4096


class NodeArrays(NamedTuple):
    """A `NodeTable`, as numpy holds it."""

    kinds: NDArray[np.uint8]
    sides: NDArray[np.uint8]
    tags: IndexArray
    first_term: IndexArray
    children: IndexArray
    shifts: IndexArray
    chances: FloatArray

    @classmethod
    def empty(cls, nodes: int, terms: int) -> "NodeArrays":
        by_node = np.empty(nodes, np.uint8), np.empty(nodes, np.uint8), np.empty(nodes, np.int32)
        by_term = np.empty(terms, np.int32), np.empty(terms, np.int32), np.empty(terms)
        return cls(*by_node, np.zeros(nodes + 1, np.int32), *by_term)

    @property
    def table(self) -> loops.NodeTable:
        return loops.NodeTable(*self)

    @property
    def _columns(self) -> list[Any]:
        return [*self]

    @property
    def size(self) -> int:
        return sum(column.nbytes for column in self._columns)

    def cut(self, count: int) -> "NodeArrays":
        """The first so many nodes."""
        lengths = [count] * 3 + [count + 1] + [self.first_term[count]] * 3
        return NodeArrays._make(column[:length] for column, length in zip(self._columns, lengths, strict=True))

    def with_room(self, count: int, more: int) -> "NodeArrays":
        """With the first so many nodes, and room for `more` nodes and terms."""
        columns = zip(self._columns, map(len, self.cut(count)._columns), strict=True)
        return NodeArrays._make(with_room(column, used + more, used) for column, used in columns)


class MergedDuel(NamedTuple):
    """`onward[n]` is the node that round node `rounds[n]` leads to in the next round."""

    nodes: NodeArrays
    start: int
    rounds: IndexArray
    onward: IndexArray
    has_cycles: bool


def merge_positions(
    search: PositionSearch, keeps_questions: bool, keeps_health: bool, advance: ProgressCallback
) -> MergedDuel:
    """Leaves each position's node in its words, so a search can be merged only once."""
    questions, words = search.questions, search.words
    assert not words[START + NODE_WORD]
    nodes, slots = NodeArrays.empty(0, 0), np.zeros(0, np.int64)
    counts, stack = np.zeros(loops.MERGING_COUNTS, np.int64), np.array([START, 0], np.int32)
    rounds = latest_term = np.empty(0, np.int32)
    counts[loops.DEPTH] = is_unfinished = 1
    while is_unfinished:
        count, depth, round_count = (int(counts[which]) for which in (loops.NODES, loops.DEPTH, loops.ROUNDS))
        steps = min(LONGEST_SLICE, max(_SHORTEST_SLICE, 2 * count))
        nodes = nodes.with_room(count, steps + questions.most_answers)
        latest_term = with_room(latest_term, count + steps, count)
        rounds = with_room(rounds, round_count + steps, round_count)
        stack = with_room(stack, 2 * (depth + steps), 2 * depth)
        slots = slots_with_room(slots, count + steps, search.count + LONGEST_SLICE, advance)
        # Half as much again, as an array is copied when it grows.
        search.budget.check_memory(4 * search.used + slots.nbytes + 4 * count + nodes.cut(count).size * 3 // 2)
        lists = counts, stack, rounds, latest_term
        merger = loops.Merger(words, len(slots), slots, *lists, int(keeps_questions), int(keeps_health))
        is_unfinished = LOOPS.run(loops.merge, questions.table(), nodes.table, merger, steps)
        advance(0)
    nodes, rounds = nodes.cut(int(counts[loops.NODES])), rounds[: counts[loops.ROUNDS]]
    onward = words[nodes.tags[rounds] + NODE_WORD] - FIRST_NODE
    return MergedDuel(nodes, search.node(START), rounds, onward, bool(counts[loops.CYCLES]))
