"""A game's declarations as the vocabulary of its rules."""

import textwrap

from quintain import limits
from quintain.compiler.source import too_deep
from quintain.compiler.types import DICE, NUMBER, YES_NO, ValueKind, ValueType
from quintain.compiler.vocabulary import (
    ROW_ID,
    DeclaredChoice,
    LookupLayout,
    RecordLayout,
    SourceText,
    TraitEffect,
    TraitOption,
    TraitPoint,
    Vocabulary,
)
from quintain.errors import LimitError, suggest
from quintain.library import standard_library
from quintain.packs.declarations import Declarations
from quintain.packs.schema import FieldSpec, StateSpec, TraitSpec, ValueSpec
from quintain.packs.spelling import trait_key
from quintain.packs.toml_text import TomlKey

_WIDEST_RECORD = 20_000
_LARGEST_LOOKUPS = 1_000_000
_MOST_PER_FOE = 20


def vocabulary_of(declarations: Declarations) -> Vocabulary:
    return _VocabularyBuilder(declarations).vocabulary


class _VocabularyBuilder:
    def __init__(self, declarations: Declarations) -> None:
        self.error, self.place = declarations.error, declarations.place
        self.spec = spec = declarations.spec
        self.vocabulary = vocabulary = Vocabulary(spec.health, spec.endurance or spec.health, standard_library().state)
        vocabulary.rulings = {name: tuple(ruling.values) for name, ruling in spec.rulings.items()}
        vocabulary.measures = tuple(spec.measures)
        vocabulary.hurt_measures = tuple(name for name, measure in spec.measures.items() if measure.counts_hurt)
        vocabulary.initiative_every_round = spec.initiative == "every_round"
        vocabulary.points = {name: TraitPoint(tuple(p.reads), tuple(p.changes), []) for name, p in spec.points.items()}
        vocabulary.conditions = {name: tuple(condition.ends) for name, condition in spec.conditions.items()}
        vocabulary.derived = {n: self._source(d.formula, "derived", n, "formula") for n, d in spec.derived.items()}
        self._choices()
        for name, trait in spec.traits.items():
            self._trait(name, trait)
        self._tables()
        self._fighter()

    def _source(self, text: str, *path: TomlKey) -> SourceText:
        return SourceText(textwrap.dedent(text), self.place(*path))

    def _choices(self) -> None:
        for name, choice in self.spec.choices.items():
            type = self._type(choice.type, choice.options, None, "choices", name)
            reads = {key: self._source(text, "choices", name, "reads", key) for key, text in choice.reads.items()}
            self.vocabulary.choices[name] = DeclaredChoice(type, reads, [])

    def _trait(self, name: str, trait: TraitSpec) -> None:
        vocabulary, key = self.vocabulary, trait_key(name)
        if not key or key in vocabulary.traits:
            raise self.error(f'"{name}" is too like another trait\'s name to tell them apart.', "traits", name)
        vocabulary.traits[key] = {"amount": NUMBER, "dice": DICE, None: YES_NO}[trait.takes]
        for number, effect in enumerate(trait.effects, start=len(trait.also) - len(trait.effects)):
            path = ("traits", name) if effect is trait else ("traits", name, "also", number)
            if not (effect.at and effect.do):
                raise self.error(f'The trait {name} needs both "at" (where it acts) and "do" (what it does).', *path)
            if effect.at not in vocabulary.points:
                message = f'The rules have no point called "{effect.at}".{suggest(effect.at, vocabulary.points)}'
                raise self.error(message, *path, "at")
            when = self._source(effect.when, *path, "when") if effect.when else None
            scope = effect.scope or trait.scope or "used"
            made = TraitEffect(key, scope, effect.side == "defender", when, self._source(effect.do, *path, "do"))
            vocabulary.points[effect.at].effects.append(made)
        if option := trait.option:
            when = self._source(option.when, "traits", name, "option", "when") if option.when else None
            vocabulary.choices[option.choice].offers.append(TraitOption(key, trait.scope or "used", option.name, when))

    def _type(self, name: str, options: list[str], table: str | None, *path: TomlKey) -> ValueType:
        if name in ("word", "words"):
            if not options:
                raise self.error(f'"{path[-1]}" needs options = [...], the words that it can be.', *path)
            return ValueType(ValueKind.WORD if name == "word" else ValueKind.WORDS, tuple(options))
        if options:
            raise self.error(f'"{path[-1]}" has options, so it needs type = "word".', *path)
        if name in ("row", "rows"):
            kind = ValueKind.ROW if name == "row" else ValueKind.ROWS
            return ValueType(kind, table=self._known_table(table or "", *path, "table"))
        return {"yes/no": YES_NO, "dice": DICE}.get(name, NUMBER)

    def _known_table(self, table: str, *path: TomlKey) -> str:
        tables = [name for name, spec in self.spec.tables.items() if not spec.fighters]
        if table not in tables:
            raise self.error(f'game.toml declares no table called "{table}".{suggest(table, tables)}', *path)
        return self.spec.base_table(table)

    def _add(self, record: RecordLayout, name: str, spec: ValueSpec, within: tuple[str, ...], *path: TomlKey) -> None:
        type = self._type(spec.type, spec.options, spec.table, *path)
        if spec.min > spec.max:
            raise self.error(f'"{name}" has a min of {spec.min}, above its max of {spec.max}.', *path)
        length = spec.most if type.kind is ValueKind.ROWS else 1
        width = 2 if spec.type in ("pool", "words") else 1
        if type.table:
            if type.table in within:
                raise self.error(f"A row of {type.table} cannot hold another row of {type.table}.", *path)
            if len(within) >= limits.NESTING:
                raise too_deep(self.place(*path))
            width = self._table(type.table, within).width * length + (type.kind is ValueKind.ROWS)
        record.add(name, type, width, spec.type == "pool", length)
        if record.width > _WIDEST_RECORD:
            message = f"With the rows that it holds, this passes the limit of {_WIDEST_RECORD:,} values."
            raise LimitError(message, self.place(*path))

    def _table(self, name: str, within: tuple[str, ...] = ()) -> RecordLayout:
        if name not in self.vocabulary.tables:
            record = RecordLayout()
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
                raise self.error('A table is "like" one that has its own columns, and adds none.', "tables", name)
        records = {name: self._table(self.spec.base_table(name)) for name in self.spec.tables}
        vocabulary.base_tables = {n: self.spec.base_table(n) for n, t in self.spec.tables.items() if not t.fighters}
        vocabulary.lookup_width = max((record.width for record in records.values()), default=0)
        for name, table in self.spec.tables.items():
            record = records[name]
            if lookup := table.lookup:
                by_number = lookup.column and lookup.column in record.columns and lookup.min <= lookup.max
                if not (lookup.options or (by_number and record.columns[lookup.column or ""].type == NUMBER)):
                    message = "A look-up needs options, or else a column of numbers with a min and a max."
                    raise self.error(message, "tables", name, "lookup")
                keys = tuple(lookup.options) or range(lookup.min, lookup.max + 1)
                vocabulary.lookups[name] = LookupLayout(self.spec.base_table(name), vocabulary.lookup_width, keys)
                vocabulary.lookup_width += len(keys) * record.width
                if vocabulary.lookup_width > _LARGEST_LOOKUPS:
                    message = f"The look-up tables pass the limit of {_LARGEST_LOOKUPS:,} values."
                    raise LimitError(message, self.place("tables", name, "lookup"))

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
            record.add(f"_pin_list {choice}")
        vocabulary.weapon = next(iter(vocabulary.slots.get("held", [])), "")

    def _field(self, name: str, field: FieldSpec) -> None:
        self._add(self.vocabulary.fighter, name, field, (), "fields", name)
        if field.scope:
            if field.type != "row":
                raise self.error(f'Only a field with type = "row" can be {field.scope}.', "fields", name, "scope")
            self.vocabulary.slots.setdefault(field.scope, []).append(name)
        if field.formula:
            self.vocabulary.defaults[name] = self._source(field.formula, "fields", name, "formula")

    def _state(self, name: str, state: StateSpec) -> None:
        type = self._type(state.type, state.options, None, "state", name)
        if not state.per_foe:
            self.vocabulary.fighter.add(name, type)
            if state.stays_with_weapon:
                self.vocabulary.stays_with_weapon.append(name)
        elif state.default or state.type == "word":
            raise self.error("What is kept for each foe is a number or a yes or no, from 0 or no.", "state", name)
        elif len(self.vocabulary.per_foe) == _MOST_PER_FOE:
            message = f"This passes the limit of {_MOST_PER_FOE} things kept for each foe."
            raise LimitError(message, self.place("state", name))
        else:
            self.vocabulary.per_foe[name] = type
