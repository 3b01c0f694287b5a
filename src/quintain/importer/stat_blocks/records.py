"""What was made of a file of stat blocks."""

from dataclasses import dataclass
from typing import Literal

LineStatus = Literal["understood", "no effect", "partly understood", "not understood", "outside"]


@dataclass(frozen=True)
class ReadPassage:
    """Lines `line` to `last_line` of the file. `cells` are those that it fills, as "ROW.COLUMN"; `unread`, the rest."""

    line: int
    last_line: int
    text: str
    status: LineStatus
    cells: dict[str, str]
    unread: str = ""


@dataclass(frozen=True)
class ReadCreature:
    """One stat block. `warning` is what stays on the creature, and `replaces` whether its game had one of that name."""

    name: str
    passages: tuple[ReadPassage, ...]
    warning: str
    replaces: bool


@dataclass(frozen=True)
class ReadStatBlocks:
    """Every line of the file that has words is in a passage: of a creature, or `outside` them all."""

    creatures: tuple[ReadCreature, ...]
    outside: tuple[ReadPassage, ...]
    encoding: str  # if it is a guess
