"""How a fight is set up, and how hard it is played. It loads little else, so the command line can show defaults."""

from collections.abc import Collection
from typing import Literal, NamedTuple, get_args

from quintain.errors import one_of

Side = Literal["a", "b"]

SIDES: tuple[Side, Side] = ("a", "b")

Effort = Literal["quick", "normal", "thorough"]

Play = Literal["usual", "smart", "best", "strong"]


class FightOptions(NamedTuple):
    """How the sides meet. `first` is "a" or "b" if that side leads every round."""

    distance: int = 1
    first: Side | None = None
    rounds: int = 100
    frontage: int = 3
    attacks: int = 1


USUAL = FightOptions()


def leading_side(typed: str | None) -> Side | None:
    return one_of("The side that goes first", typed, SIDES) if typed else None


def effort_named(typed: str) -> Effort:
    efforts: tuple[Effort, ...] = get_args(Effort)
    return one_of("The effort", typed, efforts)


def play_named(typed: str, plays: Collection[Play] = get_args(Play)) -> Play:
    return one_of("The play", typed, plays)
