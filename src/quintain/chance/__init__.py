"""Dice notation, and exact distributions as integer weights."""

from quintain.chance.distribution import Distribution
from quintain.chance.exact import sorted_faces, totals
from quintain.chance.handling import Handling, describe
from quintain.chance.notation import parse, single_die
from quintain.chance.odds import DiceOdds, dice_odds
from quintain.chance.throwing import Throw, throw
from quintain.chance.tree import Expression, is_whole

__all__ = [
    "DiceOdds",
    "Distribution",
    "Expression",
    "Handling",
    "Throw",
    "describe",
    "dice_odds",
    "is_whole",
    "parse",
    "single_die",
    "sorted_faces",
    "throw",
    "totals",
]
