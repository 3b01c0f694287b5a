"""The steps of a day, as people type them: a rest, or foes with | between their groups."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from quintain import limits
from quintain.compiler.ir.layout import DayStepKind
from quintain.errors import QuintainError, did_you_mean, within
from quintain.packs.game import Game
from quintain.packs.rosters import read_party
from quintain.packs.spelling import name_key

# A step: text, or for a fight also a list of its groups.
StepText = str | Iterable[str]

_RESTS: dict[str, DayStepKind] = {"short": "short rest", "long": "long rest"}
_REST = re.compile(r"(?:a\s+)?(short|long)[\s_-]*rest\.?", re.IGNORECASE)
_HALF_SAID = ("rest", "a rest", "short", "long")


class PlannedStep(NamedTuple):
    """A step as it was asked for. `foes` has a description for each."""

    kind: DayStepKind
    text: str
    foes: tuple[str, ...] = ()


def groups_of(step: StepText) -> list[str]:
    """
    >>> groups_of("2x Cudgel|Prod "), groups_of(["Prod", "Hurler | Goad"])
    (['2x Cudgel', 'Prod'], ['Prod', 'Hurler', 'Goad'])
    """
    return [group.strip() for text in ([step] if isinstance(step, str) else step) for group in text.split("|")]


def read_steps(given: str | Iterable[StepText], game: Game) -> list[PlannedStep]:
    typed = [groups_of(step) for step in ([given] if isinstance(given, str) else given)]
    within("The number of steps in a day", len(typed), 0, limits.DAY_STEPS)
    steps = []
    for number, groups in enumerate(typed, start=1):
        with in_step(number):
            steps.append(_step(groups, game))
    if not any(step.foes for step in steps):
        raise QuintainError('A day needs a fight. Add a step of foes, such as "3x FOE | OTHER FOE".')
    return steps


@contextmanager
def in_step(number: int, text: str = "") -> Iterator[None]:
    """Says which step an error is about, and whether its `text` looks like a rest that is misspelt."""
    try:
        yield
    except QuintainError as error:
        is_rest = re.search(r"\brest\b|^(short|long)\b", text, re.IGNORECASE) and did_you_mean(text, _RESTS.values())
        message = f'"{text}" is neither a rest nor a fighter.{is_rest}' if is_rest else error.message
        raise type(error)(f"In step {number}: {message}", error.place) from None


def _step(groups: list[str], game: Game) -> PlannedStep:
    text = " | ".join(groups)
    if not any(groups):
        raise QuintainError('There is nothing. A step is "short rest", "long rest", or foes.')
    if not all(groups):
        raise QuintainError(f'"{text.strip()}" has an empty group. Put a description on each side of every |.')
    for group in groups:
        if rest := _REST.fullmatch(group):
            if len(groups) > 1:
                raise QuintainError(f'A rest is a step of its own, so take "{group}" out of "{text}".')
            kind = _RESTS[rest[1].casefold()]
            return PlannedStep(kind, kind)
        if group.casefold() in _HALF_SAID and name_key(group) not in (*game.fighters, *game.gear):
            raise QuintainError(f'"{group}" is not clear. Write "short rest" or "long rest", in quotes.')
    return PlannedStep("fight", text, tuple(read_party(groups, game)))
