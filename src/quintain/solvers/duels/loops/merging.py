"""Boils positions down to nodes, depth first, so that those which behave alike are one node.

A node has terms, each of which leads to another node. A term of a `ROLL` has a chance, and may hurt a side on the way,
so a hurt is a `ROLL` with one term. A `CHOICE` has a term for each option. Every node is made after those that it leads
to, but for two: a `ROUND` has no terms, and a position that is met again on the way down gets a node that is filled in
on the way back, which closes a cycle.
"""

from typing import NamedTuple

from quintain.runtime.native.primitives import Bytes, Floats, Int32s, Int64s
from quintain.solvers.duels.loops.hashing import HASH_SEED, LOW_HALF, fingerprint, hashed, home_slot, next_slot
from quintain.solvers.duels.loops.listing import (
    CHOICE,
    END,
    FIRST_NODE,
    HEAL,
    HURT,
    NODE_WORD,
    ROLL,
    ROUND,
    QuestionTable,
)

# The merger's counts.
NODES, DEPTH, ROUNDS, ROUNDS_BEGUN, CYCLES, MERGING_COUNTS = range(6)
NO_TAG = -1

# While a position is on the stack, the word for its node holds this, or below it the node that closes a cycle there.
_OPEN = -1


class NodeTable(NamedTuple):
    """A term's `shift` is the health that it takes from side A, or less that which it takes from side B.

    `tags` holds: for a `ROUND`, the position that it goes on to; for a `HEAL`, the most health that it gives; for a
    hurt or an `END`, the winner's health, if that is part of the position; and the question, for a node that closes a
    cycle, or for a `CHOICE` where those are told apart.
    """

    kinds: Bytes
    sides: Bytes  # who chooses, is healed or wins; 2 for a draw
    tags: Int32s
    first_term: Int32s
    children: Int32s
    shifts: Int32s
    chances: Floats


class Merger(NamedTuple):
    words: Int32s
    size: int
    slots: Int64s
    counts: Int64s
    stack: Int32s  # pairs of a position, and how many of its edges have been followed
    rounds: Int32s  # the round nodes
    latest_term: Int32s  # for each node, the last term that led to it
    keeps_questions: int
    keeps_health: int


def _append(nodes: NodeTable, merger: Merger, kind: int, side: int, tag: int, stop: int) -> int:
    node = merger.counts[NODES]
    merger.counts[NODES] += 1
    nodes.kinds[node], nodes.sides[node], nodes.tags[node], nodes.first_term[node + 1] = kind, side, tag, stop
    merger.latest_term[node] = -1
    return node


def _intern(nodes: NodeTable, merger: Merger, kind: int, side: int, tag: int, stop: int) -> int:
    """The node with the terms that have been written up to `stop`. They are kept only if it is new."""
    first = nodes.first_term[merger.counts[NODES]]
    mark = hashed(hashed(HASH_SEED, 4 * kind + side), tag)
    for term in range(first, stop):
        mark = hashed(hashed(mark, nodes.children[term]), nodes.shifts[term] + int(nodes.chances[term] * 2.0**52))
    mark = fingerprint(mark)
    slot = home_slot(mark, merger.size)
    while merger.slots[slot]:
        node = (merger.slots[slot] & LOW_HALF) - 1
        if (
            merger.slots[slot] >> 32 == mark
            and nodes.kinds[node] == kind
            and nodes.sides[node] == side
            and nodes.tags[node] == tag
            and nodes.first_term[node + 1] - nodes.first_term[node] == stop - first
        ):
            ours, theirs = first, nodes.first_term[node] + 0
            while (
                ours < stop
                and nodes.children[ours] == nodes.children[theirs]
                and nodes.shifts[ours] == nodes.shifts[theirs]
                and nodes.chances[ours] == nodes.chances[theirs]
            ):
                ours, theirs = ours + 1, theirs + 1
            if ours == stop:
                return node
        slot = next_slot(slot, merger.size)
    node = _append(nodes, merger, kind, side, tag, stop)
    merger.slots[slot] = mark << 32 | node + 1
    if kind == ROUND:
        merger.rounds[merger.counts[ROUNDS]] = node
        merger.counts[ROUNDS] += 1
    return node


def _node_of(merger: Merger, position: int) -> int:
    word = merger.words[position + NODE_WORD]
    return word - FIRST_NODE if word > 0 else _OPEN - 1 - word


def _write_terms(questions: QuestionTable, nodes: NodeTable, merger: Merger, position: int, shares: bool) -> int:
    """Writes a term for each answer, and returns where they stop. With `shares`, answers that lead alike share one."""
    question, first = merger.words[position], nodes.first_term[merger.counts[NODES]]
    first_answer, stop = questions.first_answer[question], first + 0
    for edge in range(questions.first_answer[question + 1] - first_answer):
        child, chance = _node_of(merger, merger.words[position - 1 - edge]), questions.chances[first_answer + edge]
        term = merger.latest_term[child]
        if shares and first <= term < stop and nodes.children[term] == child:
            nodes.chances[term] += chance
        else:
            nodes.children[stop], nodes.shifts[stop], nodes.chances[stop] = child, 0, chance
            merger.latest_term[child] = stop
            stop += 1
    return stop


def _finish(questions: QuestionTable, nodes: NodeTable, merger: Merger, position: int) -> int:
    """The node of a position whose edges all lead to one."""
    question, first = merger.words[position], nodes.first_term[merger.counts[NODES]]
    kind, side, tag, stop = questions.kinds[question] + 0, questions.sides[question] + 0, NO_TAG, first + 0
    if kind == ROUND:
        # A round past the last has not been followed, and only ever leads to itself.
        tag = merger.words[position - 1] if merger.words[position - 1] else position
    else:
        is_kept = kind == CHOICE and merger.keeps_questions != 0
        stop = _write_terms(questions, nodes, merger, position, not is_kept)
        if is_kept:
            tag = question
        elif kind == HEAL:
            tag, nodes.shifts[first] = questions.healths[question], questions.amounts[question]
        elif kind in (HURT, END):
            tag = questions.healths[question] if merger.keeps_health else NO_TAG
        elif stop == first + 1:
            return nodes.children[first]
    if kind == HURT:
        nodes.shifts[first] = -questions.amounts[question] if side else questions.amounts[question]
        kind, side = ROLL, 0
    elif kind == ROLL:
        for term in range(first, stop):
            child = nodes.children[term]
            hurt = nodes.first_term[child]
            is_single = nodes.kinds[child] == ROLL and nodes.first_term[child + 1] == hurt + 1
            if is_single and nodes.shifts[hurt] and nodes.tags[child] == NO_TAG:
                nodes.children[term], nodes.shifts[term] = nodes.children[hurt], nodes.shifts[hurt]
    return _intern(nodes, merger, kind, side, tag, stop)


def merge(questions: QuestionTable, nodes: NodeTable, merger: Merger, steps: int) -> int:
    """Goes on for that many steps, and says whether there is more to do. Each step makes a node or a term, at most."""
    words, counts, stack = merger.words, merger.counts, merger.stack
    while steps > 0:
        steps -= 1
        top = 2 * counts[DEPTH] - 2
        if top < 0:
            if counts[ROUNDS_BEGUN] == counts[ROUNDS]:
                return 0
            reached = nodes.tags[merger.rounds[counts[ROUNDS_BEGUN]]]
            counts[ROUNDS_BEGUN] += 1
        else:
            position, edge = stack[top], stack[top + 1]
            question = words[position]
            edges = questions.first_answer[question + 1] - questions.first_answer[question]
            if edge == edges or questions.kinds[question] == ROUND:
                node = _finish(questions, nodes, merger, position)
                if words[position + NODE_WORD] < _OPEN:
                    nodes.children[nodes.first_term[_node_of(merger, position)]] = node
                words[position + NODE_WORD] = node + FIRST_NODE
                counts[DEPTH] -= 1
                steps -= edges
                continue
            reached = words[position - 1 - edge]
            stack[top + 1] += 1
        if 0 <= words[reached + NODE_WORD] < FIRST_NODE:
            words[reached + NODE_WORD] = _OPEN
            stack[top + 2], stack[top + 3] = reached, 0
            counts[DEPTH] += 1
        elif words[reached + NODE_WORD] == _OPEN:
            term = nodes.first_term[counts[NODES]]
            nodes.shifts[term], nodes.chances[term] = 0, 1.0
            words[reached + NODE_WORD] = _OPEN - 1 - _append(nodes, merger, ROLL, 0, words[reached], term + 1)
            counts[CYCLES] += 1
    return 1
