"""`fight(...)` in claims and charts, and the verdict that sampling cannot settle."""

import json

import pytest
from studies import scrap
from support import run

import quintain
from quintain import QuintainError
from quintain.report.charts.export import to_spec, to_svg
from quintain.report.exports import to_csv

HIDE = 'hide = ["by-target", "for-cost", "for-price", "spread", "to-fell", "by-distance", "against-guard", "duels"]\n'
MIRROR = 'fight("Club", "Cudgel").wins'
WEAPONS = "name,damage\nClub,1d4\nCudgel,1d4\nMaul,1d6\n"


def claims(**tests):
    return "".join(f"[claims.{name}]\nsays = 'It is {name}.'\ntest = '''{test}'''\n" for name, test in tests.items())


@pytest.fixture
def pack(tmp_path):
    return lambda study: scrap(tmp_path, study, duels=True, weapons=WEAPONS)


def test_a_claim_has_the_figures_of_the_command(pack):
    call = """fight("Ann: Maul | Club", ["2x Cudgel"], distance=9, frontage=1, first="b", rounds=9, fights=500, seed=7,
                    rule="tie=misses", set="weapons.Club.damage=2")"""
    figures = ["wins", "losses", "draws", "score", "rounds", 'fighter("ann").falls', "fighters[3].health_lost"]
    study = claims(any="True") + f"let.f = '''{call}'''\n"
    game = pack(study + "".join(f"figures.n{at} = 'f.{part}'\n" for at, part in enumerate(figures)))
    options = {"distance": 9, "frontage": 1, "first": "b", "rounds": 9, "fights": 500, "seed": 7}
    fight = quintain.fight(
        game, ["Ann: Maul", "Club"], "2x Cudgel", rule="tie=misses", set="weapons.Club.damage=2", **options
    )
    verdict = quintain.check(game).claims["any"]
    readings = [figure.readings[0] for figure in verdict.figures]
    fates = fight.fighters[0].falls.chance, fight.fighters[3].health_lost
    expected = [fight.a.chance, fight.b.chance, fight.draw.chance, fight.score, fight.mean_rounds, *fates]
    assert [float(one.value) for one in readings] == pytest.approx(expected)
    assert all(one.low <= one.value < one.high for one in readings)
    assert [(one.kind, one.count, one.seed) for one in verdict.samples] == [("fight", 500, 7)]


def test_intervals_hold_the_exact_figures_of_a_duel(pack):
    parts = ("wins", "losses", "score", "rounds")
    tests = {part: f'f.{part}.low < duel("Maul", "Club").{part} < f.{part}.high' for part in parts}
    verdicts = quintain.check(pack("""define.f = 'fight("Maul", "Club")'\n""" + claims(**tests))).claims
    assert {name: (one.holds, len(one.samples)) for name, one in verdicts.items()} == dict.fromkeys(parts, (True, 1))


def test_only_the_samples_in_doubt_grow_and_only_as_far_as_needed(pack):
    game = pack(
        f"define.even = '{MIRROR}'\n"
        + claims(
            open='all(fight(n, "Club").wins > 0.5 for n in ["2x Club", "Cudgel"])',
            near="even > 0.485",
            clear="even > 0.6",
            fixed='fight("Club", "Club", fights=100).wins > 0.485',
            moot="even > 0.5 or even < 0.9",
        )
    )
    verdicts = quintain.check(game).claims
    assert {name: (one.holds, one.unsettled, [s.count for s in one.samples]) for name, one in verdicts.items()} == {
        "open": (None, True, [4_000, 400_000]),
        "near": (True, False, [40_000]),
        "clear": (False, False, [4_000]),
        "fixed": (None, True, [100]),
        "moot": (True, False, [4_000]),
    }
    assert verdicts["open"].problem.endswith("Too close to call: Cudgel.")
    assert verdicts["open"].exceptions == ()


def test_check_and_study_say_unsettled_in_every_format(pack, capsys, tmp_path):
    game, page = pack(HIDE + claims(even=f"{MIRROR} > 0.5")), tmp_path / "study.html"
    how = "Sampled: 400,000 fights, seed 0. Intervals are 99.9%."
    for format in ("text", "csv", "markdown"):
        ran = run(capsys, "check", game, "--format", format)
        assert (ran.status, "unsettled" in ran.out, how in ran.out) == (0, True, True), ran.out
    ran = run(capsys, "check", game, "--strict", "--format", "json")
    verdict = json.loads(ran.out)["claims"]["even"]
    assert (ran.status, verdict["holds"], verdict["unsettled"], verdict["flips"]) == (1, None, True, [])
    assert verdict["figures"][0]["name"] == "Wins of Club against Cudgel"
    assert "Of 1 claim, 1 cannot be settled by sampling." in run(capsys, "study", game, "--out", page, "--jobs", 1).out
    html = page.read_text("utf-8")
    assert "≈ unsettled" in html
    assert how in html
    assert "the claims and charts that say so are sampled." in html


def test_a_ruling_that_turns_a_sampled_claim_is_found(pack):
    (flip,) = quintain.check(pack(claims(quick='fight("Club", "Club, guard=6").losses > 0.97'))).claims["quick"].flips
    assert (flip.ruling, flip.value) == ("tie", "misses")
    assert flip.figures[0].readings[0].low > 0.97


def test_diff_tells_a_claim_that_comes_into_doubt_and_one_that_stays_there(pack, capsys):
    game = pack(claims(ahead='fight("Maul", "Club").wins > 0.5', even=f"{MIRROR} > 0.5"))
    words = ["diff", game, "--set", "weapons.Maul.damage=1d4", "--play", "usual", "--jobs", 1]
    found = json.loads(run(capsys, *words, "--format", "json").out)
    assert found["claims"] == {"ahead": {"before": True, "after": None}}
    assert found["evidence"]["ahead"]["after"]["unsettled"]
    assert (found["sampled"], found["unsettled"]) == (["ahead", "even"], ["even"])
    assert "holds → unsettled" in run(capsys, *words).out
    assert "claim,ahead,,yes,unsettled," in run(capsys, *words, "--format", "csv").out
    assert "need sampled fights are not tested: ahead and even" in run(capsys, *words, "--no-duels").out


def test_tune_takes_no_unsettled_change_for_an_answer(pack):
    found = quintain.tune(
        pack(""), goal='fight("Club", "Maul").wins > 0.5', free="weapons.Club.damage=1d5,1d6,1d8", jobs=1
    )
    assert (found.met, found.changes, found.proved) == (True, {"weapons.Club.damage": "1d8"}, False)
    assert "With weapons.Club.damage=1d6, sampling cannot settle whether the goals are met" in found.notes[0]
    assert found.notes[-1].endswith("some were turned down by sampled fights.")


def test_tune_keeps_a_sampled_claim_settled(pack):
    game = pack(claims(ahead='fight("Maul", "Club").wins > 0.5', even='fight("Club", "Club").wins > 0.5'))
    found = quintain.tune(game, goal='attack("Club").damage > 2', free="weapons.Club.damage=1d6", jobs=1)
    assert (found.met, found.kept, found.proved) == (False, ("ahead",), False)
    assert "sampling cannot settle whether ahead would still hold" in found.notes[0]
    assert "did not have to hold: even." in found.notes[1]


CHART = """
[charts.odds]
kind = "{kind}"
for = 'n in [1, 2] for w in ["Club", "Maul"]'
x = 'n'
series = 'w'
y = 'fight(w, f"{{n}}x Cudgel").wins'
x_title = "Foes"
y_title = "Wins"
"""


@pytest.mark.parametrize(
    ("kind", "drawn"),
    [
        ("bars", "mark-rule"),
        ("change", "±0."),
        ("heat", "±0."),
        ("distribution", "±0."),
        ("lines", "mark-area"),
        ("scatter", "mark-rule"),
    ],
)
def test_every_kind_of_chart_shows_its_intervals(pack, tmp_path, kind, drawn):
    game = pack(HIDE + CHART.format(kind=kind))
    chart = quintain.study(game, out=tmp_path / "study.html", jobs=1).charts["odds"]
    wins = quintain.fight(game, "Club", "Cudgel", fights=40_000).a
    assert (chart.points[0].y, *chart.points[0].ends) == pytest.approx((wins.chance, wins.low, wins.high))
    assert chart.percent
    assert chart.caption == "Sampled: 40,000 fights each, seed 0. Intervals are 95%."
    assert drawn in to_svg(chart).replace("mark-rule role-axis", "")
    assert "Sampled" in " ".join(to_spec(chart, titled=True)["title"]["subtitle"])
    assert to_csv(chart).splitlines()[0].endswith("Wins,Sampled: from (95%),Sampled: to (95%)")


def test_a_chart_names_no_leader_that_the_intervals_do_not(pack, tmp_path):
    chart = """
        kind = "bars"
        for = 'w in ["Club", "Cudgel"]{}'
        x = 'w'
        y = 'fight(w, "Maul", seed=len(attacks(of=w)) + (w == "Club")).wins'
        x_title = "Weapon"
        y_title = "Wins"
    """
    study = f"[charts.plain]{chart.format('')}finding = 'Best: {{best(p.y for p in points)}}.'\n"
    study += f"[charts.picked]{chart.format(f' if {MIRROR} > 0.5')}"
    found = quintain.study(pack(HIDE + study), out=tmp_path / "study.html", jobs=1)
    assert "(too close to call), at about" in found.charts["plain"].title
    (finding,) = (one.text for one in found.findings if one.chart == "plain")
    assert " or " in finding
    assert "(too close to call). Sampled: 40,000 fights each, seeds " in finding
    assert any('"picked" is left out' in one and "sampling cannot settle" in one for one in found.warnings)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('fight("Club |", "Club")', "A party needs a description in every place"),
        ('fight([], "Club")', "A party needs a description in every place"),
        ('fight("Club | @party.txt", "Club")', "A study reads no files"),
        ('fight("1..3x Club", "Club")', "needs one count here, not a range"),
        ('fight("Clb", "Club")', 'Did you mean "Club"'),
        ('fight("Club", "Club", fights=0)', "The number of fights"),
        ('fight("Club", "Club", play="best")', "The play"),
        ('fight("Club", "Club", best="a")', r"fight\(\) was called wrongly"),
        ('fight("Ann: Club", "Club").fighter("Anne")', 'Did you mean "Ann"'),
    ],
)
def test_a_mistake_has_its_line(pack, call, message):
    with pytest.raises(QuintainError, match=rf"study.toml:3: .*{message}"):
        quintain.check(pack(claims(wrong=f"{call}.wins > 0")))


def test_a_study_that_defines_fight_keeps_its_own(pack):
    verdict = quintain.check(pack('define."fight(n)" = "n + 1"\n' + claims(own="fight(1) == 2"))).claims["own"]
    assert (verdict.holds, verdict.samples) == (True, ())
