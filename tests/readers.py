"""Every reader that we wrote, as a function of bytes, with samples to start from. Each may raise only our own error."""

from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from scenarios import attack_scenario_of
from small_games import FILES, attack, layer
from workbooks import ods

from quintain.api.new import new
from quintain.api.play import play
from quintain.importer.questions import settle
from quintain.importer.reading import read_sheet
from quintain.importer.stat_blocks.phrasebook import Phrasebook
from quintain.importer.stat_blocks.reading import read_stat_blocks
from quintain.importer.writing import game_files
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
WEAPONS = "Arms\nWeapon;Dmg;Cost;Range;Shots;Tags\nRod;1d6;1,5 gp;-;-;Light, Reach 2\nGun;2d4+1;3;10/40 m;6;-\n"
ABILITIES = """Spell,Cost,Range,Targets,Save,Effect,Duration
Cinder,2,40 ft,5 m radius,half,"2d6 fire, and slowed for 2 rounds",
Mend,2 MP,Touch,up to 3 allies,,Heals 2d4,1 minute
"""
CREATURES = """| Monster | HP | Defense | Soak | Attacks |
|---|---|---|---|---|
| Imp | 13 (2d8+4) | 2 | 3 | 2 claws +5 (1d4+2), bite +0 (1d6) |
| Ox | 4d8 | 1 (hide) | 4d6cs>=5 | 1 |
"""
RECORDS = '{"arms": [{"name": "Rod", "damage": {"dice": "1d6"}, "tags": ["Loud"]}, {"name": "Gun", "range": 30.0}]}'
STAT_BLOCK = """Bog Lurker
Large Monstrosity, Unaligned
AC 14
HP 60 (8d10 + 16)
Speed 30 ft., Swim 40 ft.
STR 18 (+4) DEX 12 (+1) CON 14 (+2) INT 3 (-4) WIS 12 (+1) CHA 5 (-3)
CR 3 (XP 700; PB +2)
Actions
Multiattack. The lurker makes two Bite attacks.
Bite. Melee Attack Roll: +6, reach 5 ft. Hit: 11 (2d6 + 4) Piercing damage.
"""
with ZipFile(BytesIO(ods({"Arms": [["Name", "Damage"], ["Rod", "1d6"], ["Axe", 3]]}))) as _archive:
    ODS_PARTS = {name: _archive.read(name) for name in _archive.namelist()}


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


def party(data, folder):
    (folder / "party.txt").write_bytes(data)
    return read_party(f"@{folder / 'party.txt'}", base_game())


def sheet(data, folder):
    (folder / "sheet.csv").write_bytes(data)
    made = folder / f"game{len(list(folder.iterdir()))}"
    return new(made, sheet=folder / "sheet.csv", template="d20")


def imported(file, **given):
    answers = settle({"roll": "target", "abilities": "mana"} | given)
    return lambda data, folder: game_files("Mine", answers, read_sheet(data, file, answers, {}, taken=()), {})


@cache
def phrasebook():
    return Phrasebook(load_game("d20-srd").whole)


def stat_blocks(data, folder):
    return read_stat_blocks(data, "page.txt", phrasebook())


def workbook(data, folder):
    """Damage to a zip file would stop at its checksum, so this zips the damaged sheet."""
    with ZipFile(zipped := BytesIO(), "w") as archive:
        for name, part in ODS_PARTS.items():
            archive.writestr(name, data if name == "content.xml" else part)
    return read_sheet(zipped.getvalue(), "sheet.ods", "d20", {})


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
    "parties": Reader(party, samples("# Ours\n2x Ann: Hook, grit=1/4  # hurt\n\nOgre x3\n")),
    "sheets": Reader(sheet, samples(WEAPONS)),
    "abilities": Reader(imported("sheet.csv"), samples(ABILITIES)),
    "creatures": Reader(imported("sheet.md", roll="pool", armor="rolled", protection="3d6cs>=5"), samples(CREATURES)),
    "records": Reader(imported("sheet.json"), samples(RECORDS)),
    "workbooks": Reader(workbook, [ODS_PARTS["content.xml"]]),
    "stat-blocks": Reader(stat_blocks, samples(STAT_BLOCK)),
    "claims": Reader(claims, samples(STUDY)),
    "saves": Reader(saved_fight, [(Path(__file__).parent / "fixtures" / "format-1" / "fight.json").read_bytes()]),
}
