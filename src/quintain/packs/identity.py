"""When two games, or two fighters, are the same: for caching results, for `diff`, and for checking a saved edit."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Literal, get_args

from quintain.packs.cells import CellValue, Row, shown
from quintain.packs.descriptions import Description
from quintain.packs.game import Game
from quintain.packs.spelling import name_key
from quintain.packs.study_file import read_plan, study_data

# How far the effect of each key of game.toml reaches. Any key that is not here can change a fight.
Reach = Literal["fights", "study", "readers", "nothing"]
_REACH: dict[str, Reach] = {
    **dict.fromkeys(("compare", "leaves_out"), "study"),
    **dict.fromkeys(("about", "credit", "examples"), "readers"),
    # These say how a variant is put together or named, and what they change shows where it takes effect.
    **dict.fromkeys(("format", "extends", "name", "set", "remove"), "nothing"),
}


@dataclass(frozen=True)
class Edit:
    """One thing that is written differently in two games. None is a thing that is not there."""

    what: str
    before: str | None
    after: str | None


def edits(before: Game, after: Game, reach: Reach = "study") -> Iterator[Edit]:
    """What differs, as far as it can matter to a study or, for "readers", to anyone at all."""
    before, after = before.whole, after.whole
    yield from _differing("", dict(before.rulings), dict(after.rulings))
    for table in filter(after.tables.__contains__, before.tables):
        yield from _row_edits(table, before, after)
    yield from _differing("", _declared(before, reach), _declared(after, reach))
    old, new = _functions(before), _functions(after)
    for name in old | new:
        if name not in old or name not in new:
            yield Edit(f"{name}()", "a rule" if name in old else None, "a rule" if name in new else None)
        elif old[name] != new[name]:
            yield Edit(f"{name}()", "a rule", "rewritten")
    if reach == "readers":
        yield from _differing("study.toml: ", study_data(before), study_data(after))
    else:
        yield from _differing("claims.", _claims(before), _claims(after))


@lru_cache(maxsize=32)
def game_key(game: Game) -> str:
    """A key for results that may depend on anything in a game or its study."""
    game = game.whole
    rows = [(row.name, _cells(row)) for table in game.tables.values() for row in table]
    return _digest(_declared(game, "study"), _functions(game), game.rulings, rows, study_data(game))


@lru_cache(maxsize=4096)
def rules_key(game: Game, traits: frozenset[str]) -> str:
    """A key for all that decides a fight between bearers of these traits, apart from the fighters' own numbers."""
    shared, traits_looked_up = _shared_rules(game)
    # With its place in the file, since that is the order in which the traits of both sides act.
    numbered = enumerate(game.spec.traits.items())
    acting = [(at, name, one) for at, (name, one) in numbered if name in traits or name in traits_looked_up]
    return _digest(shared, [(at, name, trait.model_dump(exclude={"text"})) for at, name, trait in acting])


def fighter_key(game: Game, description: Description, values: Mapping[str, CellValue]) -> str:
    pins = sorted(tuple(pin.text for pin in on_choice) for on_choice in description.pins.values())
    contents = sorted((name, _content(game, value)) for name, value in values.items())
    traits = sorted((name, shown(amount)) for name, amount in description.traits.items())
    return _digest(contents, traits, sorted(description.spent.items()), pins, same_rows(rows_in(values.values())))


def rows_in(values: Iterable[CellValue]) -> list[Row]:
    """Every row among these values, each followed by those that it holds."""
    rows = [row for value in values for row in (value if isinstance(value, tuple) else [value]) if isinstance(row, Row)]
    return [one for row in rows for one in (row, *rows_in(row.cells.values()))]


def same_rows(rows: Iterable[Row]) -> list[int]:
    """Where each row first stands. Rules cannot read a row's name, but they can ask whether two are the same one."""
    names = [(row.table, row.name) for row in rows]
    return [names.index(name) for name in names]


@lru_cache(maxsize=32)
def _shared_rules(game: Game) -> tuple[str, set[str]]:
    """A key for the rules, the rulings and the tables that rules look up; and the traits of those tables' rows."""
    spec = game.spec
    read = [name for name, table in spec.tables.items() if table.lookup or spec.base_table(name) in spec.shared_tables]
    rows = [row for name in read for row in game.tables[name]]
    declared = _declared(game, "fights") | {"traits": None}
    key = _digest(declared, _functions(game), game.rulings, [(row.name, _content(game, row)) for row in rows])
    return key, {trait for row in rows_in(rows) for trait in row.traits}


def _declared(game: Game, reach: Reach) -> dict[str, object]:
    further = get_args(Reach)[get_args(Reach).index(reach) + 1 :]
    declared = game.spec.model_dump(exclude={key for key, own in _REACH.items() if own in further})
    for ruling in declared["rulings"].values():
        del ruling["default"]  # It is the ruling in force that counts.
    return declared


def _functions(game: Game) -> dict[str, str]:
    """Each as it is written, and whether the engine calls it, which can depend on the format."""
    rules = game.rules
    return {name: f"{rules.replaces(name)} {ast.dump(one.syntax)}" for name, one in rules.definitions.items()}


def _content(game: Game, value: CellValue) -> str:
    """A value as far as rules can read it: a row without its notes and price, or its name unless it is shared."""
    if isinstance(value, tuple):
        return repr([_content(game, part) for part in value])
    if not isinstance(value, Row):
        return shown(value)
    read = [name for name, spec in game.spec.columns_of(value.table).items() if spec.type not in ("text", "decimal")]
    cells = ", ".join(_content(game, value.cells[name]) for name in read)
    name = value.name if game.spec.base_table(value.table) in game.spec.shared_tables else ""
    return f"{name}({cells}; {sorted((name, shown(amount)) for name, amount in value.traits.items())})"


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


def _row_edits(table: str, before: Game, after: Game) -> Iterator[Edit]:
    old, new = ({name_key(row.name): row for row in game.tables[table]} for game in (before, after))
    for key, row in (old | new).items():
        if key in old and key in new:
            yield from _differing(f"{table}.{row.name}.", _cells(old[key]), _cells(new[key]))
        else:
            yield Edit(f"{table}.{row.name}", "a row" if key in old else None, "a row" if key in new else None)


def _cells(row: Row) -> dict[str, str]:
    return {name: text for name, value in (row.cells | row.traits).items() if (text := shown(value))}


def _claims(game: Game) -> dict[str, object]:
    return {name: claim.model_dump(include={"test", "let"}) for name, claim in read_plan(game).spec.claims.items()}


def _differing(path: str, old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[Edit]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _differing(f"{path}{key}.", was, now)
        elif was != now:
            yield Edit(f"{path}{key}", _text(was), _text(now))


def _text(value: object) -> str | None:
    if isinstance(value, dict):
        return "an entry"
    if isinstance(value, list):
        return "; ".join(filter(None, map(_text, value))) or None
    if value is None:
        return None
    return shown(value) if isinstance(value, bool) else " ".join(str(value).split()) or None
