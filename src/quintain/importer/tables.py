"""The usual names of a sheet's columns, and the tables that they mark in a grid."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from quintain.importer.cells import plain
from quintain.packs.grids.grid import Grid, GridLine

# An armor class is a number to meet on a d20, and means nothing to the other templates.
ARMOR_CLASS = ("armorclass", "armourclass", "ac")
# Columns of numbers that are a trait's amount.
TRAIT_COLUMNS = ("ap", "armorpiercing", "armourpiercing", "penetration", "pen", "pierce", "parry", "reload", "bleed")
# Columns whose cells show what they hold.
VAGUE = ("type", "kind", "category", "class", "group", "weapontype", "skill")
_VALUE = re.compile(r"\d*d\d|\d+$", re.IGNORECASE)


def _names(**fields: str) -> dict[str, tuple[str, ...]]:
    return {field: tuple(name.replace(" ", "") for name in names.split(",")) for field, names in fields.items()}


# Where several columns suit a field, the name that comes first here wins.
WEAPON_FIELDS = _names(
    name="name, weapon, weapon name, weapons, item, item name",
    damage="damage, dmg, dam, base damage, base dmg, weapon damage, damage roll, damage dice, damage die, dmg dice,"
    "dmg die, damage 1h, 1h damage, one handed damage, dv, harm, die, die size, die type, dice size, dice type, sides,"
    "dice sides, die sides, dice",
    dice="damage dice multiplier, damage dice count, dice count, die count, number of dice, num dice, no of dice,"
    "# dice, # of dice",
    damage_bonus="damage bonus, dmg bonus, damage modifier, damage mod, dmg mod, bonus damage",
    damage_type="damage type, dmg type, type of damage",
    versatile="versatile damage, versatile damage dice, versatile dice, versatile die, versatile, two handed damage,"
    "2h damage, damage 2h",
    versatile_dice="versatile damage dice multiplier, versatile dice count",
    accuracy="accuracy, acc, to hit, to hit bonus, hit bonus, attack bonus, atk bonus, attack modifier, attack mod,"
    "bonus dice, attack dice, attack, atk, hit",
    kind="melee/ranged, melee or ranged, attack type, melee, ranged",
    reach="reach",
    range="range, rng, normal range, range normal, short range, range increment",
    long_range="long range, range long, max range, maximum range",
    hands="hands, handedness, grip",
    price="price, cost, value, gp, gold",
    critical="critical, crit, crit range, critical range",
    traits="traits, trait, properties, property, props, tags, keywords, qualities, special, special rules, features,"
    "abilities, mastery, masteries, weapon mastery, weapon traits, weapon properties, effect, effects",
)

TARGET_FIELDS = _names(
    name="name, monster, monster name, creature, creature name, npc, enemy, foe, target",
    health="health, hp, hit points, max hp, average hp, wounds, life, stamina, hit dice",
    defense="defense, defence, def, dodge, evasion, evade",
    armor="armor, armour, soak, dr, damage reduction, protection",
)

FIELDS = tuple(dict.fromkeys([*WEAPON_FIELDS, *TARGET_FIELDS]))


def target_fields(template: str) -> Mapping[str, tuple[str, ...]]:
    """The columns of a table of creatures, for this template."""
    return TARGET_FIELDS | ({"defense": ARMOR_CLASS + TARGET_FIELDS["defense"]} if template == "d20" else {})


def heading_key(heading: str) -> str:
    """A heading without its letter case, spaces and punctuation."""
    return re.sub(r"[^\w#/]|_", "", plain(heading))


def rank(heading: str, names: tuple[str, ...]) -> int | None:
    """How early among a field's names a heading comes, with or without its brackets or a number at its end.

    >>> [rank(heading, ("price", "cost")) for heading in ("Cost (gp)", "Price 2", "Weight")]
    [1, 0, None]
    """
    for key in heading_key(heading), heading_key(re.split(r"[(\[]", heading)[0]).rstrip("0123456789"):
        if key in names:
            return names.index(key)
    return None


_NAMES = (*WEAPON_FIELDS["name"], *TARGET_FIELDS["name"])
_FIGURES = (*WEAPON_FIELDS["damage"], *TARGET_FIELDS["health"], *TARGET_FIELDS["defense"], *ARMOR_CLASS)
_USUAL = tuple(name for fields in (WEAPON_FIELDS, TARGET_FIELDS) for names in fields.values() for name in names)


@dataclass(frozen=True)
class SheetTable:
    """A header and its rows, all of one width. A column without a heading is called "Column 7"."""

    grid_title: str
    title: str
    line: int
    headings: tuple[str, ...]
    unnamed: frozenset[int]
    rows: list[GridLine]

    def filled(self, column: int) -> list[str]:
        """The cells of a column that say something, leaving out the rows that are only a section's title."""
        return [row.cells[column] for row in self.rows if plain(row.cells[column]) and not is_section(row)]


def is_section(line: GridLine) -> bool:
    """Whether a row has only one thing to say, even if a merged cell repeats it."""
    return len(set(line.cells) - {""}) == 1


def find_tables(grid: Grid, chosen: Collection[str]) -> list[SheetTable]:
    """The tables in a grid. `chosen` are the headings that the user named."""
    keys = frozenset(heading_key(heading) for heading in chosen) - {""}
    starts = [index for index, line in enumerate(grid.lines) if _is_header(line, keys)] or [_fullest_line(grid.lines)]
    tables = []
    for start, end in zip(starts, [*starts[1:], len(grid.lines)], strict=True):
        rows = grid.lines[start + 1 : end]
        if rows and end < len(grid.lines) and is_section(rows[-1]):
            rows.pop()  # the next table's title
        above = grid.lines[start - 1] if start else None
        title = max(above.cells) if above and is_section(above) else grid.title
        if rows or len(starts) == 1:
            tables.append(_table(grid.title, title, grid.lines[start], rows))
    return tables


def _is_header(line: GridLine, chosen: frozenset[str]) -> bool:
    """Whether a line has no values and two usual headings, one of them a name or a main figure."""
    if any(_VALUE.match(cell) for cell in line.cells):
        return False
    kinds = [_heading_kind(cell, chosen) for cell in set(line.cells) if cell]
    return "main" in kinds and len(kinds) - kinds.count("") >= 2


@lru_cache(maxsize=4096)
def _heading_kind(cell: str, chosen: frozenset[str]) -> str:
    if heading_key(cell) in chosen or rank(cell, _NAMES + _FIGURES) is not None:
        return "main"
    return "" if rank(cell, _USUAL) is None else "other"


def _fullest_line(lines: list[GridLine]) -> int:
    return max(range(min(len(lines), 20)), key=lambda index: sum(map(bool, lines[index].cells)))


def _table(grid_title: str, title: str, header: GridLine, rows: list[GridLine]) -> SheetTable:
    used = sorted({column for line in (header, *rows) for column, cell in enumerate(line.cells) if cell})

    def cells(line: GridLine) -> tuple[str, ...]:
        return tuple(line.cells[column] if column < len(line.cells) else "" for column in used)

    headings: dict[str, str] = {}
    for column, heading in zip(used, cells(header), strict=True):
        unique = f"{heading} (column {column + 1})" if heading.casefold() in headings else heading
        unique = unique or f"Column {column + 1}"
        headings[unique.casefold()] = unique
    unnamed = frozenset(index for index, heading in enumerate(cells(header)) if not heading)
    body = [GridLine(row.number, cells(row)) for row in rows]
    return SheetTable(grid_title, title, header.number, tuple(headings.values()), unnamed, body)
