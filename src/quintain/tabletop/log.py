"""The log of a fight: what the rules say, what changes whatever they say, and the order of turns."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Literal, Self

from quintain.compiler.types import Message, ValueKind
from quintain.records import Unpublished
from quintain.runtime.narration import Narrator
from quintain.runtime.state import FightState
from quintain.tabletop.changes import Snapshot
from quintain.tabletop.ways import way_text

Face = int | str  # a number; or the symbols on a die, or a card
AFTER_THE_FIGHT = "After the fight"


@dataclass(frozen=True)
class LogEvent:
    """One line of a log. A `roll` has the `faces` that were rolled, in the order in which they were asked for.

    A `stage` is the heading of a rest or of a later fight. `by_program` marks a roll that was not made at the table.
    """

    kind: Literal["roll", "choice", "event", "trait", "turn", "edit", "end", "stage"]
    text: str
    faces: tuple[Face, ...] = ()
    by_program: Unpublished[bool] = field(default=False, compare=False)


def log_event(message: Message, values: tuple[int, ...], narrator: Narrator) -> LogEvent | None:
    """The line for a program's message, if it says something to a reader. A tally does not."""
    match message.kind:
        case "say":
            return LogEvent("event", narrator.sentence(message, values))
        case "chose":
            return LogEvent("choice", narrator.choice(message, values))
        case "fired" if narrator.game.spec.traits[narrator.game.rulebook.trait_names[message.name]].announced:
            return LogEvent("trait", narrator.firing(message, values))
    return None


class LogBuilder:
    """Builds the log of a fight from its messages and its changes.

    A line such as "Ann takes stance=low" waits, if nobody was asked for it and it is Ann's own turn. When the rules go
    on to say in their own words what Ann does, it is left out.
    """

    def __init__(self, state: FightState) -> None:
        self.events: list[LogEvent] = []
        self.was_asked = False  # for the choice that is noted next
        self._state = state
        self._waiting: list[LogEvent] = []
        self._order: list[int] = []
        self._seen = Snapshot(state)
        self._ways, self._ways_seen_at = self._seen.ways, 0

    def copy(self, state: FightState) -> Self:
        """One that goes on with that copy of the state."""
        twin = copy(self)
        twin._state, twin.events, twin._waiting = state, list(self.events), list(self._waiting)
        return twin

    def add(self, event: LogEvent) -> None:
        self.flush()
        self.events.append(event)

    def flush(self) -> None:
        self.events += self._waiting
        self._waiting = []

    def take_messages(self) -> None:
        state = self._state
        for message, values in state.take_messages():
            if event := log_event(message, values, state.narrator):
                if message.kind == "say":
                    if message.is_from_pack:
                        self._waiting = []
                    self.add(event)
                elif message.kind == "chose" and not self.was_asked and self._is_routine(message.name, values[0]):
                    self._waiting.append(event)
                else:
                    self.events.append(event)
            self.was_asked = False

    def _is_routine(self, choice: str, seat: int) -> bool:
        state = self._state
        return seat == state.active and state.game.rules.vocabulary.choices[choice].type.kind is ValueKind.WORD

    def log_changes(self) -> None:
        earlier, self._seen = self._seen, Snapshot(self._state)
        for change in self._seen.since(earlier):
            self.add(LogEvent("event", str(change)))
        self._log_rising()

    def _log_rising(self) -> None:
        """The library tells of every fall, but not of those of the party whom a rest or a fight's end brings back."""
        state, told = self._state, {event.text for event in self.events[self._ways_seen_at :]}
        for seat, (was, now) in enumerate(zip(self._ways, self._seen.ways, strict=True)):
            if was not in ("", "absent") and not now and not (was == "fled" and state.sides[seat]):
                name = state.names[seat]
                if not told & {way_text(name, was, now), way_text(name, "down", now)}:
                    self.add(LogEvent("event", way_text(name, was, now)))
        self._ways, self._ways_seen_at = self._seen.ways, len(self.events)

    def skip_changes(self) -> None:
        """Leaves the latest changes out of the log, since an edit has a line of its own."""
        self._seen = Snapshot(self._state)

    def skip_ways(self) -> None:
        self._ways = self._state.ways_fallen()

    def begin_stage(self, heading: str) -> None:
        self._order = []
        self.flush()
        if self.events[-1] == LogEvent("stage", AFTER_THE_FIGHT):  # with nothing under it
            self.events.pop()
        self.add(LogEvent("stage", heading))

    def end_action(self) -> None:
        """A condition that counts down is logged as it was given, before the turn's end or the next turn lowers it."""
        state = self._state
        for name, condition in state.program.vocabulary.conditions.items():
            if condition.has_value or any(left is not None for left in state.rounds_left(name)):
                self.log_changes()
                return

    def begin_turn(self, seat: int) -> None:
        state = self._state
        self.log_changes()
        if (order := state.order) != self._order:
            self._order = order
            self.add(LogEvent("event", order_text(names_in_order(state))))
        self.add(LogEvent("turn", f"Round {state.round}: {state.names[seat]}"))


def order_text(names: Sequence[str]) -> str:
    return f"Order of turns: {', '.join(names)}."


def names_in_order(state: FightState) -> tuple[str, ...]:
    return tuple(state.names[seat] for seat in state.order if state.has_turns(seat))
