import pytest

from quintain.lab.study.chart_queries import run_chart_query
from quintain.lab.study.context import StudyContext
from quintain.packs.game import load_game


@pytest.fixture(scope="module")
def context():
    return StudyContext(load_game("delvers-deep"))


@pytest.fixture(scope="module")
def verdicts(context):
    return context.verdicts()


def chart(context, name):
    (question,) = (question for question in context.charts if question.name == name)
    return next(run_chart_query(question, context.evaluator))[0]


def test_eleven_of_the_claims_fail_as_they_are_expected_to(verdicts):
    assert len(verdicts) == 41
    assert [verdict.holds for verdict in verdicts.values()].count(False) == 11
    assert all(verdict.as_expected and verdict.figures for verdict in verdicts.values())


def test_the_rulings_that_flip_a_verdict(verdicts):
    assert {name: flip.value for name, verdict in verdicts.items() for flip in verdict.flips} == {
        "sweep-beats-band": "free",
        "daze-carries-over": "next",
        "bludgeoning-suits-nimble": "next",
        "no-weapon-best-everywhere": "next",
        "bludgeoning-gains-little-vs-nimble": "next",
        "many-bludgeons-beat-a-dodger": "next",
    }


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("piercing-suits-light", "25% 16.7% 16.7%"),
        ("armor-suits-low-rend", "80% 60% 40% 1.853 4.841"),
        ("dodge-suits-big-hits", "1.389 2.083 2.778"),
        ("mastery-suits-fortitude", "0.27 0.405 0.54 0.034 0.173 0.416"),
        ("heavy-no-better-vs-nimble", "0.556 0.833 0.926 0.216 0.243 0.216"),
        ("fortitude-efficiency-flat", "0.583 0.583 0.583 1.167 0.875 0.778 0.729"),
        ("two-damage-an-action", "2.315 2.701"),
        ("efficiency-band", "0.5 1.167"),
        ("rend-flat-until-cap", "0.972 0.972 0.972 0.778 0.583"),
    ],
)
def test_evidence(verdicts, name, figures):
    assert " ".join(reading.text for figure in verdicts[name].figures for reading in figure.readings) == figures


def test_the_damage_chart_has_41_attacks_with_and_without_mastery(context):
    points = {(point.x, point.series): point.y for point in chart(context, "damage").points}
    assert len(points) == 82
    assert points["Dagger (P, FORT)", "Without mastery"] == pytest.approx((4 / 6 * 2 + 1 / 6) * (5 / 6) ** 2)


@pytest.mark.parametrize("name", ["daze-worth", "drain-worth"])
def test_what_pays_later_never_lowers_a_score(context, name):
    scores = [point.y for point in chart(context, name).points]
    assert all(before < after for before, after in zip(scores[::2], scores[1::2], strict=True))


def test_every_quick_chart_has_an_answer(context):
    for question in context.charts:
        if not question.spec.deep:
            assert "{" not in chart(context, question.name).title
            assert " none" not in chart(context, question.name).title
