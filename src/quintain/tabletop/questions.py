"""What a paused fight asks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from quintain.compiler.ir.program import AskChoice
from quintain.compiler.types import FIGHTER, ValueKind
from quintain.compiler.vocabulary import TARGET
from quintain.errors import QuintainError, listed
from quintain.packs.cells import CALLED, Row, default_value, shown, shown_traits
from quintain.packs.game import Game
from quintain.records import Unpublished
from quintain.runtime.state import FightState
from quintain.tabletop.log import Face
from quintain.tabletop.names import ambiguous, fighters_meant, is_spelled, options_meant
from quintain.tabletop.rolls import PendingRoll

HINT_FIGHTS = 10_000  # for each option
_MOST_CELLS = 6  # that are shown of a row
_NOT_DESCRIBING = (CALLED, "not_modelled", "not_modelled_harm")


@dataclass(frozen=True)
class RollQuestion:
    """A request for a roll. `dice` names each die to roll now. `faces` have been given already, and called for these.

    `advice` says how to type the roll, and `takes_total` whether a total is an answer of its own. For dice with symbols
    and for a draw from a `deck`, `named_faces` has each answer, with how many sides or cards that are left show it.
    """

    who: str
    text: str
    dice: tuple[str, ...]
    faces: tuple[Face, ...]
    takes_total: bool = False
    advice: Unpublished[str] = ""
    named_faces: dict[str, int] = field(default_factory=dict)
    deck: str = ""


@dataclass(frozen=True)
class ChoiceQuestion:
    """A request to pick an open option. `circumstances` are what a pin could read here, or how each foe stands.

    In a pack's choice among rows or fighters, `details` says what each row holds, or how each fighter stands.
    """

    who: str
    choice: str
    meaning: str
    options: tuple[str, ...]
    usual: str
    is_number: Unpublished[bool]
    circumstances: dict[str, str]
    details: dict[str, str] = field(default_factory=dict)


TableQuestion = RollQuestion | ChoiceQuestion


class PendingChoice:
    """The choice at which a program waits. `options` has the name of each open one, by its value."""

    def __init__(self, state: FightState) -> None:
        step = state.step
        assert isinstance(step, AskChoice)
        self._state = state
        self.name = step.choice
        self.chooser, self.usual = state.operands[:2]
        self.is_target = step.choice == TARGET  # a pack cannot have a choice of that name
        declared = state.game.rules.vocabulary.choices[self.name]
        self._type, self.table = declared.type, declared.table
        self.is_among_fighters = declared.type == FIGHTER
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
            self._rows() if self.table else self._fighters() if self.is_among_fighters and not self.is_target else {},
        )

    def _rows(self) -> dict[str, str]:
        game, open_names = self._state.game, set(self.options.values())
        texts = {row.name: _row_text(game, row) for row in game.tables[self.table] if row.name in open_names}
        return {name: text for name, text in texts.items() if text}

    def _fighters(self) -> dict[str, str]:
        state, health = self._state, self._state.game.spec.health
        distances, details = state.call_each("distance", [(self.chooser, seat) for seat in self.options]), {}
        for (seat, name), distance in zip(self.options.items(), distances, strict=True):
            kind = "ally" if state.sides[seat] == state.sides[self.chooser] else "foe"
            # A rest has no foes, and no distances.
            where = f"{kind} at {distance}" if state.standing(1) else kind
            level = f"{state[health, seat]}/{state.maximum(health, seat)} {health}"
            details[name] = ", ".join(
                filter(None, ["self" if seat == self.chooser else where, level, state.way_fallen(seat)])
            )
        return details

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
        elif self.is_among_fighters:
            is_self = typed.strip().casefold() in ("me", "self") and self.chooser in self.options
            found = [list(self.options).index(self.chooser)] if is_self else fighters_meant(typed, names)
        else:
            found = options_meant(typed, names)
        if len(found) == 1:
            return list(self.options)[found[0]]
        if found:
            raise ambiguous(typed, [names[at] for at in found])
        raise QuintainError(f'"{typed}" is not open for {self.name}. It can be {listed(names, "or")}.')


def _row_text(game: Game, row: Row) -> str:
    """A row's own words for people, if it has any; or else those of its cells that say something."""
    columns, summary = game.spec.columns_of(row.table), game.spec.tables[game.spec.base_table(row.table)].summary
    told = {name: cell for name, cell in row.cells.items() if name not in _NOT_DESCRIBING}
    if words := [str(cell) for name, cell in told.items() if cell and columns[name].type == "text"]:
        return " ".join(words)
    if summary:
        usual = {name: default_value(name, columns[name], game.find_row) for name in summary}
        told = {name: row.cells[name] for name in summary if row.cells[name] != usual[name]}
    cells = [
        name.replace("_", " ") + ("" if cell is True else f" {shown(cell)}")
        for name, cell in told.items()
        if shown(cell) not in ("", "0", "no") and columns[name].type not in ("rule", "formula")
    ]
    return ", ".join(filter(None, [*cells[:_MOST_CELLS], shown_traits(row.traits)]))


def roll_question(pending: PendingRoll, faces: Sequence[Face]) -> RollQuestion:
    dice, total = tuple(pending.next_dice(faces)), pending.takes_total
    return RollQuestion(
        pending.who, str(pending), dice, tuple(faces), total, pending.advice(), pending.named_faces, pending.deck
    )
