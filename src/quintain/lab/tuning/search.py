"""Every combination of changes, in order: the fewest first, and among as many, the smallest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import accumulate, chain, islice, takewhile
from math import prod

from quintain.lab.picking import in_order
from quintain.lab.tuning.parameters import FreeParameter
from quintain.lab.tuning.trials import CandidateTrial
from quintain.packs.cells import TomlValue

ParameterChange = tuple[int, int]  # the number of a parameter, and of one of its values
Candidate = tuple[ParameterChange, ...]  # in the order of the parameters

_ROUNDS = 16  # of the descent, if it needs every trial
_FIRST_ROUND = 5  # as many rounds' worth, since all that follows builds on what it learns
_KEPT_FOR_TRIMMING = 0.15
_WORTH_COMBINING = 0.25  # of the greatest gain
_MOST_COMBINED = 5


class SearchSpace:
    """Every candidate: each a value for some of the free parameters."""

    def __init__(self, parameters: Iterable[FreeParameter]) -> None:
        # With the parameters in this order, no step in `_following` makes a candidate smaller.
        self.parameters = sorted(parameters, key=lambda parameter: abs(parameter.steps[0]))
        self.changes = [(at, value) for at, one in enumerate(self.parameters) for value in range(len(one.values))]
        self.size = prod(len(parameter.values) + 1 for parameter in self.parameters)

    def step(self, change: ParameterChange) -> int:
        return self.parameters[change[0]].steps[change[1]]

    def cost(self, candidate: Candidate) -> tuple[int, int]:
        """How many changes, and how many steps in all."""
        return len(candidate), sum(abs(self.step(change)) for change in candidate)

    def rank(self, candidate: Candidate) -> tuple[tuple[int, int], Candidate]:
        return self.cost(candidate), candidate

    def settings(self, candidate: Candidate) -> dict[str, TomlValue]:
        return {self.parameters[at].name: self.parameters[at].values[value] for at, value in candidate}

    def in_order(self) -> Iterator[Candidate]:
        for count in range(len(self.parameters) + 1):
            yield from self._with_changes(count)

    def _with_changes(self, count: int) -> Iterator[Candidate]:
        first = tuple((parameter, 0) for parameter in range(count))
        waiting, seen = [self.rank(first)], {first}
        while waiting:
            _, candidate = heappop(waiting)
            yield candidate
            for following in set(self._following(candidate)) - seen:
                seen.add(following)
                heappush(waiting, self.rank(following))

    def _following(self, candidate: Candidate) -> Iterator[Candidate]:
        used = dict(candidate)
        for parameter, value in candidate:
            if value + 1 < len(self.parameters[parameter].values):
                yield with_change(candidate, (parameter, value + 1))
            if not any(used.values()) and parameter + 1 < len(self.parameters) and parameter + 1 not in used:
                yield with_change(without(candidate, parameter), (parameter + 1, 0))


def with_change(candidate: Candidate, change: ParameterChange) -> Candidate:
    """The candidate with this value for that parameter.

    >>> with_change(((0, 1), (2, 0)), (2, 3))
    ((0, 1), (2, 3))
    """
    return tuple(sorted((*without(candidate, change[0]), change)))


def without(candidate: Candidate, parameter: int) -> Candidate:
    return tuple(change for change in candidate if change[0] != parameter)


class CandidateSearch:
    """A search for the smallest answer. `run` tries a batch, of a size that does not depend on the cores."""

    def __init__(
        self,
        space: SearchSpace,
        start: CandidateTrial,
        run: Callable[[Sequence[Candidate]], list[CandidateTrial]],
        trials: int,
        batch: int,
    ) -> None:
        self.space, self._run, self._budget, self._batch = space, run, trials, batch
        self.tried: dict[Candidate, CandidateTrial] = {(): start}
        self._gains: dict[ParameterChange, float] = {}

    @property
    def best(self) -> Candidate:
        """The smallest answer so far, or else the nearest miss."""
        return min(self.tried, key=self._merit)

    @property
    def is_met(self) -> bool:
        return not self.tried[self.best].miss

    @property
    def is_exhaustive(self) -> bool:
        """Whether everything smaller than the answer was tried or, without an answer, everything."""
        return all(candidate in self.tried for candidate in self._rivals())

    @property
    def is_proved(self) -> bool:
        return self.is_exhaustive and all(self.tried[candidate].is_sure for candidate in self._rivals())

    def run(self) -> None:
        if self.space.size > self._budget and not self.is_met:
            if len(self.space.changes) <= self._budget // 2:
                self._try_until_met(takewhile(lambda candidate: len(candidate) <= 1, self.space.in_order()))
            self._descend(int(self._budget * (1 - _KEPT_FOR_TRIMMING)))
            self._trim()
        untried = (candidate for candidate in self._rivals() if candidate not in self.tried)
        is_within_reach = next(islice(untried, self._budget - len(self.tried), None), None) is None
        if is_within_reach or not self.is_met:
            self._try_until_met(self._rivals())

    def _merit(self, candidate: Candidate) -> tuple[object, ...]:
        return self.tried[candidate].miss, self.space.rank(candidate)

    def _rivals(self) -> Iterator[Candidate]:
        if not self.is_met:
            return self.space.in_order()
        cost = self.space.cost(self.best)
        return takewhile(lambda candidate: self.space.cost(candidate) < cost, self.space.in_order())

    def _try(self, candidates: Iterable[Candidate], most: int) -> list[Candidate]:
        """Tries the first that are new, as far as the budget goes, and gives them back."""
        fresh = (candidate for candidate in candidates if candidate not in self.tried)
        batch = in_order(islice(fresh, min(most, self._budget - len(self.tried))))
        self.tried.update(zip(batch, self._run(batch) if batch else (), strict=True))
        return batch

    def _try_until_met(self, candidates: Iterator[Candidate]) -> bool:
        while batch := self._try(candidates, self._batch):
            if any(not self.tried[candidate].miss for candidate in batch):
                return True
        return False

    def _descend(self, until: int) -> None:
        """From the nearest miss with untried neighbours, tries the most promising changes, then the best together."""
        width, spent = max(self._batch, self._budget // _ROUNDS), set[Candidate]()
        most = width if len(self.tried) > 1 else self._budget * _FIRST_ROUND // _ROUNDS
        self._combine(())
        while not self.is_met and len(self.tried) < until and len(spent) < len(self.tried):
            base = min(self.tried.keys() - spent, key=self._merit)
            changes = sorted(self.space.changes, key=self._promise(base))
            neighbours = chain(
                (with_change(base, change) for change in changes), (without(base, parameter) for parameter, _ in base)
            )
            fresh = list(islice((one for one in neighbours if one not in self.tried), most))
            if not fresh:
                spent.add(base)
            if not self._try_until_met(iter(fresh)):
                self._combine(base)
            most = width

    def _combine(self, base: Candidate) -> None:
        """Learns what each change did to this base, and tries those that did most all at once."""
        trials = {
            change: self.tried.get(with_change(base, change)) for change in self.space.changes if change not in base
        }
        gains = {change: self.tried[base].miss - trial.miss for change, trial in trials.items() if trial}
        self._gains |= gains
        enough = max([0, *gains.values()]) * _WORTH_COMBINING
        helpful: dict[int, ParameterChange] = {}
        for change in sorted((change for change in gains if gains[change] > enough), key=lambda change: -gains[change]):
            helpful.setdefault(change[0], change)
        if not self.is_met:
            self._try(accumulate(helpful.values(), with_change, initial=base), _MOST_COMBINED - 1)

    def _promise(self, base: Candidate) -> Callable[[ParameterChange], tuple[float, ...]]:
        """First what helped before, and going further that way; then what is unknown, in the rows to blame first."""
        culprits = [name.casefold() for name in self.tried[base].culprits]
        blame = [_blame(parameter.entrant.casefold(), culprits) for parameter in self.space.parameters]
        directions: dict[tuple[int, bool], float] = {}
        for change, gain in self._gains.items():
            direction = change[0], self.space.step(change) > 0
            directions[direction] = max(gain, directions.get(direction, gain))

        def key(change: ParameterChange) -> tuple[float, ...]:
            step = self.space.step(change)
            gain = self._gains.get(change, directions.get((change[0], step > 0), 0))
            return -gain, change in self._gains, blame[change[0]] == len(culprits), change[1] // 2, blame[change[0]]

        return key

    def _trim(self) -> None:
        """Undoes the changes that the answer can do without, as many at once as will go, then lessens the others."""
        while self.is_met:
            answer = self.best
            self._try((without(answer, parameter) for parameter, _ in answer), len(answer))
            trials = {parameter: self.tried.get(without(answer, parameter)) for parameter, _ in answer}
            spare = [parameter for parameter, trial in trials.items() if trial and not trial.miss]
            self._try(accumulate(spare, without, initial=answer), len(spare))
            if not spare and not self._try_until_met(iter(self._smaller(answer))):
                return

    def _smaller(self, answer: Candidate) -> list[Candidate]:
        """With one change made less, or with one undone and another made greater."""
        fewer = [without(answer, parameter) for parameter, _ in answer]
        less = [with_change(answer, (parameter, lower)) for parameter, value in answer for lower in range(value)]
        traded = [
            with_change(rest, (parameter, other))
            for rest in fewer
            for parameter, value in rest
            for other in range(value + 1, len(self.space.parameters[parameter].values))
            if self.space.step((parameter, other)) * self.space.step((parameter, value)) > 0
        ]
        cost = self.space.cost(answer)
        return [one for one in (*less, *sorted(traded, key=self.space.rank)) if self.space.cost(one) < cost]


def _blame(entrant: str, culprits: list[str]) -> int:
    """The place of the first culprit that names the entrant. What belongs to no one entrant is always a suspect."""
    return next((place for place, culprit in enumerate(culprits) if entrant in culprit), len(culprits))
