"""A duel's positions, boiled down to what the solver must visit, and sorted so that it can visit many at once.

A node is a place where something other than chance happens: a hurt, a choice, the start of a round, or the end. Each
way out of a node is a port, and the dice between nodes become one sparse matrix of chances from ports to nodes.
Nodes that behave alike are merged. A node's level is one more than that of any node that it leads to in the same round.
"""

from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from quintain.compiler.ir.program import EmitSignal, EndRun, RollDice
from quintain.solvers.positions import PositionEdge, PositionGraph

_NodeChances = tuple[tuple[int, float], ...]  # nodes, each with its chance
_WIDEST_MIX = 48


class NodeRole(IntEnum):
    ROUND = 0
    END = 1
    HURT = 2
    CHOICE = 3
    RELAY = 4


class NodeKind(NamedTuple):
    """What nodes that are solved together have in common."""

    level: int
    role: NodeRole
    ports: int
    side: int = 0  # who wins, is hurt or chooses; 2 for a draw
    amount: int = 0  # of the hurt
    health: int = 0  # the winner's, if it is known


class NodeGroup(NamedTuple):
    kind: NodeKind
    nodes: slice
    ports: slice


@dataclass(frozen=True)
class DuelGraph:
    """A duel's nodes by level, and the chances between them. `levels[0]` starts with the round nodes."""

    healths: tuple[int, int]
    chances: csr_array
    levels: list[list[NodeGroup]]
    start: int
    choices: dict[int, int]  # the node of each position where there is a choice

    def choice_groups(self) -> list[NodeGroup]:
        return [group for level in self.levels for group in level if group.kind.role is NodeRole.CHOICE]

    @property
    def can_end(self) -> bool:
        return any(group.kind.role in (NodeRole.END, NodeRole.HURT) for level in self.levels for group in level)


def build_graph(positions: PositionGraph, healths: tuple[int, int]) -> DuelGraph:
    builder = _GraphBuilder(positions)
    start = builder.node(NodeRole.RELAY, (builder.mix_from(0),), own=-1)
    while builder.open_rounds:
        node, position = builder.open_rounds.pop()
        builder.ports[node] = (builder.mix_from(position),)
    return _sorted(builder, start, healths)


class _GraphBuilder:
    def __init__(self, positions: PositionGraph) -> None:
        self.positions = positions
        self.kinds: list[NodeKind] = []
        self.levels: list[int] = []
        self.ports: list[tuple[_NodeChances, ...]] = []
        self.choices: dict[int, int] = {}
        self.open_rounds: list[tuple[int, int]] = []
        self._mixes: dict[int, _NodeChances] = {}
        self._nodes: dict[object, int] = {}

    def node(
        self,
        role: NodeRole,
        ports: tuple[_NodeChances, ...],
        side: int = 0,
        amount: int = 0,
        health: int = 0,
        own: object = None,
    ) -> int:
        number = self._nodes.setdefault((role, ports, side, amount, health, own), len(self.kinds))
        if number == len(self.kinds):
            levels = self.levels
            level = 1 + max([levels[node] for mix in ports for node, _ in mix], default=-1)
            levels.append(level)
            self.kinds.append(NodeKind(level, role, len(ports) or int(role is NodeRole.ROUND), side, amount, health))
            self.ports.append(ports)
        return number

    def mix_from(self, root: int) -> _NodeChances:
        mixes, positions = self._mixes, self.positions
        waiting = [root]
        while waiting:
            position = waiting[-1]
            if position in mixes:
                waiting.pop()
                continue
            step, edges = positions.pauses[position].step, positions.edges[position]
            if positions.pauses[position].starts_round:
                # A round past the last is a draw, as is one that only ever leads to itself.
                onward = edges[0][3] if edges else position
                node = self.node(NodeRole.ROUND, (), own=onward)
                self.open_rounds.append((node, onward))
                mixes[position] = ((node, 1.0),)
                continue
            if missing := [edge[3] for edge in edges if edge[3] not in mixes]:
                waiting += missing
            else:
                mixes[position] = (
                    self._rolled(edges) if type(step) is RollDice else ((self._stop(position, edges), 1.0),)
                )
        return mixes[root]

    def _rolled(self, edges: list[PositionEdge]) -> _NodeChances:
        total = sum([edge[1] for edge in edges])
        chances: dict[int, float] = {}
        for _, weight, _, reached in edges:
            share = weight / total
            for node, chance in self._mixes[reached]:
                chances[node] = chances.get(node, 0.0) + share * chance
        mix = tuple(sorted(chances.items()))
        return mix if len(mix) <= _WIDEST_MIX else ((self.node(NodeRole.RELAY, (mix,)), 1.0),)

    def _stop(self, position: int, edges: list[PositionEdge]) -> int:
        pause = self.positions.pauses[position]
        operands = pause.operands(self.positions.asked[position])
        ports = tuple([self._mixes[edge[3]] for edge in edges])
        if isinstance(pause.step, EndRun):
            return self.node(NodeRole.END, (), operands[0], health=operands[1])
        if isinstance(pause.step, EmitSignal):
            return self.node(NodeRole.HURT, ports, *operands)
        node = self.choices[position] = self.node(NodeRole.CHOICE, ports, operands[0])
        return node


def _sorted(builder: _GraphBuilder, start: int, healths: tuple[int, int]) -> DuelGraph:
    order = sorted(range(len(builder.kinds)), key=builder.kinds.__getitem__)
    numbers = np.argsort(order)
    mixes = [mix for node in order for mix in builder.ports[node]]
    chances = csr_array(
        (
            np.array([chance for mix in mixes for _, chance in mix]),
            numbers[[node for mix in mixes for node, _ in mix]],
            np.cumsum([0, *map(len, mixes)]),
        ),
        shape=(len(mixes), len(order)),
    )
    groups = []
    nodes = ports = 0
    for kind, members in groupby(builder.kinds[node] for node in order):
        count = len(list(members))
        groups.append(NodeGroup(kind, slice(nodes, nodes + count), slice(ports, ports + count * kind.ports)))
        nodes, ports = nodes + count, ports + count * kind.ports
    levels = [list(level) for _, level in groupby(groups, key=lambda group: group.kind.level)]
    renumbered = numbers.tolist()
    choices = {position: renumbered[node] for position, node in builder.choices.items()}
    return DuelGraph(healths, chances, levels, renumbered[start], choices)
