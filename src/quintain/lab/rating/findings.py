"""What a designer should hear first, each finding with the bodies on which it does not hold."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from quintain.errors import listed
from quintain.lab.rating.records import Remark
from quintain.lab.rating.relations import Relations

TRAP = 0.25
_CLEAR_LEAD = 0.45
_MOST_CYCLES = 3


class Outcome(NamedTuple):
    """The round robin on one body."""

    relations: Relations
    dominators: dict[str, list[str]]

    @property
    def best(self) -> list[str]:
        league = self.relations.league
        return [entry.name for entry in sorted(league.entries, key=league.share, reverse=True) if league.share(entry)]

    @property
    def runner_up(self) -> float:
        return max((score for name, score in self.relations.scores.items() if name != self.best[0]), default=0.5)


def remarks(outcomes: Mapping[str, Outcome]) -> Iterator[Remark]:
    """They are made on the first body, and checked on the others."""
    usual, *_ = outcomes.values()
    scores = usual.relations.scores

    def remark(kind: str, names: tuple[str, ...], text: str, holds: Callable[[Outcome, str], bool]) -> Remark:
        return Remark(kind, names, text, tuple(body for body, one in outcomes.items() if not holds(one, names[0])))

    for name in usual.best:
        if usual.runner_up < _CLEAR_LEAD:
            text = f"{name} is too strong: nothing else scores more than {usual.runner_up:.0%} against it."
            yield remark("too strong", (name,), text, lambda one, it: one.best == [it] and one.runner_up < _CLEAR_LEAD)
        else:
            text = f"{name} is among the best choices."
            yield remark("best", (name,), text, lambda one, it: it in one.best)
    for name in sorted((name for name in scores if scores[name] < TRAP), key=lambda name: scores[name]):
        text = f"{name} is a trap: it scores {scores[name]:.0%} against the best choices."
        yield remark("trap", (name,), text, lambda one, it: one.relations.scores.get(it, 0) < TRAP)
    for name, better in usual.dominators.items():
        if better:
            text = f"{name} is dominated by {listed(better, most=3)}."
            yield remark("dominated", (name, *better), text, lambda one, it: bool(one.dominators.get(it, True)))
    for cycle in islice(usual.relations.cycles(), _MOST_CYCLES):
        a, b, c = cycle
        flips = tuple(body for body, one in outcomes.items() if not one.relations.has_cycle(cycle))
        yield Remark("cycle", cycle, f"{a} beats {b}, which beats {c}, which beats {a}.", flips)
