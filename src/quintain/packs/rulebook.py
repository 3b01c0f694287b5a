"""A game apart from the rows of its tables: its declarations, turned into a vocabulary, and its checked rules."""

import keyword
import re
import textwrap
from dataclasses import dataclass
from functools import lru_cache

from quintain import limits
from quintain.errors import LimitError, QuintainError, suggest
from quintain.language.checker import Rules
from quintain.language.kinds import DICE, NUMBER, YES_NO, Kind, Type, either
from quintain.language.source import Definition, read_definitions, too_deep
from quintain.language.vocabulary import ROW_ID, Choice, Effect, Lookup, Offer, Point, Record, Snippet, Vocabulary
from quintain.packs.declarations import Declarations, read_declarations
from quintain.packs.files import Layer
from quintain.packs.schema import ColumnSpec, FieldSpec, GameSpec, StateSpec, TraitSpec, ValueSpec
from quintain.packs.toml_text import Key

_WIDEST_RECORD = 20_000
_LARGEST_LOOKUPS = 1_000_000
_MOST_PER_FOE = 20


def trait_key(name: str) -> str:
    """A trait's name as rules write it, which is also how its spellings are matched.

    >>> trait_key("Two-handed")
    'TWO_HANDED'
    """
    return re.sub(r"[\W_]+", "_", name.upper()).strip("_")


@dataclass(frozen=True, eq=False)
class Rulebook:
    declarations: Declarations
    rules: Rules
    rule_files: tuple[Snippet, ...]
    trait_names: dict[str, str]  # by key

    @property
    def spec(self) -> GameSpec:
        return self.declarations.spec

    @property
    def vocabulary(self) -> Vocabulary:
        return self.rules.vocabulary


def shape_of(spec: GameSpec, table: str) -> str:
    """The table whose columns this one has."""
    return spec.tables[table].like or table


def columns_of(spec: GameSpec, table: str) -> dict[str, ColumnSpec]:
    return spec.tables[shape_of(spec, table)].columns


def read_rulebook(layers: tuple[Layer, ...]) -> Rulebook:
    """Games that differ only in their tables share one rulebook, and so the programs made from it."""

    def is_rules(name: str) -> bool:
        return name.casefold().endswith(".rules") or name.casefold() == "game.toml"

    return _read(tuple(Layer(layer.folder, tuple(f for f in layer.files if is_rules(f[0]))) for layer in layers))


@lru_cache(maxsize=16)
def _read(layers: tuple[Layer, ...]) -> Rulebook:
    declarations = read_declarations(layers)
    definitions: dict[str, Definition] = {}
    rule_files: list[Snippet] = []
    for layer in layers:
        names = [name for name, _ in layer.files if name.casefold().endswith(".rules")]
        files = [Snippet(layer.text(name) or "", layer.place(name, 1)) for name in names]
        definitions |= read_definitions(files)
        rule_files += files
    rules = Rules(_Translation(declarations).vocabulary, definitions)
    vocabulary = rules.vocabulary
    for name, snippet in vocabulary.defaults.items():
        wanted, given = vocabulary.fighter.columns[name].type, rules.entries[f"field {name}"].result
        if either(wanted, given) != wanted:
            raise QuintainError(f'This formula gives {given}, which "{name}" cannot be.', snippet.place)
    return Rulebook(
        declarations, rules, tuple(rule_files), {trait_key(name): name for name in declarations.spec.traits}
    )


class _Translation:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.spec = spec = declarations.spec
        self.vocabulary = vocabulary = Vocabulary(spec.health, spec.endurance or spec.health)
        vocabulary.rulings = {name: tuple(ruling.values) for name, ruling in spec.rulings.items()}
        vocabulary.measures = tuple(spec.measures)
        vocabulary.hurt_measures = tuple(name for name, measure in spec.measures.items() if measure.counts_hurt)
        vocabulary.initiative_every_round = spec.initiative == "every_round"
        vocabulary.points = {name: Point(tuple(p.reads), tuple(p.changes), []) for name, p in spec.points.items()}
        vocabulary.conditions = {name: tuple(condition.ends) for name, condition in spec.conditions.items()}
        vocabulary.derived = {n: self._snippet(d.formula, "derived", n, "formula") for n, d in spec.derived.items()}
        self._check_names()
        self._choices()
        for name, trait in spec.traits.items():
            self._trait(name, trait)
        self._tables()
        self._fighter()

    def _error(self, message: str, *path: Key) -> QuintainError:
        return QuintainError(message, self.declarations.place(*path))

    def _snippet(self, text: str, *path: Key) -> Snippet:
        return self.declarations.snippet(textwrap.dedent(text), *path)

    def _check_names(self) -> None:
        spec, seen = self.spec, dict[str, str]()
        for section in ("fields", "state", "derived", "conditions", "choices"):
            for name in getattr(spec, section):
                if name in seen and (section != "choices" or seen[name] in ("fields", "conditions")):
                    raise self._error(f'"{name}" is already one of the {seen[name]}. Rename one.', section, name)
                if keyword.iskeyword(name) and section != "choices":
                    raise self._error(f'"{name}" is a word of the rule language. Choose another name.', section, name)
                seen[name] = section
        if "target" in spec.choices:
            raise self._error('The table asks for a "target" by itself. Give this another name.', "choices", "target")
        pools = [name for name, field in spec.fields.items() if field.type == "pool"]
        if spec.health not in pools:
            message = f'A game needs a field "{spec.health}" with type = "pool", or health = "NAME" to name another.'
            raise self._error(message + suggest(spec.health, pools), "health")
        if spec.endurance and spec.endurance not in spec.derived:
            raise self._error(
                f'"{spec.endurance}" is not a derived field.{suggest(spec.endurance, spec.derived)}', "endurance"
            )
        for name, table in spec.tables.items():
            for column in sorted(table.columns.keys() & {"name", "traits"}):
                message = f'Every table has a column "{column}" already. Leave this out.'
                raise self._error(message, "tables", name, "columns", column)
        for name, ruling in spec.rulings.items():
            if ruling.default and ruling.default not in ruling.values:
                message = f'"{ruling.default}" is not a value of {name}.{suggest(ruling.default, ruling.values)}'
                raise self._error(message, "rulings", name, "default")

    def _choices(self) -> None:
        for name, choice in self.spec.choices.items():
            type = self._type(choice.type, choice.options, None, "choices", name)
            reads = {key: self._snippet(text, "choices", name, "reads", key) for key, text in choice.reads.items()}
            self.vocabulary.choices[name] = Choice(type, reads, [])

    def _trait(self, name: str, trait: TraitSpec) -> None:
        vocabulary, key = self.vocabulary, trait_key(name)
        if not key or key in vocabulary.traits:
            raise self._error(f'"{name}" is too like another trait\'s name to tell them apart.', "traits", name)
        vocabulary.traits[key] = {"amount": NUMBER, "dice": DICE, None: YES_NO}[trait.takes]
        for number, effect in enumerate(trait.effects, start=len(trait.also) - len(trait.effects)):
            path = ("traits", name) if effect is trait else ("traits", name, "also", number)
            if not (effect.at and effect.do):
                raise self._error(f'The trait {name} needs both "at" (where it acts) and "do" (what it does).', *path)
            if effect.at not in vocabulary.points:
                message = f'The rules have no point called "{effect.at}".{suggest(effect.at, vocabulary.points)}'
                raise self._error(message, *path, "at")
            when = self._snippet(effect.when, *path, "when") if effect.when else None
            scope = effect.scope or trait.scope or "used"
            made = Effect(key, scope, effect.side == "defender", when, self._snippet(effect.do, *path, "do"))
            vocabulary.points[effect.at].effects.append(made)
        if option := trait.option:
            when = self._snippet(option.when, "traits", name, "option", "when") if option.when else None
            vocabulary.choices[option.choice].offers.append(Offer(key, trait.scope or "used", option.name, when))

    def _type(self, name: str, options: list[str], table: str | None, *path: Key) -> Type:
        if name in ("word", "words"):
            if not options:
                raise self._error(f'"{path[-1]}" needs options = [...], the words that it can be.', *path)
            return Type(Kind.WORD if name == "word" else Kind.WORDS, tuple(options))
        if options:
            raise self._error(f'"{path[-1]}" has options, so it needs type = "word".', *path)
        if name in ("row", "rows"):
            return Type(Kind.ROW if name == "row" else Kind.ROWS, table=self._known_table(table or "", *path, "table"))
        return {"yes/no": YES_NO, "dice": DICE}.get(name, NUMBER)

    def _known_table(self, table: str, *path: Key) -> str:
        tables = [name for name, spec in self.spec.tables.items() if not spec.fighters]
        if table not in tables:
            raise self._error(f'game.toml declares no table called "{table}".{suggest(table, tables)}', *path)
        return shape_of(self.spec, table)

    def _add(self, record: Record, name: str, spec: ValueSpec, within: tuple[str, ...], *path: Key) -> None:
        type = self._type(spec.type, spec.options, spec.table, *path)
        if spec.min > spec.max:
            raise self._error(f'"{name}" has a min of {spec.min}, above its max of {spec.max}.', *path)
        length = spec.most if type.kind is Kind.ROWS else 1
        width = 2 if spec.type in ("pool", "words") else 1
        if type.table:
            if type.table in within:
                raise self._error(f"A row of {type.table} cannot hold another row of {type.table}.", *path)
            if len(within) >= limits.NESTING:
                raise too_deep(self.declarations.place(*path))
            width = self._table(type.table, within).width * length + (type.kind is Kind.ROWS)
        record.add(name, type, width, spec.type == "pool", length)
        if record.width > _WIDEST_RECORD:
            place = self.declarations.place(*path)
            raise LimitError(f"With the rows that it holds, this passes the limit of {_WIDEST_RECORD:,} values.", place)

    def _table(self, name: str, within: tuple[str, ...] = ()) -> Record:
        if name not in self.vocabulary.tables:
            record = Record()
            record.add(ROW_ID)
            for column, spec in self.spec.tables[name].columns.items():
                if spec.type not in ("text", "decimal"):
                    self._add(record, column, spec, (*within, name), "tables", name, "columns", column)
            for trait, type in self.vocabulary.traits.items():
                record.add(trait, type)
            self.vocabulary.tables[name] = record
        return self.vocabulary.tables[name]

    def _tables(self) -> None:
        vocabulary = self.vocabulary
        for name, table in self.spec.tables.items():
            if table.like and (table.columns or self._known_table(table.like, "tables", name, "like") != table.like):
                raise self._error('A table is "like" one that has its own columns, and adds none.', "tables", name)
        records = {name: self._table(shape_of(self.spec, name)) for name in self.spec.tables}
        vocabulary.table_shapes = {n: shape_of(self.spec, n) for n, t in self.spec.tables.items() if not t.fighters}
        vocabulary.lookup_width = max((record.width for record in records.values()), default=0)
        for name, table in self.spec.tables.items():
            record = records[name]
            if lookup := table.lookup:
                by_number = lookup.column and lookup.column in record.columns and lookup.min <= lookup.max
                if not (lookup.options or (by_number and record.columns[lookup.column or ""].type == NUMBER)):
                    message = "A look-up needs options, or else a column of numbers with a min and a max."
                    raise self._error(message, "tables", name, "lookup")
                keys = tuple(lookup.options) or range(lookup.min, lookup.max + 1)
                vocabulary.lookups[name] = Lookup(shape_of(self.spec, name), vocabulary.lookup_width, keys)
                vocabulary.lookup_width += len(keys) * record.width
                if vocabulary.lookup_width > _LARGEST_LOOKUPS:
                    message = f"The look-up tables pass the limit of {_LARGEST_LOOKUPS:,} values."
                    raise LimitError(message, self.declarations.place("tables", name, "lookup"))

    def _fighter(self) -> None:
        vocabulary, record = self.vocabulary, self.vocabulary.fighter
        for name, field in self.spec.fields.items():
            self._field(name, field)
        for name, state in self.spec.state.items():
            self._state(name, state)
        for name in vocabulary.conditions:
            record.add(name, YES_NO)
        for name, type in vocabulary.traits.items():
            record.add(name, type)
        for name in ("_side", "_decides", "_absent", "_tries_sidearm"):
            record.add(name)
        for choice in vocabulary.choices:
            record.add(f"_pin {choice}")
            record.add(f"_policy {choice}")
        vocabulary.weapon = next(iter(vocabulary.slots.get("held", [])), "")

    def _field(self, name: str, field: FieldSpec) -> None:
        self._add(self.vocabulary.fighter, name, field, (), "fields", name)
        if field.scope:
            if field.type != "row":
                raise self._error(f'Only a field with type = "row" can be {field.scope}.', "fields", name, "scope")
            self.vocabulary.slots.setdefault(field.scope, []).append(name)
        if field.formula:
            self.vocabulary.defaults[name] = self._snippet(field.formula, "fields", name, "formula")

    def _state(self, name: str, state: StateSpec) -> None:
        type = self._type(state.type, state.options, None, "state", name)
        if not state.per_foe:
            self.vocabulary.fighter.add(name, type)
            self.vocabulary.stays_with_weapon += [name] * state.stays_with_weapon
        elif state.default or state.type == "word":
            raise self._error("What is kept for each foe is a number or a yes or no, from 0 or no.", "state", name)
        elif len(self.vocabulary.per_foe) == _MOST_PER_FOE:
            message = f"This passes the limit of {_MOST_PER_FOE} things kept for each foe."
            raise LimitError(message, self.declarations.place("state", name))
        else:
            self.vocabulary.per_foe[name] = type
