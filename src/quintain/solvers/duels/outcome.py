"""How a duel goes: its chance, followed forward one round at a time."""

from dataclasses import dataclass

import numpy as np

from quintain.solvers.duels.graph import DuelGraph, NodeKind, NodeRole
from quintain.solvers.duels.values import ChosenPorts, DuelValues, FloatArray
from quintain.solvers.positions import ProgressCallback
from quintain.solvers.scores import score_of

_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class DuelOutcome:
    """How a duel ends, and when. `ends[r]` is the chance of a fall in round r + 1."""

    wins: tuple[float, float]
    draw: float
    health: tuple[float | None, float | None]  # each side's mean health when it wins
    ends: tuple[float, ...]
    visits: FloatArray | None  # how often each node is passed, by health

    @property
    def score(self) -> float:
        return score_of(self.wins[0], self.draw)

    def mean_rounds(self, a_draw_lasts: float) -> float:
        return sum(number * chance for number, chance in enumerate(self.ends, 1)) + self.draw * a_draw_lasts


def propagate(
    graph: DuelGraph,
    rounds: int,
    play: DuelValues | ChosenPorts | None = None,
    count_visits: bool = False,
    advance: ProgressCallback | None = None,
) -> DuelOutcome:
    """Follows a duel's chance forward. `play` settles its choices: as the best by these values, or as picked."""
    propagation = _Propagation(graph, count_visits)
    values, chosen = (play, {}) if isinstance(play, DuelValues) else (None, play or {})
    chosen_for, ends, going = None, [], 1.0
    # Round 0 is what comes before the first: initiative.
    for number in range(rounds + 1 if graph.can_end else 0):
        to_go = rounds - number
        # Picks made for more rounds to go serve for as long as that cannot cost anything that would show.
        if values and (chosen_for is None or going * values.drift(to_go, chosen_for) > _NEGLIGIBLE / rounds):
            values.look_ahead(to_go)
            chosen, chosen_for = values.chosen(), to_go
        before = sum(propagation.wins)
        going = propagation.one_round(chosen, is_first=number == 0)
        ends.append(sum(propagation.wins) - before)
        if advance:
            advance(1)
        if going < _NEGLIGIBLE:
            going = 0.0
            break
    wins, by_round = propagation.wins, (sum(ends[:2]), *ends[2:])
    a, b = (float(total / won) if won else None for total, won in zip(propagation.health, wins, strict=True))
    return DuelOutcome((min(1.0, wins[0]), min(1.0, wins[1])), min(1.0, going), (a, b), by_round, propagation.visits)


class _Propagation:
    def __init__(self, graph: DuelGraph, count_visits: bool) -> None:
        self.graph = graph
        self.wins, self.health = [0.0, 0.0], [0.0, 0.0]
        self.visits = np.zeros((graph.chances.shape[1], *graph.healths)) if count_visits else None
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
            if self.visits is not None:
                self.visits[first : level[-1].nodes.stop] += arriving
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
        by_health = chances.sum(axis=(0, 2 - winner))
        chance = float(by_health.sum())
        self.wins[winner] += chance
        self.health[winner] += chance * kind.health if kind.health else float(by_health @ self._axes[winner])
