"""A fight at the table, as a front end drives it."""

from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Literal, TypeVar, get_args

from quintain.encounter import record as steps
from quintain.encounter.board import Status
from quintain.encounter.log import Event
from quintain.encounter.position import Position
from quintain.encounter.questions import HINT_FIGHTS, Question, WantedChoice, find_fighter, roll_question
from quintain.encounter.record import SIDES, Record, Roller, Step
from quintain.encounter.rolling import Faces, WantedRoll, read_faces
from quintain.encounter.saves import PathLike, SaveFile, damaged
from quintain.errors import QuintainError, listed
from quintain.packs.game import Game
from quintain.packs.rosters import read_party

Word = TypeVar("Word", bound=str)


class NotSavedError(QuintainError):
    """The step was taken, but the file could not be written. `save` can name another."""


class Encounter:
    """A fight that waits at its next `question`. Every change is saved at once; one that is refused changes nothing.

    A fighter is named as in `fighters`, or by any start of that name that fits no other.
    """

    def __init__(self, game: Game, record: Record, file: SaveFile) -> None:
        self.game = game
        self._record, self._file = record, file
        self._position = self._replayed(record)

    @classmethod
    def start(cls, game: Game, record: Record, path: PathLike) -> "Encounter":
        encounter = cls(game, record, SaveFile(path))
        encounter._record = record.with_log(_automatic_steps(encounter._position, record.seed, []))
        encounter.save(path)
        return encounter

    @classmethod
    def resume(cls, path: PathLike) -> "Encounter":
        file = SaveFile(path)
        record = file.read()
        try:
            encounter = cls(record.game(), record, file)
        except QuintainError as error:
            raise damaged(file.path, str(error)) from None
        file.bookmark()
        return encounter

    @property
    def question(self) -> Question | None:
        """None once the fight is over."""
        wanted = self._position.wanted
        if isinstance(wanted, WantedRoll):
            return roll_question(wanted, self._position.faces)
        return wanted.question() if wanted else None

    @property
    def winner(self) -> Literal["a", "b", "draw"] | None:
        winner = self._position.winner
        return None if winner is None else SIDES[winner] if winner < len(SIDES) else "draw"

    @property
    def fighters(self) -> tuple[Status, ...]:
        return self._position.statuses()

    @property
    def log(self) -> tuple[Event, ...]:
        return tuple(self._position.events)

    @property
    def round(self) -> int:
        return self._position.board["_round", 0]

    @property
    def dice(self) -> Roller:
        return self._position.dice

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for one in self._position.board.fighters for note in one.notes))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(warning for one in self._position.board.fighters for warning in one.warnings))

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def can_undo(self) -> bool:
        return not all(step.automatic for step in self._record.log)

    def answer(self, given: Faces | int = "") -> None:
        """An option, or faces. With nothing, the usual option is taken, or the program rolls."""
        position = self._position
        given = (
            ("yes" if given else "no") if isinstance(given, bool) else str(given) if isinstance(given, int) else given
        )
        if isinstance(position.wanted, WantedRoll):
            faces = read_faces(given) or _random_faces(position, position.wanted, self._record.seed, self._record.log)
            self._take(steps.Rolling(step="roll", faces=faces))
        elif position.wanted:
            self._take(_choosing(position.wanted, position.wanted.read(str(given)), automatic=False))
        else:
            raise QuintainError("The fight is over. It can be undone, or go on with a fighter healed or added.")

    def always(self, option: str = "") -> None:
        """Pins this option, or whichever is usual, so that the fighter is not asked this choice while it is open."""
        wanted = self._position.wanted
        if not isinstance(wanted, WantedChoice) or wanted.is_target:
            raise QuintainError("Only one of the game's own choices can be settled for good, when it is asked.")
        pinned = wanted.options[wanted.read(option)] if option.strip() else "usual"
        self._take(steps.Setting(step="set", fighter=wanted.chooser, words=f"{wanted.name}={pinned}"))

    def undo(self) -> None:
        """Takes back the last answer or edit, and all that followed by itself."""
        log = self._record.log
        if not self.can_undo:
            raise QuintainError("There is nothing to undo.")
        record = self._record.with_log(log[: max(at for at, step in enumerate(log) if not step.automatic)])
        self._keep(record, self._replayed(record))

    def edit(self, fighter: str, words: str) -> None:
        """Words as in a description. A pool is set to its present level, or raised and lowered by += and -=."""
        self._take(steps.Setting(step="set", fighter=self._seat(fighter), words=words))

    def set_distance(self, distance: int, fighter: str | None = None, foe: str | None = None) -> None:
        """Puts a fighter this far from a foe, the nearest by default; or, with no fighter, the sides this far apart."""
        moved, other = (None if name is None else self._seat(name) for name in (fighter, foe))
        self._take(steps.Moving(step="distance", distance=distance, fighter=moved, foe=other))

    def add(self, side: str, descriptions: str | Iterable[str]) -> None:
        party = read_party(descriptions)
        if not party:
            raise QuintainError("That describes nobody to add.")
        self._take(steps.Adding(step="add", side=one_of("The side", side, SIDES), descriptions=party))

    def remove(self, fighter: str) -> None:
        self._take(steps.Removing(step="remove", fighter=self._seat(fighter)))

    def set_auto(self, who: str, on: bool = True) -> None:
        """Lets a fighter, a side ("a" or "b") or "both" take every usual option unasked; or asks them again."""
        key = who.strip().casefold()
        seats = [seat for seat, one in enumerate(self.fighters) if key in (one.side, "both")] or [self._seat(who)]
        self._take(steps.HandingOver(step="auto", fighters=seats, on=on))

    def set_dice(self, dice: str) -> None:
        self._take(steps.PassingDice(step="dice", dice=one_of("Who rolls the dice", dice, get_args(Roller))))

    def hint(self) -> dict[str, float]:
        """For each open option, the sampled chance that the chooser's side wins in usual play. A draw counts half."""
        from quintain.engine.lookahead import option_chances

        wanted = self._position.wanted
        if not isinstance(wanted, WantedChoice):
            raise QuintainError("There is a hint only when a choice is asked.")
        chances = option_chances(self._position.stepper, HINT_FIGHTS)
        return {name: chances[value] for value, name in wanted.options.items()}

    def save(self, path: PathLike) -> None:
        """From now on the fight is saved in this file, which must be new."""
        file = SaveFile(path)
        file.write(self._record)
        file.bookmark()
        self._file = file

    def _seat(self, name: str) -> int:
        return find_fighter(name, self._position.board.names)

    def _replayed(self, record: Record) -> Position:
        position = Position(self.game, record)
        for number, step in enumerate(record.log, 1):
            try:
                position.take(step)
            except QuintainError as error:
                raise QuintainError(f"Step {number} of its log does not fit: {error}") from None
        return position

    def _take(self, step: Step) -> None:
        record = self._record.with_log([*self._record.log, step])
        try:
            if isinstance(step, steps.Adding):
                position = self._replayed(record)
            else:
                position = self._position
                position.take(step)
            record = record.with_log(_automatic_steps(position, record.seed, record.log))
        except BaseException:
            self._position = self._replayed(self._record)
            raise
        self._keep(record, position)

    def _keep(self, record: Record, position: Position) -> None:
        self._record, self._position = record, position
        try:
            self._file.write(record)
        except QuintainError as error:
            raise NotSavedError(f"The fight goes on, but is not saved. {error}") from None


def one_of(what: str, typed: str, words: tuple[Word, ...]) -> Word:
    for word in words:
        if word == typed.strip().casefold():
            return word
    raise QuintainError(f'{what} can be {listed(words, "or")}, not "{typed}".')


def _automatic_steps(position: Position, seed: int, log: list[Step]) -> list[Step]:
    """Takes every step that nobody is to be asked for, and gives the log with them."""
    log, board = list(log), position.board
    while wanted := position.wanted:
        seat = wanted.roller if isinstance(wanted, WantedRoll) else wanted.chooser
        is_gone = seat >= 0 and board["_fallen", seat]
        if isinstance(wanted, WantedChoice):
            if not (is_gone or seat in position.self_playing):
                break
            log.append(_choosing(wanted, wanted.usual, automatic=True))
        else:
            is_monster = position.dice == "monsters" and seat >= 0 and board.sides[seat] == 1
            if not (is_gone or is_monster or wanted.is_the_engines or position.dice == "auto"):
                break
            log.append(steps.Rolling(step="roll", faces=_random_faces(position, wanted, seed, log), automatic=True))
        position.take(log[-1])
    return log


def _random_faces(position: Position, wanted: WantedRoll, seed: int, log: list[Step]) -> list[int]:
    """They depend on the seed and the length of the log, so neither a crash nor an undo rolls them anew."""
    _, event = wanted.by_chance(Random(f"{seed} {len(log)}"), position.faces)
    return list(event.faces[len(position.faces) :])


def _choosing(wanted: WantedChoice, value: int, automatic: bool) -> Step:
    if wanted.is_target:
        return steps.Targeting(step="target", fighter=value, automatic=automatic)
    return steps.Choosing(step="choice", choice=wanted.name, option=wanted.options[value], automatic=automatic)
