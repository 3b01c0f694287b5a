"""What happened, in the game's own words."""

from dataclasses import dataclass
from typing import Literal

from quintain.engine.narration import Narrator
from quintain.language.tree import Topic


@dataclass(frozen=True)
class Event:
    """One line of a log. A `roll` has the `faces` that were rolled, in the order in which they were asked for."""

    kind: Literal["roll", "choice", "event", "trait", "turn", "edit", "end"]
    text: str
    faces: tuple[int, ...] = ()


def told(notes: list[tuple[Topic, tuple[int, ...]]], narrator: Narrator) -> list[Event]:
    """The notes that say something to a reader. Tallies do not."""
    events = []
    for topic, values in notes:
        if topic.kind == "say":
            events.append(Event("event", narrator.sentence(topic, values)))
        elif topic.kind == "chose":
            events.append(Event("choice", narrator.choice(topic, values)))
        elif topic.kind == "fired":
            events.append(Event("trait", narrator.firing(topic, values)))
    return events
