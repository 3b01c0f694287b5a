"""What game.toml may hold."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from quintain import limits
from quintain.compiler.vocabulary import ConditionEnd, TraitScope

FORMAT = 1

_NAME, _WORD = r"^[a-z][a-z0-9_]*$", r"^[^\s,;/=]+( [^\s,;/=]+)*$"
PATTERNS = {
    _NAME: "a name is in small letters, digits and _, and starts with a letter",
    _WORD: "a word has no comma, semicolon, slash or =, and only single spaces between its parts",
}

SpecName = Annotated[str, Field(pattern=_NAME, max_length=60)]
SpecWord = Annotated[str, Field(pattern=_WORD, max_length=60)]
SpecWords = Annotated[list[SpecWord], Field(max_length=50)]
SpecNumber = Annotated[int, Field(ge=-limits.VALUE, le=limits.VALUE)]
RuleSource = Literal["text", "core", "ours"]
CellType = Literal["number", "yes/no", "word", "words", "dice", "row", "rows", "decimal", "text"]
FieldType = Literal["number", "yes/no", "word", "words", "dice", "row", "rows", "pool"]


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class DocumentedSpec(StrictModel):
    text: str = Field(default="", description="What it means, for people.")
    source: RuleSource = Field(default="text", description="The game's text, its core rules, or our own choice.")


class Credit(StrictModel):
    author: str = "not stated"
    licence: str = "none stated"
    url: str = ""
    note: str = ""


class ValueSpec(DocumentedSpec):
    type: str = "number"
    default: SpecNumber | bool | str | None = None
    min: SpecNumber = -limits.VALUE
    max: SpecNumber = limits.VALUE
    options: SpecWords = Field(default=[], description="The words that it can be.")
    table: SpecName | None = Field(default=None, description="Where its row comes from.")
    most: int = Field(default=4, ge=1, le=20, description="How many rows a list of rows can hold.")
    unit: str = ""


class ColumnSpec(ValueSpec):
    type: CellType = "number"
    overrides: list[SpecName] = Field(
        default=[], description="Columns that a description also sets when it sets this one."
    )


class FieldSpec(ValueSpec):
    type: FieldType = "number"
    formula: str = Field(default="", description="The default, worked out from other fields.")
    scope: Literal["held", "worn"] | None = Field(default=None, description="Which traits of this row take effect.")


class StateSpec(DocumentedSpec):
    type: Literal["number", "yes/no", "word"] = "number"
    default: SpecNumber | bool | str | None = None
    options: SpecWords = []
    per_foe: bool = Field(default=False, description="Kept for each other fighter, from 0 or no: me.name[foe].")
    stays_with_weapon: bool = Field(default=False, description="Put away with the weapon when a sidearm is taken up.")


class DerivedSpec(DocumentedSpec):
    formula: str


class ConditionSpec(DocumentedSpec):
    ends: list[ConditionEnd] = []


class LookupSpec(StrictModel):
    """Either `column`, `min` and `max`: a row serves from its number up to the next row's. Or `options`: by name."""

    column: SpecName | None = None
    min: int = Field(default=0, ge=-1000, le=1000)
    max: int = Field(default=0, ge=-1000, le=1000)
    options: SpecWords = []


class TableSpec(DocumentedSpec):
    columns: dict[SpecName, ColumnSpec] = {}
    like: SpecName | None = Field(default=None, description="Another table, whose columns this one has too.")
    fighters: bool = Field(default=False, description="Its rows are ready-made fighters.")
    lookup: LookupSpec | None = None


class ChoiceSpec(DocumentedSpec):
    type: Literal["word", "number", "yes/no"] = "word"
    options: SpecWords = []
    reads: dict[SpecName, str] = Field(
        default={}, description="What a pin's condition may read, as the rules name it there."
    )
    smart: bool = Field(default=True, description="False keeps it as usual in smart play: for moving and waiting.")


class RulingSpec(DocumentedSpec):
    values: Annotated[SpecWords, Field(min_length=1)]
    default: SpecWord | None = Field(default=None, description="The first value, unless given.")


class MeasureSpec(DocumentedSpec):
    unit: str = ""
    counts_hurt: bool = Field(default=False, description="Every hurt to a target is added to it.")


class PointSpec(DocumentedSpec):
    reads: list[SpecName] = []
    changes: list[SpecName] = []


class EffectSpec(StrictModel):
    at: SpecName | None = None
    when: str = ""
    do: str = ""
    side: Literal["attacker", "defender"] = "attacker"
    scope: TraitScope | None = Field(default=None, description="The trait's own scope, unless given.")


class OptionSpec(StrictModel):
    choice: SpecName
    name: SpecWord
    when: str = ""


class TraitSpec(DocumentedSpec, EffectSpec):
    takes: Literal["amount", "dice"] | None = None
    default: SpecNumber | str | None = Field(default=None, description="What it takes when a cell gives nothing.")
    also: list[EffectSpec] = []
    option: OptionSpec | None = None
    fields: dict[SpecName, FieldSpec] = {}
    state: dict[SpecName, StateSpec] = {}
    conditions: dict[SpecName, ConditionSpec] = {}
    choices: dict[SpecName, ChoiceSpec] = {}
    recipe: str = Field(default="", description="A ready-made trait to start from.")
    flavor: bool = Field(default=False, description="It has no effect on a fight.")
    modelled: bool = Field(default=True, description="False while it has an effect that no rule gives it yet.")

    @property
    def effects(self) -> list[EffectSpec]:
        return [self, *self.also] if self.at or self.do or self.when else self.also


class CompareSpec(StrictModel):
    """What the study and the ratings compare. Everything here that describes a fighter is a description."""

    noun: str = Field(default="weapon", description="What one entrant is called.")
    table: SpecName | None = Field(
        default=None, description="Its rows are the entrants; the main weapon's table by default."
    )
    entrants: dict[str, str] = Field(
        default={}, description="Entrants by name, in place of a table's or refining its rows."
    )
    targets: list[str] = Field(default=[], description="Ready-made fighters to attack; all of them by default.")
    trained: str = Field(default="", description="Words that make a fighter skilled with its entrant.")
    loadouts: list[str] = Field(default=[""], min_length=1, description="Gear to try beside an entrant.")
    bodies: dict[str, str] = Field(
        default={"usual": ""}, min_length=1, description="Fighters to try; the first is the usual."
    )
    near: int = Field(default=1, ge=1, le=limits.VALUE)
    far: int = Field(default=10, ge=1, le=limits.VALUE)
    damage: SpecName = Field(default="damage", description="The measure that is damage.")
    cost: SpecName | None = Field(default=None, description="The measure that an attack costs.")
    price: SpecName | None = Field(default=None, description="The column that holds an entrant's price.")
    defenses: dict[SpecName, Annotated[list[SpecNumber], Field(min_length=2, max_length=2)]] = Field(
        default={}, description="A target's fields, each from its weakest value to its strongest."
    )
    merits: dict[str, Literal["more", "less"]] = Field(
        default={}, description="Columns and traits that damage leaves out, and whether more or less of each is better."
    )

    @property
    def usual_body(self) -> str:
        return next(iter(self.bodies.values()))

    @property
    def starts(self) -> tuple[int, ...]:
        """Near and then far, unless they are the same."""
        return tuple(dict.fromkeys((self.near, self.far)))


class GameSpec(StrictModel):
    format: int
    extends: str | None = None
    name: str
    about: str = ""
    credit: Credit = Credit()
    leaves_out: list[str] = []
    health: SpecName = Field(default="health", description="The pool that hurt() lowers. A fighter falls when it is 0.")
    endurance: SpecName | None = Field(
        default=None, description="A derived field: the damage that fells a fighter; else its health."
    )
    distance_unit: str = Field(default="steps", description="What distances are counted in.")
    initiative: Literal["once", "every_round"] = "once"
    tables: dict[SpecName, TableSpec] = {}
    fields: dict[SpecName, FieldSpec] = {}
    state: dict[SpecName, StateSpec] = {}
    derived: dict[SpecName, DerivedSpec] = {}
    conditions: dict[SpecName, ConditionSpec] = {}
    choices: dict[SpecName, ChoiceSpec] = {}
    rulings: dict[SpecName, RulingSpec] = {}
    measures: dict[SpecName, MeasureSpec] = {}
    points: dict[SpecName, PointSpec] = {}
    traits: dict[str, TraitSpec] = {}
    compare: CompareSpec = CompareSpec()
    set: dict[str, SpecNumber | bool | str] = Field(
        default={}, description='Cells to change, such as "weapons.Rod.bonus" = 2.'
    )
    remove: list[str] = Field(
        default=[], description='Rows and entries of the base to drop: "weapons.Rod", "traits.BRUTAL".'
    )

    def base_table(self, table: str) -> str:
        """The table whose columns this one has."""
        return self.tables[table].like or table

    def columns_of(self, table: str) -> dict[str, ColumnSpec]:
        return self.tables[self.base_table(table)].columns

    @property
    def pools(self) -> list[str]:
        """The fields that are pools, health first."""
        pools = [name for name, field in self.fields.items() if field.type == "pool"]
        return sorted(pools, key=lambda pool: pool != self.health)

    @property
    def units(self) -> dict[str, str]:
        """Of each measure. A game that declares none reports the hurt to the first target, as damage."""
        return {name: measure.unit for name, measure in self.measures.items()} or {"damage": self.health}

    @property
    def main_measure(self) -> str:
        return self.compare.damage if self.compare.damage in self.units else next(iter(self.units))
