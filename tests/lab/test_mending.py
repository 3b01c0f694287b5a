"""The causes of findings, and the edits that are suggested for them."""

import re

import pytest
from planting import check_evidence, finding
from studies import TURN, scrap
from uneven_games import BODIES, HEAD, LOOKED_UP, MIDDLE, SHIELDS, STURDY, TWIG, hurting, study

from quintain.lab.balance.mending import find_causes, mend
from quintain.lab.balance.parts import Change, back_to_usual, is_modest, parts_of, stepped
from quintain.lab.balance.run import judge_balance
from quintain.lab.balance.survey import survey_game
from quintain.lab.balance.trials import SURVEY_EFFORTS, TrialRunner
from quintain.lab.lineup import line_up
from quintain.lab.matchups import MatchupRunner
from quintain.packs.game import load_game
from quintain.report.study.remedies import remedy_text


def test_a_cause_that_is_a_rule_of_ours_is_said_to_be(tmp_path):
    game = STURDY.replace('damage = { type = "dice" }', 'damage = { type = "dice", source = "ours" }')
    assert (
        "`damage` is our choice, and not the author's"
        in finding(study(tmp_path, TWIG, game=game), "trap", "Twig").remedy
    )


def test_the_row_that_the_rules_look_up_for_an_entrant_can_be_its_cause(tmp_path):
    entrants = ", ".join(f'{name} = "Axe, way={name}"' for name in ("Keen", "Plain", "Blunt"))
    field = '[fields]\nway = { type = "word", options = ["plain", "keen", "blunt"] }'
    game = STURDY.replace("[fields]", field) + f"only_named = true\nentrants = {{ {entrants} }}" + LOOKED_UP
    ways = {"ways.csv": "name,bonus\nshield,0\nkeen,5\nplain,1\nblunt,1\n"}
    result = study(tmp_path, game=game, rules=hurting("ways[me.way].bonus"), files=ways)
    strong = finding(result, "too-strong", "Keen")
    assert strong.cause in ("bonus", "way") and "bonus (5)" in strong.remedy


def test_an_edit_tells_of_the_findings_that_it_brings_about(tmp_path):
    game = load_game(scrap(tmp_path, game=STURDY, duels=True, weapons=HEAD + MIDDLE + "Doom,3d8,1,5,1,\n"))
    (outlier,) = judge_balance(survey := survey_game(game, line_up(game), MatchupRunner(), "strong", "quick")).outliers
    assert not outlier.side_effects
    spoilt = outlier._replace(side_effects=[("trap", "Doom"), ("trap", "Axe"), ("trap", "Pick")])
    remedy = remedy_text(survey, spoilt, "too strong")
    assert "goes too far" in remedy and remedy.endswith("and makes it a trap. But Axe and Pick are then traps.")


@pytest.mark.parametrize(("to", "is_cause", "expected"), [("d8", True, True), ("d4", True, False), ("d4", False, True)])
def test_an_edit_goes_no_further_than_the_usual(to, is_cause, expected):
    game = load_game("laurels-and-loot")
    runner = TrialRunner(game, line_up(game), MatchupRunner(), SURVEY_EFFORTS["quick"])
    cause = next(one for one in back_to_usual(runner, "Greatsword") if one.part.name == "die")
    change = cause._replace(to=game.find_row("sizes", to))
    assert is_modest(runner, "Greatsword", change, cause if is_cause else None) == expected
    reach = parts_of(runner, "Greatsword")["range"]
    assert not is_modest(runner, "Greatsword", Change(reach, 500), None)


def test_what_half_of_the_others_share_is_no_cause():
    game = load_game("untitled-rpg")
    runner = TrialRunner(game, line_up(game), MatchupRunner(), SURVEY_EFFORTS["quick"])
    causes = {name: {one.part.name for one in back_to_usual(runner, name)} for name in ("Single", "Ranged")}
    assert "keeps_shield" in causes["Single"] - causes["Ranged"]


def test_a_cause_that_frees_a_hand_says_what_it_then_holds(tmp_path):
    rules = SHIELDS["rules"].replace("2 if", "1 if")
    trap = finding(study(tmp_path, "Maul,1d6+1,1,5,2,\n", game=SHIELDS["game"], rules=rules), "trap", "Maul")
    assert "with effort 1, which lets it have shield, it scores" in trap.remedy


def test_the_cause_of_what_is_hopeless_in_the_first_duel_is_sought_in_another(tmp_path, capsys):
    rules = hurting("-99 * (me.weapon.effort - 1) * (me.skill == 0)")
    result = study(tmp_path, "Twig,1d4,1,5,2,\n", game=BODIES, rules=rules, effort="normal", text='hide = ["party"]')
    trap = finding(result, "trap", "Twig")
    assert re.search(r"its damage \(1d4\): with damage \S+, like others, it scores \d+% on the keen body", trap.remedy)
    check_evidence(result, capsys, most=20)


@pytest.mark.parametrize(("level", "expected"), [(2, False), (6, True), (8, True), (12, False)])
def test_an_entrants_own_number_is_kept_near_the_others_own(level, expected):
    game = load_game("untitled-rpg")
    runner = TrialRunner(game, line_up(game), MatchupRunner(), SURVEY_EFFORTS["quick"])
    assert is_modest(runner, "Thrown", Change(parts_of(runner, "Thrown")["thrown_form"], level), None) == expected


def test_of_edits_that_only_help_one_to_a_cause_is_offered(tmp_path):
    rules = hurting("me.weapon.reach - 1")
    more = "Doom,3d8,1,5,1,\nRod,1d2,3,5,1,\n"
    game = load_game(scrap(tmp_path, game=STURDY, rules=rules + TURN, weapons=HEAD + MIDDLE + more + TWIG))
    survey = survey_game(game, line_up(game), MatchupRunner(), "strong", "quick")
    causes = find_causes(survey, "Twig")
    weaker = [one._replace(change=stepped(one.change.part, 1)) for one in causes]
    assert mend(survey, "Twig", weaker, lambda _: True).edit.change.part.name == "damage"


def test_where_every_part_is_ordinary_the_cause_is_what_a_middling_entrant_has(tmp_path):
    weapons = "Club,1d6+1,1,5,1,\nRod,1d2,4,5,1,\nPole,1d2,4,5,1,\nCane,1d6+1,1,5,1,\nTwig,1d2,1,5,1,\n"
    game = load_game(scrap(tmp_path, game=STURDY, rules=hurting("me.weapon.reach - 1") + TURN, weapons=HEAD + weapons))
    survey = survey_game(game, line_up(game), MatchupRunner(), "strong", "quick")
    assert not [*back_to_usual(survey.trials, "Twig")]
    (outlier,) = judge_balance(survey).outliers
    said = remedy_text(survey, outlier, "a trap")
    assert (
        outlier.mending.removes
        and re.search(r"with (reach 4|damage 1d6\+1), like [A-Z]", said)
        and "like others" not in said
    )


@pytest.mark.parametrize(("price", "way"), [(2, -1), (9, 1)])
def test_an_edit_parts_twins_the_way_that_their_prices_point(price, way, tmp_path):
    result = study(tmp_path, f"Copy,1d6+1,2,{price},1,\n", 'hide = ["mob"]\nduels.yardsticks = ["Axe"]')
    now, was = re.search(r"Copy scores (\d+)% .* and not (\d+)%", finding(result, "twins", "Copy").remedy).groups()
    assert way * (int(now) - int(was)) > 0
