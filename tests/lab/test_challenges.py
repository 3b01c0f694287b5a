"""What a finding must survive outside the situations."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from planting import check_evidence, finding
from studies import RULES, scrap
from support import write_pack
from uneven_games import BODIES, HEAD, MIDDLE, SHIELDS, SHOOTING, STURDY, TWIG, hurting, kinds, study

from quintain.lab.balance import refuges
from quintain.lab.balance.challenges import Challenge, _best_sidearm
from quintain.lab.balance.pace import slow_fights
from quintain.lab.balance.refuges import _beside_the_middle, _beside_the_sidearm
from quintain.lab.balance.run import judge_balance
from quintain.lab.balance.situations import choose_situations
from quintain.lab.balance.standing import Excused, niches
from quintain.lab.balance.survey import survey_game
from quintain.lab.balance.trials import SURVEY_EFFORTS, Situation, Trial, TrialRunner
from quintain.lab.lineup import line_up
from quintain.lab.matchups import MatchupRunner
from quintain.packs.game import load_game
from quintain.packs.study_file import read_plan
from quintain.report.study.balance import _slow, balance_part
from quintain.report.study.niches import refuge_caveats
from quintain.report.study.situations import refuge_phrase


def survey_of_few(tmp_path, *names):
    entrants = "\n".join(f'entrants."{name}" = "{name}"' for name in names)
    toml = f'format = 2\nextends = "d20-srd"\n[compare]\nonly_named = true\nloadouts = [""]\n{entrants}'
    loaded = load_game(write_pack(tmp_path / "few", {"game.toml": toml, "study.toml": 'hide = ["mob"]'}))
    return survey_game(loaded, line_up(loaded), MatchupRunner(), "strong", "quick")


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
    far = finding(result, "far-behind", "Twig")
    score = next(one.value for one in far.evidence if one.what == "Twig against a foe with guard=6")
    assert far.text.endswith(
        f"with guard=6, where it scores {score:.0%}. That is a slim niche, since it mostly loses there."
    )


def test_a_trap_is_not_judged_by_one_middling_weapon_that_a_challenge_happens_to_suit(tmp_path):
    bonus = "(foe.guard == 5) * (3 * (me.weapon.effort - 1) + 2 * (me.weapon.price == 6))"
    result = study(tmp_path, "Twig,1d4,1,5,2,\nFlail,1d6+1,2,5,1,\n", "", "weapons.Axe.price=6", rules=hurting(bonus))
    assert "trap" not in kinds(result) and "Axe" not in finding(result, "niche", "Twig").text
    assert list(result.situations["near"].scores)[2] == "Axe"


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


def test_a_choice_that_counts_on_another_body_is_a_real_one(tmp_path):
    rules = RULES.replace("me.weapon.effort > 1", "True").replace(' - (swing == "wild")', "")
    result = study(tmp_path, game=BODIES, rules=rules.replace("2 if", "3 * me.skill if"))
    assert not kinds(result) & {"always-taken", "dead-option"}
    assert "always-taken" in kinds(study(tmp_path, rules=rules.replace("2 if", "3 * me.skill if")))


def test_a_rival_is_named_with_its_gear(tmp_path):
    result = study(tmp_path, "Twig,1d4,1,5,2,\n", game=SHIELDS["game"], rules=SHIELDS["rules"].replace("2 if", "1 if"))
    assert ", with shield, beats it in each and, apart from that gear, is" in finding(result, "trap", "Twig").text


def test_a_trap_names_the_weaknesses_that_it_was_not_tried_against(tmp_path):
    words = '{ type = "word", options = ["dull", "keen"], default = "dull" }'
    game = STURDY.replace("[fields]", f"[fields]\nfears = {words}").replace(
        "effort = { d", f"edge = {words}\neffort = {{ d"
    )
    shared, own = (
        finding(study(tmp_path, TWIG, "", one, game), "trap", "Twig") for one in ((), "weapons.Twig.edge=keen")
    )
    assert own.text.endswith("a foe with fears set to keen.") and "fears" not in shared.text


def test_a_slim_niche_is_called_so_and_does_not_end_the_search(tmp_path):
    slim = "(me.weapon.effort - 1) * (foe.guard == 6) * 2"
    game, more = STURDY.replace("[2, 5]", "[2, 6]").replace("far = 3", "far = 7"), "Twig,1d2,28,5,2,\n"
    game = game.replace("reach = { default = 1 }", 'reach = { default = 1, unit = "steps" }')
    only = finding(study(tmp_path, "Twig,1d2,1,5,2,\n", game=game, rules=hurting(f"3 * {slim}")), "niche", "Twig")
    assert "guard=6" in only.text and only.text.endswith("a slim niche, since it mostly loses there.")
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
    result = (results | _beside_the_sidearm(survey, results))[entry]
    assert result.is_refuge == is_refuge
    held = result.showing._replace(
        bouts=[one._replace(result=one.result._replace(held=["action"])) for one in result.showing.bouts]
    )
    unsure = result._replace(showing=held)
    (said,) = refuge_caveats(Excused(shooter, "refuge", refuge=unsure))
    assert unsure.is_refuge and unsure.is_slim == said.startswith("That is a slim niche: Greatsword alone") != is_refuge
    assert said.endswith(f"to its {held.score:.0%} (a rough comparison, since a stand-off was broken off).")
    inherited = result._replace(challenge=result.challenge._replace(sidearm=None))
    assert refuge_phrase(survey, inherited) == "from distance 40, with Greatsword as its sidearm"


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


def test_a_trap_at_quick_effort_is_said_to_have_met_fewer_challenges(tmp_path):
    quick, normal = (study(tmp_path, TWIG, 'hide = ["mob", "party"]', effort=one) for one in ("quick", "normal"))
    assert "at quick effort" in quick.verdict and "at quick effort" not in normal.verdict
    assert ["normal effort tries harder" in finding(one, "trap", "Twig").text for one in (quick, normal)] == [
        True,
        False,
    ]


def test_a_niche_names_a_rival_that_does_better_there_too(tmp_path):
    rules = hurting("9 * (me.weapon.effort - 1) * (foe.guard == 6)")
    game, text = STURDY.replace("[2, 5]", "[2, 6]"), 'hide = ["mob"]'
    for price, is_outdone in ((5, True), (6, False)):
        result = study(tmp_path, f"Twig,1d2,1,5,2,\nBough,2d6,1,{price},2,\n", text, game=game, rules=rules)
        niche = finding(result, "niche", "Twig")
        assert ("Yet Bough does better there, at" in niche.text) == is_outdone
        assert ("Bough against a foe with guard=6" in [one.what for one in niche.evidence]) == is_outdone


def test_what_is_furthest_behind_names_its_betters_and_those_as_far_behind(tmp_path):
    rules = hurting("3 * (me.weapon.effort - 1) * (sum(1 for one in foes(foe)) == 1) * (foe.guard > 3)")
    more = "Twig,1d3,1,5,2,\nReed,1d3,2,5,2,\nBough,2d6,1,5,2,\n"
    (far,) = (one for one in study(tmp_path, more, rules=rules).findings if one.kind == "far-behind")
    assert re.search(r"on average, and (Twig|Reed) about as far\. (Twig|Reed) is no trap", far.text)
    assert re.search(r"Yet in every situation Bough does better than (Twig|Reed)\.$", far.text)


def test_twins_are_challenged_by_the_foe_with_the_most_of_a_trait(tmp_path):
    rules = hurting("3 * (me.weapon.reach - 1) * (foe.weapon.BRUTAL == 3)")
    more, text = (
        "Copy,1d6+1,2,5,1,\nBodkin,1d4,1,5,1,BRUTAL 3\n",
        'hide = ["mob", "party"]\nduels.yardsticks = ["Axe", "Mace"]',
    )
    result = study(tmp_path, more, text, rules=rules, effort="normal")
    assert "twins" not in kinds(result) and "against Bodkin, Copy scores" in finding(result, "niche", "Copy").text


def test_a_shooter_gives_ground_from_afar_and_is_said_to_have_no_sidearm_up_close(tmp_path, capsys):
    survey = survey_of_few(tmp_path, "Longbow", "Flail", "Glaive", "Maul", "Greatsword")
    far = survey.showings["Longbow"]["far"]
    assert far.gives_ground and [one.loadout for one in survey.showings["Flail"].values()] == ["", "", ""]
    part = balance_part(judge_balance(survey))
    assert "Only from afar, some that shoot also carry a sidearm or give ground." in part.sections[0].charts[0].caption
    (behind,) = (one for one in part.findings if one.kind == "far-behind")
    armed = next(one for one in behind.evidence if one.what.endswith("with a sidearm"))
    assert f"Up close it is judged with no sidearm: with Greatsword as one, it scores {armed.value:.0%} " in behind.text
    check_evidence(SimpleNamespace(findings=[replace(behind, evidence=[armed, *far.evidence])]), capsys)


def test_the_foes_of_a_party_do_not_all_fall_on_the_entrant(tmp_path):
    game = load_game(scrap(tmp_path, game=STURDY, duels=True, weapons=HEAD + MIDDLE))
    trials = TrialRunner(game, line_up(game), MatchupRunner(), SURVEY_EFFORTS["normal"], is_strong=False)
    party = next(one for one in choose_situations(trials, read_plan(game), ["Axe"]) if one.kind == "party")
    assert all("focus=random" in trials.fighter(one).pin_texts for one in party.foes[0])


def test_a_choice_that_only_gear_makes_idle_is_a_real_one(tmp_path):
    rules = SHIELDS["rules"].replace("me.weapon.effort > 1}", "True}").replace(' - (swing == "wild")', "")
    game = SHIELDS["game"] + 'loadouts = ["", "shield"]\n'
    assert "always-taken" in kinds(study(tmp_path, game=game, rules=rules.replace("2 if", "0 if")))
    result = study(tmp_path, game=game, rules=rules.replace("2 if", "3 * (not me.shield) if"), effort="normal")
    assert not kinds(result) & {"always-taken", "dead-option"}


def test_a_foe_that_is_held_to_a_choice_is_said_to_be(tmp_path):
    result = study(tmp_path, text='situations.tame = { foe = "guard=4, swing=plain" }', play="usual")
    assert result.situations["tame"].setting.endswith("(held to `swing=plain`).")
    assert "held to" not in result.situations["near"].setting


def test_a_niche_on_a_body_says_what_that_body_is(tmp_path):
    rules = hurting("3 * me.skill * (me.weapon.price == 4)")
    result = study(tmp_path, "Twig,1d4,1,4,1,\n", 'hide = ["mob", "party"]', game=BODIES, rules=rules, effort="normal")
    assert "holds its own on the keen body (“skill=1”), where" in finding(result, "niche", "Twig").text


@pytest.mark.parametrize(("least", "is_refuge"), [(0.2, True), (0.45, False)])
def test_keeping_up_beside_allies_counts_only_where_a_party_shows_the_weak(least, is_refuge, monkeypatch):
    party = Situation("party", "party", "usual", (("Axe",),), 1, allies=("Axe",))
    challenge, level = Challenge(party, party), SimpleNamespace(score=0.5, doubt=0.07)
    scores = {"Axe": 0.5, "Twig": 0.1, "Cane": least}
    survey = SimpleNamespace(situations=[party], middles={"party": 0.5}, scores=lambda _: scores)
    monkeypatch.setattr(refuges, "middling_entrants", lambda *_: ["Axe"])
    monkeypatch.setattr(refuges, "play", lambda _, entries, __: dict.fromkeys(entries, level))
    (result,) = _beside_the_middle(survey, [("Twig", challenge)], 1).values()
    assert result.is_refuge == is_refuge
