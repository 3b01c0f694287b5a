"""A trait or an ability from menus: when it acts, if what is so, and what it then does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import tomlkit

from quintain.compiler.types import ValueKind
from quintain.errors import QuintainError, listed
from quintain.formats import counted, spoken
from quintain.packs.cells import one_word, whole_dice, whole_number
from quintain.packs.editing.pack_files import GAME, top_file, with_toml
from quintain.packs.editing.row_edits import with_cell
from quintain.packs.editing.table_texts import TRAITS, table_texts
from quintain.packs.files import Pack
from quintain.packs.game import Game
from quintain.packs.spelling import trait_key

_KINDS = {"number": ValueKind.NUMBER, "pool": ValueKind.NUMBER, "yes/no": ValueKind.YES_NO, "word": ValueKind.WORD}
_WHO = {"me": "the attacker", "foe": "the target"}
COMPARISONS = {
    ValueKind.NUMBER: {">=": "is at least", "<=": "is at most", "==": "is exactly", "!=": "is not"},
    ValueKind.WORD: {"==": "is", "!=": "is not"},
    ValueKind.YES_NO: {"yes": "is so", "no": "is not so"},
}


class TraitBearer(NamedTuple):
    """What can have a trait: rows of these tables, or a fighter itself."""

    words: str
    scope: str
    side: str
    tables: tuple[str, ...]


class TestSubject(NamedTuple):
    """Something that an "if" can ask about."""

    words: str
    kind: ValueKind
    options: tuple[str, ...] = ()


class EffectPhrase(NamedTuple):
    """Something that a "then" can do. Its words and its rule have {} for what it `takes`: an amount, or rounds."""

    words: str
    rule: str
    takes: str = ""

    @property
    def label(self) -> str:
        return self.words.format("…")


class TraitTest(NamedTuple):
    subject: str
    comparison: str
    value: str


@dataclass(frozen=True)
class TraitPlan:
    """What was picked. An ability has a `cost`: a pool, or "" for uses of its own, and how much.

    With `takes_amount`, each bearer gives its own number for the first effect's.
    """

    name: str
    bearer: str
    point: str
    tests: Sequence[TraitTest]
    effects: Sequence[tuple[str, str]]
    rows: Sequence[str] = ()
    takes_amount: bool = False
    cost: tuple[str, str] | None = None


class BuiltEntry(NamedTuple):
    """Something made from menus: what it says, the TOML that states it, and the pack that has it."""

    name: str
    sentence: str
    text: str
    pack: Pack


def trait_points(game: Game) -> dict[str, str]:
    """When a trait can act, in the game's own words."""
    points = {name: point for name, point in game.spec.points.items() if name in game.rules.point_types}
    return {name: point.text.rstrip(".") or f"At “{spoken(name)}”" for name, point in points.items()}


def trait_bearers(game: Game, of_fighters: bool = False) -> dict[str, TraitBearer]:
    fields, bearers = game.spec.fields.values(), {}
    held, worn = (tuple(dict.fromkeys(str(one.table) for one in fields if one.scope == s)) for s in ("held", "worn"))
    own = tuple(dict.fromkeys(row.table for row in game.fighters.values()))
    if held and not of_fighters:
        bearers["used"] = TraitBearer("The weapon that strikes", "used", "attacker", held[:1])
    for side, who in zip(("attacker", "defender"), _WHO.values(), strict=True):
        for scope, verb, tables in (("held", "holds", held), ("worn", "wears", worn)):
            if tables and not of_fighters:
                bearers[f"{side} {scope}"] = TraitBearer(f"What {who} {verb}", scope, side, tables)
        bearers[f"{side} own"] = TraitBearer(f"{who.capitalize()} itself", "own", side, own)
    return bearers


def subjects_at(game: Game, point: str) -> dict[str, TestSubject]:
    """By the expression that reads each."""
    known = game.rules.point_types.get(point, {})
    subjects = {
        name: TestSubject(("" if one.kind is ValueKind.YES_NO else "the ") + spoken(name), one.kind, one.options)
        for name, one in known.items()
        if one.kind in COMPARISONS
    }
    if {*_WHO} <= {*known}:
        subjects["distance(me, foe)"] = TestSubject("the distance", ValueKind.NUMBER)
    for who in filter(known.__contains__, _WHO):
        for name, field in game.spec.fields.items():
            if field.type in _KINDS and field.per is None and name not in game.extras:
                words = f"{_WHO[who]}'s {spoken(name)}"
                subjects[f"{who}.{name}"] = TestSubject(words, _KINDS[field.type], tuple(field.options))
        for name in game.spec.conditions:
            subjects[f"{who}.{name}"] = TestSubject(f"{_WHO[who]} is {spoken(name)}", ValueKind.YES_NO)
    if "weapon" in known and known["weapon"].kind is ValueKind.ROW:
        for name, column in game.spec.columns_of(known["weapon"].table).items():
            if column.type in _KINDS:
                words = f"the weapon's {spoken(name)}"
                subjects[f"weapon.{name}"] = TestSubject(words, _KINDS[column.type], tuple(column.options))
    return subjects


def effects_at(game: Game, point: str) -> dict[str, EffectPhrase]:
    return {phrase.rule.format("N"): phrase for phrase in _effects(game, point)}


def _effects(game: Game, point: str) -> Iterator[EffectPhrase]:
    known = game.rules.point_types.get(point, {})
    for name in game.spec.points[point].changes if known else ():
        if known[name].kind is ValueKind.NUMBER:
            yield EffectPhrase(f"add {{}} to the {spoken(name)}", f"{name} += {{}}", "amount")
            yield EffectPhrase(f"take {{}} off the {spoken(name)}", f"{name} -= {{}}", "amount")
            yield EffectPhrase(f"make the {spoken(name)} {{}}", f"{name} = {{}}", "amount")
            yield EffectPhrase(f"double the {spoken(name)}", f"{name} = {name} * 2")
            yield EffectPhrase(f"halve the {spoken(name)}", f"{name} = {name} // 2")
        elif known[name].kind is ValueKind.YES_NO:
            yield EffectPhrase(f"give {spoken(name)}", f"{name} = True")
            yield EffectPhrase(f"take away {spoken(name)}", f"{name} = False")
    for who in filter(known.__contains__, reversed(_WHO)):
        whom = _WHO[who]
        if game.spec.fields[game.spec.health].per is None:
            yield EffectPhrase(f"hurt {whom} by {{}}", f"hurt({who}, {{}})", "amount")
            yield EffectPhrase(f"heal {whom} by {{}}", f"heal({who}, {{}})", "amount")
        for pool in spendable_pools(game):
            level = f"{who}.{pool}"
            yield EffectPhrase(f"take {{}} {spoken(pool)} from {whom}", f"{level} = max(0, {level} - {{}})", "amount")
            gained = f"{level} = min(maximum({level}), {level} + {{}})"
            yield EffectPhrase(f"give {whom} {{}} {spoken(pool)}", gained, "amount")
        for name in game.spec.conditions:
            giving = f"give({who}, '{name}', by={next((one for one in _WHO if one != who and one in known), who)}"
            yield EffectPhrase(f"make {whom} {spoken(name)}", f"{giving})")
            yield EffectPhrase(f"make {whom} {spoken(name)} for {{}}", f"{giving}, rounds={{}})", "rounds")


def spendable_pools(game: Game) -> list[str]:
    return [name for name in game.spec.pools[1:] if game.spec.fields[name].per is None]


def build_trait(game: Game, plan: TraitPlan) -> BuiltEntry:
    """The pack is not loaded here, so a rule that this game refuses is found later."""
    key = trait_key(plan.name)
    if not re.fullmatch(r"[A-Z][A-Z0-9_]{0,39}", key):
        raise QuintainError("Give it a name that starts with a letter, in up to 40 plain letters and digits.")
    if key in game.rulebook.trait_names:
        raise QuintainError(f"There is a trait {key} already.")
    if plan.point not in trait_points(game) or not plan.effects:
        raise QuintainError("Pick when it acts, and what it then does.")
    bearer = _picked(trait_bearers(game), plan.bearer)
    tests = [_test(_picked(subjects_at(game, plan.point), test.subject), test) for test in plan.tests]
    entry: dict[str, Any] = {"text": "", "source": "ours"}
    effects = []
    for rule, typed in plan.effects:
        phrase = _picked(effects_at(game, plan.point), rule)
        words, value = _amount(phrase, typed)
        if plan.takes_amount and phrase.takes == "amount" and "takes" not in entry:
            is_dice = value.startswith("roll")
            entry |= {"takes": "dice" if is_dice else "amount", "default": words if is_dice else int(value)}
            words, value = f"its {'dice' if is_dice else 'number'}", "roll(amount)" if is_dice else "amount"
        effects.append((phrase.words.format(words), phrase.rule.format(value)))
    sentence = trait_points(game)[plan.point] + (f", if {listed(words for words, _ in tests)}" if tests else "")
    conditions, rules, declared = [rule for _, rule in tests], [rule for _, rule in effects], dict[str, Any]()
    if plan.cost:
        offer, asked, paid, declared = _cost(key, "me" if bearer.side == "attacker" else "foe", *plan.cost)
        sentence, conditions, rules = f"{sentence}, {offer} to", [*conditions, asked], [paid, *rules]
    entry["text"] = f"{sentence}{'' if plan.cost else ':'} {listed(words for words, _ in effects)}."
    entry |= {"scope": bearer.scope, "side": bearer.side, "at": plan.point}
    entry |= {"when": " and ".join(conditions), "do": "; ".join(rules), **declared}
    entry = {name: value for name, value in entry.items() if value not in ("", "used", "attacker")}
    pack = with_entry(game.pack, GAME, TRAITS, key, entry)
    text = tomlkit.dumps({TRAITS: {key: entry}})
    return BuiltEntry(key, entry["text"], text, _given_to(pack, key, bearer, plan.rows))


def with_entry(pack: Pack, file: str, holder: str, name: str, entry: dict[str, Any]) -> Pack:
    def add(document: Any) -> None:
        document.setdefault(holder, tomlkit.table(is_super_table=True))[name] = entry

    return with_toml(pack, top_file(pack, file), add)


def _picked(options: dict[str, Any], key: str) -> Any:
    if key not in options:
        raise QuintainError(f'"{key}" cannot be used at that moment. Pick another.')
    return options[key]


def _test(subject: TestSubject, test: TraitTest) -> tuple[str, str]:
    comparison = _picked(COMPARISONS[subject.kind], test.comparison)
    if subject.kind is ValueKind.YES_NO:
        if " is " in subject.words:
            words = subject.words if test.comparison == "yes" else subject.words.replace(" is ", " is not ", 1)
        else:
            words = f"“{subject.words}” {comparison}"
        return words, test.subject if test.comparison == "yes" else f"not {test.subject}"
    name = subject.words.capitalize()
    is_word = subject.kind is ValueKind.WORD
    value = one_word(name, test.value, subject.options) if is_word else whole_number(name, test.value)
    return f"{subject.words} {comparison} {value}", f"{test.subject} {test.comparison} {value!r}"


def _amount(phrase: EffectPhrase, typed: str) -> tuple[str, str]:
    """In words, and in a rule."""
    what = f"The amount in “{phrase.label}”"
    if phrase.takes == "rounds":
        rounds = whole_number(what, typed, 1)
        return counted(rounds, "round"), str(rounds)
    if phrase.takes and "d" in typed.casefold():
        dice = whole_dice(what, typed)
        return str(dice), f"roll({str(dice)!r})"
    number = str(whole_number(what, typed)) if phrase.takes else ""
    return number, number


def _cost(key: str, who: str, pool: str, typed: str) -> tuple[str, str, str, dict[str, Any]]:
    """What is offered, the test that asks for it, the rule that pays, and what they need declared."""
    name, amount = key.lower(), whole_number("The cost" if pool else "The number of uses", typed, 1)
    offer = f"{_WHO[who]} may spend {amount} {spoken(pool)}"
    declared: dict[str, Any] = {"choices": {f"use_{name}": {"type": "yes/no", "text": f"Whether to use {key}."}}}
    if not pool:
        uses = "its one use" if amount == 1 else f"one of its {amount} uses"
        offer, pool = f"{_WHO[who]} may spend {uses}", f"{name}_uses"
        declared["fields"] = {pool: {"type": "pool", "formula": f"{amount} if {key} else 0", "min": 0}}
        amount = 1
    asked = f"{who}.{pool} >= {amount} and choose({who}, 'use_{name}', usual=True)"
    return offer, asked, f"{who}.{pool} -= {amount}", declared


def _given_to(pack: Pack, key: str, bearer: TraitBearer, rows: Sequence[str]) -> Pack:
    for name in rows:
        for table in (table_texts(pack)[table] for table in bearer.tables):
            for row in (row for row in table.rows.values() if row.name == name):
                traits = ", ".join(filter(None, [row.cells.get(TRAITS, "").strip("-"), key]))
                pack = with_cell(pack, table, row.name, TRAITS, traits)
    return pack
