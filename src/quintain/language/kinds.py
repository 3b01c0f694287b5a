"""The kinds of value that rules can hold. Every one is a single integer when a program runs."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    """Each value is how a message names the kind."""

    NUMBER = "a number"
    YES_NO = "a yes or no"
    WORD = "a word"
    WORDS = "a list of words"
    DICE = "dice"
    FACES = "a list of rolled dice"
    FIGHTER = "a fighter"
    ROW = "a row"
    ROWS = "a list of rows"
    NOTHING = "nothing"


@dataclass(frozen=True, slots=True)
class Type:
    """A kind, with the words that the value can be, or the table that its row comes from."""

    kind: Kind
    options: tuple[str, ...] = ()
    table: str = ""

    def __str__(self) -> str:
        return f"{self.kind.value} of {self.table}" if self.table else self.kind.value


NUMBER = Type(Kind.NUMBER)
YES_NO = Type(Kind.YES_NO)
DICE = Type(Kind.DICE)
FACES = Type(Kind.FACES)
FIGHTER = Type(Kind.FIGHTER)
NOTHING = Type(Kind.NOTHING)


def word_type(*options: str) -> Type:
    return Type(Kind.WORD, options)


def either(one: Type, other: Type) -> Type | None:
    """The type that holds both, if there is one.

    >>> either(word_type("left"), word_type("right")).options
    ('left', 'right')
    """
    if one == other:
        return one
    if {one.kind, other.kind} == {Kind.NUMBER, Kind.YES_NO}:
        return NUMBER
    if one.kind is other.kind is Kind.WORD:
        return word_type(*dict.fromkeys(one.options + other.options))
    return None
