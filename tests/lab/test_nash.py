import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from quintain.lab.rating.nash import equilibrium

CYCLE = np.array([[0.5, 0.9, 0.1], [0.1, 0.5, 0.9], [0.9, 0.1, 0.5]])


@st.composite
def round_robins(draw):
    """With few different scores, so that many have more than one equilibrium."""
    count = draw(st.integers(1, 7))
    cells = draw(st.lists(st.integers(-2, 2), min_size=count**2, max_size=count**2))
    above = np.triu(np.reshape(cells, (count, count)), 1) / 5
    return 0.5 + above - above.T


@given(round_robins())
def test_nothing_beats_the_mix_and_no_other_such_mix_is_more_even(scores):
    mix, count = equilibrium(scores), len(scores)
    assert mix.min() >= 0
    assert mix.sum() == pytest.approx(1)
    assert (scores @ mix).max() <= 0.5 + 1e-7
    # Entropy is concave, so it is at its greatest if no other equilibrium lies uphill.
    uphill = -np.log(np.maximum(mix, 1e-12))
    steepest = linprog(-uphill, scores - 0.5, np.zeros(count), np.ones((1, count)), [1])
    assert uphill @ (steepest.x - mix) < 1e-4


@given(round_robins(), st.randoms(use_true_random=False))
def test_the_order_of_the_rows_does_not_matter(scores, random):
    order = random.sample(range(len(scores)), len(scores))
    assert equilibrium(scores[np.ix_(order, order)]) == pytest.approx(equilibrium(scores)[order], abs=1e-5)


def test_a_copy_shares_its_original_s_weight():
    rows = [0, 1, 2, 2]
    assert equilibrium(CYCLE[np.ix_(rows, rows)]) == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6], abs=1e-6)
