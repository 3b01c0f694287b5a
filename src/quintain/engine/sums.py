"""Adds up what is tallied along every way through a run of attacks."""

from math import lcm
from typing import Any

from quintain import limits
from quintain.engine.budget import out_of_steps
from quintain.engine.positions import Notes, Positions
from quintain.errors import LimitError

_SUMS_A_STEP = 8
_STRETCHES = 40
_ROUGHLY = "--approximate works in floating point instead."


def tallied(
    positions: Positions, shifts: dict[Notes, list[int]], count: int, steps: int, approximate: bool
) -> list[dict[int, Any]]:
    """From the last position back: the weights of all that is still to be tallied, over one total."""
    ahead: dict[int, tuple[int, list[dict[int, Any]]]] = {}
    ways_in = [0] * len(positions.edges)
    for edges in positions.edges:
        for edge in edges:
            ways_in[edge[3]] += 1
    order = positions.last_to_first()
    exact, rough = _Pace(len(order), steps), _Pace(len(order), steps)
    for position in order:
        edges = positions.edges[position]
        if not edges:
            ahead[position] = (1, [{0: 1}] * count)
            continue
        common, total = lcm(*[ahead[edge[3]][0] for edge in edges]), sum([edge[1] for edge in edges])
        sums: list[dict[int, Any]] = [{} for _ in range(count)]
        for _, weight, notes, reached in edges:
            ways_in[reached] -= 1
            below, later = ahead[reached] if ways_in[reached] else ahead.pop(reached)
            scale = weight / total if approximate else weight * (common // below)
            for measure, shift in enumerate(shifts[notes]):
                into = sums[measure]
                for value, share in later[measure].items():
                    value += shift
                    into[value] = into.get(value, 0) + share * scale
        ahead[position] = (1 if approximate else common * total, sums)
        outcomes, digits = sum(map(len, sums)), common.bit_length() * 3 // 10
        if outcomes * digits > limits.EXACT_SIZE:
            raise LimitError(
                f"The exact answer passes the limit of {limits.EXACT_SIZE:,} outcomes times digits. {_ROUGHLY}"
            )
        if not rough.can_go_on(outcomes * len(edges)):
            raise out_of_steps(steps)
        if not exact.can_go_on(outcomes * len(edges) * (1 + digits // 300)):
            raise LimitError(f"{out_of_steps(steps)} Raise it with --max-steps; or {_ROUGHLY}")
    return ahead[0][1]


class _Pace:
    """Sums only grow, so what the last stretch of positions cost shows the least that each later one will."""

    def __init__(self, positions: int, steps: int) -> None:
        self._positions_left, self._stretch = positions, positions // _STRETCHES + 1
        self._left = self._left_before = steps * _SUMS_A_STEP

    def can_go_on(self, sums: int) -> bool:
        self._left -= sums
        self._positions_left -= 1
        stretches_left, within_one = divmod(self._positions_left, self._stretch)
        if within_one:
            return self._left >= 0
        last, self._left_before = self._left_before - self._left, self._left
        # Halved, since one stretch may be dearer than those after it.
        return self._left >= last * stretches_left // 2
