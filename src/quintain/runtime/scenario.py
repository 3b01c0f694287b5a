"""The fighters and numbers of one question, as the inputs and the options that a program needs."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from quintain import limits
from quintain.compiler.ir.layout import CompileOptions, DayStepKind, PinList, RunMode
from quintain.errors import ForbiddenError, within
from quintain.packs.game import Game
from quintain.runtime.fighters import Fighter, FighterRules, fighters_key, in_one_game
from quintain.runtime.narration import Narrator
from quintain.runtime.options import SIDES, FightOptions


@dataclass(frozen=True)
class Scenario:
    """Who fights, on which side, and how they meet."""

    game: Game
    fighters: Sequence[Fighter]
    sides: Sequence[int]
    options: FightOptions
    deciding: Collection[int] = ()  # the seats that are asked for their choices
    absent: Collection[int] = ()  # the seats that are not yet in the fight
    shared_pin_lists: tuple[PinList, ...] = ()  # for several scenarios that one program is to serve
    day: tuple[DayStepKind, ...] = ()  # the steps that side A goes through, if there are several
    joins: Sequence[int] = ()  # in a day, the step at which each foe comes, by seat

    def __post_init__(self) -> None:
        options = self.options
        within("The number of fighters", len(self.fighters), 2, limits.FIGHTERS)
        within("The distance", options.distance, 1, limits.VALUE)
        within("The number of rounds", options.rounds, 1, limits.ROUNDS)
        within("The frontage", options.frontage, 1, limits.FIGHTERS)
        within("The number of steps in a day", len(self.day) or 1, 1, limits.DAY_STEPS)
        within("The number of attacks", options.attacks, 1, limits.ATTACKS)
        game, fighters = in_one_game(self.game, self.fighters)
        vars(self).update(game=game, fighters=fighters)

    @cached_property
    def pin_lists(self) -> tuple[PinList, ...]:
        rich = (pins for fighter in self.fighters for pins in fighter.pins.values() if not _fits_a_cell(pins))
        return tuple(dict.fromkeys((*self.shared_pin_lists, *rich)))

    @cached_property
    def inputs(self) -> list[int]:
        columns = self.game.rules.vocabulary.fighter.columns
        inputs: list[int] = []
        for seat, fighter in enumerate(self.fighters):
            start = len(inputs)
            inputs += fighter.numbers
            inputs[start + columns["_side"].offset] = self.sides[seat]
            inputs[start + columns["_decides"].offset] = int(seat in self.deciding)
            inputs[start + columns["_absent"].offset] = int(seat in self.absent)
            inputs[start + columns["_joins"].offset] = self.joins[seat] if self.day else 0
            for choice, pins in fighter.pins.items():
                if _fits_a_cell(pins):
                    inputs[start + columns[f"_pin {choice}"].offset] = pins[0].value
                else:
                    inputs[start + columns[f"_pin_list {choice}"].offset] = self.pin_lists.index(pins) + 1
        options = self.options
        first = SIDES.index(options.first) if options.first else -1
        numbers = options.distance, options.attacks, first, options.frontage, options.rounds
        return [*inputs, *self.game.encoder.lookups, *numbers]

    @property
    def key(self) -> str:
        """All that decides its fights."""
        seats = [*self.sides], sorted(self.deciding), sorted(self.absent), [*self.joins] if self.day else []
        return f"{fighters_key(tuple(self.fighters))} {seats} {(*self.options, *self.day)}"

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
        return Narrator(self.game, self.names, self.inputs)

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
        if not derived:
            return self.health(seat)
        return FighterRules(self.game, fighter.name).run(f"field {derived}", fighter.numbers)

    def compile_options(self, mode: RunMode, narrated: bool = False) -> CompileOptions:
        is_odds = mode is RunMode.ODDS
        for seat, fighter in enumerate(() if is_odds else self.fighters):
            if self.health(seat) <= 0 and self.game.spec.below_zero:
                raise ForbiddenError(f"{fighter.name} must start a fight with its {self.game.spec.health} above 0.")
            if self.health(seat) <= 0:
                raise ForbiddenError(f"{fighter.name} has no {self.game.spec.health}, so it has fallen already.")
        swaps = (
            not is_odds
            and "carry" in self.game.extras
            and any(fighter.values.get("carry") for fighter in self.fighters)
        )
        entry, one_attack = (
            ("_attack_run", self.options.attacks == 1) if is_odds else ("_day" if self.day else "_fight", False)
        )
        count, rulings = len(self.fighters), self.game.rulings
        return CompileOptions(
            entry, mode, count, rulings, self.pin_lists, narrated, swaps=swaps, one_attack=one_attack, day=self.day
        )


def _fits_a_cell(pins: PinList) -> bool:
    return len(pins) == 1 and not pins[0].bars and not pins[0].condition
