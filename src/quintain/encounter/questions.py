"""What a paused fight asks."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.encounter.board import Board
from quintain.encounter.names import ambiguous, fighters_meant, is_spelled, options_meant
from quintain.encounter.rolling import WantedRoll, die_name
from quintain.errors import QuintainError, listed
from quintain.language.formulas import entry
from quintain.language.kinds import FIGHTER, Kind
from quintain.language.program import Choose
from quintain.records import Unpublished

HINT_FIGHTS = 10_000  # for each option


@dataclass(frozen=True)
class RollQuestion:
    """`dice` names each die to roll now. `faces` have been given already, and called for these.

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
    """`options` are the open ones. `circumstances` are what a pin could read here, or else how each foe stands."""

    who: str
    choice: str
    meaning: str
    options: tuple[str, ...]
    usual: str
    is_number: Unpublished[bool]
    circumstances: dict[str, str]


Question = RollQuestion | ChoiceQuestion


class WantedChoice:
    """The choice at which a program waits. `options` has the name of each open one, by its value."""

    def __init__(self, board: Board) -> None:
        stepper, narrator = board.stepper, board.narrator
        step = stepper.pause.step
        assert isinstance(step, Choose)
        self._board = board
        self.name = step.choice
        self.chooser, self.usual = stepper.inputs[:2]
        # A game may have a choice of its own that is called target. Only the engine's reads the marks of who is open.
        marks = stepper.machine.program.layout.regions["_open"]
        self.is_target = any(test == entry(marks, 0) for _, test in step.options[:1])
        self._type = FIGHTER if self.is_target else board.game.rules.vocabulary.choices[self.name].type
        values = stepper.pause.options(stepper.asked)
        if self._type.kind is Kind.YES_NO:
            values.sort(reverse=True)
        self.options = {value: narrator.word(self._type, value) for value in values}

    def question(self) -> ChoiceQuestion:
        board = self._board
        return ChoiceQuestion(
            board.names[self.chooser],
            self.name,
            "Which foe to attack." if self.is_target else board.game.spec.choices[self.name].text,
            tuple(self.options.values()),
            self.options[self.usual],
            self._type.kind is Kind.NUMBER,
            self._foes() if self.is_target else self._readings(),
        )

    def _foes(self) -> dict[str, str]:
        board, health = self._board, self._board.game.spec.health
        return {
            name: f"at {board['_back', self.chooser] + board['_back', seat]} with {board[health, seat]} {health}"
            for seat, name in self.options.items()
        }

    def _readings(self) -> dict[str, str]:
        stepper, narrator = self._board.stepper, self._board.narrator
        types = self._board.game.rules.readable.get(self.name, {})
        readings = reversed(stepper.pause.readings(stepper.asked).items())
        return {name: narrator.word(types[name], value) for name, value in readings}

    def read(self, typed: str) -> int:
        """The value of the option that was typed. Nothing is the usual one."""
        if not typed.strip():
            return self.usual
        names = list(self.options.values())
        if self._type.kind is Kind.NUMBER:
            found = [at for at, name in enumerate(names) if is_spelled(typed, name)]
        else:
            found = (fighters_meant if self.is_target else options_meant)(typed, names)
        if len(found) == 1:
            return list(self.options)[found[0]]
        if found:
            raise ambiguous(typed, [names[at] for at in found])
        raise QuintainError(f'"{typed}" is not open for {self.name}. It can be {listed(names, "or")}.')


def roll_question(wanted: WantedRoll, faces: Sequence[int]) -> RollQuestion:
    dice = tuple(map(die_name, wanted.next_dice(faces)))
    return RollQuestion(wanted.who, str(wanted), dice, tuple(faces), wanted.takes_total, wanted.advice())
