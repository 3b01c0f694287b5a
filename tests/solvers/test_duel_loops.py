"""Duels whose rules hold a `while`, so that positions within one turn can come round again."""

from functools import cache

import pytest
from open_games import game

from quintain import LimitError, QuintainError, advise, duel

AGAIN = '[choices.again]\ntype = "yes/no"'


def figures(rules, a="health=5", b="health=6", **options):
    found = duel(rules, a, b, **options)
    return found.a, found.b, found.mean_rounds, *(one.health_left for one in found.fighters)


@pytest.mark.parametrize("reading", ["0", "me.health < 0"], ids=["health outside", "health inside"])
def test_rolling_until_it_is_not_a_1_is_a_die_without_that_face(reading):
    looped = f"""
        def one_attack(me, foe):
            die = roll("d4")
            while die == 1:
                die = roll("d4")
            hurt(foe, die - 2 + ({reading}))
    """
    plain = 'def one_attack(me, foe):\n    hurt(foe, roll("d3") - 1)'
    assert figures(game(looped)) == pytest.approx(figures(game(plain)), abs=1e-10)


@pytest.mark.parametrize("rounds", [1, 3])
def test_best_play_in_a_loop_that_hurts_agrees_with_plain_minimax(rounds):
    """A 1 wounds the striker and ends the turn; a 2 misses; a 3 or 4 hits."""
    rules = """
        def one_attack(me, foe):
            while choose(me, "again", usual=False):
                die = roll("d4")
                if die == 1:
                    hurt(me, 2)
                    return
                hurt(foe, die > 2)
    """

    @cache
    def score(mine, theirs, turns):
        if mine <= 0 or theirs <= 0 or not turns:
            return 0 if mine <= 0 else 1 if theirs <= 0 else 0.5
        wounded = 0 if mine <= 2 else 1 - score(theirs, mine - 2, turns - 1)
        # After a miss the choice is the same, so striking means striking until something happens.
        return max(1 - score(theirs, mine, turns - 1), (wounded + 2 * score(mine, theirs - 1, turns)) / 3)

    found = duel(game(rules, AGAIN), "health=4", "health=5", first="a", best="both", rounds=rounds)
    assert found.score == pytest.approx(score(4, 5, 2 * rounds), abs=1e-10)


def test_nobody_escapes_a_lost_fight_by_going_round_for_ever():
    rules = """
        def one_attack(me, foe):
            while choose(me, "again", usual=False):
                me.stance = 1 - me.stance
            hurt(foe, roll("d2"))
    """
    idling = game(rules, f"{AGAIN}\n[state.stance]")
    assert figures(idling, best="both") == pytest.approx(figures(idling), abs=1e-10)


def test_best_play_leaves_a_loop_that_is_usual_to_stay_in():
    rules = """
        def one_attack(me, foe):
            die = roll("d3")
            while choose(me, "again", usual=True):
                die = roll("d3")
            hurt(foe, die)
    """
    found = duel(game(rules, AGAIN), "health=3", "health=3", first="a", best="both")
    assert (found.a, found.mean_rounds) == pytest.approx((1, 1))


def test_pig_written_with_while_is_pig_written_with_a_count():
    pig = """
        def one_attack(me, foe):
            total = 0
            LOOP:
                die = roll("d6")
                if die == 1:
                    return
                total += die
                if total >= foe.health or not choose(me, "again", usual=total < 8):
                    break
            hurt(foe, total)
    """
    free, counted = (game(pig.replace("LOOP", loop), AGAIN) for loop in ("while True", "for throw in range(9)"))
    found = [duel(one, "health=10", "health=10", first="a", best="both") for one in (free, counted)]
    assert found[0].score == pytest.approx(found[1].score, abs=1e-12)
    assert found[0].positions < found[1].positions


def test_advice_sees_through_a_loop():
    rules = """
        def one_attack(me, foe):
            die = roll("d4")
            while die < 3 and choose(me, "again", usual=False):
                die = roll("d4")
            hurt(foe, die)
    """
    advice = advise(game(rules, AGAIN), "", "")
    assert [rule.pin for rule in advice.rules_of_thumb] == ["again=yes"]
    assert advice.rules_score == pytest.approx(duel(game(rules, AGAIN), "again=yes", "", first="a").score)
    assert advice.best_score == pytest.approx(advice.rules_score)


def test_a_loop_with_no_way_out_is_an_error_with_its_line():
    rules = 'def one_attack(me, foe):\n    hurt(foe, 1)\n    while roll("d2") < 3:\n        pass'
    with pytest.raises(QuintainError, match=r"a\.rules:3: This loop never ends"):
        duel(game(rules), "", "")


def test_a_loop_that_counts_upward_for_ever_is_an_error_with_its_line():
    rules = 'def one_attack(me, foe):\n    n = 0\n    while roll("d2") == 1:\n        n += 1\n    hurt(foe, min(n, 3))'
    with pytest.raises(LimitError, match=r"a\.rules:3: This loop can go on without end"):
        duel(game(rules), "", "")
