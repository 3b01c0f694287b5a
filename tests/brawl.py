"""A small game for tests of play at the table, in which every die and choice is easy to foresee."""

import re

from support import write_pack

FILES = {
    "game.toml": """
        format = 1
        name = "Brawl"

        [tables.weapons.columns]
        damage = { type = "dice" }
        reach = { default = 1 }

        [tables.fighters]
        fighters = true

        [fields]
        weapon = { type = "row", table = "weapons", scope = "held" }
        health = { type = "pool", default = 10, min = 1 }
        grit = { type = "pool", default = 0, min = 0 }
        body = { default = 0 }
        guard = { formula = "10 + body" }

        [state]
        swings = { text = "Attacks made so far." }

        [conditions]
        prone = { ends = ["turn_end"] }

        [choices]
        action = { options = ["attack", "move", "help", "swap"], reads = { distance = "gap(me)" } }
        brace = { type = "yes/no", text = "Spend 1 grit to halve a blow." }

        [rulings]
        floor = { values = ["none", "three"] }

        [measures]
        damage = { unit = "health", counts_hurt = true }

        [traits]
        Shiny = { modelled = false }
        """,
    "weapons.csv": """
        name,damage,reach,traits
        Club,d6,,
        Maul,2d6ro1,,Shiny
        Pike,d6,3,
        Charm,2dF+2,,
        """,
    "fighters.csv": """
        name,description
        Thug,"Club, health=4"
        """,
    "fight.rules": '''
        def legal(me):
            require(me.body < 9, "Nobody is that strong.")

        def one_attack(me, foe):
            """A d20 against guard."""
            require(distance(me, foe) <= me.weapon.reach, f"The {me.weapon} does not reach.")
            me.swings += 1
            if roll("d20", "attack") < foe.guard:
                say(f"{me} misses {foe}.")
                return
            damage = roll(me.weapon.damage, "damage")
            if floor == "three":
                damage = max(3, damage)
            # ours: Bracing rounds down.
            if foe.grit > 0 and choose(foe, "brace", usual=True):
                foe.grit -= 1
                damage = damage // 2
            say(f"{me} hits {foe} for {damage}.")
            hurt(foe, damage)

        def turn(me):
            reach = me.weapon.reach
            action = choose(me, "action", {
                "attack": can_reach(me, reach, reach), "move": gap(me) > 1, "help": True, "swap": can_swap(me),
            })
            if action == "attack":
                one_attack(me, pick_foe(me, reach, reach))
            elif action == "move":
                approach(me, 1, 1, 5)
            elif action == "swap":
                swap(me)
        ''',
}


def write_silent_brawl(folder):
    """With no `say` line; and a hit floors its target."""
    rules = re.sub(r"say\(.*hits.*", 'give(foe, "prone")', FILES["fight.rules"])
    return write_pack(folder / "silent", FILES | {"fight.rules": re.sub(r"say\(.*", "pass", rules)})


def write_brawl(folder):
    return write_pack(folder / "brawl", FILES)
