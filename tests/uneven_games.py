"""The small game, made sturdy enough for verdicts on its balance."""

from studies import GAME, RULES, TURN, scrap
from support import write_pack

from quintain.lab.study.run import StudyOptions
from quintain.packs.game import load_game
from quintain.report.study.assembly import write_study

STURDY = GAME.replace("default = 4, min", "default = 12, min")
HEAD = "name,damage,reach,price,effort,traits\n"
MIDDLE = "Axe,1d6+1,1,5,1,\nMace,1d8,1,5,1,BRUTAL 1\nPick,1d4+2,1,5,1,BRUTAL 2\n"
TWIG = "Twig,1d4,1,5,1,\n"
LEADER = "\ndef first_side_leads():\n    return True\n"
SHOOTING = """
def turn(me):
    if not can_reach(me, me.weapon.reach, 1):
        approach(me, 1, 1, speed=3)
    else:
        one_attack(me, pick_foe(me, me.weapon.reach, 1))
"""
SHIELDS = {
    "game": STURDY.replace("[fields]", '[fields]\nshield = { type = "yes/no" }'),
    "rules": RULES.replace("hurt(foe, damage", "hurt(foe, damage - 2 * foe.shield")
    + '\ndef legal(me):\n    require(not (me.shield and me.weapon.effort > 1), "It takes both hands.")\n',
}
BODIES = STURDY.replace("far = 3", "far = 7") + 'bodies = { usual = "", keen = "skill=1" }\n'
LOOKED_UP = """
[tables.ways]
lookup = { options = ["shield", "keen", "plain", "blunt"] }
columns.bonus = { min = 0 }
"""


def study(tmp_path, more="", text="", sets=(), game=STURDY, rules=RULES, turn=TURN, files=None, **options):
    folder = scrap(tmp_path, text, game=game, rules=rules + turn, weapons=HEAD + MIDDLE + more)
    write_pack(folder, files or {})
    return write_study(load_game(folder, sets=sets), StudyOptions(**{"jobs": 1, "effort": "quick"} | options))


def kinds(result):
    return {one.kind for one in result.findings}


def hurting(more):
    return RULES.replace("hurt(foe, damage", f"hurt(foe, damage + {more}").replace("me.weapon.effort > 1", "False")
