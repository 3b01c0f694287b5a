"""Reads a designer's sheet into weapons and targets, with an account of every row."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from quintain import limits
from quintain.errors import LimitError, Place, QuintainError, listed, suggest
from quintain.packs.grids import read_grids
from quintain.packs.grids.workbook import OLD_WORKBOOK, OLD_WORKBOOK_FAULT
from quintain.packs.importing.blocks import Block, find_blocks, is_section
from quintain.packs.importing.headings import ARMOR_CLASS, FIELDS, heading_key, rank
from quintain.packs.importing.matching import (
    ColumnError,
    Layout,
    find_heading,
    match_targets,
    match_weapons,
    refuse_rivals,
)
from quintain.packs.importing.names import Names, typeable
from quintain.packs.importing.records import Match, Remark, Sheet, SheetTrait, Target, Weapon
from quintain.packs.importing.rows import Row, RowError, read_target, read_weapon
from quintain.packs.importing.templates import known_template, nearest_recipe, taken_words
from quintain.packs.importing.values import plain
from quintain.packs.keys import column_key
from quintain.packs.marks import TOTALS

Entry = TypeVar("Entry", Weapon, Target)

_MOST_TRAITS = 500
_SUMMARIES = {*map(heading_key, TOTALS), "sum", "average", "mean"}


def read_sheet(data: bytes, file: str, template: str, columns: Mapping[str, str]) -> Sheet:
    """Every table of weapons or creatures in a file. `columns` gives fields their headings; an empty one, none."""
    template = known_template(template)
    columns = {column_key(name): heading.strip() for name, heading in columns.items()}
    blocks = [block for grid in read_grids(data, file) for block in find_blocks(grid, columns.values())]
    if not blocks:
        raise QuintainError("There is no table here. It needs a header row, then a row for each weapon.", Place(file))
    if sum(len(block.rows) for block in blocks) > limits.TABLE_ROWS:
        raise LimitError(f"A file's tables may have at most {limits.TABLE_ROWS:,} rows in all.", Place(file))
    headings = tuple(dict.fromkeys(heading for block in blocks for heading in block.headings))
    _check_chosen(columns, headings, file)

    layouts = [layout for block in blocks if (layout := _layout(block, columns, template))]
    if not layouts:
        raise _what_it_lacks(blocks, columns, template, file)
    for layout in layouts:
        refuse_rivals(layout, file)
    of_weapons = [layout for layout in layouts if "damage" in layout.columns]
    of_targets = [layout for layout in layouts if "damage" not in layout.columns]
    account = _Account(Names(taken_words(template, weapons=not of_weapons, fighters=not of_targets)))
    weapons, targets = account.read(of_weapons, read_weapon), account.read(of_targets, read_target)
    if not weapons and not targets:
        reasons = "".join(f"\n  line {row.line}, {row.subject}: {row.text}" for row in account.skipped[:5])
        message = f"No row can be used:{reasons}" if reasons else "There are no usable rows below this header."
        raise ColumnError(message, Place(file, layouts[0].block.line), headings)
    says_what_shoots = any({"range", "kind"} & layout.columns.keys() for layout in of_weapons)
    if weapons and not says_what_shoots and all(weapon.reach for weapon in weapons):
        account.notes.append(Remark("", 0, "Range", "No column says which weapons shoot, so all strike in melee."))
    if file.casefold().endswith(OLD_WORKBOOK):
        account.notes.append(Remark("", 0, "Formulas", f"{OLD_WORKBOOK_FAULT} If it has any, check what was read."))
    read = {id(layout.block) for layout in layouts}
    return Sheet(
        file=file,
        template=template,
        headings=headings,
        matches=tuple(dict.fromkeys(match for layout in layouts for match in _matches(layout))),
        kept=tuple(dict.fromkeys(layout.block.headings[column] for layout in layouts for column in layout.free())),
        weapons=weapons,
        targets=targets,
        traits=_traits(weapons, file),
        skipped=tuple(account.skipped),
        notes=tuple(dict.fromkeys(account.notes)),
        passed_over=tuple(block.title or f"line {block.line}" for block in blocks if id(block) not in read),
    )


class _Account:
    """Reads rows, and keeps what there is to say about them."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.skipped: list[Remark] = []
        self.notes: list[Remark] = []

    def read(self, layouts: list[Layout], read_row: Callable[[Row, str], Entry]) -> tuple[Entry, ...]:
        rows = [row for layout in layouts for row in self._rows(layout, titled=len(layouts) > 1)]
        units = self._units(rows)
        entries: list[Entry] = []
        seen: dict[tuple[str, ...], int] = {}
        for row in rows:
            row.units = units
            written, table = row.cell("name"), row.layout.block.table
            try:
                _check_name(written)
                entry = read_row(row, written)
                if row.line.cells in seen:
                    raise RowError(f"It repeats line {seen[row.line.cells]}.")
            except RowError as error:
                subject = written or ", ".join(filter(None, row.line.cells))
                self.skipped.append(Remark(table, row.line.number, subject[:60], str(error)))
                continue
            seen[row.line.cells] = row.line.number
            name = self.names.give(written)
            if name != typeable(written):
                row.notes.append(f'The name is taken, so it is "{name}".')
            elif name != written:
                row.notes.append("The name is changed so that it can be typed in a description.")
            self.notes += [Remark(table, row.line.number, name, note) for note in row.notes]
            entries.append(replace(entry, name=name))
        return tuple(entries)

    def _rows(self, layout: Layout, titled: bool) -> Iterator[Row]:
        block = layout.block
        for name, column in layout.unreadable.items():
            text = f"Most of its cells cannot be read as {name.replace('_', ' ')}, so it is only kept as text."
            self.notes.append(Remark(block.table, 0, block.headings[column], text))
        section = block.title if titled or any(map(is_section, block.rows)) else ""
        for line in block.rows:
            if is_section(line) and not max(line.cells)[0].isdigit():
                section = max(line.cells)
                text = "A row with nothing else in it is read as a section's title."
                self.notes.append(Remark(block.table, line.number, section[:60], text))
                continue
            row = Row(layout, line, section)
            for column in layout.free():
                if line.cells[column] and column in block.unnamed:
                    row.notes.append(
                        f"{block.headings[column]} has no heading. Check that no cell has slipped into it."
                    )
            yield row

    def _units(self, rows: list[Row]) -> dict[str, str]:
        """The unit of distances that are written without one: feet if all are multiples of 5, or else squares."""
        bare: dict[str, list[bool]] = {}
        for row in rows:
            with suppress(RowError):  # reported when the row is read
                for name, distance in row.distances().items():
                    if not distance.unit and any(distance.lengths):
                        bare.setdefault(name.removeprefix("long_"), []).extend(n % 5 == 0 for n in distance.lengths)
        units = {name: "ft" if all(fives) else "squares" for name, fives in bare.items()}
        for name, unit in units.items():
            read_as = "feet, 5 to a square" if unit == "ft" else "squares"
            text = f'Distances without a unit are read as {read_as}. A heading can give one: "{name.title()} (m)".'
            self.notes.append(Remark("", 0, name.title(), text))
        return units | {"long_range": units.get("range", "")}


def _traits(weapons: tuple[Weapon, ...], file: str) -> tuple[SheetTrait, ...]:
    bearers: dict[str, list[str]] = {}
    for weapon in weapons:
        for trait in weapon.traits:
            bearers.setdefault(trait.name, []).append(weapon.name)
    if len(bearers) > _MOST_TRAITS:
        message = (
            f"These weapons have {len(bearers):,} different traits, past the limit of {_MOST_TRAITS}. "
            "If that column holds descriptions, keep it as text with --column traits="
        )
        raise LimitError(message, Place(file))
    return tuple(SheetTrait(name, tuple(names), nearest_recipe(name)) for name, names in sorted(bearers.items()))


def _check_name(written: str) -> None:
    if not plain(typeable(written)):
        raise RowError("It has no name.")
    if heading_key(written) in _SUMMARIES:
        raise RowError("It sums up other rows.")


def _check_chosen(columns: Mapping[str, str], headings: tuple[str, ...], file: str) -> None:
    for name, heading in columns.items():
        if name not in FIELDS:
            raise QuintainError(f'A column cannot be read as "{name}".{suggest(name, FIELDS)}')
        if heading and find_heading(heading, headings) is None:
            raise ColumnError(f'There is no column "{heading}".{suggest(heading, headings)}', Place(file), headings)


def _layout(block: Block, columns: Mapping[str, str], template: str) -> Layout | None:
    """A table of creatures may have a column of damage, and one of weapons may give their own hit points."""
    weapons, targets = match_weapons(block, columns), match_targets(block, columns, template)
    is_weapons = {"name", "damage"} <= weapons.columns.keys()
    surely_weapons = "damage" in columns or "weapon" in heading_key(weapons.heading("name"))
    surely_weapons = surely_weapons or bool({"hands", "price"} & weapons.columns.keys())
    if "health" in targets.columns and not (is_weapons and surely_weapons):
        return targets if {"name", "defense"} <= targets.columns.keys() else None
    return weapons if is_weapons else None


def _matches(layout: Layout) -> list[Match]:
    traits = [("traits", column) for column in (*layout.trait_lists, *layout.single_traits)]
    found = sorted([*layout.columns.items(), *traits], key=lambda pair: FIELDS.index(pair[0]))
    return [Match(name, layout.block.headings[column]) for name, column in found]


def _what_it_lacks(blocks: list[Block], columns: Mapping[str, str], template: str, file: str) -> ColumnError:
    """The message for a file with no usable table, about the table that comes nearest to being one."""
    attempts = [(match_weapons(block, columns), "weapons", ["name", "damage"]) for block in blocks]
    attempts += [(match_targets(b, columns, template), "creatures", ["name", "health", "defense"]) for b in blocks]
    layout, kind, needed = max(
        (attempt for attempt in attempts if not attempt[0].columns.keys() >= set(attempt[2])),
        key=lambda attempt: (len(attempt[0].columns.keys() & attempt[2]), len(attempt[0].block.headings)),
    )
    headings = layout.block.headings
    lacking = [name for name in needed if name not in layout.columns]
    message = (
        f"A table of {kind} needs a column for its {listed(lacking)}. "
        f"The columns here are {listed((heading[:40] for heading in headings), most=25)}. "
        f'Rename one, or name it with --column "{lacking[0]}=HEADING".'
    )
    if "defense" in lacking and any(rank(heading, ARMOR_CLASS) is not None for heading in headings):
        message += " An armor class is read only by --template d20."
    if kind == "creatures" and (damage := match_weapons(layout.block, columns).heading("damage")):
        message += f' If these are weapons, say so with --column "damage={damage}".'
    return ColumnError(message, Place(file, layout.block.line), headings)
