"""Every reader that we wrote, as a function of bytes, with samples to start from. Each may raise only our own error."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scenarios import attack_scenario_of
from small_games import FILES, attack, layer

from quintain.api.new import new
from quintain.api.play import play
from quintain.lab.study.check import run_check
from quintain.packs.files import Pack
from quintain.packs.game import load_game
from quintain.packs.review import pack_warnings, sourced_rules
from quintain.packs.rosters import read_party
from quintain.rolls.notation import parse_dice
from quintain.rolls.options import RollOptions
from quintain.rolls.throwing import throw
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import WorkLimits
from quintain.solvers.attacks import odds_of

SMALL = WorkLimits(steps=5_000, positions=500)
RULES = attack(
    """
    die = roll("d4", "attack", by=foe)  # ours: A made-up rule.
    damage = roll(me.weapon.damage, best=1) + levels[die].bonus // 10
    if choose(me, "kind", {"cut": True, "stab": me.big}) in foe.resists:
        damage -= choose(foe, "boost", range(0, foe.grit + 1), usual=1)
    at("hit")
    for row in me.spares:
        require(row.KEEN < 9 and floor != "one", f"{me} cannot use {row}.")
    give(foe, "prone", by=me)
    tally("points", divide_up(me.poise, 2))
    hurt(foe, max(damage, 0))
    """
)
TRAIT = 'Sharp = { at = "hit", when = "die > 1", do = "damage += 1", also = [{ at = "hit", do = "pass" }] }\n'
BASE = layer("small", FILES | {"a.rules": RULES, "game.toml": FILES["game.toml"] + TRAIT})
VARIANT = 'format = 1\nremove = ["weapons.Rod", "traits.BLEED"]\n[set]\n"weapons.Hook.KEEN" = 2\n[compare]\nnear = 2\n'
STUDY = """[claims.steady]
says = "Every weapon hurts."
test = "all(0 <= a.damage <= 99.5 for a in attacks() if a.weapon.bonus > 0)"
"""


class Reader(NamedTuple):
    read: Callable[[bytes, Path], object]  # given a scratch folder
    samples: list[bytes]


def text_of(data):
    return data.decode(errors="replace")


@cache
def base_game():
    return load_game(Pack((BASE,)))


def use(*layers, attacker="Hook", target="Ogre"):
    game = load_game(Pack(layers))
    return pack_warnings(game), sourced_rules(game), odds_of(attack_scenario_of(game, attacker, target), SMALL)


def dice(data, folder):
    return throw(parse_dice(text_of(data)), RollOptions(), lambda sides: 1 + sides // 2)


def description(data, folder):
    return [make_fighter(base_game(), text) for text in read_party(text_of(data).replace("@", ""))]


def saved_fight(data, folder):
    (folder / "fight.json").write_bytes(data)
    return play(resume=folder / "fight.json")


def sheet(data, folder):
    (folder / "sheet.csv").write_bytes(data)
    made = folder / f"game{len(list(folder.iterdir()))}"
    return new(made, sheet=folder / "sheet.csv", template="d20")


def claims(data, folder):
    return run_check(load_game(Pack((BASE.with_files({"study.toml": data}),))))


def in_file(name):
    return lambda data, folder: use(BASE.with_files({name: data}))


def variant(data, folder):
    return use(BASE, layer("mine", {}).with_files({"game.toml": data}))


def samples(*texts):
    return [text.encode() for text in texts]


READERS = {
    "dice": Reader(dice, samples("2d6+1", "floor((4d6kh3 - d%) / 2) [fire]", "3d10ro<3!>=9min2cs>7 * dF")),
    "descriptions": Reader(
        description,
        samples(
            "2x Ann: Knife, Long, off=Rod, grit=1/4, spares=Hook;Rod, resists=cut/stab, weapon.bonus=+3, prone",
            "Ogre, kind=stab if min(guard, 2) < 3 and main == cut, boost!=1, brace=usual, weapon.BLEED=2d4",
        ),
    ),
    "rules": Reader(in_file("a.rules"), samples(RULES)),
    "game": Reader(in_file("game.toml"), samples(FILES["game.toml"] + TRAIT)),
    "variants": Reader(variant, samples(VARIANT)),
    "tables": Reader(in_file("weapons.csv"), samples(FILES["weapons.csv"])),
    "sheets": Reader(sheet, samples("Arms\nWeapon;Dmg;Cost;Notes\nRod;1d6;1,5 gp;Light, Reach 2\nHook;2d4+1;3;-\n")),
    "claims": Reader(claims, samples(STUDY)),
    "saves": Reader(saved_fight, [(Path(__file__).parent / "fixtures" / "format-1" / "fight.json").read_bytes()]),
}
