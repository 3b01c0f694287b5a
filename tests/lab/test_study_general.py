from itertools import permutations

import pytest
from scenarios import duel_score
from studies import GAME, RULES, scrap

from quintain import limits
from quintain.errors import QuintainError
from quintain.lab.study.run import StudyOptions
from quintain.packs.game import load_game
from quintain.report.study.assembly import write_study
from quintain.runtime.options import FightOptions


def study(tmp_path, text="", sets=(), deep=False, **files):
    return write_study(load_game(scrap(tmp_path, text, **files), sets=sets), StudyOptions(deep, 1, effort="quick"))


def said(result, topic):
    return " ".join(finding.text for finding in result.findings if finding.topic == topic)


def cells(chart):
    return {(point.x, point.series): point.y for point in chart.points}


def test_a_pack_with_no_study_toml_gets_the_general_study(tmp_path):
    result = study(tmp_path)
    charts = result.charts
    assert list(charts) == ["by-target", "for-cost", "for-price", "spread", "to-fell", "by-distance", "against-guard"]
    assert cells(charts["by-target"])["Club", "Knight"] == pytest.approx(2 / 6 * 2.5)
    assert cells(charts["for-cost"])["Maul", ""] == pytest.approx(3 / 6 * 3.5 / 2)
    assert cells(charts["to-fell"])["Relic †", "Knight"] == pytest.approx(12)
    assert cells(charts["against-guard"])[2, "Club"] == pytest.approx(5 / 6 * 2.5)
    assert [name for name, away in cells(charts["by-distance"]) if away == "2"] == ["Pole"]
    assert all(finding.chart in charts for finding in result.findings)
    assert result.our_rules == ("`health` A fighter has 4 health.",)


def test_titles_and_findings_follow_the_figures(tmp_path):
    assert study(tmp_path).charts["by-target"].title == "In one attack as described, Maul leads against every target"
    changed = study(tmp_path, sets="weapons.Pole.damage=1d20")
    assert changed.charts["by-target"].title == "In one attack as described, Pole leads against every target"


def test_a_better_number_with_a_worse_result_is_found(tmp_path):
    plan = "[attacks]\nrising = { skill = [0, 3] }"
    assert not said(study(tmp_path, plan), "Better, but worse")
    bent = RULES.replace("foe.guard", "foe.guard % 5").replace("me.skill", "me.skill % 3")
    found = said(study(tmp_path, plan, rules=bent), "Better, but worse")
    assert "a target's guard of 5 is worse than one of 4" in found
    assert "an attacker's skill of 3 is worse than one of 2" in found


def test_what_is_not_modelled_is_marked_in_every_chart(tmp_path):
    own = (
        '[charts.own]\nkind = "bars"\nfor = "w in weapons"\nx = "w"\ny = "attack(w).damage"\nx_title = ""\ny_title = ""'
    )
    result = study(tmp_path, own, duels=True)
    assert "CURSED" in result.warnings[0]
    for name, chart in result.charts.items():
        labels = {label for point in chart.points for label in (point.x, point.series, point.note)}
        assert "Relic" not in labels
        assert any(str(one).startswith("Relic †") for one in labels) == ("†" in chart.caption) == (name != "choices")


def test_a_weapon_that_cannot_attack_is_left_out_with_the_reason(tmp_path):
    result = study(tmp_path, sets="weapons.Club.reach=0")
    assert result.entrants == 5
    assert any(text.startswith("Club is left out") and "Out of reach" in text for text in result.warnings)


@pytest.mark.parametrize("rows", ["", "Feather,0\n", "Club,1d4\n", "Club,1d4\nCopy,1d4\n", "Club,1d4\nFeather,0\n"])
def test_a_table_with_little_in_it_still_gives_a_study(tmp_path, rows):
    result = study(tmp_path, weapons="name,damage\n" + rows, duels=True)
    assert result.entrants == rows.count("\n")
    assert result.verdict.startswith("There is no verdict") == (rows.count("\n") < 2)
    assert all(chart.points and chart.title for chart in result.charts.values())


def test_a_long_table_keeps_every_row_but_draws_few(tmp_path):
    rows = "".join(f"W{n},1d4+{n % 9},{1 + n % 3},{n}\n" for n in range(120))
    result = study(tmp_path, weapons="name,damage,effort,price\n" + rows)
    for chart in result.charts.values():
        assert len({chart.row(point) for point in chart.points}) == 120
        assert len({chart.row(point) for point in chart.shown()}) == limits.CHART_ROWS
    assert len(result.findings) < 20


OWN = """
[charts.spread]
kind = "bars"
each = "target in targets"
for = "a in attacks(target=target)"
x = "a.weapon.effort"
y.Plain = "percent(a.fell)"
combine = "max"
sort = "high"
x_title = "Effort"
y_title = "Chance to fell"
finding = "At best {percent(max(p.y for p in points))} against {target}."
"""


def test_a_chart_of_the_designers_own(tmp_path):
    result = study(tmp_path, 'hide = ["for-cost"]' + OWN)
    chart = result.charts["spread-peasant"]
    assert {"spread", "for-cost"}.isdisjoint(result.charts)
    assert [(point.x, point.y) for point in chart.points] == [("2", pytest.approx(1 / 3)), ("1", 1 / 4)]
    assert (chart.percent, chart.title) == (True, "Chance to fell is highest for 2, at 33.3%")
    assert "At best 33.3% against Peasant." in said(result, "The designer's questions")


def test_a_point_with_two_values_is_refused(tmp_path):
    with pytest.raises(QuintainError, match=r"study\.toml:4: .*several values.*combine"):
        study(tmp_path, OWN.replace('combine = "max"', ""))


def test_a_chart_with_no_answer_is_left_out_with_a_warning(tmp_path):
    result = study(tmp_path, OWN.replace("target=target", "distance=9"))
    assert any('"spread" is left out' in warning for warning in result.warnings)


def test_deep_charts_wait_for_deep(tmp_path):
    assert "spread-knight" not in study(tmp_path, OWN + "deep = true").charts
    assert "spread-knight" in study(tmp_path, OWN + "deep = true", deep=True).charts


def test_the_duels_part_agrees_with_single_duels(tmp_path):
    result = study(tmp_path, '[duels]\nchoosers = ["Maul"]', duels=True)
    game, scores = load_game(tmp_path / "scrap"), cells(result.charts["duels"])
    for a, b in permutations(["Axe", "Pole", "Maul"], 2):
        assert scores[a, b] == pytest.approx(duel_score(game, a, b, FightOptions(), "both"))
    gain = duel_score(game, "Maul", "Maul", FightOptions(), "a") - 0.5
    assert cells(result.charts["choices"]) == {("swing", "Maul"): pytest.approx(100 * gain)}
    assert gain > 0.01


def test_a_fault_in_what_is_compared_is_placed_in_game_toml(tmp_path):
    with pytest.raises(QuintainError, match=r'game\.toml:\d+: .*Did you mean "reach"'):
        study(tmp_path, game=GAME + 'merits = { raech = "more" }')
