"""The sum of the dice that are kept by rank, without listing the hands."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import comb, sqrt

from quintain.rolls.accumulators import SumAccumulator
from quintain.rolls.budget import RollBudget, digits_of
from quintain.rolls.distribution import Weights, bytes_for, unpack

ScoredFaces = list[tuple[int, int]]  # each face's score, from 0 up, and its weight, in the order of the ranks


def ranked_sum(faces: Weights, dice: int, ranks: range, score: Callable[[int], int], budget: RollBudget) -> Weights:
    """The summed scores of the dice at these ranks, among equal dice sorted from high to low.

    >>> ranked_sum({1: 1, 2: 1, 3: 1}, 2, range(1), int, RollBudget())
    {1: 1, 2: 3, 3: 5}
    """
    if not ranks:
        return {0: 1}
    lowest = min(map(score, faces))
    scores = [(score(face) - lowest, faces[face]) for face in sorted(faces, reverse=True)]
    if ranks.stop > dice - ranks.start:  # fewer ranks are to be filled from the other end
        scores, ranks = scores[::-1], range(dice - ranks.stop, dice - ranks.start)
    outcomes, dropped = max(scores)[0] * len(ranks) + 1, dice - len(ranks)
    # In floating point, only the likely numbers of dice on each face are followed.
    likely_moves = min(ranks.stop, 7 * sqrt(dice)) * min(ranks.stop / 2 + 1, 14 * sqrt(dice / len(faces)) + 10)
    rough_steps = len(faces) * (likely_moves + 10 * ranks.stop) * (5 + outcomes / 700)
    budget.check_size(outcomes, digits_of(sum(faces.values())) * dice, rough_steps)
    if budget.approximate:
        from quintain.rolls import approximate as rough

        budget.spend(rough_steps)
        sums = rough.approximate_ranked_sum(scores, dice, ranks, outcomes)
    elif ranks.start == 0 and 4 * dropped < dice:
        sums = _all_but_the_first(scores[::-1], dice, dropped, outcomes, budget, rough_steps)
    else:
        sums = _face_by_face(scores, dice, ranks, outcomes, budget, rough_steps)
    return {outcome + lowest * len(ranks): weight for outcome, weight in sums.items()}


def _face_by_face(
    scores: ScoredFaces, dice: int, ranks: range, outcomes: int, budget: RollBudget, rough: float
) -> Weights:
    """Deals out the faces in order. All that matters after each is how many dice are placed, and the score so far."""
    later, end = sum(weight for _, weight in scores), ranks.stop
    width = bytes_for(later**dice)
    # Each move multiplies a packed row of weights by a number, which is long only where it fills the last rank.
    row = outcomes * width
    budget.spend(len(scores) * (end * (end + 1) / 2 * (3 + row / 600) + (end - 1) * row * width / 3500), rough)
    rows = [1] + [0] * end
    for score, weight in scores:
        later -= weight
        for old, new, ways in _moves(weight, later, dice, end):
            rows[new] += rows[old] * ways << 8 * width * score * max(new - max(old, ranks.start), 0)
    return unpack(rows[end], width, 0)


def _moves(weight: int, later: int, dice: int, end: int) -> Iterator[tuple[int, int, int]]:
    """The dice placed before and after one face, and the ways; the fullest first, so that rows can change in place."""
    for placed in reversed(range(end)):
        left = dice - placed
        # Once the last kept rank is filled, the other dice may show this face or any later one.
        filling = (weight + later) ** left - later**left
        for showing in range(1, end - placed):
            ways = comb(left, showing) * weight**showing
            filling -= ways * later ** (left - showing)
            yield placed, placed + showing, ways
        yield placed, end, filling


def _all_but_the_first(
    scores: ScoredFaces, dice: int, dropped: int, outcomes: int, budget: RollBudget, rough: float
) -> Weights:
    """For a few dropped dice among many: splits by the face of the last dropped die, and the dice before that face.

    The others show that face or a later one, less the cases where too few show that very face.
    """
    digits = digits_of(sum(weight for _, weight in scores)) * dice
    budget.spend(len(scores) * outcomes * (dropped**2 * (1 + digits / 300) + (dropped + 1) * digits / 8) / 2, rough)
    sums: Counter[int] = Counter()
    onward = _sums_of_many(scores, dice, dropped)
    earlier = 0
    for place, (score, weight) in enumerate(scores):
        later = _sums_of_many(scores[place + 1 :], dice, dropped)
        for before in range(dropped if earlier else 1):
            ways, left, short = comb(dice, before) * earlier**before, dice - before, dropped - before
            terms = [(onward[left], ways, 0)]
            terms += [(later[left - few], -ways * comb(left, few) * weight**few, few) for few in range(short)]
            for row, factor, showing in terms:
                for outcome, share in row.items():
                    sums[outcome + score * (showing - short)] += factor * share
        onward, earlier = later, earlier + weight
    return +sums


def _sums_of_many(scores: ScoredFaces, most: int, numbers: int) -> dict[int, Weights]:
    """The summed scores of `most` dice with these faces, and of the next smaller numbers of dice. Already paid for."""
    die: Weights = {}
    for score, weight in scores:
        die[score] = die.get(score, 0) + weight
    fewest, sums = most - numbers + 1, SumAccumulator(RollBudget())
    rows = {fewest: sums.repeat(die, fewest) if die else {}}
    for number in range(fewest, most):
        rows[number + 1] = sums.add(rows[number], die) if die else {}
    return rows
