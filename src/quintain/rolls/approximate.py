"""Floating point in place of exact weights, for rolls that are too large. Only this module needs numpy."""

import numpy as np
from numpy.typing import NDArray

from quintain.rolls.distribution import Weights, span

_NOISE = 1e-14  # below this share of the likeliest outcome, a Fourier transform gives only its own rounding
_NEGLIGIBLE = 1e-19


def approximate_convolution(first: Weights, second: Weights) -> Weights:
    """Nearly the weights of the sum of two rolls, without the far tails."""
    outcomes = span(first) + span(second) - 1
    size = 1 << outcomes.bit_length()
    chances = np.fft.irfft(np.fft.rfft(_chances(first), size) * np.fft.rfft(_chances(second), size))[:outcomes]
    return _weights(chances, min(first) + min(second))


def approximate_ranked_sum(scores: list[tuple[int, int]], dice: int, ranks: range, outcomes: int) -> Weights:
    """Nearly the summed scores at these ranks. Row n has the chances of each score when n dice have been placed."""
    rows = np.zeros((ranks.stop + 1, outcomes))
    rows[0, 0] = 1
    remaining = sum(weight for _, weight in scores)
    for score, weight in scores:
        for old in reversed(range(ranks.stop)):
            if (reached := rows[old].sum()) < _NEGLIGIBLE:
                continue
            row, rows[old] = rows[old].copy(), 0
            showing = _binomial(dice - old, weight, remaining)
            chances = np.append(showing[: ranks.stop - old], showing[ranks.stop - old :].sum())
            for placed in np.flatnonzero(chances * reached > _NEGLIGIBLE).tolist():
                gain = score * max(old + placed - max(old, ranks.start), 0)
                rows[old + placed, gain:] += chances[placed] * row[: outcomes - gain]
        remaining -= weight
    return _weights(rows[ranks.stop], 0)


def _binomial(dice: int, weight: int, total: int) -> NDArray[np.float64]:
    """The chance that each number of the dice shows a face. For 1,000 dice, the ways still fit in a float."""
    showing = np.arange(dice + 1)
    ways = np.append(1.0, np.cumprod((dice - showing[:-1]) / showing[1:]))
    return np.asarray(ways * (weight / total) ** showing * ((total - weight) / total) ** (dice - showing))


def _chances(weights: Weights) -> NDArray[np.float64]:
    total = sum(weights.values())
    return np.array([weights.get(outcome, 0) / total for outcome in range(min(weights), max(weights) + 1)])


def _weights(chances: NDArray[np.float64], lowest: int) -> Weights:
    peak = chances.max()
    places = np.flatnonzero(chances > peak * _NOISE)
    scaled = np.rint(chances[places] / peak * 2.0**62).astype(np.int64)
    return dict(zip((places + lowest).tolist(), scaled.tolist(), strict=True))
