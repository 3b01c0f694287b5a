"""The lab's caveats, as the sentences of a result's warnings and notes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from quintain.errors import listed
from quintain.lab.caveats import Caveat
from quintain.packs.cells import shown

_Result = TypeVar("_Result", bound=Any)


def with_warnings(result: _Result) -> _Result:
    """A result that has `caveats`, with those added to its `warnings`."""
    return replace(result, warnings=(*result.warnings, *sentences(result.caveats))) if result.caveats else result


def sentences(caveats: Iterable[Caveat]) -> tuple[str, ...]:
    return tuple(map(_sentence, caveats))


def _sentence(caveat: Caveat) -> str:
    match caveat:
        case Caveat("no weapon", (name,)):
            return f"{name} has no weapon."
        case Caveat("cannot win", (name,)):
            return f"{name} has no weapon, so it cannot win. Add one to its description."
        case Caveat("stalls", (rounds,)):
            return f"Many of these duels stall, and count as draws that last {rounds} rounds (--rounds)."
        case Caveat("idle pin", (name, pin)):
            return f"{name} can never take {pin} in this duel, so that pin does nothing."
        case Caveat("idle trait", (name, trait, start, other_start)):
            return f"From distance {start}, {name}'s {trait} never acts. Try --distance {other_start}."
        case Caveat("wasted reach", (name, usual, start)):
            away = f"{name} usually attacks from {usual} or more away"
            return f"{away}, so starting at distance {start} wastes its reach."
        case Caveat("harmless side", (side, unarmed)):
            why = f" With no weapon: {listed(unarmed)}." if unarmed else ""
            return f"Side {side.upper()} never hurt anyone in these fights.{why}"
        case Caveat("not rated", (name, refusal)):
            return f"{name} is left out. {refusal}"
        case Caveat("no legal body", (noun, body)):
            return f'No {noun} is legal on the body "{body}".'
        case Caveat("claims need duels", claims):
            return f"Claims that need duels are not tested: {listed(claims)}."
        case Caveat("duels not wanted"):
            return "Duels are left out."
        case Caveat("no turns"):
            return "There are no duels, since the rules do not say how a turn goes."
        case Caveat("breaks a claim", (settings, claims)):
            changes = listed(f"{name}={shown(value)}" for name, value in settings.items())
            drops = " ".join(f"--drop {name}" for name in claims)
            return f"With {changes} the goals are met, but a claim that holds now fails. To allow that, add {drops}."
        case Caveat("uses ratings", (play, effort, screening)):
            screened = "" if effort == screening else f" Each change was first screened at --effort {screening}."
            return f"Ratings are those of `rate --play {play} --effort {effort}`.{screened}"
        case Caveat("not proved", (is_met, uses_ratings)):
            why = "by ratings, which are partly sampled" if uses_ratings else "because they pass a limit"
            return f"Every {'smaller ' if is_met else ''}combination was tried, but some were turned down {why}."
        case Caveat("not exhaustive", (effort,)):
            return f"Free fewer things{'' if effort == 'thorough' else ', or raise --effort,'} to try a larger share."
    raise AssertionError(caveat)
