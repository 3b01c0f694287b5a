"""A fight that cannot end is a draw, and every command says so in every format, with how likely it is."""

import csv
import html
import io
import json
import re
from dataclasses import replace

import pytest
from studies import RULES, scrap
from support import run

import quintain
from quintain.report.charts.export import to_spec
from quintain.report.exports import as_csv, to_csv
from quintain.report.html import as_html
from quintain.web.answers import CommandCall, answer

pytestmark = pytest.mark.usefixtures("no_new_processes")
STUDY = """
hide = ["by-target", "for-cost", "for-price", "spread", "to-fell", "by-distance", "against-guard"]

[claims.fair]
says = "It is fair."
test = 'abs(duel("Club", "Maul").score - 0.5) < 0.45'

[charts.pairs]
kind = "bars"
for = 'n in [2]'
x = 'n'
y = 'fight("Club", "Maul", distance=n, fights=200).wins'
x_title = "Distance"
y_title = "Wins"
"""
PACKS = {
    "nobody can be hurt": RULES.replace("hurt(foe, damage)", "hurt(foe, 0)"),
    # One blow in a hundred can fell. All else is healed before the next.
    "healing keeps pace": RULES.replace("    tally(", "    heal(me, 9)\n    tally(").replace(
        "hurt(foe, damage)", 'hurt(foe, damage if roll("d100") == 1 else min(damage, 3))'
    ),
    "fights end": RULES,
}
CHANGE = {"set": "weapons.Club.damage=1d8", "play": "usual", "jobs": 1}
QUICK = {"play": "usual", "effort": "quick", "jobs": 1}
STRONG = QUICK | {"play": "strong"}
CALLS = {
    "duel": ("duel", ("Club", "Maul"), {}),
    "duel --best": ("duel", ("Club", "Maul"), {"best": "a"}),
    "duel --vary": ("duel", ("Club", "Maul"), {"vary": "health=3,4"}),
    "fight": ("fight", (), {"a": "Club", "b": "Maul", "fights": 200}),
    "fight COUNTS": ("fight", (), {"a": "Club", "b": "1..2x Maul", "fights": 200}),
    "fight --vary": ("fight", (), {"a": "Club", "b": "1..2x Maul", "fights": 200, "vary": "health=3,4"}),
    "day": ("day", (), {"a": "Club", "steps": ["Maul", "long rest", "Club"], "fights": 200}),
    "day --vary": ("day", (), {"a": "Club", "steps": ["Maul"], "fights": 200, "vary": "health=3,4"}),
    "advise": ("advise", ("Maul", "Club"), {}),
    "advise, sampled": ("advise", ("Maul", "Club"), {"max_positions": 1, "effort": "quick"}),
    "check": ("check", (), {}),
    "study": ("study", (), {"jobs": 1, "effort": "quick"}),
    "rate": ("rate", (), QUICK),
    "rate NAME": ("rate", ("Club",), QUICK),
    "rate, strong": ("rate", (), STRONG),
    "diff": ("diff", (), CHANGE),
    "diff, strong": ("diff", (), CHANGE | STRONG),
    "tune": ("tune", (), {"goal": "fair", "free": "tie", **QUICK}),
    "tune by ratings": ("tune", (), {"goal": 'rating("Club").score > 0.9', "free": "tie", **QUICK}),
}
WARNING = re.compile(r"has no winner within the limit of 100 rounds (in )?>?[\d.]+% of ")


@pytest.fixture(scope="module", params=PACKS)
def pack(request, tmp_path_factory):
    weapons = "name,damage,effort\nClub,1d4,1\nMaul,1d6,2\n"
    game = scrap(tmp_path_factory.mktemp("draws"), STUDY, duels=True, rules=PACKS[request.param], weapons=weapons)
    return str(game), request.param != "fights end"


def is_warned(text):
    return bool(WARNING.search(" ".join(html.unescape(text).split())))


def remembering(function):
    results = {}

    def remembered(**options):
        if (key := repr(options)) not in results:
            results[key] = function(**options)
        return results[key]

    return remembered


@pytest.mark.parametrize("name", CALLS)
def test_every_command_warns_in_every_format_and_only_if_it_must(pack, name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (game, stalls), (command, arguments, options) = pack, CALLS[name]
    call, shown = CommandCall(command, (game, *arguments), options), {}
    page = ["--out", "page.html"] if command in ("study", "diff") else []
    if command != "diff":  # One result serves every format. The workbench then asks again, with the cache filled.
        monkeypatch.setattr(quintain, command, remembering(getattr(quintain, command)))
    for format in ("text", "json", "markdown", "csv"):
        ran = run(capsys, *call.words, *page, "--format", format)
        assert ran.status == 0, ran.err
        shown[format] = ran.out
    shown["stderr beside csv"] = ran.err
    assert len({len(row) for row in csv.reader(io.StringIO(ran.out))}) == 1
    if page:
        shown["html"] = (tmp_path / "page.html").read_text("utf-8")
    if command != "diff":
        workbench = answer(replace(call, options={key: one for key, one in options.items() if key != "jobs"}))
        shown["workbench"] = as_html(workbench.document.blocks)
        shown["workbench csv"] = as_csv(workbench.document.main_table)
        charts = filter(None, [workbench.picture, *(one.chart for one in workbench.charts)])
        for chart in (one for one in charts if one.name not in ("damage", "efficiency")):  # These rest on no fight.
            shown[f"picture of {chart.name}"] = " ".join(to_spec(chart, titled=True)["title"]["subtitle"])
            shown[f"csv of {chart.name}"] = to_csv(chart)
    assert [where for where, text in shown.items() if is_warned(text) != stalls] == []


def test_play_warns_in_a_hint_and_once_a_fight_drags_on(pack, capsys, monkeypatch):
    game, stalls = pack
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))
    words = ["play", game, "-a", "Maul", "-b", "Club", "--dice", "auto", "--first", "a", "--seed", 1]
    assert is_warned(run(capsys, *words).out) == stalls
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 12 + "quit\n"))
    said = " ".join(run(capsys, *words).out.split())
    assert len(WARNING.findall(said)) == stalls


def test_a_fight_at_the_table_that_reaches_its_limit_says_how_likely_that_was(tmp_path):
    game = scrap(tmp_path, duels=True, rules=PACKS["nobody can be hurt"])
    encounter = quintain.play(game, "Club", "Club", dice="auto", auto="both", rounds=3)
    assert encounter.winner == "draw"
    assert "limit of 3 rounds in 100% of 2,000 sampled fights" in encounter.warnings[0]


def test_the_chance_that_is_told_is_that_of_the_draw(tmp_path, capsys):
    game = scrap(tmp_path, duels=True)
    # A Relic deals 1 on a 3 or more, so nobody falls in a round with a chance of a third of a third.
    (warning,) = quintain.duel(game, "Relic, health=1", "Relic, health=1", rounds=1).warnings[-1:]
    assert warning.startswith("This duel has no winner within the limit of 1 round 11.1% of the time.")
    words = ["duel", game, "Club, health=1", "Club, health=1", "--vary", "rounds=1..3"]
    said = " ".join(run(capsys, *words).out.split())
    assert "With rounds=1: This duel has no winner within the limit of 1 round 11.1% of the time." in said
    assert "There are draws with rounds=2 too." in said
    cases = json.loads(run(capsys, *words, "--format", "json").out)["cases"]
    assert [len(case["result"]["warnings"]) for case in cases] == [1, 1, 0]


def test_diff_says_which_game_has_the_draws(tmp_path):
    found = quintain.diff(
        scrap(tmp_path, duels=True), set=["weapons.Club.damage=0", "weapons.Pole.damage=0"], play="usual", jobs=1
    )
    (warning,) = (one for one in found.warnings if is_warned(one))
    assert warning.startswith("After the change: Of ")
    assert re.search("(Club against Pole|Pole against Club) from distance 1 has no winner", warning)
