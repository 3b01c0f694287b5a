"""Decides what a table lists, and which column holds each field."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from quintain.errors import Place, QuintainError, listed
from quintain.packs.importing import values
from quintain.packs.importing.blocks import Block
from quintain.packs.importing.damage import read_damage
from quintain.packs.importing.headings import TRAIT_COLUMNS, VAGUE, WEAPON_FIELDS, heading_key, rank, target_fields
from quintain.packs.importing.values import plain
from quintain.packs.marks import NO, YES
from quintain.packs.numbers import CellError

_READERS: dict[str, Callable[[str], object]] = {
    "dice": values.whole,
    "damage_bonus": values.whole,
    "versatile": read_damage,
    "accuracy": values.whole,
    "reach": values.distance,
    "range": values.distance,
    "long_range": values.distance,
    "hands": values.hands,
    "price": values.price,
    "armor": values.leading_number,
}
_DAMAGE_TYPE = re.compile(r"slash|pierc|bludg|blunt|crush|cut|impal|fire|cold|energy|kinetic|physical|^[bps]\b")
_MELEE_OR_RANGED = re.compile(r"melee|ranged|missile")


class ColumnError(QuintainError):
    """A column that the designer has to name. `headings` are those to choose from."""

    def __init__(self, message: str, place: Place | None = None, headings: tuple[str, ...] = ()) -> None:
        super().__init__(message, place)
        self.headings = headings


@dataclass
class Layout:
    """The column of each field, and the columns of traits: lists of them, or one trait's ticks or amounts."""

    block: Block
    columns: dict[str, int] = field(default_factory=dict)
    trait_lists: list[int] = field(default_factory=list)
    single_traits: list[int] = field(default_factory=list)
    unreadable: dict[str, int] = field(default_factory=dict)
    rivals: dict[str, list[int]] = field(default_factory=dict)

    def free(self) -> list[int]:
        """The columns that nothing reads."""
        taken = {*self.columns.values(), *self.trait_lists, *self.single_traits}
        return [column for column in range(len(self.block.headings)) if column not in taken]

    def heading(self, name: str) -> str:
        return self.block.headings[self.columns[name]] if name in self.columns else ""


def match_weapons(block: Block, chosen: Mapping[str, str]) -> Layout:
    """The columns of a table, if it were one of weapons."""
    layout = _match(block, WEAPON_FIELDS, chosen)
    for column in layout.free():
        key, cells = heading_key(block.headings[column]), [plain(cell) for cell in block.filled(column)]
        if guess := _guess_field(layout, key, cells):
            if guess not in layout.columns and guess not in chosen:
                layout.columns[guess] = column
        elif chosen.get("traits") != "" and _is_single_trait(key, cells):
            layout.single_traits.append(column)
    if "name" not in layout.columns and "damage" in layout.columns and "name" not in chosen and 0 in layout.free():
        names = block.filled(0)
        if len(set(names)) > 0.8 * len(names) and not any(name[0].isdigit() for name in names):
            layout.columns["name"] = 0
    return layout


def match_targets(block: Block, chosen: Mapping[str, str], template: str) -> Layout:
    """The columns of a table, if it were one of creatures."""
    layout = _match(block, target_fields(template), chosen)
    if template == "d20" and "defense" not in layout.columns and "armor" in layout.columns and "armor" not in chosen:
        layout.columns["defense"] = layout.columns.pop("armor")
    return layout


def refuse_rivals(layout: Layout, file: str) -> None:
    """Stops at a field that two columns suit equally."""
    for name, columns in layout.rivals.items():
        headings = [layout.block.headings[column] for column in columns]
        quoted = listed((f'"{heading}"' for heading in headings), "or")
        message = f'The {name} could be in {quoted}. Choose one, as in --column "{name}={headings[0]}".'
        raise ColumnError(message, Place(file, layout.block.line), layout.block.headings)


def find_heading(typed: str, headings: tuple[str, ...]) -> int | None:
    """The column with this heading, whatever its letter case and punctuation."""
    for key in str.casefold, heading_key:
        keys = [key(heading) for heading in headings]
        if typed and key(typed) in keys:
            return keys.index(key(typed))
    return None


def _match(block: Block, fields: Mapping[str, tuple[str, ...]], chosen: Mapping[str, str]) -> Layout:
    layout = Layout(block)
    for name, heading in chosen.items():
        if name in fields and (column := find_heading(heading, block.headings)) is not None:
            if name == "traits":
                layout.trait_lists.append(column)
            else:
                layout.columns[name] = column
    for name, names in fields.items():
        if name in layout.columns or chosen.get(name) == "":
            continue
        ranks = {c: found for c in layout.free() if (found := rank(block.headings[c], names)) is not None}
        if name == "traits":
            layout.trait_lists += [column for column in ranks if not _is_ticks(block.filled(column))]
        elif ranks:
            _take_best(layout, name, ranks)
    return layout


def _take_best(layout: Layout, name: str, ranks: dict[int, int]) -> None:
    block = layout.block
    if name == "damage" and len(ranks) > 1:
        ranks = {c: found for c, found in ranks.items() if _mostly(block.filled(c), read_damage)} or ranks
    best = [column for column, found in ranks.items() if found == min(ranks.values())]
    cells = block.filled(best[0])
    if name in _READERS and cells and not _mostly(cells, _READERS[name]):
        if not _is_ticks(cells):
            layout.unreadable[name] = best[0]
        return
    layout.columns[name] = best[0]
    if len(best) > 1:
        layout.rivals[name] = best


def _guess_field(layout: Layout, key: str, cells: list[str]) -> str:
    """The field of a column whose heading does not settle it, going by its cells."""
    if key.rstrip("0123456789") in VAGUE and cells:
        for name, pattern in ("kind", _MELEE_OR_RANGED), ("damage_type", _DAMAGE_TYPE):
            if sum(bool(pattern.search(cell)) for cell in cells) > len(cells) / 2:
                return name
    if key in ("dice", "damagedice", "count", "number", "#") and "damage" in layout.columns and cells:
        dice = layout.block.filled(layout.columns["damage"])
        one_die = names_one_die(layout.heading("damage")) or any(plain(cell).startswith("d") for cell in dice)
        if one_die and _mostly(cells, values.whole) and key != "#":
            return "dice"
    return ""


def names_one_die(heading: str) -> bool:
    """Whether a plain 8 under this heading means a d8."""
    return bool(re.search(r"(die|sides|size|type)$", heading_key(heading)))


def _is_single_trait(key: str, cells: list[str]) -> bool:
    return _is_ticks(cells) or (key in TRAIT_COLUMNS and bool(cells))


def _is_ticks(cells: list[str]) -> bool:
    return bool(cells) and {plain(cell) for cell in cells} <= YES | NO


def _mostly(cells: list[str], read: Callable[[str], object]) -> bool:
    failures = 0
    for cell in cells:
        try:
            read(cell)
        except CellError:
            failures += 1
    return failures <= len(cells) / 2
