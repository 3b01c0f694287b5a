"""Where a study's rules come from: the changes, the rulings, our own choices and the credit."""

from quintain.packs.game import Game
from quintain.packs.review import our_choices


def changes(game: Game) -> tuple[str, ...]:
    return tuple(f"{name}={value}" for name, value in (*game.given_rules, *game.given_sets))


def rulings(game: Game) -> dict[str, str]:
    return {f"{name}={value}": game.spec.rulings[name].text for name, value in game.rulings}


def credit(game: Game) -> tuple[str, ...]:
    given = game.spec.credit
    source = f" Source: {given.url}" if given.url else ""
    return tuple(filter(None, (f"Author: {given.author}. Licence: {given.licence}.{source}", given.note)))


def our_rules(game: Game) -> tuple[str, ...]:
    """An entry of game.toml is given with its name, which its text may need; a remark in the rules stands alone."""
    texts = (
        rule.text if rule.place.file.casefold().endswith(".rules") else f"`{rule.name}` {rule.text}".strip()
        for rule in our_choices(game)
    )
    return tuple(dict.fromkeys(texts))
