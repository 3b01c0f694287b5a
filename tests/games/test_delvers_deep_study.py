import pytest

from quintain.lab.study.inquiry import Inquiry
from quintain.lab.study.questions import answer
from quintain.packs.game import load_game


@pytest.fixture(scope="module")
def inquiry():
    return Inquiry(load_game("delvers-deep"))


@pytest.fixture(scope="module")
def verdicts(inquiry):
    return inquiry.verdicts()


def chart(inquiry, name):
    (question,) = (question for question in inquiry.questions if question.name == name)
    return next(answer(question, inquiry.evaluator))[0]


def test_seven_of_the_claims_fail_as_they_are_expected_to(verdicts):
    assert len(verdicts) == 28
    assert [verdict.holds for verdict in verdicts.values()].count(False) == 7
    assert all(verdict.as_expected and verdict.figures for verdict in verdicts.values())


def test_the_rulings_that_flip_a_verdict(verdicts):
    assert {name: flip.value for name, verdict in verdicts.items() for flip in verdict.flips} == {
        "sweep-beats-band": "free",
        "daze-carries-over": "next",
        "bludgeoning-suits-nimble": "next",
        "no-weapon-best-everywhere": "next",
    }


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("piercing-suits-light", "25% 16.7% 16.7%"),
        ("armor-suits-low-rend", "80% 60% 40% 1.853 4.841"),
        ("dodge-suits-big-hits", "1.389 2.083 2.778"),
        ("mastery-suits-fortitude", "0.27 0.405 0.54 0.034 0.173 0.416"),
        ("heavy-no-better-vs-nimble", "0.556 0.833 0.926 0.216 0.243 0.216"),
        ("efficiency-band", "0.5 1.167"),
        ("rend-flat-until-cap", "0.972 0.972 0.972 0.778 0.583"),
    ],
)
def test_evidence(verdicts, name, figures):
    assert " ".join(reading.text for figure in verdicts[name].figures for reading in figure.readings) == figures


def test_the_damage_chart_has_41_attacks_with_and_without_mastery(inquiry):
    points = {(point.x, point.series): point.y for point in chart(inquiry, "damage").points}
    assert len(points) == 82
    assert points["Dagger (P, FORT)", "Without mastery"] == pytest.approx((4 / 6 * 2 + 1 / 6) * (5 / 6) ** 2)


@pytest.mark.parametrize("name", ["daze-worth", "drain-worth"])
def test_what_pays_later_never_lowers_a_score(inquiry, name):
    scores = [point.y for point in chart(inquiry, name).points]
    assert all(before < after for before, after in zip(scores[::2], scores[1::2], strict=True))


def test_every_quick_chart_has_an_answer(inquiry):
    for question in inquiry.questions:
        if not question.table.deep:
            assert "{" not in chart(inquiry, question.name).title
            assert " none" not in chart(inquiry, question.name).title
