from quintain.chance import dice_odds
from quintain.chance.tree import DEPTH
from quintain.lab.dice import RollOdds, reaching


def dice(expression: str, *, depth: int = DEPTH, approximate: bool = False, at_least: int | None = None) -> RollOdds:
    """The exact odds of a roll, in which each die explodes at most `depth` times.

    >>> dice("2d20kh", at_least=11).at_least.chance
    Fraction(3, 4)
    """
    odds = dice_odds(expression, depth, approximate)
    return RollOdds(**vars(odds), depth=depth, at_least=None if at_least is None else reaching(odds, at_least))
