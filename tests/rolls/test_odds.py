import pickle
from fractions import Fraction
from math import sqrt

import icepool
import pytest
from icepool import d

from quintain.errors import LimitError, QuintainError
from quintain.rolls.distribution import Distribution
from quintain.rolls.notation import parse_dice, single_die
from quintain.rolls.odds import dice_odds, highest, sorted_faces, totals
from quintain.rolls.options import RollOptions
from quintain.rolls.tree import is_whole


def chances(die):
    return {outcome: die.probability(outcome) for outcome in die if die.quantity(outcome)}


SECOND_OPINIONS = {
    "7d10-3d8+2": lambda: 7 @ d(10) - 3 @ d(8) + 2,
    "90d20": lambda: 90 @ d(20),
    "10d12!": lambda: 10 @ d(12).explode(depth=5),
    "3d8!>=7": lambda: 3 @ d(8).explode([7, 8], depth=5),
    "30d20kh7": lambda: d(20).highest(30, 7),
    "12d8kl4": lambda: d(8).lowest(12, 4),
    "9d6dh2dl3": lambda: d(6).pool(9)[3:-2].sum(),
    "25d6dl4": lambda: d(6).highest(25, 21),
    "14d8ro1dh3": lambda: d(8).reroll([1], depth=1).lowest(14, 11),
    "13d10dl2cs>=6": lambda: d(10).pool(13).highest(11).keep_outcomes(range(6, 11)).size(),
    "13d10dh2cs4": lambda: d(10).pool(13).lowest(11).keep_outcomes([4]).size(),
    "5d10rr<3kh2": lambda: d(10).reroll([1, 2], depth="inf").highest(5, 2),
    "4d8min3max6": lambda: 4 @ d(8).clip(3, 6),
    "3d6*d4-d8": lambda: (3 @ d(6)) * d(4) - d(8),
    "floor((3d6-9)/d3)": lambda: (3 @ d(6) - 9) // d(3),
    "6dF": lambda: 6 @ icepool.Die([-1, 0, 1]),
}


@pytest.mark.parametrize("text", SECOND_OPINIONS)
def test_icepool_agrees(text):
    assert dice_odds(text).distribution == chances(SECOND_OPINIONS[text]())


def test_icepool_agrees_on_sorted_faces():
    theirs = d(6).pool(5).highest(3).expand()
    assert sorted_faces(parse_dice("5d6"), RollOptions(best=3)) == {
        hand[::-1]: weight for hand, weight in theirs.items()
    }


@pytest.mark.parametrize(
    ("dice", "mean"), [("d4", 3), ("d6", 4.17), ("d8", 5.25), ("d10", 6.30), ("d12", 7.33), ("2d6", 8.33)]
)
def test_published_means_for_rerolling_a_one_or_two(dice, mean):
    """The figures are those of bg3.wiki, "Great Weapon Fighting"."""
    assert round(float(dice_odds(f"{dice}ro<=2").mean), 2) == mean
    assert round(float(totals(parse_dice(dice), RollOptions(reroll=2)).mean), 2) == mean


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("1000d6", 3500),
        ("50d10!cs>=8", 15 * Fraction(111_111, 100_000)),
        ("300d6dl1", 1050 - sum(Fraction(faces, 6) ** 300 for faces in range(1, 7))),
        ("d6*1000000+d6", Fraction(7_000_007, 2)),
        ("2+3*4-6/2/3", 13),
        ("0d6+3d6kh0+2d6dl9", 0),
        ("2d6kh9", 7),
        ("d6!-1", dice_odds("d6!").mean - 1),
        ("+".join(["1"] * 4000), 4000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_means_known_by_other_routes(text, mean):
    assert dice_odds(text).mean == mean


def test_division_is_exact():
    odds = dice_odds("d3/2")
    assert list(odds.distribution) == [Fraction(1, 2), 1, Fraction(3, 2)]
    assert [type(outcome) for outcome in odds.distribution] == [Fraction, int, Fraction]
    assert dice_odds("d2/2-d2/3").distribution == {Fraction(sixths, 6): Fraction(1, 4) for sixths in (-1, 1, 2, 4)}


def test_only_whole_rolls_have_totals():
    assert is_whole(parse_dice("2*floor(d6/2)"))
    assert not is_whole(parse_dice("-(d6/2)+1"))
    with pytest.raises(QuintainError, match=r"floor\(\) or ceil\(\)"):
        totals(parse_dice("d6/2"))


def test_only_one_pool_has_sorted_faces():
    with pytest.raises(QuintainError, match="no list of faces"):
        sorted_faces(parse_dice("2d6+1"), RollOptions())
    with pytest.raises(LimitError):
        sorted_faces(parse_dice("100d100"), RollOptions())


def test_handling_multiplies_dice_and_not_numbers():
    assert totals(parse_dice("2d6+3"), RollOptions(times=2)) == totals(parse_dice("4d6+3"))
    assert totals(parse_dice("2d6+3"), RollOptions(times=-1)).weights == {3: 1}
    assert totals(parse_dice("2d6"), RollOptions(count=7)).chances == {0: 1}
    with pytest.raises(LimitError, match="1,000 dice"):
        totals(parse_dice("2d6"), RollOptions(times=501))


def test_a_distribution_s_figures():
    roll = Distribution({4: 1, 0: 3, 2: 0})
    assert list(roll.weights.items()) == [(0, 3), (4, 1)]
    assert (roll.total, roll.lowest, roll.highest, roll.mean, roll.spread) == (4, 0, 4, 1, sqrt(3))
    assert [roll.at_least(target) for target in (0, 4, 5)] == [1, Fraction(1, 4), 0]
    assert (-roll).weights == {-4: 1, 0: 3}


def test_trees_and_distributions_travel_between_processes():
    for value in [parse_dice("-floor(4d6ro1!kh3/2)+1"), totals(single_die(6))]:
        assert {pickle.loads(pickle.dumps(value))} == {value}


@pytest.mark.parametrize(("text", "mean"), [("1000d100", 50_500), ("900d6!", 3779.919), ("600d6dh150dl150", 1050)])
def test_what_is_refused_as_too_large_works_approximately(text, mean):
    with pytest.raises(LimitError, match=r"limit.*Add --approximate"):
        dice_odds(text)
    odds = dice_odds(text, approximate=True)
    assert not odds.exact
    assert odds.mean == pytest.approx(mean, abs=1e-3)
    assert sum(odds.distribution.values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("approximate", [False, True])
@pytest.mark.parametrize(
    "text", ["d1000000000", "1000d100kh500", "d99999*d99999", "50d100!kh25", "1000000000+d2", "d2/1000000000/2"]
)
def test_what_is_too_large_either_way_offers_nothing(text, approximate):
    with pytest.raises(LimitError, match="limit") as refusal:
        dice_odds(text, approximate=approximate)
    assert "approximate" not in str(refusal.value)


@pytest.mark.parametrize(("depth", "words"), [(-1, "0 or more"), (1001, "limit of 1,000")])
def test_a_bad_depth_is_refused(depth, words):
    with pytest.raises(QuintainError, match=words):
        dice_odds("d6!", depth)


@pytest.mark.parametrize(("dice", "kept"), [(5, 3), (10, 5)])
def test_compounding_dice_agree_with_icepool(dice, kept):
    theirs = d(10).explode(depth=4).highest(dice, kept)
    chances = {outcome: Fraction(weight, theirs.denominator()) for outcome, weight in theirs.items()}
    assert totals(parse_dice("d10"), RollOptions(times=dice, compound=4, best=kept)).chances == chances
    assert dice_odds(f"{dice}d10!!kh{kept}", depth=4).distribution == chances


def test_the_highest_total_of_a_sum_needs_no_odds():
    assert highest(parse_dice("900d100000kh800 - 2*(100d100000 - 1)")) == 80_000_000 - 198
    with pytest.raises(QuintainError, match="may not be a whole number"):
        highest(parse_dice("d6/2"))
    with pytest.raises(QuintainError, match="past the limit"):
        highest(parse_dice("2d1000000000"))
