"""Finds the smallest candidate that passes, within a fixed number of trials.

A space that fits is tried in order. In a larger one, the search follows the misses downhill to some answer, trims
that, and then tries everything smaller if the trials that are left suffice to prove it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, takewhile

from quintain.lab.tuning.space import Candidate, Space, Turn, with_turn, without
from quintain.lab.tuning.trials import Trial

_ROUNDS = 16  # of the descent, if it needs every trial
_FIRST_ROUND = 5  # as many rounds' worth, since all that follows builds on what it learns
_KEPT_FOR_TRIMMING = 0.15
_WORTH_COMBINING = 0.25  # of the greatest gain
_MOST_COMBINED = 5


class Search:
    """`run` tries a batch of candidates. Batches have a fixed size, so the number of cores cannot change the result."""

    def __init__(
        self, space: Space, start: Trial, run: Callable[[Sequence[Candidate]], list[Trial]], trials: int, batch: int
    ) -> None:
        self.space, self._run, self._budget, self._batch = space, run, trials, batch
        self.tried: dict[Candidate, Trial] = {(): start}
        self._gains: dict[Turn, float] = {}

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
            if len(self.space.turns) <= self._budget // 2:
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
        batch = list(dict.fromkeys(islice(fresh, min(most, self._budget - len(self.tried)))))
        self.tried.update(zip(batch, self._run(batch) if batch else (), strict=True))
        return batch

    def _try_until_met(self, candidates: Iterator[Candidate]) -> bool:
        while batch := self._try(candidates, self._batch):
            if any(not self.tried[candidate].miss for candidate in batch):
                return True
        return False

    def _descend(self, until: int) -> None:
        """From the nearest miss that has untried neighbours, tries the most promising turns, then the best together."""
        width, spent = max(self._batch, self._budget // _ROUNDS), set[Candidate]()
        most = width if len(self.tried) > 1 else self._budget * _FIRST_ROUND // _ROUNDS
        self._combine(())
        while not self.is_met and len(self.tried) < until and len(spent) < len(self.tried):
            base = min(self.tried.keys() - spent, key=self._merit)
            turns = sorted(self.space.turns, key=self._promise(base))
            neighbours = chain((with_turn(base, turn) for turn in turns), (without(base, knob) for knob, _ in base))
            fresh = list(islice((one for one in neighbours if one not in self.tried), most))
            if not fresh:
                spent.add(base)
            if not self._try_until_met(iter(fresh)):
                self._combine(base)
            most = width

    def _combine(self, base: Candidate) -> None:
        """Learns what each turn did to this base, and tries those that did most all at once."""
        trials = {turn: self.tried.get(with_turn(base, turn)) for turn in self.space.turns if turn not in base}
        gains = {turn: self.tried[base].miss - trial.miss for turn, trial in trials.items() if trial}
        self._gains |= gains
        enough = max([0, *gains.values()]) * _WORTH_COMBINING
        helpful: dict[int, Turn] = {}
        for turn in sorted((turn for turn in gains if gains[turn] > enough), key=lambda turn: -gains[turn]):
            helpful.setdefault(turn[0], turn)
        if not self.is_met:
            self._try(accumulate(helpful.values(), with_turn, initial=base), _MOST_COMBINED - 1)

    def _promise(self, base: Candidate) -> Callable[[Turn], tuple[float, ...]]:
        """First what helped before, and going further that way; then what is unknown, in the rows to blame first."""
        culprits = [name.casefold() for name in self.tried[base].culprits]
        blame = [_blame(knob.entrant.casefold(), culprits) for knob in self.space.knobs]
        ways: dict[tuple[int, bool], float] = {}
        for turn, gain in self._gains.items():
            way = turn[0], self.space.step(turn) > 0
            ways[way] = max(gain, ways.get(way, gain))

        def key(turn: Turn) -> tuple[float, ...]:
            step = self.space.step(turn)
            gain = self._gains.get(turn, ways.get((turn[0], step > 0), 0))
            return -gain, turn in self._gains, blame[turn[0]] == len(culprits), turn[1] // 2, blame[turn[0]]

        return key

    def _trim(self) -> None:
        """Undoes the changes that the answer can do without, as many at once as will go, then lessens the others."""
        while self.is_met:
            answer = self.best
            self._try((without(answer, knob) for knob, _ in answer), len(answer))
            trials = {knob: self.tried.get(without(answer, knob)) for knob, _ in answer}
            spare = [knob for knob, trial in trials.items() if trial and not trial.miss]
            self._try(accumulate(spare, without, initial=answer), len(spare))
            if not spare and not self._try_until_met(iter(self._smaller(answer))):
                return

    def _smaller(self, answer: Candidate) -> list[Candidate]:
        """With one change made less, or with one undone and another made greater."""
        fewer = [without(answer, knob) for knob, _ in answer]
        less = [with_turn(answer, (knob, lower)) for knob, value in answer for lower in range(value)]
        traded = [
            with_turn(rest, (knob, other))
            for rest in fewer
            for knob, value in rest
            for other in range(value + 1, len(self.space.knobs[knob].values))
            if self.space.step((knob, other)) * self.space.step((knob, value)) > 0
        ]
        cost = self.space.cost(answer)
        return [one for one in (*less, *sorted(traded, key=self.space.rank)) if self.space.cost(one) < cost]


def _blame(entrant: str, culprits: list[str]) -> int:
    """The place of the first culprit that names the entrant. What belongs to no one entrant is always a suspect."""
    return next((place for place, culprit in enumerate(culprits) if entrant in culprit), len(culprits))
