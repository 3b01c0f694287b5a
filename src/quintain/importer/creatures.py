"""One row of a table of creatures."""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import floor

from quintain.errors import QuintainError
from quintain.importer.answers import Answers, armor_roll
from quintain.importer.blows import MOST_BLOWS, read_blows
from quintain.importer.cells import average, plain, read_figure, read_integer
from quintain.importer.columns import ColumnMapping
from quintain.importer.records import ImportedBlow, ImportedTarget
from quintain.importer.rows import RowError, SheetRow
from quintain.importer.tables import ARMOR_CLASS, HIT_DICE, rank
from quintain.packs.numbers import CellError
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import totals

# Where a lower armor class is better, the number to reach on a d20 is this less the class. So is the bonus of a THAC0.
_OLD_SCALE = 19
_LONGEST_ROLL = 60
_BOTH_WAYS = re.compile(r"(-?\d{1,2}) ?[\[(]([+-]?\d{1,2})[\])]")
_HIT_DICE = re.compile(r"(\d{1,3}(?:/[1-9]|\.5)?)(?: ?d(\d{1,3}))?(?: ?([+-]) ?(\d{1,3}))?(\**)")


def read_creature(row: SheetRow, answers: Answers) -> ImportedTarget:
    if not plain(row.cell("health")):
        raise RowError(f"It has no {row.heading('health')}.")
    health, defense = _health(row), _defense(row, answers)
    if health < 1:
        raise RowError(f"Its {row.heading('health')} must be at least 1.")
    armor, armor_dice = _armor(row, answers)
    blows, unread = _attacks(row, answers)
    return ImportedTarget(row.name, health, defense, armor, row.kept(), blows, armor_dice, unread)


def is_armor_descending(mapping: ColumnMapping) -> bool:
    """Whether a table's armor classes look like the old ones, of which the lower is the better."""
    if rank(mapping.heading("defense"), ARMOR_CLASS) is None:
        return False
    classes = []
    for cell in mapping.table.filled(mapping.columns["defense"]):
        with suppress(CellError):  # reported when the row is read
            classes.append(read_figure(cell)[0])
    is_old = rank(mapping.heading("health"), HIT_DICE) is not None or "thac0" in plain(mapping.heading("accuracy"))
    low = sum(number < 10 for number in classes)
    return low > 2 * sum(number > 10 for number in classes) and (is_old or low > 2)


def _figure(row: SheetRow, name: str) -> int:
    figure, rest = row.read(name, read_figure)
    row.leave_out(name, rest)
    return figure


def _health(row: SheetRow) -> int:
    dice = _HIT_DICE.fullmatch(plain(row.cell("health")))
    in_hit_dice = rank(row.mapping.heading("health"), HIT_DICE) is not None and "health" not in row.given
    if not dice or not (dice[2] or in_hit_dice):
        if in_hit_dice and "h" not in plain(row.cell("health")):
            raise RowError(f'{row.heading("health")} "{row.cell("health")[:60]}" is not hit dice, such as 3 or 2+1.')
        return _figure(row, "health")
    sides = int(dice[2] or row.assumed.hit_die or 8)
    health = max(1, floor(Fraction(dice[1]) * (sides + 1) / 2) + int(f"{dice[3] or '+'}{dice[4] or 0}"))
    if dice[2]:
        row.guess("Its hit points are the average of its dice.", "health", health + 1)
    elif not row.assumed.hit_die:
        row.guess_for_all("Hit dice are read as d8s, and its hit points are their average.", "hit_die", "d6")
    row.leave_out("health", dice[5])
    return health if Fraction(dice[1]) else 0


def _defense(row: SheetRow, answers: Answers) -> int:
    cell = plain(row.cell("defense"))
    if not answers.rolls:
        row.leave_out("defense", cell)
        return 0
    if not cell:
        raise RowError(f"It has no {row.heading('defense')}.")
    if (both := _BOTH_WAYS.fullmatch(cell)) and int(both[1]) + int(both[2]) in (_OLD_SCALE, _OLD_SCALE + 1):
        return max(int(both[1]), int(both[2]))
    defense = _figure(row, "defense")
    if "defense" in row.given:
        return defense
    if row.assumed.armor_class:
        return _OLD_SCALE - defense if row.assumed.armor_class == "descending" else defense
    if row.mapping.is_descending:
        text = f"A lower armor class is read as the better, so its defense is {_OLD_SCALE} less its class."
        row.guess_for_all(text, "armor_class", "ascending")
        return _OLD_SCALE - defense
    if defense < 10 and rank(row.mapping.heading("defense"), ARMOR_CLASS) is not None:
        row.guess_for_all("Its armor class is below 10, and is read as easy to hit.", "armor_class", "descending")
    return defense


def _armor(row: SheetRow, answers: Answers) -> tuple[int, str]:
    """Its armor; or the average of that, and its dice."""
    cell = plain(row.cell("armor"))
    if answers.armor == "none":
        row.leave_out("armor", "" if cell == "0" else cell)
        return 0, ""
    if not (dice := _armor_dice(cell)):
        armor = _figure(row, "armor")
        if armor < 0:
            raise RowError(f"Its {row.heading('armor')} must be 0 or more.")
        if not (armor and answers.soak_dice) or "armor" in row.given:
            return armor, ""
        if not (dice := _armor_dice(str(replace(answers.soak_dice, count=armor)))):
            raise RowError(f"Its {row.heading('armor')}, {armor}, cannot be rolled as that many soak dice.")
        row.guess(
            f"{row.heading('armor')} is read as a number of soak dice, and not as a fixed amount.", "armor", armor
        )
    mean = totals(parse_dice(dice)).mean if (plain_mean := average(dice)) is None else plain_mean
    if answers.armor != "rolled":
        row.guess("Armor is not rolled in this game, so it has the average of its dice.", "armor", floor(mean) + 1)
    return max(0, floor(mean)), dice if answers.armor == "rolled" else ""


@lru_cache(maxsize=4096)
def _armor_dice(cell: str) -> str:
    with suppress(QuintainError):  # reported when the cell is read as a number
        is_plain = "d" in cell and average(cell) is not None
        return cell if is_plain or (len(cell) <= _LONGEST_ROLL and armor_roll("Armor", cell)) else ""
    return ""


def _attacks(row: SheetRow, answers: Answers) -> tuple[tuple[ImportedBlow, ...], str]:
    """The blows of its attack, and the text about it that is not read. A creature is of use as a target without."""
    blows: tuple[ImportedBlow, ...] = ()
    unread, count = [], 0
    for name in "attacks", "damage":
        cell = plain(row.cell(name))
        if name == "attacks" and (number := re.fullmatch(r"(\d{1,2})(?: ?x? ?[a-z ]+)?", cell)):
            count = int(number[1])
            continue
        if name == "attacks" and plain(row.cell("damage")) and not re.search(r"d\d", cell):
            counts = [int(found) for found in re.findall(r"(?:^|[/,] ?)(\d{1,2}) ?x? [a-z]", cell)]
            count = sum(counts) if " or " not in cell else 0
            row.leave_out(name, "" if count and len(counts) == len(re.split("[/,]", cell)) else cell)
            continue
        read, rest = ((), cell) if blows else read_blows(row.cell(name))
        blows = blows or read
        row.leave_out(name, rest)
        unread += [rest] if rest else []
    if len(blows) == 1 and 1 < count <= MOST_BLOWS:
        row.guess(f"{row.heading('attacks')} is read as how many blows it strikes.", "attacks", 1)
        blows *= count
    elif blows and count > MOST_BLOWS:
        row.note(f"An attack has at most {MOST_BLOWS} blows, so it strikes once for each roll of damage.")
        row.leave_out("attacks", row.cell("attacks"))
    elif blows and count and count != len(blows):
        blows = _counted(row, blows)
    elif count and not blows and not unread:
        row.leave_out("attacks", row.cell("attacks"))
    return _with_accuracy(row, blows, answers), "; ".join(unread)


def _counted(row: SheetRow, blows: tuple[ImportedBlow, ...]) -> tuple[ImportedBlow, ...]:
    """As in "2 claws/1 bite" beside "1d4/1d8": a count for each roll."""
    counts = [int(found) for found in re.findall(r"\d{1,2}", row.cell("attacks"))]
    if len(counts) == len(blows) and sum(counts) <= MOST_BLOWS:
        return tuple(blow for blow, count in zip(blows, counts, strict=True) for _ in range(count))
    text = f"{row.heading('attacks')} and its damage do not agree, so it strikes once for each roll of damage."
    row.guess(text, "damage", "/".join([blows[0].damage] * 2))
    return blows


def _with_accuracy(row: SheetRow, blows: tuple[ImportedBlow, ...], answers: Answers) -> tuple[ImportedBlow, ...]:
    cell, bonus = plain(row.cell("accuracy")), None
    if (
        not answers.rolls
        or not blows
        or (all(blow.accuracy is not None for blow in blows) and "accuracy" not in row.given)
    ):
        row.leave_out("accuracy", cell)
        return blows if answers.rolls else tuple(replace(blow, accuracy=None) for blow in blows)
    if both := _BOTH_WAYS.fullmatch(cell):
        bonus = int(both[2])
    elif re.fullmatch(r"[+-]? ?\d{1,3}%?", cell):
        bonus = read_integer(cell.removesuffix("%"))
        if "thac0" in plain(row.mapping.heading("accuracy")) and "accuracy" not in row.given:
            bonus = _OLD_SCALE - bonus
    else:
        row.leave_out("accuracy", cell)
        row.guess("No bonus to hit is read, so it has a usual fighter's.", "accuracy", "+2")
    is_given = "accuracy" in row.given
    return tuple(replace(blow, accuracy=bonus) if blow.accuracy is None or is_given else blow for blow in blows)
