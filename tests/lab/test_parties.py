from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run, write_pack

from quintain import LimitError, QuintainError, duel, fight
from quintain.report.fights import fight_document
from quintain.runtime.native.rolls import alias_table

GAME = "delvers-deep"


@pytest.mark.parametrize(
    ("a", "b", "start"),
    [
        ("Longsword, Light Armor", "Warhammer, Medium Armor", {"first": "a", "rounds": 6}),
        ("Dagger, offhand=Mace", "Greataxe, mastery, boost=1, dodge=no if damage < 2", {}),
        ("Sling, skirmisher, ammo=3, carry=Mace", "Battleaxe, health=4", {"distance": 12}),
    ],
)
def test_a_sampled_duel_agrees_with_the_exact_one(a, b, start):
    exact, sampled = duel(GAME, a, b, **start), fight(GAME, a, b, fights=40_000, **start)
    for chance, found in ((exact.a, sampled.a), (exact.b, sampled.b), (exact.draw, sampled.draw)):
        assert abs(found.chance - chance) <= 4 * sqrt(chance * (1 - chance) / 40_000) + 1e-4
    assert sampled.mean_rounds == pytest.approx(exact.mean_rounds, rel=0.02)
    if exact.draw < 1e-6:
        assert sampled.fighters[0].health_lost == pytest.approx(10 - exact.a * exact.fighters[0].health_left, abs=0.1)


def test_a_seed_gives_the_same_result_on_any_number_of_cores():
    one, two, other = (
        fight(GAME, "2x Greataxe", "4x Dagger, health=4", seed=seed, jobs=jobs)
        for seed, jobs in ((7, 1), (7, 2), (8, 2))
    )
    assert one == two
    assert one.a != other.a
    assert one.a.high - one.a.chance <= 0.005


@pytest.mark.parametrize("extra", ["skirmisher", "ammo=1", "ammo=1, carry=Mace"])
def test_each_extra_changes_a_duel(extra):
    base = "Sling" if "carry" not in extra else "Sling, ammo=1"
    with_it, without = (duel(GAME, a, "Mace", distance=12) for a in (f"Sling, {extra}", base))
    assert abs(with_it.mean_rounds - without.mean_rounds) > 0.1


@pytest.fixture
def sure_blows(tmp_path):
    game = """
        format = 1
        name = "Sure blows"
        fields.health = { type = "pool", default = 10 }
        fields.power.default = 0
        fields.melee.default = 1
    """
    turn = """
        def turn(me):
            if me.power and can_reach(me, 1, me.melee):
                hurt(pick_foe(me, 1, me.melee), me.power)
    """
    pack = write_pack(tmp_path / "sure", {"game.toml": game, "turn.rules": turn})

    def lost(a, b, **options):
        found = fight(pack, a, b, first="a", rounds=1, fights=options.pop("fights", 1), **options)
        return [fate.health_lost for fate in found.fighters if fate.side == "b"]

    return lost


def test_frontage_holds_back_melee_but_not_shots(sure_blows):
    assert sure_blows("8x power=1", "") == [3]
    assert sure_blows("8x power=1", "", frontage=5) == [5]
    assert sure_blows("8x power=1, melee=0", "") == [8]


def test_ties_go_to_the_least_engaged(sure_blows):
    assert sure_blows("5x power=1", "3x health=9") == [2, 2, 1]


def test_focus(sure_blows):
    assert sure_blows("4x power=1, focus=weakest", ["health=9", "health=8"]) == [1, 3]
    assert sure_blows("power=4, focus=random", "4x health=9", fights=20_000) == pytest.approx([1] * 4, abs=0.06)


def test_a_range_of_counts_names_the_fair_one():
    sizing = fight(GAME, "2x Mace", "1..3x Mace", fights=2_000)
    scores = [row.fight.a.chance for row in sizing.counts]
    assert (sizing.fair, sizing.side, scores) == (2, "b", sorted(scores, reverse=True))


def test_smart_play_gains_and_says_its_rules():
    sides = ("2x Longsword, reflex=1, health=4", "2x Rapier, pool=usual, boost=0, dodge=yes, recover=usual, health=4")
    usual, smart = (fight(GAME, *sides, play=play) for play in ("usual", "smart"))
    assert (usual.play, usual.fighters[0].rules_of_thumb, smart.play) == ("usual", (), "smart")
    assert smart.fighters[0].rules_of_thumb == smart.fighters[1].rules_of_thumb != ()
    assert smart.a.low > usual.a.high


def test_a_party_can_come_from_a_file(tmp_path):
    (tmp_path / "party.txt").write_text("\ufeff# Friday\r\nMira: Longsword\r\n\r\n2x Guard: Mace\r\n", "utf-8")
    found = fight(GAME, f"@{tmp_path / 'party.txt'}", "Dagger", fights=10)
    assert [fate.name for fate in found.fighters] == ["Mira", "Guard 1", "Guard 2", "Dagger"]


@pytest.mark.parametrize(
    ("a", "b", "options", "error", "words"),
    [
        ("100x Mace", "101x Mace", {}, LimitError, "200"),
        ("1..2x Mace", "1..2x Mace", {}, QuintainError, "Only one"),
        ("0x Mace", "Mace", {}, QuintainError, "1 or more"),
        ("0..2x Mace", "Mace", {}, QuintainError, "At a count of 0, side A has nobody"),
        ([], "Mace", {}, QuintainError, "Side A has nobody"),
        ("Mace", "Mace", {"play": "smrat"}, QuintainError, '"smart"'),
        ("Mace", "Mace", {"fights": 0}, QuintainError, "1 or more"),
    ],
)
def test_refusals(a, b, options, error, words):
    with pytest.raises(error, match=words):
        fight(GAME, a, b, **options)


@given(st.lists(st.integers(1, 10**30), min_size=1, max_size=12))
def test_an_alias_table_gives_each_outcome_its_chance(weights):
    count, *columns = alias_table(tuple(enumerate(weights)))
    chances = Counter()
    for threshold, below, above in zip(columns[::3], columns[1::3], columns[2::3], strict=True):
        share = Fraction(threshold % 2**64, 2**64)
        chances[below] += share / count
        chances[above] += (1 - share) / count
    assert all(abs(chances[value] - Fraction(weight, sum(weights))) < 2**-60 for value, weight in enumerate(weights))


def test_every_fault_in_a_party_file_is_told_with_its_line(tmp_path):
    (tmp_path / "party.txt").write_text("Mira: Lonsword  # tank\nGuard #2: Mace\n3x Dagger, helth=2\n", "utf-8")
    with pytest.raises(QuintainError, match=r'party.txt:1: .*"Longsword"\?\n.*party.txt:3: .*"health"\?$'):
        fight(GAME, f"@{tmp_path / 'party.txt'}", "Dagger")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Mace x2", "2x Mace"),
        ("long sword, lightarmor", "Longsword, Light Armor"),
        ("Mace, health 3", "Mace, health=3"),
        ("Mace, dodge if damage > 1, dodge=no", "Mace, dodge=no if damage < 2"),
    ],
)
def test_a_slip_with_only_one_meaning_is_understood(typed, meant):
    assert fight(GAME, typed, "Dagger", fights=200).a == fight(GAME, meant, "Dagger", fights=200).a


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("4 guards", '"4x NAME".*"Guard"'), ("party.txt", '"@party.txt"'), ("2x Guard, 1x Soft", "its own -a or -b")],
)
def test_other_slips_are_told_how_to_mend(typed, advice):
    with pytest.raises(QuintainError, match=advice):
        fight(GAME, "Mace", typed)


def test_unarmed_foes_are_pointed_out_and_no_count_is_called_fair():
    sizing = fight(GAME, "Mace", "1..3x Guard", fights=100, rounds=10_000)
    assert (sizing.fair, sizing.safe) == (3, 3)
    assert fight_document(sizing).blocks[0].text.startswith("No count here is fair: each favours A.")
    assert sizing.counts[0].fight.warnings == ("Side B never hurt anyone in these fights. With no weapon: Guard.",)
    assert duel(GAME, "Mace", "Guard").warnings[0].startswith("Guard has no weapon")


def test_what_is_lost_counts_a_pool_that_drains_before_health():
    found = fight("laurels-and-loot", "Club, str=3", "monster, stamina=30, dex=0", first="a", rounds=1)
    assert (found.health_pool, found.fighters[1].health) == ("endurance", 30)
    assert found.fighters[1].health_lost == pytest.approx(5.5, abs=0.1)


def test_a_range_from_none_begins_with_the_fight_without_them():
    sizing = fight(GAME, ["Mace", "0..1x Dagger"], "Mace", fights=200)
    assert [row.count for row in sizing.counts] == [0, 1]
    assert sizing.counts[0].fight == fight(GAME, "Mace", "Mace", fights=200)


def test_a_fight_says_its_unit_of_distance_and_what_falling_counts(capsys):
    def said(game, *sides):
        return " ".join(run(capsys, "fight", game, *sides, "--fights", 300, "--jobs", 1).out.split())

    healed = said("d20-srd", "-a", "2x Cleric, level=3", "-b", "Ogre")
    assert "apart (in squares)" in healed and "a fighter's own chance is that of ending fallen" in healed
    assert "ending fallen" not in said("delvers-deep", "-a", "2x Mace", "-b", "Mace")
