"""One row of a matched table to a weapon or a target."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from quintain.importer.cells import (
    DamageCell,
    DistanceCell,
    WrittenTrait,
    critical_traits,
    plain,
    read_damage,
    read_distance,
    read_hands,
    read_integer,
    read_leading_number,
    read_price,
    read_split_damage,
    rollable,
    trait_name,
    written_traits,
)
from quintain.importer.columns import ColumnMapping, names_one_die
from quintain.importer.records import ImportedTarget, ImportedWeapon, WeaponTrait
from quintain.packs.grids.grid import GridLine
from quintain.packs.numbers import CellError
from quintain.packs.spelling import NO, YES

T = TypeVar("T")

_TWO_HANDS = {"TWO_HANDED", "TWO_HANDS", "TWOHANDED", "X2H", "X2_HANDED", "X2_HANDS"}
_SHOOTS = {"AMMUNITION", "RANGED", "RANGE"}
_LONG_REACH = {"reach", "long", "far", "extreme"}
_SHOT_RANGE, _THROWN_RANGE = (12, 24), (4, 12)


class RowError(Exception):
    """Why a row cannot be used."""


@dataclass
class SheetRow:
    """A row being read. `units` are those of distances written without one; `notes` gathers what was assumed."""

    mapping: ColumnMapping
    line: GridLine
    section: str
    units: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def cell(self, name: str) -> str:
        return self.line.cells[self.mapping.columns[name]] if name in self.mapping.columns else ""

    def read(self, name: str, reader: Callable[[str], T]) -> T:
        try:
            return reader(self.cell(name))
        except CellError as error:
            raise RowError(f'{self.mapping.heading(name)} "{self.cell(name)[:60]}" {error}.') from None

    def kept(self) -> dict[str, str]:
        """The cells that no rule reads, by heading, and the row's section if it has one."""
        kept = {self.mapping.table.headings[column]: self.line.cells[column] for column in self.mapping.unused()}
        return (kept | {"Section": self.section}) if self.section else kept

    def traits(self) -> list[WrittenTrait]:
        headings, cells = self.mapping.table.headings, self.line.cells
        found = [trait for column in self.mapping.trait_lists for trait in written_traits(cells[column])]
        for column in self.mapping.single_traits:
            value = plain(cells[column])
            if value not in NO and value != "0":
                detail = "" if value in YES else value
                found.append(WrittenTrait(trait_name(headings[column]), detail, f"{headings[column]} {detail}".strip()))
        return found + critical_traits(self.cell("critical"))

    def distances(self) -> dict[str, DistanceCell]:
        """The reach and ranges that the row gives, in columns or in a trait's brackets."""
        found = {}
        for trait in self.traits():
            lengths = re.search(r"\d[\d./ ]*(?:(?:ft|feet|m|yd|squares?)\b|')?", trait.detail)
            if lengths and (trait.name in ("THROWN", "REACH") or trait.name in _SHOOTS):
                try:
                    found["reach" if trait.name == "REACH" else "range"] = read_distance(lengths[0])
                except CellError as error:
                    raise RowError(f'"{trait.text}" {error}.') from None
        for name in "reach", "range", "long_range":
            if plain(self.cell(name)):
                found[name] = self._distance(name)
        return found

    def _distance(self, name: str) -> DistanceCell:
        found = self.read(name, lambda cell: read_distance(cell, self.mapping.heading(name)))
        if name == "reach" and found.unit == "band":
            # A long reach is not a long range.
            return found._replace(lengths=(Fraction(2 if plain(self.cell(name)) in _LONG_REACH else 1),))
        return found


def read_target(row: SheetRow, name: str) -> ImportedTarget:
    """The creature in a row."""
    for needed in "health", "defense":
        if not plain(row.cell(needed)):
            raise RowError(f"It has no {row.mapping.heading(needed)}.")
    if plain(row.mapping.heading("health")) == "hit dice" and "(" not in row.cell("health"):
        raise RowError(f'Hit Dice "{row.cell("health")[:60]}" gives no hit points, as "2d8 (9 hp)" would.')
    health, defense, armor = (row.read(column, read_leading_number) for column in ("health", "defense", "armor"))
    if health < 1:
        raise RowError(f"Its {row.mapping.heading('health')} must be at least 1.")
    return ImportedTarget(name, health, defense, armor, row.kept())


def read_weapon(row: SheetRow, name: str) -> ImportedWeapon:
    """The weapon in a row."""
    damage, traits = _damage(row, "damage", "dice"), row.traits()
    if not damage.dice:
        raise RowError("It has no damage.")
    if damage.ability:
        row.notes.append(f'"{damage.ability}" is left out of the damage, since the rules add the fighter\'s own power.')
    names = {trait.name for trait in traits} | ({"THROWN"} if plain(row.cell("range")) == "thrown" else set())
    versatile = _versatile(row, damage, traits)
    bonus = f"{amount:+}" if (amount := row.read("damage_bonus", read_integer)) else ""
    reach, near, far = _distances(row, names)
    by_section = re.findall(r"(?:one|two)(?=- and|.handed)", plain(row.section)) == ["two"] and not row.cell("hands")
    hands = 2 if names & _TWO_HANDS or by_section else row.read("hands", read_hands)
    kept = row.kept()
    if details := [trait.text for trait in traits if trait.detail and not trait.amount]:
        kept["Trait details"] = "; ".join(details)
    if row.cell("kind") and plain(row.cell("kind")) not in {"melee", "ranged", *YES, *NO}:
        kept[row.mapping.heading("kind")] = row.cell("kind")
    in_columns = {"MELEE", "ONE_HANDED", *_TWO_HANDS, *_SHOOTS, "THROWN", "REACH"}
    if versatile:
        in_columns.add("VERSATILE")
    return ImportedWeapon(
        name=name,
        damage=damage.dice + bonus,
        versatile=versatile and versatile + bonus,
        damage_type=plain(row.cell("damage_type")) or damage.type,
        accuracy=row.read("accuracy", read_integer),
        hands=hands,
        reach=reach,
        range=near,
        long_range=far,
        price=_price(row, kept),
        traits=_distinct_traits([trait for trait in traits if trait.name not in in_columns]),
        kept=kept,
    )


def _damage(row: SheetRow, name: str, count: str) -> DamageCell:
    if count in row.mapping.columns or names_one_die(row.mapping.heading(name)):
        row.read(count, read_integer)
        return row.read(name, lambda cell: rollable(read_split_damage(row.cell(count), cell)))
    return row.read(name, lambda cell: rollable(read_damage(cell)))


def _versatile(row: SheetRow, damage: DamageCell, traits: list[WrittenTrait]) -> str:
    if dice := _damage(row, "versatile", "versatile_dice").dice:
        return dice
    for trait in traits:
        if trait.name == "VERSATILE" and "d" in trait.amount:
            return read_damage(trait.amount).dice
    if damage.second:
        row.notes.append("The second roll in the damage is read as the damage in two hands.")
    return damage.second


def _distances(row: SheetRow, traits: set[str]) -> tuple[int, int, int]:
    """Reach, range and long range."""
    given = row.distances()
    for name, distance in given.items():
        if distance.unit == "band" and (length := distance.squares("")[0]) > 1:
            row.notes.append(f'The {name} "{plain(row.cell(name))}" is read as {length} squares.')
    squares = {name: distance.squares(row.units.get(name, "")) for name, distance in given.items()}
    ranges = (*squares.get("range", ()), *squares.get("long_range", ()))
    reach = max(squares.get("reach") or [2 if "REACH" in traits else 1])
    shoots = _shoots(row, traits)
    if ranges and max(ranges) <= 2 and not shoots and "THROWN" not in traits:
        if max(ranges) > 1:
            row.notes.append("A range of 2 squares is read as reach in melee. If it is thrown, add the trait Thrown.")
        return max(reach, *ranges), 0, 0
    if shoots is None:
        shoots = bool(ranges) and "THROWN" not in traits and not squares.get("reach")
    if not ranges and (shoots or "THROWN" in traits):
        ranges = _THROWN_RANGE if "THROWN" in traits else _SHOT_RANGE
        row.notes.append(f"No range is given, so it is {ranges[0]} squares, or {ranges[1]} at long range.")
    return 0 if shoots else reach, min(ranges, default=0), max(ranges, default=0)


def _shoots(row: SheetRow, traits: set[str]) -> bool | None:
    """Whether the weapon is only for a distance, if the row, its section or its table's title says."""
    kind = plain(row.cell("kind"))
    if kind and kind in YES | NO:
        return (kind in YES) == (plain(row.mapping.heading("kind")) == "ranged")
    for words in kind, " ".join(traits & {"MELEE", "RANGED", "AMMUNITION"}).lower(), plain(row.section):
        melee, ranged = "melee" in words, bool(re.search("ranged|missile|ammunition", words))
        if melee != ranged:
            return ranged
    return None


def _price(row: SheetRow, kept: dict[str, str]) -> Fraction | None:
    """The price. No fight depends on it, so one that cannot be read does not cost the row."""
    try:
        amount, currency = row.read("price", read_price) or (None, "")
    except RowError as error:
        row.notes.append(f"{error} The price is left empty.")
        amount, currency = None, "?"
    if currency not in ("", "gp"):
        kept["Price as written"] = row.cell("price")
    return None if amount is None else round(amount, 4)


def _distinct_traits(traits: list[WrittenTrait]) -> tuple[WeaponTrait, ...]:
    by_name: dict[str, WeaponTrait] = {}
    for trait in traits:
        first = by_name.setdefault(trait.name, WeaponTrait(trait.name, trait.amount, trait.text))
        if first.amount != trait.amount:
            raise RowError(f'It has both "{first.written}" and "{trait.text}".')
    return tuple(by_name.values())
