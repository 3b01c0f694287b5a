"""What a paused fight asks, and how a typed name is matched to one of several."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.encounter.board import Board
from quintain.encounter.rolling import WantedRoll, die_name
from quintain.errors import QuintainError, listed, suggest
from quintain.language.formulas import entry
from quintain.language.kinds import FIGHTER, Kind
from quintain.language.program import Choose
from quintain.packs.cells import name_key

HINT_FIGHTS = 10_000  # for each option


@dataclass(frozen=True)
class RollQuestion:
    """`dice` names each die to roll now. `faces` have been given already, and called for these."""

    who: str
    text: str
    dice: tuple[str, ...]
    faces: tuple[int, ...]


@dataclass(frozen=True)
class ChoiceQuestion:
    """`options` are the open ones. `circumstances` are what a pin could read here, or else how each foe stands."""

    who: str
    choice: str
    meaning: str
    options: tuple[str, ...]
    usual: str
    is_number: bool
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
        found = matches(typed, names, whole=self._type.kind is Kind.NUMBER)
        if len(found) == 1:
            return list(self.options)[found[0]]
        if found:
            raise QuintainError(f'"{typed}" could be {listed((names[at] for at in found), "or")}.')
        raise QuintainError(f'"{typed}" is not open for {self.name}. It can be {listed(names, "or")}.')


def roll_question(wanted: WantedRoll, faces: Sequence[int]) -> RollQuestion:
    return RollQuestion(wanted.who, str(wanted), tuple(map(die_name, wanted.next_dice(faces))), tuple(faces))


def matches(typed: str, names: Sequence[str], whole: bool = False) -> list[int]:
    """The places of the names that are meant: the very name, or else each whose words start with those typed.

    >>> matches("o 2", ["Ogre 1", "Ogre 2"]), matches("2", ["Ogre 1", "Ogre 2"]), matches("og", ["Ogre 1", "Ogre 2"])
    ([1], [1], [0, 1])
    """
    said, spelled = _words(typed), [_words(name) for name in names]

    def starts(words: list[str]) -> bool:
        pairs = zip(said, words, strict=False)
        return len(said) <= len(words) and all(b == a if a.isdigit() else b.startswith(a) for a, b in pairs)

    def ends_in_number(words: list[str]) -> bool:
        return said[-1].isdigit() and words[-1:] == said[-1:] and " ".join(words).startswith(" ".join(said[:-1]))

    for test in [said.__eq__] if whole or not said else [said.__eq__, starts, ends_in_number]:
        if found := [at for at, words in enumerate(spelled) if test(words)]:
            return found
    return []


def find_fighter(typed: str, names: Sequence[str]) -> int:
    found = matches(typed, names)
    if len(found) > 1:
        raise QuintainError(f'"{typed}" could be {listed((names[at] for at in found), "or")}.')
    if not found:
        raise QuintainError(f'Nobody in this fight is called "{typed}".{suggest(typed, names)}')
    return found[0]


def _words(name: str) -> list[str]:
    return name_key(name.replace("_", " ")).split()
