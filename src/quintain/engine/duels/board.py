"""A duel's positions, boiled down to what the solver must visit, and sorted so that it can visit many at once.

A node is a place where something other than chance happens: a hurt, a choice, the start of a round, or the end. Each
way out of a node is a port, and the dice between nodes become one sparse matrix of chances from ports to nodes.
Nodes that behave alike are merged. A node's level is one more than that of any node that it leads to in the same round.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from quintain.engine.duels.listing import Listing
from quintain.engine.positions import Edge
from quintain.language.program import Choose, End, Roll, Signal

Decide = Callable[[int], list[Edge]]  # the edges that are ever taken at a position where there is a choice
_Mix = tuple[tuple[int, float], ...]  # nodes, each with its chance
_WIDEST_MIX = 48


class Role(IntEnum):
    ROUND = 0
    END = 1
    HURT = 2
    CHOICE = 3
    RELAY = 4


class Kind(NamedTuple):
    """`side` is who wins, is hurt or chooses. `amount` is the hurt. `health` is the winner's, if it is known."""

    level: int
    role: Role
    ports: int
    side: int = 0
    amount: int = 0
    health: int = 0


class Group(NamedTuple):
    kind: Kind
    nodes: slice
    ports: slice


@dataclass(frozen=True)
class Board:
    """`levels[0]` starts with the round nodes. `choices` has the node of each position where there is a choice."""

    healths: tuple[int, int]
    chances: csr_array
    levels: list[list[Group]]
    start: int
    choices: dict[int, int]
    first_ports: list[int]

    def choice_groups(self) -> list[Group]:
        return [group for level in self.levels for group in level if group.kind.role is Role.CHOICE]

    @property
    def can_end(self) -> bool:
        return any(group.kind.role in (Role.END, Role.HURT) for level in self.levels for group in level)


def make_board(listing: Listing, decide: Decide | None = None) -> Board:
    """With `decide`, choices are narrowed by it, and each keeps a node of its own so that its visits can be counted."""
    maker = _Maker(listing, decide)
    start = maker.node(Role.RELAY, (maker.mix_from(0),), own=-1)
    while maker.open_rounds:
        node, position = maker.open_rounds.pop()
        maker.ports[node] = (maker.mix_from(position),)
    listing.insist_on_room(len(maker.kinds) + sum(map(len, maker.ports)))
    return _sorted(maker, start, listing.healths)


class _Maker:
    def __init__(self, listing: Listing, decide: Decide | None) -> None:
        self.positions = listing.positions
        self.decide = decide
        self.kinds: list[Kind] = []
        self.levels: list[int] = []
        self.ports: list[tuple[_Mix, ...]] = []
        self.choices: dict[int, int] = {}
        self.open_rounds: list[tuple[int, int]] = []
        self._mixes: dict[int, _Mix] = {}
        self._nodes: dict[object, int] = {}

    def node(
        self,
        role: Role,
        ports: tuple[_Mix, ...],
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
            self.kinds.append(Kind(level, role, len(ports) or int(role is Role.ROUND), side, amount, health))
            self.ports.append(ports)
        return number

    def mix_from(self, root: int) -> _Mix:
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
                node = self.node(Role.ROUND, (), own=onward)
                self.open_rounds.append((node, onward))
                mixes[position] = ((node, 1.0),)
                continue
            if self.decide and type(step) is Choose:
                edges = self.decide(position)
            if missing := [edge[3] for edge in edges if edge[3] not in mixes]:
                waiting += missing
            else:
                mixes[position] = self._rolled(edges) if type(step) is Roll else ((self._stop(position, edges), 1.0),)
        return mixes[root]

    def _rolled(self, edges: list[Edge]) -> _Mix:
        total = sum([edge[1] for edge in edges])
        chances: dict[int, float] = {}
        for _, weight, _, reached in edges:
            share = weight / total
            for node, chance in self._mixes[reached]:
                chances[node] = chances.get(node, 0.0) + share * chance
        mix = tuple(sorted(chances.items()))
        return mix if len(mix) <= _WIDEST_MIX else ((self.node(Role.RELAY, (mix,)), 1.0),)

    def _stop(self, position: int, edges: list[Edge]) -> int:
        pause = self.positions.pauses[position]
        inputs = pause.inputs(self.positions.asked[position])
        ports = tuple([self._mixes[edge[3]] for edge in edges])
        if isinstance(pause.step, End):
            return self.node(Role.END, (), inputs[0], health=inputs[1])
        if isinstance(pause.step, Signal):
            return self.node(Role.HURT, ports, *inputs)
        if self.decide:
            node = self.node(Role.CHOICE if len(ports) > 1 else Role.RELAY, ports, own=position)
        else:
            # Where pins are to be tried, only choices that every pin would treat alike can be merged.
            own = (pause, self.positions.asked[position]) if pause.program.shape.reads else None
            node = self.node(Role.CHOICE, ports, inputs[0], own=own)
        self.choices[position] = node
        return node


def _sorted(maker: _Maker, start: int, healths: tuple[int, int]) -> Board:
    order = sorted(range(len(maker.kinds)), key=maker.kinds.__getitem__)
    numbers = np.argsort(order)
    mixes = [mix for node in order for mix in maker.ports[node]]
    chances = csr_array(
        (
            np.array([chance for mix in mixes for _, chance in mix]),
            numbers[[node for mix in mixes for node, _ in mix]],
            np.cumsum([0, *map(len, mixes)]),
        ),
        shape=(len(mixes), len(order)),
    )
    groups, first_ports = [], list[int]()
    nodes = ports = 0
    for kind, members in groupby(maker.kinds[node] for node in order):
        count = len(list(members))
        groups.append(Group(kind, slice(nodes, nodes + count), slice(ports, ports + count * kind.ports)))
        first_ports += [ports + member * kind.ports for member in range(count)]
        nodes, ports = nodes + count, ports + count * kind.ports
    levels = [list(level) for _, level in groupby(groups, key=lambda group: group.kind.level)]
    renumbered = numbers.tolist()
    choices = {position: renumbered[node] for position, node in maker.choices.items()}
    return Board(healths, chances, levels, renumbered[start], choices, first_ports)
