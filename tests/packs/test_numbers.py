from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quintain.errors import LimitError, QuintainError
from quintain.packs.cells import read_value, shown, whole_number
from quintain.packs.schema import ColumnSpec


def price(text):
    return read_value("price", text, ColumnSpec(type="decimal"), find_row=None)


@pytest.mark.parametrize(
    "text", ["1200", "+1200", "1200.0", "1,200", "1\u00a0200", "1.2E+03", "１２００", "1200+", '1200"']
)
def test_a_whole_number_however_it_is_written(text):
    assert whole_number("reach", text) == 1200


@pytest.mark.parametrize("text", ["1.5", "1,5", "1 1/2", "1½", "3/2", "1.5000", "15e-1", "1.5²"])
def test_a_decimal_however_it_is_written(text):
    assert (price(text), price(f"−{text}")) == (Fraction(3, 2), Fraction(-3, 2))


@pytest.mark.parametrize("text", ["", "1.5", "10/5", "1 2", "(1)", "1-", "--1", "NaN", "inf", "1_000", "about 3"])
def test_what_is_not_a_whole_number(text):
    with pytest.raises(QuintainError, match="reach must be a whole number"):
        whole_number("reach", text)


@pytest.mark.parametrize("read", [price, lambda text: whole_number("price", text)])
def test_a_point_before_three_digits_is_not_guessed_at(read):
    with pytest.raises(QuintainError, match=r"write 1500 for thousands, or 1\.5000 for a decimal"):
        read("1.500")


@pytest.mark.parametrize("text", ["1000000001", "-1e10", "9" * 5000], ids=len)
def test_a_number_past_the_limit(text):
    with pytest.raises(LimitError, match="past the limit"):
        whole_number("reach", text)


@given(st.fractions(-2000, 2000, max_denominator=1000) | st.integers(0, 9999).map(lambda n: Fraction(n, 1000)))
def test_a_number_reads_back_as_it_is_shown(value):
    assert price(shown(value)) == value
