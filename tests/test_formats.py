import shlex
import sys
from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quintain.formats import command_line, counted, figure, fixed, fixed_percentage, named, percentage, slug

TINY = Fraction(1, 10**30)


@pytest.mark.parametrize(
    ("share", "loose", "aligned"),
    [
        (0, "0%", "0%"),
        (TINY, "<0.1%", "<0.1%"),
        (0.0004, "<0.1%", "<0.1%"),
        (0.0006, "0.1%", "0.1%"),
        (Fraction(1, 2), "50%", "50.0%"),
        (0.9994, "99.9%", "99.9%"),
        (0.9996, ">99.9%", ">99.9%"),
        (1 - TINY, ">99.9%", ">99.9%"),
        (1, "100%", "100%"),
    ],
)
def test_only_none_reads_as_0_and_only_all_as_100(share, loose, aligned):
    assert (percentage(share), fixed_percentage(share)) == (loose, aligned)


def test_the_ends_move_with_the_places():
    assert [percentage(0.996, places) for places in (0, 1)] == [">99%", "99.6%"]
    assert [percentage(0.0004, places) for places in (0, 1, 2)] == ["<1%", "<0.1%", "0.04%"]


@given(st.floats(1e-7, 1e9))
def test_a_figure_reads_back_as_nearly_itself_and_never_as_nothing(value):
    read = float(figure(value).replace(",", ""))
    assert read > 0
    assert read == pytest.approx(value, abs=0.0501 if value >= 100 else 0.000501)
    assert figure(-value) == f"−{figure(value)}"


def test_a_figure_drops_only_the_zeros_after_its_point():
    assert [figure(1000), figure(1000, places=0), figure(2.5), figure(0)] == ["1,000", "1,000", "2.5", "0"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(3, "3"), (3.0, "3.00"), (-1234.5, "-1,234.50"), (0.004, "<0.01"), (-0.004, "<0"), (-1e-12, "0.00")],
)
def test_a_fixed_number_tells_a_small_amount_from_noise(value, text):
    assert fixed(value) == text


def test_counts_and_names_read_as_english():
    assert [counted(count, "round") for count in (0, 1, 1200)] == ["0 rounds", "1 round", "1,200 rounds"]
    assert named(["Axe", "Club", "Axe"]) == "Axe and Club"


def test_a_slug_is_short_and_names_no_other_folder():
    assert slug("..\\Épée/of Doom.") == "épée-of-doom"
    assert slug("x" * 200) == "x" * 60


@pytest.mark.skipif(sys.platform == "win32", reason="shlex reads only a POSIX shell's quoting")
@given(st.lists(st.text()))
def test_a_shell_reads_a_command_line_back_as_its_words(words):
    assert shlex.split(command_line(*words)) == ["quintain", *words]


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("C:\\my packs\\", '"C:\\my packs\\\\"'),
        ('a\\"b', '"a\\\\""b"'),
        ("a\\b c", '"a\\b c"'),
        ("$5 Ann's", "'$5 Ann''s'"),
        ("a`b", "'a`b'"),
    ],
)
def test_on_windows_no_sign_ends_a_word_early_or_is_taken_for_a_variable(word, quoted, monkeypatch):
    monkeypatch.setattr("quintain.formats.sys", SimpleNamespace(platform="win32"))
    assert command_line(word) == f"quintain {quoted}"
