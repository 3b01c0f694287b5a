"""What is written differently in two games."""

import ast
from collections.abc import Iterator, Mapping

from quintain.lab.difference.records import Edit
from quintain.lab.study.plan import read_plan
from quintain.packs.cells import Row, shown
from quintain.packs.game import Game
from quintain.packs.keys import name_key

# These say how a variant is made or named, and what they change is listed where it takes effect.
_NOT_RULES = {"format", "extends", "name", "about", "credit", "set", "remove"}


def edits(before: Game, after: Game) -> tuple[Edit, ...]:
    return (
        *_differing("", dict(before.rulings), dict(after.rulings)),
        *(edit for table in before.tables if table in after.tables for edit in _rows(table, before, after)),
        *_differing("", _declared(before), _declared(after)),
        *_functions(before, after),
        *_differing("claims.", _claims(before), _claims(after)),
    )


def _rows(table: str, before: Game, after: Game) -> Iterator[Edit]:
    old, new = ({name_key(row.name): row for row in game.tables[table]} for game in (before, after))
    for key, row in (old | new).items():
        if key in old and key in new:
            yield from _differing(f"{table}.{row.name}.", _cells(old[key]), _cells(new[key]))
        else:
            yield Edit(f"{table}.{row.name}", "a row" if key in old else None, "a row" if key in new else None)


def _cells(row: Row) -> dict[str, str]:
    return {name: text for name, value in (row.cells | row.traits).items() if (text := shown(value))}


def _declared(game: Game) -> dict[str, object]:
    declared = game.spec.model_dump(exclude=_NOT_RULES)
    for ruling in declared["rulings"].values():
        del ruling["default"]
    return declared


def _claims(game: Game) -> dict[str, object]:
    return {name: claim.model_dump(include={"test", "let"}) for name, claim in read_plan(game).spec.claims.items()}


def _functions(before: Game, after: Game) -> Iterator[Edit]:
    old, new = ({n: ast.dump(one.syntax) for n, one in game.rules.definitions.items()} for game in (before, after))
    for name in old | new:
        if name not in old or name not in new:
            yield Edit(f"{name}()", "a rule" if name in old else None, "a rule" if name in new else None)
        elif old[name] != new[name]:
            yield Edit(f"{name}()", "a rule", "rewritten")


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
    return None if value is None else " ".join(shown(value if isinstance(value, bool) else str(value)).split()) or None
