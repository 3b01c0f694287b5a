"""The verdict on a small game, and the findings behind it. Each is tested where it must not be made, too."""

import json
import re
from dataclasses import replace

import pytest
from planting import check_evidence, finding
from studies import GAME, RULES, TURN, scrap
from support import run
from uneven_games import HEAD, LEADER, MIDDLE, SHIELDS, SHOOTING, STURDY, TWIG, kinds, study

import quintain
from quintain import limits
from quintain.errors import QuintainError
from quintain.lab.balance import trials
from quintain.lab.balance.mending import Mending, find_causes
from quintain.lab.balance.parts import back_to_usual
from quintain.lab.balance.run import Outlier, traps
from quintain.lab.balance.standing import niches
from quintain.lab.balance.survey import survey_game
from quintain.lab.balance.trials import Showing
from quintain.lab.lineup import line_up
from quintain.lab.matchups import MatchupRunner, StrongEffort
from quintain.lab.study.run import StudyOptions
from quintain.packs.game import load_game
from quintain.report.html import render_report
from quintain.report.rating import rating_document
from quintain.report.study.assembly import write_study
from quintain.report.study.first_screen import first_places, study_document
from quintain.report.study.records import Finding
from quintain.report.study.remedies import remedy_text
from quintain.runtime.fighters import Fighter

pytestmark = pytest.mark.usefixtures("no_new_processes")


def test_an_even_game_is_called_balanced_and_nothing_too_strong(tmp_path):
    result = study(tmp_path)
    assert "weapons are balanced: no weapon is too strong or a trap" in result.verdict
    assert kinds(result) >= {"none-too-strong", "going-first", "playing-well"}
    assert not kinds(result) & {"trap", "too-strong", "niche", "must-have", "stall", "drag"}


def test_every_finding_has_commands_that_give_its_figures(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = """
        attacks.rising = { skill = [0, 3] }
        claims.c = { says = "So.", test = 'attack("Axe").damage > 9' }
        [charts.own]
        kind = "bars"
        for = "w in weapons"
        x = "w"
        y = "attack(w).damage"
        x_title = ""
        y_title = ""
        finding = "See."
    """
    rules = RULES.replace("me.skill", "me.skill % 3")
    more = f"{TWIG}Doom,3d8,1,5,1,\nCopy,1d6+1,1,5,1,\n"
    result = study(tmp_path, more, text, "weapons.Pick.price=6", rules=rules, effort="normal")
    assert kinds(result) >= {"too-strong", "trap", "twins", "backward-step", "claim", "chart"}
    assert result.verdict.endswith("this game is not balanced: Doom is too strong; Twig is a trap.")
    assert check_evidence(result, capsys, most=12) > 20
    assert all(one.what for one in finding(result, "trap", "Twig").evidence)


def test_a_trap_says_what_is_true_of_it_and_its_edit_is_measured_again(tmp_path):
    result = study(tmp_path, TWIG)
    trap, situations = finding(result, "trap", "Twig"), result.situations.values()
    edges = [one.scores["Twig"] - one.middle for one in situations]
    assert max(edges) < 0
    assert f"by {-100 * sum(edges) / len(edges):.0f} points on average" in trap.text
    assert (trap.cause, trap.edit.rpartition("=")[0]) == ("damage", "weapons.Twig.damage")
    assert trap.remedy.endswith("and no longer a trap.")
    assert result.findings[result.first[0]] == trap
    assert "trap" not in kinds(study(tmp_path, TWIG, sets=trap.edit))


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        (
            {"sets": "weapons.Twig.price=1"},
            "whatever beats it everywhere, by 12 points or more on average, is listed at a higher price",
        ),
        ({"sets": "weapons.Twig.CURSED=yes"}, "it has something that no rule models"),
        ({"text": 'merits.twig = "a plain look"'}, "Twig has a plain look"),
    ],
)
def test_what_no_fight_shows_saves_a_weapon_from_being_a_trap(tmp_path, changes, why):
    result = study(tmp_path, TWIG, **changes)
    assert "trap" not in kinds(result)
    assert finding(result, "niche", "Twig").text == f"Twig is behind in every situation, but {why}."
    assert "weapons are balanced" in result.verdict and "all but Twig, which has other merits," in result.verdict


def test_what_is_good_somewhere_has_a_niche_and_is_no_trap(tmp_path):
    result = study(tmp_path, "Dart,1d4,12,5,1,\n", game=STURDY.replace("far = 3", "far = 12"), turn=SHOOTING)
    assert "trap" not in kinds(result)
    assert "holds its own from afar" in finding(result, "niche", "Dart").text


@pytest.mark.parametrize(
    ("game", "rules", "where"),
    [
        (
            STURDY + 'trained = "skill=1"',
            "damage + 9 * (me.weapon.effort - 1) * (me.skill == 0)",
            "nobody has “skill=1”",
        ),
        (STURDY.replace("[2, 5]", "[2, 6]"), "damage + 9 * (me.weapon.effort - 1) * (foe.guard == 6)", "with guard=6"),
    ],
)
def test_a_trap_is_challenged_outside_the_situations_too(tmp_path, game, rules, where, capsys):
    rules = RULES.replace("hurt(foe, damage", f"hurt(foe, {rules}").replace("me.weapon.effort > 1", "False")
    result = study(tmp_path, "Twig,1d4,1,5,2,\n", game=game, rules=rules)
    niche = finding(result, "niche", "Twig")
    assert "trap" not in kinds(result) and "but is no trap" in niche.text and where in niche.text
    check_evidence(result, capsys, most=1)


def test_a_trap_is_challenged_from_its_own_range(tmp_path):
    game = STURDY.replace("reach = { default = 1 }", 'reach = { default = 1, unit = "steps" }')
    result = study(tmp_path, "Dart,1d4,12,5,1,\n", game=game, turn=SHOOTING)
    assert "no trap: from distance 12," in finding(result, "niche", "Dart").text


def test_a_note_that_is_true_of_every_fighter_excuses_none(tmp_path, monkeypatch):
    monkeypatch.setattr(Fighter, "notes", ("Its level gives it no features.",))
    assert finding(study(tmp_path, TWIG), "trap", "Twig")


def test_an_option_counts_as_strong_play_would_use_it(tmp_path):
    wild = "Flail,1d4,1,5,2,\n"
    usual, strong = (
        study(tmp_path, wild, rules=RULES.replace("2 if", "3 if"), play=one) for one in ("usual", "strong")
    )
    assert finding(usual, "trap", "Flail") and "usual play" in usual.verdict
    assert not finding(strong, "trap", "Flail")
    assert strong.situations["near"].scores["Flail"] > usual.situations["near"].scores["Flail"] + 0.15


def test_gear_that_only_some_can_hold_is_tried_with_no_set_up(tmp_path):
    result = study(tmp_path, "Maul,1d4,1,5,2,\n", **SHIELDS)
    assert result.situations["near"].loadouts == {"Axe": "shield", "Mace": "shield", "Pick": "shield", "Maul": ""}
    must = finding(result, "must-have", "Axe")
    assert must.cause == "shield" and "for all 3 weapons that can use it" in must.text
    assert "shield is a must" in result.verdict
    notes = " ".join(getattr(block, "text", "") for block in study_document(result).blocks)
    assert re.search(r"which from near is shield for (Axe|Mace|Pick), \w+ and (Axe|Mace|Pick)\.", notes)
    idle = SHIELDS | {"rules": SHIELDS["rules"].replace("2 * foe.shield", "0 * foe.shield")}
    assert "must-have" not in kinds(study(tmp_path, "Maul,1d8,1,5,2,\n", **idle))


def test_twins_are_alike_everywhere(tmp_path):
    twins = finding(study(tmp_path, "Copy,1d6+1,2,9,1,\n"), "twins", "Copy")
    assert twins.about == ("Axe", "Copy") and twins.text.endswith(
        "they differ only in reach. Yet the price of Copy is 9, and that of Axe 5."
    )
    reaching = TURN.replace("approach(me, 1, 1, speed=6)", "approach(me, 1, me.weapon.reach, 1)")
    reaching = reaching.replace("reach=1", "reach=me.weapon.reach")
    assert not finding(study(tmp_path, "Copy,1d6+1,2,5,1,\n", turn=reaching), "twins", "Copy")


def test_twins_are_challenged_on_the_other_bodies_even_at_quick_effort(tmp_path):
    game = STURDY + 'bodies = { usual = "", keen = "skill=1" }\n'
    rules = RULES.replace("hurt(foe, damage", "hurt(foe, damage + me.skill * me.weapon.reach")
    assert not finding(study(tmp_path, "Copy,1d6+1,2,5,1,\n", game=game, rules=rules), "twins", "Copy")


@pytest.mark.parametrize(("hit", "always"), [("2 if", "wild"), ("0 if", "plain")])
def test_a_choice_with_one_good_answer_is_found(tmp_path, hit, always, capsys):
    rules = RULES.replace("me.weapon.effort > 1", "True").replace(' - (swing == "wild")', "").replace("2 if", hit)
    result = study(tmp_path, rules=rules.replace("die + me", "die + (swing == 'wild') + me"))
    (idle,) = (one for one in result.findings if one.kind == "always-taken")
    assert f"strong play takes `swing={always}`" in idle.text
    assert "--best" in idle.evidence[0].args and any("swing!=" in word for word in idle.evidence[0].args)


def test_a_real_choice_is_not_called_idle(tmp_path):
    result = study(tmp_path, rules=RULES.replace("me.weapon.effort > 1", "True"))
    assert not kinds(result) & {"always-taken", "dead-option"}


@pytest.mark.parametrize(("health", "kind", "told"), [(250, "stall", "no winner"), (80, "drag", "rounds or more")])
def test_slow_fights_are_found(tmp_path, health, kind, told, capsys):
    result = study(tmp_path, game=GAME.replace("default = 4, min", f"default = {health}, min"), play="usual")
    slow = next(one for one in result.findings if one.kind == kind)
    assert told in slow.text
    check_evidence(result, capsys, most=1)


def test_where_the_rules_favour_a_side_each_duel_is_played_from_both(tmp_path):
    result = study(tmp_path, "Copy,1d6+1,1,5,1,\n", turn=TURN + LEADER)
    chart, game = result.charts["duels"], load_game(tmp_path / "scrap")
    for point in chart.points:
        assert point.y == pytest.approx(quintain.duel(game, point.x, point.series, best="both").score)
    assert (
        all(point.y > 0.5 for point in chart.points if point.x == point.series) and "favour one side" in chart.caption
    )
    scores = result.situations["near"].scores
    assert scores["Axe"] == scores["Copy"] and 0.5 in map(pytest.approx, scores.values())


def test_duels_that_are_too_large_are_learnt_and_nobody_vanishes(tmp_path, monkeypatch, capsys):
    small = trials.SURVEY_EFFORTS["quick"]._replace(strong=StrongEffort(2, 20_000, 500))
    monkeypatch.setitem(trials.SURVEY_EFFORTS, "quick", small)
    result = study(tmp_path, "Maul,1d6,1,5,2,\n")
    assert len(result.charts["duels"].points) == 16
    assert "6 too large to solve are sampled, with play that was learnt" in result.charts["duels"].caption
    assert all(result.situations["near"].margins.values())
    check_evidence(result, capsys, most=2)


def test_any_pack_gets_the_usual_situations_and_can_name_its_own(tmp_path):
    game = STURDY + 'bodies = { usual = "", old = "skill=-1" }\n'
    usual = study(tmp_path, game=game, effort="normal").situations
    assert list(usual) == ["near", "against-guard", "mob", "party", "body-old"]
    assert usual["party"].setting.endswith("who make the usual choices, as its allies do.")
    assert 0.2 < usual["mob"].middle < 0.8 and "4 × " in usual["mob"].setting
    text = """
        hide = ["mob"]
        situations.wall = { text = "against a wall", foe = "guard=6" }
        situations.ambush = { me = "health=20", foes = ["2x Axe, health=5"], body = "old" }
    """
    own = study(tmp_path, text=text, game=game).situations
    assert list(own) == ["near", "wall", "ambush"]
    assert own["wall"].text == "against a wall"
    assert own["ambush"].setting.startswith("Each weapon with “skill=-1, health=20”, from distance 1 against 2 × “Axe")


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ('foe = "guard=1", foes = ["Axe"]', "not both"),
        ('foes = ["Ax"]', 'Did you mean "Axe"'),
        ('allies = ["@party.txt"]', "reads no files"),
        ('body = "usal"', 'Did you mean "usual"'),
        ('me = "gaurd=1"', 'Did you mean "guard"'),
    ],
)
def test_a_fault_in_a_situation_is_placed(tmp_path, entry, told):
    with pytest.raises(QuintainError, match=rf"study\.toml:1: .*{told}"):
        quintain.check(scrap(tmp_path, f"situations.own = {{ {entry} }}", duels=True))


def test_a_set_can_change_an_entrant_that_is_only_a_description(tmp_path):
    folder = scrap(tmp_path, game=GAME + 'entrants = { Keen = "Axe, skill=1" }')
    assert load_game(folder, sets="entrants.keen.skill=3").entrant("Keen").description == "Axe, skill=3"
    with pytest.raises(QuintainError, match=r"--set entrants.Keen.skil=3: .*skill"):
        load_game(folder, sets="entrants.Keen.skil=3")


def test_the_first_screen_has_five_things_at_most_and_more_than_one_kind():
    weights = [("trap", 9), ("trap", 8), ("trap", 7), ("trap", 6), ("twins", 1), ("too-strong", 5), ("niche", 0)]
    findings = [Finding("", "", kind=kind, weight=weight) for kind, weight in weights]
    assert first_places(findings) == (0, 1, 2, 5, 4)
    mended = [replace(one, edit="a.b.c=1") for one in findings]
    assert first_places([*mended, Finding("", "", kind="must-have", weight=20)]) == (0, 1, 2, 5, 4)


def test_the_terminal_prints_the_first_screen_and_the_other_formats_all(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = study(tmp_path, "<b>Twig</b>,1d4,1,5,1,\n")
    words = ["study", "scrap", "--effort", "quick", "--jobs", "1"]
    shown = " ".join(run(capsys, *words).out.split())
    assert result.verdict in shown and "--set 'weapons.<b>Twig</b>.damage=" in shown and "going first" not in shown
    assert all("going first" in run(capsys, *words, "--format", kind).out for kind in ("markdown", "csv"))
    data = json.loads(run(capsys, *words, "--format", "json").out)
    assert set(data["findings"][data["first"][0]]["evidence"][0]) == {"args", "key", "value", "margin"}
    page = render_report(result)
    assert "<b>Twig" not in page and "# &lt;b&gt;Twig&lt;/b&gt; from near: score" in page
    assert re.search(r"\n1\. .*\n   \S", run(capsys, *words).out)
    table = next(block for block in study_document(result).blocks if hasattr(block, "rows"))
    near = result.situations["near"]
    assert table.rows[-1][2] == f"−{100 * (near.middle - near.scores['<b>Twig</b>']):.0f}"


def test_twins_are_told_of_a_column_that_no_rule_reads(tmp_path):
    weapons = "name,damage,Bonus\nAxe,1d6,+2\nPin,1d6,0\nMaul,1d8,0\n"
    result = write_study(load_game(scrap(tmp_path, weapons=weapons, duels=True)), StudyOptions(jobs=1, effort="quick"))
    assert finding(result, "twins", "Pin").text.casefold().endswith("no rule reads bonus, in which they differ.")


@pytest.mark.parametrize("count", [7, 12, 20])
def test_of_too_many_weapons_those_that_are_tried_include_the_yardsticks(count, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CHART_ROWS", 6)
    more = "".join(f"Blade {number},1d{number % 5 + 2}+{number // 5},1,5,1,\n" for number in range(count))
    game = scrap(tmp_path, game=STURDY, rules=RULES + TURN, weapons=HEAD + more)
    rating = quintain.rate(game, effort="quick", jobs=1)
    assert len(rating.weapons) == 6
    assert {foe for one in rating.weapons.values() for foe in one.against} <= rating.weapons.keys()


def test_no_cause_is_called_the_largest_unless_it_is_and_the_others_are_named(tmp_path):
    rules = RULES.replace("hurt(foe, damage", "hurt(foe, damage + 2 * (me.weapon.reach - 1)")
    game = load_game(scrap(tmp_path, game=STURDY, rules=rules + TURN, weapons=HEAD + MIDDLE + "Doom,1d8+3,2,5,1,\n"))
    survey = survey_game(game, line_up(game), MatchupRunner(), "strong", "quick")
    causes = find_causes(survey, "Doom")
    assert {one.change.part.name for one in causes} == {"damage", "reach"}
    for cause in causes:
        remedy = remedy_text(survey, Outlier("Doom", None, Mending(cause), causes), "too strong")
        named, another = map(int, re.search(r"it scores (\d+)%.*Another is .*?, it scores (\d+)%", remedy).groups())
        assert remedy.startswith("The largest cause found" if named < another else "One cause")


def test_a_small_gap_that_sampling_blurs_is_no_niche(tmp_path):
    game = load_game(
        scrap(tmp_path, game=STURDY, rules=RULES + TURN, weapons=HEAD + MIDDLE + TWIG + "Doom,3d8,1,5,1,\n")
    )
    survey = survey_game(game, line_up(game), MatchupRunner(), "strong", "quick")
    bout = survey.showings["Twig"]["near"].bouts[0]

    def with_edge(edge, margin=0.08, bout=bout):
        middle = sorted(score for name, score in survey.scores(survey.situation("near")).items() if name != "Twig")[1]
        blurred = bout._replace(result=bout.result._replace(score=middle + edge, margin=margin))
        own = survey.showings["Twig"] | {"near": Showing("", (blurred,))}
        return replace(survey, showings=survey.showings | {"Twig": own})

    assert "Twig" in traps(with_edge(-0.06)) and not niches(with_edge(-0.06))
    assert niches(with_edge(-0.01, margin=0)) == {"near": ["Twig"]} and "Twig" in traps(with_edge(-0.02, margin=0))
    assert "Twig" not in traps(with_edge(-0.03)) and niches(with_edge(-0.03)) == {"near": ["Twig"]}
    in_a_party = bout._replace(
        matchup=bout.matchup._replace(a=bout.matchup.a * 3), result=bout.result._replace(learnt_from=1000)
    )
    assert not niches(with_edge(-0.03, 0.018, in_a_party)) and niches(with_edge(-0.01, 0.018, in_a_party))


def test_an_uneven_game_with_no_trap_still_has_something_to_look_at(tmp_path, capsys):
    result = study(tmp_path, "Dart,1d4-1,24,5,1,\n", game=STURDY.replace("far = 3", "far = 24"), turn=SHOOTING)
    far = finding(result, "far-behind", "Dart")
    assert re.search(r"Dart is [\d.]+ points behind\.$", result.verdict) and result.findings[result.first[0]] == far
    assert "It is no trap, since it is not clearly behind everywhere: its best showing is from afar" in far.text
    assert far.cause == "damage" and "far behind." in far.remedy
    check_evidence(result, capsys, most=2)


def test_the_furthest_behind_names_those_further_out_that_are_excused(tmp_path):
    more, game = "Dart,1d4-1,24,5,1,\nStraw,1d2-1,1,5,1,\n", STURDY.replace("far = 3", "far = 24")
    result = study(tmp_path, more, 'merits.Straw = "a plain look"', game=game, turn=SHOOTING)
    far = finding(result, "far-behind", "Dart")
    assert far.text.startswith("Dart is furthest behind but for Straw, which has other merits: ")


@pytest.mark.parametrize(("second", "is_named"), [("1d6+3", True), ("1d6+1", False)])
def test_what_is_too_strong_names_a_runner_up_that_is_far_ahead_too(tmp_path, second, is_named):
    more = f"Doom,4d8,1,5,1,\nSword,{second},1,5,1,\nBar,1d6+2,1,5,1,\nCane,1d6,1,5,1,\nRod,1d6,1,5,1,\n"
    text = finding(study(tmp_path, more, 'hide = ["mob"]', play="usual"), "too-strong", "Doom").text
    assert ("The best of the rest, Sword, is" in text) == is_named, text


def test_a_rating_for_one_character_says_what_to_take(tmp_path):
    game = scrap(tmp_path, game=STURDY, rules=RULES + TURN, weapons=HEAD + MIDDLE + TWIG)
    rating = quintain.rate(game, for_="Kit: skill=1", effort="quick", jobs=1)
    assert f"Kit does best with {next(iter(rating.weapons))} (" in rating.verdict
    assert "Prices" not in [getattr(block, "text", "") for block in rating_document(rating).blocks] and rating.traits
    assert "balanced" not in rating.verdict and rating.verdict.endswith("; Twig is a trap.")


def test_no_edit_turns_a_weapon_into_another_sort():
    game = load_game("delvers-deep")
    runner = trials.TrialRunner(game, line_up(game), MatchupRunner(), trials.SURVEY_EFFORTS["quick"])
    changed = {change.part.name for name in ("Sling", "Shortbow") for change in back_to_usual(runner, name)}
    assert changed >= {"weight", "RELOAD"} and "kind" not in changed


def test_gear_is_no_must_if_only_the_yardstick_makes_it_one(tmp_path):
    rules = SHIELDS["rules"].replace("2 * foe.shield", "foe.shield * (3 if me.weapon.reach == 2 else -1)")
    sets, text = "weapons.Axe.reach=2", 'duels.yardsticks = ["Axe"]'
    result = study(tmp_path, "Maul,1d8,1,5,2,\n", text, sets, game=SHIELDS["game"], rules=rules)
    assert result.situations["near"].loadouts["Mace"] == "shield"
    assert "must-have" not in kinds(result)


def test_a_loadout_that_is_a_cause_is_set_beside_having_none(tmp_path):
    game = SHIELDS["game"].replace("[fields]", '[fields]\nbuckler = { type = "yes/no" }')
    rules = SHIELDS["rules"].replace("2 * foe.shield", "2 * foe.shield - foe.buckler")
    folder = scrap(
        tmp_path,
        game=game + 'loadouts = ["", "shield", "buckler"]',
        rules=rules + TURN,
        weapons=HEAD + MIDDLE + "Doom,1d8+1,1,5,1,\n",
    )
    survey = survey_game(loaded := load_game(folder), line_up(loaded), MatchupRunner(), "strong", "quick")
    assert list(survey.by_loadout["Doom"]) == ["shield", "buckler", ""]
    assert [one.showing.loadout for one in find_causes(survey, "Doom") if not one.change] == [""]


def test_a_finding_says_if_a_body_overrides_the_training(tmp_path):
    game = STURDY + 'trained = "skill=1"\nbodies = { usual = "", keen = "skill=2" }\n'
    quick, whole = (
        finding(study(tmp_path, TWIG, game=game, effort=one), "trap", "Twig") for one in ("quick", "normal")
    )
    assert "“skill=1”, it is" in quick.text and "“skill=1” unless a body says otherwise" in whole.text
