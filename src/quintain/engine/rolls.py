"""What a program's roll can give."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from math import gcd
from operator import add
from typing import NamedTuple

from quintain import limits
from quintain.chance import Distribution, Expression, Handling, parse, single_die, sorted_faces, totals
from quintain.errors import LimitError
from quintain.language.faces import packed
from quintain.language.vocabulary import Vocabulary

Outcomes = tuple[tuple[int, int], ...]  # each value with its weight


class Dice(NamedTuple):
    sign: int
    expression: Expression
    handling: Handling


def dice_of(vocabulary: Vocabulary, number: int) -> Expression:
    return vocabulary.dice[number] if number > 0 else single_die(-number) if number else parse("0")


def terms_of(vocabulary: Vocabulary, signs: Sequence[int], numbers: Sequence[int]) -> tuple[Dice, ...]:
    """`numbers` holds each term's dice and then its handling."""
    size = 1 + len(Handling._fields)
    return tuple(
        Dice(sign, dice_of(vocabulary, numbers[at]), Handling(*numbers[at + 1 : at + size]))
        for sign, at in zip(signs, range(0, len(numbers), size), strict=True)
    )


@lru_cache(maxsize=1024)
def summed(terms: tuple[Dice, ...]) -> Distribution:
    parts = [(sign, totals(expression, handling)) for sign, expression, handling in terms]
    return reduce(add, (part if sign > 0 else -part for sign, part in parts))


def outcomes(terms: tuple[Dice, ...], faces: bool, plus: int, test: bool) -> Outcomes:
    if faces:
        weights = {packed(kept): weight for kept, weight in sorted_faces(*terms[0][1:]).items()}
    elif test:
        total = summed(terms)
        passes = sum(weight for value, weight in total.weights.items() if value + plus >= 0)
        weights = {0: total.total - passes, 1: passes}
    else:
        weights = {value + plus: weight for value, weight in summed(terms).weights.items()}
        if max(map(abs, weights)) > limits.VALUE:
            raise LimitError(f"A value here passes the limit of ±{limits.VALUE:,}.")
    common = gcd(*weights.values())
    return tuple((value, weight // common) for value, weight in weights.items() if weight)
