"""A description, cut into its name and its words."""

from collections.abc import Iterator

from quintain.packs.cells import split_outside_brackets
from quintain.packs.game import Game
from quintain.packs.keys import name_key


def name_and_words(game: Game, text: str) -> tuple[str, list[str]]:
    """The name is what stands before a colon, unless that colon is part of a row's name."""
    name, colon, rest = text.partition(":")
    if not colon or "," in name or _is_row(game, next(_words(game, text), "")):
        name, rest = "", text
    return " ".join(name.split()), list(_words(game, rest))


def _words(game: Game, text: str) -> Iterator[str]:
    """Words between commas, but a row's name may hold a comma of its own."""
    parts = [part.strip() for part in split_outside_brackets(text, ",")]
    while parts:
        count = 1
        for more in range(2, min(3, len(parts)) + 1) if game.has_commas else ():
            names = (parts[0], parts[0].partition("=")[2] or parts[0])
            count = more if any(_is_row(game, ", ".join([name, *parts[1:more]])) for name in names) else count
        word, parts = ", ".join(parts[:count]), parts[count:]
        if word:
            yield word


def _is_row(game: Game, word: str) -> bool:
    return name_key(word) in game.gear or name_key(word) in game.fighters
