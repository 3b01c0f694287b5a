from quintain.api.dice import dice
from quintain.web.answers import _dice


def test_the_headline_of_a_comparison_is_its_chance():
    assert _dice(dice("(d20+5)>=15")).headlines == (("Chance that this holds", "55.0%"),)
    assert _dice(dice("d20+5")).headlines[0] == ("Mean", "15.50")
