"""A pack and a variant as the first release stored them. Neither they nor these answers may ever be edited to fit."""

from fractions import Fraction
from pathlib import Path

import pytest

from quintain import check, duel, odds

STORED = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize(
    ("name", "two_feints", "two_bites", "score"),
    [("pack", "12649/5184", "19/12", 0.6468311946), ("variant", "3493/1296", "7/6", 0.6645221283)],
)
def test_it_opens_whole_and_gives_the_same_answers(name, two_feints, two_bites, score):
    game = STORED / name
    feints = odds(game, "Knife, trained, trick=feint, weapon.aim=2", "Wolf, Coat", attacks=2)
    assert feints.measures["damage"].mean == Fraction(two_feints)
    assert odds(game, "Wolf", "Post").measures["damage"].mean == Fraction(two_bites)
    assert duel(game, "Pole, carry=Knife", "Wolf, resists=edge", distance=4, best="a").score == pytest.approx(score)
    assert check(game).claims["knife-leads"].holds
    assert (len(feints.notes), len(feints.warnings)) == (1, 1)
