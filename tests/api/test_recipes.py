"""Every recipe, in every template, against the same thing said another way."""

from fractions import Fraction
from pathlib import Path

import pytest

from quintain.api.attacks import roll
from quintain.api.fights import duel, fight
from quintain.api.new import new
from quintain.errors import ForbiddenError
from quintain.importer.templates import TEMPLATES, recipe_texts
from quintain.packs.declarations import recipes
from quintain.packs.game import load_game
from quintain.solvers.attacks import attack_odds

# The faces of a roll to hit on the dummy.
MISS = {"d20": [2], "pool": [1] * 4, "opposed": [1, 1, 6, 6]}
HIT = {"d20": [15], "pool": [5, 1, 1, 1], "opposed": [3, 3, 4, 3]}
NEARLY_CRITICAL = {"d20": [19], "pool": [5, 5, 5, 1], "opposed": [6, 5, 3, 3]}
CRITICAL = {"d20": [20], "pool": [6] * 4, "opposed": [6, 6, 1, 1]}
DUMMY = "Soldier, armor=0"
IDLE = "Stick, armor=0, action=wait, move=stay"
# Any hit of this fells its foe, so a duel's odds are those of hitting.
LETHAL = "Stick, weapon.damage=100"


class Lab:
    """A game whose weapons are alike, but for one recipe each."""

    def __init__(self, template, folder):
        # A sheet's own "Reach" goes into the reach column, so that recipe's trait needs another name.
        adopted = {"long" if recipe == "reach" else recipe: recipe for recipe in recipe_texts()}
        rows = [f"{recipe} stick,1d6,{trait}" for trait, recipe in adopted.items()]
        (folder / "sticks.csv").write_text("\n".join(["name,damage,traits", "Stick,1d6,", *rows]))
        made = new(folder / "game", sheet=folder / "sticks.csv", template=template, trait=adopted)
        self.template, self.game = template, load_game(made.folder)

    def odds(self, attacker, target=DUMMY, **options):
        return attack_odds(self.game, attacker, target, **options).measures["damage"]

    def hits(self, attacker="Stick", target=DUMMY):
        return 1 - self.odds(attacker, target).chances[0]

    def rolls(self, attacker, *faces, target=DUMMY, **options):
        dice = [face for part in faces for face in (part[self.template] if isinstance(part, dict) else [part])]
        return roll(self.game, attacker, target, dice=dice, **options).measures["damage"]

    def critical_dice(self, face):
        return [face] * (2 if self.template == "d20" else 1)

    def duel(self, a, b, rounds, first="a", **options):
        return duel(self.game, a, b, rounds=rounds, first=first, **options)


@pytest.fixture(scope="module", params=TEMPLATES)
def lab(request, tmp_path_factory):
    return Lab(request.param, tmp_path_factory.mktemp(request.param))


def near(chance):
    return pytest.approx(float(chance), abs=1e-9)


SAME_AS = {
    "accurate": ("weapon.ACCURATE=2", "weapon.accuracy=2"),
    "unwieldy": ("", "weapon.accuracy=-1"),
    "finesse": ("power=0, agility=4", "power=4"),
    "heavy": ("power=1", "power=1, shaken"),
    "reroll-low": ("weapon.REROLL_LOW=2", "weapon.damage=1d6ro<=2"),
    "steady": ("", "weapon.damage=1d6min3"),
    "exploding": ("weapon.EXPLODING=5", "weapon.damage=1d6!"),
}


@pytest.mark.parametrize("recipe", SAME_AS)
def test_a_recipe_gives_the_odds_of_its_plain_twin(lab, recipe):
    words, twin = SAME_AS[recipe]
    assert lab.odds(f"{recipe} stick, {words}") == lab.odds(f"Stick, {twin}") != lab.odds("Stick")


def test_heavy_spares_the_strong(lab):
    assert lab.odds("heavy stick") == lab.odds("Stick")


def test_shield_breaker(lab):
    shielded = f"{DUMMY}, shield"
    assert lab.odds("shield-breaker stick", shielded) == lab.odds("Stick", f"{shielded}, prone")
    assert lab.odds("shield-breaker stick") == lab.odds("Stick")


def test_parry_guards_only_in_melee(lab):
    guard, thrown = f"{DUMMY}, parry stick", "Stick, weapon.range=5"
    assert lab.odds("Stick", guard) == lab.odds("Stick, weapon.accuracy=-1")
    assert lab.odds(thrown, guard, distance=3) == lab.odds(thrown, distance=3)


@pytest.mark.parametrize(("armor", "left"), [(3, 2), (0, 0)])
def test_armor_piercing(lab, armor, left):
    assert lab.odds("armor-piercing stick", f"Soldier, armor={armor}") == lab.odds("Stick", f"Soldier, armor={left}")


def test_wide_critical(lab):
    plain = lab.rolls("Stick", NEARLY_CRITICAL, 4)
    assert lab.rolls("wide-critical stick", NEARLY_CRITICAL, *lab.critical_dice(4)) == plain + 4


def test_big_critical(lab):
    dice = lab.critical_dice(4)
    assert lab.rolls("big-critical stick", CRITICAL, *dice, *dice[1:]) == lab.rolls("Stick", CRITICAL, *dice) + 4
    assert lab.rolls("big-critical stick", HIT, 4) == lab.rolls("Stick", HIT, 4)


def test_deadly(lab):
    dice = lab.critical_dice(4)
    assert lab.rolls("deadly stick", CRITICAL, *dice, 5) == lab.rolls("Stick", CRITICAL, *dice) + 5
    assert lab.rolls("deadly stick", HIT, 4) == lab.rolls("Stick", HIT, 4)


def test_extra_damage(lab):
    assert lab.odds("extra-damage stick").mean == lab.odds("Stick").mean + lab.hits() * Fraction(5, 2)


def test_once_a_fight_waits_for_a_hit_and_does_not_come_again(lab):
    plain = lab.rolls("Stick", HIT, 4)
    assert lab.rolls("once-a-fight stick", MISS, HIT, 4, 6, HIT, 4, attacks=3) == 2 * plain + 6


def test_graze(lab):
    assert lab.rolls("graze stick", MISS) == 3
    assert lab.rolls("graze stick", MISS, target="Soldier, armor=5") == 0


def test_cleave_carries_a_hit_to_one_more_foe(lab):
    assert lab.odds("cleave stick", targets=3).mean == lab.odds("Stick").mean * (1 + lab.hits())
    assert lab.odds("cleave stick") == lab.odds("Stick")


def test_extra_attack(lab):
    assert lab.odds("extra-attack stick") == lab.odds("Stick", attacks=2)


def test_reload_attacks_every_other_turn(lab):
    assert lab.duel(f"{LETHAL}, weapon.RELOAD=1", IDLE, rounds=4).a == near(1 - (1 - lab.hits()) ** 2)
    assert attack_odds(lab.game, "reload stick", DUMMY).measures["turns"].mean == 2


def test_single_use(lab):
    assert lab.duel(f"{LETHAL}, weapon.SINGLE_USE=yes", IDLE, rounds=4).a == near(lab.hits())


def test_shots(lab):
    assert lab.duel(f"{LETHAL}, weapon.SHOTS=2", IDLE, rounds=4).a == near(1 - (1 - lab.hits()) ** 2)


@pytest.mark.parametrize(("shots", "attacks"), [(1, 3), (2, 4), (4, 5), (6, 6)])
def test_magazine(lab, shots, attacks):
    assert lab.duel(f"{LETHAL}, weapon.MAGAZINE={shots}", IDLE, rounds=6).a == near(1 - (1 - lab.hits()) ** attacks)


def test_reach(lab):
    assert lab.odds("reach stick", distance=2) == lab.odds("Stick")
    with pytest.raises(ForbiddenError, match="too far"):
        lab.odds("reach stick", distance=3)


def test_quick(lab):
    foe = f"{LETHAL}, armor=0"
    quick = lab.duel(f"{LETHAL}, armor=0, weapon.QUICK=30", foe, rounds=1, first=None)
    assert (quick.a, quick.b) == (near(lab.hits()), near((1 - lab.hits()) * lab.hits()))


def test_bleed_hurts_on_every_turn(lab):
    bleeder, tough = "bleed stick, weapon.BLEED=100", f"{IDLE}, health=200"
    assert lab.duel(bleeder, tough, rounds=1).a == 0
    assert lab.duel(bleeder, tough, rounds=2).a == near(lab.hits())


def reply(lab, recipe, foe="", **options):
    """The chance that a foe fells a fighter in the turn after that fighter's first attack."""
    return lab.duel(f"{recipe} stick, armor=0", f"{LETHAL}, armor=0, health=100, {foe}", rounds=1, **options).b


def test_stun(lab):
    critical = sum(chance for hurt, chance in lab.odds("Stick, weapon.damage=100d1").chances.items() if hurt >= 200)
    assert reply(lab, "stun") == near((1 - critical) * lab.hits())


def test_weaken(lab):
    assert reply(lab, "weaken") == near(lab.hits() * lab.hits("Stick, shaken") + (1 - lab.hits()) * lab.hits())


def test_push_puts_a_slow_foe_out_of_reach(lab):
    assert reply(lab, "push", "speed=1") == near((1 - lab.hits()) * lab.hits())
    assert reply(lab, "push", "speed=2") == near(lab.hits())


def test_slow(lab):
    assert reply(lab, "weapon.reach=3, slow", "speed=3", distance=3) == near((1 - lab.hits()) * lab.hits())
    assert reply(lab, "weapon.reach=3, slow", "speed=4", distance=3) == near(lab.hits())


def edge_after_a_hit(lab, chance):
    plain, with_edge = lab.odds("Stick").mean, lab.odds("Stick", f"{DUMMY}, prone").mean
    return plain + chance * with_edge + (1 - chance) * plain


def test_knock_down(lab):
    assert lab.odds("knock-down stick", attacks=2).mean == edge_after_a_hit(lab, lab.hits() / 2)


def test_opening(lab):
    assert lab.odds("opening stick", attacks=2).mean == edge_after_a_hit(lab, lab.hits())


def test_drain(lab):
    drainer = "drain stick, weapon.DRAIN=50, armor=0, health=1/60"
    assert lab.duel(drainer, "Stick, armor=0, health=60", rounds=1).b == near((1 - lab.hits()) * lab.hits())


def test_all_the_recipes_fight_in_one_party(lab):
    party = [f"{recipe} stick" for recipe in recipe_texts()]
    result = fight(lab.game, party, party, distance=8, fights=1000, jobs=1)
    assert (result.a.chance, result.draw.chance) == (pytest.approx(0.5, abs=0.06), 0)


def test_cleave_pays_in_a_party(lab):
    assert fight(lab.game, "6x cleave stick", "6x Stick", fights=1000, jobs=1).a.low > 0.7


def test_the_manual_gives_every_recipe():
    manual = (Path(__file__).parents[2] / "docs" / "import.md").read_text("utf-8")
    rows = [f"| `{name}` | {recipe.get('default', '')} | {recipe['text']} |" for name, recipe in recipes().data.items()]
    assert [row for row in rows if row not in manual] == []


def test_no_recipe_goes_untested():
    tests = " ".join(name for name in globals() if name.startswith("test_"))
    assert [
        name for name in recipe_texts() if name not in SAME_AS and f"test_{name.replace('-', '_')}" not in tests
    ] == []
