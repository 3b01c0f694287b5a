import pytest

from quintain import QuintainError, advise, duel

GAME = "delvers-deep"
SMALL = "fortitude=3, reflex=2, recovery=2, health=5"
DUELS = [
    (GAME, f"Longsword, {SMALL}", f"Warhammer, {SMALL}", 1),
    (GAME, f"Rapier, dodge=no if damage < 3, {SMALL}", f"Mace, {SMALL}", 1),
    ("shattered-wilds", "Mace, Large Shield", "Longsword", 1),
    ("laurels-and-loot", "Longsword, specialized", "Spear, specialized", 5),
]


@pytest.mark.parametrize(("game", "me", "foe", "distance"), DUELS)
def test_rules_pasted_back_give_the_stated_score(game, me, foe, distance):
    def score(*pins, best=None):
        return pytest.approx(
            duel(game, ", ".join([me, *pins]), foe, distance=distance, first="a", best=best).score, abs=1e-9
        )

    advice = advise(game, me, foe, distance=distance, effort="quick")
    pins = [rule.pin for rule in advice.rules_of_thumb]
    assert 1 <= len(pins) <= 5
    assert (advice.usual_score, advice.rules_score, advice.best_score) == (score(), score(*pins), score(best="a"))
    assert advice.rules_score - advice.rules_of_thumb[0].lost_without == score(*pins[1:])
    assert advice.kept == pytest.approx(
        (advice.rules_score - advice.usual_score) / (advice.best_score - advice.usual_score)
    )
    assert advice.kept > 0.3


def test_the_next_choice_is_for_the_position_described():
    advice = advise(GAME, "Mace, fortitude=0/3, reflex=0/2, recovery=2, health=2/5", f"Mace, {SMALL}", effort="quick")
    choice = advice.next_choice
    assert (choice.choice, choice.chance, choice.circumstances["health"]) == ("recover", 1, "2")
    assert [(option.name, option.usual) for option in choice.options] == [("2", True), ("0", False), ("1", False)]
    assert max(option.score for option in choice.options) == pytest.approx(advice.best_score)


def test_a_duel_that_is_too_large_is_sampled():
    me, foe = f"Longsword, {SMALL}", f"Warhammer, {SMALL}"
    advice = advise(GAME, me, foe, effort="quick", max_positions=10)
    exact = duel(GAME, ", ".join([me, *(rule.pin for rule in advice.rules_of_thumb)]), foe, first="a").score
    assert (advice.fights, advice.best_score) == (20_000, None)
    assert advice.rules_score == pytest.approx(exact, abs=0.015)
    assert exact > duel(GAME, me, foe, first="a").score


def test_a_reading_of_health_that_would_swell_the_duel_is_left_out():
    toppler = "Maul, mastery, level=5, extra_attacks=1, action=usual, move=usual"
    assert advise("d20-srd", toppler, toppler, effort="quick", max_positions=5_000).best_score is not None


def test_a_fighter_with_nothing_to_gain_gets_no_rules():
    advice = advise("untitled-rpg", "single_form=5", "single_form=5")
    assert (advice.rules_of_thumb, advice.next_choice, advice.kept) == ((), None, None)


def test_an_unknown_effort_is_refused():
    with pytest.raises(QuintainError, match='Did you mean "quick"'):
        advise(GAME, "Mace", "Mace", effort="quik")
