"""Works out side A's score at nodes from the scores of the nodes that they lead to."""

from quintain.runtime.native.blocks import block_length, load, splat, store, where
from quintain.solvers.duels.loops.listing import CHOICE, END, ROLL
from quintain.solvers.duels.loops.merging import NodeTable
from quintain.solvers.duels.loops.rows import PickTable, RowPool, healed, row_start

# What a sweep does at a choice: take the best; also note it; note it only if it beats the one noted; take that one.
# In a cycle, going round again is as good as the way out that follows it, so only a better option is noted there.
BEST, NOTE_BEST, NOTE_BETTER, AS_NOTED = range(4)
_EQUALLY_GOOD = 1e-12


def _roll(nodes: NodeTable, pool: RowPool, node: int, low: int, high: int) -> None:
    cells, length, into = pool.cells, block_length(high - low), row_start(pool, pool.rows[node])
    first = nodes.first_term[node]
    for term in range(first, nodes.first_term[node + 1]):
        source, shift, chance = row_start(pool, nodes.children[term]), nodes.shifts[term], splat(nodes.chances[term])
        if not shift:
            for at in range(low, high, length):
                share = chance * load(cells, source + at, length)
                store(cells, into + at, length, share if term == first else load(cells, into + at, length) + share)
            continue
        source -= shift * pool.most_b if shift > 0 else -shift
        healths, amount, fallen = (0 if shift > 0 else pool.stride), splat(abs(shift)), splat(0.0 if shift > 0 else 1.0)
        for at in range(low, high, length):
            stands = load(pool.healths, healths + at, length) > amount
            share = chance * where(stands, load(cells, source + at, length), fallen)
            store(cells, into + at, length, share if term == first else load(cells, into + at, length) + share)


def _take_best(nodes: NodeTable, pool: RowPool, node: int, low: int, high: int) -> None:
    cells, length, into = pool.cells, block_length(high - low), row_start(pool, pool.rows[node])
    first, side = nodes.first_term[node], nodes.sides[node]
    so_far = row_start(pool, nodes.children[first])
    for term in range(first + 1, nodes.first_term[node + 1]):
        source = row_start(pool, nodes.children[term])
        for at in range(low, high, length):
            best, score = load(cells, so_far + at, length), load(cells, source + at, length)
            best = where(best > score, score, best) if side else where(score > best, score, best)
            store(cells, into + at, length, best)
        so_far = into


def _use_picks(nodes: NodeTable, pool: RowPool, picks: PickTable, mode: int, node: int, low: int, high: int) -> None:
    """Among equals the best option is the first, and terms start with the usual option."""
    cells, length, into = pool.cells, block_length(high - low), row_start(pool, pool.rows[node])
    first, noted = nodes.first_term[node], picks.rows[node] * pool.stride
    sign, margin = splat(-1.0 if nodes.sides[node] else 1.0), splat(_EQUALLY_GOOD)
    for at in range(low, high, length):
        best, held = load(cells, into + at, length), load(picks.cells, noted + at, length)
        pick, held_score = held, best
        for option in range(nodes.first_term[node + 1] - first - 1, -1, -1):
            score = load(cells, row_start(pool, nodes.children[first + option]) + at, length)
            pick = where(sign * (best - score) > margin, pick, splat(option))
            held_score = where(held == splat(option), score, held_score)
        if mode == AS_NOTED:
            store(cells, into + at, length, held_score)
        elif mode == NOTE_BETTER:
            store(picks.cells, noted + at, length, where(sign * (best - held_score) > margin, pick, held))
        else:
            store(picks.cells, noted + at, length, pick)


def _result(side: int) -> float:
    return 0.5 if side == 2 else 1.0 - side


def sweep_back(
    nodes: NodeTable, pool: RowPool, picks: PickTable, mode: int, first: int, stop: int, low: int, high: int
) -> int:
    """Scores these cells of these nodes."""
    for node in range(first, stop):
        kind, into, term = nodes.kinds[node], row_start(pool, pool.rows[node]), nodes.first_term[node]
        if kind == ROLL:
            _roll(nodes, pool, node, low, high)
        elif kind == CHOICE:
            if mode != AS_NOTED:
                _take_best(nodes, pool, node, low, high)
            if mode != BEST:
                _use_picks(nodes, pool, picks, mode, node, low, high)
        elif kind == END:
            for at in range(low, high, block_length(high - low)):
                store(pool.cells, into + at, block_length(high - low), splat(_result(nodes.sides[node])))
        else:
            for cell in range(low, min(high, pool.most_a * pool.most_b)):
                after = healed(pool, cell, nodes.sides[node], nodes.shifts[term], nodes.tags[node])
                pool.cells[into + cell] = pool.cells[row_start(pool, nodes.children[term]) + after]
    return 0


def sweep_back_one_cell(
    nodes: NodeTable, pool: RowPool, picks: PickTable, mode: int, first: int, stop: int, low: int, high: int
) -> int:
    """The same for rows of one cell, where all health is in the position, and so nothing hurts or heals."""
    cells, children = pool.cells, nodes.children
    for node in range(first, stop):
        kind, side, usual = nodes.kinds[node], nodes.sides[node], nodes.first_term[node]
        score = _result(side) if kind == END else 0.0
        if kind == ROLL:
            for term in range(usual, nodes.first_term[node + 1]):
                score += nodes.chances[term] * cells[1 + children[term]]
        elif kind == CHOICE and mode == AS_NOTED:
            score = cells[1 + children[usual + picks.cells[picks.rows[node]]]]
        elif kind == CHOICE:
            score = cells[1 + children[usual]]
            for term in range(usual + 1, nodes.first_term[node + 1]):
                score = min(score, cells[1 + children[term]]) if side else max(score, cells[1 + children[term]])
            if mode != BEST:
                option = picks.cells[picks.rows[node]] if mode == NOTE_BETTER else 0
                if abs(cells[1 + children[usual + option]] - score) > _EQUALLY_GOOD:
                    option = 0
                while abs(cells[1 + children[usual + option]] - score) > _EQUALLY_GOOD:
                    option += 1
                picks.cells[picks.rows[node]] = option
        cells[1 + pool.rows[node]] = score
    return 0
