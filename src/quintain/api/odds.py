from quintain import limits
from quintain.engine.budget import Budget
from quintain.engine.odds import attack_cast
from quintain.lab.attack import Odds, answer
from quintain.lab.varying import Variation, Varied, each_variation
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_one


def odds(
    game: GameLike,
    attacker: str,
    target: str,
    *,
    distance: int | None = None,
    targets: int = 1,
    attacks: int = 1,
    at_least: int | None = None,
    explain: bool = False,
    approximate: bool = False,
    rule: Settings = (),
    set: Settings = (),
    vary: Settings = (),
    max_steps: int = limits.STEPS,
    max_positions: int = limits.POSITIONS,
) -> Odds | Varied[Odds]:
    """The exact odds of one attack, or of a run of them. With `vary`, one result for each value."""
    attacker, target = read_one(attacker), read_one(target)

    def ask(way: Variation) -> Odds:
        numbers = way.numbers
        cast = attack_cast(
            way.game,
            (attacker, way.words["attacker"]),
            (target, way.words["target"]),
            numbers.get("distance", distance),
            numbers.get("targets", targets),
            numbers.get("attacks", attacks),
        )
        return answer(cast, Budget(max_steps, max_positions), at_least, explain, approximate)

    loaded = load_game(game, rule, set)
    return each_variation(loaded, vary, ("attacker", "target"), ("distance", "targets", "attacks"), ask)
