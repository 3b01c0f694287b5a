"""What can be said of a pack without running it: the rules that are our choice, and what is declared but unused."""

import ast
import re
import tokenize
from collections.abc import Iterator
from io import StringIO
from itertools import count, takewhile
from typing import NamedTuple, cast

from quintain.compiler.source import parse_statements
from quintain.errors import FilePlace
from quintain.packs.game import Game
from quintain.packs.schema import RuleSource
from quintain.packs.spelling import trait_key

_MARK = re.compile(r"# (text|core|ours): (.*)")
_SECTIONS = ("dice", "tables", "fields", "state", "derived", "conditions", "choices", "rulings", "traits")


class SourcedRule(NamedTuple):
    """A rule, and where it comes from. `name` is its entry in game.toml, or the function that it is part of."""

    source: RuleSource
    name: str
    text: str
    place: FilePlace


def sourced_rules(game: Game) -> list[SourcedRule]:
    """Every entry of game.toml, every ready-made fighter of ours, and every marked comment in the rules in force."""
    game, found = game.whole, []
    for section in _SECTIONS:
        for name, entry in getattr(game.spec, section).items():
            if name not in game.extras:
                found.append(SourcedRule(entry.source, name, entry.text, game.place(section, name)))
    for table, spec in game.spec.tables.items():
        for name, column in spec.columns.items():
            if column.source != "text":
                place = game.place("tables", table, "columns", name)
                found.append(SourcedRule(column.source, f"{table}.{name}", column.text, place))
    return [*found, *_marked_comments(game)]


def our_choices(game: Game) -> list[SourcedRule]:
    return [rule for rule in sourced_rules(game) if rule.source == "ours"]


def function_lines(game: Game, name: str) -> list[str]:
    """A function of the pack, as it is written."""
    definition = game.rules.definitions[name]
    text = next(file.text for file in game.rulebook.rule_files if file.place == definition.origin)
    return re.split(r"\r\n?|\n", text)[definition.syntax.lineno - 1 : definition.syntax.end_lineno]


def _marked_comments(game: Game) -> Iterator[SourcedRule]:
    for file in game.rulebook.rule_files:
        functions = [node for node in parse_statements(file) if isinstance(node, ast.FunctionDef)]
        tokens = tokenize.generate_tokens(StringIO(file.text, newline=None).readline)
        comments = {token.start[0]: token for token in tokens if token.type == tokenize.COMMENT}
        for line, comment in comments.items():
            if not (mark := _MARK.match(comment.string)):
                continue
            # A comment at the margin is about the function below it.
            below = [function for function in functions if function.lineno > line and comment.start[1] == 0]
            about = below[:1] or [function for function in functions if function.lineno <= line][-1:]
            if about and game.rules.definitions[about[0].name].origin == file.place:
                later = takewhile(_continues_comment, map(comments.get, count(line + 1)))
                text = " ".join([mark[2], *(token.string.strip(" #") for token in later if token)])
                yield SourcedRule(cast(RuleSource, mark[1]), about[0].name, text, FilePlace(file.place.file, line))


def _continues_comment(comment: tokenize.TokenInfo | None) -> bool:
    return comment is not None and comment.line.lstrip().startswith("#") and not _MARK.match(comment.string)


def pack_warnings(game: Game) -> list[str]:
    """What loads, but is probably not what the designer meant."""
    game = game.whole
    used, place = game.rules.used, game.place
    warnings = [*game.table_warnings, *([f"The supplement is left out. {game.clash}"] if game.clash else [])]
    for name, definition in game.rules.definitions.items():
        if ("function", name) not in used:
            hook = game.rules.library.functions.get(name)
            hint = (
                f" With format = {hook.format}, the engine would." if hook and hook.format > definition.format else ""
            )
            warnings.append(f'{definition.place}: nothing calls "{name}".{hint}')
    for what in ("ruling", "choice", "measure"):
        for name in getattr(game.spec, f"{what}s"):
            if (what, name) not in used and name not in (*game.extras, *game.rules.vocabulary.hurt_measures):
                warnings.append(f'{place(f"{what}s", name)}: no rule uses the {what} "{name}".')
    warnings += [f'{place("dice", die)}: no rule rolls "{die}".' for die in game.spec.dice if ("die", die) not in used]
    return [*warnings, *(f"{place('traits', name)}: {reason}" for name, reason in _unused_traits(game))]


def _unused_traits(game: Game) -> Iterator[tuple[str, str]]:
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
