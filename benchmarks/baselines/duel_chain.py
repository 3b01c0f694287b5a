"""The reference duel under usual play, as an absorbing Markov chain in icepool.

Both fighters pierce for 2 on a 4 or more, and always refill their Fortitude. That leaves 1 point of recovery for
Reflex, which does not matter on a fighter's first turn, when it has spent no Fortitude.
"""

from functools import cache

from icepool import Die, d6

A_WINS, B_WINS = "a wins", "b wins"
HEALTH_DC, DODGE_DC = {"a": 6, "b": 4}, {"a": 5, "b": 6}


@cache
def blow(on: str, may_dodge: bool) -> Die:
    """The health and the Reflex that one attack takes."""

    def on_face(face):
        if face < 4:
            return 0, 0
        wounds = (3 if face == 6 else 2) @ (d6 < HEALTH_DC[on]).if_else(1, 0)
        wounds = (d6 < DODGE_DC[on]).if_else(wounds, 0) if may_dodge else wounds
        return wounds.map(lambda count: (count, int(may_dodge)), star=False)

    return d6.map(on_face, star=False).simplify()


@cache
def two_blows(on: str, health: int, reflex: int) -> Die:
    def after_one(body):
        return blow(on, body[1] > 0).map(lambda took: (max(0, body[0] - took[0]), body[1] - took[1]), star=False)

    return Die([(health, reflex)]).map(after_one, star=False, repeat=2).simplify()


@cache
def next_turn(state):
    """A state is whose turn it is, then the health, Reflex and spare recovery of that fighter and of the other."""
    side, *numbers = state
    if side in (A_WINS, B_WINS):
        return state
    other, rested = "b" if side == "a" else "a", (numbers[0], min(4, numbers[1] + numbers[2]), 1)
    won = (f"{side} wins", 0, 0, 0, 0, 0, 0)
    struck = two_blows(other, *numbers[3:5])
    return struck.map(lambda body: (other, *body, numbers[5], *rested) if body[0] else won, star=False).simplify()


def chance_that_a_wins(health: int) -> float:
    ended = Die([("a", health, 4, 3, health, 4, 3)]).map(next_turn, star=False, repeat="inf")
    return float(ended.marginals[0].probability(A_WINS))
