"""Best play: side A's score at every node, worked backward one round at a time."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quintain.engine.duels.board import Board, Role
from quintain.engine.positions import Tick

Array = NDArray[np.float64]
Picks = dict[int, NDArray[np.bool_]]  # by a group's first node: for each node, port and health, whether it is taken
_SETTLED, _ROUGHLY_SETTLED = 2e-11, 1e-2
_EQUALLY_GOOD = 1e-12


def fixed_picks(board: Board, places: Mapping[int, ArrayLike]) -> Picks:
    """`places` has the port to take at each choice node: one number, or one for each pair of healths."""
    picks = {}
    for kind, nodes, _ in board.choice_groups():
        taken = np.empty((nodes.stop - nodes.start, *board.healths), dtype=np.intp)
        for node in range(nodes.start, nodes.stop):
            taken[node - nodes.start] = places[node]
        picks[nodes.start] = _one_of(taken, kind.ports)
    return picks


def _one_of(taken: NDArray[np.intp], ports: int) -> NDArray[np.bool_]:
    return np.asarray(taken[:, None] == np.arange(ports)[:, None, None])


class Values:
    """Scores are arrays of [node, A's health - 1, B's health - 1].

    `at_round[r]` holds the scores of the round nodes with r rounds to go, up to where more rounds change nothing.
    With `fixed` picks, they are the scores of that play, and only rough.
    """

    def __init__(self, board: Board, rounds: int, tick: Tick | None = None, fixed: Picks | None = None) -> None:
        self.board = board
        self._fixed = fixed
        self.scores: Array = np.zeros((board.chances.shape[1], *board.healths))
        self._flat = self.scores.reshape(len(self.scores), -1)
        self._steps = [board.chances[level[0].ports.start : level[-1].ports.stop] for level in board.levels]
        self._rounds = slice(0, self._steps[0].shape[0])
        self._swept: int | None = None
        for group in board.levels[0]:
            self.scores[group.nodes] = 0.5 if group.kind.role is Role.ROUND else 1 - group.kind.side
        self.at_round: list[Array] = [self.scores[self._rounds].copy()]
        for to_go in range(rounds):
            self.look_ahead(to_go)
            self.at_round.append((self._steps[0] @ self._flat).reshape(-1, *board.healths))
            if tick:
                tick(1)
            # No later round can change a score by more than this one did.
            if self.drift(to_go, to_go + 1) * (rounds - to_go) < (_SETTLED if fixed is None else _ROUGHLY_SETTLED):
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
        for level, step in zip(self.board.levels[1:], self._steps[1:], strict=True):
            onward = (step @ self._flat).reshape(-1, *self.board.healths)
            first = level[0].ports.start
            for kind, nodes, ports in level:
                here, there = scores[nodes], onward[ports.start - first : ports.stop - first]
                if kind.role is Role.CHOICE and self._fixed is not None:
                    picks = self._fixed[nodes.start]
                    np.sum(there.reshape(picks.shape) * picks, axis=1, out=here)
                elif kind.role is Role.CHOICE:
                    better = np.minimum if kind.side else np.maximum
                    better(there[:: kind.ports], there[1 :: kind.ports], out=here)
                    for port in range(2, kind.ports):
                        better(here, there[port :: kind.ports], out=here)
                elif kind.role is Role.RELAY:
                    here[:] = there
                elif kind.side:
                    here[:, :, : kind.amount], here[:, :, kind.amount :] = 1, there[:, :, : -kind.amount]
                else:
                    here[:, : kind.amount], here[:, kind.amount :] = 0, there[:, : -kind.amount]

    def of_ports(self, ports: slice | list[int]) -> Array:
        return np.asarray(self.board.chances[ports] @ self._flat).reshape(-1, *self.board.healths)

    def picks(self) -> Picks:
        """The best option everywhere. Among equals it is the first, and ports start with the usual option."""
        picks = {}
        for kind, nodes, ports in self.board.choice_groups():
            options = self.of_ports(ports).reshape(-1, kind.ports, *self.board.healths)
            is_best = np.abs(options - self.scores[nodes, None]) <= _EQUALLY_GOOD
            picks[nodes.start] = _one_of(is_best.argmax(axis=1), kind.ports)
        return picks
