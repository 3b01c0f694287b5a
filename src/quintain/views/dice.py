"""The odds of a roll, for people."""

from fractions import Fraction

from quintain.lab.dice import RollOdds
from quintain.lab.wording import counted
from quintain.views.distribution import distribution_table, outcome_text
from quintain.views.document import Column, Document, Table, Text, figure, percent


def dice_document(odds: RollOdds) -> Document:
    outcomes = list(odds.distribution)
    span = f"From {outcome_text(outcomes[0])} to {outcome_text(outcomes[-1])}. " if odds.exact else ""
    blocks: list[Text | Table] = [
        Text(odds.expression, "heading"),
        Text(f"{span}Mean {figure(odds.mean)}, standard deviation {figure(odds.spread)}."),
        distribution_table("Result", odds.distribution),
    ]
    if odds.at_least:
        blocks.append(Text(f"Chance of {odds.at_least.amount:,} or more: {percent(odds.at_least.chance)}."))
    method = "Exact; rounded for display." if odds.exact else "Approximate: worked out in floating point."
    if odds.cut_off:
        method += f" A die explodes at most {counted(odds.depth, 'time')} (--depth). "
        method += f"The chance that this cuts off an explosion is {_small(odds.cut_off)}."
    data = Table([Column("value", "number"), Column("chance", "chance")], list(odds.distribution.items()))
    return Document([*blocks, Text(method, "note")], data)


def _small(chance: Fraction | float) -> str:
    """
    >>> _small(Fraction(1, 36)), _small(Fraction(1, 46656)), _small(1e-40)
    ('2.8%', '1 in 46,656', 'under 1 in 10^15')
    """
    if chance >= 0.001:
        return percent(chance)
    return f"1 in {round(1 / chance):,}" if chance >= 1e-15 else "under 1 in 10^15"
