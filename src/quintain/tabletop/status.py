"""How each fighter stands, for whoever shows the fight."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from quintain.compiler.types import ValueKind
from quintain.runtime.options import SIDES, Side
from quintain.runtime.state import FightState


@dataclass(frozen=True)
class PoolLevel:
    now: int
    most: int


@dataclass(frozen=True)
class FighterStatus:
    """One fighter. `place` is its point on the line, so any two are the difference of their places apart.

    `distance` is to its nearest foe. `conditions` also has whatever else the rules have changed, such as "aim=2".
    """

    name: str
    side: Side
    state: Literal["standing", "fallen", "removed"]
    weapon: str
    pools: dict[str, PoolLevel]
    conditions: tuple[str, ...]
    place: int
    distance: int | None
    has_turn: bool
    plays_itself: bool


def statuses(
    state: FightState, count: int, active: int | None, self_playing: Collection[int]
) -> Iterator[FighterStatus]:
    """The status of the first `count` fighters, since seats are kept for those who join later."""
    seats = [(seat,) for seat in range(count)]
    places, gaps = state.call_each("_place", seats), state.call_each("gap", seats)
    has_foes = [bool(state.standing(1 - side)) for side in (0, 1)]
    for seat in range(count):
        side, has_fallen = state.sides[seat], state.has_fallen(seat)
        in_hand = "carry" if state.holds_sidearm(seat) else state.program.vocabulary.weapon
        yield FighterStatus(
            state.names[seat],
            SIDES[side],
            "removed" if state.is_absent(seat) else "fallen" if has_fallen else "standing",
            str(state.fighters[seat].values.get(in_hand) or ""),
            {pool: PoolLevel(state[pool, seat], state.maximum(pool, seat)) for pool in state.game.pools},
            () if has_fallen else tuple(_conditions(state, seat)),
            places[seat],
            gaps[seat] if has_foes[side] and not has_fallen else None,
            seat == active,
            seat in self_playing,
        )


def _conditions(state: FightState, seat: int) -> Iterator[str]:
    spec = state.game.spec
    yield from (name for name in spec.conditions if state[name, seat])
    for name, column in state.program.vocabulary.fighter.columns.items():
        if column.pool or name in spec.conditions or not (name in spec.state or state.can_change(name)):
            continue
        if (value := state[name, seat]) != state.fighters[seat].numbers[column.offset]:
            is_on = value and column.type.kind is ValueKind.YES_NO
            yield name if is_on else f"{name}={state.narrator.word(column.type, value)}"
    if (ammo := state.ammo_left(seat)) is not None:
        yield f"ammo={ammo}"
