"""Sorts nodes into levels, and gives each a row of values that is used again once its last reader is done."""

from typing import NamedTuple

from quintain.runtime.native.primitives import Int32s, Int64s
from quintain.solvers.duels.loops.listing import ROLL
from quintain.solvers.duels.loops.merging import NodeTable

ROWS, FREE, RELEASED, ALLOCATION_COUNTS = range(4)
UNREACHED = NO_ROW = -1


class LevelSearch(NamedTuple):
    """`order` has each node before those that it leads to, outside its component: the nodes of its cycles."""

    order: Int32s
    components: Int32s
    depths: Int32s  # by component: the longest way to it from where a round starts
    readers: Int32s  # by node


class RowAllocation(NamedTuple):
    order: Int32s
    levels: Int32s  # by place in the order
    readers: Int32s
    rows: Int32s  # by node
    free: Int32s  # the row that was read last is taken first, as it is still in the processor's cache
    released: Int32s  # the rows that will be free when the level ends
    most_a: int  # a hurt of that much fells side A from any health
    most_b: int
    counts: Int64s


def find_depths(nodes: NodeTable, search: LevelSearch, first: int, stop: int) -> int:
    for place in range(first, stop):
        node = search.order[place]
        own = search.components[node]
        if search.depths[own] != UNREACHED:
            for term in range(nodes.first_term[node], nodes.first_term[node + 1]):
                child = nodes.children[term]
                search.readers[child] += 1
                other = search.components[child]
                if other != own:
                    search.depths[other] = max(search.depths[other], search.depths[own] + 1)
    return 0


def _row_of(allocation: RowAllocation, node: int) -> int:
    counts = allocation.counts
    if allocation.rows[node] == NO_ROW:
        if counts[FREE]:
            counts[FREE] -= 1
            allocation.rows[node] = allocation.free[counts[FREE]]
        else:
            allocation.rows[node] = counts[ROWS]
            counts[ROWS] += 1
    return allocation.rows[node]


def lay_out(nodes: NodeTable, allocation: RowAllocation, laid: NodeTable, rows: Int32s, first: int, stop: int) -> int:
    """Copies nodes in their order, with the row of each in `rows`, and rows in place of their children."""
    counts = allocation.counts
    for place in range(first, stop):
        if place and allocation.levels[place] != allocation.levels[place - 1]:
            for at in range(counts[RELEASED]):
                allocation.free[counts[FREE] + at] = allocation.released[at]
            counts[FREE], counts[RELEASED] = counts[FREE] + counts[RELEASED], 0
        node, into = allocation.order[place], laid.first_term[place] + 0
        laid.kinds[place], laid.sides[place], laid.tags[place] = nodes.kinds[node], nodes.sides[node], nodes.tags[node]
        rows[place] = _row_of(allocation, node)
        for term in range(nodes.first_term[node], nodes.first_term[node + 1]):
            child = nodes.children[term]
            laid.children[into] = _row_of(allocation, child)
            laid.shifts[into], laid.chances[into] = nodes.shifts[term], nodes.chances[term]
            if nodes.kinds[node] == ROLL:
                laid.shifts[into] = max(-allocation.most_b, min(allocation.most_a, nodes.shifts[term]))
            into += 1
            allocation.readers[child] -= 1
            if not allocation.readers[child]:
                allocation.released[counts[RELEASED]] = allocation.rows[child]
                counts[RELEASED] += 1
        laid.first_term[place + 1] = into
    return 0
