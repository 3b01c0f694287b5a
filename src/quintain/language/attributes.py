"""Checks what follows a dot or stands in square brackets: fields, columns, traits and look-ups."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from quintain.errors import suggest
from quintain.language import tree
from quintain.language.kinds import NUMBER, YES_NO, Kind, Type, word_type
from quintain.language.layout import ENGINE_REGIONS
from quintain.language.values import both, compare, compute, number
from quintain.language.vocabulary import QUESTION_NUMBERS, Column, Vocabulary

if TYPE_CHECKING:
    from quintain.language.expressions import Expressions

_COUNT = tree.Setting(NUMBER, "_count")
NO_ROW = tree.Setting(Type(Kind.ROW), "_lookups")


def fighter_names(vocabulary: Vocabulary) -> list[str]:
    names = [*vocabulary.fighter.columns, *vocabulary.derived, *vocabulary.per_foe]
    return [name for name in names if not name.startswith("_")]


def engine_value(name: str) -> tree.Value:
    """A name that only the engine's own rules can use."""
    if name in QUESTION_NUMBERS:
        return tree.Cell(NUMBER, "_question", QUESTION_NUMBERS.index(name), number(0))
    return tree.Stored(NUMBER, name, number(0)) if name in ENGINE_REGIONS else tree.Setting(NUMBER, name)


def read(check: Expressions, node: ast.expr, owner: tree.Value, name: str) -> tree.Value:
    vocabulary = check.vocabulary
    if name in vocabulary.traits:
        check.rules.used.add(("trait", name))
    hidden = name.startswith("_") and not check.scope.built_in
    if owner.type.kind is Kind.ROW:
        columns = [column for column in vocabulary.tables[owner.type.table].columns if not column.startswith("_")]
        if name not in columns:
            message = f'A row of {owner.type.table} has no "{name}" that rules can read.{suggest(name, columns)}'
            raise check.scope.error(node, message)
        return column(check, owner, name)
    if owner.type.kind is not Kind.FIGHTER:
        raise check.scope.error(node, f'Only a fighter or a row has parts such as ".{name}", and this is {owner.type}.')
    if check.scope.built_in and name in ENGINE_REGIONS:
        return tree.Stored(NUMBER, name, owner)
    if not hidden:
        name = {"_health": vocabulary.health, "_endurance": vocabulary.endurance}.get(name, name)
    if name in vocabulary.derived:
        function = check.rules.formula(name, vocabulary.derived[name])
        check.scope.function.reads |= function.reads
        return tree.Call(function.result, function, (owner,))
    if name in vocabulary.per_foe:
        raise check.scope.error(node, f'"{name}" is kept for each foe. Say which, as in me.{name}[foe].')
    if hidden or name not in vocabulary.fighter.columns:
        raise check.scope.error(node, f'A fighter has no "{name}".{suggest(name, fighter_names(vocabulary))}')
    if name in vocabulary.conditions:
        return compare("ne", tree.Stored(NUMBER, name, owner), number(0))
    return column(check, owner, name)


def column(check: Expressions, owner: tree.Value, name: str) -> tree.Value:
    """A value in the record of a fighter or a row."""
    vocabulary = check.vocabulary
    if owner.type.kind is Kind.ROW:
        found = vocabulary.tables[owner.type.table].columns[name]
        if found.type.kind in (Kind.ROW, Kind.ROWS):
            return _row_at(owner, found)
        return tree.Cell(found.type, owner.type.table, found.offset, owner)
    found = vocabulary.fighter.columns[name]
    check.scope.function.reads.add(name)
    if found.type.kind is Kind.WORDS or name in vocabulary.traits:
        return tree.Cell(found.type, "", found.offset, owner)
    if found.type.kind not in (Kind.ROW, Kind.ROWS):
        return tree.Stored(found.type, name, owner)
    owner, later = check.scope.once(owner)
    start = compute("mul", owner, number(vocabulary.fighter.width))
    if not vocabulary.weapon or name not in (vocabulary.weapon, "carry"):
        return _row_at(start, found)
    other = vocabulary.fighter.columns["carry" if name == vocabulary.weapon else vocabulary.weapon]
    swapped = compute("pick", tree.Setting(YES_NO, "_swaps"), tree.Stored(YES_NO, "_swapped", later), number(0))
    offset = compute("pick", swapped, number(other.offset), number(found.offset))
    return compute("add", start, offset, type=found.type)


def _row_at(start: tree.Value, found: Column) -> tree.Value:
    return compute("add", start, number(found.offset), type=found.type)


def length(rows: tree.Value) -> tree.Value:
    return tree.Cell(NUMBER, "_anywhere", 0, rows)


def nth_row(vocabulary: Vocabulary, rows: tree.Value, index: tree.Value) -> tree.Value:
    table = rows.type.table
    offset = compute("add", compute("mul", index, number(vocabulary.tables[table].width)), number(1))
    return compute("add", rows, offset, type=Type(Kind.ROW, table=table))


def first_word(check: Expressions, node: ast.expr) -> tree.Value:
    words = check.of_kind(node, Kind.WORDS)
    if not isinstance(words, tree.Cell):
        raise check.scope.error(node, "first() needs a column or a field, such as first(weapon.types).")
    return tree.Cell(word_type(*words.type.options), words.table, words.offset + 1, words.owner)


def pair(one: tree.Value, other: tree.Value) -> tree.Value:
    return compute("add", compute("mul", one, _COUNT), other)


def entry(check: Expressions, node: ast.Subscript) -> tree.Value:
    vocabulary = check.vocabulary
    match node.value:
        case ast.Name(name) if name in vocabulary.lookups and not check.scope.known(name):
            return _looked_up(check, node, name)
        case ast.Name(name) if check.scope.built_in and name in ENGINE_REGIONS:
            return tree.Stored(NUMBER, name, check.number(node.slice))
        case ast.Attribute(owner, name) if name in vocabulary.per_foe or (name == "_struck" and check.scope.built_in):
            index = pair(check.fighter(owner), check.fighter(node.slice))
            return tree.Stored(vocabulary.per_foe.get(name, NUMBER), name, index)
    listed = check.of_kind(node.value, Kind.FACES, Kind.ROWS)
    if listed.type.kind is Kind.FACES:
        return compute("face", listed, check.number(node.slice), place=check.scope.place(node))
    (rows, same_rows), (index, same_index) = check.scope.once(listed), check.scope.once(check.number(node.slice))
    is_there = both(compare("lt", index, length(rows)), compare("le", number(0), same_index))
    row = nth_row(vocabulary, same_rows, same_index)
    return compute("pick", is_there, row, NO_ROW, type=row.type)


def _looked_up(check: Expressions, node: ast.Subscript, name: str) -> tree.Value:
    lookup = check.vocabulary.lookups[name]
    width = check.vocabulary.tables[lookup.table].width
    index: tree.Value
    if isinstance(lookup.keys, range):
        at_least = compute("max", check.number(node.slice), number(lookup.keys[0]))
        index = compute("sub", compute("min", at_least, number(lookup.keys[-1])), number(lookup.keys[0]))
    else:
        key = check.fits(node.slice, check.value(node.slice), word_type(*lookup.keys))
        first, later = check.scope.once(key)
        index = number(0)
        for position, word in reversed(list(enumerate(lookup.keys))):
            index = compute(
                "pick", compare("eq", later if position else first, check.word(word)), number(position), index
            )
    start = compute("add", tree.Setting(NUMBER, "_lookups"), number(lookup.offset))
    return compute("add", start, compute("mul", index, number(width)), type=Type(Kind.ROW, table=lookup.table))
