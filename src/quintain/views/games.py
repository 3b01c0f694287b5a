"""The bundled games."""

from collections.abc import Mapping

from quintain.lab.reference import GameSummary
from quintain.views.document import Column, Document, Table, Text


def games_document(games: Mapping[str, GameSummary]) -> Document:
    listing = Table(
        [Column("GAME"), Column("What it is")],
        [[name, f"{game.title}. {game.about}\n{credit(game)}"] for name, game in games.items()],
    )
    data = Table(
        [Column(title) for title in ("name", "title", "about", "author", "licence", "url")],
        [[name, game.title, game.about, game.author, game.licence, game.url] for name, game in games.items()],
    )
    advice = "`quintain show GAME` tells what you can type for one. GAME can also be the folder of your own pack."
    return Document([listing, Text(advice, "note")], data)


def credit(game: GameSummary) -> str:
    return f"Author: {game.author.rstrip('.')}. Licence: {game.licence.rstrip('.')}."
