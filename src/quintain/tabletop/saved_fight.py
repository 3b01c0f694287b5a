"""Keeps a fight's record, its position and its file in step."""

import time
from contextlib import suppress
from functools import cached_property

from quintain.errors import QuintainError
from quintain.packs.game import Game
from quintain.tabletop.fight import TableFight
from quintain.tabletop.record import AddStep, FightRecord, FightStep, NextStep
from quintain.tabletop.save_file import FilePath, SaveFile, damaged
from quintain.tabletop.steps import automatic_step
from quintain.work.progress import task

_SECONDS_BETWEEN_SAVES = 2
_STEPS_BETWEEN_REPORTS = 100  # so that the few steps between two questions report no progress at all
_POSITIONS_KEPT = 100  # so many undos need no replay


class NotSavedError(QuintainError):
    """The step was taken, but the file could not be written. `save` can name another."""


class SavedFight:
    """A fight with its record and its file. Every step is saved at once; one that is refused changes nothing."""

    def __init__(self, game: Game, record: FightRecord, file: SaveFile) -> None:
        self.game, self.record, self.file = game, record, file
        self.undone: list[list[FightStep]] = []  # the steps that each undo took back, the latest last
        self._earlier: dict[int, TableFight] = {}  # the fight before each of the latest answers and edits, by step

    @classmethod
    def start(cls, game: Game, record: FightRecord, path: FilePath) -> "SavedFight":
        saved = cls(game, record, SaveFile(path))
        saved.record = saved._with_automatic_steps(saved.fight, record)
        saved.file.write(saved.record)
        saved.file.bookmark()
        return saved

    @classmethod
    def resume(cls, path: FilePath) -> "SavedFight":
        """Opens a saved fight. One that was stopped while it played itself goes on doing so."""
        file = SaveFile(path)
        record = file.read()
        try:
            saved = cls(record.game(), record, file)
            fight = saved.fight
        except QuintainError as error:
            raise damaged(file.path, str(error)) from None
        file.bookmark()
        if (played := saved._with_automatic_steps(fight, record)).log != record.log:
            saved._commit(played, fight)
        return saved

    @cached_property
    def fight(self) -> TableFight:
        return self._replayed(self.record)

    def take(self, step: FightStep) -> None:
        before, fight = self.record, self.fight
        record = before.with_log([*before.log, step])
        try:
            if _takes_seats(step):
                fight = self._replayed(record, len(before.log))
            else:
                self._keep(fight, len(before.log))
            fight.take(step)
            record = self._with_automatic_steps(fight, record)
        except BaseException as error:
            del self.fight  # It is replayed from the record when it is next wanted, unless a copy is at hand.
            if isinstance(error, QuintainError) and self.record is not before:
                self._checkpoint(before)
            if self.record is before and len(before.log) in self._earlier:
                self.fight = self._earlier.pop(len(before.log))
            else:
                self._earlier = {}
            raise
        self.undone = []
        self._commit(record, fight)

    def go_back_to(self, steps: int) -> None:
        record = self.record.with_log(self.record.log[:steps])
        # A copy has a seat for each later newcomer, who can change the others' names.
        fight = None if any(map(_takes_seats, self.record.log[steps:])) else self._earlier.get(steps)
        self._earlier = {at: copy for at, copy in self._earlier.items() if at < steps}
        self.undone.append(self.record.log[steps:])
        self._commit(record, fight or self._replayed(record))

    def redo(self) -> None:
        record = self.record.with_log([*self.record.log, *self.undone.pop()])
        self._commit(record, self._replayed(record))

    def save_as(self, path: FilePath) -> None:
        file = SaveFile(path)
        file.write(self.record)
        file.bookmark()
        self.file = file

    def _replayed(self, record: FightRecord, steps: int | None = None) -> TableFight:
        """The fight after that many steps, or all. It has a seat for everyone in the whole log."""
        self._earlier = {}
        fight = TableFight(self.game, record)
        undoable = set([at for at, step in enumerate(record.log) if not step.automatic][-_POSITIONS_KEPT:])
        with task("Replaying the fight", len(record.log)) as advance:
            for number, step in enumerate(record.log[:steps], 1):
                if number - 1 in undoable:
                    self._keep(fight, number - 1)
                try:
                    fight.take(step)
                except QuintainError as error:
                    raise QuintainError(f"Step {number} of its log does not fit: {error}") from None
                if number % _STEPS_BETWEEN_REPORTS == 0:
                    advance(_STEPS_BETWEEN_REPORTS)
        return fight

    def _keep(self, fight: TableFight, steps: int) -> None:
        self._earlier[steps] = fight.copy()
        if len(self._earlier) > _POSITIONS_KEPT:
            del self._earlier[min(self._earlier)]

    def _with_automatic_steps(self, fight: TableFight, record: FightRecord) -> FightRecord:
        """The record with every step that nobody is to be asked for. A long run of them is saved now and then."""
        log, state, saved_at = list(record.log), fight.state, time.monotonic()
        standing = len(state.standing())
        with task("Fighters fallen", standing) as advance:
            while step := automatic_step(fight, record.seed, log):
                fight.take(step)
                log.append(step)
                if time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
                    self._checkpoint(record.with_log(list(log)))
                    saved_at = time.monotonic()
                if (len(log) - len(record.log)) % _STEPS_BETWEEN_REPORTS == 0:
                    were, standing = standing, len(state.standing())
                    advance(were - standing)
        return record.with_log(log)

    def _checkpoint(self, record: FightRecord) -> None:
        self.record = record
        # The save at the end of the run says what is wrong with the file.
        with suppress(QuintainError):
            self.file.write(record)
            self.file.bookmark()

    def _commit(self, record: FightRecord, fight: TableFight) -> None:
        self.record, self.fight = record, fight
        try:
            self.file.write(record)
        except QuintainError as error:
            raise NotSavedError(f"The fight goes on, but is not saved. {error}") from None


def _takes_seats(step: FightStep) -> bool:
    return isinstance(step, AddStep | NextStep)
