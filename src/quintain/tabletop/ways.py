"""Falling and getting up by a game master's word, and which of the game's own rules follow from a change."""

from typing import NamedTuple

from quintain.packs.game import Game
from quintain.runtime.state import FightState

STANDING = "standing"
_HOOKS_BY_ENTRY = {"_after_hurt": "at_zero", "_after_heal": "on_heal", "_after_fall": "on_fall"}


class RuleCall(NamedTuple):
    """A function of the library that is to run, and that may ask for dice and choices."""

    entry: str
    arguments: tuple[int, ...] = ()


def check_hooks(game: Game) -> None:
    """A hook that only an edit reaches may change state that no other rule does, which the fight must have room for."""
    for entry, hook in _HOOKS_BY_ENTRY.items():
        if game.rules.replaces(hook):
            game.rules.entry(entry)


def set_way(state: FightState, seat: int, way: str) -> None:
    """Where health alone decides who stands, it is made to agree."""
    vocabulary = state.program.vocabulary
    if way == STANDING:
        state.call("_get_up", seat)
        return
    state.call("_set_way", seat, vocabulary.words.number(way))
    if way in ("down", "dead") and not state.program.has_own_falls:
        for column in (vocabulary.health, *vocabulary.columns_of(vocabulary.health)):
            state[column, seat] = 0


def follow_health(state: FightState, seat: int, before: int, change: int) -> list[RuleCall]:
    """The rules that follow a `change` of health, as it was asked for, in a game that has its own for falling."""
    if not state.program.has_own_falls or state.way_fallen(seat) not in ("", "down"):
        return []
    now = state[state.game.spec.health, seat]
    if change < 0 and now <= 0:
        return [RuleCall("_after_hurt", (seat, max(0, -change - max(0, before))))]
    if change > 0 and state.game.rules.replaces("on_heal"):
        return [RuleCall("_after_heal", (seat, change))]
    if before <= 0 < now and state.way_fallen(seat) == "down":
        set_way(state, seat, STANDING)
    return []


def way_text(name: str, before: str, after: str) -> str:
    """The words in which the library tells of a fall.

    >>> way_text("Ann", "", "down"), way_text("Ann", "down", "dead"), way_text("Ann", "fled", "")
    ('Ann falls.', 'Ann is dead.', 'Ann comes back.')
    """
    rises = "comes back" if before == "fled" else "gets up"
    verb = {"": rises, "down": "falls", "fled": "flees"}.get(after, f"is {after}")
    return f"{name} {verb}."
