"""How a duel goes: its chance, followed forward one round at a time."""

from typing import NamedTuple

import numpy as np

from plain_duels.graph import DuelGraph, NodeKind, NodeRole
from plain_duels.values import ChosenPorts, DuelValues, FloatArray

_NEGLIGIBLE = 1e-12


class PlainOutcome(NamedTuple):
    wins: tuple[float, float]
    draw: float
    health: tuple[float | None, float | None]  # each side's mean health when it wins
    mean_rounds: float


def propagate(graph: DuelGraph, rounds: int, values: DuelValues | None, factored: tuple[bool, bool]) -> PlainOutcome:
    propagation = _Propagation(graph, factored)
    chosen, chosen_for, mean_rounds, going = {}, None, 0.0, 1.0
    # Round 0 is what comes before the first: initiative.
    for number in range(rounds + 1 if graph.can_end else 0):
        to_go = rounds - number
        # Picks made for more rounds to go serve for as long as that cannot cost anything that would show.
        if values and (chosen_for is None or going * values.drift(to_go, chosen_for) > _NEGLIGIBLE / rounds):
            values.look_ahead(to_go)
            chosen, chosen_for = values.chosen(), to_go
        before = sum(propagation.wins)
        going = propagation.one_round(chosen, is_first=number == 0)
        mean_rounds += max(1, number) * (sum(propagation.wins) - before)
        if going < _NEGLIGIBLE:
            break
    *wins, both_fall = propagation.wins
    health = tuple(total / won if won else None for total, won in zip(propagation.health, wins, strict=True))
    return PlainOutcome(tuple(wins), going + both_fall, health, mean_rounds + going * rounds)


class _Propagation:
    def __init__(self, graph: DuelGraph, factored: tuple[bool, bool]) -> None:
        self.graph, self.factored = graph, factored
        self.wins, self.health = [0.0, 0.0, 0.0], [0.0, 0.0]
        self._leaving: FloatArray = np.zeros((graph.chances.shape[0], *graph.healths))
        self._flat = self._leaving.reshape(len(self._leaving), -1)
        inward = graph.chances.T.tocsr()
        self._steps = [(level, inward[level[0].nodes.start : level[-1].nodes.stop]) for level in reversed(graph.levels)]
        self._axes = [np.arange(1.0, size + 1) for size in graph.healths]

    def one_round(self, chosen: ChosenPorts, is_first: bool) -> float:
        """Returns the chance that the duel goes on."""
        graph, going = self.graph, 0.0
        for level, step in self._steps:
            arriving = (step @ self._flat).reshape(-1, *graph.healths)
            first = level[0].nodes.start
            if is_first and first <= graph.start < level[-1].nodes.stop:
                arriving[graph.start - first, -1, -1] = 1
            for kind, nodes, ports in level:
                here, out = arriving[nodes.start - first : nodes.stop - first], self._leaving[ports]
                if kind.role is NodeRole.CHOICE:
                    np.multiply(here[:, None], chosen[nodes.start], out=out.reshape(chosen[nodes.start].shape))
                elif kind.role is NodeRole.END:
                    self._win(kind, kind.side, here)
                elif kind.role is not NodeRole.HURT:
                    out[:] = here
                    going += float(here.sum()) if kind.role is NodeRole.ROUND else 0
                elif kind.side:
                    out[:, :, : -kind.amount] = here[:, :, kind.amount :]
                    self._win(kind, 0, here[:, :, : kind.amount])
                else:
                    out[:, : -kind.amount] = here[:, kind.amount :]
                    self._win(kind, 1, here[:, : kind.amount])
        return going

    def _win(self, kind: NodeKind, winner: int, chances: FloatArray) -> None:
        chance = float(chances.sum())
        self.wins[winner] += chance
        if winner < 2:
            by_health = chances.sum(axis=(0, 2 - winner))
            self.health[winner] += (
                float(by_health @ self._axes[winner]) if self.factored[winner] else chance * kind.health
            )
