"""The chance of each outcome, as a table with bars."""

from bisect import bisect_left
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, groupby
from math import ceil, fsum, nextafter

from quintain import limits
from quintain.views.document import Cell, Column, Table

Outcome = int | Fraction
_TAIL = 0.00005


def outcome_text(outcome: Outcome) -> str:
    return f"{outcome:,}" if isinstance(outcome, int) else str(outcome)


def distribution_table(title: str, distribution: Mapping[Outcome, Fraction | float] | Mapping[int, Fraction]) -> Table:
    # What is possible must not round to 0 on the way to the screen, nor what is uncertain to 1.
    chances = {outcome: max(float(chance), nextafter(0, 1)) for outcome, chance in distribution.items()}
    bands = _bands(chances)
    shares = [min(fsum(chances[outcome] for outcome in band), nextafter(1, 0)) for band in bands]
    or_more = [1, *(min(share, nextafter(1, 0)) for share in list(accumulate(reversed(shares)))[-2::-1])]
    rows: list[list[Cell]] = [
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
