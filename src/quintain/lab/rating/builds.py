"""Fighters known by what they are and not by what they are called, so that twins merge and results can be kept."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256

from quintain.engine.fighters import prepare
from quintain.lab.advice.thumbs import with_pins
from quintain.packs.cells import Row, Value, shown
from quintain.packs.descriptions import describe
from quintain.packs.game import Game

Texts = tuple[str, ...]
_NO_PART_IN_A_DUEL = {"name", "extends", "about", "credit", "leaves_out", "compare", "set", "remove"}


@dataclass(frozen=True, order=True)
class Build:
    """Two builds with one key fight alike. `rows` names the rows that it holds, and `pins` its pins, by choice."""

    key: str
    texts: Texts = field(compare=False)
    rows: tuple[tuple[str, str], ...] = field(compare=False)
    pins: frozenset[Texts] = field(compare=False)


def make_build(game: Game, texts: Texts) -> Build:
    """Raises ForbiddenError if the rules do not allow such a fighter."""
    fighter, said = prepare(game, texts), describe(game, texts)
    rows = tuple((row.table, row.name) for value in fighter.values.values() for row in _rows_in(value))
    pins = sorted(tuple(pin.text for pin in on_choice) for on_choice in fighter.pins.values())
    values = sorted((name, content(game, value)) for name, value in fighter.values.items())
    traits = sorted((name, shown(amount)) for name, amount in said.traits.items())
    key = _digest(values, traits, sorted(said.spent.items()), pins, _sameness(rows))
    return Build(key, fighter.texts, rows, frozenset(pins))


def with_rules_of_thumb(game: Game, build: Build, pins: list[str]) -> Build:
    return make_build(game, with_pins(game, prepare(game, build.texts), pins).texts) if pins else build


def pair_key(a: Build, b: Build) -> str:
    return f"{a.key} {b.key} {_sameness(a.rows + b.rows)}"


def rules_key(game: Game) -> str:
    """All that decides a duel apart from its fighters: the rules, the rulings and the tables that rules look up."""
    looked_up = [content(game, game.tables[name]) for name, table in game.spec.tables.items() if table.lookup]
    named = [[row.name for row in game.tables[name]] for name, table in game.spec.tables.items() if table.lookup]
    rules = [snippet.text for snippet in game.book.rule_files]
    return _digest(game.spec.model_dump_json(exclude=_NO_PART_IN_A_DUEL), rules, game.rulings, looked_up, named)


def content(game: Game, value: Value) -> str:
    """A value as far as rules can read it: a row without its name, notes and price."""
    if isinstance(value, tuple):
        return repr([content(game, part) for part in value])
    if not isinstance(value, Row):
        return shown(value)
    read = [
        name for name, column in game.spec.columns_of(value.table).items() if column.type not in ("text", "decimal")
    ]
    cells = ", ".join(content(game, value.cells[name]) for name in read)
    return f"({cells}; {sorted((name, shown(amount)) for name, amount in value.traits.items())})"


def _rows_in(value: Value) -> Iterator[Row]:
    for row in value if isinstance(value, tuple) else [value]:
        if isinstance(row, Row):
            yield row
            for cell in row.cells.values():
                yield from _rows_in(cell)


def _sameness(rows: tuple[tuple[str, str], ...]) -> list[int]:
    """Rules cannot read a row's name, but they can ask whether two rows are the same one."""
    return [rows.index(row) for row in rows]


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]
