"""What was read from a designer's sheet, before any pack is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from quintain.importer.stat_blocks.records import ReadStatBlocks
from quintain.records import Unpublished


@dataclass(frozen=True)
class ColumnMatch:
    """A column of the sheet, and the field that it was read as."""

    field: str
    heading: str


@dataclass(frozen=True)
class ImportNote:
    """Something to tell the designer about a row, or about a whole table when `line` is 0.

    If it is a guess, `option` is one that overrides it, as words of a command.
    """

    table: str
    line: int
    subject: str
    text: str
    option: tuple[str, ...] = ()
    unread_in: Unpublished[str] = ""  # the column, if this is about a part of a cell that is not read

    @property
    def where(self) -> str:
        return ", ".join(filter(None, [self.table, f"line {self.line}" if self.line else ""]))


@dataclass(frozen=True)
class WeaponTrait:
    """One trait of one weapon: its name in the pack, its number or dice if it has any, and the sheet's own words."""

    name: str
    amount: str
    written: str


@dataclass(frozen=True)
class ImportedWeapon:
    """A weapon as every template has it. Distances are in squares; a reach of 0 means that it only shoots."""

    name: str
    damage: str
    versatile: str
    damage_type: str
    accuracy: int
    hands: int
    reach: int
    range: int
    long_range: int
    price: Fraction | None
    traits: Unpublished[tuple[WeaponTrait, ...]]
    kept: Unpublished[Mapping[str, str]]
    in_columns: Unpublished[frozenset[str]] = frozenset()  # the traits that its columns stand for


@dataclass(frozen=True)
class ImportedBlow:
    """One roll to hit of a creature's attack. Its `accuracy` is all of its bonus, or None if that is not given."""

    name: str
    damage: str
    accuracy: int | None
    damage_type: str = ""


@dataclass(frozen=True)
class ImportedTarget:
    """A creature. `unread` is what its attacks say beside their blows."""

    name: str
    health: int
    defense: int
    armor: int
    kept: Unpublished[Mapping[str, str]]
    attacks: tuple[ImportedBlow, ...] = ()
    armor_dice: str = ""
    unread: str = ""


@dataclass(frozen=True)
class ImportedAbility:
    """A spell or a power, with the columns of abilities.csv. `unread` is what its effect says beside these."""

    name: str
    cost: int
    on: str
    range: int
    targets: int
    radius: int
    roll: bool
    accuracy: int
    save: str
    damage: str
    damage_type: str
    healing: str
    condition: str
    amount: int
    rounds: int
    kept: Unpublished[Mapping[str, str]]
    unread: str = ""


@dataclass(frozen=True)
class TraitMeaning:
    """What the sheet says that a trait does; and its recipe and amount, if all of that is understood."""

    name: str
    text: str
    recipe: str = ""
    amount: str = ""


@dataclass(frozen=True)
class SheetTrait:
    """A trait that the sheet uses. `recipe` is one whose name is like it, or empty."""

    name: str
    weapons: tuple[str, ...]
    recipe: str


@dataclass(frozen=True)
class ImportedSheet:
    """A sheet, read and matched.

    `kept` are the headings that no rule reads, `skipped` the rows that cannot be used, `notes` what was assumed or
    changed, and `passed_over` the titles of the tables that hold nothing to read.
    """

    file: Unpublished[str]
    headings: Unpublished[tuple[str, ...]]
    matches: tuple[ColumnMatch, ...]
    kept: tuple[str, ...]
    weapons: tuple[ImportedWeapon, ...]
    targets: tuple[ImportedTarget, ...]
    traits: tuple[SheetTrait, ...]
    skipped: tuple[ImportNote, ...]
    notes: tuple[ImportNote, ...]
    passed_over: tuple[str, ...]
    abilities: tuple[ImportedAbility, ...] = ()
    meanings: tuple[TraitMeaning, ...] = ()
    rows: tuple[Mapping[str, str], ...] = ()  # for a variant: each weapon in its game's own columns
    far_start: Unpublished[int] = 0  # the squares between fighters in the study's far duels, if the designer says


@dataclass(frozen=True)
class NewPack:
    """A pack that was written: a game from a `template` or from `answers`, or a variant of a `base`.

    `settled` has the recipe, or "flavor", of each of the sheet's traits that was given one. `assumed` names the
    answers that were left as usual. `rules` are the game's in plain sentences, and `example` the steps of one attack.
    """

    folder: str
    files: tuple[str, ...]
    template: str = ""
    sheet: ImportedSheet | None = None
    settled: Mapping[str, str] = field(default_factory=dict)
    base: str = ""
    stat_blocks: ReadStatBlocks | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    assumed: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    example: tuple[str, ...] = ()
    example_command: tuple[str, ...] = ()
