"""Keeps a fight's record, its position and its file in step."""

import time
from contextlib import suppress
from functools import cached_property

from quintain.encounter.position import Position
from quintain.encounter.record import Adding, Record, Step
from quintain.encounter.saves import PathLike, SaveFile, damaged
from quintain.encounter.stepping import automatic_step
from quintain.errors import QuintainError
from quintain.packs.game import Game
from quintain.work.progress import task

_SECONDS_BETWEEN_SAVES = 2
_STEPS_BETWEEN_REPORTS = 100  # so that the few steps between two questions report no progress at all


class NotSavedError(QuintainError):
    """The step was taken, but the file could not be written. `save` can name another."""


class Keeper:
    """Every step is saved at once; one that is refused changes nothing."""

    def __init__(self, game: Game, record: Record, file: SaveFile) -> None:
        self.game, self.record, self.file = game, record, file

    @classmethod
    def start(cls, game: Game, record: Record, path: PathLike) -> "Keeper":
        keeper = cls(game, record, SaveFile(path))
        keeper.record = keeper._played_on(keeper.position, record)
        keeper.file.write(keeper.record)
        keeper.file.bookmark()
        return keeper

    @classmethod
    def resume(cls, path: PathLike) -> "Keeper":
        """A fight that was stopped while it played itself goes on doing so."""
        file = SaveFile(path)
        record = file.read()
        try:
            keeper = cls(record.game(), record, file)
            position = keeper.position
        except QuintainError as error:
            raise damaged(file.path, str(error)) from None
        file.bookmark()
        if (played := keeper._played_on(position, record)) != record:
            keeper._keep(played, position)
        return keeper

    @cached_property
    def position(self) -> Position:
        return self._replayed(self.record)

    def take(self, step: Step) -> None:
        before, position = self.record, self.position
        record = before.with_log([*before.log, step])
        try:
            if isinstance(step, Adding):
                position = self._replayed(record)
            else:
                position.take(step)
            record = self._played_on(position, record)
        except BaseException as error:
            del self.position  # It is replayed from the record when it is next wanted.
            if isinstance(error, QuintainError) and self.record is not before:
                self._save_meanwhile(before)
            raise
        self._keep(record, position)

    def go_back_to(self, steps: int) -> None:
        record = self.record.with_log(self.record.log[:steps])
        self._keep(record, self._replayed(record))

    def save_as(self, path: PathLike) -> None:
        file = SaveFile(path)
        file.write(self.record)
        file.bookmark()
        self.file = file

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
        self.record = record
        # The save at the end of the run says what is wrong with the file.
        with suppress(QuintainError):
            self.file.write(record)
            self.file.bookmark()

    def _keep(self, record: Record, position: Position) -> None:
        self.record, self.position = record, position
        try:
            self.file.write(record)
        except QuintainError as error:
            raise NotSavedError(f"The fight goes on, but is not saved. {error}") from None
