"""Text that stands for all that decides a result, so that a change redoes only what it can touch."""

import ast
from functools import lru_cache
from hashlib import sha256

from quintain.engine.fighters import Described
from quintain.packs.cells import Row
from quintain.packs.descriptions import describe
from quintain.packs.game import Game

_ELSEWHERE = {"extends", "name", "about", "credit", "leaves_out", "set", "remove", "compare", "rulings", "traits"}


@lru_cache(maxsize=4096)
def fighter_print(game: Game, described: Described) -> str:
    """Two games that give one print give this fighter the same rules, numbers and traits."""
    said = describe(game, [described] if isinstance(described, str) else list(filter(None, described)))
    held = set(said.traits)
    values = {name: _spelled(value, held) for name, value in (game.defaults | said.values).items()}
    return _digest(_rules_print(game), values, said.spent, said.pins, said.traits, _traits(game, held))


@lru_cache(maxsize=64)
def _rules_print(game: Game) -> str:
    functions = {name: ast.dump(one.syntax) for name, one in game.rules.definitions.items()}
    held: set[str] = set()
    lookups = [_spelled(game.tables[name], held) for name, table in game.spec.tables.items() if table.lookup]
    return _digest(game.spec.model_dump(exclude=_ELSEWHERE), functions, game.rulings, lookups, _traits(game, held))


def _traits(game: Game, held: set[str]) -> list[object]:
    """Each with its place in the file, since that is the order in which the traits of both sides act."""
    numbered = enumerate(game.spec.traits.items())
    return [(place, name, trait.model_dump(exclude={"text"})) for place, (name, trait) in numbered if name in held]


def _spelled(value: object, held: set[str]) -> object:
    """A value with its rows written out. Their traits are added to `held`."""
    if isinstance(value, tuple):
        return [_spelled(part, held) for part in value]
    if not isinstance(value, Row):
        return str(value)
    held.update(value.traits)
    cells = {name: _spelled(cell, held) for name, cell in value.cells.items()}
    return value.table, value.name, cells, sorted((name, str(amount)) for name, amount in value.traits.items())


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()
