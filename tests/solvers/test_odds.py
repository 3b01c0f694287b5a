from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d6
from support import write_pack

from quintain import ForbiddenError, LimitError, QuintainError, odds
from quintain.packs.game import load_game

GAME = "delvers-deep"


@settings(max_examples=40)
@given(st.integers(0, 3), st.integers(2, 6), st.integers(2, 6), st.booleans())
def test_an_attack_agrees_with_icepool(boost, health_dc, dodge_dc, mastery):
    def lost(face, dodge):
        hits = face >= 4 - mastery and dodge < dodge_dc
        return (2 + boost + (face == 6)) @ (d6 < min(6, health_dc + 2)).if_else(1, 0) if hits else 0

    theirs = d6.map(lambda face: d6.map(lambda dodge: lost(face, dodge)))
    ours = odds(GAME, f"Morningstar, boost={boost}, mastery={mastery}", f"health_dc={health_dc}, dodge_dc={dodge_dc}")
    assert ours.measures["damage"].chances == {value: theirs.probability(value) for value in theirs}


def test_a_run_of_attacks_remembers_what_was_spent():
    one, spent = odds(GAME, "Handaxe", "Nimble, reflex=1"), odds(GAME, "Handaxe", "Nimble, reflex=0")
    two = odds(GAME, "Handaxe", "Nimble, reflex=1", attacks=2)
    hit = one.measures["hits"].mean
    first, later = one.measures["damage"].mean, spent.measures["damage"].mean
    assert two.measures["damage"].mean == first + hit * later + (1 - hit) * first


def test_the_chance_to_fell_is_for_the_first_target_only():
    alone, three = (odds(GAME, "Greataxe, targets=3" if n == 3 else "Greataxe", "health=3", targets=n) for n in (1, 3))
    assert alone.chance_to_fell == alone.measures["damage"].at_least(3)
    assert alone.chance_to_fell < three.chance_to_fell < three.measures["damage"].at_least(3)


def test_at_least():
    assert odds(GAME, "Mace", "reflex=0", at_least=1).at_least.chance == Fraction(2, 3) * Fraction(5, 6)


@pytest.mark.parametrize(
    ("attacker", "target"),
    [
        ("Mace, boost=4", ""),
        ("Mace, type=slashing", ""),
        ("Mace", "reflex=0, dodge=no"),
        ("Mace, boost=9 if points > 99", ""),
    ],
)
def test_a_pin_that_is_never_open_is_refused(attacker, target):
    with pytest.raises(ForbiddenError, match="can never take"):
        odds(GAME, attacker, target)


def test_an_attack_that_cannot_always_be_paid_for_is_refused():
    assert odds(GAME, "Mace", "", attacks=4).measures["points"].mean == 4
    with pytest.raises(ForbiddenError, match="too little"):
        odds(GAME, "Mace", "", attacks=5)


def test_the_explanation_is_the_same_calculation():
    result = odds(GAME, "Warhammer", "Guard, Rapier", explain=True)
    losses = {step.text: step.times for step in result.explanation.steps if "loses" in step.text}
    assert losses["Guard loses 2 health."] == result.measures["damage"].chances[2]
    assert {use.name: use.applied for use in result.explanation.traits} == {
        "REND": True,
        "PARRY": True,
        "FINESSE": None,
    }


def test_the_explanation_says_which_trait_did_not_apply():
    traits = odds(GAME, "Longsword", "", explain=True).explanation.traits
    assert [(use.name, use.applied) for use in traits] == [("PARRY", False)]


def test_the_explanation_joins_lines_that_differ_only_in_numbers():
    steps = odds(GAME, "Mace, fortitude=12, boost=9", "", explain=True).explanation.steps
    assert [step.text for step in steps if "loses" in step.text] == ["Fighter loses 0 to 10 health."]


@pytest.mark.parametrize(
    ("vary", "same_as"),
    [
        ("target.health_dc=2..3", {"target": "Nimble, health_dc=3"}),
        ("attacker.boost=0,2", {"attacker": "Mace, boost=2"}),
        ("attacks=1..2", {"attacks": 2}),
        ("attacker.weapon=*", {"attacker": "Arbalest"}),
        ("attacker.mastery=*", {"attacker": "Mace, mastery"}),
        ("daze=triggering,next", {"rule": "daze=next"}),
        ("weights.Light.damage=1..4", {"set": {"weights.Light.damage": 4}}),
        ({"attacker.boost": [0, 1]}, {"attacker": "Mace, boost=1"}),
    ],
)
def test_vary_is_the_question_asked_again(vary, same_as):
    first, *_, last = odds(GAME, "Mace", "Nimble", vary=vary).cases
    plain = odds(GAME, **{"attacker": "Mace", "target": "Nimble"} | same_as)
    assert first.result.measures != last.result.measures == plain.measures


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"vary": "helth_dc=2..3"}, QuintainError, '"health_dc"'),
        ({"vary": "attacks=1..1001"}, LimitError, "1,000"),
        ({"vary": "distance=1..2"}, ForbiddenError, "With distance=2"),
        ({"targets": 200}, LimitError, "199"),
        ({"attacks": 1001}, LimitError, "1,000"),
        ({"distance": 0}, QuintainError, "1 or more"),
        ({"max_positions": 2}, LimitError, "--max-positions"),
        ({"max_steps": 2}, LimitError, "--max-steps"),
    ],
)
def test_refusals(options, error, words):
    with pytest.raises(error, match=words):
        odds(GAME, "Mace", "Soft", **options)


def test_a_huge_exact_answer_is_refused_and_approximate_gives_it(tmp_path):
    files = {
        "game.toml": """
            format = 1
            name = "Long"
            fields.health = { type = "pool", default = 1 }
            measures.damage = { counts_hurt = true }
        """,
        "attack.rules": "def one_attack(me, foe):\n    hurt(foe, roll('d6', times=200, best=1) // 6 + roll('d3'))",
    }
    game = write_pack(tmp_path / "long", files)
    with pytest.raises(LimitError, match="--approximate"):
        odds(game, "", "", attacks=200)
    rough = odds(game, "", "", attacks=200, approximate=True)
    assert not rough.exact
    assert float(rough.measures["damage"].mean) == pytest.approx(
        200 * float(odds(game, "", "").measures["damage"].mean)
    )


def test_every_value_leaves_out_what_the_rules_forbid_and_says_so():
    varied = odds(GAME, "Mace", "Soft", distance=5, vary="attacker.weapon=*")
    tried = {case.values["attacker.weapon"] for case in varied.cases}
    assert "Mace" not in tried
    assert len(tried) + len(varied.left_out) == len(load_game(GAME).tables["weapons"])
    assert any(why.startswith("With attacker.weapon=Mace: ") for why in varied.left_out)
    with pytest.raises(ForbiddenError):
        odds(GAME, "Mace", "Soft", distance=9999, vary="target.armor=*")
