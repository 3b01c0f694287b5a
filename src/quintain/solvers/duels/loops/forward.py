"""Passes the chance of being at nodes on to the nodes that they lead to.

A call writes only to the cells that it is given, so threads can share a level by its cells.
"""

from typing import NamedTuple

from quintain.runtime.native.blocks import any_of, block_length, load, splat, store, where
from quintain.runtime.native.primitives import Bytes, Floats, Int32s
from quintain.solvers.duels.loops.listing import CHOICE, END, ROLL
from quintain.solvers.duels.loops.merging import NO_TAG, NodeTable
from quintain.solvers.duels.loops.rows import PickTable, RowPool, healed, row_start

# The rows of `ends`: the chance of each result, then for each side that chance times its health, where that is a tag.
TAGGED_HEALTH, END_ROWS = 3, 5
# What a sweep does with a node: passes its chance on, empties its row for the next node to have it, or both.
PASS_ON, EMPTY = 1, 2

_BAND = 2048  # cells of a row that are passed on by every term while they are in the processor's cache
_TINY = 1e-150  # less is dropped, as some processors are many times slower with the smallest floats


class ChanceFlow(NamedTuple):
    reached: Bytes  # by row: whether it may hold any chance
    ends: Floats
    counts_visits: int
    visit_rows: Int32s  # by node
    visits: Floats  # a row for each choice
    is_visited: Bytes  # by that row


def _add(into: Floats, first: int, factor: float, cells: Floats, source: int, low: int, high: int) -> None:
    length = block_length(high - low)
    for at in range(low, high, length):
        store(
            into, first + at, length, load(into, first + at, length) + splat(factor) * load(cells, source + at, length)
        )


def _roll(nodes: NodeTable, pool: RowPool, flow: ChanceFlow, node: int, low: int, high: int) -> None:
    cells, length, source = pool.cells, block_length(high - low), row_start(pool, pool.rows[node])
    for term in range(nodes.first_term[node], nodes.first_term[node + 1]):
        into, shift, chance = row_start(pool, nodes.children[term]), nodes.shifts[term], nodes.chances[term]
        flow.reached[nodes.children[term]] = 1
        if not shift:
            _add(cells, into, chance, cells, source, low, high)
            continue
        side, amount = int(shift < 0), abs(shift)
        offset, most_left = amount * (1 if side else pool.most_b), (pool.most_b if side else pool.most_a) - amount
        won, tag = (1 - side) * pool.stride, nodes.tags[node]
        for at in range(low, high, length):
            health = load(pool.healths, side * pool.stride + at, length)
            moved = where(health > splat(most_left), splat(0.0), load(cells, source + offset + at, length))
            store(cells, into + at, length, load(cells, into + at, length) + splat(chance) * moved)
            if any_of(splat(amount + 1) > health):
                fell = splat(chance) * where(health > splat(amount), splat(0.0), load(cells, source + at, length))
                store(flow.ends, won + at, length, load(flow.ends, won + at, length) + fell)
                if tag != NO_TAG:
                    tagged = TAGGED_HEALTH * pool.stride + won + at
                    store(flow.ends, tagged, length, load(flow.ends, tagged, length) + splat(tag) * fell)


def _choose(
    nodes: NodeTable, pool: RowPool, picks: PickTable, flow: ChanceFlow, node: int, low: int, high: int
) -> None:
    cells, length, source = pool.cells, block_length(high - low), row_start(pool, pool.rows[node])
    first, noted = nodes.first_term[node], picks.rows[node] * pool.stride
    for at in range(low, high, length):
        here, pick = load(cells, source + at, length), load(picks.cells, noted + at, length)
        for term in range(first, nodes.first_term[node + 1] if any_of(here > splat(0.0)) else first):
            moved = where(pick == splat(term - first), here, splat(0.0))
            if any_of(moved > splat(0.0)):
                into = row_start(pool, nodes.children[term]) + at
                store(cells, into, length, load(cells, into, length) + moved)
                flow.reached[nodes.children[term]] = 1
    if flow.counts_visits:
        flow.is_visited[flow.visit_rows[node]] = 1
        _add(flow.visits, flow.visit_rows[node] * pool.stride, 1.0, cells, source, low, high)


def _heal(nodes: NodeTable, pool: RowPool, flow: ChanceFlow, node: int, low: int, high: int) -> None:
    term, side = nodes.first_term[node], nodes.sides[node]
    source, into = row_start(pool, pool.rows[node]), row_start(pool, nodes.children[term])
    flow.reached[nodes.children[term]] = 1
    farthest = nodes.shifts[term] * (1 if side else pool.most_b)
    for cell in range(max(0, low - farthest), min(high, pool.most_a * pool.most_b)):
        after = healed(pool, cell, side, nodes.shifts[term], nodes.tags[node])
        if low <= after < high:
            pool.cells[into + after] += pool.cells[source + cell]


def sweep_forward(
    nodes: NodeTable,
    pool: RowPool,
    picks: PickTable,
    flow: ChanceFlow,
    mode: int,
    first: int,
    stop: int,
    low: int,
    high: int,
) -> int:
    """Works these cells of these nodes, the last node first. `EMPTY` must be given all cells."""
    for node in range(stop - 1, first - 1, -1):
        kind, side, row = nodes.kinds[node], nodes.sides[node], pool.rows[node]
        if not flow.reached[row]:
            continue
        source = row_start(pool, row)
        if mode & PASS_ON:
            if kind == ROLL:
                for band in range(low, high, _BAND):
                    _roll(nodes, pool, flow, node, band, min(high, band + _BAND))
            elif kind == CHOICE:
                _choose(nodes, pool, picks, flow, node, low, high)
            elif kind == END:
                _add(flow.ends, side * pool.stride, 1.0, pool.cells, source, low, high)
                if nodes.tags[node] != NO_TAG:
                    _add(
                        flow.ends, (TAGGED_HEALTH + side) * pool.stride, nodes.tags[node], pool.cells, source, low, high
                    )
            else:
                _heal(nodes, pool, flow, node, low, high)
        if mode & EMPTY:
            flow.reached[row] = 0
            for at in range(low, high, block_length(high - low)):
                store(pool.cells, source + at, block_length(high - low), splat(0.0))
    return 0


def sweep_forward_one_cell(
    nodes: NodeTable,
    pool: RowPool,
    picks: PickTable,
    flow: ChanceFlow,
    mode: int,
    first: int,
    stop: int,
    low: int,
    high: int,
) -> int:
    """The same for rows of one cell, where all health is in the position. It is never shared among threads."""
    cells = pool.cells
    for node in range(stop - 1, first - 1, -1):
        here = cells[1 + pool.rows[node]]
        if not here:
            continue
        kind, side, usual = nodes.kinds[node], nodes.sides[node], nodes.first_term[node]
        cells[1 + pool.rows[node]] = 0.0
        if kind == ROLL:
            for term in range(usual, nodes.first_term[node + 1]):
                cells[1 + nodes.children[term]] += nodes.chances[term] * here
        elif kind == CHOICE:
            cells[1 + nodes.children[usual + picks.cells[picks.rows[node]]]] += here
            if flow.counts_visits:
                flow.visits[flow.visit_rows[node]] += here
                flow.is_visited[flow.visit_rows[node]] = 1
        else:
            flow.ends[side] += here
            if nodes.tags[node] != NO_TAG:
                flow.ends[TAGGED_HEALTH + side] += nodes.tags[node] * here
    return 0


def start_round(pool: RowPool, flow: ChanceFlow, onward: Int32s, going_on: Floats, count: int) -> int:
    """Adds the chance that had come to each round node to the row that it leads to."""
    cells, stride, length = pool.cells, pool.stride, block_length(pool.stride)
    for number in range(count):
        row = onward[number]
        into = row_start(pool, row)
        if stride == 1:
            cells[into] += going_on[number] if going_on[number] > _TINY else 0.0
            continue
        for at in range(0, stride, length):
            chance = load(going_on, number * stride + at, length)
            if any_of(chance > splat(_TINY)):
                chance = where(chance > splat(_TINY), chance, splat(0.0))
                store(cells, into + at, length, load(cells, into + at, length) + chance)
                flow.reached[row] = 1
    return 0
