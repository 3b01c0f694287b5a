from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manual import ROOT, blocks, write_file
from support import write_pack

from quintain import ForbiddenError, LimitError, QuintainError, duel

GAME = "delvers-deep"
SMALL = "fortitude=2, reflex=2, recovery=2"
WEAPONS = ["Dagger", "Mace", "Spear", "Longsword", "Warhammer, Light Armor", "Greataxe", "Sling", "Crossbow", "Staff"]
PINS = [
    "boost=1",
    "dodge=no",
    "dodge=no if damage < 2",
    "recover=0",
    "action=wait if fortitude < 2",
    "boost=1 if health < 3",
]

fighters = st.builds(
    lambda weapon, health: f"{weapon}, {SMALL}, health={health}", st.sampled_from(WEAPONS), st.integers(1, 4)
)
starts = st.fixed_dictionaries({"distance": st.sampled_from([1, 2, 8]), "rounds": st.sampled_from([1, 3, 100])})


@settings(max_examples=15)
@given(fighters, fighters, starts, st.sampled_from([None, "a", "both"]), st.sampled_from([None, "a"]))
def test_chances_sum_to_1_and_swapping_sides_mirrors_them(a, b, start, best, first):
    other = {"a": "b", "both": "both", None: None}
    one = duel(GAME, a, b, best=best, first=first, **start)
    mirrored = duel(GAME, b, a, best=other[best], first=other[first], **start)
    assert one.a + one.b + one.draw == pytest.approx(1, abs=1e-9)
    assert sum(one.ends) == pytest.approx(one.a + one.b, abs=1e-9)
    assert (one.a, one.b, one.mean_rounds) == pytest.approx((mirrored.b, mirrored.a, mirrored.mean_rounds), abs=1e-8)
    assert one.fighters[0].health_left == pytest.approx(mirrored.fighters[1].health_left, abs=1e-6)


@settings(max_examples=15)
@given(fighters, fighters, starts, st.lists(st.sampled_from(PINS), max_size=2))
def test_best_play_never_does_worse_than_pinned_play(a, b, start, pins):
    assert duel(GAME, a, b, best="a", **start).score >= duel(GAME, ", ".join([a, *pins]), b, **start).score - 1e-9


@settings(max_examples=8)
@given(fighters, fighters, st.sampled_from([None, "b"]))
def test_health_in_the_position_gives_the_same_answer(a, b, best):
    health_factored = duel(GAME, a, b, best=best)
    inside = duel(GAME, f"{a}, dodge=no if health > 99", b, best=best)
    assert (inside.a, inside.draw, inside.mean_rounds) == pytest.approx(
        (health_factored.a, health_factored.draw, health_factored.mean_rounds), abs=1e-8
    )
    for one, other in zip(inside.fighters, health_factored.fighters, strict=True):
        assert one.health_left == pytest.approx(other.health_left, abs=1e-6)


def pack(folder, turn, declared=""):
    game = f'format = 1\nname = "Small"\nfields.health = {{ type = "pool", default = 3 }}\n{declared}'
    return write_pack(folder / "small", {"game.toml": game, "turn.rules": turn})


@pytest.mark.parametrize("rounds", [1, 2, 3, 6])
def test_best_play_agrees_with_plain_minimax_and_sees_the_round(tmp_path, rounds):
    turn = """
        def turn(me):
            wild = choose(me, "wild", usual=False)
            if roll("d6") >= (6 if wild else 3):
                hurt(nearest_foe(me), 3 if wild else 1)
    """

    @cache
    def score(mine, theirs, turns):
        """For whoever is about to act."""
        if mine <= 0 or turns == 0:
            return Fraction(0) if mine <= 0 else Fraction(1, 2)
        return max(
            1 - chance * score(theirs - damage, mine, turns - 1) - (1 - chance) * score(theirs, mine, turns - 1)
            for chance, damage in ((Fraction(2, 3), 1), (Fraction(1, 6), 3))
        )

    game = pack(tmp_path, turn, 'choices.wild.type = "yes/no"')
    found = duel(game, "health=4", "", first="a", best="both", rounds=rounds)
    assert found.score == pytest.approx(float(score(4, 3, 2 * rounds)), abs=1e-12)


def test_among_equal_options_best_play_takes_the_usual_one_until_time_runs_out(tmp_path):
    turn = """
        def turn(me):
            if me.armed and choose(me, "strike", usual=False):
                hurt(nearest_foe(me), 3)
    """
    game = pack(tmp_path, turn, 'choices.strike.type = "yes/no"\nfields.armed.type = "yes/no"')
    found = duel(game, "armed", "", best="a", rounds=7)
    assert (found.a, found.mean_rounds) == (1, 7)


def test_healing_counts(tmp_path):
    game = pack(tmp_path, "def turn(me):\n    heal(me, 50)\n    hurt(nearest_foe(me), 2)")
    assert duel(game, "health=1/9", "health=2/9", first="a").a == 1
    assert duel(game, "health=1/9", "health=9", first="a").draw == 1


def test_rules_that_count_upward_for_ever_are_still_solved(tmp_path):
    turn = """
        def turn(me):
            me.fury += 1
            if roll("d100") <= me.fury:
                hurt(nearest_foe(me), 3)
    """
    found = duel(pack(tmp_path, turn, "state.fury = {}"), "", "", first="a", rounds=5)
    assert found.draw == pytest.approx((0.99 * 0.98 * 0.97 * 0.96 * 0.95) ** 2)
    assert found.positions < 100


def test_a_fight_that_nobody_can_win_is_a_draw():
    found = duel(GAME, "Soft", "Guard", rounds=10_000, best="both")
    assert (found.draw, found.score, found.mean_rounds) == (1, 0.5, 10_000)


def test_warns_of_an_idle_pin_and_of_a_start_that_makes_a_rule_idle():
    assert "can never take boost=9" in duel(GAME, "Mace, boost=9", "Mace").warnings[0]
    spear = ("laurels-and-loot", "Spear, specialized", "Mace")
    assert any("never acts" in warning for warning in duel(*spear).warnings)
    assert duel(*spear, distance=5).warnings == ()


@pytest.mark.parametrize(
    ("a", "options", "error", "words"),
    [
        ("Mace", {"max_positions": 50}, LimitError, "limit of 50.*--max-positions.*--or-sample"),
        ("Mace, health=1000000000", {}, LimitError, "--or-sample"),
        ("Mace, health=0/5", {}, ForbiddenError, "fallen already"),
        ("Mace", {"rounds": 10_001}, LimitError, "10,000"),
        ("Mace", {"best": "me"}, QuintainError, "a, b or both"),
        ("Mace", {"first": "c"}, QuintainError, "a or b"),
    ],
)
def test_refusals(a, options, error, words):
    with pytest.raises(error, match=words):
        duel(GAME, a, "Mace", **options)


def test_risk_reproduces_the_published_table(tmp_path):
    """Osborne, Mathematics Magazine, 2003, Table 3: attackers by defenders, in thousandths."""
    published = {
        1: [417, 106, 27, 2, 0],
        2: [754, 363, 206, 49, 1],
        3: [916, 656, 470, 206, 21],
        5: [990, 890, 769, 506, 118],
        10: [1000, 994, 981, 916, 568],
    }
    for info, text in blocks(ROOT / "docs" / "rules.md"):
        write_file(tmp_path, info, text)
    found = {
        a: [duel(tmp_path / "risk", f"attacking, troops={a}", f"troops={b}").a for b in published] for a in published
    }
    assert {a: [round(1000 * chance) for chance in row] for a, row in found.items()} == published
    assert (found[2][0], found[3][2]) == pytest.approx((1955 / 2592, 511817135 / 1088391168), abs=1e-12)
