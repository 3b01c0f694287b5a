"""The steps of a log that nobody is asked for, and how any step is told when it is taken back."""

from random import Random

from quintain.errors import listed
from quintain.tabletop.changes import Snapshot
from quintain.tabletop.fight import TableFight
from quintain.tabletop.log import Face, LogEvent
from quintain.tabletop.questions import PendingChoice
from quintain.tabletop.record import (
    AddStep,
    ChoiceStep,
    FightStep,
    NextStep,
    RestStep,
    RollStep,
    SetStep,
    TargetStep,
)
from quintain.tabletop.rolls import PendingRoll
from quintain.tabletop.setting import with_names
from quintain.tabletop.ways import STANDING


def automatic_step(fight: TableFight, seed: int, log: list[FightStep]) -> FightStep | None:
    """The next step, if nobody is to be asked for it."""
    pending, state = fight.pending, fight.state
    if pending is None:
        return None
    seat = pending.roller if isinstance(pending, PendingRoll) else pending.chooser
    # Where no rule is for the fallen, what they are asked is only the end of something that was under way.
    is_gone = seat >= 0 and state.has_fallen(seat) and (state.is_absent(seat) or not state.has_rules_for_the_fallen)
    if isinstance(pending, PendingChoice):
        if not (is_gone or seat in fight.self_playing):
            return None
        is_strong = fight.play == "strong" and fight.is_fighting and not is_gone
        return choice_step(pending, fight.strong_player.answer(state) if is_strong else pending.usual, automatic=True)
    is_monster = fight.dice == "monsters" and seat >= 0 and state.sides[seat] == 1
    if (is_gone and not pending.is_a_sides) or is_monster or pending.is_internal or fight.dice == "auto":
        return RollStep(step="roll", faces=random_faces(fight, pending, seed, log), automatic=True)
    return None


def random_faces(fight: TableFight, pending: PendingRoll, seed: int, log: list[FightStep]) -> list[Face]:
    """The faces that a roll still needs. The seed and the log's length fix them, so no crash or undo rerolls."""
    _, event = pending.with_random_faces(Random(f"{seed} {len(log)}"), fight.faces)
    return list(event.faces[len(fight.faces) :])


def choice_step(pending: PendingChoice, value: int, automatic: bool) -> FightStep:
    if pending.is_among_fighters:
        return TargetStep(step="target", choice=pending.name, fighter=value, automatic=automatic)
    return ChoiceStep(step="choice", choice=pending.name, option=pending.options[value], automatic=automatic)


def undo_text(step: FightStep, before: TableFight, after: TableFight) -> str:
    """What was taken back, and what that restores."""
    undone = after.log_builder.events[len(before.log_builder.events) :]
    turns = sum(event.kind == "turn" for event in undone)
    also = f", with the {'turn' if turns == 1 else f'{turns} turns'} begun since" if turns else ""
    lines = [f"Taken back{also}: {_step_text(step, before, after, undone)}"]
    if not isinstance(step, AddStep | NextStep):
        restored, later = Snapshot(before.state), Snapshot(after.state)
        lines += map(str, restored.since(later, with_draws=True))
        for name, way, later_way in zip(before.state.names, restored.ways, later.ways, strict=True):
            if way != later_way and "absent" not in (way, later_way):
                lines.append(f"{name} is {way or STANDING} again.")
    return "\n".join(lines)


def redo_text(step: FightStep, before: TableFight, after: TableFight) -> str:
    done = after.log_builder.events[len(before.log_builder.events) :]
    return f"Done again: {_step_text(step, before, after, done)}"


def _step_text(step: FightStep, before: TableFight, after: TableFight, undone: list[LogEvent]) -> str:
    pending, names = before.pending, before.state.names
    match step:
        case RollStep():
            return f"{pending}: {', '.join(map(str, step.faces)) or f'{step.total} in all'}."
        case ChoiceStep() | TargetStep():
            assert isinstance(pending, PendingChoice)
            option = step.option if isinstance(step, ChoiceStep) else names[step.fighter]
            return f"{names[pending.chooser]} takes {pending.name}={option}."
        case SetStep(fighter=who):
            whom = names[who] if isinstance(who, int) else who if who == "fight" else f"side {who}"
            return f"set {whom} {with_names(step.words, names)}."
        case AddStep():
            return f"the adding of {listed(step.descriptions)} to side {step.side.upper()}."
        case RestStep():
            return f"the {step.length} rest."
        case NextStep():
            foes = after.state.names[before.seated : after.seated]
            return f"the next fight, against {listed(foes)}."
    return next(event.text for event in undone if event.kind == "edit")
