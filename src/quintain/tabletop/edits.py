"""The game master's changes to who is in a paused fight, and where. Each gives its line for the log."""

from quintain import limits
from quintain.errors import QuintainError, within
from quintain.runtime.options import SIDES
from quintain.runtime.state import FightState


def move(state: FightState, seat: int, distance: int, foe: int | None) -> str:
    name, foes = state.names[seat], state.standing(1 - state.sides[seat])
    if not foes:
        raise QuintainError(f"{name} has no foe standing to measure from.")
    _, nearest = min(zip(state.call_each("distance", [(seat, other) for other in foes]), foes, strict=True))
    foe = nearest if foe is None else foe
    if foe not in foes:
        raise QuintainError(f"A distance is measured from a standing foe of {name}, which {state.names[foe]} is not.")
    state.call("_put", seat, foe, within("The distance", distance, 1, limits.VALUE))
    if state.call("gap", seat) < 1:
        raise QuintainError(f"{name} would have to pass {state.names[nearest]}, and nobody passes a foe.")
    return f"{name} is put {distance} from {state.names[foe]}."


def move_sides(state: FightState, distance: int) -> str:
    within("The distance", distance, 1, limits.VALUE)
    if not (state.standing(0) and state.standing(1)):
        raise QuintainError("A side has nobody standing to measure from.")
    state.call("_put_sides", distance)
    return f"The sides are put {distance} apart."


def bring_in(state: FightState, seat: int, is_between_fights: bool) -> str:
    state.call("_place_newcomer", seat)
    state.set_absent(seat, False)
    if state.game.spec.format > 1:  # Saved fights of format 1 were played without this.
        state.renew_conditions(seat)
    side = SIDES[state.sides[seat]].upper()
    turn = "" if is_between_fights else ", and has a turn from the next round at the latest"
    return f"{state.names[seat]} joins side {side}{turn}."


def remove(state: FightState, seat: int) -> str:
    if state.is_absent(seat):
        raise QuintainError(f"{state.names[seat]} has been removed already.")
    state.set_absent(seat, True)
    return f"{state.names[seat]} is removed from the fight."
