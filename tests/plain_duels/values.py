"""Best play: side A's score at every node, worked backward one round at a time."""

import numpy as np
from numpy.typing import NDArray

from plain_duels.graph import DuelGraph, NodeRole

FloatArray = NDArray[np.float64]
ChosenPorts = dict[int, NDArray[np.bool_]]  # by a group's first node: whether taken, by node, port and health
_SETTLED = 2e-11
_EQUALLY_GOOD = 1e-12


def _one_of(taken: NDArray[np.intp], ports: int) -> NDArray[np.bool_]:
    return np.asarray(taken[:, None] == np.arange(ports)[:, None, None])


class DuelValues:
    """A duel solved by backward induction: side A's score by [node, A's health - 1, B's health - 1].

    `at_round[r]` holds the scores of the round nodes with r rounds to go, up to where more rounds change nothing.
    """

    def __init__(self, graph: DuelGraph, rounds: int) -> None:
        self.graph = graph
        self.scores: FloatArray = np.zeros((graph.chances.shape[1], *graph.healths))
        self._flat = self.scores.reshape(len(self.scores), -1)
        self._steps = [graph.chances[level[0].ports.start : level[-1].ports.stop] for level in graph.levels]
        self._rounds = slice(0, self._steps[0].shape[0])
        self._swept: int | None = None
        for group in graph.levels[0]:
            self.scores[group.nodes] = 0.5 if group.kind.role is NodeRole.ROUND else (1, 0, 0.5)[group.kind.side]
        self.at_round: list[FloatArray] = [self.scores[self._rounds].copy()]
        for to_go in range(rounds):
            self.look_ahead(to_go)
            self.at_round.append((self._steps[0] @ self._flat).reshape(-1, *graph.healths))
            # No later round can change a score by more than this one did.
            if self.drift(to_go, to_go + 1) * (rounds - to_go) < _SETTLED:
                break

    def drift(self, to_go: int, other: int) -> float:
        """The most that any score differs between two numbers of rounds to go."""
        last = len(self.at_round) - 1
        return float(np.abs(self.at_round[min(to_go, last)] - self.at_round[min(other, last)]).max(initial=0))

    def look_ahead(self, to_go: int) -> None:
        """Makes `scores` right for a round after which that many are left."""
        to_go = min(to_go, len(self.at_round) - 1)
        if to_go == self._swept:
            return
        self._swept, scores = to_go, self.scores
        scores[self._rounds] = self.at_round[to_go]
        for level, step in zip(self.graph.levels[1:], self._steps[1:], strict=True):
            onward = (step @ self._flat).reshape(-1, *self.graph.healths)
            first = level[0].ports.start
            for kind, nodes, ports in level:
                here, there = scores[nodes], onward[ports.start - first : ports.stop - first]
                if kind.role is NodeRole.CHOICE:
                    better = np.minimum if kind.side else np.maximum
                    better(there[:: kind.ports], there[1 :: kind.ports], out=here)
                    for port in range(2, kind.ports):
                        better(here, there[port :: kind.ports], out=here)
                elif kind.role is NodeRole.RELAY:
                    here[:] = there
                elif kind.side:
                    here[:, :, : kind.amount], here[:, :, kind.amount :] = 1, there[:, :, : -kind.amount]
                else:
                    here[:, : kind.amount], here[:, kind.amount :] = 0, there[:, : -kind.amount]

    def of_ports(self, ports: slice | list[int]) -> FloatArray:
        return np.asarray(self.graph.chances[ports] @ self._flat).reshape(-1, *self.graph.healths)

    def chosen(self) -> ChosenPorts:
        """The best option everywhere. Among equals it is the first, and ports start with the usual option."""
        chosen = {}
        for kind, nodes, ports in self.graph.choice_groups():
            options = self.of_ports(ports).reshape(-1, kind.ports, *self.graph.healths)
            is_best = np.abs(options - self.scores[nodes, None]) <= _EQUALLY_GOOD
            chosen[nodes.start] = _one_of(is_best.argmax(axis=1), kind.ports)
        return chosen
