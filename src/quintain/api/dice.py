"""`dice`: the odds of a roll."""

from dataclasses import replace

from quintain.report.dice import dice_notes
from quintain.rolls.notation import parse_dice
from quintain.rolls.odds import DiceOdds, dice_odds, reaching
from quintain.rolls.tree import DEPTH


def dice(expression: str, *, depth: int = DEPTH, approximate: bool = False, at_least: int | None = None) -> DiceOdds:
    """The exact odds of a roll, in which each die explodes at most `depth` times.

    >>> dice("2d20kh", at_least=11).at_least.chance
    Fraction(3, 4)
    """
    odds = replace(dice_odds(expression, depth, approximate), notes=dice_notes(parse_dice(expression)))
    return odds if at_least is None else replace(odds, at_least=reaching(odds, at_least))
