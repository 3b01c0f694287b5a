"""A fight at the table, as a front end drives it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from quintain.compiler.vocabulary import PICKING_RULES
from quintain.errors import QuintainError, one_of
from quintain.lab.stalls import DrawChance
from quintain.packs.cells import shown
from quintain.packs.game import Game
from quintain.packs.rosters import read_party
from quintain.packs.spelling import column_key
from quintain.runtime.options import SIDES, leading_side
from quintain.tabletop.fight import TableFight
from quintain.tabletop.forecast import LONG_FIGHT, OptionChances, draw_forecast
from quintain.tabletop.log import LogEvent, names_in_order
from quintain.tabletop.names import fighters_meant, find_fighter, owner_meant
from quintain.tabletop.questions import HINT_FIGHTS, PendingChoice, TableQuestion, roll_question
from quintain.tabletop.record import (
    AddStep,
    AutoStep,
    DistanceStep,
    NextStep,
    PlayStep,
    RemoveStep,
    RestLength,
    RestStep,
    Roller,
    RollerStep,
    RollStep,
    SetStep,
    TablePlay,
)
from quintain.tabletop.rolls import PendingRoll, TypedFaces
from quintain.tabletop.save_file import FilePath
from quintain.tabletop.saved_fight import SavedFight
from quintain.tabletop.setting import is_shared, with_seats, without_shorthand
from quintain.tabletop.status import FighterStatus, SharedStatus, shared_statuses
from quintain.tabletop.steps import choice_step, random_faces, redo_text, undo_text
from quintain.tabletop.strong_play import learn_from_here

_CUT_OFF = "The end of the saved file was cut off. The fight goes on from its last whole step."


class Encounter:
    """A fight that waits at its next `question`. Every change is saved at once; one that is refused changes nothing.

    A fighter is named as in `fighters`, or by any words of that name, or their starts, that fit no other. After a win,
    side A can `rest`, and go on to a `next_fight`.
    """

    def __init__(self, saved: SavedFight) -> None:
        self._saved = saved

    @property
    def _fight(self) -> TableFight:
        return self._saved.fight

    @property
    def question(self) -> TableQuestion | None:
        """None once the fight, or a rest after it, is over."""
        pending = self._fight.pending
        if isinstance(pending, PendingRoll):
            return roll_question(pending, self._fight.faces)
        return pending.question() if pending else None

    @property
    def winner(self) -> Literal["a", "b", "draw"] | None:
        """Of the latest fight."""
        winner = self._fight.winner
        if winner is None:
            return None
        return SIDES[winner] if winner < len(SIDES) else "draw"

    @property
    def ending(self) -> str:
        """How the latest fight has ended, as a sentence; nothing while it goes on."""
        return self._fight.ending

    @property
    def fight_number(self) -> int:
        return self._fight.number

    @property
    def is_between_fights(self) -> bool:
        """Whether the party has left a fight behind, and has not begun the next."""
        return self._fight.is_between_fights

    @property
    def can_go_on(self) -> bool:
        """Whether a rest or the next fight can follow now."""
        return self._fight.can_go_on

    @property
    def fighters(self) -> tuple[FighterStatus, ...]:
        """All but the foes of earlier fights."""
        return self._fight.statuses()

    @property
    def shared(self) -> tuple[SharedStatus, ...]:
        """The state of each side and of the fight, where the game has any."""
        return tuple(
            one for one in shared_statuses(self._fight.state) if not (one.owner == "b" and self.is_between_fights)
        )

    @property
    def log(self) -> tuple[LogEvent, ...]:
        return tuple(self._fight.log_builder.events)

    @property
    def order(self) -> tuple[str, ...]:
        """Those who have turns, in their order; nobody while that is being rolled."""
        state = self._fight.state
        return () if state.active is None else names_in_order(state)

    @property
    def round(self) -> int:
        return self._fight.state.round

    @property
    def dice(self) -> Roller:
        return self._fight.dice

    @property
    def play(self) -> TablePlay:
        return self._fight.play

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for one in self._fight.state.fighters for note in one.notes))

    @property
    def warnings(self) -> tuple[str, ...]:
        own = dict.fromkeys(warning for one in self._fight.state.fighters for warning in one.warnings)
        is_long = self.winner == "draw" or (self.winner is None and self.round >= LONG_FIGHT)
        cut = (_CUT_OFF,) if self._saved.file.was_cut_off else ()
        return (*cut, *own, *(self._forecast if is_long and self.fight_number == 1 else ()))

    @cached_property
    def _forecast(self) -> tuple[str, ...]:
        return draw_forecast(self._fight.state.scenario)

    @property
    def path(self) -> Path:
        return self._saved.file.path

    @property
    def can_undo(self) -> bool:
        return not all(step.automatic for step in self._saved.record.log)

    @property
    def can_redo(self) -> bool:
        return bool(self._saved.undone)

    def catch_up(self) -> bool:
        """Takes in the steps that another program has saved in this fight's file. Says whether there were any."""
        if self._saved.file.has_moved_on_from(self._saved.record):
            with suppress(QuintainError):  # If the file is no longer a fight, the next step says that it is not saved.
                self._saved = SavedFight.resume(self.path)
                return True
        return False

    def answer(self, given: TypedFaces | int = "") -> None:
        """An option, faces, a card, or a total such as "=14". Nothing takes the usual option, or a random roll."""
        fight, record = self._fight, self._saved.record
        if isinstance(given, int):
            given = shown(given)
        if isinstance(fight.pending, PendingRoll):
            if isinstance(given, str) and (total := fight.pending.total_in(given, fight.faces)) is not None:
                self._saved.take(RollStep(step="roll", total=total))
            else:
                typed = fight.pending.read(given)
                faces = typed or random_faces(fight, fight.pending, record.seed, record.log)
                self._saved.take(RollStep(step="roll", faces=faces, by_program=not typed))
        elif fight.pending:
            self._saved.take(choice_step(fight.pending, fight.pending.read(str(given)), automatic=False))
        elif fight.is_between_fights:
            raise QuintainError("Nothing is asked now. The party can take a short rest or a long rest, or fight next.")
        else:
            raise QuintainError("The fight is over. It can be undone, or go on with a fighter healed or added.")

    def always(self, option: str = "") -> None:
        """Pins this option, or whichever is usual, so that the fighter is not asked this choice while it is open.

        A choice among fighters also takes a way of picking, such as "weakest"; one among rows takes "random".
        """
        pending = self._fight.pending
        if not isinstance(pending, PendingChoice):
            raise QuintainError('"always" answers a choice, and none is asked now. To stop rolling: dice auto')
        if pending.is_target:
            who = self._fight.state.names[pending.chooser]
            raise QuintainError(
                f'A target is picked anew for each attack, so "always" cannot keep one. Name a foe, or take '
                f"{pending.options[pending.usual]} with Enter. To have all of {who}'s choices made: auto {who}"
            )
        rules = PICKING_RULES if pending.is_among_fighters else ("random",) if pending.table else ()
        if not option.strip() or column_key(option) in rules:
            pinned = column_key(option) or "usual"
        elif pending.is_among_fighters:
            pinned = f"#{pending.read(option)}"
        else:
            pinned = pending.options[pending.read(option)].replace(",", " ")
        self._saved.take(SetStep(step="set", fighter=pending.chooser, words=f"{pending.name}={pinned}"))

    def undo(self) -> str:
        """Takes back the last answer or edit, and all that followed by itself. Says what, and what that restores."""
        log, later = self._saved.record.log, self._fight
        if not self.can_undo:
            raise QuintainError("There is nothing to undo.")
        last = max(at for at, step in enumerate(log) if not step.automatic)
        self._saved.go_back_to(last)
        return undo_text(log[last], self._fight, later)

    def redo(self) -> str:
        """Takes again what was last undone, unless another step has been taken since. Says what."""
        if not self.can_redo:
            raise QuintainError("There is nothing to redo.")
        earlier, step = self._fight.copy(), self._saved.undone[-1][0]
        self._saved.redo()
        return redo_text(step, earlier, self._fight)

    def edit(self, fighter: str, words: str) -> None:
        """Words as in a description. A pool is set to its present level, or raised and lowered by += and -=.

        Also "dead", "down" or "standing", and a condition "for 3 rounds". `fighter` can be "side a" or "fight".
        Health alone is also changed by "-2", "+2", "damage 2" and "heal 2".
        """
        game, owner = self._saved.game, owner_meant(fighter)
        words = without_shorthand(game, words)
        # "a" is also short for Ann, so the words decide.
        if owner and not is_shared(game, words) and fighters_meant(fighter, self._names):
            owner = None
        who = owner or self._seat(fighter)
        self._saved.take(SetStep(step="set", fighter=who, words=with_seats(game, words, self._seat)))

    def rest(self, length: str) -> None:
        """A "short" or a "long" rest, after a win. The game's rules for it may ask for dice and choices."""
        self._saved.take(RestStep(step="rest", length=one_of("A rest", length, get_args(RestLength))))

    def next_fight(self, foes: str | Iterable[str], distance: int | None = None, first: str | None = None) -> None:
        """After a win, side A meets new foes with what it has left. The options are by default the first fight's."""
        party = read_party(foes)
        if not party:
            raise QuintainError("That describes nobody to fight.")
        self._saved.take(NextStep(step="next", descriptions=party, distance=distance, first=leading_side(first)))

    def set_distance(self, distance: int, fighter: str | None = None, foe: str | None = None) -> None:
        """Puts a fighter this far from a foe, the nearest by default; or, with no fighter, the sides this far apart."""
        moved, other = (None if name is None else self._seat(name) for name in (fighter, foe))
        self._saved.take(DistanceStep(step="distance", distance=distance, fighter=moved, foe=other))

    def add(self, side: str, descriptions: str | Iterable[str]) -> None:
        party = read_party(descriptions)
        if not party:
            raise QuintainError("That describes nobody to add.")
        self._saved.take(AddStep(step="add", side=one_of("The side", side, SIDES), descriptions=party))

    def remove(self, fighter: str) -> None:
        self._saved.take(RemoveStep(step="remove", fighter=self._seat(fighter)))

    def set_auto(self, who: str, on: bool = True) -> None:
        """Lets a fighter, a side ("a" or "b") or "both" take every usual option unasked; or asks them again."""
        key = who.strip().casefold()
        sides = self._fight.state.sides
        seats = [seat for seat in self._fight.seats if key in (SIDES[sides[seat]], "both")]
        if not seats and key in SIDES:
            raise QuintainError("Between fights there is nobody on side B.")
        seats = seats or [self._seat(who)]
        self._saved.take(AutoStep(step="auto", fighters=seats, on=on))

    def set_dice(self, dice: str) -> None:
        self._saved.take(RollerStep(step="dice", dice=one_of("Who rolls the dice", dice, get_args(Roller))))

    def set_play(self, play: str) -> None:
        """How those who play themselves choose: "usual" or "strong"."""
        self._saved.take(PlayStep(step="play", play=one_of("The play", play, get_args(TablePlay))))

    def hint(self, play: str = "strong") -> OptionChances:
        """For each open option, the sampled chance that the chooser's side wins. A draw counts half.

        That side goes on with `play`. So does the other, unless it plays itself with the usual options.
        """
        from quintain.solvers.sampling import option_totals

        pending = self._fight.pending
        if not isinstance(pending, PendingChoice):
            raise QuintainError("There is a hint only when a choice is asked.")
        if not self._fight.is_fighting:
            raise QuintainError("A hint gives the chance to win a fight, and this choice is outside a fight's turns.")
        fight, state = self._fight, self._fight.state
        side = state.sides[pending.chooser]
        is_plain = fight.play == "usual" and fight.plays_itself(1 - side)
        strong = () if one_of("The play", play, get_args(TablePlay)) == "usual" else (side,) if is_plain else (0, 1)
        totals = learn_from_here(state, strong).totals(HINT_FIGHTS) if strong else option_totals(state, HINT_FIGHTS)
        named = {name: totals[value] for value, name in pending.options.items()}
        chances = OptionChances({name: abs(side - one.score) for name, one in named.items()})
        rounds, chances.strong_sides = self._saved.record.rounds, len(strong)
        chances.draws = {
            name: DrawChance(one.results[2] / one.fights, rounds, one.fights) for name, one in named.items()
        }
        return chances

    def save(self, path: FilePath) -> None:
        """From now on the fight is saved in this file, which must be new."""
        self._saved.save_as(path)

    @property
    def _names(self) -> list[str]:
        return [self._fight.state.names[seat] for seat in self._fight.seats]

    def _seat(self, name: str) -> int:
        return self._fight.seats[find_fighter(name, self._names)]


def game_of(encounter: Encounter) -> Game:
    """The fight's game, for our own front ends: a game is not public."""
    return encounter._saved.game
