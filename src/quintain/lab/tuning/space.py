"""Every combination of changes, in order: the fewest first, and among as many, the smallest."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import prod

from quintain.lab.tuning.knobs import Knob
from quintain.packs.cells import Setting

Turn = tuple[int, int]  # the number of a knob, and of one of its values
Candidate = tuple[Turn, ...]  # in the order of the knobs


class Space:
    def __init__(self, knobs: Iterable[Knob]) -> None:
        # With the knobs in this order, no step in `_turning` makes a candidate smaller.
        self.knobs = sorted(knobs, key=lambda knob: abs(knob.steps[0]))
        self.turns = [(number, value) for number, knob in enumerate(self.knobs) for value in range(len(knob.values))]
        self.size = prod(len(knob.values) + 1 for knob in self.knobs)

    def step(self, turn: Turn) -> int:
        return self.knobs[turn[0]].steps[turn[1]]

    def cost(self, candidate: Candidate) -> tuple[int, int]:
        """How many changes, and how many steps in all."""
        return len(candidate), sum(abs(self.step(turn)) for turn in candidate)

    def rank(self, candidate: Candidate) -> tuple[tuple[int, int], Candidate]:
        return self.cost(candidate), candidate

    def changes(self, candidate: Candidate) -> dict[str, Setting]:
        return {self.knobs[knob].name: self.knobs[knob].values[value] for knob, value in candidate}

    def in_order(self) -> Iterator[Candidate]:
        for count in range(len(self.knobs) + 1):
            yield from self._turning(count)

    def _turning(self, count: int) -> Iterator[Candidate]:
        first = tuple((knob, 0) for knob in range(count))
        waiting, seen = [self.rank(first)], {first}
        while waiting:
            _, candidate = heappop(waiting)
            yield candidate
            for following in set(self._following(candidate)) - seen:
                seen.add(following)
                heappush(waiting, self.rank(following))

    def _following(self, candidate: Candidate) -> Iterator[Candidate]:
        used = dict(candidate)
        for knob, value in candidate:
            if value + 1 < len(self.knobs[knob].values):
                yield with_turn(candidate, (knob, value + 1))
            if not any(used.values()) and knob + 1 < len(self.knobs) and knob + 1 not in used:
                yield with_turn(without(candidate, knob), (knob + 1, 0))


def with_turn(candidate: Candidate, turn: Turn) -> Candidate:
    """
    >>> with_turn(((0, 1), (2, 0)), (2, 3))
    ((0, 1), (2, 3))
    """
    return tuple(sorted((*without(candidate, turn[0]), turn)))


def without(candidate: Candidate, knob: int) -> Candidate:
    return tuple(turn for turn in candidate if turn[0] != knob)
