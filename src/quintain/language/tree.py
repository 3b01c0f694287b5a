"""The checked tree: rules with every name resolved and every shorthand written out."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from quintain.errors import Place
from quintain.language.kinds import NOTHING, Type

TopicKind = Literal["tally", "say", "refusal", "fault", "limit", "fired", "pin", "chose"]


class Topic(NamedTuple):
    """What a note from a running program is about. `parts` is its wording, with a type where each value goes."""

    kind: TopicKind
    name: str = ""
    parts: tuple[str | Type, ...] = ()
    place: Place | None = None

    @property
    def is_from_pack(self) -> bool:
        """A pack's files are always named with their folder, and the engine's own rules never are."""
        return self.place is not None and "/" in self.place.file


@dataclass(slots=True)
class Value:
    type: Type


@dataclass(slots=True)
class Constant(Value):
    number: int


@dataclass(slots=True)
class Local(Value):
    name: str


@dataclass(slots=True)
class Setting(Value):
    """Something fixed when a program is made, such as a ruling or the number of fighters."""

    name: str


@dataclass(slots=True)
class Operation(Value):
    """`place` is given where the operation can fail."""

    name: str
    operands: tuple[Value, ...]
    place: Place | None = None
    pure: bool = field(init=False)

    def __post_init__(self) -> None:
        self.pure = all(map(is_pure, self.operands))


@dataclass(slots=True)
class Cell(Value):
    """A value on the sheet: in a row of `table`, or in a fighter's record if there is no table."""

    table: str
    offset: int
    owner: Value


@dataclass(slots=True)
class Stored(Value):
    """One entry of a region of the state. A fighter's field that no rule changes is read from the sheet."""

    region: str
    index: Value


@dataclass(slots=True)
class Bind(Value):
    """Works out a value once, and keeps it under a name for the rest of the expression."""

    name: str
    value: Value


@dataclass(slots=True)
class Call(Value):
    function: Function
    arguments: tuple[Value, ...]


@dataclass(slots=True)
class Roll(Value):
    dice: Value
    handling: tuple[Value, ...]
    roller: Value
    label: str
    place: Place


@dataclass(slots=True)
class Choose(Value):
    """The options are named ones with the test that opens each, or else the numbers of `span`, ends included."""

    choice: str
    chooser: Value
    options: tuple[tuple[int, Value], ...]
    span: tuple[Value, Value] | None
    usual: Value | None
    reads: dict[str, Value]
    place: Place


@dataclass(slots=True)
class AskTarget(Value):
    """Asks at the table which fighter to attack, among those marked in the region `_open`."""

    chooser: Value
    usual: Value


def is_pure(value: Value) -> bool:
    """Whether working the value out does nothing else, so that it can be repeated or left out."""
    match value:
        case Operation():
            return value.pure
        case Cell():
            return is_pure(value.owner)
        case Stored():
            return is_pure(value.index)
        case Call():
            return value.function.formula is not None and all(map(is_pure, value.arguments))
    return isinstance(value, Constant | Local | Setting)


class Statement:
    __slots__ = ()


@dataclass(slots=True)
class Assign(Statement):
    name: str
    value: Value


@dataclass(slots=True)
class Store(Statement):
    region: str
    index: Value
    value: Value


@dataclass(slots=True)
class Do(Statement):
    value: Value


@dataclass(slots=True)
class If(Statement):
    test: Value
    then: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)

    def arms(self) -> list[If]:
        """This `if` and each `elif` after it."""
        arms = [self]
        while len(rest := arms[-1].otherwise) == 1 and isinstance(rest[0], If):
            arms.append(rest[0])
        return arms


@dataclass(slots=True)
class Loop(Statement):
    """`over` is the two ends of a range, a function that yields, or nothing, for every fighter.

    `changes` are the variables that the body sets. `place` is given where the number of turns must be checked.
    """

    name: str
    over: tuple[Value, Value] | Call | None
    body: list[Statement]
    changes: Iterable[str] = ()
    place: Place | None = None


@dataclass(slots=True)
class Yield(Statement):
    value: Value


@dataclass(slots=True)
class Return(Statement):
    """Leaves this function, or the one named, if a call of it is under way."""

    value: Value | None
    function: str = ""


@dataclass(slots=True)
class Break(Statement):
    whole_loop: bool


@dataclass(slots=True)
class Tell(Statement):
    """A note to whoever runs the program. A refusal ends the run."""

    topic: Topic
    values: tuple[Value, ...] = ()


@dataclass(slots=True)
class Signal(Statement):
    name: Literal["_signal_hurt", "_signal_round", "_signal_turn", "_signal_end"]
    values: tuple[Value, ...]


@dataclass(eq=False)
class Function:
    """A function, checked for one list of argument types."""

    name: str
    parameters: tuple[str, ...]
    depth: int = 0
    body: list[Statement] = field(default_factory=list)
    result: Type = NOTHING
    yields: bool = False
    assignments: dict[str, int] = field(default_factory=dict)  # how many places set each variable
    reads: set[str] = field(default_factory=set)  # the fighters' fields that it names, or that its calls do
    formula: Value | None = None  # the result, if the body is only one pure return
    checked: bool = False
