from quintain.lab.study.checking import run_check
from quintain.lab.study.records import Check
from quintain.packs.game import GameLike, Settings, load_game


def check(game: GameLike, *, rule: Settings = (), set: Settings = ()) -> Check:
    """Loads a pack, which raises QuintainError if it is not valid, and tests its design claims."""
    return run_check(load_game(game, rule, set))
