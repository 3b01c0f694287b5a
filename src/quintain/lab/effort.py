"""`--effort`, a fixed amount of work so that results repeat, and `--play`."""

from collections.abc import Collection
from typing import Literal, get_args

from quintain.arguments import one_of

Effort = Literal["quick", "normal", "thorough"]
Play = Literal["usual", "smart", "best"]


def effort_named(typed: str) -> Effort:
    efforts: tuple[Effort, ...] = get_args(Effort)
    return one_of("The effort", typed, efforts)


def play_named(typed: str, plays: Collection[Play] = get_args(Play)) -> Play:
    return one_of("The play", typed, plays)
