"""What a fight is worth to a side, and how sure a sample of fights is."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)  # the standard errors on each side of a 95% interval
PLACES = 9  # beyond these, a solved chance is noise that would break ties


def score_of(wins: float, draws: float) -> float:
    """A draw counts as half a win."""
    return wins + draws / 2


def wilson_interval(share: float, count: int, errors: float = Z95) -> tuple[float, float]:
    """The interval of a share of so many tries, which stays honest near 0 and 1."""
    centre, weight = share * count + errors**2 / 2, count + errors**2
    reach = errors * sqrt(count * share * (1 - share) + errors**2 / 4)
    return (centre - reach) / weight if share > 0 else 0.0, (centre + reach) / weight if share < 1 else 1.0


class FightTotals(NamedTuple):
    """Sums over the fights played. `results` counts wins for A, wins for B and draws; the next two go by seat.

    `details` has the sums of a detailed program, each in the order of the steps of the day, if there is one:
    "result" and "rounds" count each value of those; "measure NAME", "pool NAME" and "end WAY" go by seat; and
    "choice NAME" goes by seat and then by option. "unfinished" counts the draws that the limit on rounds made.
    In a day, "kept pool NAME" and "kept end WAY" are what goes on from a step, and count only the days that do.
    """

    results: Sequence[int]
    rounds: int
    falls: Sequence[int]
    health_left: Sequence[int]
    details: Mapping[str, Sequence[int]] = {}
    earlier: Sequence["FightTotals"] = ()  # the sums so far after each batch but the last, if it was played in batches

    @property
    def fights(self) -> int:
        return sum(self.results)

    def batches(self) -> list["FightTotals"]:
        """The sums of each batch alone."""
        so_far = [*self.earlier, self]
        return [so_far[0], *(_between(before, after) for before, after in pairwise(so_far))]

    @property
    def score(self) -> float:
        return score_of(self.results[0], self.results[2]) / self.fights

    @property
    def score_error(self) -> float:
        """One standard error of the score."""
        return sqrt(max(0.0, (self.results[0] + self.results[2] / 4) / self.fights - self.score**2) / self.fights)


def _between(before: FightTotals, after: FightTotals) -> FightTotals:
    def gain(old: Sequence[int], new: Sequence[int]) -> list[int]:
        return [now - then for then, now in zip(old, new, strict=True)]

    return FightTotals(
        gain(before.results, after.results),
        after.rounds - before.rounds,
        gain(before.falls, after.falls),
        gain(before.health_left, after.health_left),
        {name: gain(before.details[name], sums) for name, sums in after.details.items()},
    )
