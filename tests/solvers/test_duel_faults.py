"""A fault fails a duel only if the duel can come to it, although positions are first listed without health."""

import pytest
from open_games import game

from quintain import QuintainError, advise, duel
from quintain.lab.duel import duel_scenario, solve_score
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import FightOptions

DECLARED = """
    [tables.cards.columns]
    power = {}
    [fields.deck]
    type = "pool"
    per = "cards"
    default = 1
    [state.blows]
    [choices.use]
    type = "row"
    table = "cards"
    [choices.patient]
    type = "fighter"
"""
CARDS = "name,power\nLow,1\nHigh,2\n"
# Each fails at a fighter's third blow, after two that take 3 health between them.
FAULTS = {
    "which is empty": "hurt(foe, draw(me.deck).power)",
    "no option open": """card = choose(me, "use", [one for one in cards if me.deck[one] > 0])
    me.deck[card] -= 1
    hurt(foe, card.power)""",
    "divides by zero": "me.blows += 1\n    hurt(foe, 2 // (3 - me.blows))",
}


def rules_with(body):
    return game(f"def one_attack(me, foe):\n    {body}", DECLARED, cards=CARDS)


@pytest.mark.parametrize("best", [None, "both"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_past_the_last_blow_is_never_met(fault, best):
    rules = rules_with(FAULTS[fault])
    found = duel(rules, "health=3", "health=3", first="a", best=best)
    assert (found.a, found.mean_rounds) == pytest.approx((1, 2))
    fighter = make_fighter(rules, "health=3")
    assert solve_score(duel_scenario(fighter, fighter, FightOptions(first="b"), best))[1] == 0


def test_advice_is_given_when_a_fault_is_never_met():
    assert advise(rules_with(FAULTS["no option open"]), "health=3", "health=3").best_score == pytest.approx(1)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_is_met_fails_the_duel(fault):
    with pytest.raises(QuintainError, match=rf"a\.rules:\d.*{fault}"):
        duel(rules_with(FAULTS[fault]), "health=4", "health=4")


@pytest.mark.parametrize("pin", ["patient=weakest", "patient=self", "patient=usual"])
def test_a_pin_that_names_a_rule_is_not_called_idle(pin):
    rules = rules_with('hurt(foe, 1 + (choose(me, "patient", party(me)) == me))')
    assert duel(rules, pin, "").warnings == ()


def test_a_draw_by_both_falling_is_not_the_round_limit():
    rules = """
        def one_attack(me, foe):
            hurt(foe, roll("d2") - 1)

        @depth(1)
        def on_fall(me):
            hurt(nearest_foe(me), 99)
    """
    found = duel(game(rules), "health=1", "health=1", first="a")
    assert (found.draw, found.score, found.mean_rounds) == pytest.approx((1, 0.5, 4 / 3))
