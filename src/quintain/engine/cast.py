"""The fighters and numbers of one question, as the sheet and the shape that a program needs."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from quintain import limits
from quintain.arguments import one_of, within
from quintain.engine.fighters import Fighter, evaluate
from quintain.engine.narration import Narrator
from quintain.errors import ForbiddenError
from quintain.language.layout import Mode, Policy, Shape
from quintain.packs.game import Game

Side = Literal["a", "b"]
SIDES: tuple[Side, Side] = ("a", "b")


class Terms(NamedTuple):
    """How the sides meet. `first` is "a" or "b" if that side leads every round."""

    distance: int = 1
    first: Side | None = None
    rounds: int = 100
    frontage: int = 3
    attacks: int = 1


USUAL = Terms()


def leading_side(typed: str | None) -> Side | None:
    return one_of("The side that goes first", typed, SIDES) if typed else None


@dataclass(frozen=True)
class Cast:
    """`deciding` and `absent` hold seats: who is asked for its choices, and who is not yet in the fight."""

    game: Game
    fighters: Sequence[Fighter]
    sides: Sequence[int]
    terms: Terms
    deciding: Collection[int] = ()
    absent: Collection[int] = ()
    shared_policies: tuple[Policy, ...] = ()  # for several casts that one program is to serve

    def __post_init__(self) -> None:
        terms = self.terms
        within("The number of fighters", len(self.fighters), 2, limits.FIGHTERS)
        within("The distance", terms.distance, 1, limits.VALUE)
        within("The number of rounds", terms.rounds, 1, limits.ROUNDS)
        within("The frontage", terms.frontage, 1, limits.FIGHTERS)
        within("The number of attacks", terms.attacks, 1, limits.ATTACKS)

    @cached_property
    def policies(self) -> tuple[Policy, ...]:
        rich = (pins for fighter in self.fighters for pins in fighter.pins.values() if not _fits_a_cell(pins))
        return tuple(dict.fromkeys((*self.shared_policies, *rich)))

    @cached_property
    def sheet(self) -> list[int]:
        columns = self.game.rules.vocabulary.fighter.columns
        sheet: list[int] = []
        for seat, fighter in enumerate(self.fighters):
            start = len(sheet)
            sheet += fighter.numbers
            sheet[start + columns["_side"].offset] = self.sides[seat]
            sheet[start + columns["_decides"].offset] = int(seat in self.deciding)
            sheet[start + columns["_absent"].offset] = int(seat in self.absent)
            for choice, pins in fighter.pins.items():
                if _fits_a_cell(pins):
                    sheet[start + columns[f"_pin {choice}"].offset] = pins[0].value
                else:
                    sheet[start + columns[f"_policy {choice}"].offset] = self.policies.index(pins) + 1
        terms = self.terms
        first = SIDES.index(terms.first) if terms.first else -1
        return [*sheet, *self.game.encoder.lookups, terms.distance, terms.attacks, first, terms.frontage, terms.rounds]

    @cached_property
    def names(self) -> list[str]:
        """Fighters that share a name are numbered."""
        counts, seen = Counter(fighter.name for fighter in self.fighters), Counter[str]()
        names = []
        for fighter in self.fighters:
            seen[fighter.name] += 1
            names.append(f"{fighter.name} {seen[fighter.name]}" if counts[fighter.name] > 1 else fighter.name)
        return names

    @property
    def narrator(self) -> Narrator:
        return Narrator(self.game, self.names, self.sheet)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for fighter in self.fighters for note in fighter.notes))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(warning for fighter in self.fighters for warning in fighter.warnings))

    def health(self, seat: int) -> int:
        vocabulary = self.game.rules.vocabulary
        return self.fighters[seat].numbers[vocabulary.fighter.columns[vocabulary.health].offset]

    def endurance(self, seat: int) -> int:
        """The damage that fells a fighter: its health, unless the game says that another pool drains first."""
        derived, fighter = self.game.spec.endurance, self.fighters[seat]
        return evaluate(self.game, f"field {derived}", fighter.numbers, fighter.name) if derived else self.health(seat)

    def shape(self, mode: Mode, narrated: bool = False) -> Shape:
        is_odds = mode is Mode.ODDS
        for seat, fighter in enumerate(() if is_odds else self.fighters):
            if self.health(seat) <= 0:
                raise ForbiddenError(f"{fighter.name} has no {self.game.spec.health}, so it has fallen already.")
        swaps = not is_odds and any(fighter.values.get("carry") for fighter in self.fighters)
        entry, one_attack = ("_attack_run", self.terms.attacks == 1) if is_odds else ("_fight", False)
        count, rulings = len(self.fighters), self.game.rulings
        return Shape(entry, mode, count, rulings, self.policies, narrated, swaps=swaps, one_attack=one_attack)


def _fits_a_cell(pins: Policy) -> bool:
    return len(pins) == 1 and not pins[0].bars and not pins[0].condition
