"""What can be typed for a game: everything that it names, each with its meaning and its source."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from quintain import limits
from quintain.errors import QuintainError, did_you_mean, listed
from quintain.packs.cells import CellValue, Row, default_value, shown, shown_traits
from quintain.packs.game import Game
from quintain.packs.review import SourcedRule, function_lines, sourced_rules
from quintain.packs.schema import ColumnSpec, ConditionSpec, DocumentedSpec, FieldSpec, StateSpec, TraitSpec, ValueSpec
from quintain.packs.spelling import name_key, trait_key
from quintain.records import Unpublished
from quintain.runtime.fighters import make_fighter

NOT_MODELLED = "not modelled"
MANY_COLUMNS = 30  # a table with more is too wide to draw, and its rows are shown without their usual cells


@dataclass(frozen=True)
class ReferenceEntry:
    """One thing that a game names. `source` is "text", "core" or "ours", or empty for a function."""

    kind: str
    name: str
    text: str
    source: str
    place: str
    facts: dict[str, str] = field(default_factory=dict)
    rule: str = ""


@dataclass(frozen=True)
class ReferenceSection:
    """The things of one kind. `columns` describes those of a table, and is None for any other section."""

    name: str
    text: str
    entries: tuple[ReferenceEntry, ...]
    columns: tuple[ReferenceEntry, ...] | None = None


def tables(game: Game) -> Iterator[ReferenceSection]:
    for name, table in game.spec.tables.items():
        path = "tables", table.like or name, "columns"
        columns = tuple(
            _declared("column", column, spec, str(game.place(*path, column)), _value(spec))
            for column, spec in game.spec.columns_of(name).items()
        )
        yield ReferenceSection(name, table.text, tuple(_row(game, row) for row in game.tables[name]), columns)


def declared_sections(game: Game) -> Iterator[ReferenceSection]:
    spec = game.spec

    def section(name: str, kind: str, text: str, facts: Mapping[str, dict[str, str]]) -> ReferenceSection:
        entries = (
            _declared(kind, key, entry, "" if key in game.extras else str(game.place(name, key)), facts[key])
            for key, entry in getattr(spec, name).items()
        )
        return ReferenceSection(name, text, tuple(entries))

    fields = {name: _value(one) | _keeping(game, name, one) for name, one in spec.fields.items()}
    yield section("fields", "field", "What a description can set, as FIELD=VALUE.", fields)
    choices = {
        name: {"options": _choice_options(game, name), "a pin can read": ", ".join(one.reads)}
        for name, one in spec.choices.items()
    }
    yield section("choices", "choice", "What a description can pin: CHOICE=OPTION, perhaps with: if TEST.", choices)
    traits = {name: _trait(game, name, one) for name, one in spec.traits.items()}
    yield section("traits", "trait", "What rows and fighters can have.", traits)
    conditions = {name: _condition(name, one) for name, one in spec.conditions.items()}
    yield section("conditions", "condition", "A description can name one, to start with it.", conditions)
    rulings = {
        name: {"values": ", ".join(one.values), "in force": dict(game.rulings)[name]}
        for name, one in spec.rulings.items()
    }
    yield section("rulings", "ruling", "Where the rules can be read in several ways: --rule NAME=VALUE.", rulings)
    measures = {name: {"unit": one.unit} for name, one in spec.measures.items()}
    yield section("measures", "measure", "What odds, table and roll report.", measures)
    derived = {name: {"formula": one.formula} for name, one in spec.derived.items()}
    yield section("derived", "derived value", "Worked out from a fighter's fields.", derived)
    state = {name: _state(game, name, one) for name, one in spec.state.items()}
    yield section("state", "state", "What the rules keep track of in a fight.", state)
    points = {name: {"reads": ", ".join(p.reads), "changes": ", ".join(p.changes)} for name, p in spec.points.items()}
    yield section("points", "point", "Where a trait can act.", points)
    if spec.dice:
        dice = {name: {"faces": ", ".join(one.faces)} for name, one in spec.dice.items()}
        yield section("dice", "die", "Dice with symbols.", dice)


def listed_sections(game: Game) -> Iterator[ReferenceSection]:
    """The sections whose entries have no text or source, if the game has them."""
    words = {name: {"words": ", ".join(words)} for name, words in game.spec.words.items()}
    examples = {
        name: {key: "; ".join(value) if key == "rule" else str(value) for key, value in stated.items()}
        for name, example in game.spec.examples.items()
        for stated in [example.model_dump(exclude_defaults=True)]
    }
    for name, kind, text, facts in (
        ("words", "list of words", "Lists that fields, choices and rules can name.", words),
        ("examples", "example", "Attacks with given dice, which `check` runs.", examples),
    ):
        if facts:
            entries = (ReferenceEntry(kind, key, "", "", str(game.place(name, key)), facts[key]) for key in facts)
            yield ReferenceSection(name, text, tuple(entries))


def rule_sections(game: Game) -> Iterator[ReferenceSection]:
    rules = sourced_rules(game)
    marked = (_sourced(rule) for rule in rules if rule.place.file.casefold().endswith(".rules"))
    yield ReferenceSection("rules", "The rules whose source is marked, by the function that holds each.", tuple(marked))
    functions = (
        ReferenceEntry(
            "function",
            name,
            " ".join((ast.get_docstring(definition.syntax) or "").split()),
            "",
            str(definition.place),
            rule="\n".join(function_lines(game, name)),
        )
        for name, definition in game.rules.definitions.items()
    )
    yield ReferenceSection("functions", "How an attack and a turn go.", tuple(functions))
    ours = (_sourced(rule) for rule in rules if rule.source == "ours")
    yield ReferenceSection("ours", "What the game leaves open, and this pack has settled.", tuple(ours))


def _sourced(rule: SourcedRule) -> ReferenceEntry:
    return ReferenceEntry("rule", rule.name, rule.text, rule.source, str(rule.place))


def _declared(kind: str, name: str, spec: DocumentedSpec, place: str, facts: dict[str, str]) -> ReferenceEntry:
    rule = _effects(spec) if isinstance(spec, TraitSpec) else ""
    filled = {key: fact for key, fact in facts.items() if fact}
    return ReferenceEntry(kind, name, spec.text, spec.source, place, filled, rule)


def _options(type: str, options: list[str]) -> str:
    return ", ".join(options) or {"yes/no": "yes, no", "number": "a number"}.get(type, type)


def _choice_options(game: Game, name: str) -> str:
    choice = game.spec.choices[name]
    if choice.type == "fighter":
        return f"a way to pick a fighter: {listed(game.pin_options(name), 'or')}"
    if choice.type == "row":
        return f"one of {choice.table} ({listed(game.pin_options(name), 'or')}), or random"
    return _options(choice.type, choice.options)


def _keeping(game: Game, name: str, spec: FieldSpec | StateSpec) -> dict[str, str]:
    """Its entries, and what puts it back if that is not the usual."""
    entries = game.rules.vocabulary.entries.get(name)
    lasts = spec.lasts if "lasts" in spec.model_fields_set else None
    return {"entries": f"{listed(entries.keys)}, as in {entries.columns[0]}" if entries else "", "lasts": _lasts(lasts)}


def _lasts(lifetime: str | None) -> str:
    return {None: "", "fight": "for one fight", "always": "always"}.get(lifetime, f"until a {lifetime}")


def _state(game: Game, name: str, spec: StateSpec) -> dict[str, str]:
    takes = {"row": f"one of {spec.table}", "fighter": "a fighter", "pool": "a pool"}.get(spec.type)
    owner = {"side": "each side", "fight": "the whole fight"}.get(spec.of, "")
    return {"takes": takes or _options(spec.type, spec.options), "kept for": owner} | _keeping(game, name, spec)


def _condition(name: str, spec: ConditionSpec) -> dict[str, str]:
    most = f" up to {spec.max}" if spec.max < limits.VALUE else ""
    return {
        "takes": f"a value{most}, as in {name}=1" if spec.takes else "",
        "ends": ", ".join(spec.ends).replace("_", " "),
        "rounds": str(spec.rounds or ""),
        "fades": f"by {spec.fades} each turn" if spec.fades else "",
        "each turn": spec.each_turn.strip(),
        "save": spec.save.strip(),
        "stacks": "" if spec.stacks == "replace" else spec.stacks,
        "lasts": "" if spec.lasts == "fight" else _lasts(spec.lasts),
    }


def _value(spec: ValueSpec) -> dict[str, str]:
    low, high = spec.min > -limits.VALUE, spec.max < limits.VALUE
    span = f"{spec.min} to {spec.max}" if low and high else f"{spec.min} or more" if low else f"up to {spec.max}"
    number = (span if low or high else "a number") + (f" ({spec.unit})" if spec.unit else "")
    takes = [*spec.takes, "this"] if isinstance(spec, ColumnSpec) else []
    kinds = {
        "number": number,
        "pool": f"a pool, {span}" if low or high else "a pool",
        "die": f"one die, d{spec.min} to d{spec.max}" if low and high else "one die, such as d8",
        "rule": f"statements about {listed(takes)}",
        "formula": f"a formula about {listed(takes)}",
        "words": f"any of {', '.join(spec.options)}",
        "row": f"one of {spec.table}",
        "rows": f"up to {spec.most} of {spec.table}",
    }
    formula = spec.formula if isinstance(spec, FieldSpec) else ""
    return {
        "takes": kinds.get(spec.type) or _options(spec.type, spec.options),
        "default": formula or shown(spec.default),
    }


def _trait(game: Game, name: str, trait: TraitSpec) -> dict[str, str]:
    bearers = [row.name for rows in game.tables.values() for row in rows if name in row.traits]
    return {
        "takes": {"amount": "a number", "dice": "dice", None: ""}[trait.takes],
        "effect": "none in a fight" if trait.flavor else "" if trait.modelled else NOT_MODELLED,
        "on": ", ".join(bearers),
    }


def _effects(trait: TraitSpec) -> str:
    lines = []
    for effect in trait.effects:
        whose = ", for the defender" if effect.side == "defender" else ""
        lines.append(f"at {effect.at}{whose}" + (f", when {effect.when.strip()}:" if effect.when else ":"))
        lines += [f"    {line}" for line in effect.do.strip("\n").splitlines()]
    if option := trait.option:
        lines.append(f"opens {option.choice}={option.name}" + (f" when {option.when}" if option.when else ""))
    return "\n".join(lines)


@lru_cache(maxsize=16)
def _usual_cells(game: Game, table: str) -> dict[str, CellValue]:
    columns = game.spec.columns_of(table)
    wide = columns if len(columns) > MANY_COLUMNS else {}
    return {name: default_value(name, column, game.find_row) for name, column in wide.items()}


def _row(game: Game, row: Row) -> ReferenceEntry:
    table = game.spec.tables[row.table]
    usual = {} if table.fighters else _usual_cells(game, row.table)
    facts = {name: "" if name in usual and value == usual[name] else shown(value) for name, value in row.cells.items()}
    facts["traits"] = ", ".join(
        shown_traits({name: amount}) + ("" if game.spec.traits[name].modelled else f" ({NOT_MODELLED})")
        for name, amount in row.traits.items()
    )
    if not table.fighters:
        return ReferenceEntry(f"row of {row.table}", row.name, "", table.source, str(row.place), facts | row.notes)
    words = [facts.pop("description"), *(f"{name}={text}" for name in game.spec.fields if (text := facts.pop(name)))]
    left_out = "; ".join(filter(None, (facts.pop("not_modelled_harm"), facts.pop("not_modelled"))))
    text, source = facts.pop("text"), facts.pop("source") or table.source
    facts = {"description": ", ".join(filter(None, words)), **facts, NOT_MODELLED: left_out}
    return ReferenceEntry("ready-made fighter", row.name, text, source, str(row.place), facts | row.notes)


@dataclass(frozen=True)
class GameSummary:
    name: str
    title: str
    about: str
    author: str
    licence: str
    url: str


@dataclass(frozen=True)
class GameOverview:
    """What a game has: the `names` in each section, and an `attacker` and a `target` to try."""

    game: GameSummary
    credit_note: str
    leaves_out: tuple[str, ...]
    tables: tuple[str, ...]
    names: dict[str, tuple[str, ...]]
    not_modelled: tuple[str, ...]
    attacker: Unpublished[str]
    target: Unpublished[str]


@dataclass(frozen=True)
class ReferenceMatches:
    """All that one name means, which can be several things, such as a table, a field and a function."""

    sections: tuple[ReferenceSection, ...]
    entries: tuple[ReferenceEntry, ...]


def summary(game: Game) -> GameSummary:
    spec = game.spec
    return GameSummary(game.name, spec.name, spec.about, spec.credit.author, spec.credit.licence, spec.credit.url)


def overview(game: Game) -> GameOverview:
    names: dict[str, tuple[str, ...]] = {}
    for section in _sections(game):
        names.setdefault(section.name, tuple(entry.name for entry in section.entries))
    return GameOverview(
        summary(game),
        game.spec.credit.note,
        tuple(game.spec.leaves_out),
        tuple(game.tables),
        names,
        tuple(name for name, trait in game.spec.traits.items() if not trait.modelled),
        game.entrants[0].description if game.entrants else "",
        next(iter(game.targets), ""),
    )


def look_up(game: Game, name: str) -> ReferenceMatches:
    key, sections = _key(name), _sections(game)
    wanted = (key, "FUNCTIONS") if key == "RULES" else (key,)
    named = [one for one in sections if _key(one.name) in wanted or (key == "TABLES" and one.columns is not None)]
    entries = [entry for section in sections for entry in section.entries if not _repeats_another(entry)]
    found = [entry for entry in entries if _key(entry.name) == key]
    columns = [column for section in sections for column in section.columns or ()]
    found = found or list({column.place: column for column in columns if _key(column.name) == key}.values())
    found += _whole_fighter(game, name, is_known=bool(named or found))
    if not named and not found:
        near = did_you_mean(name, [*(section.name for section in sections), *(entry.name for entry in entries)])
        raise QuintainError(
            f'This game has nothing called "{name}".{near} `quintain show {game.name}` lists its parts.'
        )
    return ReferenceMatches(tuple(named), tuple(found))


def _whole_fighter(game: Game, text: str, is_known: bool) -> list[ReferenceEntry]:
    """All that a description comes to. A ready-made fighter's row says that already, unless it has a build."""
    row = game.fighters.get(name_key(text))
    is_built = row and any(table.build and row.cells.get(table.build.by) for table in game.spec.tables.values())
    if not is_built and (is_known or not any(sign in text for sign in ",=")):
        return []
    fighter = make_fighter(game, text)
    facts = {
        name: shown(value)
        for name in game.fields
        if (value := fighter.values.get(name)) and (game.fields[name].formula or value != game.defaults.get(name))
    }
    facts["traits"] = shown_traits(fighter.description.traits)
    remarks = " ".join((*fighter.warnings, *fighter.notes))
    return [ReferenceEntry("fighter", fighter.name, remarks, "", "", facts)]


@lru_cache(maxsize=1)
def _sections(game: Game) -> list[ReferenceSection]:
    sections = list(tables(game))
    if game.spec.compare.entrants:
        entrants = (
            ReferenceEntry("entrant", e.name, "", "", "", {"description": e.description}) for e in game.entrants
        )
        sections.append(ReferenceSection("entrants", "What table, study and rate compare.", tuple(entrants)))
    return [*sections, *declared_sections(game), *listed_sections(game), *rule_sections(game)]


def _repeats_another(entry: ReferenceEntry) -> bool:
    return entry.kind == "rule" or (entry.kind == "entrant" and entry.facts["description"] == entry.name)


def _key(name: str) -> str:
    return trait_key(name) or name
