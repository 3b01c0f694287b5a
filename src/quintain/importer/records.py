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
    """Something to tell the designer about a row, or about a whole table when `line` is 0."""

    table: str
    line: int
    subject: str
    text: str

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


@dataclass(frozen=True)
class ImportedTarget:
    """A creature to try weapons on."""

    name: str
    health: int
    defense: int
    armor: int
    kept: Unpublished[Mapping[str, str]]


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
    changed, and `passed_over` the titles of the tables that hold neither weapons nor creatures.
    """

    file: Unpublished[str]
    template: Unpublished[str]
    headings: Unpublished[tuple[str, ...]]
    matches: tuple[ColumnMatch, ...]
    kept: tuple[str, ...]
    weapons: tuple[ImportedWeapon, ...]
    targets: tuple[ImportedTarget, ...]
    traits: tuple[SheetTrait, ...]
    skipped: tuple[ImportNote, ...]
    notes: tuple[ImportNote, ...]
    passed_over: tuple[str, ...]


@dataclass(frozen=True)
class NewPack:
    """A pack that was written: a game from a `template`, or a variant of a `base`.

    `settled` has the recipe, or "flavor", of each of the sheet's traits that was given one.
    """

    folder: str
    files: tuple[str, ...]
    template: str = ""
    sheet: ImportedSheet | None = None
    settled: Mapping[str, str] = field(default_factory=dict)
    base: str = ""
    stat_blocks: ReadStatBlocks | None = None
