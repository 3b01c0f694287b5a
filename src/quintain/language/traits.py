"""Writes what game.toml declares into the rules: traits at their points, their options, and what pins may read."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from quintain.errors import QuintainError, listed
from quintain.language import attributes, tree
from quintain.language.kinds import FIGHTER, NUMBER, YES_NO, Kind, either
from quintain.language.scope import Scope
from quintain.language.source import parse_expression, parse_statements
from quintain.language.values import YES, both, compare, compute, number
from quintain.language.vocabulary import Effect, Snippet
from quintain.language.vocabulary import Scope as TraitScope

if TYPE_CHECKING:
    from quintain.language.expressions import Expressions

_ALWAYS_READABLE = ("me", "foe", "weapon")
_PARTS_AN_EFFECT = 10
# A trait is checked anew wherever it is written out, but need be parsed only once.
_parsed = lru_cache(maxsize=256)(parse_statements)


def attach(
    check: Expressions, node: ast.Call, name: str, body: Callable[[Scope, list[ast.stmt]], list[tree.Statement]]
) -> list[tree.Statement]:
    """The statements that stand in place of `at(name)`."""
    point = check.vocabulary.points[name]
    if name in check.scope.points:
        raise check.scope.error(node, f'A trait at "{name}" cannot run the traits of that point again.')
    for variable in (*point.reads, *point.changes):
        if variable not in check.scope.certain:
            message = f'game.toml lets traits at "{name}" use "{variable}", but nothing here has that name yet.'
            raise check.scope.error(node, message)
    written: list[tree.Statement] = []
    for effect in point.effects:
        check.rules.spend(_PARTS_AN_EFFECT)
        owner = _fighter_named(check, node, "foe" if effect.defender else "me", effect.trait)
        for has, amount in _holdings(check, effect.trait, effect.scope, owner):
            inner = _scope_for(check.scope, name, effect, point.reads, point.changes)
            inner.fixed |= amount
            test = _test(check, inner, effect.when)
            inner.origin = effect.do.place
            fired = [tree.Tell(tree.Topic("fired", effect.trait, (FIGHTER,)), (owner,))]
            done = body(inner, _parsed(effect.do))
            written.append(tree.If(has, [tree.If(test, [*fired, *done])]))
            check.scope.types |= {variable: inner.types[variable] for variable in point.changes}
    return written


def tested(check: Expressions, test: ast.expr) -> list[tree.Statement]:
    """Notes that a trait with no effect of its own has come into play, where an `if` requires it."""
    noted: list[tree.Statement] = []
    for part in test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]:
        if isinstance(part, ast.Attribute) and part.attr in check.vocabulary.traits:
            bearer = check.value(part.value)
            has_effects = any(e.trait == part.attr for point in check.vocabulary.points.values() for e in point.effects)
            if tree.is_pure(bearer) and not has_effects:
                width = number(check.vocabulary.fighter.width)
                seat = (
                    bearer if bearer.type == FIGHTER else compute("div", bearer, width, place=check.scope.place(part))
                )
                last = compute("sub", tree.Setting(NUMBER, "_count"), number(1))
                noted.append(tree.Tell(tree.Topic("fired", part.attr, (FIGHTER,)), (compute("min", seat, last),)))
    return noted


def offers(check: Expressions, node: ast.Call, choice: str, chooser: tree.Value) -> Iterator[tuple[int, tree.Value]]:
    """The options that traits add to a choice, each with the test that opens it."""
    for offer in check.vocabulary.choices[choice].offers:
        if not tree.is_pure(chooser):
            raise check.scope.error(node, "Give the fighter who chooses a name first.")
        for has, amount in _holdings(check, offer.trait, offer.scope, chooser):
            inner = Scope(check.scope.function, check.scope.origin, prefix=check.scope.new_variable())
            inner.fixed = _readable_here(check.scope, ()) | amount
            yield check.vocabulary.words.number(offer.option), both(has, _test(check, inner, offer.when))


def readable(check: Expressions, choice: str) -> dict[str, tree.Value]:
    """What a pin's condition may read, worked out where the choice is made."""
    values = {}
    origin = check.scope.origin
    types = check.rules.readable.setdefault(choice, {})
    for name, snippet in check.vocabulary.choices[choice].reads.items():
        check.scope.origin = snippet.place
        value = values[name] = check.value(parse_expression(snippet))
        merged = either(types.get(name, value.type), value.type)
        if not merged or merged.kind not in (Kind.NUMBER, Kind.YES_NO, Kind.WORD):
            raise QuintainError(f'"{name}" must always be a number, a yes or no, or a word.', snippet.place)
        types[name] = merged
    check.scope.origin = origin
    return values


def _fighter_named(check: Expressions, node: ast.Call, name: str, trait: str) -> tree.Value:
    found = check.scope.known(name)
    if not found or found.type != FIGHTER:
        raise check.scope.error(node, f'The trait {trait} acts here for a fighter called "{name}", and there is none.')
    return found


def _holdings(
    check: Expressions, trait: str, scope: TraitScope, owner: tree.Value
) -> Iterator[tuple[tree.Value, dict[str, tree.Value]]]:
    """For each thing that could bear the trait: whether it does, and the names that this gives the trait's rule."""
    vocabulary = check.vocabulary
    weapon = check.scope.known("weapon")
    bearers: list[tree.Value] = [owner]
    if scope == "used" and weapon and weapon.type.kind is Kind.ROW and owner == check.scope.known("me"):
        bearers = [weapon]
    elif scope != "own":
        fields = vocabulary.slots.get("held", [])[:1] if scope == "used" else vocabulary.slots.get(scope, [])
        bearers = [attributes.column(check, owner, name) for name in fields]
    for bearer in bearers:
        if bearer is owner or trait in vocabulary.tables[bearer.type.table].columns:
            amount = attributes.column(check, bearer, trait)
            check.rules.used.add(("trait", trait))
            yield compare("ne", amount, number(0)), {} if amount.type == YES_NO else {"amount": amount}


def _readable_here(outer: Scope, names: tuple[str, ...]) -> dict[str, tree.Value]:
    return {name: value for name in (*_ALWAYS_READABLE, *names) if (value := outer.known(name))}


def _scope_for(outer: Scope, point: str, effect: Effect, reads: tuple[str, ...], changes: tuple[str, ...]) -> Scope:
    inner = Scope(outer.function, effect.do.place, prefix=outer.new_variable())
    inner.fixed = {name: value for name, value in _readable_here(outer, reads).items() if name not in changes}
    inner.types = {name: outer.types[name] for name in changes}
    inner.certain = set(changes)
    inner.points = (*outer.points, point)
    inner.borrowed = {name: outer.variable(name) for name in changes}
    may_change = f", and change {listed(changes)}" if changes else ""
    inner.hint = f' At "{point}" a trait may read {listed(inner.fixed) or "nothing"}{may_change}.'
    return inner


def _test(check: Expressions, inner: Scope, when: Snippet | None) -> tree.Value:
    if not when:
        return YES
    inner.origin = when.place
    return type(check)(check.rules, inner).test(parse_expression(when))
