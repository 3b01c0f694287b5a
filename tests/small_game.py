"""A game whose every figure can be worked out by hand: a d6 must meet the guard, and the damage is fixed."""

from support import write_pack

FILES = {
    "game.toml": """
        format = 1
        name = "Yard"

        [tables.weapons.columns]
        harm = { min = 0, max = 30 }
        cost = { min = 0, max = 5 }
        grip = { type = "word", options = ["one", "two"], default = "one" }
        bonus = { type = "dice", default = "0" }

        [tables.fighters]
        fighters = true

        [fields]
        weapon = { type = "row", table = "weapons", scope = "held" }
        health = { type = "pool", default = 6, min = 1 }
        guard = { default = 4 }

        [rulings.evens]
        values = ["hit", "miss"]

        [measures]
        damage = { counts_hurt = true }
        effort = {}

        [points]
        hit = { changes = ["damage"] }

        [traits.KEEN]
        takes = "amount"
        at = "hit"
        do = "damage += amount"

        [traits.SHINY]
        flavor = true

        [compare]
        cost = "effort"
        far = 1
    """,
    "weapons.csv": """
        name,harm,cost,traits
        Club,2,1,
        Axe,3,2,
        Pick,2,1,KEEN 1
    """,
    "fighters.csv": """
        name,guard
        Page,4
        Knight,6
    """,
    "attack.rules": """
        def one_attack(me, foe):
            tally("effort", me.weapon.cost)
            die = roll("d6")
            if die < foe.guard or (die == foe.guard and evens == "miss"):
                return
            damage = me.weapon.harm + roll(me.weapon.bonus)
            at("hit")
            hurt(foe, damage)


        def turn(me):
            one_attack(me, pick_foe(me, reach=1, melee=1))
    """,
    "study.toml": """
        [claims.axe-beats-club]
        says = "The Axe hurts more than the Club."
        test = 'attack("Axe").damage > attack("Club").damage'

        [claims.all-modest]
        says = "No attack expects more than 2 damage."
        test = 'all(a.damage <= 2 for a in attacks())'

        [claims.club-beats-pick]
        says = "The Club hurts more than the Pick."
        test = 'attack("Club").damage > attack("Pick").damage'
        expect = "fails"
    """,
}


def write_yard(folder, changed=None):
    return write_pack(folder, FILES | (changed or {}))
