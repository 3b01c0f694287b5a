"""A fight at the table, as a front end drives it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, get_args

from quintain.arguments import one_of
from quintain.encounter import record as steps
from quintain.encounter.board import Status
from quintain.encounter.keeper import Keeper
from quintain.encounter.log import Event
from quintain.encounter.names import find_fighter
from quintain.encounter.position import Position
from quintain.encounter.questions import HINT_FIGHTS, Question, WantedChoice, roll_question
from quintain.encounter.record import Roller
from quintain.encounter.rolling import Faces, WantedRoll, read_faces
from quintain.encounter.saves import PathLike
from quintain.encounter.stepping import choosing, random_faces, undo_text
from quintain.engine.cast import SIDES
from quintain.errors import QuintainError
from quintain.packs.game import Game
from quintain.packs.rosters import read_party


class Encounter:
    """A fight that waits at its next `question`. Every change is saved at once; one that is refused changes nothing.

    A fighter is named as in `fighters`, or by any words of that name, or their starts, that fit no other.
    """

    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper

    @property
    def _position(self) -> Position:
        return self._keeper.position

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
        return () if board.active is None else board.standing_in_order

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
        return self._keeper.file.path

    @property
    def can_undo(self) -> bool:
        return not all(step.automatic for step in self._keeper.record.log)

    def answer(self, given: Faces | int = "") -> None:
        """An option, faces, or a total such as "=14". With nothing, the usual option is taken, or the program rolls."""
        position = self._position
        given = (
            ("yes" if given else "no") if isinstance(given, bool) else str(given) if isinstance(given, int) else given
        )
        if isinstance(position.wanted, WantedRoll):
            total = position.wanted.total_in(given, position.faces) if isinstance(given, str) else None
            if total is not None:
                self._keeper.take(steps.Rolling(step="roll", total=total))
                return
            faces = read_faces(given) or random_faces(
                position, position.wanted, self._keeper.record.seed, self._keeper.record.log
            )
            self._keeper.take(steps.Rolling(step="roll", faces=faces))
        elif position.wanted:
            self._keeper.take(choosing(position.wanted, position.wanted.read(str(given)), automatic=False))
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
        self._keeper.take(steps.Setting(step="set", fighter=wanted.chooser, words=f"{wanted.name}={pinned}"))

    def undo(self) -> str:
        """Takes back the last answer or edit, and all that followed by itself. Says what, and what that restores."""
        log, later = self._keeper.record.log, self._position
        if not self.can_undo:
            raise QuintainError("There is nothing to undo.")
        last = max(at for at, step in enumerate(log) if not step.automatic)
        self._keeper.go_back_to(last)
        return undo_text(log[last], self._position, later)

    def edit(self, fighter: str, words: str) -> None:
        """Words as in a description. A pool is set to its present level, or raised and lowered by += and -=."""
        self._keeper.take(steps.Setting(step="set", fighter=self._seat(fighter), words=words))

    def set_distance(self, distance: int, fighter: str | None = None, foe: str | None = None) -> None:
        """Puts a fighter this far from a foe, the nearest by default; or, with no fighter, the sides this far apart."""
        moved, other = (None if name is None else self._seat(name) for name in (fighter, foe))
        self._keeper.take(steps.Moving(step="distance", distance=distance, fighter=moved, foe=other))

    def add(self, side: str, descriptions: str | Iterable[str]) -> None:
        party = read_party(descriptions)
        if not party:
            raise QuintainError("That describes nobody to add.")
        self._keeper.take(steps.Adding(step="add", side=one_of("The side", side, SIDES), descriptions=party))

    def remove(self, fighter: str) -> None:
        self._keeper.take(steps.Removing(step="remove", fighter=self._seat(fighter)))

    def set_auto(self, who: str, on: bool = True) -> None:
        """Lets a fighter, a side ("a" or "b") or "both" take every usual option unasked; or asks them again."""
        key = who.strip().casefold()
        seats = [seat for seat, one in enumerate(self.fighters) if key in (one.side, "both")] or [self._seat(who)]
        self._keeper.take(steps.HandingOver(step="auto", fighters=seats, on=on))

    def set_dice(self, dice: str) -> None:
        self._keeper.take(steps.PassingDice(step="dice", dice=one_of("Who rolls the dice", dice, get_args(Roller))))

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
        self._keeper.save_as(path)

    def _seat(self, name: str) -> int:
        return find_fighter(name, self._position.board.names)


def game_of(encounter: Encounter) -> Game:
    """For our own front ends: a game is not public."""
    return encounter._keeper.game
