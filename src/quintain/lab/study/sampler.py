"""The samples behind a study's expressions: how large each is, and the intervals of its figures."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, floor
from statistics import NormalDist
from typing import Any, NamedTuple

from quintain.lab.expressions.estimates import Estimate, Quantity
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


class SampleFigures:
    """One sample's `result`, as JSON gives it back, and the estimates that are made of it."""

    def __init__(self, key: str, count: int, confidence: float, result: Any) -> None:
        self.count, self.result = count, result
        self._key, self._errors = key, NormalDist().inv_cdf((1 + confidence) / 2)
        self._made: dict[str, Estimate] = {}

    def chance(self, name: str, share: float) -> Estimate:
        """A figure of the same `name` is always the same value, and so is known to equal itself."""
        return self._made.setdefault(name, self._estimate(share, 0, 1, is_percent=True))

    def mean(self, name: str, mean: float, lowest: int, highest: int) -> Quantity:
        """Of a number within these bounds. None varies more than one that is always at a bound, like a chance."""
        if lowest >= highest:
            return lowest
        return self._made.setdefault(name, self._estimate(mean, lowest, highest, is_percent=False))

    def _estimate(self, mean: float, lowest: int, highest: int, is_percent: bool) -> Estimate:
        span, scale = highest - lowest, 10**PLACES
        share = min(max((mean - lowest) / span, 0), 1)
        low, high = (lowest + span * end for end in wilson_interval(share, self.count, self._errors))
        figures = (round(mean * scale), floor(min(low, mean) * scale), ceil(max(high, mean) * scale))
        value, start, stop = (Fraction(figure, scale) for figure in figures)
        return Estimate(value, start, stop, frozenset([self._key]), is_percent)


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
