"""`games` and `show`: what there is to type."""

from quintain.packs.files import bundled_names
from quintain.packs.game import GameLike, Settings, load_game
from quintain.report.reference import GameOverview, GameSummary, ReferenceMatches, look_up, overview, summary


def games() -> dict[str, GameSummary]:
    """The bundled games, by the name that every other function takes."""
    return {name: summary(load_game(name)) for name in bundled_names()}


def show(
    game: GameLike, name: str | None = None, *, rule: Settings = (), set: Settings = ()
) -> GameOverview | ReferenceMatches:
    """What can be typed for a game; or a section, a table, or any one thing in them, with where it comes from."""
    loaded = load_game(game, rule, set).whole
    return look_up(loaded, name) if name and name.strip() else overview(loaded)
