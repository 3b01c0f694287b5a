"""The functions that every expression may call, whatever it is about."""

import math
from fractions import Fraction
from itertools import pairwise

from quintain import limits
from quintain.errors import LimitError, QuintainError
from quintain.lab.expressions.values import (
    ClaimFunction,
    ClaimValue,
    ExactNumber,
    ListValue,
    Percent,
    UndefinedError,
    as_number,
    as_series,
    as_truth,
    as_whole,
    value_text,
)


def _filled(name: str, items: ClaimValue) -> ListValue:
    series = as_series(items)
    if not series.values:
        # A test of nothing would pass or fail whatever the game does, so it is a fault. A figure of nothing is a gap.
        error = QuintainError if name in ("all", "any") else UndefinedError
        raise error(f"{name}() was given nothing to look at: its list is empty. Check the `if` that filters it.")
    return series


def _numbers(name: str, first: ClaimValue, *more: ClaimValue) -> list[ExactNumber]:
    return [as_number(value) for value in ((first, *more) if more else _filled(name, first).values)]


def _ranked(name: str, items: ClaimValue, count: ClaimValue, sign: int) -> ListValue:
    """The first `count` values from one end, and any that tie with the last of them."""
    numbers = [sign * number for number in _numbers(name, items)]
    order = sorted(range(len(numbers)), key=numbers.__getitem__)
    last = numbers[order[min(max(as_whole(count), 1), len(order)) - 1]]
    return as_series(items).pick(index for index in order if numbers[index] <= last)


def _sources(name: str, items: ClaimValue, sign: int) -> ListValue:
    if not (sources := _ranked(name, items, 1, sign).sources):
        raise QuintainError(f"{name}() needs a list made with `for`, such as {name}(a.damage for a in attacks()).")
    return ListValue(sources)


def _steps(name: str, items: ClaimValue) -> list[ExactNumber]:
    numbers = _numbers(name, items)
    if len(numbers) < 2:
        raise UndefinedError(f"{name}() needs two values or more.")
    return [after - before for before, after in pairwise(numbers)]


def _range(first: ClaimValue, stop: ClaimValue | None = None, step: ClaimValue = 1) -> ListValue:
    if not as_whole(step):
        raise QuintainError("range() cannot step by 0.")
    numbers = range(as_whole(first)) if stop is None else range(as_whole(first), as_whole(stop), as_whole(step))
    if numbers[limits.LOOP_TURNS :]:
        raise LimitError(f"This range is longer than the limit of {limits.LOOP_TURNS:,} numbers.")
    return ListValue(tuple(numbers))


def _round(number: ClaimValue, places: ClaimValue = 0) -> Fraction:
    if not 0 <= as_whole(places) <= 12:
        raise QuintainError("round() keeps from 0 to 12 places.")
    scale = 10 ** as_whole(places)
    return Fraction(math.floor(as_number(number) * scale + Fraction(1, 2)), scale)


def divide(top: ExactNumber, bottom: ExactNumber) -> Fraction:
    if not bottom:
        raise UndefinedError("This divides by zero.")
    return Fraction(top, bottom)


def _within(share: ClaimValue, first: ClaimValue, *more: ClaimValue) -> bool:
    numbers = _numbers("within", first, *more)
    return max(numbers) - min(numbers) <= as_number(share) * max(max(numbers), -min(numbers))


def _distinct(items: ClaimValue) -> ListValue:
    firsts: dict[object, ClaimValue] = {}
    for value in as_series(items).values:
        firsts.setdefault(value_text(value) if isinstance(value, ListValue) else value, value)
    return ListValue(tuple(firsts.values()))


def _mean(items: ClaimValue) -> Fraction:
    numbers = _numbers("mean", items)
    return Fraction(sum(numbers), len(numbers))


FUNCTIONS: dict[str, ClaimFunction] = {
    "all": lambda items: all(map(as_truth, _filled("all", items).values)),
    "any": lambda items: any(map(as_truth, _filled("any", items).values)),
    "len": lambda items: len(as_series(items).values),
    "sum": lambda items: sum(map(as_number, as_series(items).values)),
    "mean": _mean,
    "min": lambda first, *more: min(_numbers("min", first, *more)),
    "max": lambda first, *more: max(_numbers("max", first, *more)),
    "lowest": lambda items, count=1: _ranked("lowest", items, count, 1),
    "highest": lambda items, count=1: _ranked("highest", items, count, -1),
    "worst": lambda items: _sources("worst", items, 1),
    "best": lambda items: _sources("best", items, -1),
    "rising": lambda items: all(step > 0 for step in _steps("rising", items)),
    "falling": lambda items: all(step < 0 for step in _steps("falling", items)),
    "within": _within,
    "distinct": _distinct,
    "range": _range,
    "abs": lambda number: abs(Fraction(as_number(number))),
    "round": _round,
    "percent": lambda number: Percent(as_number(number)),
}
