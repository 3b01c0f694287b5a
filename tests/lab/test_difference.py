import json
from fractions import Fraction

import pytest
from small_game import FILES, write_yard
from support import run, write_pack

from quintain.api.balance import diff
from quintain.api.fights import duel
from quintain.lab.difference import ClaimFlip, FigureChange
from quintain.lab.matchups import Matchup
from quintain.packs.game import load_game
from quintain.packs.identity import Edit
from quintain.report.diff import ChangeGroup
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import FightOptions


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    return write_yard(tmp_path_factory.mktemp("games") / "yard")


def variant(yard, folder, toml="", files=None):
    return write_pack(folder, {"game.toml": f"format = 1\nextends = '{yard}'\n{toml}", **(files or {})})


def test_a_ruling_flips_one_claim_of_a_real_game(capsys):
    ran = run(capsys, "diff", "delvers-deep", "--rule", "sweep_cost=free", "--no-duels", "--format", "json")
    assert json.loads(ran.out)["claims"] == {"sweep-beats-band": {"before": False, "after": True}}


def test_moves_are_exact_and_the_largest_comes_first(yard):
    result = diff(yard, set="weapons.Club.harm=4", no_duels=True)
    assert result.changes == (Edit("weapons.Club.harm", "2", "4"),)
    assert result.claims == {"axe-beats-club": ClaimFlip(True, False), "club-beats-pick": ClaimFlip(False, True)}
    assert result.damage == (
        FigureChange("Club", "Page", 1, 2),
        FigureChange("Club", "Knight", Fraction(1, 3), Fraction(2, 3)),
    )
    assert result.efficiency == (FigureChange("Club", "", 1, 2),)
    assert result.duels == ()


@pytest.mark.parametrize("is_sampled", [False, True])
def test_only_touched_duels_are_fought_and_they_agree_with_duel(yard, monkeypatch, is_sampled):
    if is_sampled:
        monkeypatch.setattr("quintain.lab.difference.SMALL_POSITIONS", 1)
    (duels,) = diff(yard, set="weapons.Club.harm=3", play="usual", jobs=1).duels
    assert (duels.touched, [move.name for move in duels.scores]) == (1, ["Club"])
    assert {move.against for move in duels.pairs} == {"Axe", "Pick"}
    for move in duels.pairs:
        assert (move.before, move.after) == pytest.approx((duel(yard, "Club", move.against).score, 0.5))
    (mean,) = duels.scores
    assert mean.change == pytest.approx(duels.pairs[0].change, abs=mean.margin + 1e-9)
    assert bool(mean.margin) == bool(duels.fights) == is_sampled


def test_gear_that_only_a_loadout_holds_is_fought_in_that_loadout(tmp_path):
    gear = """
        loadouts = ["", "Cap"]
        [tables.hats.columns]
        cover = {}
        [fields.hat]
        type = "row"
        table = "hats"
    """
    rules = FILES["attack.rules"].replace("hurt(foe, damage)", "hurt(foe, damage - foe.hat.cover)")
    files = {"game.toml": FILES["game.toml"] + gear, "hats.csv": "name,cover\nCap,0", "attack.rules": rules}
    game = write_yard(tmp_path, files)
    (duels,) = diff(game, set="hats.Cap.cover=1", play="usual", jobs=1).duels
    (move,) = (one for one in duels.pairs if {one.name, one.against} == {"Axe", "Club"})
    fought = duel(game, f"{move.name}, Cap", f"{move.against}, Cap", set="hats.Cap.cover=1")
    assert (duels.fighter, move.after) == ("Cap", pytest.approx(fought.score))


def test_a_tiny_move_is_shown_with_the_places_that_it_needs():
    move = FigureChange("Club", "", Fraction(1, 100_000), Fraction(3, 100_000))
    assert ChangeGroup("damage", "", "", [move], "").figures(move) == ("0.00001", "0.00003", "+0.00002 (+200%)")


def test_a_base_is_named_by_its_plain_path(yard, monkeypatch):
    monkeypatch.chdir(yard.parent)
    write_pack(yard.parent / "other", {"game.toml": 'format = 1\nextends = "../yard"'})
    assert diff("other", no_duels=True).before == "yard"


def test_a_variant_meets_its_base_unless_something_is_set(yard, tmp_path):
    rows = {"weapons.csv": "name,harm,cost\nFlail,4,1\n"}
    folder = variant(yard, tmp_path, 'remove = ["weapons.Pick"]', rows)
    result = diff(folder, play="usual", jobs=1)
    assert (result.added, result.removed) == (("Flail",), ("Pick",))
    assert result.claims == {"club-beats-pick": ClaimFlip(False, None)}
    assert FigureChange("Flail", "Page", None, 2) in result.damage
    assert [(move.name, move.before) for move in result.duels[0].scores] == [("Flail", None)]
    assert diff(folder, rule="evens=miss", no_duels=True).changes == (Edit("evens", "hit", "miss"),)


def test_two_games_are_compared_in_the_order_given(yard):
    plain = load_game(yard)
    changed = plain.changed(sets={"weapons.Pick.KEEN": 0})
    assert diff(changed, plain, no_duels=True).changes == (Edit("weapons.Pick.KEEN", None, "1"),)
    assert diff(changed, no_duels=True).changes == (Edit("weapons.Pick.KEEN", "1", None),)


@pytest.mark.parametrize(
    ("toml", "files", "edit", "touched"),
    [
        ('[traits.KEEN]\ndo = "damage += 2"', {}, "traits.KEEN.do", ["Pick"]),
        ('[set]\n"weapons.Axe.bonus" = "1d4"', {}, "weapons.Axe.bonus", ["Axe"]),
        ("[fields.health]\ndefault = 7", {}, "fields.health.default", ["Club", "Axe", "Pick"]),
        ('[rulings.evens]\ndefault = "miss"', {}, "evens", ["Club", "Axe", "Pick"]),
        ("", {"a.rules": FILES["attack.rules"].replace("d6", "d8")}, "one_attack()", ["Club", "Axe", "Pick"]),
        ("", {"study.toml": '[claims.all-modest]\ntest = "1 < 2"'}, "claims.all-modest.test", []),
    ],
)
def test_each_kind_of_change_is_named_and_touches_only_whom_it_can(yard, tmp_path, toml, files, edit, touched):
    before, after = load_game(yard), load_game(variant(yard, tmp_path, toml, files))
    assert [one.what for one in diff(after, no_duels=True).changes] == [edit]
    names = [entrant.name for entrant in before.entrants]
    assert [name for name in names if mirror_key(before, name) != mirror_key(after, name)] == touched


def mirror_key(game, name):
    fighter = make_fighter(game, name)
    return Matchup.duel(fighter, fighter, FightOptions()).key


def test_an_attack_that_becomes_free_has_no_efficiency(yard):
    assert diff(yard, set="weapons.Club.cost=0", no_duels=True).efficiency == (FigureChange("Club", "", 1, None),)


def test_claims_on_duels_wait_when_duels_are_left_out(tmp_path):
    study = """[claims.axe-wins]\nsays = "The Axe wins."\ntest = 'duel("Axe", "Club").score > 0.5'"""
    game = write_yard(tmp_path, {"study.toml": study})
    assert "axe-wins" in diff(game, set="weapons.Axe.harm=1", no_duels=True).notes[0]
    assert diff(game, set="weapons.Axe.harm=1", play="usual", jobs=1).claims == {"axe-wins": ClaimFlip(True, False)}


def test_a_game_is_the_same_as_itself(yard, capsys):
    out = run(capsys, "diff", yard, yard, "--play", "usual", "--jobs", 1).out
    assert all(words in out for words in ("are the same", "No claim flips", "touches no duel"))


def test_a_game_alone_is_refused_with_what_to_do(yard, capsys):
    ran = run(capsys, "diff", yard)
    assert (ran.status, ran.out) == (2, "")
    assert "is not a variant" in ran.err


def test_the_page_has_charts_and_keeps_names_as_text(tmp_path, capsys):
    game = write_yard(
        tmp_path / "game", {"weapons.csv": FILES["weapons.csv"].replace("Club,", "<i>Pick,1,1,\n        Club,")}
    )
    page = tmp_path / "change.html"
    ran = run(capsys, "diff", game, "--set", "weapons.<i>Pick.harm=5", "--no-duels", "--out", page)
    html = page.read_text("utf-8")
    assert ran.out.index("all-modest") < ran.out.index("Damage")
    assert 'id="chart-damage"' in html
    assert "&lt;i&gt;Pick" in html
    assert "<i>Pick" not in html


def test_csv_has_every_figure(yard, capsys):
    out = run(capsys, "diff", yard, "--set", "weapons.Club.cost=2", "--no-duels", "--format", "csv").out
    assert out.splitlines()[1:] == ["change,weapons.Club.cost,,1,2,,Duels are left out.", "efficiency,Club,,1,0.5,0,"]


def test_a_change_that_tells_only_from_afar_is_seen(tmp_path):
    rules = FILES["attack.rules"].replace("if die <", "if distance(me, foe) > me.weapon.cost * 5 or die <")
    rules = rules.replace("reach=1", "reach=99")
    game = write_yard(tmp_path, {"game.toml": FILES["game.toml"].replace("far = 1", "far = 8"), "attack.rules": rules})
    near, far = diff(game, set="weapons.Club.cost=2", play="usual", jobs=1).duels
    assert (near.distance, near.scores, far.distance) == (1, (), 8)
    assert [move.name for move in far.scores if move.change > 0] == ["Club"]
