"""A game small enough that a study's figures can be worked out by hand."""

from support import write_pack

GAME = """
format = 1
name = "Scrap"

[credit]
author = "Its author"

[tables.weapons.columns]
damage = { type = "dice" }
effort = { default = 1 }
reach = { default = 1 }
price = { default = 5 }

[tables.fighters]
fighters = true

[fields]
weapon = { type = "row", table = "weapons", scope = "held" }
health = { type = "pool", default = 4, min = 1, source = "ours", text = "A fighter has 4 health." }
guard = { default = 3 }
skill = { default = 0 }

[choices.swing]
options = ["plain", "wild"]

[rulings.tie]
values = ["hits", "misses"]
text = "Whether a die that equals the guard hits."

[measures]
damage = { unit = "health", counts_hurt = true }
effort = { unit = "breaths" }

[points]
hit = { reads = ["die"], changes = ["damage"] }

[traits.BRUTAL]
takes = "amount"
at = "hit"
when = "die >= 6"
do = "damage += amount"

[traits.CURSED]
modelled = false

[compare]
far = 3
cost = "effort"
price = "price"
defenses = { guard = [2, 5] }
"""
RULES = """
def one_attack(me, foe):
    require(distance(me, foe) <= me.weapon.reach, "Out of reach.")
    tally("effort", me.weapon.effort)
    swing = choose(me, "swing", {"plain": True, "wild": me.weapon.effort > 1}, usual="plain")
    die = roll("d6", "attack")
    if die + me.skill - (tie == "misses") - (swing == "wild") < foe.guard:
        return
    damage = roll(me.weapon.damage, "damage") * (2 if swing == "wild" else 1)
    at("hit")
    hurt(foe, damage)
"""
TURN = """
def turn(me):
    approach(me, 1, 1, speed=6)
    if can_reach(me, reach=1, melee=1):
        one_attack(me, pick_foe(me, reach=1, melee=1))
"""
WEAPONS = """
name,damage,effort,reach,price,traits
Axe,1d4,1,1,5,BRUTAL 2
Club,1d4,1,1,5,
Cudgel,1d4,1,1,1,
Pole,1d2,1,2,5,
Maul,1d6,2,1,9,
Relic,1,1,1,5,CURSED
"""


def scrap(folder, study="", *, duels=False, game=GAME, rules=RULES, weapons=WEAPONS):
    files = {
        "game.toml": game,
        "attack.rules": rules + TURN * duels,
        "weapons.csv": weapons,
        "fighters.csv": "name,guard\nPeasant,3\nKnight,5\n",
        "study.toml": study,
    }
    return write_pack(folder / "scrap", files)
