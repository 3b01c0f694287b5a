"""A small game with symbols, decks, spells, dying and rests, for tests of play at the table."""

from support import write_pack

FILES = {
    "game.toml": """
        format = 2
        name = "Quest"
        ways = ["captured"]

        [tables.spells.columns]
        cost = { default = 0 }
        effect = { type = "rule" }

        [tables.cards.columns]
        copies = { default = 1 }
        bonus = { default = 0 }

        [dice.boost]
        faces = ["blank", "blank", "success", "success advantage", "advantage advantage", "surge"]

        [fields]
        health = { type = "pool", default = 10, min = 1 }
        mana = { type = "pool", default = 4, min = 0 }
        slots = { type = "pool", per = 2, default = 0, min = 0, lasts = "short rest" }
        deck = { type = "pool", per = "cards", formula = "this.copies", min = 0, lasts = "fight" }
        hero = { type = "yes/no" }

        [state]
        failures = {}
        rival = { type = "fighter" }
        favourite = { type = "row", table = "spells" }
        morale = { of = "side", default = 3 }
        omens = { of = "side", type = "pool", per = ["good", "bad"], default = 1 }
        tide = { of = "fight" }

        [conditions]
        frightened = { takes = "amount", max = 4, fades = 1 }
        burning = { rounds = 2, each_turn = "hurt(me, roll('d4', 'burning'))" }
        prone = {}
        cursed = { lasts = "long rest" }

        [choices]
        action = { options = ["wait", "strike", "shoot", "cast", "pray"] }
        use = { type = "row", table = "spells", text = "Which spell to cast." }
        patient = { type = "fighter", text = "Whom to mend." }
        bandage = { type = "yes/no" }
        """,
    "spells.csv": """
        name,cost,effect
        Flame,1,"give(foe, 'burning', by=me)"
        Fear,1,"give(foe, 'frightened', value=2)"
        Mend Wounds,2,"heal(choose(me, 'patient', roster(me.side), usual='most_hurt'), 3)"
        Meteor,9,"hurt(foe, 99)"
        """,
    "cards.csv": """
        name,copies,bonus
        Miss,1,-9
        -1,1,-1
        +1,2,1
        Heal,1,0
        """,
    "fight.rules": """
        def one_attack(me, foe):
            result = roll_symbols("attack", boost=2)
            hurt(foe, 3 * result.success + result.advantage)
            if result.surge:
                shoot(me, foe)

        def shoot(me, foe):
            if len(me.deck) == 0:
                shuffle(me.deck)
            hurt(foe, 2 + draw(me.deck, "shot").bonus)

        def turn(me):
            action = choose(me, "action", usual="strike")
            if action == "strike":
                one_attack(me, nearest_foe(me))
            elif action == "shoot":
                shoot(me, nearest_foe(me))
            elif action == "cast" and me.mana > 0:
                spell = choose(me, "use", [one for one in spells if one.cost <= me.mana])
                me.mana -= spell.cost
                spell.effect(me, nearest_foe(me))
            elif action == "pray" and len(me.side.omens) > 0:
                if draw(me.side.omens) == "good":
                    fight.tide += 1

        def at_zero(me, excess):
            fall(me, "down" if me.hero and excess < 10 and standing(me) else "dead")

        def on_fall(me):
            me.side.morale -= 1

        def turn_while_down(me):
            if roll("d20", "death save") == 20:
                revive(me)

        def on_heal(me, amount):
            me.failures = 0
            revive(me)

        def short_rest(me):
            if me.health < maximum(me.health) and choose(me, "bandage", usual=True):
                heal(me, roll("d6", "bandage"))
        """,
}

LIMBS = {
    "game.toml": """
        format = 2
        name = "Limbs"
        health = "hp"

        [fields]
        hp = { type = "pool", per = ["Head", "Left Arm"], default = 4 }
        """,
    "fight.rules": """
        def one_attack(me, foe):
            dice = roll_each("2d6", "attack")
            hurt(foe, dice.count(6), at="Head")
            if foe.hp["Head"] == 0:
                fall(foe)

        def turn(me):
            one_attack(me, nearest_foe(me))
        """,
}


def write_quest(folder):
    return write_pack(folder / "quest", FILES)


def write_limbs(folder):
    return write_pack(folder / "limbs", LIMBS)


def answer(fight, *answers):
    for given in answers:
        fight.answer(given)


def one(fight, name):
    return next(status for status in fight.fighters if status.name == name)


def level(fight, name, pool="health"):
    return one(fight, name).pools[pool].now


def told(fight):
    return [event.text for event in fight.log]


def everything(fight):
    return fight.question, fight.fighters, fight.shared, fight.log, fight.winner
