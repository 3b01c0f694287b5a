"""The odds of a roll, for people."""

from bisect import bisect_left
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, groupby
from math import ceil, fsum, nextafter

from quintain import limits
from quintain.lab.dice import RollOdds
from quintain.views.document import Cell, Column, Document, Table, Text, counted, figure, percent

Outcome = int | Fraction
_TAIL = 0.00005


def dice_document(odds: RollOdds) -> Document:
    outcomes = list(odds.distribution)
    span = f"From {_shown(outcomes[0])} to {_shown(outcomes[-1])}. " if odds.exact else ""
    blocks: list[Text | Table] = [
        Text(odds.expression, "heading"),
        Text(f"{span}Mean {figure(odds.mean)}, standard deviation {figure(odds.spread)}."),
        _chart(odds.distribution),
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


def _shown(outcome: Outcome) -> str:
    return f"{outcome:,}" if isinstance(outcome, int) else str(outcome)


def _chart(distribution: Mapping[Outcome, Fraction | float]) -> Table:
    # What is possible must not round to 0 on the way to the screen, nor what is uncertain to 1.
    chances = {outcome: max(float(chance), nextafter(0, 1)) for outcome, chance in distribution.items()}
    bands = _bands(chances)
    shares = [min(fsum(chances[outcome] for outcome in band), nextafter(1, 0)) for band in bands]
    or_more = [1, *(min(share, nextafter(1, 0)) for share in list(accumulate(reversed(shares)))[-2::-1])]
    rows: list[list[Cell]] = [
        [" to ".join(map(_shown, dict.fromkeys((band[0], band[-1])))), share if len(bands) > 1 else 1, rest]
        for band, share, rest in zip(bands, shares, or_more, strict=True)
    ]
    columns = [Column("Result", "number"), Column("Chance", "chance", bar=True), Column("This or more", "chance")]
    return Table(columns, rows)


def _bands(chances: Mapping[Outcome, float]) -> list[list[Outcome]]:
    """Too many outcomes for a row each are put in bands of equal width, with each far tail in one."""
    outcomes = list(chances)
    if len(outcomes) <= limits.CHART_ROWS:
        return [[outcome] for outcome in outcomes]
    below = list(accumulate(chances.values()))
    start, stop = bisect_left(below, _TAIL), min(bisect_left(below, 1 - _TAIL) + 1, len(outcomes))
    middle, room = outcomes[start:stop], limits.CHART_ROWS - 2
    span = Fraction(middle[-1] - middle[0])
    width = ceil((span + 1) / room) if all(isinstance(outcome, int) for outcome in middle) else span / (room - 1)
    if len(middle) <= room:
        bands = [[outcome] for outcome in middle]
    else:
        bands = [list(band) for _, band in groupby(middle, lambda outcome: (outcome - middle[0]) // width)]
    return [band for band in (outcomes[:start], *bands, outcomes[stop:]) if band]
