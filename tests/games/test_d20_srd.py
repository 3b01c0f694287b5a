"""The d20 pack, rule by rule. The usual fighter has +5 to hit and +3 damage with STR, and +4 and +2 with DEX."""

from fractions import Fraction

import pytest
from support import write_pack

from quintain.api.attacks import roll
from quintain.api.balance import check
from quintain.api.fights import duel, fight
from quintain.errors import QuintainError
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.solvers.attacks import attack_odds

GAME = "d20-srd"
TWICE = "extra_attacks=1"


def damage(attacker, dice, target="ac=15", **options):
    """Too many or too few dice are refused, so this also tests which dice are rolled."""
    return roll(GAME, attacker, target, dice=dice, **options).measures["damage"]


def mean(attacker, target="ac=15", game=GAME, **options):
    return attack_odds(load_game(game), attacker, target, **options).measures["damage"].mean


@pytest.mark.parametrize(
    ("attacker", "target", "dice", "dealt"),
    [
        ("Mace", "ac=15", [10, 4], 7),
        ("Mace", "ac=15", [9], 0),
        ("Mace", "ac=2", [1], 0),
        ("Mace", "ac=40", [20, 4, 5], 12),
        ("Mace, level=4", "ac=15", [9], 0),
        ("Mace, level=5", "ac=15", [9, 4], 7),
        ("Mace, magic=2", "ac=15", [8, 4], 9),
        ("Mace, str=3", "ac=15", [19, 1], 0),
        ("Mace, advantage", "ac=15", [2, 10, 4], 7),
        ("Mace, disadvantage", "ac=15", [20, 9], 0),
        ("Mace, advantage, disadvantage", "ac=15, prone", [10, 4], 7),
        ("Mace", "ac=15, dodging", [20, 9], 0),
        ("Mace", "ac=15, dodging, speed=0", [10, 4], 7),
        ("Mace", "ac=15, resist=bludgeoning", [10, 4], 3),
        ("Mace", "ac=15, resist=slashing, resist=piercing", [10, 4], 7),
        ("Mace", "ac=15, vulnerable=bludgeoning", [10, 4], 14),
        ("Mace", "ac=15, vulnerable=bludgeoning, resist=bludgeoning", [10, 4], 6),
        ("Mace", "ac=15, immune=bludgeoning", [10, 4], 0),
        ("Blowgun", "ac=15", [11], 1),
        ("Blowgun", "ac=15", [20], 1),
    ],
)
def test_an_attack(attacker, target, dice, dealt):
    assert damage(attacker, dice, target) == dealt


@pytest.mark.parametrize(
    ("attacker", "distance", "dice", "dealt"),
    [
        pytest.param("Rapier, dex=20", 1, [8, 4], 9, id="Finesse takes DEX"),
        pytest.param("Dart", 2, [10, 4], 7, id="Finesse takes STR at range"),
        pytest.param("Mace, dex=20", 1, [8], 0, id="no Finesse"),
        pytest.param("Greataxe, str=12", 1, [19, 2], 0, id="Heavy"),
        pytest.param("Greataxe, str=13, dex=8", 1, [19, 2], 3, id="Heavy, strong enough"),
        pytest.param("Longbow, dex=12", 2, [19, 2], 0, id="Heavy at range"),
        pytest.param("Longbow, str=8, dex=13", 2, [19, 2], 3, id="Heavy at range, deft enough"),
        pytest.param("Club, offhand=Dagger", 1, [2, 10, 4], 4, id="Light adds no modifier"),
        pytest.param("Club, offhand=Sickle, str=8", 1, [2, 19, 4], 3, id="Light adds a negative one"),
        pytest.param("Dagger, offhand=Club", 3, [10, 4], 7, id="an off hand out of reach"),
        pytest.param(f"Pistol, {TWICE}", 2, [11, 4], 6, id="Loading"),
        pytest.param(f"Hand Crossbow, offhand=Hand Crossbow, {TWICE}", 2, [11, 4, 11, 4], 10, id="Loading, each hand"),
        pytest.param(f"Shortbow, {TWICE}", 2, [11, 4, 11, 4], 12, id="no Loading"),
        pytest.param(f"Shortbow, {TWICE}, ammo=1", 2, [11, 4], 6, id="Ammunition"),
        pytest.param("Shortbow", 16, [11, 4], 6, id="normal range"),
        pytest.param("Shortbow", 17, [19, 2], 0, id="long range"),
        pytest.param("Shortbow", 1, [19, 2], 0, id="a shot next to a foe"),
        pytest.param("Glaive", 2, [10, 4], 7, id="Reach"),
        pytest.param("Handaxe", 4, [10, 4], 7, id="Thrown keeps STR"),
        pytest.param("Handaxe", 5, [19, 2], 0, id="Thrown far"),
        pytest.param("Spear, two_handed", 1, [10, 8], 11, id="Versatile"),
        pytest.param("Shortbow, style=archery", 2, [9, 4], 6, id="Archery"),
        pytest.param("Javelin, style=archery", 2, [9], 0, id="no Archery for a thrown melee weapon"),
        pytest.param("Greatsword, style=great_weapon", 1, [10, 1, 2], 9, id="Great Weapon"),
        pytest.param("Spear, two_handed, style=great_weapon", 1, [20, 1, 8], 14, id="Great Weapon, Versatile"),
        pytest.param("Spear, style=great_weapon", 1, [10, 1], 4, id="no Great Weapon in one hand"),
        pytest.param("Spear, two_handed, style=great_weapon", 2, [10, 1], 4, id="no Great Weapon on a throw"),
        pytest.param("Shortbow, style=great_weapon", 2, [11, 1], 3, id="no Great Weapon for a bow"),
        pytest.param("Club, offhand=Dagger, style=two_weapon", 1, [2, 10, 4], 7, id="Two-Weapon"),
    ],
)
def test_properties_and_styles(attacker, distance, dice, dealt):
    assert damage(attacker, dice, distance=distance) == dealt


def test_versatile_dice_are_not_for_throws():
    assert mean("Trident, two_handed", distance=2) == mean("Trident") < mean("Trident, two_handed")


@pytest.mark.parametrize(
    ("fighter", "field", "value"),
    [
        ("dex=14", "ac", 12),
        ("style=defense", "ac", 12),
        ("Leather Armor, dex=20", "ac", 16),
        ("Breastplate, dex=20, style=defense", "ac", 17),
        ("Breastplate, dex=8", "ac", 13),
        ("Plate Armor, dex=8, shield", "ac", 20),
        ("con=14", "hp", 12),
        ("level=5, con=16", "hp", 49),
        ("level=17", "proficiency", 6),
    ],
)
def test_a_fighters_numbers(fighter, field, value):
    assert make_fighter(load_game(GAME), fighter).values[field] == value


@pytest.mark.parametrize(
    ("attacker", "distance", "cause"),
    [
        ("Greatsword, shield", 1, "Two-Handed"),
        ("Longsword, two_handed, shield", 1, "two_handed"),
        ("Sling, shield", 2, "free hand"),
        ("Dagger, offhand=Dagger, shield", 1, "not both"),
        ("Longsword, offhand=Dagger", 1, "Longsword is not Light"),
        ("Dagger, offhand=Rapier", 1, "Rapier is not Light"),
        ("Maul, offhand=Dagger", 1, "Two-Handed"),
        ("offhand=Dagger", 1, "main hand"),
        ("Plate Armor", 1, "no weapon"),
        ("Shortbow, ammo=0", 2, "no ammo"),
        ("Mace", 2, "from 1 at most"),
        ("Glaive", 3, "from 2 at most"),
        ("Dagger", 13, "from 12 at most"),
        ("Ogre", 25, "from 24 at most"),
        ("Maul, topple=yes", 1, "never take"),
    ],
)
def test_refusals(attacker, distance, cause):
    with pytest.raises(QuintainError, match=cause):
        mean(attacker, distance=distance)


def test_cleave_strikes_a_second_foe_once_a_turn_without_the_modifier():
    assert damage(f"Greataxe, mastery, {TWICE}", [10, 5, 10, 6, 10, 7], targets=3) == 8 + 6 + 10
    assert damage("Greataxe, mastery", [10, 5, 10, 6, 10, 5, 2], targets=2, attacks=2) == 8 + 6 + 8


def test_cleave_needs_a_hit_a_second_foe_and_mastery():
    assert damage("Greataxe, mastery", [2], targets=2) == 0
    assert damage("Greataxe, mastery", [10, 5]) == 8
    assert damage("Greataxe", [10, 5], targets=2) == 8


def test_graze_deals_the_ability_modifier_alone_and_is_no_hit():
    grazed = roll(GAME, "Glaive, mastery, magic=2", "ac=15", dice=[1])
    assert (grazed.measures["damage"], grazed.measures["hits"]) == (3, 0)
    assert damage("Glaive", [1]) == 0
    assert damage("Glaive, mastery, str=8", [1, 1]) == 0


@pytest.mark.parametrize(
    ("attacker", "target", "dice", "words", "happens"),
    [
        ("Club, offhand=Dagger, mastery", "ac=15", [2, 2], "within the Attack action", True),
        ("Club, offhand=Dagger", "ac=15", [2, 2], "within the Attack action", False),
        ("Club, offhand=Club, mastery", "ac=15", [2, 2], "as a bonus action", True),
        ("Warhammer, mastery", "ac=15, size=large", [10, 1], "pushes", True),
        ("Warhammer, mastery", "ac=15, size=huge", [10, 1], "pushes", False),
        ("Warhammer, mastery, push=no", "ac=15", [10, 1], "pushes", False),
        ("Mace, mastery", "ac=15, immune=bludgeoning", [10, 1], "is sapped", True),
        ("Mace, mastery", "ac=15", [2], "is sapped", False),
        ("Club, mastery", "ac=15", [10, 1], "is slowed", True),
        ("Club, mastery", "ac=15, immune=bludgeoning", [10, 1], "is slowed", False),
    ],
)
def test_nick_push_sap_and_slow(attacker, target, dice, words, happens):
    log = roll(GAME, attacker, target, dice=dice).log
    assert any(words in event.text for event in log) == happens


def test_sap_spoils_one_attack():
    assert damage(f"Mace, sapped, {TWICE}", [19, 2, 10, 4]) == 7


def test_topple_gives_advantage_after_a_failed_save():
    assert damage(f"Battleaxe, mastery, {TWICE}", [10, 1, 10, 2, 10, 1]) == 8
    assert damage(f"Battleaxe, mastery, {TWICE}", [10, 1, 11, 2]) == 4


def test_a_prone_target_is_harder_to_hit_from_afar_and_stands_up_between_turns():
    assert damage(f"Lance, mastery, {TWICE}", [10, 1, 10, 19, 2], distance=2) == 4
    assert damage("Battleaxe, mastery", [10, 1, 10, 2], attacks=2) == 4


def test_topple_spares_what_cannot_be_prone():
    assert damage("Battleaxe, mastery", [10, 1], "Gray Ooze") == 4


def test_vex_lasts_for_one_attack_of_either_hand_or_of_the_next_turn():
    assert damage("Rapier, mastery, extra_attacks=2", [10, 1, 2, 2, 2]) == 4
    assert damage("Shortsword, offhand=Dagger, mastery", [10, 1, 2, 10, 3]) == 7
    assert damage("Rapier, mastery", [10, 1, 2, 10, 1], attacks=2) == 8


def test_vex_needs_damage():
    assert damage(f"Rapier, mastery, {TWICE}", [10, 1, 2], "ac=15, immune=piercing") == 0


@pytest.mark.parametrize(
    ("creature", "target", "distance", "dice", "dealt"),
    [
        pytest.param("Ogre", "ac=15", 1, [9, 8, 8], 20, id="its first attack"),
        pytest.param("Ogre", "ac=15", 2, [9, 6, 6], 16, id="its first attack that reaches"),
        pytest.param("Ogre, Mace", "ac=15", 1, [9, 6], 10, id="a weapon in place of its own"),
        pytest.param("Brown Bear", "ac=15", 1, [10, 8, 10, 4], 18, id="Multiattack in order"),
        pytest.param("Scout", "ac=15", 9, [11, 8, 11, 8], 20, id="the far form of Multiattack"),
        pytest.param("Ape", "ac=15", 3, [10, 6, 6], 15, id="one attack where Multiattack falls short"),
        pytest.param("Cultist", "ac=15", 1, [20, 4, 4], 10, id="flat extra damage is not doubled"),
        pytest.param("Flying Snake", "ac=15", 1, [20, 1, 2, 3, 4], 11, id="extra dice are doubled"),
        pytest.param("Flying Snake", "ac=15, resist=poison", 1, [19, 3, 4], 4, id="each type is resisted apart"),
        pytest.param("Goblin Warrior", "ac=15, prone", 1, [2, 11, 6, 4], 12, id="Opportunist"),
        pytest.param("Goblin Warrior, sapped", "ac=15, prone", 1, [11, 6], 8, id="Advantage that is cancelled"),
        pytest.param(f"Wolf, {TWICE}", "ac=15", 1, [11, 1, 2, 11, 1], 6, id="Knockdown"),
        pytest.param(f"Wolf, {TWICE}", "ac=15, size=large", 1, [11, 1, 2], 3, id="too large for Knockdown"),
    ],
)
def test_creatures(creature, target, distance, dice, dealt):
    assert damage(creature, dice, target, distance=distance) == dealt


def test_every_creature_can_attack():
    game = load_game(GAME)
    assert [len(game.tables[name]) for name in ("weapons", "armor", "creatures", "attacks")] == [38, 12, 330, 423]
    for creature in game.tables["creatures"]:
        if creature.name not in ("Seahorse", "Shrieker Fungus"):
            assert roll(game, creature.name, "ac=0, hp=1", seed=1, attacks=4).would_fall, creature


def test_a_creature_tells_what_is_left_out():
    dragon, troll = (make_fighter(load_game(GAME), name) for name in ("Adult Red Dragon", "Troll"))
    assert dragon.notes[0].startswith("Not modelled for Adult Red Dragon: Detect Magic")
    assert not dragon.warnings
    assert troll.warnings == ("Troll is more dangerous than this shows. Not modelled: Loathsome Limbs.",)


# The usual fighter hits armor class 16 half of the time, and any hit fells a FRAIL one.
FRAIL = "ac=16, hp=1"
TOUGH = "ac=16, hp=100"


def fought(a, b, distance=1, rounds=1, first="a"):
    return duel(GAME, a, b, distance=distance, rounds=rounds, first=first)


@pytest.mark.parametrize(
    ("fighter", "farthest"),
    [
        ("Mace", 7),
        ("Glaive", 8),
        ("Mace, prone", 4),
        ("Mace, slowed", 5),
        ("Mace, Plate Armor, str=15", 7),
        ("Mace, Plate Armor, str=14", 5),
    ],
)
def test_how_far_a_fighter_moves_and_still_strikes(fighter, farthest):
    assert fought(fighter, FRAIL, farthest).a > 0
    assert fought(fighter, FRAIL, farthest + 1).a == 0


@pytest.mark.parametrize(
    ("a", "distance", "rounds", "chance"),
    [
        pytest.param("Mace", 19, 2, 1 / 2, id="it dashes when nothing reaches"),
        pytest.param("Shortbow, dex=16", 22, 1, 1 / 2, id="a shooter closes to normal range"),
        pytest.param("Shortbow, dex=16", 23, 1, 1 / 4, id="and shoots from long range if it must"),
        pytest.param("Shortbow, dex=16, ammo=1", 5, 3, 1 / 2, id="ammo runs out"),
        pytest.param("Shortbow, dex=16, ammo=1, carry=Mace", 5, 3, 3 / 4, id="a sidearm takes one action"),
        pytest.param("Shortbow, dex=16, carry=Mace", 1, 2, 1 / 2, id="a cornered shooter takes up its sidearm"),
    ],
)
def test_the_usual_turn(a, distance, rounds, chance):
    assert fought(a, f"{FRAIL}, speed=0", distance, rounds).a == pytest.approx(chance)


@pytest.mark.parametrize(
    ("a", "b", "distance", "rounds", "chance"),
    [
        pytest.param("Mace", "Mace", 1, 1, 1 / 2, id="no mastery"),
        pytest.param("Mace, action=dodge", "Mace", 1, 1, 1 / 4, id="Dodge"),
        pytest.param("Mace, mastery", "Mace", 1, 1, 3 / 8, id="Sap"),
        pytest.param("Mace, mastery", "Mace, action=dodge if sapped", 1, 2, 1 / 2, id="Sap wears off"),
        pytest.param("Sling, dex=16, mastery", "Mace", 6, 1, 1 / 4, id="Slow"),
        pytest.param("Warhammer, mastery", "Mace, speed=1", 1, 1, 1 / 4, id="Push"),
        pytest.param(f"Warhammer, mastery, {TWICE}", "Mace, speed=1", 1, 1, 1 / 4, id="a pusher follows up"),
        pytest.param("Shortbow, move=back_off", "Mace", 1, 1, 3 / 4, id="an opportunity attack"),
        pytest.param("Shortbow, move=back_off", "Mace, opportunity=no", 1, 1, 1 / 2, id="one that is declined"),
        pytest.param("Shortbow, move=back_off, action=disengage", "Mace", 1, 1, 1 / 2, id="Disengage"),
        pytest.param("Shortbow, skirmisher", "Mace, speed=1", 2, 5, 0, id="a skirmisher keeps away"),
        pytest.param("Shortbow, skirmisher", "Mace", 1, 1, 3 / 4, id="withdrawing gives an opportunity attack"),
    ],
)
def test_what_spares_a_fighter(a, b, distance, rounds, chance):
    assert fought(f"{a}, {FRAIL}", f"{b}, {TOUGH}", distance, rounds).b == pytest.approx(chance)


def test_a_skirmisher_shoots_as_it_withdraws():
    assert fought("Shortbow, dex=16, skirmisher", f"Mace, {FRAIL}", 2).a == pytest.approx(1 / 2)


def test_vex_ends_with_the_attackers_next_turn():
    blowgun, walker = "Blowgun, dex=16, mastery", "Mace, ac=16, hp=2, speed=1, action=disengage"
    assert fought(blowgun, walker, 4, 2).a == pytest.approx(1 / 2 * 3 / 4)
    assert fought(f"{blowgun}, action=dash if distance == 3", walker, 4, 3).a == pytest.approx(1 / 2 * 1 / 2)


def test_initiative_is_a_d20_and_dex_with_ties_to_chance():
    leads = (sum(mine + 3 > theirs for mine in range(1, 21) for theirs in range(1, 21)) + 17 / 2) / 400
    result = fought(f"Mace, dex=20, {FRAIL}", f"Mace, {FRAIL}", first=None)
    assert result.a == pytest.approx(leads / 2 + (1 - leads) / 4)


@pytest.mark.parametrize(
    ("a", "b", "frontage", "chance"),
    [
        pytest.param("Wolf", "ac=15, hp=1", 3, 1 / 2, id="no Pack Tactics alone"),
        pytest.param("2x Wolf", "ac=15, hp=1", 3, 1 - 1 / 4 * 1 / 4, id="Pack Tactics"),
        pytest.param("2x Goblin Warrior", "ac=15, hp=1", 1, 1 - 1 / 2 * 3 / 4, id="who finds no room shoots"),
        pytest.param("Greataxe, mastery", f"2x {FRAIL}", 3, 1 / 4, id="Cleave goes on from a fallen foe"),
        pytest.param(f"Rapier, mastery, {TWICE}", f"2x {FRAIL}", 3, 1 / 4, id="Vex is for one foe"),
    ],
)
def test_the_first_round_of_a_party(a, b, frontage, chance):
    result = fight(GAME, a, b, frontage=frontage, first="a", rounds=1, fights=20_000, seed=1, jobs=1)
    assert result.a.chance == pytest.approx(chance, abs=0.015)


PUBLISHED = {
    "game.toml": """
        format = 1
        extends = "d20-srd"

        [traits."First Hit"]
        scope = "own"
        takes = "dice"
        state.has_hit = { type = "yes/no" }
        at = "damage"
        when = "not me.has_hit"
        do = "damage += roll(amount, 'first hit', times=times); me.has_hit = True"
        also = [{ at = "attacks_done", do = "me.has_hit = False" }]
    """,
    "attacks.csv": """
        name,printed,to_hit,damage,type
        Long,yes,6,2d8+5,slashing
        Short,yes,3,1d4+4,slashing
    """,
    "creatures.csv": """
        name,attacks,multiattack,traits
        Example,Long; Short,Long; Short; Short,First Hit 2d6
    """,
    "reroll.rules": """
        def roll_damage(me, foe, weapon, missile, times):
            dice = weapon.damage
            at("damage_dice")
            return roll(dice, "damage", times=times, reroll=2 if me.style == "great_weapon" else 0)
    """,
}


@pytest.fixture(scope="module")
def variant(tmp_path_factory):
    return write_pack(tmp_path_factory.mktemp("published"), PUBLISHED)


@pytest.mark.parametrize(("words", "published"), [("disadvantage", "11.90"), ("", "21.67"), ("advantage", "29.91")])
def test_a_variant_gives_a_published_damage_a_round(variant, words, published):
    """The figures are from the calculator of LudicSavant and AureusFulgens, version 2.51."""
    assert round(mean(f"Example, {words}", game=variant), 2) == Fraction(published)


@pytest.mark.parametrize(
    ("dice", "published"),
    [("d4", "3"), ("d6", "4.17"), ("d8", "5.25"), ("d10", "6.30"), ("d12", "7.33"), ("2d6", "8.33")],
)
def test_a_variant_gives_the_published_worth_of_a_reroll(variant, dice, published):
    """The figures are from bg3.wiki, "Great Weapon Fighting". Here the one critical hit makes up for the one miss."""
    attacker = f"Greatclub, str=10, style=great_weapon, weapon.damage={dice}"
    assert round(mean(attacker, "ac=0", game=variant), 2) == Fraction(published)


def test_the_studys_claims_come_out_as_expected():
    checked = check(GAME)
    assert len(checked.claims) >= 6
    assert not checked.surprises
    assert not checked.warnings
