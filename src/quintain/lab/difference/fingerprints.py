"""What decides how a fighter fights, so that a change redoes only the duels that it can touch."""

import ast
from functools import lru_cache

from quintain.engine.fighters import prepare
from quintain.lab.rating.builds import Texts, content, make_build
from quintain.packs.game import Game

_ELSEWHERE = {"extends", "name", "about", "credit", "leaves_out", "set", "remove", "compare", "rulings", "traits"}


def fighter_print(game: Game, texts: Texts) -> object:
    """Two games with equal prints give this fighter the same numbers and rules. Traits that it lacks have no part."""
    return _shared_rules(game), make_build(game, texts).key, _traits(game, set(prepare(game, texts).traits))


@lru_cache(maxsize=4)
def _shared_rules(game: Game) -> object:
    functions = {name: ast.dump(one.syntax) for name, one in game.rules.definitions.items()}
    looked_up = [row for name, table in game.spec.tables.items() if table.lookup for row in game.tables[name]]
    rows = [(row.name, content(game, row)) for row in looked_up]
    traits = _traits(game, {trait for row in looked_up for trait in row.traits})
    return game.spec.model_dump(exclude=_ELSEWHERE), functions, game.rulings, rows, traits


def _traits(game: Game, held: set[str]) -> list[object]:
    """Each with its place in the file, since that is the order in which the traits of both sides act."""
    numbered = enumerate(game.spec.traits.items())
    return [(place, name, trait.model_dump(exclude={"text"})) for place, (name, trait) in numbered if name in held]
