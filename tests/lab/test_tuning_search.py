"""The search alone, on made-up misses, and the measure of a miss."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quintain.errors import FilePlace
from quintain.lab.expressions.evaluator import Evaluator
from quintain.lab.expressions.syntax import Namespace
from quintain.lab.study.claims import Claim
from quintain.lab.tuning.parameters import FreeParameter
from quintain.lab.tuning.search import CandidateSearch, SearchSpace
from quintain.lab.tuning.trials import CandidateTrial, shortfall

STEPS = st.lists(st.integers(-5, 5).filter(bool), min_size=1, max_size=3, unique=True)
SPACES = st.lists(STEPS, min_size=1, max_size=4)


def space_of(steps):
    nearest = [tuple(sorted(one, key=abs)) for one in steps]
    return SearchSpace(FreeParameter(f"k{number:02}", f"k{number:02}", one, one) for number, one in enumerate(nearest))


def everything(space):
    choices = [[None, *range(len(parameter.values))] for parameter in space.parameters]
    return [tuple(change for change in enumerate(values) if change[1] is not None) for values in product(*choices)]


def searched(space, gaps, trials):
    """`gaps` gives how far each named thing is from its goal, under some changes."""

    def trial(candidate):
        failing = {name: gap for name, gap in gaps(space.settings(candidate)).items() if gap > 0}
        return CandidateTrial(sum(failing.values()), not failing, [], list(failing), True)

    search = CandidateSearch(space, trial(()), lambda batch: list(map(trial, batch)), trials, batch=4)
    search.run()
    return search


@given(SPACES)
def test_a_space_lists_everything_once_and_in_order(steps):
    space = space_of(steps)
    assert list(space.in_order()) == sorted(everything(space), key=space.rank)
    assert space.size == len(everything(space))


@given(SPACES, st.integers(-9, 9), st.sampled_from([2, 9, 30, 256]))
def test_what_is_called_proved_agrees_with_trying_everything(steps, total, trials):
    def gaps(settings):
        return {"sum": abs(sum(settings.values()) - total)}

    space = space_of(steps)
    search = searched(space, gaps, trials)
    assert len(search.tried) <= trials
    assert search.is_proved or space.size > trials
    if search.is_proved:
        merits = {one: (gaps(space.settings(one))["sum"], space.cost(one)) for one in everything(space)}
        assert merits[search.best] == min(merits.values())


@pytest.mark.parametrize("trials", [160, 1_000])
def test_a_vast_space_is_searched_by_following_the_misses(trials):
    needs = {"k03": 2, "k17": 1, "k29": 3, "k38": 1}
    space = space_of([[-3, -2, -1, 1, 2, 3]] * 40)
    search = searched(space, lambda settings: {name: n - settings.get(name, 0) for name, n in needs.items()}, trials)
    assert space.settings(search.best) == needs
    assert not search.is_proved


def gap(text):
    words = Namespace()
    return shortfall(Claim("", words.parse(text, FilePlace("goal"))), Evaluator(words)).gap


@pytest.mark.parametrize(
    "form",
    [
        "{} >= 5",
        "5 < {}",
        "{} == 5",
        "5 <= {} <= 9",
        "-9 > 2 or {} > 5",
        "1 > 2 and {} > 5",
        "all(n >= 5 for n in [1, {}])",
        "any(n >= 5 for n in [-9, {}])",
        "min(n for n in [-9, {}]) >= 5",
        "rising([5, {}])",
    ],
)
def test_a_nearer_miss_has_a_smaller_gap(form):
    gaps = [gap(form.format(number)) for number in (-3, -1, 0, 1, 4)]
    assert gaps == sorted(set(gaps), reverse=True)
    assert gaps[-1] > 0


def test_a_test_that_fails_always_has_a_gap():
    assert [gap(text) for text in ("1 < 2", "not 1 < 2", '"a" == "b"', "0 > 0 and 1 / 0 > 1")] == [0, 1, 1, 1 + 1e-6]
