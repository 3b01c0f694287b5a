"""Loadouts in a study, and gear that is a must."""

import re
from dataclasses import replace
from statistics import fmean
from types import SimpleNamespace

from planting import check_evidence, finding
from studies import TURN, scrap
from uneven_games import HEAD, LOOKED_UP, MIDDLE, SHIELDS, STURDY, hurting, study

import quintain
from quintain.lab.balance.survey import survey_game
from quintain.lab.lineup import line_up
from quintain.lab.matchups import MatchupRunner
from quintain.packs.game import load_game
from quintain.report.study.situations import situations_chart


def test_gear_that_the_rules_look_up_gets_an_edit_and_a_diff_of_it_is_fought_with_it(tmp_path):
    game = SHIELDS["game"] + 'loadouts = ["", "shield"]' + LOOKED_UP
    rules = SHIELDS["rules"].replace("2 * foe.shield", 'foe.shield * ways["shield"].bonus')
    ways = {"ways.csv": "name,bonus\nshield,2\nkeen,0\nplain,0\nblunt,0\n"}
    result = study(tmp_path, "Maul,1d4,1,5,2,\n", game=game, rules=rules, files=ways)
    must = finding(result, "must-have", "Axe")
    assert must.edit == "ways.shield.bonus=1" and result.findings[result.first[0]] == must
    assert {f"{name} in the first duel, with nothing" for name in must.about} < {one.what for one in must.evidence}
    assert "shield is a must for the weapons that can use it" in result.verdict
    changes = quintain.diff(tmp_path / "scrap", set=must.edit, play="usual", jobs=1)
    assert changes.duels[0].fighter == "shield" and changes.duels[0].scores


def test_a_close_second_loadout_is_tried_against_the_mob(tmp_path):
    game = STURDY.replace("[fields]", '[fields]\nkeen = { type = "yes/no" }\nwide = { type = "yes/no" }')
    rules = hurting("me.keen + (die == 6) * me.keen + me.wide + -damage * foe.wide * (sum(1 for one in foes(foe)) > 1)")
    situations = study(tmp_path, game=game + 'loadouts = ["", "keen", "wide"]', rules=rules).situations
    assert (situations["near"].loadouts["Axe"], situations["mob"].loadouts["Axe"]) == ("keen", "wide")


def test_the_verdict_names_the_gear_that_makes_an_entrant_too_strong(tmp_path):
    rules = SHIELDS["rules"].replace('me.weapon.effort > 1), "It', 'me.weapon.reach == 1), "It')
    result = study(tmp_path, "Rod,1d6+1,2,5,1,\n", game=SHIELDS["game"], rules=rules)
    assert "Rod is too strong with shield" in result.verdict


def test_gear_that_is_the_value_of_a_field_gets_an_edit_of_its_row(tmp_path, capsys):
    game = re.sub(r"(?m)^(weapon = .*)$", r'\1\nspare = { type = "row", table = "weapons", default = "Mace" }', STURDY)
    more = "Knife,1d6+1,3,5,1,\n"
    result = study(tmp_path, more, "", (), game + 'loadouts = ["", "spare=Knife"]', hurting("me.spare.reach"))
    must = finding(result, "must-have", "Axe")
    assert must.text.endswith("so another spare may do as well.")
    assert must.edit == "weapons.Knife.reach=2" and must.remedy.endswith(
        "Knife as a weapon too, which was not measured."
    )
    check_evidence(result, capsys, most=2)


def test_the_picture_tells_of_the_loadout_that_was_kept(tmp_path):
    game = load_game(
        scrap(
            tmp_path, game=SHIELDS["game"], rules=SHIELDS["rules"] + TURN, weapons=HEAD + MIDDLE + "Maul,1d8,1,5,2,\n"
        )
    )
    survey = survey_game(game, line_up(game), MatchupRunner(), "strong", "quick")
    own = survey.showings["Axe"] | {"near": survey.showings["Axe"]["near"]._replace(loadout="buckler")}
    chart = situations_chart(replace(survey, showings=survey.showings | {"Axe": own}))
    assert "Axe also has buckler," in chart.caption and "Mace + shield" in {point.x for point in chart.points}


def test_an_edit_to_a_must_says_what_then_takes_its_place(tmp_path):
    game = SHIELDS["game"].replace("[fields]", '[fields]\nbuckler = { type = "yes/no" }')
    game += 'loadouts = ["", "shield", "buckler"]' + LOOKED_UP
    rules = SHIELDS["rules"].replace(
        "2 * foe.shield", 'foe.shield * ways["shield"].bonus - foe.buckler * (1 + (die > 4))'
    )
    ways = {"ways.csv": "name,bonus\nshield,2\nkeen,0\nplain,0\nblunt,0\n"}
    must = finding(study(tmp_path, "Maul,1d4,1,5,2,\n", game=game, rules=rules, files=ways), "must-have", "Axe")
    assert re.search(r"% without \(\d+% with buckler\), and does better", must.text)
    assert re.search(r"It then does better with buckler, at \d+%\.$", must.remedy)


def test_gear_that_only_lets_its_users_keep_up_is_no_fault(tmp_path, capsys):
    result = study(tmp_path, "Maul,1d8,1,5,2,\n", **SHIELDS)
    must = finding(result, "must-have", "Axe")
    assert "weapons are balanced" in result.verdict and not result.first and "no edit is suggested" in must.remedy
    figures = {one.what: one.value for one in must.evidence}
    with_it, without = (
        fmean(figures[f"{name} in the first duel, with {gear}"] for name in must.about)
        for gear in ("shield", "nothing")
    )
    rest = figures["Maul in the first duel, with nothing"]
    assert must.text.endswith(f"average {with_it:.0%} with it and {without:.0%} without, and Maul scores {rest:.0%}.")
    check_evidence(SimpleNamespace(findings=[must]), capsys)


def test_a_must_names_the_foe_whose_trait_answers_it(tmp_path):
    game = SHIELDS["game"].replace("[fields]", '[fields]\nbuckler = { type = "yes/no" }')
    game += 'loadouts = ["", "shield", "buckler"]'
    rules = SHIELDS["rules"].replace("2 * foe.shield", "2 * foe.shield * (me.weapon.BRUTAL < 3) - foe.buckler")
    more = "Bodkin,1d4,1,5,1,BRUTAL 3\n" + "".join(f"Club {at},1d6+1,{at},5,1,\n" for at in range(2, 8))
    result = study(tmp_path, more, 'hide = ["mob"]\nduels.yardsticks = ["Axe"]', game=game, rules=rules)
    said = re.search(
        r"Its next best does better against Bodkin \((\d+)% to (\d+)%\)\.", finding(result, "must-have", "Axe").text
    )
    assert int(said[1]) > int(said[2])


def keen_or_wide(tmp_path, who):
    """Keen is the better in a duel, and wide against a mob for those of which `who` is true."""
    game = STURDY.replace("[fields]", '[fields]\nkeen = { type = "yes/no" }\nwide = { default = 0 }')
    rules = hurting(f"2 * me.keen + me.wide + -damage * foe.wide * ({who}) * (sum(1 for one in foes(foe)) > 1)")
    rules = rules.replace("2 * me.keen", "(1 + (die >= 4)) * me.keen")
    return study(tmp_path, "Bar,1d6+1,1,6,1,\n", game=game + 'loadouts = ["", "keen", "wide=1"]', rules=rules)


def test_a_must_says_who_does_without_it_in_a_crowd_and_that_a_larger_rival_was_not_tried(tmp_path, capsys):
    result = keen_or_wide(tmp_path, "foe.weapon.price == 6")
    must = finding(result, "must-have", "Axe")
    assert result.situations["mob"].loadouts["Bar"] == "wide=1" and "Against a mob, Bar did best without" in must.text
    assert must.text.endswith("another value of `wide` may do as well.")
    check_evidence(result, capsys, most=1)


def test_gear_that_most_do_better_without_in_a_crowd_is_no_must(tmp_path):
    result = keen_or_wide(tmp_path, "True")
    assert set(result.situations["near"].loadouts.values()) == {"keen"} and not finding(result, "must-have", "Axe")
