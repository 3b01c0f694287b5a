"""A fight at the table, as a front end drives it."""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar, get_args

from quintain.encounter import record as steps
from quintain.encounter.board import Status
from quintain.encounter.changes import Snapshot
from quintain.encounter.log import Event
from quintain.encounter.names import find_fighter
from quintain.encounter.position import Position
from quintain.encounter.questions import HINT_FIGHTS, Question, WantedChoice, roll_question
from quintain.encounter.record import SIDES, Record, Roller, Step
from quintain.encounter.rolling import Faces, WantedRoll, read_faces
from quintain.encounter.saves import PathLike, SaveFile, damaged
from quintain.encounter.stepping import automatic_step, choosing, random_faces, step_text
from quintain.errors import QuintainError, listed
from quintain.packs.game import Game
from quintain.packs.rosters import read_party
from quintain.work.progress import task

Word = TypeVar("Word", bound=str)
_SECONDS_BETWEEN_SAVES = 2
_STEPS_BETWEEN_REPORTS = 100  # so that the few steps between two questions report no progress at all


class NotSavedError(QuintainError):
    """The step was taken, but the file could not be written. `save` can name another."""


class Encounter:
    """A fight that waits at its next `question`. Every change is saved at once; one that is refused changes nothing.

    A fighter is named as in `fighters`, or by any words of that name, or their starts, that fit no other.
    """

    def __init__(self, game: Game, record: Record, file: SaveFile) -> None:
        self.game = game
        self._record, self._file = record, file

    @classmethod
    def start(cls, game: Game, record: Record, path: PathLike) -> "Encounter":
        encounter = cls(game, record, SaveFile(path))
        encounter._record = encounter._played_on(encounter._position, record)
        encounter._file.write(encounter._record)
        encounter._file.bookmark()
        return encounter

    @classmethod
    def resume(cls, path: PathLike) -> "Encounter":
        """A fight that was stopped while it played itself goes on doing so."""
        file = SaveFile(path)
        record = file.read()
        try:
            encounter = cls(record.game(), record, file)
            position = encounter._position
        except QuintainError as error:
            raise damaged(file.path, str(error)) from None
        file.bookmark()
        if (played := encounter._played_on(position, record)) != record:
            encounter._keep(played, position)
        return encounter

    @cached_property
    def _position(self) -> Position:
        return self._replayed(self._record)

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
        return tuple(self._position.chronicle.events)

    @property
    def order(self) -> tuple[str, ...]:
        """Those who stand, in the order of their turns; nobody while that is being rolled."""
        board = self._position.board
        seats = () if board.active is None else board.order
        return tuple(board.names[seat] for seat in seats if not board["_fallen", seat])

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
        """An option, faces, or a total such as "=14". With nothing, the usual option is taken, or the program rolls."""
        position = self._position
        given = (
            ("yes" if given else "no") if isinstance(given, bool) else str(given) if isinstance(given, int) else given
        )
        if isinstance(position.wanted, WantedRoll):
            total = position.wanted.total_in(given, position.faces) if isinstance(given, str) else None
            if total is not None:
                self._take(steps.Rolling(step="roll", total=total))
                return
            faces = read_faces(given) or random_faces(position, position.wanted, self._record.seed, self._record.log)
            self._take(steps.Rolling(step="roll", faces=faces))
        elif position.wanted:
            self._take(choosing(position.wanted, position.wanted.read(str(given)), automatic=False))
        else:
            raise QuintainError("The fight is over. It can be undone, or go on with a fighter healed or added.")

    def always(self, option: str = "") -> None:
        """Pins this option, or whichever is usual, so that the fighter is not asked this choice while it is open."""
        wanted = self._position.wanted
        if not isinstance(wanted, WantedChoice):
            raise QuintainError('"always" answers a choice, and none is asked now. To stop rolling: dice auto')
        if wanted.is_target:
            who = self._position.board.names[wanted.chooser]
            raise QuintainError(
                f'A target is picked anew for each attack, so "always" cannot keep one. Name a foe, or take '
                f"{wanted.options[wanted.usual]} with Enter. To have all of {who}'s choices made: auto {who}"
            )
        pinned = wanted.options[wanted.read(option)] if option.strip() else "usual"
        self._take(steps.Setting(step="set", fighter=wanted.chooser, words=f"{wanted.name}={pinned}"))

    def undo(self) -> str:
        """Takes back the last answer or edit, and all that followed by itself. Says what, and what that restores."""
        log, later = self._record.log, self._position
        if not self.can_undo:
            raise QuintainError("There is nothing to undo.")
        last = max(at for at, step in enumerate(log) if not step.automatic)
        record = self._record.with_log(log[:last])
        position = self._replayed(record)
        self._keep(record, position)
        undone = later.chronicle.events[len(position.chronicle.events) :]
        turns = sum(event.kind == "turn" for event in undone)
        also = f", with the {'turn' if turns == 1 else f'{turns} turns'} begun since" if turns else ""
        lines = [f"Taken back{also}: {step_text(log[last], position, undone)}"]
        if not isinstance(log[last], steps.Adding):
            lines += map(str, Snapshot(position.stepper).since(Snapshot(later.stepper)))
        return "\n".join(lines)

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
        with task("Replaying the fight", len(record.log)) as advance:
            for number, step in enumerate(record.log, 1):
                try:
                    position.take(step)
                except QuintainError as error:
                    raise QuintainError(f"Step {number} of its log does not fit: {error}") from None
                if number % _STEPS_BETWEEN_REPORTS == 0:
                    advance(_STEPS_BETWEEN_REPORTS)
        return position

    def _take(self, step: Step) -> None:
        before, position = self._record, self._position
        record = before.with_log([*before.log, step])
        try:
            if isinstance(step, steps.Adding):
                position = self._replayed(record)
            else:
                position.take(step)
            record = self._played_on(position, record)
        except BaseException as error:
            del self._position  # It is replayed from the record when it is next wanted.
            if isinstance(error, QuintainError) and self._record is not before:
                self._save_meanwhile(before)
            raise
        self._keep(record, position)

    def _played_on(self, position: Position, record: Record) -> Record:
        """The record with every step that nobody is to be asked for. A long run of them is saved now and then."""
        log, board, saved_at = list(record.log), position.board, time.monotonic()
        standing = board["_standing", 0] + board["_standing", 1]
        with task("Fighters fallen", standing) as advance:
            while step := automatic_step(position, record.seed, log):
                position.take(step)
                log.append(step)
                if time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
                    self._save_meanwhile(record.with_log(list(log)))
                    saved_at = time.monotonic()
                if (len(log) - len(record.log)) % _STEPS_BETWEEN_REPORTS == 0:
                    were, standing = standing, board["_standing", 0] + board["_standing", 1]
                    advance(were - standing)
        return record.with_log(log)

    def _save_meanwhile(self, record: Record) -> None:
        self._record = record
        # The save at the end of the run says what is wrong with the file.
        with suppress(QuintainError):
            self._file.write(record)
            self._file.bookmark()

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
