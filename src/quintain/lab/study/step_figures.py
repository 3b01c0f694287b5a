"""One sampled fight, or one step of a day, as expressions read it: each fighter's figures, with their intervals."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypedDict

from quintain.errors import QuintainError, suggest
from quintain.lab.expressions.estimates import Quantity
from quintain.lab.expressions.values import ClaimValue, KnownWord, LazyPart, LazyRecord, RecordValue, as_text
from quintain.lab.fight_details import (
    STANDING,
    FighterDetails,
    FighterLeft,
    StepTotals,
    choice_options,
    described_pools,
)
from quintain.lab.study.sampler import SampleFigures
from quintain.lab.study.vocabulary import description
from quintain.packs.spelling import name_key
from quintain.runtime.options import SIDES
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import FightTotals

FIGHTER_PARTS = ("fighters", "fighter", "side", "measures", "pools", "ends", "choices", STANDING)


class BatchSums(TypedDict):
    """Plain JSON: how many plays of each batch are counted, and each figure's sum over those. Zeros are left out."""

    counts: list[int]
    sums: dict[str, list[int]]


def batch_sums(batches: Sequence[tuple[int, Mapping[str, float]]]) -> BatchSums:
    """From each batch's count and means.

    >>> batch_sums([(2, {"hits": 1.5, "wins": 0}), (0, {})])
    {'counts': [2, 0], 'sums': {'hits': [3, 0]}}
    """
    names = dict.fromkeys(name for _, means in batches for name, mean in means.items() if mean)
    sums = {name: [round(means.get(name, 0) * count) for count, means in batches] for name in names}
    return {"counts": [count for count, _ in batches], "sums": sums}


def step_means(scenario: Scenario, totals: FightTotals, step: int = 0) -> tuple[int, dict[str, float]]:
    """How many plays reach a step, and the means over those."""
    details = StepTotals(scenario, totals, step)
    if not details.count:
        return 0, {}
    counts = {"wins": details.wins, "draws": details.draws, "unfinished": details.unfinished}
    means = {name: count / details.count for name, count in counts.items()}
    means["rounds"] = sum(length * chance for length, chance in details.rounds().items())
    for seat in details.seats:
        means.update(fighter_means(seat, details.fighter(seat)))
    return details.count, means


def fighter_means(seat: int, fighter: FighterDetails | FighterLeft) -> Iterator[tuple[str, float]]:
    tables = {"pools": fighter.pools, "ends": fighter.ends}
    if isinstance(fighter, FighterDetails):
        tables |= {"measures": fighter.measures, **{f"choices {name}": one for name, one in fighter.choices.items()}}
    return ((f"{seat} {table} {name}", mean) for table, means in tables.items() for name, mean in means.items())


def figure_names(scenario: Scenario) -> str:
    """All that a figure can be called by, for the key under which figures are cached."""
    game = scenario.game
    return repr((list(game.spec.units), game.pools, game.rules.vocabulary.ways, choice_options(scenario)))


class StepFigures:
    """Estimates over the plays that `batches` counts. `key` tells those from the sample's other sets of plays."""

    def __init__(self, scenario: Scenario, sample: SampleFigures, key: str, batches: BatchSums) -> None:
        self._scenario, self._sample, self._key, self._batches = scenario, sample, key, batches
        self.count = sum(batches["counts"])

    def total(self, name: str) -> int:
        return sum(self._batches["sums"].get(name, ()))

    def chance(self, name: str) -> Quantity:
        return self._sample.chance(f"{self._key} {name}", self.total(name), self.count)

    def mean(self, name: str, most: int | None = None) -> Quantity:
        counts = self._batches["counts"]
        sums = self._batches["sums"].get(name, [0] * len(counts))
        return self._sample.mean(f"{self._key} {name}", sums, counts, most)

    def left(self, seat: int) -> dict[str, LazyPart]:
        """The tables that a fighter has both as a step ends and as it goes on."""
        ways = (STANDING, *self._scenario.game.rules.vocabulary.ways)
        return {"pools": partial(self._pools, seat), "ends": partial(self._table, seat, "ends", ways, self.chance)}

    def fighter(self, seat: int, more: Mapping[str, LazyPart] = {}) -> RecordValue:
        scenario, name = self._scenario, self._scenario.names[seat]
        parts: dict[str, LazyPart] = {
            "name": partial(KnownWord, name, scenario.names),
            "side": partial(KnownWord, SIDES[scenario.sides[seat]], SIDES),
            "measures": partial(self._table, seat, "measures", scenario.game.spec.units, self.mean),
            "choices": partial(self._choices, seat),
        }
        return LazyRecord(name, {**parts, **self.left(seat), **more})

    def _pools(self, seat: int) -> LazyRecord:
        most = described_pools(self._scenario.fighters[seat], at_most=True)
        pools = {pool: partial(self.mean, f"{seat} pools {pool}", most[pool]) for pool in most}
        return LazyRecord(f"{self._scenario.names[seat]}'s table of pools", pools)

    def _choices(self, seat: int) -> LazyRecord:
        choices = {
            choice: partial(self._table, seat, f"choices {choice}", options, self.mean)
            for choice, options in choice_options(self._scenario).items()
        }
        return LazyRecord(f"{self._scenario.names[seat]}'s table of choices", choices)

    def _table(self, seat: int, table: str, names: Iterable[str], figure: Callable[[str], Quantity]) -> LazyRecord:
        figures = {name: partial(figure, f"{seat} {table} {name}") for name in names}
        return LazyRecord(f"{self._scenario.names[seat]}'s table of {table.replace(' ', ' of ')}", figures)


def fighter_named(fighters: Sequence[RecordValue], where: str, name: ClaimValue) -> RecordValue:
    for one in fighters:
        if name_key(one.label) == name_key(description(name)):
            return one
    hint = suggest(as_text(name), (one.label for one in fighters))
    raise QuintainError(f'Nobody in {where} is called "{as_text(name)}".{hint}')
