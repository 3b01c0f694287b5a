"""Small packs in the newest format, and ways to play them with scripted dice."""

from collections import Counter
from textwrap import dedent

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.layout import RunMode
from quintain.packs.files import Pack, PackLayer
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from quintain.solvers.attacks import attack_odds
from quintain.solvers.sampling import sampler_for

HEALTH = '[fields.health]\ntype = "pool"\ndefault = 10\n'
STRIKE = "def turn(me):\n    one_attack(me, nearest_foe(me))\n"


def game(rules, declared="", top="", health=HEALTH, format=2, **tables):
    """`top` holds the keys before the first table. Without a turn of its own, a fighter attacks the nearest foe."""
    rules = dedent(rules).lstrip("\n")
    files = {
        "game.toml": f'format = {format}\nname = "Open"\n{top}\n{health}\n{dedent(declared)}',
        "a.rules": rules if "def turn(" in rules else f"{rules}\n{STRIKE}",
    } | {f"{name}.csv": dedent(text).lstrip("\n") for name, text in tables.items()}
    return load_game(Pack((PackLayer("open", ()).with_files({name: text.encode() for name, text in files.items()}),)))


def odds(game, attacker="", target="", measure="damage", **options):
    return attack_odds(game, attacker, target, **options).measures[measure]


def scenario(game, a, b, **options):
    fighters = [make_fighter(game, text) for text in (*a, *b)]
    return Scenario(game, fighters, [0] * len(a) + [1] * len(b), FightOptions(**{"first": "a"} | options))


def sampled(scenario, fights=1):
    return sampler_for(scenario, 0, fights, jobs=1, detailed=True).play_up_to(fights)


def played(scenario, dice=()):
    """The ended state and all that was said. The values in `dice` answer the rolls, and must all be used."""
    options = scenario.compile_options(RunMode.SAMPLE, narrated=True)._replace(keeps_state=True)
    state, left = FightState(interpreter_for(scenario.game.rules, options), scenario), list(dice)
    while not isinstance(state.step, ir.EndRun):
        state.apply(left.pop(0))
    assert not left
    return state, [state.narrator.sentence(one, values) for one, values in state.take_messages() if one.kind == "say"]


def chances(distribution):
    return Counter({value: weight / distribution.total for value, weight in distribution.weights.items()})
