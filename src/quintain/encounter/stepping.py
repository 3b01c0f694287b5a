"""Steps for the log: those that the program takes by itself, and any step in words."""

from random import Random

from quintain.encounter import record as steps
from quintain.encounter.changes import Snapshot
from quintain.encounter.log import Event
from quintain.encounter.position import Position
from quintain.encounter.questions import WantedChoice
from quintain.encounter.record import Step
from quintain.encounter.rolling import WantedRoll
from quintain.errors import listed


def automatic_step(position: Position, seed: int, log: list[Step]) -> Step | None:
    """The next step, if nobody is to be asked for it."""
    wanted, board = position.wanted, position.board
    if wanted is None:
        return None
    seat = wanted.roller if isinstance(wanted, WantedRoll) else wanted.chooser
    is_gone = seat >= 0 and board["_fallen", seat]
    if isinstance(wanted, WantedChoice):
        return choosing(wanted, wanted.usual, automatic=True) if is_gone or seat in position.self_playing else None
    is_monster = position.dice == "monsters" and seat >= 0 and board.sides[seat] == 1
    if is_gone or is_monster or wanted.is_the_engines or position.dice == "auto":
        return steps.Rolling(step="roll", faces=random_faces(position, wanted, seed, log), automatic=True)
    return None


def undo_text(step: Step, before: Position, after: Position) -> str:
    """What was taken back, and what that restores."""
    undone = after.chronicle.events[len(before.chronicle.events) :]
    turns = sum(event.kind == "turn" for event in undone)
    also = f", with the {'turn' if turns == 1 else f'{turns} turns'} begun since" if turns else ""
    lines = [f"Taken back{also}: {_step_text(step, before, undone)}"]
    if not isinstance(step, steps.Adding):
        lines += map(str, Snapshot(before.stepper).since(Snapshot(after.stepper)))
    return "\n".join(lines)


def _step_text(step: Step, before: Position, undone: list[Event]) -> str:
    wanted, names = before.wanted, before.board.names
    match step:
        case steps.Rolling():
            return f"{wanted}: {', '.join(map(str, step.faces)) or f'{step.total} in all'}."
        case steps.Choosing() | steps.Targeting():
            assert isinstance(wanted, WantedChoice)
            option = step.option if isinstance(step, steps.Choosing) else names[step.fighter]
            return f"{names[wanted.chooser]} takes {wanted.name}={option}."
        case steps.Setting():
            return f"set {names[step.fighter]} {step.words}."
        case steps.Adding():
            return f"the adding of {listed(step.descriptions)} to side {step.side.upper()}."
    return next(event.text for event in undone if event.kind == "edit")


def random_faces(position: Position, wanted: WantedRoll, seed: int, log: list[Step]) -> list[int]:
    """They depend on the seed and the length of the log, so neither a crash nor an undo rolls them anew."""
    _, event = wanted.by_chance(Random(f"{seed} {len(log)}"), position.faces)
    return list(event.faces[len(position.faces) :])


def choosing(wanted: WantedChoice, value: int, automatic: bool) -> Step:
    if wanted.is_target:
        return steps.Targeting(step="target", fighter=value, automatic=automatic)
    return steps.Choosing(step="choice", choice=wanted.name, option=wanted.options[value], automatic=automatic)
