"""What single attacks show side by side: where a better number does worse, and what is cheap for its damage."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from quintain.lab.study.profiles import DamageCurve, EntrantProfile


class BackwardStep(NamedTuple):
    """A step in a number that moves damage the wrong way: most of all for `name`, and for so many `others`."""

    before: int
    after: int
    name: str
    others: int


def backward_steps(curves: Mapping[str, DamageCurve], sign: int) -> list[BackwardStep]:
    """The largest first. `sign` is 1 if damage should rise along the curves, and -1 if it should fall."""
    steps: dict[tuple[int, int], list[tuple[Fraction, str]]] = {}
    for name, curve in curves.items():
        for before, after in pairwise(curve):
            if (wrong := (curve[before] - curve[after]) * sign) > 0:
                steps.setdefault((before, after), []).append((wrong, name))
    ranked = sorted(steps, key=lambda step: -max(steps[step])[0])
    return [BackwardStep(*step, max(steps[step])[1], len(steps[step]) - 1) for step in ranked]


def best_buys(profiles: Sequence[EntrantProfile]) -> list[EntrantProfile]:
    """From the cheapest up, those that deal more than everything that is as cheap."""
    found: list[EntrantProfile] = []
    for profile in sorted(profiles, key=lambda profile: (profile.price or 0, -profile.mean_damage)):
        if not found or profile.mean_damage > found[-1].mean_damage:
            found.append(profile)
    return found
