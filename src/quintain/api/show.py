from quintain.lab.reference import Found, Overview, look_up, overview
from quintain.packs.game import GameLike, Settings, load_game


def show(game: GameLike, name: str | None = None, *, rule: Settings = (), set: Settings = ()) -> Overview | Found:
    """What can be typed for a game; or a section, a table, or any one thing in them, with where it comes from."""
    loaded = load_game(game, rule, set)
    return look_up(loaded, name) if name and name.strip() else overview(loaded)
