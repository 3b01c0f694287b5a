"""The sum of the dice that are kept by rank, without listing the hands.

The faces are dealt out one by one from the best. All that matters after each is how many dice have been placed, with
the score so far; once the last kept rank is filled, the other dice need only be worse.
"""

from collections.abc import Callable, Iterator
from math import comb

from quintain.chance.budget import Budget, digits_of
from quintain.chance.convolution import Weights, bytes_for, unpack

Move = tuple[int, int, int, int]  # dice placed before and after, the ways to do it, and the score gained


def ranked_sum(faces: Weights, dice: int, ranks: range, score: Callable[[int], int], budget: Budget) -> Weights:
    """The summed scores of the dice at these ranks, among equal dice sorted from high to low.

    >>> ranked_sum({1: 1, 2: 1, 3: 1}, 2, range(1), int, Budget())
    {1: 1, 2: 3, 3: 5}
    """
    if not ranks:
        return {0: 1}
    from_the_top = ranks.stop <= dice - ranks.start
    if not from_the_top:
        ranks = range(dice - ranks.stop, dice - ranks.start)
    scores = [(score(face), faces[face]) for face in sorted(faces, reverse=from_the_top)]
    lowest, total, end = min(scores)[0], sum(faces.values()), ranks.stop
    outcomes, digits = (max(scores)[0] - lowest) * len(ranks) + 1, digits_of(total) * dice
    budget.check_size(outcomes, digits)
    layers = _layers([(value - lowest, weight) for value, weight in scores], dice, ranks)
    moves = len(faces) * end * (end + 1) / 2
    rough_steps = moves * (8 + outcomes / 500 + digits / 50)
    if budget.approximate:
        from quintain.chance import rough

        budget.spend(rough_steps)
        powers = [total**number for number in range(dice + 1)]
        chances = (
            ((old, new, ways / powers[(dice if new == end else new) - old], gain) for old, new, ways, gain in layer)
            for layer in layers
        )
        return {
            outcome + lowest * len(ranks): weight for outcome, weight in rough.follow(chances, end, outcomes).items()
        }
    # Each move multiplies a row of weights by a number, which is long only where it fills the last rank.
    row = outcomes * (digits + 3)
    budget.spend(moves * (3 + row / 1500) + len(faces) * (end - 1) * row * digits / 20_000, rough_steps)
    width = bytes_for(total**dice)
    states = [1] + [0] * end
    for layer in layers:
        for old, new, ways, gain in layer:
            states[new] += states[old] * ways << 8 * width * gain
    return unpack(states[end], width, lowest * len(ranks))


def _layers(scores: list[tuple[int, int]], dice: int, ranks: range) -> Iterator[Iterator[Move]]:
    worse = sum(weight for _, weight in scores)
    for score, weight in scores:
        worse -= weight
        yield _moves(score, weight, worse, dice, ranks)


def _moves(score: int, weight: int, worse: int, dice: int, ranks: range) -> Iterator[Move]:
    """The moves that one face allows. The fullest states come first, so that a table can be updated in place."""
    for placed in reversed(range(ranks.stop)):
        left, first_kept = dice - placed, max(placed, ranks.start)
        filling = (weight + worse) ** left - worse**left
        for showing in range(1, ranks.stop - placed):
            ways = comb(left, showing) * weight**showing
            filling -= ways * worse ** (left - showing)
            yield placed, placed + showing, ways, score * max(placed + showing - first_kept, 0)
        yield placed, ranks.stop, filling, score * (ranks.stop - first_kept)
