"""The samples behind a study's expressions: how large each is, and the intervals of its figures."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

from quintain.lab.expressions.estimates import Doubt, Estimate, Quantity
from quintain.lab.expressions.values import UnsettledError
from quintain.lab.matchups import IN_PROCESS
from quintain.lab.samples import Sample
from quintain.solvers.scores import PLACES, wilson_interval
from quintain.work.jobs import run_jobs


class SamplingPlan(NamedTuple):
    """The sizes through which a sample grows while something that rests on it is in doubt."""

    counts: tuple[int, ...]
    confidence: float


# A claim looks at a sample up to three times, and often at many, so 95% intervals would settle too many by luck.
FOR_CLAIMS = SamplingPlan((4_000, 40_000, 400_000), 0.999)
FOR_CHARTS = SamplingPlan((40_000, 400_000), 0.95)
BATCHES = 40  # of each sample; the spread between them gives the interval of a mean


class SampleFigures:
    """One sample's `result`, as JSON gives it back, and the estimates that are made of it.

    A figure of the same `name` is always the same value, and so is known to equal itself.
    """

    def __init__(self, key: str, count: int, confidence: float, result: Any) -> None:
        self.count, self.result = count, result
        self._key, self._quantile = key, (1 + confidence) / 2
        self._made: dict[str, Quantity] = {}

    def chance(self, name: str, times: float, count: int) -> Quantity:
        """Of what happened so many `times` in `count` plays."""
        if not count:
            raise self._too_few()
        interval = wilson_interval(times / count, count, NormalDist().inv_cdf(self._quantile))
        return self._estimate(name, times / count, *interval, is_percent=True)

    def mean(self, name: str, sums: Sequence[int], counts: Sequence[int], most: int | None = None) -> Quantity:
        """From a figure's sum in each batch of plays. `most` is what it can be in one play, if that is known."""
        batches = [(total, count) for total, count in zip(sums, counts, strict=True) if count]
        if len(batches) < 2:
            raise self._too_few()
        mean, margin = batch_mean(batches, self._quantile, most or 1)
        low = mean - margin if min(sums) < 0 else max(mean - margin, 0)
        is_capped = most is not None and all(total <= most * count for total, count in batches)
        return self._estimate(name, mean, low, min(mean + margin, most or 0) if is_capped else mean + margin)

    def _too_few(self) -> UnsettledError:
        return UnsettledError(Doubt(0, 0, 1, frozenset([self._key])), "a figure of what too few plays come to")

    def _estimate(self, name: str, mean: float, low: float, high: float, is_percent: bool = False) -> Quantity:
        scale = 10**PLACES
        figures = (round(mean * scale), floor(min(low, mean) * scale), ceil(max(high, mean) * scale))
        value, start, stop = (Fraction(figure, scale) for figure in figures)
        made = value if start == stop else Estimate(value, start, stop, frozenset([self._key]), is_percent)
        return self._made.setdefault(name, made)


def batch_mean(batches: Sequence[tuple[int, int]], quantile: float, least_step: int) -> tuple[float, float]:
    """A mean and its margin, from the spread between batches, each a sum and a count.

    The spread says little of what is rare, so the margin also allows for some more of it than was seen, as Wilson's
    does. The size of such an event is judged by the batches, and is `least_step` or more.
    """
    # scipy loads only when a mean is asked for.
    from scipy.special import stdtrit

    plays, errors = sum(count for _, count in batches), float(stdtrit(len(batches) - 1, quantile))
    mean = sum(total for total, _ in batches) / plays
    squares = sum((total - mean * count) ** 2 for total, count in batches) * len(batches) / (len(batches) - 1)
    step = max(least_step, squares / (sum(abs(total) for total, _ in batches) or 1))
    return mean, (errors * sqrt(squares) + errors**2 * step) / plays


class StudySampler:
    """Takes samples for one claim or chart at a time. `taken` has those of the present try."""

    def __init__(self) -> None:
        self.taken: dict[str, Sample] = {}
        self._plan = FOR_CLAIMS
        self._stages: dict[str, int] = {}
        self._figures: dict[tuple[str, int, float], SampleFigures] = {}

    def begin(self, plan: SamplingPlan) -> None:
        """Every sample starts small again, so that no verdict depends on the claims before it."""
        self._plan, self._stages = plan, {}

    def grow(self, keys: Iterable[str]) -> bool:
        """Makes these samples larger for the next try. Returns whether any could be."""
        growing = [key for key in keys if key in self._stages and self._stages[key] + 1 < len(self._plan.counts)]
        for key in growing:
            self._stages[key] += 1
        return bool(growing)

    def take(
        self, kind: str, of: str, key: str, seed: int, count: int | None, play: Callable[[int], object]
    ) -> SampleFigures:
        """`play` gives plain JSON for so many plays, and `key` is all else that decides it. A `count` never grows."""
        key, confidence = f"{kind} {key} {seed} {count}", self._plan.confidence
        count = self._plan.counts[self._stages.setdefault(key, 0)] if count is None else count
        if (key, count, confidence) not in self._figures:
            (result,) = run_jobs(play, [(f"study {key} {count}", count)], IN_PROCESS, f"Sampling a {kind}")
            self._figures[key, count, confidence] = SampleFigures(key, count, confidence, result)
        self.taken.setdefault(key, Sample(kind, of, count, seed, confidence))
        return self._figures[key, count, confidence]
