"""Ways to put independent dice together: as a sum, or as a hand of faces."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from math import gcd, lcm
from typing import Generic, TypeVar

from quintain.rolls.budget import RollBudget, digits_of, product_steps
from quintain.rolls.distribution import K, Weights, convolve, is_sparse, pair_up, small_power, span

J = TypeVar("J", bound=Hashable)
Hand = tuple[int, ...]  # faces from high to low


def mapped(weights: Mapping[K, int], change: Callable[[K], J]) -> dict[J, int]:
    """The weights of a function of the outcome."""
    changed: dict[J, int] = {}
    for outcome, weight in weights.items():
        key = change(outcome)
        changed[key] = changed.get(key, 0) + weight
    return changed


def mix(branches: Iterable[tuple[int, Mapping[K, int]]], budget: RollBudget) -> dict[K, int]:
    """The weights when one of several rolls is picked by weight, and then rolled."""
    rolls = [(share, weights, sum(weights.values())) for share, weights in branches if share]
    common = lcm(*[total for _, _, total in rolls])
    budget.spend(sum([len(weights) for _, weights, _ in rolls]) * (1 + digits_of(common) / 300))
    mixed: dict[K, int] = {}
    for share, weights, total in rolls:
        scale = share * (common // total)
        for outcome, weight in weights.items():
            mixed[outcome] = mixed.get(outcome, 0) + scale * weight
    divisor = gcd(*mixed.values())
    return {outcome: weight // divisor for outcome, weight in mixed.items()} if divisor > 1 else mixed


class Accumulator(ABC, Generic[K]):
    """A summary of some dice, such as their sum, and how two such summaries join."""

    empty: K

    def __init__(self, budget: RollBudget) -> None:
        self.budget = budget

    @abstractmethod
    def one(self, faces: Weights) -> dict[K, int]:
        """A single die."""

    @abstractmethod
    def add(self, first: dict[K, int], second: dict[K, int]) -> dict[K, int]:
        """Two independent rolls together."""

    @abstractmethod
    def repeat(self, roll: dict[K, int], times: int) -> dict[K, int]:
        """That many independent rolls together."""


class SumAccumulator(Accumulator[int]):
    """An accumulator of the sum alone."""

    empty = 0

    def one(self, faces: Weights) -> Weights:
        return faces

    def add(self, first: Weights, second: Weights) -> Weights:
        digits = digits_of(sum(first.values()), sum(second.values()))
        pairs, outcomes = len(first) * len(second), span(first) + span(second) - 1
        self.budget.check_size(min(pairs, outcomes), digits)
        if is_sparse(first, second):
            self.budget.spend(pairs * product_steps(digits if min(len(first), len(second)) > 1 else 0))
        elif self.budget.approximate:
            from quintain.rolls.approximate import approximate_convolution

            self.budget.spend(outcomes)
            return approximate_convolution(first, second)
        else:
            self.budget.spend(outcomes * (2 + digits / 5), float_steps=outcomes)
        return convolve(first, second)

    def repeat(self, roll: Weights, times: int) -> Weights:
        if times < 2:
            return roll if times else {0: 1}
        lowest = min(roll)
        if (stride := gcd(*[outcome - lowest for outcome in roll])) > 1:
            packed = self.repeat({(outcome - lowest) // stride: weight for outcome, weight in roll.items()}, times)
            return {lowest * times + outcome * stride: weight for outcome, weight in packed.items()}
        outcomes, digits = (span(roll) - 1) * times + 1, digits_of(sum(roll.values())) * times
        self.budget.check_size(min(outcomes, len(roll) ** times), digits)
        if power := small_power(roll, times):
            self.budget.spend(outcomes * (1 + digits / 10))
            return power
        half = self.repeat(roll, times // 2)
        doubled = self.add(half, half)
        return self.add(doubled, roll) if times % 2 else doubled


class HandAccumulator(Accumulator[Hand]):
    """An accumulator of the faces, or only of the part of them that a keep will leave."""

    empty: Hand = ()

    def __init__(self, budget: RollBudget, part: slice = slice(None)) -> None:
        super().__init__(budget)
        self.part = part

    def one(self, faces: Weights) -> dict[Hand, int]:
        return {(face,): weight for face, weight in faces.items()}

    def join(self, first: Hand, second: Hand) -> Hand:
        return tuple(sorted(first + second, reverse=True)[self.part])

    def add(self, first: dict[Hand, int], second: dict[Hand, int]) -> dict[Hand, int]:
        self.budget.spend(self._steps(first, second))
        return pair_up(first, second, self.join)

    def repeat(self, roll: dict[Hand, int], times: int) -> dict[Hand, int]:
        hands = {self.empty: 1}
        for remaining in range(times, 0, -1):
            # Hands only grow in number, so each remaining die costs at least as much as this one.
            self.budget.check_steps(remaining * self._steps(hands, roll))
            hands = self.add(hands, roll)
        return hands

    def _steps(self, first: dict[Hand, int], second: dict[Hand, int]) -> float:
        faces = max(map(len, first)) + max(map(len, second))
        digits = digits_of(sum(first.values()), sum(second.values()))
        return len(first) * len(second) * (2 + faces / 8 + digits / 500)


class DropAccumulator(HandAccumulator):
    """An accumulator of the few faces that a drop will take, after the summed score of all the others."""

    empty: Hand = (0,)

    def __init__(self, budget: RollBudget, number: int, highest: bool, score: Callable[[int], int]) -> None:
        super().__init__(budget)
        self.number, self.highest, self.score = number, highest, score

    def one(self, faces: Weights) -> dict[Hand, int]:
        return mapped(faces, lambda face: self.join(self.empty, (0, face)))

    def join(self, first: Hand, second: Hand) -> Hand:
        faces = sorted(first[1:] + second[1:], reverse=self.highest)
        return (first[0] + second[0] + sum(map(self.score, faces[self.number :])), *faces[: self.number])
