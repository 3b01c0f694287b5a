"""How a duel goes: its chance, followed forward one round at a time."""

from dataclasses import dataclass

import numpy as np

from quintain.engine.duels.board import Board, Kind, Role
from quintain.engine.duels.values import Array, Picks, Values
from quintain.engine.positions import Tick
from quintain.engine.scores import score_of

_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Course:
    """`health` is each side's mean health when it wins. `ends[r]` is the chance of a fall in round r + 1."""

    wins: tuple[float, float]
    draw: float
    health: tuple[float | None, float | None]
    ends: tuple[float, ...]
    visits: Array | None  # how often each node is passed, by health

    @property
    def score(self) -> float:
        return score_of(self.wins[0], self.draw)

    def mean_rounds(self, a_draw_lasts: float) -> float:
        return sum(number * chance for number, chance in enumerate(self.ends, 1)) + self.draw * a_draw_lasts


def follow(
    board: Board, rounds: int, play: Values | Picks | None = None, count_visits: bool = False, tick: Tick | None = None
) -> Course:
    """If the board has choices, `play` settles them: as the best by these values, or as picked."""
    flow = _Flow(board, count_visits)
    values, picks = (play, {}) if isinstance(play, Values) else (None, play or {})
    picked_for, ends, going = None, [], 1.0
    # Round 0 is what comes before the first: initiative.
    for number in range(rounds + 1 if board.can_end else 0):
        to_go = rounds - number
        # Picks made for more rounds to go serve for as long as that cannot cost anything that would show.
        if values and (picked_for is None or going * values.drift(to_go, picked_for) > _NEGLIGIBLE / rounds):
            values.look_ahead(to_go)
            picks, picked_for = values.picks(), to_go
        before = sum(flow.wins)
        going = flow.one_round(picks, is_first=number == 0)
        ends.append(sum(flow.wins) - before)
        if tick:
            tick(1)
        if going < _NEGLIGIBLE:
            going = 0.0
            break
    a, b = (float(total / wins) if wins else None for total, wins in zip(flow.health, flow.wins, strict=True))
    by_round = (sum(ends[:2]), *ends[2:])
    return Course((min(1.0, flow.wins[0]), min(1.0, flow.wins[1])), min(1.0, going), (a, b), by_round, flow.visits)


class _Flow:
    def __init__(self, board: Board, count_visits: bool) -> None:
        self.board = board
        self.wins, self.health = [0.0, 0.0], [0.0, 0.0]
        self.visits = np.zeros((board.chances.shape[1], *board.healths)) if count_visits else None
        self._leaving: Array = np.zeros((board.chances.shape[0], *board.healths))
        self._flat = self._leaving.reshape(len(self._leaving), -1)
        inward = board.chances.T.tocsr()
        self._steps = [(level, inward[level[0].nodes.start : level[-1].nodes.stop]) for level in reversed(board.levels)]
        self._axes = [np.arange(1.0, size + 1) for size in board.healths]

    def one_round(self, picks: Picks, is_first: bool) -> float:
        """Returns the chance that the duel goes on."""
        board, going = self.board, 0.0
        for level, step in self._steps:
            arriving = (step @ self._flat).reshape(-1, *board.healths)
            first = level[0].nodes.start
            if is_first and first <= board.start < level[-1].nodes.stop:
                arriving[board.start - first, -1, -1] = 1
            if self.visits is not None:
                self.visits[first : level[-1].nodes.stop] += arriving
            for kind, nodes, ports in level:
                here, out = arriving[nodes.start - first : nodes.stop - first], self._leaving[ports]
                if kind.role is Role.CHOICE:
                    np.multiply(here[:, None], picks[nodes.start], out=out.reshape(picks[nodes.start].shape))
                elif kind.role is Role.END:
                    self._win(kind, kind.side, here)
                elif kind.role is not Role.HURT:
                    out[:] = here
                    going += float(here.sum()) if kind.role is Role.ROUND else 0
                elif kind.side:
                    out[:, :, : -kind.amount] = here[:, :, kind.amount :]
                    self._win(kind, 0, here[:, :, : kind.amount])
                else:
                    out[:, : -kind.amount] = here[:, kind.amount :]
                    self._win(kind, 1, here[:, : kind.amount])
        return going

    def _win(self, kind: Kind, winner: int, chances: Array) -> None:
        by_health = chances.sum(axis=(0, 2 - winner))
        chance = float(by_health.sum())
        self.wins[winner] += chance
        self.health[winner] += chance * kind.health if kind.health else float(by_health @ self._axes[winner])
