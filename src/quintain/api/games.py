from quintain.lab.reference import GameSummary, summary
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game


def games() -> dict[str, GameSummary]:
    """The bundled games, by the name that every other function takes."""
    return {name: summary(load_game(name)) for name in bundled_names()}
