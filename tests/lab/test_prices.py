"""`rate`, `diff` and `tune` under strong play, in a game small enough to check against `duel`."""

import csv
import io
import json
from dataclasses import replace
from statistics import fmean, median

import pytest
from studies import GAME, RULES, TURN, scrap
from support import run

import quintain
from quintain.errors import QuintainError
from quintain.lab.balance import survey
from quintain.lab.balance.evidence import Bout
from quintain.lab.balance.trials import SURVEY_EFFORTS, Showing
from quintain.lab.charts import RATING_CHARTS
from quintain.lab.matchups import StrongEffort, StrongResult
from quintain.lab.rating.carriers import Carried
from quintain.lab.rating.features import Feature
from quintain.lab.rating.prices import _worth
from quintain.lab.study import run as study_run
from quintain.lab.study.run import StudyOptions
from quintain.packs.game import load_game
from quintain.report.rating import rating_document
from quintain.report.study.assembly import write_study

QUICK = {"effort": "quick", "jobs": 1}
WORDS = ("--effort", "quick", "--jobs", 1)
TRAITS = """
[traits.BIG]
[traits.WIDE]
[traits.LUCKY]
at = "hit"
when = "die == 7"
do = "damage += 9"

[traits.PIERCE]
[traits.WILD]
option = { choice = "swing", name = "wild" }

[traits.CURSED]"""
ARMED = (
    GAME.replace("default = 4, min", "default = 12, min")
    .replace("[fields]", '[fields]\nshield = { type = "yes/no" }')
    .replace("\n[traits.CURSED]", TRAITS)
    .replace('options = ["plain", "wild"]', 'options = ["plain"]')
)
ARMED_RULES = """
def legal(me):
    require(not (me.shield and me.weapon.BIG), "It takes both hands.")

def one_attack(me, foe):
    swing = choose(me, "swing", ["plain"], usual="plain")
    die = roll("d6", "attack")
    if die - (swing == "wild") < (min(foe.guard, 3) if me.weapon.PIERCE else foe.guard):
        return
    damage = roll(me.weapon.damage, "damage") * (2 if swing == "wild" else 1)
    at("hit")
    hurt(foe, damage - foe.shield)
    if me.weapon.WIDE:
        for other in foes(me):
            if other is not foe:
                hurt(other, 1)
"""
WEAPONS = """name,damage,price,traits
Axe,1d6+1,5,LUCKY
Mace,1d8,6,BRUTAL 1
Pick,1d4+2,7,PIERCE
Flail,1d4+1,5,WILD
Scythe,1d8+1,8,"BIG, WIDE"
"""
PLAIN = "name,damage\nAxe,1d6+1\nMace,1d8\nPick,1d4+2\nTwig,1d4\nDoom,3d8\n"


@pytest.fixture(scope="module", autouse=True)
def little_learning():
    with pytest.MonkeyPatch.context() as patch:
        small = SURVEY_EFFORTS["quick"]._replace(strong=StrongEffort(150_000, 10_000, 1_000))
        patch.setitem(SURVEY_EFFORTS, "quick", small)
        yield


@pytest.fixture(scope="module")
def armed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("armed")
    return scrap(folder, 'duels.yardsticks = ["Axe"]', game=ARMED, rules=ARMED_RULES + TURN, weapons=WEAPONS)


@pytest.fixture(scope="module")
def rating(armed):
    return quintain.rate(armed, **QUICK)


@pytest.fixture(scope="module")
def lopsided(tmp_path_factory):
    game = GAME.replace("default = 4, min", "default = 12, min")
    return scrap(tmp_path_factory.mktemp("lopsided"), game=game, rules=RULES + TURN, weapons=PLAIN)


def worths(rating):
    return {one.change: one for one in (*rating.traits.values(), *rating.steps.values(), *rating.gear.values())}


def test_ranks_scores_and_findings_are_the_studys(lopsided):
    rated = quintain.rate(lopsided, **QUICK)
    study = write_study(load_game(lopsided), StudyOptions(**QUICK))
    assert rated.verdict == study.verdict and rated.method.play == "strong"
    for name, one in rated.weapons.items():
        assert one.by_situation == {at: situation.scores[name] for at, situation in study.situations.items()}
        assert one.score == pytest.approx(fmean(one.by_situation.values()))
    assert [(name, one.rank) for name, one in rated.weapons.items()][::4] == [("Doom", 1), ("Twig", 5)]
    assert rated.weapons["Doom"].share > 0.5 and rated.weapons["Twig"].dominated_by
    outliers = [(one.kind, one.names, one.cause) for one in rated.findings[:2]]
    assert outliers == [("too strong", ("Doom",), "damage"), ("trap", ("Twig",), "damage")]
    told = {(one.text, one.edit, one.evidence) for one in study.findings}
    assert {(one.text, one.edit, one.evidence) for one in rated.findings} <= told


def test_another_play_says_why_it_may_differ(lopsided):
    assert "can differ from those of `study`" in quintain.rate(lopsided, play="usual", **QUICK).notes[-1]


def test_a_gain_is_that_of_exact_duels_in_the_best_loadout(armed, rating):
    (foe,) = rating.weapons["Axe"].against

    def gain(worth, without, with_it):
        middle = sorted(worth.on, key=worth.on.get)[1]
        old, new = (quintain.duel(armed, one.format(middle), foe, best="both").score for one in (without, with_it))
        return pytest.approx(100 * (new - old), abs=0.01)

    shield, big = rating.gear["shield"], rating.traits["BIG"]
    assert shield.by_situation["near"] == gain(shield, "{}", "{}, shield")
    # Taking it away frees a hand, and adding it costs the shield.
    assert "Scythe" in big.on
    assert big.by_situation["near"] == gain(big, "{}, weapon.BIG=no, shield", "{}, weapon.BIG=yes")
    assert big.points < 0 < shield.points == median(shield.on.values())
    assert shield.points - shield.margin < shield.low <= shield.high < shield.points + shield.margin


def test_a_trait_is_priced_where_it_acts(rating):
    wide, pierce = rating.traits["WIDE"], rating.traits["PIERCE"]
    assert wide.by_situation["near"] == 0 and wide.by_situation["mob"] > 5 and wide.points > 2
    assert pierce.by_situation["near"] == 0 and pierce.by_situation["against-guard"] > 5
    assert rating.traits["WILD"].low > 0


def test_what_was_not_measured_says_so(armed, rating, capsys):
    assert (rating.traits["LUCKY"].status, rating.traits["LUCKY"].points) == ("unused", None)
    assert "LUCKY" not in rating.price_list.prices
    shown = " ".join(run(capsys, "rate", armed, *WORDS).out.split())
    assert "LUCKY not measured" in shown and "Not measured, as it changed no fight that was tried: LUCKY" in shown
    assert "of up to 3 weapons: from near and against a mob." in shown
    assert "What does nothing there is priced over every situation: PIERCE." in shown


def test_only_a_trait_that_merely_adds_an_option_is_kept_from_being_negative(armed):
    def showing(score, fights=0, options=()):
        met = {"swing": dict.fromkeys(options, (9, 1, 0))}
        return Showing("", (Bout(None, StrongResult(score, 0, 1, fights=fights, options=met)),))

    def points(trait, solved, options=()):
        showings = {"near": (showing(0.5), showing(solved)), "mob": (showing(0.5, 9), showing(0.3, 9, options))}
        return _worth(load_game(armed), Feature(trait, "trait", ""), [Carried("Axe", showings)]).points

    assert points("WILD", 0.52) == points("WIDE", 0.52, ["wild"]) == 1
    assert points("WIDE", 0.52) == points("LUCKY", 0.52, ["wild"]) == -9
    assert points("WILD", 0.4) == -15


def test_the_budget_has_the_margin_that_its_prices_give_a_typical_total(rating):
    reach = max(one.margin or 0 for one in (*rating.traits.values(), *rating.steps.values()))
    assert 0 < rating.price_list.margin < 10 * reach
    said = [block.text for block in rating_document(rating).blocks if hasattr(block, "text")]
    assert any(f"a typical total within {rating.price_list.margin:.1f}." in text for text in said)


def test_the_budget_is_not_negative_and_the_prices_add_up(rating):
    listed = rating.price_list
    assert listed.counted_from["BIG"] is True and listed.counted_from["damage +1"] == 3.5
    axe = listed.prices["damage +1"] - listed.prices["BIG"]
    assert listed.budget > 0 and rating.weapons["Axe"].budget_gap == pytest.approx(axe - listed.budget)


def test_what_helps_some_and_harms_others_is_not_in_the_price_list(armed, rating, capsys, monkeypatch):
    def mixed(game, priced, tried):
        worth = _worth(game, priced, tried)
        return replace(worth, low=-worth.points) if worth.change == "WIDE" else worth

    monkeypatch.setattr("quintain.lab.rating.prices._worth", mixed)
    assert "WIDE" in rating.price_list.prices
    assert "harms others, is left out: WIDE." in " ".join(run(capsys, "rate", armed, *WORDS).out.split())


def test_a_number_that_only_one_entrant_sets_has_a_worth_but_no_place_in_the_price_list(tmp_path):
    game = GAME + 'only_named = true\nentrants = { Keen = "Club, skill=1", Wary = "Club, guard=4" }'
    rated = quintain.rate(scrap(tmp_path, 'hide = ["mob"]', duels=True, game=game), **QUICK)
    assert list(rated.steps["skill"].on) == ["Keen"] and rated.steps["skill"].points > 0
    assert "damage +1" in rated.price_list.prices and "skill +1" not in rated.price_list.prices


def test_an_edit_to_a_carrier_moves_no_price_beyond_its_margin(armed, rating):
    carrier = next(name for name in rating.gear["shield"].on if name not in rating.weapons["Axe"].against)
    before, after = worths(rating), worths(quintain.rate(armed, set=f"weapons.{carrier}.BRUTAL=3", **QUICK))
    moves = {name: abs(after[name].points - one.points) for name, one in before.items() if one.points is not None}
    assert before["shield"].on != after["shield"].on
    assert [name for name, move in moves.items() if move > before[name].margin] == []


def test_a_deep_study_has_the_ratings_of_its_one_survey(armed, rating, monkeypatch):
    calls = []
    monkeypatch.setattr(study_run, "survey_game", lambda *given: calls.append(given) or survey.survey_game(*given))
    deep = write_study(load_game(armed), StudyOptions(deep=True, **QUICK))
    assert len(calls) == 1 and set(RATING_CHARTS) - set(deep.charts) == {"ratings-by-body"}
    assert {one.x: one.y for one in deep.charts["ratings"].points} == {n: w.score for n, w in rating.weapons.items()}
    assert "ratings" not in write_study(load_game(armed), StudyOptions(**QUICK)).charts


def test_a_roster_a_character_and_one_name(lopsided, armed, capsys):
    builds = quintain.rate(lopsided, roster=["Ann: Axe", "Bo: Twig, health=60", "Pick"], **QUICK)
    assert next(iter(builds.weapons)) == "Bo" and not any(one.edit for one in builds.findings)
    with pytest.raises(QuintainError, match=r"Scythe cannot be rated\. It takes both hands"):
        quintain.rate(armed, "scythe", for_="shield", **QUICK)
    mine = quintain.rate(lopsided, for_="Mira: skill=1", **QUICK)
    assert "skill=1" in mine.situations["near"] and list(mine.method.bodies.values()) == ["Mira: skill=1"]
    shown = " ".join(run(capsys, "rate", lopsided, "twig", *WORDS).out.split())
    assert "Twig: rank 5 of 5" in shown and "Twig is a trap" in shown and "Doom is too strong" not in shown


def test_rows_of_our_own_making_and_a_lone_weapon_are_warned_of(tmp_path):
    game = GAME.replace("[tables.weapons.columns]", '[tables.weapons]\nsource = "ours"\n[tables.weapons.columns]')
    folder = scrap(tmp_path, duels=True, game=game, weapons="name,damage\nAxe,1d4\n")
    ours, alone = quintain.rate(folder, **QUICK).warnings
    assert "our choice, and not the author's" in ours and alone.endswith("This is by smart play instead.")


def test_diff_gives_edges_and_findings_in_every_format(lopsided, tmp_path, capsys):
    words = "diff", lopsided, "--set", "weapons.Twig.damage=1d8", *WORDS
    found = json.loads(run(capsys, *words, "--format", "json").out)["situations"]
    was, twig = quintain.rate(lopsided, **QUICK).weapons, found["edges"].pop("Twig")
    assert not found["edges"] and twig["before"] == was["Twig"].edge
    assert twig["after"] == pytest.approx(was["Mace"].edge, abs=0.02)
    assert list(twig["by_situation"]) == list(found["names"]) == list(was["Twig"].by_situation)
    assert [[*one.values()] for one in found["findings"]] == [
        ["too-strong", "Doom", True, True],
        ["trap", "Twig", True, False],
    ]
    shown = " ".join(run(capsys, *words, "--out", tmp_path / "page.html").out.split())
    assert "Twig is no longer a trap. Doom is still too strong." in shown
    assert f"Twig −{-100 * twig['before']:.0f} → " in shown
    assert "Twig is no longer a trap." in (tmp_path / "page.html").read_text("utf-8")
    rows = [row[:3] for row in csv.reader(io.StringIO(run(capsys, *words, "--format", "csv").out))]
    assert ["edge", "Twig", "mob"] in rows and ["trap", "Twig", ""] in rows


@pytest.mark.parametrize("option", [{"no_duels": True}, {"play": "usual"}])
def test_diff_can_leave_out_the_situations(lopsided, option):
    assert quintain.diff(lopsided, set="weapons.Twig.damage=1d8", **option, **QUICK).situations is None


def test_diff_says_when_the_situations_do_not_fit_the_second_game(lopsided, tmp_path):
    other = scrap(tmp_path, duels=True, weapons="name,damage\nTwig,1d4\nDoom,1d6\n")
    found = quintain.diff(lopsided, other, **QUICK)
    assert found.situations is None and "do not fit the second game" in " ".join(found.notes)


def test_tune_balances_a_game(lopsided, tmp_path):
    free = ["weapons.Twig.damage=1d3,1d8", "weapons.Doom.damage=2d8,1d8"]
    found = quintain.tune(lopsided, goal="balanced", free=free, out=tmp_path / "even", **QUICK)
    assert found.met and found.changes == {"weapons.Twig.damage": "1d8", "weapons.Doom.damage": "1d8"}
    assert [(one.before, one.after) for one in found.diff.situations.findings] == [(True, False)] * 2
    assert "weapons are balanced" in write_study(load_game(tmp_path / "even"), StudyOptions(**QUICK)).verdict
    assert not quintain.tune(lopsided, goal="balanced", free=free[0], **QUICK).met


def test_tune_says_when_it_did_not_try_the_situations(lopsided):
    found = quintain.tune(lopsided, goal='attack("Twig").damage > 2', free="weapons.Twig.damage=1d8", **QUICK)
    assert found.met and found.diff.situations is None and "situations were not tried" in found.diff.notes[-1]


def test_a_goal_reads_the_parts_of_a_rating(lopsided):
    goal = (
        'rating("Twig").trap and rating("Doom").too_strong and rating("Twig").edge < -0.12 and rating("Doom").rank == 1'
    )
    found = quintain.tune(lopsided, goal=goal, free="tie", **QUICK)
    assert found.met and not found.changes
    assert found.ratings[0].after == quintain.rate(lopsided, **QUICK).weapons["Twig"].score
    with pytest.raises(QuintainError, match="Only strong play gives"):
        quintain.tune(lopsided, goal="balanced", free="tie", play="usual", **QUICK)
