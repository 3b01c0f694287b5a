"""Reads a designer's sheet into weapons and targets, with an account of every row."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from quintain import limits
from quintain.errors import FilePlace, LimitError, QuintainError, listed, suggest
from quintain.importer.cells import plain
from quintain.importer.columns import (
    ColumnError,
    ColumnMapping,
    find_heading,
    match_targets,
    match_weapons,
    refuse_ties,
)
from quintain.importer.records import ColumnMatch, ImportedSheet, ImportedTarget, ImportedWeapon, ImportNote, SheetTrait
from quintain.importer.rows import RowError, SheetRow, read_target, read_weapon
from quintain.importer.tables import ARMOR_CLASS, FIELDS, SheetTable, find_tables, heading_key, is_section, rank
from quintain.importer.templates import nearest_recipe, sheet_template, taken_words
from quintain.packs.grids.reading import read_grids
from quintain.packs.grids.workbook import OLD_WORKBOOK, OLD_WORKBOOK_FAULT
from quintain.packs.spelling import TOTALS, column_key, name_key

_Imported = TypeVar("_Imported", ImportedWeapon, ImportedTarget)

_LONGEST_NAME = 100
_MOST_TRAITS = 500
_SUMMARIES = {*map(heading_key, TOTALS), "sum", "average", "mean"}


class _UniqueNames:
    """Gives out names, each different from those before it and from the words that are taken."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._counts = dict.fromkeys(map(name_key, taken), 1)

    def give(self, written: str) -> str:
        """A name as near to the written one as can be.

        >>> names = _UniqueNames(["shield"])
        >>> [names.give(name) for name in ("Prod", "prod", "Shield")]
        ['Prod', 'prod 2', 'Shield 2']
        """
        name = wanted = _typeable(written)
        while name_key(name) in self._counts:
            self._counts[name_key(wanted)] += 1
            name = f"{wanted} {self._counts[name_key(wanted)]}"
        self._counts[name_key(name)] = 1
        return name


def _typeable(written: str) -> str:
    """A name that a description cannot take for a file, a count, several words or an open bracket.

    >>> _typeable("Prod, long"), _typeable("2x Prod (small")
    ('Prod, long', '2-Prod small')
    """
    name = re.sub(r",[ ,]+", ", ", written[:_LONGEST_NAME]).strip(", ").lstrip("@ ")
    if name.count(",") > 2:
        name = name.replace(",", " ")
    if not re.fullmatch(r"[^()]*(?:\([^()]*\)[^()]*)*", name):
        name = re.sub(r"[()]", " ", name)
    return " ".join(re.sub(r"^(\d+) ?[x×] ", r"\1-", name, flags=re.IGNORECASE).split())


def read_sheet(data: bytes, file: str, template: str, columns: Mapping[str, str]) -> ImportedSheet:
    """Every table of weapons or creatures in a file. `columns` gives fields their headings; an empty one, none."""
    template = sheet_template(template)
    columns = {column_key(name): heading.strip() for name, heading in columns.items()}
    tables = [table for grid in read_grids(data, file) for table in find_tables(grid, columns.values())]
    if not tables:
        raise QuintainError(
            "There is no table here. It needs a header row, then a row for each weapon.", FilePlace(file)
        )
    if sum(len(table.rows) for table in tables) > limits.TABLE_ROWS:
        raise LimitError(f"A file's tables may have at most {limits.TABLE_ROWS:,} rows in all.", FilePlace(file))
    headings = tuple(dict.fromkeys(heading for table in tables for heading in table.headings))
    _check_chosen(columns, headings, file)

    mappings = [mapping for table in tables if (mapping := _mapping(table, columns, template))]
    if not mappings:
        raise _missing_columns_error(tables, columns, template, file)
    for mapping in mappings:
        refuse_ties(mapping, file)
    of_weapons = [mapping for mapping in mappings if "damage" in mapping.columns]
    of_targets = [mapping for mapping in mappings if "damage" not in mapping.columns]
    reader = _RowReader(_UniqueNames(taken_words(template, weapons=not of_weapons, fighters=not of_targets)))
    weapons, targets = reader.read(of_weapons, read_weapon), reader.read(of_targets, read_target)
    if not weapons and not targets:
        reasons = "".join(f"\n  line {row.line}, {row.subject}: {row.text}" for row in reader.skipped[:5])
        message = f"No row can be used:{reasons}" if reasons else "There are no usable rows below this header."
        raise ColumnError(message, FilePlace(file, mappings[0].table.line), headings)
    says_what_shoots = any({"range", "kind"} & mapping.columns.keys() for mapping in of_weapons)
    if weapons and not says_what_shoots and all(weapon.reach for weapon in weapons):
        reader.notes.append(ImportNote("", 0, "Range", "No column says which weapons shoot, so all strike in melee."))
    if file.casefold().endswith(OLD_WORKBOOK):
        reader.notes.append(ImportNote("", 0, "Formulas", f"{OLD_WORKBOOK_FAULT} If it has any, check what was read."))
    read = {id(mapping.table) for mapping in mappings}
    return ImportedSheet(
        file=file,
        template=template,
        headings=headings,
        matches=tuple(dict.fromkeys(match for mapping in mappings for match in _matches(mapping))),
        kept=tuple(
            dict.fromkeys(mapping.table.headings[column] for mapping in mappings for column in mapping.unused())
        ),
        weapons=weapons,
        targets=targets,
        traits=_traits(weapons, file),
        skipped=tuple(reader.skipped),
        notes=tuple(dict.fromkeys(reader.notes)),
        passed_over=tuple(table.title or f"line {table.line}" for table in tables if id(table) not in read),
    )


class _RowReader:
    """Reads rows, and keeps what there is to say about them."""

    def __init__(self, names: _UniqueNames) -> None:
        self.names = names
        self.skipped: list[ImportNote] = []
        self.notes: list[ImportNote] = []

    def read(
        self, mappings: list[ColumnMapping], read_row: Callable[[SheetRow, str], _Imported]
    ) -> tuple[_Imported, ...]:
        rows = [row for mapping in mappings for row in self._rows(mapping, titled=len(mappings) > 1)]
        units = self._units(rows)
        entries: list[_Imported] = []
        seen: dict[tuple[str, ...], int] = {}
        for row in rows:
            row.units = units
            written, table = row.cell("name"), row.mapping.table.grid_title
            try:
                _check_name(written)
                entry = read_row(row, written)
                if row.line.cells in seen:
                    raise RowError(f"It repeats line {seen[row.line.cells]}.")
            except RowError as error:
                subject = written or ", ".join(filter(None, row.line.cells))
                self.skipped.append(ImportNote(table, row.line.number, subject[:60], str(error)))
                continue
            seen[row.line.cells] = row.line.number
            name = self.names.give(written)
            if name != _typeable(written):
                row.notes.append(f'The name is taken, so it is "{name}".')
            elif name != written:
                row.notes.append("The name is changed so that it can be typed in a description.")
            self.notes += [ImportNote(table, row.line.number, name, note) for note in row.notes]
            entries.append(replace(entry, name=name))
        return tuple(entries)

    def _rows(self, mapping: ColumnMapping, titled: bool) -> Iterator[SheetRow]:
        table = mapping.table
        for name, column in mapping.unreadable.items():
            text = f"Most of its cells cannot be read as {name.replace('_', ' ')}, so it is only kept as text."
            self.notes.append(ImportNote(table.grid_title, 0, table.headings[column], text))
        section = table.title if titled or any(map(is_section, table.rows)) else ""
        for line in table.rows:
            if is_section(line) and not max(line.cells)[0].isdigit():
                section = max(line.cells)
                text = "A row with nothing else in it is read as a section's title."
                self.notes.append(ImportNote(table.grid_title, line.number, section[:60], text))
                continue
            row = SheetRow(mapping, line, section)
            for column in mapping.unused():
                if line.cells[column] and column in table.unnamed:
                    heading = table.headings[column]
                    row.notes.append(f"{heading} has no heading. Check that no cell has slipped into it.")
            yield row

    def _units(self, rows: list[SheetRow]) -> dict[str, str]:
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
            self.notes.append(ImportNote("", 0, name.title(), text))
        return units | {"long_range": units.get("range", "")}


def _traits(weapons: tuple[ImportedWeapon, ...], file: str) -> tuple[SheetTrait, ...]:
    weapons_with: dict[str, list[str]] = {}
    for weapon in weapons:
        for trait in weapon.traits:
            weapons_with.setdefault(trait.name, []).append(weapon.name)
    if len(weapons_with) > _MOST_TRAITS:
        message = (
            f"These weapons have {len(weapons_with):,} different traits, past the limit of {_MOST_TRAITS}. "
            "If that column holds descriptions, keep it as text with --column traits="
        )
        raise LimitError(message, FilePlace(file))
    return tuple(SheetTrait(name, tuple(names), nearest_recipe(name)) for name, names in sorted(weapons_with.items()))


def _check_name(written: str) -> None:
    if not plain(_typeable(written)):
        raise RowError("It has no name.")
    if heading_key(written) in _SUMMARIES:
        raise RowError("It sums up other rows.")


def _check_chosen(columns: Mapping[str, str], headings: tuple[str, ...], file: str) -> None:
    for name, heading in columns.items():
        if name not in FIELDS:
            raise QuintainError(f'A column cannot be read as "{name}".{suggest(name, FIELDS)}')
        if heading and find_heading(heading, headings) is None:
            raise ColumnError(f'There is no column "{heading}".{suggest(heading, headings)}', FilePlace(file), headings)


def _mapping(table: SheetTable, columns: Mapping[str, str], template: str) -> ColumnMapping | None:
    """The table's columns as weapons or as creatures, if it lists either. Both may have damage and hit points."""
    weapons, targets = match_weapons(table, columns), match_targets(table, columns, template)
    is_weapons = {"name", "damage"} <= weapons.columns.keys()
    surely_weapons = "damage" in columns or "weapon" in heading_key(weapons.heading("name"))
    surely_weapons = surely_weapons or bool({"hands", "price"} & weapons.columns.keys())
    if "health" in targets.columns and not (is_weapons and surely_weapons):
        return targets if {"name", "defense"} <= targets.columns.keys() else None
    return weapons if is_weapons else None


def _matches(mapping: ColumnMapping) -> list[ColumnMatch]:
    traits = [("traits", column) for column in (*mapping.trait_lists, *mapping.single_traits)]
    found = sorted([*mapping.columns.items(), *traits], key=lambda pair: FIELDS.index(pair[0]))
    return [ColumnMatch(name, mapping.table.headings[column]) for name, column in found]


def _missing_columns_error(
    tables: list[SheetTable], columns: Mapping[str, str], template: str, file: str
) -> ColumnError:
    """The error for a file with no usable table, about the table that comes nearest to being one."""
    needs = {"weapons": ["name", "damage"], "creatures": ["name", "health", "defense"]}
    attempts = [("weapons", match_weapons(table, columns)) for table in tables]
    attempts += [("creatures", match_targets(table, columns, template)) for table in tables]

    def nearness(attempt: tuple[str, ColumnMapping]) -> tuple[int, int]:
        kind, mapping = attempt
        return len(mapping.columns.keys() & needs[kind]), len(mapping.table.headings)

    incomplete = [(kind, mapping) for kind, mapping in attempts if set(needs[kind]) - mapping.columns.keys()]
    kind, mapping = max(incomplete, key=nearness)
    headings = mapping.table.headings
    lacking = [name for name in needs[kind] if name not in mapping.columns]
    message = (
        f"A table of {kind} needs a column for its {listed(lacking)}. "
        f"The columns here are {listed((heading[:40] for heading in headings), most=25)}. "
        f'Rename one, or name it with --column "{lacking[0]}=HEADING".'
    )
    if "defense" in lacking and any(rank(heading, ARMOR_CLASS) is not None for heading in headings):
        message += " An armor class is read only by --template d20."
    if kind == "creatures" and (damage := match_weapons(mapping.table, columns).heading("damage")):
        message += f' If these are weapons, say so with --column "damage={damage}".'
    return ColumnError(message, FilePlace(file, mapping.table.line), headings)
