"""Everything that a game's rules may name, and where each value stands among the inputs.

The inputs are the row of integers that describes one question: a record for each fighter, with the rows that it holds
copied inside it, then a blank row, the look-up tables, the shared tables, and the question's own numbers.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Generic, Literal, NamedTuple, TypeVar
from zlib import crc32

from quintain.compiler.types import NUMBER, ValueKind, ValueType
from quintain.errors import FilePlace
from quintain.rolls.notation import parse_dice, single_die
from quintain.rolls.odds import highest
from quintain.rolls.tree import DiceExpression

T = TypeVar("T", bound=Hashable)

TraitScope = Literal["used", "held", "worn", "own"]
StateOwner = Literal["fighter", "side", "fight"]
Lifetime = Literal["fight", "short rest", "long rest", "always"]
Stacking = Literal["replace", "highest", "add", "ignore"]
ConditionEnd = Literal["turn_start", "turn_end", "source_turn_start", "source_turn_end", "source_falls"]

SCENARIO_NUMBERS = ("_distance", "_attacks", "_first", "_frontage", "_rounds")
ROW_ID = "_id"
ROW_NUMBER, ROW_WORD = "_number", "_word"  # in a shared table: a row's place from 1, and its name as a word
WAYS = ("down", "fled", "dead")  # to leave a fight; a game may add more
FIRST_FALLS = "_tally_falls"  # the engine's own measure: how often the first target would fall
HIGHEST_UNIT = 2**24  # more than there can be written dice
MOST_RESULTS = 8  # that a function can give at once
UNPINNED = -(2**40)
PINNED_TO_USUAL = UNPINNED + 1
PINNED_BY_RULE = UNPINNED + 2  # plus the rule's place in PICKING_RULES, by which the library's `_is_preferred` knows it
PICKING_RULES = ("self", "random", "weakest", "strongest", "most_hurt", "nearest", "farthest")
TARGET = "target"  # the library's choice of whom to attack
FIRST_TARGET = "_tally_first"  # the engine's own measure: the hurt to the first target


class Interner(Generic[T]):
    """Gives each distinct thing a number, from 1. Nothing has the number 0.

    With `by_content`, the number comes from the thing's text, and so not from what else this process has met.
    """

    def __init__(self, by_content: bool = False) -> None:
        self._by_content = by_content
        self._numbers: dict[T, int] = {}
        self._things: dict[int, T] = {}
        self._lock = Lock()

    def number(self, thing: T) -> int:
        with self._lock:
            if thing not in self._numbers:
                number = 1 + (
                    crc32(ascii(thing).encode()) % (HIGHEST_UNIT // 2) if self._by_content else len(self._things)
                )
                while number in self._things:
                    number += 1
                self._things[number], self._numbers[thing] = thing, number
            return self._numbers[thing]

    def __getitem__(self, number: int) -> T:
        return self._things[number]


class SourceText(NamedTuple):
    """Rule text, with the place of its first line."""

    text: str
    place: FilePlace


class FieldLayout(NamedTuple):
    """A value in a record. A pool is followed by its maximum, a list of words by its first, a list of rows by them."""

    type: ValueType
    offset: int
    pool: bool = False
    length: int = 1


@dataclass
class RecordLayout:
    """The layout of a table's row, or of a fighter."""

    columns: dict[str, FieldLayout] = field(default_factory=dict)
    width: int = 0

    def add(self, name: str, type: ValueType = NUMBER, width: int = 1, pool: bool = False, length: int = 1) -> None:
        self.columns[name] = FieldLayout(type, self.width, pool, length)
        self.width += width


class LookupLayout(NamedTuple):
    """A table that rules index, by a number in a range or by a word. It has one record for each key."""

    table: str
    offset: int
    keys: range | tuple[str, ...]


class TraitEffect(NamedTuple):
    """What a trait does at one point of the rules."""

    trait: str
    scope: TraitScope
    defender: bool
    when: SourceText | None
    do: SourceText


class TraitOption(NamedTuple):
    """An option that a trait adds to a choice."""

    trait: str
    scope: TraitScope
    option: str
    when: SourceText | None


class TraitPoint(NamedTuple):
    reads: tuple[str, ...]
    changes: tuple[str, ...]
    effects: list[TraitEffect]


class DeclaredChoice(NamedTuple):
    """A choice. One among the rows of a shared `table` has their names as the words of its `type`."""

    type: ValueType
    reads: dict[str, SourceText]
    offers: list[TraitOption]
    table: str = ""
    asked: bool = True


class DeclaredCondition(NamedTuple):
    """How a condition behaves. `most` is its highest value, and `rounds` is -1 if it has no length of its own."""

    ends: tuple[ConditionEnd, ...]
    has_value: bool
    most: int
    rounds: int
    fades: int
    stacks: Stacking
    each_turn: SourceText | None
    save: SourceText | None


class SharedLayout(NamedTuple):
    """A table that stands among the inputs once, after a blank row of its own."""

    offset: int
    names: tuple[str, ...]


class RowRules(NamedTuple):
    """A column of rules: the names that they are given, and each different text. A row holds its text's number."""

    takes: tuple[str, ...]
    gives_value: bool
    sources: tuple[SourceText, ...]


class EntriesLayout(NamedTuple):
    """A field or state with one entry for each key. `columns` are the entries in a fighter's record: `hp.Head`."""

    key_type: ValueType
    keys: tuple[str, ...]
    columns: tuple[str, ...]


def entries_region(name: str) -> str:
    """The region of all the entries of a field or state: everyone's first, then everyone's second, and so on."""
    return f"{name}[]"


@dataclass
class Vocabulary:
    """What a game declares, for its rules to name.

    State of a side or of the fight is laid out as a fighter's is, and is kept in seat 0 or 1, or in seat 0.
    """

    health: str
    endurance: str
    library_state: dict[str, str]
    below_zero: bool = False  # whether health goes on down past 0
    fighter: RecordLayout = field(default_factory=RecordLayout)
    tables: dict[str, RecordLayout] = field(default_factory=dict)
    base_tables: dict[str, str] = field(default_factory=dict)  # for each table, the one whose record it uses
    lookups: dict[str, LookupLayout] = field(default_factory=dict)
    lookup_width: int = 0  # a blank row, the look-up tables, and the shared tables
    slots: dict[str, list[str]] = field(default_factory=dict)  # "held" and "worn": the fields that are
    per_foe: dict[str, ValueType] = field(default_factory=dict)
    stays_with_weapon: list[str] = field(default_factory=list)
    weapon: str = ""  # the field that a carried sidearm is swapped with
    derived: dict[str, SourceText] = field(default_factory=dict)
    defaults: dict[str, SourceText] = field(default_factory=dict)
    conditions: dict[str, DeclaredCondition] = field(default_factory=dict)
    shared: dict[str, SharedLayout] = field(default_factory=dict)
    row_rules: dict[tuple[str, str], RowRules] = field(default_factory=dict)  # by table and column
    entries: dict[str, EntriesLayout] = field(default_factory=dict)
    owners: dict[str, StateOwner] = field(default_factory=dict)  # of the state that is not a fighter's
    lasts: dict[str, Lifetime | None] = field(default_factory=dict)  # None: until a rest that gives back everything
    word_lists: dict[str, tuple[str, ...]] = field(default_factory=dict)
    symbol_dice: dict[str, tuple[tuple[str, ...], ...]] = field(default_factory=dict)  # the symbols on each face
    ways: tuple[str, ...] = WAYS
    behind: str = ""  # the field that says how far back a fighter starts
    reads_highest: bool = False  # whether any rule asks for the highest roll of some dice
    traits: dict[str, ValueType] = field(default_factory=dict)
    choices: dict[str, DeclaredChoice] = field(default_factory=dict)
    points: dict[str, TraitPoint] = field(default_factory=dict)
    rulings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    measures: tuple[str, ...] = ()
    hurt_measures: tuple[str, ...] = ()
    initiative_every_round: bool = False
    words: Interner[str] = field(default_factory=Interner)
    dice: Interner[DiceExpression] = field(default_factory=lambda: Interner(by_content=True))

    @cached_property
    def copied_tables(self) -> set[str]:
        """Those of which a fighter or a row holds a copy of one row. It is first asked for when all are laid out."""
        types = (column.type for record in (self.fighter, *self.tables.values()) for column in record.columns.values())
        return {type.table for type in types if type.kind is ValueKind.ROW}

    def dice_of(self, number: int) -> DiceExpression:
        """Written dice have numbers above 0. A die whose size is worked out is minus its sides, and no dice are 0."""
        if number > 0:
            return self.dice[number % HIGHEST_UNIT]
        return single_die(-number) if number else parse_dice("0")

    def number_of_dice(self, expression: DiceExpression) -> int:
        """Where rules ask for it, the number also holds the dice's highest roll."""
        most = max(0, highest(expression)) if self.reads_highest else 0
        return self.dice.number(expression) + most * HIGHEST_UNIT

    def columns_of(self, name: str) -> tuple[str, ...]:
        """The columns of a fighter's record that hold a field or state."""
        return self.entries[name].columns if name in self.entries else (name,)

    def holds_numbers(self, column: FieldLayout) -> bool:
        """Whether a list of rows holds their numbers in a shared table, in place of copies."""
        return column.type.kind is ValueKind.ROWS and column.type.table in self.shared

    def lists_of_words(self) -> Iterator[tuple[str, ...]]:
        """Every set of options that the game declares."""
        yield from (column.type.options for r in (self.fighter, *self.tables.values()) for column in r.columns.values())
        yield from (choice.type.options for choice in self.choices.values())
        yield from (*self.rulings.values(), *self.word_lists.values(), ("standing", *self.ways))

    def rows_within(self, record: RecordLayout, start: int) -> Iterator[tuple[str, int]]:
        """The table and the place among the inputs of every row that is copied into a record."""
        for column in record.columns.values():
            if column.type.kind in (ValueKind.ROW, ValueKind.ROWS) and not self.holds_numbers(column):
                table = self.tables[column.type.table]
                first = start + column.offset + (column.type.kind is ValueKind.ROWS)
                for offset in range(first, first + column.length * table.width, table.width):
                    yield column.type.table, offset
                    yield from self.rows_within(table, offset)
