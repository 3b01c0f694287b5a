import pytest

import quintain
from quintain.errors import QuintainError
from quintain.runtime.fighters import make_fighter
from tests.open_games import game, odds, played, sampled, scenario

DECLARED = """
    [tables.spells.columns]
    power = {}
    effect = { type = "rule" }
    wanted = { type = "formula", takes = ["me"], default = "True" }
    [fields]
    spells = { type = "rows", table = "spells", most = 30 }
    mana = { default = 9 }
    [choices]
    use = { type = "row", table = "spells", reads = { mana = "me.mana" } }
    patient = { type = "fighter" }
"""
SPELLS = """
    name,power,effect,wanted
    Spark,1,"hurt(foe, this.power)",
    Bolt,3,"hurt(foe, this.power)",
    Nova,7,"hurt(foe, 2 * this.power); me.mana = 0",me.mana > 8
    Dud,0,,
"""
CASTING = """
    def one_attack(me, foe):
        spell = choose(me, "use", [one for one in me.spells if one.power <= me.mana and one.wanted(me)], usual="Bolt")
        spell.effect(me, foe)
"""


def casters(spells=SPELLS):
    return game(CASTING, DECLARED, spells=spells)


@pytest.mark.parametrize(
    ("words", "damage"),
    [
        ("", 3),
        ("mana=2", 1),
        ("use=nova", 14),
        ("use!=Bolt", 1),
        ("mana=2, use!=Spark", 1),
        ("use=Nova if mana > 9, use=Spark", 1),
        ("use=Nova if mana > 8, use=Spark", 14),
        ("use=usual", 3),
        ("use=random", 6),
    ],
)
def test_a_pin_names_a_row_and_the_row_carries_its_effect(words, damage):
    caster = f"spells=Spark;Bolt;Nova, {words}"
    assert odds(casters(), caster).mean == damage
    fights = sampled(scenario(casters(), [caster], ["health=99, spells=Dud"], rounds=1), 4000)
    assert fights.details["measure _tally_first"][0] / 4000 == pytest.approx(damage, abs=0.4 * ("random" in words))


def test_best_play_chooses_among_rows():
    a, b = "health=1, spells=Dud;Bolt;Nova", "health=14, spells=Spark"
    assert quintain.duel(casters(), a, b, first="a").score == 0
    assert quintain.duel(casters(), a, b, first="a", best="a").score == 1


def test_a_fighter_costs_the_same_however_many_rows_the_table_has():
    many = SPELLS.rstrip() + "".join(f'\n    Spell {n},{n},"hurt(foe, {n})",' for n in range(300))
    assert len(make_fighter(casters(many), "").numbers) == len(make_fighter(casters(), "").numbers)
    assert sampled(scenario(casters(many), ["spells=Spell 4"], ["spells=Dud"], rounds=1)).health_left[1] == 6


def test_a_rule_in_a_cell_can_be_set_and_names_its_row_when_it_is_wrong():
    assert odds(casters().changed(sets={"spells.Bolt.effect": "hurt(foe, 5)"}), "spells=Bolt").mean == 5
    with pytest.raises(QuintainError, match=r'spells\.csv:3: .*"powr"'):
        casters(SPELLS.replace('3,"hurt(foe, this.power)', '3,"hurt(foe, this.powr)'))


def test_a_choice_with_no_open_option_says_which_and_whose():
    for ask in (played, sampled):
        with pytest.raises(QuintainError, match=r'a\.rules:2: The choice "use" came up for Bo with no option open'):
            ask(scenario(casters(), ["Ann: spells=Dud"], ["Bo:"]))


@pytest.mark.parametrize(
    ("pin", "patient"),
    [
        ("", "Di"),
        ("patient=weakest", "Cy"),
        ("patient=strongest", "Bo"),
        ("patient=most_hurt", "Di"),
        ("patient=self", "Ann"),
        ("patient=nearest", "Ann"),
        ("patient=nearest, patient!=self", "Di"),
        ("patient=farthest", "Bo"),
    ],
)
def test_a_pin_says_how_to_pick_a_fighter(pin, patient):
    rules = """
        def turn(me):
            if me.mana == 1:
                say(f"{choose(me, 'patient', party(me), usual='most_hurt')}")
    """
    party = [f"Ann: mana=1, {pin}", "Bo: health=20, behind=9", "Cy: health=2, behind=5", "Di: health=3/30, behind=1"]
    assert played(scenario(game(rules, DECLARED, spells=SPELLS), party, [""], rounds=1))[1] == [patient]
