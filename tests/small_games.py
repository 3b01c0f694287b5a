"""One small game, to which a test adds only the rules and declarations that it is about."""

from textwrap import dedent, indent

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import EndRun
from quintain.compiler.pipeline import compile_rules
from quintain.packs.files import Pack, PackLayer
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import Interpreter
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState

FILES = {
    "game.toml": """\
format = 1
name = "Small"
[tables.weapons.columns]
damage = { type = "dice" }
bonus = { default = 0, overrides = ["parry"] }
parry = { default = 0 }
kinds = { type = "words", options = ["cut", "stab", "Bash"] }
[tables.armor.columns]
soak = {}
[tables.levels]
columns = { start = {}, bonus = {} }
lookup = { column = "start", min = 0, max = 9 }
[tables.stances]
columns = { bonus = {} }
lookup = { options = ["high", "low"] }
[tables.fighters]
fighters = true
[fields]
weapon = { type = "row", table = "weapons", scope = "held" }
off = { type = "row", table = "weapons", scope = "held" }
armor = { type = "row", table = "armor", scope = "worn" }
spares = { type = "rows", table = "weapons", most = 2 }
health = { type = "pool", default = 10, min = 1 }
grit = { type = "pool", default = 2, min = 0 }
guard = { default = 3, min = 0, max = 20 }
big = { type = "yes/no" }
stance = { type = "word", options = ["high", "low"] }
resists = { type = "words", options = ["cut", "stab", "Bash"] }
[derived]
poise = { formula = "guard + grit" }
[state]
rage = { default = 1 }
marked = { per_foe = true }
loaded = { type = "yes/no", default = true, stays_with_weapon = true }
[conditions]
prone = {}
[choices]
kind = { options = ["cut", "stab", "Bash"], reads = { guard = "foe.guard", main = "first(me.weapon.kinds)" } }
boost = { type = "number", reads = { guard = "foe.guard" } }
brace = { type = "yes/no" }
[rulings]
floor = { values = ["none", "one"] }
[measures]
damage = { counts_hurt = true }
points = {}
[points]
hit = { reads = ["die"], changes = ["damage"] }
[traits]
KEEN = { takes = "amount", default = 1 }
BLEED = { takes = "dice" }
Two-handed = {}
""",
    "weapons.csv": "name,damage,bonus,kinds,traits\n"
    'Rod,d6,1,Bash,\nHook,2d4+1,2,stab/cut,"KEEN 3, Two-handed"\n"Knife, Long",d4,,cut,BLEED 1d4; KEEN\n',
    "armor.csv": "name,soak\nMail,2\n",
    "levels.csv": "name,start,bonus\nElder,5,30\nNovice,0,10\nAdept,2,20\n",
    "stances.csv": "name,bonus\nLow,-1\nHigh,1\n",
    "fighters.csv": 'name,description,guard\nOgre,"Hook, big, health=30",7\n',
}


def layer(folder, files):
    return PackLayer(folder, tuple(sorted((name, text.encode()) for name, text in files.items())))


def small(rules="", toml="", sets=(), **tables):
    """The game, under a variant called `mine`. What `toml` holds starts on line 2 of its file."""
    mine = {"game.toml": "format = 1\n" + dedent(toml).lstrip("\n"), "my.rules": dedent(rules).lstrip("\n")}
    mine |= {f"{name}.csv": text for name, text in tables.items()}
    return load_game(Pack((layer("small", FILES), layer("mine", mine))), sets=sets)


def attack(body, more=""):
    """Rules in which `body` starts on line 2."""
    return f"def one_attack(me, foe):\n{indent(dedent(body).strip(), '    ')}\n{dedent(more)}"


def said(game, *fighters, faces=(), sides=None, **terms):
    """What the rules say in one attack or, given `sides`, in a fight. Every face must be used."""
    fighters = [make_fighter(game, text) for text in fighters or ("Hook", "Rod")]
    scenario = Scenario(game, fighters, sides or [0, *[1] * (len(fighters) - 1)], FightOptions(**terms))
    program = compile_rules(
        game.rules, scenario.compile_options(RunMode.SAMPLE if sides else RunMode.ODDS, narrated=True)
    )
    state, faces = FightState(Interpreter(program), scenario), list(faces)
    while not isinstance(state.step, EndRun):
        state.apply(state.throw(lambda sides: faces.pop(0)).value)
    assert not faces
    return [scenario.narrator.sentence(topic, values) for topic, values in state.take_messages() if topic.kind == "say"]
