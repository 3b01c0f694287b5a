"""The usual names of a sheet's columns."""

import re
from collections.abc import Mapping

from quintain.packs.importing.values import plain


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
# An armor class is a number to meet on a d20, and means nothing to the other templates.
ARMOR_CLASS = ("armorclass", "armourclass", "ac")
# Columns of numbers that are a trait's amount.
TRAIT_COLUMNS = ("ap", "armorpiercing", "armourpiercing", "penetration", "pen", "pierce", "parry", "reload", "bleed")
# Columns whose cells show what they hold.
VAGUE = ("type", "kind", "category", "class", "group", "weapontype", "skill")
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
