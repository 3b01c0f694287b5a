"""The usual names of a sheet's columns, and the tables that they mark in a grid."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from quintain.importer.cells import plain
from quintain.packs.grids.grid import Grid, GridLine

# An armor class is a number for dice and a bonus to reach, and means nothing to other rolls.
ARMOR_CLASS = ("armorclass", "armourclass", "ac")
HIT_DICE = ("hitdice", "hd")
# Columns of numbers that are a trait's amount.
TRAIT_COLUMNS = ("ap", "armorpiercing", "armourpiercing", "penetration", "pen", "pierce", "parry", "reload", "bleed")
# Columns that are a trait's amount only if they hold numbers: Ammo may as well be Arrows.
SHOT_COLUMNS = ("shots", "magazine", "mag", "clip", "capacity", "ammo")
# Columns whose cells show what they hold.
VAGUE = ("type", "kind", "category", "class", "group", "weapontype")
_HEADING_END = re.compile(r"[(\[]|(?<=[a-z])(?:Ft|Feet|Gp|M)$|(?i:[ _](?:in )?(?:ft|feet|gp|m|yd|squares)\.?$|/ammo)")
_MOST_TURNED = 100
_VALUE = re.compile(r"\d*d\d|\d+$", re.IGNORECASE)


def _names(**fields: str) -> dict[str, tuple[str, ...]]:
    return {field: tuple(name.replace(" ", "") for name in names.split(",")) for field, names in fields.items()}


# Where several columns suit a field, the name that comes first here wins.
WEAPON_FIELDS = _names(
    name="name, weapon, weapon name, weapons, item, item name",
    damage="damage, dmg, dam, base damage, base dmg, weapon damage, damage roll, damage dice, damage die, dmg dice,"
    "dmg die, damage 1h, 1h damage, one handed damage, dv, harm, die, die size, die type, dice size, dice type, sides,"
    "dice sides, die sides, dmg dice size, damage dice size, dice",
    dice="damage dice multiplier, damage dice count, dice count, die count, number of dice, num dice, no of dice,"
    "# dice, # of dice, dmg dice num, damage dice num",
    damage_bonus="damage bonus, dmg bonus, damage modifier, damage mod, dmg mod, bonus damage",
    damage_type="damage type, dmg type, type of damage",
    versatile="versatile damage, versatile damage dice, versatile dice, versatile die, versatile, two handed damage,"
    "2h damage, damage 2h",
    versatile_dice="versatile damage dice multiplier, versatile dice count",
    accuracy="accuracy, acc, to hit, to hit bonus, hit bonus, attack bonus, atk bonus, attack modifier, attack mod,"
    "atk mod, proficiency bonus, bonus dice, attack dice, wa, attack, atk, hit",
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
    name="name, monster, monster name, creature, creature name, npc, enemy, foe, adversary, target",
    health="health, hp, hit points, max hp, average hp, wounds, life, stamina, hit dice, hd",
    defense="defense, defence, def, dv, dodge, evasion, evade",
    armor="armor, armour, soak, dr, damage reduction, protection",
    attacks="full attack, attacks, number of attacks, num attacks, no of attacks,"
    " # attacks, #at, attack, atk, att, melee, actions",
    damage="damage, dmg, dam, damage/attack, attack damage, damage dice",
    accuracy="to hit, to hit bonus, hit bonus, attack bonus, atk bonus, attack modifier, attack mod,"
    "atk mod, ab, accuracy, acc, thac0, skill",
)

ABILITY_FIELDS = _names(
    name="name, spell, spell name, spells, power, power name, ability, ability name, prayer, miracle, technique",
    cost="cost, mana, mana cost, mp, mp cost, power points, pp, sp, energy, points, slot, level, rank, tier, circle",
    range="range, rng, range/area, distance",
    targets="targets, target, affects",
    area="area, aoe, area of effect, radius",
    roll="roll, attack roll, attack, to hit, attack/save, check",
    save="save, saving throw, resist, resisted by, saving",
    damage="damage, dmg, dam, damage dice, damage roll",
    damage_type="damage type, dmg type, element",
    healing="healing, heal, heals",
    condition="condition, conditions, status, status effect, inflicts",
    duration="duration, lasts, rounds, turns",
    effect="effect, effects, damage/effect",
)

TRAIT_FIELDS = _names(
    name="trait, traits, property, quality, tag, keyword, name",
    effect="recipe, effect, rule, meaning, description, text, what it does",
)

_ALL_FIELDS = (WEAPON_FIELDS, TARGET_FIELDS, ABILITY_FIELDS, TRAIT_FIELDS)
FIELDS = tuple(dict.fromkeys(field for fields in _ALL_FIELDS for field in fields))


def target_fields(has_armor_class: bool) -> Mapping[str, tuple[str, ...]]:
    """The columns of a table of creatures."""
    return TARGET_FIELDS | ({"defense": ARMOR_CLASS + TARGET_FIELDS["defense"]} if has_armor_class else {})


def heading_key(heading: str) -> str:
    """A heading without its letter case, spaces and punctuation."""
    return re.sub(r"[^\w#/]|_", "", plain(heading))


def rank(heading: str, names: tuple[str, ...]) -> int | None:
    """How early among a field's names a heading comes, with or without a unit, brackets or a number at its end.

    >>> [rank(heading, ("price", "cost")) for heading in ("Cost (gp)", "costGp", "Price 2", "Weight")]
    [1, 1, 0, None]
    """
    for key in heading_key(heading), heading_key(_HEADING_END.split(heading)[0]).rstrip("0123456789"):
        if key in names:
            return names.index(key)
    return None


_NAMES = (*WEAPON_FIELDS["name"], *TARGET_FIELDS["name"], *ABILITY_FIELDS["name"], *TRAIT_FIELDS["name"])
_FIGURES = (*WEAPON_FIELDS["damage"], *TARGET_FIELDS["health"], *TARGET_FIELDS["defense"], *ARMOR_CLASS)
_USUAL = tuple(name for fields in _ALL_FIELDS for names in fields.values() for name in names)


@dataclass(frozen=True)
class SheetTable:
    """A header and its rows, all of one width. A column without a heading is called "Column 7"."""

    grid_title: str
    title: str
    line: int
    headings: tuple[str, ...]
    unnamed: frozenset[int]
    rows: list[GridLine]
    hidden: frozenset[int] = frozenset()

    def filled(self, column: int) -> list[str]:
        """The cells of a column that say something, leaving out the rows that are only a section's title."""
        return [row.cells[column] for row in self.rows if plain(row.cells[column]) and not self.is_section(row)]

    def is_section(self, line: GridLine) -> bool:
        return len(self.headings) > 1 and is_section(line)


def is_section(line: GridLine) -> bool:
    """Whether a row has only one thing to say, even if a merged cell repeats it."""
    return len(set(line.cells) - {""}) == 1


def find_tables(grid: Grid, chosen: Collection[str]) -> list[SheetTable]:
    """The tables in what a grid shows. `chosen` are the headings that the user named."""
    keys = frozenset(heading_key(heading) for heading in chosen) - {""}
    lines = [line for line in grid.lines if line.number not in grid.hidden_lines]
    if grid.is_hidden or not lines:
        return []
    starts: list[int] = []
    for index, line in enumerate(lines):
        if _is_header(line, keys) and (not starts or _is_further_header(line, lines[starts[-1]], keys)):
            starts.append(index)
    if _runs_downward(lines, starts, keys):
        return [_turned(grid, lines, keys)]
    starts = starts or [_fullest_line(lines)]
    tables: list[SheetTable] = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        rows = lines[start + 1 : end]
        if rows and end < len(lines) and is_section(rows[-1]) and is_title(max(rows[-1].cells)):
            rows.pop()  # the next table's title
        above = lines[start - 1] if start else None
        is_titled = above and is_section(above) and (not tables or is_title(max(above.cells)))
        title = max(above.cells) if above and is_titled else grid.title
        if rows or len(starts) == 1:
            tables.append(_table(grid, title, lines[start], rows))
    return tables


def is_title(text: str) -> bool:
    """Whether a lone cell names a kind of thing. It may also be the name of a row that is not filled in yet.

    >>> [is_title(text) for text in ("Siege engines", "Two-Handed Melee", "Two-handed prod")]
    [True, True, False]
    """
    kinds = r"(?:simple|martial|exotic|light|heavy|melee|ranged|missile|thrown|one|two|handed|and|or|\W)++"
    return bool(re.search(rf"^{kinds}$|[^s]s\b(?: ?\(.*\))?$|:$|weapons|table", plain(text)))


def _is_header(line: GridLine, chosen: frozenset[str]) -> bool:
    """Whether a line has no values and two usual headings, one of them a name or a main figure."""
    if any(_VALUE.match(cell) for cell in line.cells):
        return False
    kinds = [_heading_kind(cell, chosen) for cell in set(line.cells) if cell]
    return "main" in kinds and len(kinds) - kinds.count("") >= 2


def _is_further_header(line: GridLine, above: GridLine, chosen: frozenset[str]) -> bool:
    """Below a header it takes more, since a row such as "Harm, Melee" has two usual headings too."""
    kinds = [_heading_kind(cell, chosen) for cell in line.cells if cell]
    is_named = any(rank(cell, _NAMES) is not None for cell in line.cells if cell)
    return kinds.count("main") > 1 or len(set(line.cells) & set(above.cells) - {""}) > 1 or (is_named and all(kinds))


def _runs_downward(lines: list[GridLine], headers: list[int], chosen: frozenset[str]) -> bool:
    """Whether the headings are in the first column, as in a stat block."""
    if headers or len(lines) > _MOST_TURNED:
        return False
    kinds = [_heading_kind(line.cells[0], chosen) for line in lines]
    return "main" in kinds and len(kinds) - kinds.count("") >= 2


def _turned(grid: Grid, lines: list[GridLine], chosen: frozenset[str]) -> SheetTable:
    width, (first, *_) = max(len(line.cells) for line in lines), lines
    columns = [[line.cells[at] if at < len(line.cells) else "" for line in lines] for at in range(width)]
    if not _heading_kind(first.cells[0], chosen):
        is_label = width == 2 and heading_key(columns[1][0]) in ("", "value", "score", "details", "rating")
        columns[0][0] = first.cells[0] if is_label or _VALUE.match(columns[-1][0]) else "Name"
    shown = [cells for at, cells in enumerate(columns) if at not in grid.hidden_columns and any(cells)]
    header, *rows = (GridLine(first.number, tuple(cells)) for cells in shown or columns)
    return _table(replace(grid, hidden_columns=frozenset()), grid.title, header, rows)


@lru_cache(maxsize=4096)
def _heading_kind(cell: str, chosen: frozenset[str]) -> str:
    if heading_key(cell) in chosen or rank(cell, _NAMES + _FIGURES) is not None:
        return "main"
    return "" if rank(cell, _USUAL) is None else "other"


def _fullest_line(lines: list[GridLine]) -> int:
    return max(range(min(len(lines), 20)), key=lambda index: sum(map(bool, lines[index].cells)))


def _table(grid: Grid, title: str, header: GridLine, rows: list[GridLine]) -> SheetTable:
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
    hidden = frozenset(index for index, column in enumerate(used) if column in grid.hidden_columns)
    return SheetTable(grid.title, title, header.number, tuple(headings.values()), unnamed, body, hidden)
