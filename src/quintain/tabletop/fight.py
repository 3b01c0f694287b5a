"""Where a fight stands after the steps of a log. It rolls nothing, so the same log gives the same fight."""

from random import Random

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import AskChoice, EmitSignal, EndRun, RollDice
from quintain.errors import QuintainError, listed
from quintain.packs.game import Game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.options import SIDES, FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.tabletop import edits
from quintain.tabletop.changes import Snapshot
from quintain.tabletop.log import LogBuilder, LogEvent
from quintain.tabletop.questions import PendingChoice
from quintain.tabletop.record import (
    AddStep,
    AutoStep,
    ChoiceStep,
    DistanceStep,
    EditStep,
    FightRecord,
    FightStep,
    RemoveStep,
    RollerStep,
    RollStep,
    SetStep,
    TargetStep,
)
from quintain.tabletop.rolls import FaceError, PendingRoll
from quintain.tabletop.status import FighterStatus, statuses

_ENDINGS = ("Side A wins.", "Side B wins.", "The fight is a draw.")
ROLLERS = {
    "ask": "Every die is rolled at the table.",
    "auto": "The program rolls every die.",
    "monsters": "The program rolls for side B.",
}


class TableFight:
    """The fight at its start, with a seat kept for each fighter that the record's log adds later.

    `pending` is what it waits for; once that is None, `winner` is a side, or 2 for a draw.
    """

    def __init__(self, game: Game, record: FightRecord) -> None:
        scenario = _scenario(game, record)
        reads = frozenset((choice, name) for choice, names in game.rules.readings.items() for name in names)
        # An edit may give anyone a sidearm.
        compile_options = scenario.compile_options(RunMode.TABLE, narrated=True)._replace(swaps=True, reads=reads)
        self.state = FightState(interpreter_for(game.rules, compile_options), scenario)
        self.log_builder = LogBuilder(self.state)
        self.seated = len(record.a) + len(record.b)
        self.dice = record.dice
        self.self_playing = {seat for seat in range(self.seated) if SIDES[scenario.sides[seat]] in record.auto}
        self.pending: PendingRoll | PendingChoice | None = None
        self.winner: int | None = None
        self.faces: list[int] = []  # of a roll that needs more
        self._before_choice: FightState | None = None
        self._run_to_question()

    def statuses(self) -> tuple[FighterStatus, ...]:
        active = self.state.active if self.pending else None
        return tuple(statuses(self.state, self.seated, active, self.self_playing))

    def take(self, step: FightStep) -> None:
        """Applies one step of the log. After an error, the position is not to be used."""
        match step:
            case RollStep():
                self._roll(step)
            case ChoiceStep() | TargetStep():
                self._choose(step)
            case RollerStep():
                self.dice = step.dice
                self.log_builder.add(LogEvent("edit", ROLLERS[step.dice]))
            case AutoStep():
                seats = set(map(self._seat, step.fighters))
                self.self_playing = self.self_playing | seats if step.on else self.self_playing - seats
                names = listed(self.state.names[seat] for seat in step.fighters)
                how = "automatic" if step.on else "asked"
                self.log_builder.add(LogEvent("edit", f"Choices are now {how} for {names}."))
            case _:
                for line in self._edit(step):
                    self.log_builder.add(LogEvent("edit", line))
                self.log_builder.skip_changes()
                self._resume_after_edit()

    def _seat(self, seat: int) -> int:
        if seat >= self.seated:
            raise QuintainError(f"The fight has no fighter number {seat}.")
        return seat

    def _roll(self, step: RollStep) -> None:
        pending = self.pending
        if not isinstance(pending, PendingRoll):
            raise QuintainError("No roll is wanted here.")
        if step.total is not None and step.faces:
            raise QuintainError("A roll has either faces or a total.")
        faces = [*self.faces, *step.faces]
        try:
            value, event = pending.with_faces(faces) if step.total is None else pending.with_total(step.total)
        except FaceError as error:
            if error.face is not None:
                raise QuintainError(f"{error} {pending.advice()}") from None
            self.faces = faces
            return
        if step.total is None and len(faces) > len(event.faces):
            needed = len(event.faces) - len(self.faces)
            raise QuintainError(f"That is {len(step.faces)} faces, and this roll needs only {needed}.")
        # The engine's own rolls settle ties and pick foes, and the log tells what came of them.
        if not pending.is_internal:
            self.log_builder.add(event)
        self._answer(value)

    def _choose(self, step: ChoiceStep | TargetStep) -> None:
        pending = self.pending
        is_target = isinstance(step, TargetStep)
        choice = "target" if isinstance(step, TargetStep) else step.choice
        if not isinstance(pending, PendingChoice) or (pending.name, pending.is_target) != (choice, is_target):
            raise QuintainError(f'The choice "{choice}" does not come up here.')
        value: int | None
        if isinstance(step, TargetStep):
            option, value = self.state.names[self._seat(step.fighter)], step.fighter
        else:
            option, value = step.option, {name: value for value, name in pending.options.items()}.get(step.option)
        if value is None or value not in pending.options:
            raise QuintainError(f'"{option}" is not open for {choice} here.')
        self.log_builder.was_asked = not (step.automatic or is_target)
        self._answer(value)

    def _edit(self, step: EditStep) -> list[str]:
        state = self.state
        match step:
            case SetStep():
                return [edits.set_values(state, self._seat(step.fighter), step.words)]
            case RemoveStep():
                return [edits.remove(state, self._seat(step.fighter))]
            case DistanceStep(fighter=int(seat)):
                foe = None if step.foe is None else self._seat(step.foe)
                return [edits.move(state, self._seat(seat), step.distance, foe)]
            case DistanceStep():
                return [edits.move_sides(state, step.distance)]
        allies = {seat for seat in range(self.seated) if SIDES[state.sides[seat]] == step.side}
        newcomers = range(self.seated, self.seated + len(step.descriptions))
        if allies <= self.self_playing:
            self.self_playing |= set(newcomers)
        self.seated = newcomers.stop
        return [edits.bring_in(state, seat) for seat in newcomers]

    def _resume_after_edit(self) -> None:
        state = self.state
        were_standing = [*state.standing(0), *state.standing(1)]
        winner = state.settle()
        for seat in were_standing:
            if state.has_fallen(seat) and not state.is_absent(seat):
                self.log_builder.add(LogEvent("event", f"{state.names[seat]} falls."))
        if winner is not None:
            self._end(winner)
            return
        if isinstance(state.step, EndRun) or (state.active is not None and state.has_fallen(state.active)):
            self.faces, self._before_choice = [], None
            state.run_from(0)
        elif self._before_choice and isinstance(state.step, AskChoice):
            state.rerun_from(self._before_choice)
        self._run_to_question()

    def _answer(self, value: int) -> None:
        self.faces, self._before_choice = [], None
        self.state.apply(value)
        self._run_to_question()

    def _run_to_question(self) -> None:
        """Goes past every pause that has only one answer."""
        state = self.state
        while True:
            self.log_builder.take_messages()
            value = 0
            match state.step:
                case EmitSignal("turn"):
                    self.log_builder.begin_turn(state.operands[0])
                case EmitSignal("choice"):
                    self._before_choice = state.copy()
                case RollDice():
                    self.pending = PendingRoll(state)
                    if self.pending.pools:
                        break
                    value, _ = self.pending.with_faces(())
                case AskChoice():
                    self.pending = PendingChoice(state)
                    if len(self.pending.options) > 1:
                        break
                    (value,) = self.pending.options
                case EndRun():
                    self._end(state.operands[0])
                    return
            state.apply(value)
        self.winner = None
        self.log_builder.log_changes()
        if isinstance(self.pending, PendingRoll) or self.pending.chooser != state.active:
            self.log_builder.flush()

    def _end(self, winner: int) -> None:
        self.log_builder.log_changes()
        if winner != self.winner:
            self.log_builder.add(LogEvent("end", _ENDINGS[winner]))
        self.pending, self.winner = None, winner


def _scenario(game: Game, record: FightRecord) -> Scenario:
    seats = [(0, text) for text in record.a] + [(1, text) for text in record.b]
    present = len(seats)
    for step in record.log:
        if isinstance(step, AddStep):
            seats += [(SIDES.index(step.side), text) for text in step.descriptions]
    return Scenario(
        game,
        [make_fighter(game, text) for _, text in seats],
        [side for side, _ in seats],
        FightOptions(record.distance, record.first, record.rounds, record.frontage),
        deciding=range(len(seats)),
        absent=range(present, len(seats)),
    )


def automatic_step(fight: TableFight, seed: int, log: list[FightStep]) -> FightStep | None:
    """The next step, if nobody is to be asked for it."""
    pending, state = fight.pending, fight.state
    if pending is None:
        return None
    seat = pending.roller if isinstance(pending, PendingRoll) else pending.chooser
    is_gone = seat >= 0 and state.has_fallen(seat)
    if isinstance(pending, PendingChoice):
        return choice_step(pending, pending.usual, automatic=True) if is_gone or seat in fight.self_playing else None
    is_monster = fight.dice == "monsters" and seat >= 0 and state.sides[seat] == 1
    if is_gone or is_monster or pending.is_internal or fight.dice == "auto":
        return RollStep(step="roll", faces=random_faces(fight, pending, seed, log), automatic=True)
    return None


def undo_text(step: FightStep, before: TableFight, after: TableFight) -> str:
    """What was taken back, and what that restores."""
    undone = after.log_builder.events[len(before.log_builder.events) :]
    turns = sum(event.kind == "turn" for event in undone)
    also = f", with the {'turn' if turns == 1 else f'{turns} turns'} begun since" if turns else ""
    lines = [f"Taken back{also}: {_step_text(step, before, undone)}"]
    if not isinstance(step, AddStep):
        lines += map(str, Snapshot(before.state).since(Snapshot(after.state)))
    return "\n".join(lines)


def _step_text(step: FightStep, before: TableFight, undone: list[LogEvent]) -> str:
    pending, names = before.pending, before.state.names
    match step:
        case RollStep():
            return f"{pending}: {', '.join(map(str, step.faces)) or f'{step.total} in all'}."
        case ChoiceStep() | TargetStep():
            assert isinstance(pending, PendingChoice)
            option = step.option if isinstance(step, ChoiceStep) else names[step.fighter]
            return f"{names[pending.chooser]} takes {pending.name}={option}."
        case SetStep():
            return f"set {names[step.fighter]} {step.words}."
        case AddStep():
            return f"the adding of {listed(step.descriptions)} to side {step.side.upper()}."
    return next(event.text for event in undone if event.kind == "edit")


def random_faces(fight: TableFight, pending: PendingRoll, seed: int, log: list[FightStep]) -> list[int]:
    """The faces that a roll still needs. The seed and the log's length fix them, so no crash or undo rerolls."""
    _, event = pending.with_random_faces(Random(f"{seed} {len(log)}"), fight.faces)
    return list(event.faces[len(fight.faces) :])


def choice_step(pending: PendingChoice, value: int, automatic: bool) -> FightStep:
    if pending.is_target:
        return TargetStep(step="target", fighter=value, automatic=automatic)
    return ChoiceStep(step="choice", choice=pending.name, option=pending.options[value], automatic=automatic)
