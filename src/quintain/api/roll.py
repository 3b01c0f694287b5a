from quintain.encounter.attack import Rolled, resolve
from quintain.encounter.rolling import Faces, read_faces
from quintain.engine.odds import attack_cast
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_one


def roll(
    game: GameLike,
    attacker: str,
    target: str,
    *,
    dice: Faces | None = None,
    seed: int | None = None,
    distance: int | None = None,
    targets: int = 1,
    attacks: int = 1,
    rule: Settings = (),
    set: Settings = (),
) -> Rolled:
    """One attack, with each die and step. `dice` are the faces rolled at the table, in order; else they are random."""
    cast = attack_cast(load_game(game, rule, set), read_one(attacker), read_one(target), distance, targets, attacks)
    return resolve(cast, None if dice is None else read_faces(dice), seed)
