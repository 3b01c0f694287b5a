"""Expressions over sampled numbers: whatever they settle is true of every value that the intervals allow."""

from fractions import Fraction
from itertools import product

import pytest

from quintain.errors import FilePlace, QuintainError
from quintain.lab.expressions.estimates import Doubt, Estimate, ends
from quintain.lab.expressions.evaluator import Evaluator
from quintain.lab.expressions.syntax import Namespace
from quintain.lab.expressions.values import ESTIMATE_PARTS, UnsettledError, value_text

SPANS = {"x": (1, 3), "y": (2, 4), "z": (-1, 1), "far": (10, 12)}
SAMPLED = {name: Estimate(Fraction(low + high, 2), low, high, frozenset([name])) for name, (low, high) in SPANS.items()}


def value(text, numbers=SAMPLED):
    words = Namespace(numbers, parts=ESTIMATE_PARTS)
    return Evaluator(words, numbers).value(words.parse(text, FilePlace("test")))


@pytest.mark.parametrize(
    "text",
    [
        *("x + y", "x - y", "x * z", "z / x", "-x", "z ** 2", "z ** 3", "x ** -2", "far // x", "far % y", "abs(z)"),
        *("min(x, y, 2)", "max([x, y, z])", "mean([x, z])", "sum([x, z, 1])", "round(x / 3)", "percent(x / far)"),
        *("sum(n > 2 for n in [x, y, far])", "x * (1 - z) / (y + far)", "within(0.8, x, far)", "rising([z, y, far])"),
    ],
)
def test_a_result_holds_every_value_that_its_operands_allow(text):
    low, high = ends(value(text))
    grids = [[start + Fraction(step, 2) for step in range(5)] for start, _ in SPANS.values()]
    exact = [value(text, dict(zip(SPANS, numbers, strict=True))) for numbers in product(*grids)]
    assert low <= min(exact) <= max(exact) <= high
    if "%" not in text:
        assert (low, high) == (min(exact), max(exact))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("x < far", True),
        ("x <= 3", True),
        ("x == far", False),
        ("x != 7", True),
        ("x == x", True),
        ("far == max(x, y, far)", True),
        ("x > y and far < x", False),
        ("x > y or x < far", True),
        ("y < x < 0", False),
        ("all(n > 2 for n in [x, z])", False),
        ("any(n > 2 for n in [x, far])", True),
        ("far in [x, y]", False),
        ("rising([x, y, z])", False),
        ("best(n for n in [x, y, far])[0] == far", True),
        ("x.low == 1 and x.estimate == 2 and x.high == 3", True),
        ("round(far / 100, 1) == 0.1", True),
    ],
)
def test_what_the_intervals_settle(text, answer):
    assert value(text) is answer


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("x < 3", "x"),
        ("x == 2", "x"),
        ("not x > y", "x y"),
        ("x > 2 and far > 0", "x"),
        ("x > 2 or z > 0", "x z"),
        ("x > 2 and 1 / 0 > 1", "x"),
        ("all(n > 1.5 for n in [x, y, far])", "x"),
        ("2 in [x, far]", "x"),
        ("[x] == [2]", "x"),
        ("max(x, y, z) > 3", "x y"),
    ],
)
def test_a_doubt_names_only_the_samples_that_it_rests_on(text, samples):
    found = value(text)
    assert isinstance(found, Doubt)
    assert found.samples == set(samples.split())


@pytest.mark.parametrize(
    "text",
    [
        "1 / z",
        "1 if x > 2 else 0",
        "[n for n in [x] if n > 2]",
        "highest([x, y])",
        "range(round(x))",
        "distinct([x, y])",
    ],
)
def test_nothing_goes_on_by_a_guess(text):
    with pytest.raises(UnsettledError):
        value(text)


def test_a_sampled_number_reads_with_its_interval():
    assert value_text(value("percent(x / 10)")) == "20% (10% to 30%)"
    assert value_text(value("x > 2")) == "too close to call"
    with pytest.raises(QuintainError, match="An exact number is needed here"):
        value("range(x / 2)")
