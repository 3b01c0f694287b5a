"""The odds of a roll, and the chance of each outcome as a table with bars."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, groupby
from math import ceil, fsum, nextafter

from quintain import limits
from quintain.formats import counted, fixed, fixed_percentage
from quintain.report.document import Block, Column, Document, Paragraph, Table, TableCell
from quintain.rolls.odds import DiceOdds
from quintain.rolls.tree import DiceExpression, Outcome, pools_of

_TAIL = 0.00005


def outcome_text(outcome: Outcome) -> str:
    return f"{outcome:,}" if isinstance(outcome, int) else str(outcome)


def distribution_table(title: str, distribution: Mapping[Outcome, Fraction | float] | Mapping[int, Fraction]) -> Table:
    # What is possible must not round to 0 on the way to the screen, nor what is uncertain to 1.
    chances = {outcome: max(float(chance), nextafter(0, 1)) for outcome, chance in distribution.items()}
    bands = _bands(chances)
    shares = [min(fsum(chances[outcome] for outcome in band), nextafter(1, 0)) for band in bands]
    or_more = [1, *(min(share, nextafter(1, 0)) for share in list(accumulate(reversed(shares)))[-2::-1])]
    rows: list[list[TableCell]] = [
        [" to ".join(map(outcome_text, dict.fromkeys((band[0], band[-1])))), share if len(bands) > 1 else 1, rest]
        for band, share, rest in zip(bands, shares, or_more, strict=True)
    ]
    columns = [Column(title, "number"), Column("Chance", "chance", bar=True), Column("This or more", "chance")]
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


def dice_document(odds: DiceOdds) -> Document:
    blocks: list[Block] = [Paragraph(odds.expression, "heading")]
    if odds.chance is None:
        outcomes = list(odds.distribution)
        span = f"From {outcome_text(outcomes[0])} to {outcome_text(outcomes[-1])}. " if odds.exact else ""
        blocks.append(Paragraph(f"{span}Mean {fixed(odds.mean)}, standard deviation {fixed(odds.spread)}."))
        blocks.append(distribution_table("Result", odds.distribution))
    else:
        blocks.append(Paragraph(f"Chance that this holds: {fixed_percentage(odds.chance)}."))
    if asked := odds.at_least:
        blocks.append(Paragraph(f"Chance of {asked.amount:,} or more: {fixed_percentage(asked.chance)}."))
    method = exactness(odds.exact)
    if odds.cut_off:
        method += f" A die explodes at most {counted(odds.depth, 'time')} (--depth). "
        method += f"The chance that this cuts off an explosion is {_small(odds.cut_off)}."
    data = Table([Column("value", "number"), Column("chance", "chance")], list(odds.distribution.items()))
    return Document([*blocks, *(Paragraph(note, "note") for note in (*odds.notes, method))], data)


def dice_notes(expression: DiceExpression) -> tuple[str, ...]:
    """A note for each die, such as a d66, whose name old tables use for a die to each digit."""
    names = dict.fromkeys(pool.die for pool in pools_of(expression))
    return tuple(_digits_note(name[1:]) for name in names if re.fullmatch(r"d([3468])\1+", name))


def _digits_note(sides: str) -> str:
    die, places = f"d{sides[0]}", range(len(sides) - 1, 0, -1)
    digits = {2: "tens and units", 3: "hundreds, tens and units"}.get(len(sides), "the digits of one number")
    written = "+".join([*(f"{10**place}*{die}" for place in places), die])
    return (
        f"A d{sides} here is one die with {int(sides):,} sides. Old tables mean {len(sides)}{die} read as {digits}: "
        f"one such roll is ({written})."
    )


def _small(chance: Fraction | float) -> str:
    """A chance that may be too small for a percentage.

    >>> _small(Fraction(1, 36)), _small(Fraction(1, 46656)), _small(1e-40)
    ('2.8%', '1 in 46,656', 'under 1 in 10^15')
    """
    if chance >= 0.001:
        return fixed_percentage(chance)
    return f"1 in {round(1 / chance):,}" if chance >= 1e-15 else "under 1 in 10^15"


def exactness(is_exact: bool) -> str:
    return "Exact; rounded for display." if is_exact else "Approximate: worked out in floating point."
