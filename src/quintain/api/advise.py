from quintain.engine.cast import USUAL, Terms, leading_side
from quintain.lab.advice.advising import Advice, give_advice
from quintain.lab.duel import duel_cast
from quintain.lab.effort import effort_named
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_one


def advise(
    game: GameLike,
    me: str,
    foe: str,
    *,
    distance: int = USUAL.distance,
    first: str = "a",
    rounds: int = USUAL.rounds,
    effort: str = "normal",
    rule: Settings = (),
    set: Settings = (),
    max_positions: int | None = None,
) -> Advice:
    """The best next move against a foe that plays as usual, and a few rules of thumb. `first="a"` makes it my turn."""
    cast = duel_cast(
        load_game(game, rule, set), read_one(me), read_one(foe), Terms(distance, leading_side(first), rounds)
    )
    return give_advice(cast, effort_named(effort), max_positions)
