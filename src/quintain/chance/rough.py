"""Floating point in place of exact weights, for rolls that are too large. Only this module needs numpy."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from quintain.chance.convolution import Weights, span

_NOISE = 1e-14  # below this share of the likeliest outcome, a Fourier transform gives only its own rounding


def convolve(first: Weights, second: Weights) -> Weights:
    """Nearly the weights of the sum of two rolls, without the far tails."""
    outcomes = span(first) + span(second) - 1
    size = 1 << outcomes.bit_length()
    chances = np.fft.irfft(np.fft.rfft(_chances(first), size) * np.fft.rfft(_chances(second), size))[:outcomes]
    return _weights(chances, min(first) + min(second))


def follow(layers: Iterable[Iterable[tuple[int, int, float, int]]], end: int, outcomes: int) -> Weights:
    """Nearly the weights of the scores with which moves (source, target, chance, gain) lead from state 0 to `end`."""
    states = np.zeros((end + 1, outcomes))
    states[0, 0] = 1
    for layer in layers:
        for source, target, chance, gain in layer:
            states[target, gain:] += chance * states[source, : outcomes - gain]
    return _weights(states[end], 0)


def _chances(weights: Weights) -> NDArray[np.float64]:
    total = sum(weights.values())
    return np.array([weights.get(outcome, 0) / total for outcome in range(min(weights), max(weights) + 1)])


def _weights(chances: NDArray[np.float64], lowest: int) -> Weights:
    peak = chances.max()
    places = np.flatnonzero(chances > peak * _NOISE)
    scaled = np.rint(chances[places] / peak * 2.0**62).astype(np.int64)
    return dict(zip((places + lowest).tolist(), scaled.tolist(), strict=True))
