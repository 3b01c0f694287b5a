"""One row of a table of weapons."""

import re
from fractions import Fraction

from quintain.importer.answers import Answers
from quintain.importer.cells import (
    DamageCell,
    WrittenTrait,
    critical_traits,
    is_failed_formula,
    is_usual_type,
    plain,
    read_damage,
    read_hands,
    read_integer,
    read_price,
    read_split_damage,
    rollable,
    trait_name,
    written_traits,
)
from quintain.importer.columns import names_one_die
from quintain.importer.distances import DISTANCE_IN_WORDS, DistanceCell, read_distance
from quintain.importer.records import ImportedWeapon, WeaponTrait
from quintain.importer.rows import RowError, RowNote, SheetRow
from quintain.importer.tables import SHOT_COLUMNS, heading_key
from quintain.packs.numbers import CellError
from quintain.packs.spelling import NO, YES

_TWO_HANDS = {"TWO_HANDED", "TWO_HANDS", "TWOHANDED", "X2H", "X2_HANDED", "X2_HANDS"}
_SHOOTS = {"AMMUNITION", "RANGED", "RANGE", "MISSILE"}
_WITH_DISTANCES = {"THROWN", "REACH", *_SHOOTS}
_LONG_REACH = {"reach", "long", "far", "extreme", "very long", "very far"}
_ENDLESS = ("∞", "unlimited", "infinite")
_SHOT_RANGE, _THROWN_RANGE = (12, 24), (4, 12)


def read_weapon(row: SheetRow, answers: Answers) -> ImportedWeapon:
    damage, traits = read_row_damage(row), _traits(row)
    if not damage.dice:
        raise RowError("It has no damage.")
    if damage.trait:
        traits += written_traits(damage.trait)
    names = {trait.name for trait in traits} | ({"THROWN"} if plain(row.cell("range")).startswith("throw") else set())
    versatile = _versatile(row, damage, traits)
    bonus = f"{amount:+}" if (amount := row.read("damage_bonus", read_integer)) else ""
    reach, near, far = _distances(row, names)
    in_columns = {"MELEE", "ONE_HANDED", *_TWO_HANDS, *_WITH_DISTANCES, *(["VERSATILE"] if versatile else [])}
    own = _own_traits(row, traits, in_columns)
    accuracy = row.read("accuracy", read_integer)
    if accuracy and not answers.rolls:
        row.note("This game has no roll to hit, so its bonus to hit is not read.")
        row.as_written["Bonus to hit as written"] = row.cell("accuracy")
    if row.cell("kind") and plain(row.cell("kind")) not in {"melee", "ranged", *YES, *NO}:
        row.as_written[row.heading("kind")] = row.cell("kind")
    return ImportedWeapon(
        name=row.name,
        damage=damage.dice + bonus,
        versatile=versatile and versatile + bonus,
        damage_type=", ".join(dict.fromkeys(filter(None, [plain(row.cell("damage_type")), damage.type]))),
        accuracy=accuracy if answers.rolls else 0,
        hands=_hands(row, names),
        reach=reach,
        range=near,
        long_range=far,
        price=_price(row),
        traits=_distinct_traits(own),
        kept=row.kept(),
        in_columns=frozenset(names & in_columns),
    )


def read_row_damage(row: SheetRow, name: str = "damage", count: str = "dice") -> DamageCell:
    """Damage from its cell, or from a number of dice and a die, with a note of whatever else is in the cell."""
    is_split = count in row.mapping.columns or names_one_die(row.mapping.heading(name))
    if is_split and name not in row.given:
        row.read(count, read_integer)
        damage = row.read(name, lambda cell: rollable(read_split_damage(row.cell(count), cell)))
    else:
        damage = row.read(name, lambda cell: rollable(read_damage(cell)))
    if damage.ability:
        row.note(f'"{damage.ability}" is left out of the damage, since the rules say what a fighter adds.')
    if not is_usual_type(damage.type):
        row.guess(f'"{damage.type[:60]}" is read as a type of damage.', name, damage.dice)
    row.leave_out(name, damage.rest)
    return damage


def weapon_distances(row: SheetRow) -> dict[str, DistanceCell]:
    """The reach and ranges that a row gives, in columns or else in a trait's brackets."""
    found = {name: cell for name, cell, _ in map(_in_trait, _traits(row)) if cell}
    for name in "reach", "range", "long_range":
        if cell := row.distance(name):
            found[name] = cell
        elif name in row.given:
            found.pop(name, None)
    if (reach := found.get("reach")) and reach.band:  # A long reach is not a long range.
        found["reach"] = DistanceCell((Fraction(2 if reach.band in _LONG_REACH else 1),), "squares")
    return found


def _traits(row: SheetRow) -> list[WrittenTrait]:
    headings, cells = row.mapping.table.headings, row.line.cells
    lists = [row.given["traits"]] if "traits" in row.given else [cells[at] for at in row.mapping.trait_lists]
    if failed := next(filter(is_failed_formula, [*lists, *(cells[at] for at in row.mapping.single_traits)]), ""):
        raise RowError(f'One of its traits is "{failed}": a formula that failed.')
    found = [trait for cell in lists for trait in written_traits(cell)]
    for column in row.mapping.single_traits:
        value = plain(cells[column])
        is_endless = value in _ENDLESS and heading_key(headings[column]) in SHOT_COLUMNS
        if value not in NO and value != "0" and not is_endless:
            detail = "" if value in YES else value
            found.append(WrittenTrait(trait_name(headings[column]), detail, f"{headings[column]} {detail}".strip()))
    return found + critical_traits(row.cell("critical"))


def _in_trait(trait: WrittenTrait) -> tuple[str, DistanceCell | None, str]:
    """The field of the distance in a trait's detail, that distance, and the rest of the detail."""
    name = "reach" if trait.name == "REACH" else "range"
    found = [one[0] for one in DISTANCE_IN_WORDS.finditer(trait.detail)] if trait.name in _WITH_DISTANCES else []
    if trait.name == "AMMUNITION" and trait.detail.isdigit():
        found = []
    if not found:
        return name, None, trait.detail
    written = min(found, key=str.isdigit)
    try:
        cell = read_distance(written)
    except CellError as error:
        raise RowError(f'"{trait.text}" {error}.') from None
    before, _, after = trait.detail.rpartition(written)
    return name, cell, " ".join(re.sub(r"\brange\b|[()\[\];,:]", " ", f"{before} {after}").split())


def _own_traits(row: SheetRow, traits: list[WrittenTrait], in_columns: set[str]) -> list[WrittenTrait]:
    """The traits that no column stands for. What else a trait says is reported, and kept as text."""
    own, unread = [], []
    for trait in traits:
        name, cell, rest = _in_trait(trait)
        if trait.name == "AMMUNITION" and rest.isdigit():
            own.append(WrittenTrait("SHOTS", rest, trait.text))
            text = "The number after Ammunition is read as its shots: the trait SHOTS."
            row.notes.append(RowNote(text, ("--trait", "SHOTS=flavor")))
            rest = ""
        elif trait.name not in in_columns:
            own.append(trait)
            rest = "" if trait.amount else rest
        elif trait.name == "VERSATILE" and "d" in trait.amount:
            rest = ""
        if cell and (column := row.distance(name)) and column.lengths != cell.lengths:
            rest = trait.detail
        if rest := " ".join(filter(None, [cell.rest if cell else "", rest])):
            where = "its traits" if trait.name == "SPECIAL_RULE" else f'"{trait.text[:60]}"'
            row.notes.append(RowNote(f'In {where}, "{rest[:60]}" is not read.', unread_in="its traits"))
            unread.append(trait.text)
    if unread:
        row.as_written["Trait details"] = "; ".join(unread)
    return own


def _versatile(row: SheetRow, damage: DamageCell, traits: list[WrittenTrait]) -> str:
    stated = [read_damage(trait.amount).dice for trait in traits if trait.name == "VERSATILE" and "d" in trait.amount]
    first, *others = [*filter(None, [read_row_damage(row, "versatile", "versatile_dice").dice, *stated]), damage.second]
    if first and not others:
        row.guess("The second roll in the damage is read as the damage in two hands.", "damage", damage.dice)
    for other in others:
        if other not in ("", first):
            row.note(f"It has both {first} and {other} for its damage in two hands, and {other} is not read.")
    return first


def _hands(row: SheetRow, traits: set[str]) -> int:
    hands = row.read("hands", read_hands)
    if "hands" in row.given or hands == 2:
        return hands
    if traits & _TWO_HANDS:
        if plain(row.cell("hands")):
            row.guess(f"It is two-handed by its traits, though not by {row.heading('hands')}.", "hands", 1)
        return 2
    if not row.cell("hands") and re.findall(r"(?:one|two)(?=- and|.handed)", plain(row.group)) == ["two"]:
        row.guess(f'It stands under "{row.group[:60]}", so it takes two hands.', "hands", 1)
        return 2
    return 1


def _distances(row: SheetRow, traits: set[str]) -> tuple[int, int, int]:
    """Reach, range and long range."""
    squares = {}
    for name, cell in weapon_distances(row).items():
        squares[name] = row.squares(name, cell)
        row.leave_out(name, cell.rest if row.distance(name) else "")
    if plain(row.cell("reach")) in _LONG_REACH:
        row.guess(f'A reach of "{plain(row.cell("reach"))}" is read as 2 squares.', "reach", "3 squares")
    if len(squares.get("reach", ())) > 1:
        row.note("Of its two reaches, only the longer is read.")
    ranges = (*squares.get("range", ()), *squares.get("long_range", ()))
    reach = max(squares.get("reach") or [2 if "REACH" in traits else 1])
    shoots, is_thrown = _shoots(row, traits), "THROWN" in traits
    if ranges and max(ranges) <= max(2, reach) and not shoots and not is_thrown:
        if max(ranges) > reach and shoots is None:
            row.guess("A range of 2 squares is read as reach in melee.", "kind", "ranged")
        return max(reach, *ranges), 0, 0
    if is_thrown and ranges and max(ranges) <= reach and not shoots:
        ranges = ()  # That is its reach.
    if shoots is None:
        shoots = bool(ranges) and not is_thrown and not squares.get("reach")
        if shoots:
            row.guess("It has a range and is not said to be thrown, so it only shoots.", "kind", "melee")
    elif ranges and not shoots and not is_thrown and not traits & _SHOOTS and "kind" not in row.given:
        row.guess("It is a melee weapon with a range, so it can be thrown.", "reach", f"{max(ranges)} squares")
    if not ranges and (shoots or is_thrown):
        ranges = _THROWN_RANGE if is_thrown else _SHOT_RANGE
        text = f"No range is given, so it is {ranges[0]} squares, or {ranges[1]} at long range."
        row.guess(text, "range", "30/90 ft")
    return 0 if shoots else reach, min(ranges, default=0), max(ranges, default=0)


def _shoots(row: SheetRow, traits: set[str]) -> bool | None:
    """Whether the weapon is only for a distance, if the row, its section or its table's title says."""
    kind = plain(row.cell("kind"))
    if kind and kind in YES | NO:
        return (kind in YES) == (plain(row.mapping.heading("kind")) == "ranged")
    if "kind" in row.given and _says_it_shoots(kind) is None:
        raise RowError(f'Its kind must be melee or ranged, not "{kind[:60]}".')
    if "MELEE" in traits and traits & _SHOOTS and _says_it_shoots(kind) is None:
        return False
    for words in kind, " ".join(traits & {"MELEE", "RANGED", "AMMUNITION", "MISSILE"}).lower():
        if (shoots := _says_it_shoots(words)) is not None:
            return shoots
    if shoots := _says_it_shoots(plain(row.group)):
        row.guess(f'It stands under "{row.group[:60]}", so it only shoots.', "kind", "melee")
    return shoots


def _says_it_shoots(words: str) -> bool | None:
    melee, ranged = "melee" in words, bool(re.search("ranged|missile|ammunition", words))
    return None if melee == ranged else ranged


def _price(row: SheetRow) -> Fraction | None:
    """The price. No fight depends on it, so one that cannot be read does not cost the row."""
    try:
        amount, currency = row.read("price", read_price) or (None, "")
    except RowError as error:
        row.note(f"{error} The price is left empty.")
        amount, currency = None, "?"
    if currency not in ("", "gp"):
        row.as_written["Price as written"] = row.cell("price")
    return None if amount is None else round(amount, 4)


def _distinct_traits(traits: list[WrittenTrait]) -> tuple[WeaponTrait, ...]:
    by_name: dict[str, WeaponTrait] = {}
    for trait in traits:
        first = by_name.setdefault(trait.name, WeaponTrait(trait.name, trait.amount, trait.text))
        if first.amount != trait.amount:
            raise RowError(f'It has both "{first.written}" and "{trait.text}".')
    return tuple(by_name.values())
