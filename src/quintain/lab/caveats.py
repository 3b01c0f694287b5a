"""What a reader of a result should be warned of. The lab finds the facts, and `report.caveats` puts them in words."""

from typing import Any, Literal, NamedTuple

CaveatKind = Literal[
    "no weapon",
    "cannot win",
    "stalls",
    "idle pin",
    "idle trait",
    "wasted reach",
    "harmless side",
    "not rated",
    "no legal body",
    "too few to survey",
    "claims need duels",
    "claims need samples",
    "duels not wanted",
    "no turns",
    "breaks a claim",
    "uses ratings",
    "only some rated",
    "met only here",
    "not surveyed",
    "no situations",
    "other situations",
    "uses samples",
    "unsettled change",
    "unsettled claims",
    "not proved",
    "not exhaustive",
]


class Caveat(NamedTuple):
    """The kind of a warning, and the names and numbers that it is about."""

    kind: CaveatKind
    values: tuple[Any, ...] = ()
