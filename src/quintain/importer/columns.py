"""Decides what a table lists, and which column holds each field."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from quintain.errors import FilePlace, QuintainError, listed
from quintain.importer.cells import (
    plain,
    read_damage,
    read_distance,
    read_hands,
    read_integer,
    read_leading_number,
    read_price,
)
from quintain.importer.tables import TRAIT_COLUMNS, VAGUE, WEAPON_FIELDS, SheetTable, heading_key, rank, target_fields
from quintain.packs.numbers import CellError
from quintain.packs.spelling import NO, YES

_READERS: dict[str, Callable[[str], object]] = {
    "dice": read_integer,
    "damage_bonus": read_integer,
    "versatile": read_damage,
    "accuracy": read_integer,
    "reach": read_distance,
    "range": read_distance,
    "long_range": read_distance,
    "hands": read_hands,
    "price": read_price,
    "armor": read_leading_number,
}
_DAMAGE_TYPE = re.compile(r"slash|pierc|bludg|blunt|crush|cut|impal|fire|cold|energy|kinetic|physical|^[bps]\b")
_MELEE_OR_RANGED = re.compile(r"melee|ranged|missile")


class ColumnError(QuintainError):
    """A column that the designer has to name. `headings` are those to choose from."""

    def __init__(self, message: str, place: FilePlace | None = None, headings: tuple[str, ...] = ()) -> None:
        super().__init__(message, place)
        self.headings = headings


@dataclass
class ColumnMapping:
    """The column of each field, and the columns of traits: lists of them, or one trait's ticks or amounts."""

    table: SheetTable
    columns: dict[str, int] = field(default_factory=dict)
    trait_lists: list[int] = field(default_factory=list)
    single_traits: list[int] = field(default_factory=list)
    unreadable: dict[str, int] = field(default_factory=dict)
    ties: dict[str, list[int]] = field(default_factory=dict)

    def unused(self) -> list[int]:
        """The columns that nothing reads."""
        taken = {*self.columns.values(), *self.trait_lists, *self.single_traits}
        return [column for column in range(len(self.table.headings)) if column not in taken]

    def heading(self, name: str) -> str:
        return self.table.headings[self.columns[name]] if name in self.columns else ""


def match_weapons(table: SheetTable, chosen: Mapping[str, str]) -> ColumnMapping:
    """The columns of a table, if it were one of weapons."""
    mapping = _match(table, WEAPON_FIELDS, chosen)
    for column in mapping.unused():
        key, cells = heading_key(table.headings[column]), [plain(cell) for cell in table.filled(column)]
        if guess := _guess_field(mapping, key, cells):
            if guess not in mapping.columns and guess not in chosen:
                mapping.columns[guess] = column
        elif chosen.get("traits") != "" and (_is_ticks(cells) or (key in TRAIT_COLUMNS and cells)):
            mapping.single_traits.append(column)
    lacks_name = "name" not in mapping.columns and "name" not in chosen
    if lacks_name and "damage" in mapping.columns and 0 in mapping.unused():
        names = table.filled(0)
        if len(set(names)) > 0.8 * len(names) and not any(name[0].isdigit() for name in names):
            mapping.columns["name"] = 0
    return mapping


def match_targets(table: SheetTable, chosen: Mapping[str, str], template: str) -> ColumnMapping:
    """The columns of a table, if it were one of creatures."""
    mapping = _match(table, target_fields(template), chosen)
    if template == "d20" and "defense" not in mapping.columns and "armor" in mapping.columns and "armor" not in chosen:
        mapping.columns["defense"] = mapping.columns.pop("armor")
    return mapping


def refuse_ties(mapping: ColumnMapping, file: str) -> None:
    """Stops at a field that two columns suit equally."""
    for name, columns in mapping.ties.items():
        headings = [mapping.table.headings[column] for column in columns]
        quoted = listed((f'"{heading}"' for heading in headings), "or")
        message = f'The {name} could be in {quoted}. Choose one, as in --column "{name}={headings[0]}".'
        raise ColumnError(message, FilePlace(file, mapping.table.line), mapping.table.headings)


def find_heading(typed: str, headings: tuple[str, ...]) -> int | None:
    """The column with this heading, whatever its letter case and punctuation."""
    for key in str.casefold, heading_key:
        keys = [key(heading) for heading in headings]
        if typed and key(typed) in keys:
            return keys.index(key(typed))
    return None


def _match(table: SheetTable, fields: Mapping[str, tuple[str, ...]], chosen: Mapping[str, str]) -> ColumnMapping:
    mapping = ColumnMapping(table)
    for name, heading in chosen.items():
        if name in fields and (column := find_heading(heading, table.headings)) is not None:
            if name == "traits":
                mapping.trait_lists.append(column)
            else:
                mapping.columns[name] = column
    for name, names in fields.items():
        if name in mapping.columns or chosen.get(name) == "":
            continue
        found = {column: rank(table.headings[column], names) for column in mapping.unused()}
        ranks = {column: place for column, place in found.items() if place is not None}
        if name == "traits":
            mapping.trait_lists += [column for column in ranks if not _is_ticks(table.filled(column))]
        elif ranks:
            _take_best(mapping, name, ranks)
    return mapping


def _take_best(mapping: ColumnMapping, name: str, ranks: dict[int, int]) -> None:
    table = mapping.table
    if name == "damage" and len(ranks) > 1:
        ranks = {c: place for c, place in ranks.items() if _mostly_readable(table.filled(c), read_damage)} or ranks
    best = [column for column, place in ranks.items() if place == min(ranks.values())]
    cells = table.filled(best[0])
    if name in _READERS and cells and not _mostly_readable(cells, _READERS[name]):
        if not _is_ticks(cells):
            mapping.unreadable[name] = best[0]
        return
    mapping.columns[name] = best[0]
    if len(best) > 1:
        mapping.ties[name] = best


def _guess_field(mapping: ColumnMapping, key: str, cells: list[str]) -> str:
    """The field of a column whose heading does not settle it, going by its cells."""
    if key.rstrip("0123456789") in VAGUE and cells:
        for name, pattern in ("kind", _MELEE_OR_RANGED), ("damage_type", _DAMAGE_TYPE):
            if sum(bool(pattern.search(cell)) for cell in cells) > len(cells) / 2:
                return name
    if key in ("dice", "damagedice", "count", "number") and "damage" in mapping.columns and cells:
        dice = mapping.table.filled(mapping.columns["damage"])
        one_die = names_one_die(mapping.heading("damage")) or any(plain(cell).startswith("d") for cell in dice)
        if one_die and _mostly_readable(cells, read_integer):
            return "dice"
    return ""


def names_one_die(heading: str) -> bool:
    """Whether a plain 8 under this heading means a d8."""
    return bool(re.search(r"(die|sides|size|type)$", heading_key(heading)))


def _is_ticks(cells: list[str]) -> bool:
    return bool(cells) and {plain(cell) for cell in cells} <= YES | NO


def _mostly_readable(cells: list[str], read: Callable[[str], object]) -> bool:
    failures = 0
    for cell in cells:
        try:
            read(cell)
        except CellError:
            failures += 1
    return failures <= len(cells) / 2
