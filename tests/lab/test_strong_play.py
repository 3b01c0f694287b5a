"""Learnt play, on small games whose best play can be worked out by hand."""

import json
from dataclasses import replace

import pytest
from open_games import game
from support import run

import quintain
from quintain.errors import QuintainError
from quintain.lab import strong_play
from quintain.lab.matchups import Matchup, MatchupRunner, StrongEffort
from quintain.lab.stalls import DRAGS, LEAST_TOLD
from quintain.report.advice import advice_document
from quintain.report.fights import duel_document, fight_document
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import TooManyPositionsError
from quintain.runtime.options import FightOptions
from quintain.solvers.learning.run import Learner

QUICK = {"effort": 6000, "fights": 3000}
POWER = '[fields.power]\ntype = "number"\ndefault = 2\n'


@pytest.fixture(scope="module")
def swings():
    """The usual option is the worse one."""
    return game(
        """
        def one_attack(me, foe):
            wild = choose(me, "swing", ["tame", "wild"]) == "wild"
            if roll("d6", "to hit") > 2:
                hurt(foe, me.power + wild)

        def turn(me):
            one_attack(me, pick_foe(me, 9, 0))
        """,
        POWER + '[choices.swing]\noptions = ["tame", "wild"]\ntext = "How to swing."',
    )


@pytest.fixture(scope="module")
def waiting():
    """Whoever steps up is struck first, so neither wants to."""
    return game(
        """
        def one_attack(me, foe):
            hurt(foe, 10 * (roll("d6", "to hit") > 1))

        def turn(me):
            if gap(me) <= 1:
                one_attack(me, nearest_foe(me))
            elif choose(me, "step", ["up", "wait"]) == "up":
                approach(me, 1, 1, 1)
        """,
        '[choices.step]\noptions = ["up", "wait"]\nsmart = false',
    )


def said(document):
    return "\n".join(getattr(block, "text", "") for block in document.blocks)


def test_learnt_play_finds_best_play_and_the_rule_that_it_comes_to(swings):
    usual, best = (quintain.duel(swings, "", "", best=who).score for who in (None, "a"))
    fight = quintain.fight(swings, "Ann:", "Bo:", play_a="strong", **QUICK)
    assert best - usual > 0.2
    assert fight.a.low - 0.01 < best < fight.a.high + 0.01
    assert fight.learning.usual_score == quintain.fight(swings, "Ann:", "Bo:", fights=3000).score
    assert (fight.play, fight.play_a, fight.play_b) == ("mixed", "strong", "usual")
    assert [one.rules_of_thumb for one in fight.fighters] == [("swing=wild",), ()]
    (habits,) = fight.learning.habits
    wild = fight.fighters[0].choices["swing"]["wild"] / sum(fight.fighters[0].choices["swing"].values())
    assert habits.matched == pytest.approx(wild, abs=0.03)
    assert habits.usual_matched == pytest.approx(1 - wild, abs=0.03)
    text = said(fight_document(fight))
    assert "Side A plays as it has learnt to" in text and "Side B makes the usual choices" in text
    assert "learnt from 6,000 fights" in text and "swing=wild" in text


def test_a_pin_is_kept_to(swings):
    fight = quintain.fight(swings, "swing=tame", "", play="strong", **QUICK)
    assert fight.fighters[0].choices["swing"]["wild"] == 0
    assert fight.score == pytest.approx(quintain.duel(swings, "swing=tame", "", best="both").score, abs=0.03)


def test_it_learns_whom_to_hit_first(swings):
    foes = ["Wall: health=30, power=0", "Wasp: health=6, power=8"]
    fight = quintain.fight(swings, "2x health=20", foes, play_a="strong", **QUICK)
    assert fight.learning.habits[0].first_targets["Wasp"] > 0.95
    assert fight.score > fight.learning.usual_score + 0.1
    assert "first goes for Wasp" in said(fight_document(fight))


def test_it_learns_which_ally_to_help_and_with_which_row():
    casters = game(
        """
        def one_attack(me, foe):
            hurt(foe, me.power * (roll("d6", "to hit") > 1))

        def turn(me):
            if me.power:
                one_attack(me, nearest_foe(me))
            else:
                charm = choose(me, "charm", me.charms)
                friend = choose(me, "friend", [one for one in allies(me)])
                friend.power += charm.gift * (friend.power > 1)
        """,
        POWER
        + """
        [tables.charms.columns]
        gift = { type = "number" }
        [fields.charms]
        type = "rows"
        table = "charms"
        [choices.charm]
        type = "row"
        table = "charms"
        [choices.friend]
        type = "fighter"
        """,
        charms="name,gift\nDud,0\nBoon,3\n",
    )
    party = ["Dolt: power=1, health=30", "Sage: power=0, charms=Dud; Boon", "Ace: power=2"]
    fight = quintain.fight(casters, party, "health=80, power=6", play_a="strong", **QUICK)
    sage = fight.fighters[1].choices
    assert (max(sage["charm"], key=sage["charm"].get), max(sage["friend"], key=sage["friend"].get)) == ("Boon", "Ace")
    assert fight.score > 0.5 > fight.learning.usual_score + 0.4


def test_over_a_day_it_saves_what_a_later_fight_needs():
    bombs = game(
        """
        def one_attack(me, foe):
            if me.bombs and choose(me, "throw", ["yes", "no"]) == "yes":
                me.bombs -= 1
                hurt(foe, 50)
            else:
                hurt(foe, me.power * (roll("d6", "to hit") > 1))
        """,
        POWER + '[fields.bombs]\ntype = "pool"\ndefault = 0\n[choices.throw]\noptions = ["yes", "no"]',
    )
    day = quintain.day(bombs, "bombs=1", ["health=2, power=1", "health=50, power=3"], play_a="strong", **QUICK)
    assert day.learning.usual_score == 0
    assert day.survives.chance > 0.95
    assert day.steps[0].left[0].pools["bombs"] > 0.99


def test_a_seed_repeats_on_any_cores_and_what_is_learnt_is_kept(swings, monkeypatch, tmp_path):
    monkeypatch.setattr("quintain.solvers.learning.run._TWO_RUNS", 1)

    def fight(jobs, cache, seed=3):
        monkeypatch.setenv("QUINTAIN_CACHE", str(tmp_path / cache))
        return quintain.fight(swings, "2x power=2", "3x power=1", play="strong", jobs=jobs, seed=seed, **QUICK)

    first = fight(1, "one")
    assert fight(2, "two") == first != fight(1, "one", seed=4)
    learn = Learner.learn
    monkeypatch.setattr(
        Learner, "learn", lambda self, fights, *_: pytest.fail("relearnt") if fights else learn(self, 0)
    )
    assert fight(1, "one") == first


@pytest.mark.parametrize("side", "ab")
def test_it_never_reports_less_than_usual_play(side, monkeypatch):
    good = game(
        """
        def one_attack(me, foe):
            hurt(foe, roll("d6", "damage") - (choose(me, "swing", ["hard", "soft"]) == "soft"))
        """,
        '[choices.swing]\noptions = ["hard", "soft"]',
    )
    learn = strong_play.learn

    def learn_badly(scenario, sampling):
        learner, play, fights = learn(scenario, sampling)
        return learner, play._replace(weights=learner.learn(0).weights * 99, playing=learner.sides), fights

    monkeypatch.setattr(strong_play, "learn", learn_badly)
    kept = []
    for seed in range(6):
        fight = quintain.fight(good, "", "", **{f"play_{side}": "strong"}, effort=1, fights=500, seed=seed)
        usual = quintain.fight(good, "", "", fights=500, seed=seed)
        assert getattr(fight, side).chance >= getattr(usual, side).chance
        kept += [fight] * (fight.learning.kept_usual == (side,))
    assert f"Side {side.upper()} found nothing better" in said(fight_document(kept[0]))


def test_with_no_choice_there_is_nothing_to_learn():
    plain = game('def one_attack(me, foe):\n    hurt(foe, roll("d6", "damage"))')
    fight = quintain.fight(plain, "", "", play="strong", fights=500)
    assert (fight.learning.fights, fight.score) == (0, quintain.fight(plain, "", "", fights=500).score)
    assert "nothing to learn" in said(fight_document(fight))


def strongly(pack, positions, distance=1):
    one = make_fighter(pack, "")
    matchup = Matchup.duel(one, one, FightOptions(distance, "a"), "both")
    return MatchupRunner().strong([matchup], StrongEffort(positions, 300_000, 4000), "")[0]


def test_the_runner_solves_what_fits_and_learns_the_rest(swings):
    solved, learnt = strongly(swings, 10_000), strongly(swings, 2)
    assert (solved.fights, solved.margin, learnt.fights) == (0, 0, 4000)
    assert solved.score == pytest.approx(quintain.duel(swings, "", "", first="a", best="both").score)
    assert learnt.score == pytest.approx(solved.score, abs=learnt.margin + 0.01)
    again = quintain.fight(swings, "", "", first="a", play="strong", effort=learnt.learnt_from, fights=4000)
    assert again.score == learnt.score


@pytest.mark.parametrize("positions", [10_000, 2])
def test_a_stand_off_is_played_again_with_the_usual_moves(waiting, positions):
    assert quintain.duel(waiting, "", "", distance=2, first="a", best="both").draw == 1
    result = strongly(waiting, positions, distance=2)
    assert (list(result.held), result.draws) == (["step"], 0)
    assert result.score == pytest.approx(1 / 7, abs=0.02)


def test_a_fight_says_that_it_ended_a_stand_off(waiting):
    fight = quintain.fight(waiting, "", "", distance=2, first="a", play="strong", effort=20_000, fights=500)
    assert "so it makes the usual choice of step" in said(fight_document(fight))


@pytest.mark.parametrize("best", [None, "a", "both"])
def test_a_duel_that_is_too_large_can_be_sampled(swings, best, monkeypatch):
    monkeypatch.setitem(strong_play._WORK, "normal", 200_000)
    exact = quintain.duel(swings, "", "", best=best, or_sample=True)
    with pytest.raises(TooManyPositionsError, match="--or-sample"):
        quintain.duel(swings, "", "", best=best, max_positions=1)
    sampled = quintain.duel(swings, "", "", best=best, max_positions=1, or_sample=True)
    assert exact.sampled is None and bool(sampled.sampled.learning) == bool(best)
    assert sampled.sampled.low - 0.005 < exact.score < sampled.sampled.high + 0.005
    assert sampled.mean_rounds == pytest.approx(exact.mean_rounds, abs=0.1)
    assert sum(sampled.ends) == pytest.approx(1)
    text = said(duel_document(sampled))
    assert "too large to solve. Sampled" in text and "Exact" not in text


def test_advice_for_a_party_gives_pins_that_score_as_it_says(swings, monkeypatch):
    monkeypatch.setitem(strong_play._WORK, "quick", 400_000)
    advice = quintain.advise(swings, "2x Ann:", "Bo: | 2x Cy: health=5, power=1", effort="quick")
    (member,) = advice.members
    pins = ", ".join(rule.pin for rule in member.rules_of_thumb)
    assert "swing=wild" in pins and advice.rules_score > advice.usual_score + 0.1
    fight = quintain.fight(swings, f"2x Ann: {pins}", ["Bo:", "2x Cy: health=5, power=1"], first="a")
    assert fight.score == pytest.approx(advice.rules_score, abs=0.012)
    assert pins in said(advice_document(advice))
    assert "None was found" in said(advice_document(replace(advice, members=())))


def test_a_name_with_a_bar_is_still_one_fighter(swings):
    assert quintain.advise(swings, "Ann | Bo: power=3", "", effort="quick").me == "Ann | Bo: power=3"


@pytest.mark.parametrize(("option", "told"), [({"effort": "0"}, "fights to learn"), ({"play_b": "best"}, "strong")])
def test_a_bad_option_is_named(swings, option, told):
    with pytest.raises(QuintainError, match=told):
        quintain.fight(swings, "", "", play="strong", **option)


def test_the_command_sets_each_side_apart(capsys):
    words = ["-a", "Mace", "-b", "Mace", "--play", "strong", "--play-b", "usual", "--effort", "500", "--fights", "200"]
    fight = json.loads(run(capsys, "fight", "delvers-deep", *words, "--format", "json").out)
    assert (fight["play_a"], fight["play_b"], fight["learning"]["fights"]) == ("strong", "usual", 500)


@pytest.mark.parametrize(("health", "rounds"), [(2, 100), (12, 100), (60, 100), (12, 6), (12, 14), (2, 3)])
def test_a_solved_duel_leaves_out_its_draws_and_length_only_if_neither_would_be_told(swings, health, rounds):
    one = make_fighter(swings, f"health={health}")
    matchup = Matchup.duel(one, one, FightOptions(1, "a", rounds=rounds), "both")
    (result,) = MatchupRunner().strong([matchup], StrongEffort(100_000, 1, 1), "")
    exact = quintain.duel(swings, one.text, one.text, first="a", best="both", rounds=rounds)
    assert result.score == pytest.approx(exact.score, abs=1e-9)
    if exact.draw >= LEAST_TOLD or exact.mean_rounds >= DRAGS:
        assert (result.draws, result.rounds) == pytest.approx((exact.draw, exact.mean_rounds))
    assert (result.rounds == 0) >= (health == 2 and rounds == 100)
