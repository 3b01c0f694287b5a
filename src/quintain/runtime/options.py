"""The sides of a fight, and how they meet. It loads nothing else, so the command line can show its defaults."""

from typing import Literal, NamedTuple

from quintain.arguments import one_of

Side = Literal["a", "b"]

SIDES: tuple[Side, Side] = ("a", "b")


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
