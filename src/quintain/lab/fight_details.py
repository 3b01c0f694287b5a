"""What the sums of a detailed sample say of one fight, or of one step of a day."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quintain.compiler.ir.layout import COUNTED_NUMBERS
from quintain.compiler.types import NUMBER, YES_NO, ValueKind
from quintain.compiler.vocabulary import FIRST_TARGET, TARGET, DeclaredChoice
from quintain.runtime.fighters import Fighter
from quintain.runtime.options import SIDES
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import FightTotals

STANDING = "standing"


@dataclass(frozen=True)
class FighterDetails:
    """One fighter's means over some fights, won or lost.

    It deals `measures`, and ends with `pools` left. `ends` has the chance of each way to end, and `choices` how many
    times in a fight it takes each option.
    """

    name: str
    side: str
    description: str
    measures: dict[str, float]
    pools: dict[str, float]
    pool_maximums: dict[str, int]
    ends: dict[str, float]
    choices: dict[str, dict[str, float]]


@dataclass(frozen=True)
class FighterLeft:
    """What a fighter goes on with: the mean of each pool, and the chance that it stands or has fallen in each way."""

    name: str
    pools: dict[str, float]
    ends: dict[str, float]


def described_pools(fighter: Fighter, at_most: bool = False) -> dict[str, int]:
    columns = fighter.game.rules.vocabulary.fighter.columns
    return {pool: fighter.numbers[columns[pool].offset + at_most] for pool in fighter.game.pools}


def seats_in(scenario: Scenario, step: int) -> list[int]:
    """Side A, and the foes of this step."""
    return [
        seat for seat, side in enumerate(scenario.sides) if not (side and scenario.day) or scenario.joins[seat] == step
    ]


def choice_options(scenario: Scenario) -> dict[str, Sequence[str]]:
    """The choices that are counted, each with its options in the order in which a program counts them."""
    game = scenario.game
    counted = ((name, one) for name, one in game.rules.vocabulary.choices.items() if name not in (TARGET, *game.extras))
    return {name: _options(choice, scenario.names) for name, choice in counted}


def _options(choice: DeclaredChoice, fighters: Sequence[str]) -> Sequence[str]:
    if choice.type == NUMBER:
        least, *between, most = COUNTED_NUMBERS
        return [f"{least} or less", *map(str, between), f"{most} or more"]
    return ("no", "yes") if choice.type == YES_NO else choice.type.options or fighters


class StepTotals:
    """One step's part of the sums; a lone fight is a day of one step. `count` is how many plays came to it."""

    def __init__(self, scenario: Scenario, totals: FightTotals, step: int = 0) -> None:
        self._scenario, self._details, self._step = scenario, totals.details, step
        self._vocabulary, self._options = scenario.game.rules.vocabulary, choice_options(scenario)
        self.seats = seats_in(scenario, step)
        self.wins, _, self.draws = results = self._sums("result")
        self.count = sum(results)
        self.unfinished = sum(self._sums("unfinished"))

    def rounds(self) -> dict[int, float]:
        """The chance of each length that was seen."""
        return {length: count / self.count for length, count in enumerate(self._sums("rounds")) if count}

    def fighter(self, seat: int) -> FighterDetails:
        scenario, vocabulary = self._scenario, self._vocabulary
        measures = zip(scenario.game.spec.units, vocabulary.measures or [FIRST_TARGET], strict=True)
        return FighterDetails(
            scenario.names[seat],
            SIDES[scenario.sides[seat]],
            scenario.fighters[seat].text,
            {name: sum(self._sums(f"measure {total}", seat)) / self.count for name, total in measures},
            self._pools("", seat, self.count),
            described_pools(scenario.fighters[seat], at_most=True),
            self._ends("", seat, self.count),
            {name: self._taken(name, seat) for name in self._options},
        )

    def of_side(self, name: str, side: int) -> float:
        """The chance of what a total counts for each side."""
        return self._sums(name)[side] / self.count if self._sums(name) else 0

    def left(self, seat: int) -> FighterLeft:
        """Over the days that get through this step."""
        pools, ends = self._pools("kept ", seat, self.wins), self._ends("kept ", seat, self.wins)
        return FighterLeft(self._scenario.names[seat], pools, ends)

    def _sums(self, name: str, seat: int | None = None) -> Sequence[int]:
        """Of this step, or of one seat in it. There are none of a total that no rule can reach."""
        sums, parts, part = self._details.get(name, ()), len(self._scenario.day) or 1, self._step
        if seat is not None:
            seats = len(self._scenario.fighters)
            parts, part = parts * seats, part * seats + seat
        size = len(sums) // parts
        return sums[part * size : (part + 1) * size]

    def _pools(self, lead: str, seat: int, count: int) -> dict[str, float]:
        return {pool: self._sums(f"{lead}pool {pool}", seat)[0] / count for pool in self._scenario.game.pools}

    def _ends(self, lead: str, seat: int, count: int) -> dict[str, float]:
        fallen = {way: sum(self._sums(f"{lead}end {way}", seat)) for way in self._vocabulary.ways}
        return {way: times / count for way, times in ({STANDING: count - sum(fallen.values())} | fallen).items()}

    def _taken(self, name: str, seat: int) -> dict[str, float]:
        """Every word is listed, so that one never taken shows. Of numbers, rows and fighters, only those taken."""
        choice = self._vocabulary.choices[name]
        options, times = self._options[name], Counter[str]()
        if choice.type.kind in (ValueKind.WORD, ValueKind.YES_NO) and not choice.table:
            times.update(dict.fromkeys(options, 0))
        for option, count in zip(options, self._sums(f"choice {name}", seat), strict=False):
            if count:
                times[option] += count
        return {option: count / self.count for option, count in times.items()}
