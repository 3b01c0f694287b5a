"""What a finding must survive outside the situations, and the rows that can be its cause."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from planting import check_evidence, finding
from studies import RULES, TURN, scrap
from support import write_pack
from uneven_games import HEAD, MIDDLE, SHIELDS, SHOOTING, STURDY, TWIG, kinds, study

import quintain
from quintain.lab.balance.challenges import Challenge, _best_sidearm
from quintain.lab.balance.mending import find_causes, mend
from quintain.lab.balance.pace import slow_fights
from quintain.lab.balance.parts import Change, back_to_usual, is_modest, parts_of, stepped
from quintain.lab.balance.refuges import _beside_the_middle, _owed_to_a_sidearm
from quintain.lab.balance.run import judge_balance
from quintain.lab.balance.standing import niches
from quintain.lab.balance.survey import survey_game
from quintain.lab.balance.trials import SURVEY_EFFORTS, Situation, Trial, TrialRunner
from quintain.lab.lineup import line_up
from quintain.lab.matchups import MatchupRunner
from quintain.packs.game import load_game
from quintain.report.study.balance import _slow
from quintain.report.study.remedies import remedy_text
from quintain.report.study.situations import refuge_phrase, situations_chart

BODIES = STURDY.replace("far = 3", "far = 7") + 'bodies = { usual = "", keen = "skill=1" }\n'
LOOKED_UP = """
[tables.ways]
lookup = { options = ["shield", "keen", "plain", "blunt"] }
columns.bonus = { min = 0 }
"""


def survey_of_few(tmp_path, *names):
    entrants = "\n".join(f'entrants."{name}" = "{name}"' for name in names)
    toml = f'format = 2\nextends = "d20-srd"\n[compare]\nonly_named = true\nloadouts = [""]\n{entrants}'
    loaded = load_game(write_pack(tmp_path / "few", {"game.toml": toml, "study.toml": 'hide = ["mob"]'}))
    return survey_game(loaded, line_up(loaded), MatchupRunner(), "strong", "quick")


def hurting(more):
    return RULES.replace("hurt(foe, damage", f"hurt(foe, damage + {more}").replace("me.weapon.effort > 1", "False")


@pytest.mark.parametrize(
    ("when", "where"),
    [
        ("me.skill * (foe.guard > 3)", "against a foe with guard=4, on the keen body, it"),
        ("me.skill * (distance(me, foe) > 1)", "no trap: on the keen body, from distance 7, it"),
        ("(foe.weapon.reach == 2 or foe.weapon.BRUTAL == 2)", "no trap: against Pick"),
    ],
)
def test_a_trap_is_challenged_in_two_situations_at_once_and_by_other_foes(tmp_path, when, where, capsys):
    rules = hurting(f"99 * (me.weapon.effort - 1) * {when}")
    text = 'hide = ["mob", "party"]\nduels.yardsticks = ["Axe", "Mace"]'
    more = "Twig,1d2,7,5,2,\nLance,1d6+1,2,5,1,\n"
    result = study(tmp_path, more, text, (), BODIES, rules, SHOOTING, effort="normal")
    assert "trap" not in kinds(result) and where in finding(result, "niche", "Twig").text
    check_evidence(result, capsys, most=2)


def test_a_trap_says_how_many_challenges_it_failed(tmp_path):
    trap = finding(study(tmp_path, TWIG), "trap", "Twig")
    assert "In 1 further challenge it finds no niche." in trap.text and "our choice" not in trap.remedy
    assert "Twig against a foe with guard=5" in [one.what for one in trap.evidence]


def test_a_trap_is_challenged_beside_allies_against_a_horde(tmp_path, capsys):
    rules = hurting(
        "-damage * (foe.weapon.effort - 1) * (any(True for one in allies(foe)) and sum(1 for one in foes(foe)) > 3)"
    )
    result = study(tmp_path, "Twig,1d4,1,5,2,\n", rules=rules, effort="normal")
    assert re.search(r"no trap: in a party against \d+ weak foes, it", finding(result, "niche", "Twig").text)
    check_evidence(result, capsys, most=1)


def test_what_is_level_with_a_middling_weapon_in_a_challenge_is_no_trap(tmp_path):
    rules = hurting("-2 * me.skill * (me.weapon.effort - 1)")
    result = study(
        tmp_path, "Fork,1d6+1,1,5,2,\nSpare,1d6+1,1,5,1,\n", game=STURDY + 'trained = "skill=1"', rules=rules
    )
    assert (
        "trap" not in kinds(result) and "no trap: where nobody has “skill=1”" in finding(result, "niche", "Fork").text
    )


def test_a_cause_that_is_a_rule_of_ours_is_said_to_be(tmp_path):
    game = STURDY.replace('damage = { type = "dice" }', 'damage = { type = "dice", source = "ours" }')
    assert (
        "`damage` is our choice, and not the author's"
        in finding(study(tmp_path, TWIG, game=game), "trap", "Twig").remedy
    )


@pytest.mark.parametrize(
    ("field", "bonus", "where"),
    [
        ('vim = { type = "pool", default = 3, min = 0 }', "(me.vim == 1) * (me.weapon.edge == 'keen')", "with vim=1"),
        ('fears = { type = "word", options = ["none", "keen"] }', "(foe.fears == me.weapon.edge)", "fears=keen"),
    ],
)
def test_twins_that_part_in_a_challenge_have_a_niche(tmp_path, field, bonus, where, capsys):
    game = STURDY.replace("[fields]", f"[fields]\n{field}").replace(
        "effort = { default",
        'edge = { type = "word", options = ["dull", "keen"], default = "dull" }\neffort = { default',
    )
    more, sets = "Copy,1d6+1,1,5,1,\nSpare,1d6+1,1,5,1,\n", "weapons.Copy.edge=keen"
    result = study(tmp_path, more, "", sets, game, hurting(f"3 * {bonus}"))
    niche = finding(result, "niche", "Copy")
    assert f"{where}, Copy scores" in niche.text and finding(result, "twins", "Spare").about == ("Axe", "Spare")
    check_evidence(result, capsys, most=2)


def test_gear_that_the_rules_look_up_gets_an_edit_and_a_diff_of_it_is_fought_with_it(tmp_path):
    game = SHIELDS["game"] + 'loadouts = ["", "shield"]' + LOOKED_UP
    rules = SHIELDS["rules"].replace("2 * foe.shield", 'foe.shield * ways["shield"].bonus')
    ways = {"ways.csv": "name,bonus\nshield,2\nkeen,0\nplain,0\nblunt,0\n"}
    result = study(tmp_path, "Maul,1d8,1,5,2,\n", game=game, rules=rules, files=ways)
    must = finding(result, "must-have", "Axe")
    assert must.edit == "ways.shield.bonus=1" and result.findings[result.first[0]] == must
    assert {f"{name} in the first duel, with nothing" for name in must.about} < {one.what for one in must.evidence}
    assert "shield is a must for the weapons that can use it" in result.verdict
    changes = quintain.diff(tmp_path / "scrap", set=must.edit, play="usual", jobs=1)
    assert changes.duels[0].fighter == "shield" and changes.duels[0].scores


def test_the_row_that_the_rules_look_up_for_an_entrant_can_be_its_cause(tmp_path):
    entrants = ", ".join(f'{name} = "Axe, way={name}"' for name in ("Keen", "Plain", "Blunt"))
    field = '[fields]\nway = { type = "word", options = ["plain", "keen", "blunt"] }'
    game = STURDY.replace("[fields]", field) + f"only_named = true\nentrants = {{ {entrants} }}" + LOOKED_UP
    ways = {"ways.csv": "name,bonus\nshield,0\nkeen,5\nplain,1\nblunt,1\n"}
    result = study(tmp_path, game=game, rules=hurting("ways[me.way].bonus"), files=ways)
    strong = finding(result, "too-strong", "Keen")
    assert strong.cause in ("bonus", "way") and "bonus (5)" in strong.remedy


def test_what_is_far_ahead_is_told_though_there_is_a_trap_too(tmp_path):
    game = STURDY.replace("far = 3", "far = 12")
    result = study(tmp_path, TWIG + "Doom,2d8,1,5,1,\nBow,1d6+1,12,5,1,\nBane,2d8-1,1,5,1,\n", game=game, turn=SHOOTING)
    assert finding(result, "trap", "Twig") and finding(result, "far-ahead", "Doom")
    assert re.search(r"Twig is a trap; Doom is \d+ points ahead\.$", result.verdict)


def test_in_the_usual_party_only_the_entrant_learns():
    game = load_game("delvers-deep")
    runner = TrialRunner(game, line_up(game), MatchupRunner(), SURVEY_EFFORTS["quick"])
    party = Situation("party", "party", "usual", (("Mace",),), 6, allies=("Spear, focus=weakest",))
    (((entrant, ally), *_), _), *_ = runner.matchups(Trial("Saber", party, ""))
    assert not entrant.pins and ally.pins.keys() == game.spec.choices.keys() and "focus=weakest" in ally.pin_texts


def test_what_is_furthest_behind_but_has_a_refuge_is_no_trap_for_that_reason(tmp_path):
    rules = hurting("9 * (me.weapon.effort - 1) * (foe.guard == 6)")
    result = study(tmp_path, "Twig,1d2,1,5,2,\n", game=STURDY.replace("[2, 5]", "[2, 6]"), rules=rules)
    assert finding(result, "far-behind", "Twig").text.endswith("since it holds its own against a foe with guard=6.")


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


def test_a_trap_is_not_judged_by_one_middling_weapon_that_a_challenge_happens_to_suit(tmp_path):
    bonus = "(foe.guard == 5) * (3 * (me.weapon.effort - 1) + 2 * (me.weapon.price == 6))"
    result = study(tmp_path, "Twig,1d4,1,5,2,\nFlail,1d6+1,2,5,1,\n", "", "weapons.Axe.price=6", rules=hurting(bonus))
    assert "trap" not in kinds(result) and "Axe" not in finding(result, "niche", "Twig").text
    assert list(result.situations["near"].scores)[2] == "Axe"


def test_a_close_second_loadout_is_tried_against_the_mob(tmp_path):
    game = STURDY.replace("[fields]", '[fields]\nkeen = { type = "yes/no" }\nwide = { type = "yes/no" }')
    rules = hurting("me.keen + (die == 6) * me.keen + me.wide + -damage * foe.wide * (sum(1 for one in foes(foe)) > 1)")
    situations = study(tmp_path, game=game + 'loadouts = ["", "keen", "wide"]', rules=rules).situations
    assert (situations["near"].loadouts["Axe"], situations["mob"].loadouts["Axe"]) == ("keen", "wide")


@pytest.mark.parametrize(
    ("game", "shooter", "other"), [("delvers-deep", "Crossbow", "Mace"), ("d20-srd", "Sling", "Club")]
)
def test_whatever_shoots_tries_a_sidearm_from_afar(game, shooter, other, tmp_path):
    entrants = "\n".join(f'entrants.{name} = "{name}"' for name in (shooter, other, "Spear"))
    toml = f'format = 2\nextends = "{game}"\n[compare]\nonly_named = true\n{entrants}'
    loaded = load_game(write_pack(tmp_path / "few", {"game.toml": toml, "study.toml": 'hide = ["mob"]'}))
    survey = survey_game(loaded, line_up(loaded), MatchupRunner(), "strong", "quick")
    loadouts = {(name, at): one.loadout for name, own in survey.showings.items() for at, one in own.items()}
    assert [key for key, loadout in loadouts.items() if "carry=" in loadout] == [(shooter, "far")]
    sidearm = _best_sidearm(survey, shooter)
    assert sidearm == (shooter, max((other, "Spear"), key=lambda name: survey.by_loadout[name][""].score))
    assert not _best_sidearm(survey, other)


def test_the_verdict_names_the_gear_that_makes_an_entrant_too_strong(tmp_path):
    rules = SHIELDS["rules"].replace('me.weapon.effort > 1), "It', 'me.weapon.reach == 1), "It')
    result = study(tmp_path, "Rod,1d6+1,2,5,1,\n", game=SHIELDS["game"], rules=rules)
    assert "Rod is too strong with shield" in result.verdict


def test_a_choice_that_counts_on_another_body_is_a_real_one(tmp_path):
    rules = RULES.replace("me.weapon.effort > 1", "True").replace(' - (swing == "wild")', "")
    result = study(tmp_path, game=BODIES, rules=rules.replace("2 if", "3 * me.skill if"))
    assert not kinds(result) & {"always-taken", "dead-option"}
    assert "always-taken" in kinds(study(tmp_path, rules=rules.replace("2 if", "3 * me.skill if")))


def test_a_rival_is_named_with_its_gear(tmp_path):
    result = study(tmp_path, "Twig,1d4,1,5,2,\n", game=SHIELDS["game"], rules=SHIELDS["rules"].replace("2 if", "1 if"))
    assert ", with shield, beats it in each and, apart from that gear, is" in finding(result, "trap", "Twig").text


def test_what_half_of_the_others_share_is_no_cause():
    game = load_game("untitled-rpg")
    runner = TrialRunner(game, line_up(game), MatchupRunner(), SURVEY_EFFORTS["quick"])
    causes = {name: {one.part.name for one in back_to_usual(runner, name)} for name in ("Single", "Ranged")}
    assert "keeps_shield" in causes["Single"] - causes["Ranged"]


def test_a_trap_names_the_weaknesses_that_it_was_not_tried_against(tmp_path):
    words = '{ type = "word", options = ["dull", "keen"], default = "dull" }'
    game = STURDY.replace("[fields]", f"[fields]\nfears = {words}").replace(
        "effort = { d", f"edge = {words}\neffort = {{ d"
    )
    shared, own = (
        finding(study(tmp_path, TWIG, "", one, game), "trap", "Twig") for one in ((), "weapons.Twig.edge=keen")
    )
    assert own.text.endswith("a foe with fears set to keen.") and "fears" not in shared.text


def test_a_cause_that_frees_a_hand_says_what_it_then_holds(tmp_path):
    rules = SHIELDS["rules"].replace("2 if", "1 if")
    trap = finding(study(tmp_path, "Maul,1d6+1,1,5,2,\n", game=SHIELDS["game"], rules=rules), "trap", "Maul")
    assert "with effort 1, which lets it have shield, it scores" in trap.remedy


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


def test_a_slim_niche_is_called_so_and_does_not_end_the_search(tmp_path):
    slim = "(me.weapon.effort - 1) * (foe.guard == 6) * 2"
    game, more = STURDY.replace("[2, 5]", "[2, 6]").replace("far = 3", "far = 7"), "Twig,1d2,28,5,2,\n"
    game = game.replace("reach = { default = 1 }", 'reach = { default = 1, unit = "steps" }')
    only = finding(study(tmp_path, "Twig,1d2,1,5,2,\n", game=game, rules=hurting(f"3 * {slim}")), "niche", "Twig")
    assert "guard=6" in only.text and only.text.endswith("a slim niche, since both mostly lose there.")
    rules = hurting(f"3 * {slim} + 99 * (me.weapon.effort - 1) * (distance(me, foe) > 7)")
    better = finding(study(tmp_path, more, game=game, rules=rules, turn=SHOOTING), "niche", "Twig")
    assert "no trap: from distance" in better.text and "slim" not in better.text


@pytest.mark.parametrize(("shooter", "is_refuge"), [("Blowgun", False), ("Heavy Crossbow", True)])
def test_a_refuge_that_is_all_the_sidearms_is_none(shooter, is_refuge, tmp_path):
    survey = survey_of_few(tmp_path, shooter, "Club", "Greatsword")
    entry = (
        shooter,
        Challenge(replace(survey.first_duel, distance=40), survey.first_duel, sidearm=(shooter, "Greatsword")),
    )
    results = _beside_the_middle(survey, [entry], 1)
    assert results[entry].is_refuge and results[entry].showing.sidearm == "Greatsword"
    result = (results | _owed_to_a_sidearm(survey, results))[entry]
    assert result.is_refuge == is_refuge
    held = result.showing._replace(
        bouts=[one._replace(result=one.result._replace(held=["action"])) for one in result.showing.bouts]
    )
    assert not _owed_to_a_sidearm(survey, {entry: results[entry]._replace(showing=held)})
    inherited = result._replace(challenge=result.challenge._replace(sidearm=None))
    assert refuge_phrase(survey, inherited) == "from distance 40, with Greatsword as its sidearm"


def test_an_edit_to_a_must_says_what_then_takes_its_place(tmp_path):
    game = SHIELDS["game"].replace("[fields]", '[fields]\nbuckler = { type = "yes/no" }')
    game += 'loadouts = ["", "shield", "buckler"]' + LOOKED_UP
    rules = SHIELDS["rules"].replace(
        "2 * foe.shield", 'foe.shield * ways["shield"].bonus - foe.buckler * (1 + (die > 4))'
    )
    ways = {"ways.csv": "name,bonus\nshield,2\nkeen,0\nplain,0\nblunt,0\n"}
    must = finding(study(tmp_path, "Maul,1d8,1,5,2,\n", game=game, rules=rules, files=ways), "must-have", "Axe")
    assert re.search(r"% without \(\d+% with buckler\), and does better", must.text)
    assert re.search(r"It then does better with buckler, at \d+%\.$", must.remedy)


def test_a_fight_that_drags_because_one_side_waits_for_the_limit_is_said_to(tmp_path, capsys):
    entrants = "\n".join(f'entrants.{name} = "{name}"' for name in ("Halberd", "Pike", "Spear"))
    toml = f'format = 2\nextends = "delvers-deep"\n[compare]\nonly_named = true\nloadouts = [""]\n{entrants}'
    files = {"game.toml": toml, "study.toml": 'hide = ["mob", "armored", "nimble"]\nduels.yardsticks = ["Spear"]'}
    loaded = load_game(write_pack(tmp_path / "few", files))
    survey = survey_game(loaded, line_up(loaded), MatchupRunner(), "strong", "quick")
    drag = next(one for one in (_slow(survey, slow) for slow in slow_fights(survey)) if one.kind == "drag")
    assert drag.text.startswith("Under strong play and with the stand-offs broken off, ")
    assert re.search(r"at 5\d rounds\..* waiting for the limit on rounds: if that is 50, it lasts 2\d\.$", drag.text)
    check_evidence(SimpleNamespace(findings=[drag]), capsys)


@pytest.mark.parametrize(("lead", "expected"), [(-0.01, {}), (0.01, {"far": ["Blowgun"]})])
def test_a_situation_is_no_niche_if_the_sidearm_does_better_there_alone(lead, expected, tmp_path):
    survey = survey_of_few(tmp_path, "Blowgun", "Club", "Mace", "Greatsword")
    own = survey.showings["Blowgun"]["far"]
    bout, alone = own.bouts[0], survey.showings[own.sidearm]["far"].score
    assert alone >= survey.middles["far"]
    level = own._replace(bouts=(bout._replace(result=bout.result._replace(score=alone + lead)),))
    found = niches(replace(survey, showings=survey.showings | {"Blowgun": survey.showings["Blowgun"] | {"far": level}}))
    assert {at: names for at, names in found.items() if "Blowgun" in names} == expected


def test_a_niche_names_the_gear_of_the_middling_weapon(tmp_path):
    rules = SHIELDS["rules"].replace(
        "hurt(foe, damage", "hurt(foe, damage + 99 * (me.weapon.effort - 1) * (foe.guard == 6)"
    )
    result = study(tmp_path, "Twig,1d2,1,5,2,\n", game=SHIELDS["game"].replace("[2, 5]", "[2, 6]"), rules=rules)
    assert ", a middling weapon with shield, " in finding(result, "niche", "Twig").text
