"""Where a fight stands after the steps of a log. It rolls nothing, so the same log gives the same fight."""

from quintain.encounter import edits
from quintain.encounter import record as steps
from quintain.encounter.board import Board, Status
from quintain.encounter.chronicle import Chronicle
from quintain.encounter.log import Event
from quintain.encounter.questions import WantedChoice
from quintain.encounter.record import Record, Step
from quintain.encounter.rolling import FaceError, WantedRoll
from quintain.engine.cast import SIDES, Cast, Terms
from quintain.engine.fighters import prepare
from quintain.engine.machine import machine_for
from quintain.engine.stepper import Stepper
from quintain.errors import QuintainError, listed
from quintain.language.layout import Mode
from quintain.language.program import Choose, End, Roll, Signal
from quintain.packs.game import Game

_ENDINGS = ("Side A wins.", "Side B wins.", "The fight is a draw.")
ROLLERS = {
    "ask": "Every die is rolled at the table.",
    "auto": "The program rolls every die.",
    "monsters": "The program rolls for side B.",
}


class Position:
    """The fight at its start, with a seat kept for each fighter that the record's log adds later.

    `wanted` is what it waits for; once that is None, `winner` is a side, or 2 for a draw.
    """

    def __init__(self, game: Game, record: Record) -> None:
        cast = _cast(game, record)
        reads = frozenset((choice, name) for choice, names in game.rules.readable.items() for name in names)
        # An edit may give anyone a sidearm.
        shape = cast.shape(Mode.TABLE, narrated=True)._replace(swaps=True, reads=reads)
        self.stepper = Stepper(machine_for(game.rules, shape), cast)
        self.board = Board(self.stepper)
        self.chronicle = Chronicle(self.board)
        self.seated = len(record.a) + len(record.b)
        self.dice = record.dice
        self.self_playing = {seat for seat in range(self.seated) if SIDES[cast.sides[seat]] in record.auto}
        self.wanted: WantedRoll | WantedChoice | None = None
        self.winner: int | None = None
        self.faces: list[int] = []  # of a roll that needs more
        self._before_choice: tuple[int, list[int]] | None = None
        program = self.stepper.machine.program
        self._variables = slice(program.layout.size, program.registers)
        self._run_on()

    def statuses(self) -> tuple[Status, ...]:
        active = self.board.active if self.wanted else None
        return tuple(self.board.status(seat, seat == active, seat in self.self_playing) for seat in range(self.seated))

    def take(self, step: Step) -> None:
        """After an error, the position is not to be used."""
        match step:
            case steps.Rolling():
                self._roll(step)
            case steps.Choosing() | steps.Targeting():
                self._choose(step)
            case steps.PassingDice():
                self.dice = step.dice
                self.chronicle.add(Event("edit", ROLLERS[step.dice]))
            case steps.HandingOver():
                seats = set(map(self._seat, step.fighters))
                self.self_playing = self.self_playing | seats if step.on else self.self_playing - seats
                names = listed(self.board.names[seat] for seat in step.fighters)
                how = "automatic" if step.on else "asked"
                self.chronicle.add(Event("edit", f"Choices are now {how} for {names}."))
            case _:
                for line in self._edit(step):
                    self.chronicle.add(Event("edit", line))
                self.chronicle.pass_over_changes()
                self._go_on_after_edit()

    def _seat(self, seat: int) -> int:
        if seat >= self.seated:
            raise QuintainError(f"The fight has no fighter number {seat}.")
        return seat

    def _roll(self, step: steps.Rolling) -> None:
        wanted = self.wanted
        if not isinstance(wanted, WantedRoll):
            raise QuintainError("No roll is wanted here.")
        if step.total is not None and step.faces:
            raise QuintainError("A roll has either faces or a total.")
        faces = [*self.faces, *step.faces]
        try:
            value, event = wanted.given(faces) if step.total is None else wanted.totalling(step.total)
        except FaceError as error:
            if error.face is not None:
                raise QuintainError(f"{error} {wanted.advice()}") from None
            self.faces = faces
            return
        if step.total is None and len(faces) > len(event.faces):
            needed = len(event.faces) - len(self.faces)
            raise QuintainError(f"That is {len(step.faces)} faces, and this roll needs only {needed}.")
        # The engine's own rolls settle ties and pick foes, and the log tells what came of them.
        if not wanted.is_the_engines:
            self.chronicle.add(event)
        self._answer(value)

    def _choose(self, step: steps.Choosing | steps.Targeting) -> None:
        wanted = self.wanted
        is_target = isinstance(step, steps.Targeting)
        choice = "target" if isinstance(step, steps.Targeting) else step.choice
        if not isinstance(wanted, WantedChoice) or (wanted.name, wanted.is_target) != (choice, is_target):
            raise QuintainError(f'The choice "{choice}" does not come up here.')
        option = self.board.names[self._seat(step.fighter)] if isinstance(step, steps.Targeting) else step.option
        values = {name: value for value, name in wanted.options.items()}
        value = step.fighter if isinstance(step, steps.Targeting) else values.get(option)
        if value is None or value not in wanted.options:
            raise QuintainError(f'"{option}" is not open for {choice} here.')
        self.chronicle.was_asked = not (step.automatic or is_target)
        self._answer(value)

    def _edit(self, step: steps.Edit) -> list[str]:
        board = self.board
        match step:
            case steps.Setting():
                return [edits.set_values(board, self._seat(step.fighter), step.words)]
            case steps.Removing():
                return [edits.remove(board, self._seat(step.fighter))]
            case steps.Moving(fighter=int(seat)):
                foe = None if step.foe is None else self._seat(step.foe)
                return [edits.move(board, self._seat(seat), step.distance, foe)]
            case steps.Moving():
                return [edits.move_sides(board, step.distance)]
        allies = {seat for seat in range(self.seated) if SIDES[board.sides[seat]] == step.side}
        newcomers = range(self.seated, self.seated + len(step.descriptions))
        self.self_playing |= set(newcomers) if allies <= self.self_playing else set()
        self.seated = newcomers.stop
        return [edits.bring_in(board, seat) for seat in newcomers]

    def _go_on_after_edit(self) -> None:
        board, stepper = self.board, self.stepper
        were_standing = [*board.standing(0), *board.standing(1)]
        winner = board.take_stock()
        for seat in were_standing:
            if board["_fallen", seat] and not board["_absent", seat]:
                self.chronicle.add(Event("event", f"{board.names[seat]} falls."))
        if winner is not None:
            self._end(winner)
            return
        if isinstance(stepper.pause.step, End) or (board.active is not None and board["_fallen", board.active]):
            self.faces, self._before_choice = [], None
            stepper.run_from(0)
        elif self._before_choice and isinstance(stepper.pause.step, Choose):
            at, stepper.memory[self._variables] = self._before_choice
            stepper.run_from(at)
        self._run_on()

    def _answer(self, value: int) -> None:
        self.faces, self._before_choice = [], None
        self.stepper.answer(value)
        self._run_on()

    def _run_on(self) -> None:
        """Goes past every pause that has only one answer."""
        stepper, board = self.stepper, self.board
        while True:
            self.chronicle.take_notes()
            value = 0
            match stepper.pause.step:
                case Signal("turn"):
                    self.chronicle.begin_turn(stepper.inputs[0])
                case Signal("choice"):
                    self._before_choice = stepper.pause.resume, stepper.memory[self._variables]
                case Roll():
                    self.wanted = WantedRoll(stepper, board.names)
                    if self.wanted.pools:
                        break
                    value, _ = self.wanted.given(())
                case Choose():
                    self.wanted = WantedChoice(board)
                    if len(self.wanted.options) > 1:
                        break
                    (value,) = self.wanted.options
                case End():
                    self._end(stepper.inputs[0])
                    return
            stepper.answer(value)
        self.winner = None
        self.chronicle.tell_changes()
        if isinstance(self.wanted, WantedRoll) or self.wanted.chooser != board.active:
            self.chronicle.release()

    def _end(self, winner: int) -> None:
        self.chronicle.tell_changes()
        if winner != self.winner:
            self.chronicle.add(Event("end", _ENDINGS[winner]))
        self.wanted, self.winner = None, winner


def _cast(game: Game, record: Record) -> Cast:
    seats = [(0, text) for text in record.a] + [(1, text) for text in record.b]
    present = len(seats)
    for step in record.log:
        if isinstance(step, steps.Adding):
            seats += [(SIDES.index(step.side), text) for text in step.descriptions]
    return Cast(
        game,
        [prepare(game, text) for _, text in seats],
        [side for side, _ in seats],
        Terms(record.distance, record.first, record.rounds, record.frontage),
        deciding=range(len(seats)),
        absent=range(present, len(seats)),
    )
