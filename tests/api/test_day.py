import csv
import io
import json
from xml.etree import ElementTree

import pytest
from support import run

from quintain import LimitError, QuintainError, day, duel, fight
from quintain.report.days import day_chart, day_document
from quintain.report.exports import as_csv, as_markdown
from tests.open_games import game

GAME = "delvers-deep"
DECLARED = """
    [fields]
    power = { default = 0 }
    breath = { type = "pool", default = 4, lasts = "short rest" }
    luck = { type = "pool", default = 2 }
"""
RULES = """
    def turn(me):
        me.breath = max(0, me.breath - 1)
        hurt(nearest_foe(me), me.power)
    def at_zero(me):
        fall(me, "dead" if me.power == 1 else "down")
"""


@pytest.fixture(scope="module")
def known():
    """The foes lead. The first kills Bo, the second hurts Ann by 6, and the third fells her."""
    steps = ["Cy: power=3", "Short Rest", "Di: power=6", "long-rest", "Ed: power=10 | Flo:", "long rest"]
    return day(game(RULES, DECLARED), ["Bo: power=1, health=1", "Ann: power=10"], steps, first="b", fights=10)


def test_what_is_left_after_each_step(known):
    assert [(one.reached.chance, one.through.chance) for one in known.steps] == [*[(1, 1)] * 4, (1, 0), (0, 0)]
    assert [(one.left[1].pools["health"], one.left[1].pools["breath"]) for one in known.steps[:4]] == [
        (10, 3),
        (10, 4),
        (4, 3),
        (10, 4),
    ]
    assert [one.left[0].ends["dead"] for one in known.steps[:4]] == [1] * 4
    assert [one.name for one in known.steps[2].fighters] == ["Bo", "Ann", "Di"]
    assert [one.measures["damage"] for one in known.steps[2].fighters] == [0, 10, 6]
    lost, unseen = known.steps[4:]
    assert (lost.left, lost.fighters[1].ends["down"], known.survives.chance) == ((), 1, 0)
    assert (unseen.through_if_reached, unseen.fighters, unseen.left, unseen.days) == (None, (), (), 0)
    assert [one.step for one in known.fighters] == [None, None, 1, 3, 5, 5]


def test_the_text_says_what_each_figure_is_over(known):
    text = as_markdown(day_document(known))
    assert "The party wins every fight on 0% of days (0% to 27.8%)" in text
    assert "| 3. Di: power=6 | 100% | 100% | 100% | 1.0 | 36.4% |" in text
    assert "|  | Ann | 10 | 10 | 10.0 | 10.0 | 4.0 | 10.0 |" in text
    assert "| Dead | Bo | 100% | 100% | 100% | 100% |" in text
    assert "Luck" not in text
    assert "What is left is a mean over those that get through it, the fallen included." in text
    assert known.notes == ("This game has no rule for a long rest, so one gives back everything, and the down get up.",)


def test_csv_has_a_row_for_each_step_and_fighter(known):
    rows = list(csv.DictReader(io.StringIO(as_csv(day_document(known).main_table))))
    titles = ("step", "fighter", "health if through", "damage dealt if reached", "sampled days")
    assert (len(rows), [rows[5][title] for title in titles]) == (12, ["3", "Ann", "4", "10", "10"])


def test_the_chart_has_a_line_for_each_fighter_as_far_as_it_gets(known):
    chart = day_chart(known)
    lines = {(one.panel, one.series): [] for one in chart.points}
    for one in chart.points:
        lines[one.panel, one.series].append(one.y)
    assert lines["Health left", "Ann"] == [1, 1, 1, 0.4, 1]
    assert lines["Chance of getting through", "Party"] == [1, 1, 1, 1, 1, 0, 0]
    assert {panel for panel, _ in lines} == {"Chance of getting through", "Health left", "Breath left"}
    assert chart.caption.endswith("Step 5: Ed: power=10 | Flo:. Sampled: 10 days, seed 0. Intervals are 95%.")


def test_a_day_of_one_fight_is_that_fight():
    options = {"distance": 4, "frontage": 1, "seed": 5, "fights": 2000}
    alone, whole = (
        fight(GAME, "2x Mace", ["Dagger", "Sling"], **options),
        day(GAME, "2x Mace", "Dagger|Sling", **options),
    )
    (step,) = whole.steps
    assert (whole.survives, step.rounds) == (alone.a, alone.rounds)
    assert [(one.pools, one.choices) for one in step.fighters] == [(one.pools, one.choices) for one in alone.fighters]


def test_a_short_rest_with_no_rule_changes_nothing_and_a_long_one_starts_afresh():
    result = day(GAME, "Mace", ["Dagger", "short rest", "long rest", "Dagger"])
    first, short, _, second = result.steps
    assert short.left == first.left
    assert "This game has no rule for a short rest, so one gives back nothing." in result.notes
    assert second.through_if_reached.chance == pytest.approx(first.through.chance, abs=0.015)
    assert (second.reached, second.through) == (first.through, result.survives)
    assert max(one.through.margin for one in result.steps) <= 0.005


def test_two_fights_with_a_long_rest_between_are_independent():
    """The second goes as the exact duel does, whatever the first cost. With only a short rest, it does not."""
    hero, days = "Mace, boost=1", 60_000
    first, second = (duel(GAME, hero, foe, distance=3) for foe in ("Spear", "Dagger"))
    rested, tired = (
        day(GAME, hero, ["Spear", rest, "Dagger"], distance=3, fights=days) for rest in ("long rest", "short rest")
    )
    last = rested.steps[2]
    assert rested.survives.chance == pytest.approx(first.a * second.a, abs=2 * rested.survives.margin)
    assert [last.rounds.get(n, 0) for n in range(1, 13)] == pytest.approx(second.ends[:12], abs=0.012)
    assert last.left[0].pools["health"] == pytest.approx(second.fighters[0].health_left, abs=0.1)
    assert tired.survives.high < rested.survives.low - 0.05


def test_the_seed_decides_the_result_on_any_number_of_cores():
    one, two, other = (
        day(GAME, "2x Mace", ["Dagger", "Dagger"], fights=900, jobs=jobs, seed=seed)
        for jobs, seed in ((1, 0), (2, 0), (1, 1))
    )
    assert one == two
    assert one.steps != other.steps


def test_vary_reaches_the_foes_of_every_step():
    varied = day(game(RULES, DECLARED), "power=10", ["Cy:", "Di:"], first="b", fights=5, vary="b.power=2,5")
    assert [case.result.survives.chance for case in varied.cases] == [1, 0]
    assert "| 2 | 100% | 43.4 | 100% | 60.0% |" in as_markdown(day_document(varied))
    assert {one.series for one in day_chart(varied).points} == {"b.power=2", "b.power=5"}


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown"])
def test_a_fight_that_does_not_end_is_warned_of(capsys, format):
    steps = ("Dagger, health=1", "Mace, health=900")
    ran = run(capsys, "day", GAME, "-a", "Mace, health=900", *steps, "--rounds", 20, "--fights", 50, "--format", format)
    assert (
        "The fight of step 2 (Mace, health=900) has no winner within the limit of 20 rounds in 100% of the 50 sampled "
        "days that reach it. That is a draw, and the party does not get through."
    ) in " ".join(ran.out.split())


def test_with_vary_the_warning_names_the_value():
    varied = day(game(RULES, DECLARED), "", "Cy:", rounds=3, fights=5, vary="a.power=0,10")
    (warning,) = day_document(varied).draw_warnings
    assert warning.startswith("With a.power=0: The fight of step 1 (Cy:) has no winner")


def test_the_command_reads_files_and_draws_names_as_text(capsys, tmp_path):
    (tmp_path / "foes.txt").write_text("2x Dagger\n")
    words = ("-a", "<b>&Mira: Mace", f"Sling | @{tmp_path / 'foes.txt'}", "--chart", tmp_path / "day.svg")
    data = json.loads(run(capsys, "day", GAME, "-a", "4x Mace", *words, "--fights", 50, "--format", "json").out)
    assert set(data["survives"]) == {"chance", "low", "high"}
    assert [one["name"] for one in data["steps"][0]["fighters"][5:]] == ["Sling", "Dagger 1", "Dagger 2"]
    assert {"<b>&Mira", "Mace 1 to 4", "1. Fight"} <= set(ElementTree.parse(tmp_path / "day.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "A day needs a fight."),
        (["long rest"], "A day needs a fight."),
        (["Dagger", "Rest"], 'In step 2: "Rest" is not clear. Write "short rest" or "long rest", in quotes.'),
        (["Dagger", "short", "rest"], 'In step 2: "short" is not clear.'),
        (
            ["Dagger", "shrot rest"],
            'In step 2: "shrot rest" is neither a rest nor a fighter. Did you mean "short rest"',
        ),
        (["Dagger", " "], "In step 2: There is nothing."),
        (["Dagger | "], r'In step 1: "Dagger \|" has an empty group.'),
        (["Dagger | long rest"], 'In step 1: A rest is a step of its own, so take "long rest" out'),
        (["Dagger", "Longswrod"], 'In step 2: .*Did you mean "Longsword"'),
        (["1..3x Dagger"], 'In step 1: "Dagger" needs one count here, not a range.'),
    ],
)
def test_a_bad_step_says_which_and_how_to_mend_it(steps, message):
    with pytest.raises(QuintainError, match=message):
        day(GAME, "Mace", steps)


def test_other_bad_input():
    with pytest.raises(LimitError, match="The number of steps in a day is 31, past the limit of 30"):
        day(GAME, "Mace", ["Dagger"] * 31)
    with pytest.raises(LimitError, match="fighters in a day, with every foe, is 201, past the limit of 200"):
        day(GAME, "Mace", ["100x Dagger"] * 2)
    with pytest.raises(QuintainError, match="The party has nobody"):
        day(GAME, [], "Dagger")
    with pytest.raises(QuintainError, match=r'must end in \.png, \.svg or \.csv, and "day\.gif" does not'):
        day(GAME, "Mace", "Dagger", chart="day.gif")
