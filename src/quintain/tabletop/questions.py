"""What a paused fight asks."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.compiler.ir.program import AskChoice
from quintain.compiler.types import FIGHTER, ValueKind
from quintain.errors import QuintainError, listed
from quintain.records import Unpublished
from quintain.runtime.state import FightState
from quintain.tabletop.names import ambiguous, fighters_meant, is_spelled, options_meant
from quintain.tabletop.rolls import PendingRoll, die_name

HINT_FIGHTS = 10_000  # for each option


@dataclass(frozen=True)
class RollQuestion:
    """A request for a roll. `dice` names each die to roll now. `faces` have been given already, and called for these.

    `advice` says how to type the roll, and `takes_total` whether a total is an answer of its own.
    """

    who: str
    text: str
    dice: tuple[str, ...]
    faces: tuple[int, ...]
    takes_total: bool = False
    advice: Unpublished[str] = ""


@dataclass(frozen=True)
class ChoiceQuestion:
    """A request to pick an open option. `circumstances` are what a pin could read here, or how each foe stands."""

    who: str
    choice: str
    meaning: str
    options: tuple[str, ...]
    usual: str
    is_number: Unpublished[bool]
    circumstances: dict[str, str]


TableQuestion = RollQuestion | ChoiceQuestion


class PendingChoice:
    """The choice at which a program waits. `options` has the name of each open one, by its value."""

    def __init__(self, state: FightState) -> None:
        step = state.step
        assert isinstance(step, AskChoice)
        self._state = state
        self.name = step.choice
        self.chooser, self.usual = state.operands[:2]
        self.is_target = step.choice == "target"  # a pack cannot have a choice of that name
        self._type = FIGHTER if self.is_target else state.game.rules.vocabulary.choices[self.name].type
        values = state.open_options()
        if self._type.kind is ValueKind.YES_NO:
            values.sort(reverse=True)
        self.options = {value: state.narrator.word(self._type, value) for value in values}

    def question(self) -> ChoiceQuestion:
        state = self._state
        return ChoiceQuestion(
            state.names[self.chooser],
            self.name,
            "Which foe to attack." if self.is_target else state.game.spec.choices[self.name].text,
            tuple(self.options.values()),
            self.options[self.usual],
            self._type.kind is ValueKind.NUMBER,
            self._foes() if self.is_target else self._readings(),
        )

    def _foes(self) -> dict[str, str]:
        state, health = self._state, self._state.game.spec.health
        distances = state.call_each("distance", [(self.chooser, seat) for seat in self.options])
        return {
            name: f"at {distance} with {state[health, seat]} {health}"
            for (seat, name), distance in zip(self.options.items(), distances, strict=True)
        }

    def _readings(self) -> dict[str, str]:
        state = self._state
        types = state.game.rules.readings.get(self.name, {})
        readings = reversed(state.pause.readings(state.asked).items())
        return {name: state.narrator.word(types[name], value) for name, value in readings}

    def read(self, typed: str) -> int:
        """The value of the option that was typed. Nothing is the usual one."""
        if not typed.strip():
            return self.usual
        names = list(self.options.values())
        if self._type.kind is ValueKind.NUMBER:
            found = [at for at, name in enumerate(names) if is_spelled(typed, name)]
        else:
            found = (fighters_meant if self.is_target else options_meant)(typed, names)
        if len(found) == 1:
            return list(self.options)[found[0]]
        if found:
            raise ambiguous(typed, [names[at] for at in found])
        raise QuintainError(f'"{typed}" is not open for {self.name}. It can be {listed(names, "or")}.')


def roll_question(pending: PendingRoll, faces: Sequence[int]) -> RollQuestion:
    dice = tuple(map(die_name, pending.next_dice(faces)))
    return RollQuestion(pending.who, str(pending), dice, tuple(faces), pending.takes_total, pending.advice())
