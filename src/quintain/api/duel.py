from quintain import limits
from quintain.engine.budget import Budget
from quintain.engine.cast import USUAL, Terms, leading_side
from quintain.lab.duel import Duel, duel_cast, fight_duel
from quintain.lab.varying import Variation, Varied, each_variation
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_one


def duel(
    game: GameLike,
    a: str,
    b: str,
    *,
    distance: int = USUAL.distance,
    first: str | None = None,
    rounds: int = USUAL.rounds,
    best: str | None = None,
    rule: Settings = (),
    set: Settings = (),
    vary: Settings = (),
    max_positions: int = limits.POSITIONS,
) -> Duel | Varied[Duel]:
    """Who wins, exactly. `best` is "a", "b" or "both": that side plays its best wherever it has no pin."""
    a, b = read_one(a), read_one(b)

    def ask(way: Variation) -> Duel:
        terms = Terms(way.numbers.get("distance", distance), leading_side(first), way.numbers.get("rounds", rounds))
        cast = duel_cast(way.game, (a, way.words["a"]), (b, way.words["b"]), terms, best)
        return fight_duel(cast, Budget(positions=max_positions))

    return each_variation(load_game(game, rule, set), vary, ("a", "b"), ("distance", "rounds"), ask)
