"""What can be said of a pack without running it: the rules that are our choice, and what is declared but unused."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from quintain.errors import Place
from quintain.language.source import place_of
from quintain.packs.declarations import EXTRAS
from quintain.packs.game import Game
from quintain.packs.rulebook import trait_key
from quintain.packs.schema import Source

_MARK = re.compile(r"\s*# (text|core|ours): (.*)")
_SECTIONS = ("tables", "fields", "state", "derived", "conditions", "choices", "rulings", "traits")


class Sourced(NamedTuple):
    """A rule, and where it comes from. `name` is its entry in game.toml, or the function that it is part of."""

    source: Source
    name: str
    text: str
    place: Place


def sourced_rules(game: Game) -> list[Sourced]:
    """Every entry of game.toml, every ready-made fighter of ours, and every marked comment in the rules in force."""
    found = []
    for section in _SECTIONS:
        for name, entry in getattr(game.spec, section).items():
            if name not in EXTRAS:
                found.append(Sourced(entry.source, name, entry.text, game.book.declarations.place(section, name)))
    for table, spec in game.spec.tables.items():
        for name, column in spec.columns.items():
            if column.source != "text":
                place = game.book.declarations.place("tables", table, "columns", name)
                found.append(Sourced(column.source, f"{table}.{name}", column.text, place))
    return [*found, *_marked_comments(game)]


def our_choices(game: Game) -> list[Sourced]:
    return [rule for rule in sourced_rules(game) if rule.source == "ours"]


def function_lines(game: Game, name: str) -> list[str]:
    """A function of the pack, as it is written."""
    definition = game.rules.definitions[name]
    text = next(file.text for file in game.book.rule_files if file.place == definition.origin)
    return text.splitlines()[definition.syntax.lineno - 1 : definition.syntax.end_lineno]


def _marked_comments(game: Game) -> Iterator[Sourced]:
    for name, definition in game.rules.definitions.items():
        start, lines = place_of(definition.syntax, definition.origin), function_lines(game, name)
        for number, line in enumerate(lines):
            if mark := _MARK.match(line):
                words = [mark[2]]
                for later in lines[number + 1 :]:
                    if not later.lstrip().startswith("#") or _MARK.match(later):
                        break
                    words.append(later.strip(" #"))
                source: Source = "ours" if mark[1] == "ours" else "core" if mark[1] == "core" else "text"
                yield Sourced(source, name, " ".join(words), Place(start.file, start.line + number))


def pack_warnings(game: Game) -> list[str]:
    """What loads, but is probably not what the designer meant."""
    used, place = game.rules.used, game.book.declarations.place
    warnings = list(game.table_warnings)
    for name, definition in game.rules.definitions.items():
        if ("function", name) not in used:
            warnings.append(f'{place_of(definition.syntax, definition.origin)}: nothing calls "{name}".')
    for what in ("ruling", "choice", "measure"):
        for name in getattr(game.spec, f"{what}s"):
            if (what, name) not in used and name not in (*EXTRAS, *game.rules.vocabulary.hurt_measures):
                warnings.append(f'{place(f"{what}s", name)}: no rule uses the {what} "{name}".')
    return [*warnings, *(f"{place('traits', name)}: {reason}" for name, reason in _idle_traits(game))]


def _idle_traits(game: Game) -> Iterator[tuple[str, str]]:
    borne = {trait for rows in game.tables.values() for row in rows for trait in row.traits}
    for name, trait in game.spec.traits.items():
        unreached = [effect.at for effect in trait.effects if ("point", effect.at) not in game.rules.used]
        if trait.flavor:
            continue
        if not trait.modelled:
            yield name, f"the trait {name} is not modelled. Give it a rule or a recipe, or set flavor = true."
        elif unreached:
            yield name, f'the trait {name} can never fire: no rule says at("{unreached[0]}").'
        elif ("trait", trait_key(name)) not in game.rules.used:
            yield name, f"the trait {name} can never fire: it has no effect, and no rule reads it."
        elif name not in borne and trait.scope != "own":
            yield name, f"the trait {name} can never fire: no row has it."
