"""The exact odds of one pool of dice, by the quickest way that its modifiers allow."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from math import comb, sqrt

from quintain.errors import QuintainError
from quintain.rolls.accumulators import Accumulator, DropAccumulator, Hand, HandAccumulator, SumAccumulator, mapped, mix
from quintain.rolls.budget import RollBudget, digits_of
from quintain.rolls.distribution import K, Weights, bytes_for, has_wide_gaps, unpack
from quintain.rolls.tree import (
    Clamp,
    CountSuccesses,
    DiceModifier,
    DicePool,
    Explode,
    FaceTest,
    KeepOrDrop,
    Reroll,
    kept_ranks,
)

DiceModifiers = Sequence[DiceModifier]

ScoredFaces = list[tuple[int, int]]  # each face's score, from 0 up, and its weight, in the order of the ranks


class PoolOdds:
    """One pool, and the budget for working it out."""

    def __init__(self, pool: DicePool, budget: RollBudget) -> None:
        budget.check_size(pool.sides, digits_of(pool.sides))
        budget.spend(pool.sides * (0.5 + len(pool.modifiers)))
        self.pool = pool
        self.budget = budget
        self.plain = dict(Counter(pool.faces)) if pool.listed else dict.fromkeys(pool.faces, 1)

    def totals(self) -> Weights:
        """The weights of the sum of the kept dice."""
        modifiers, sums = self.pool.modifiers, SumAccumulator(self.budget)
        places = [place for place, modifier in enumerate(modifiers) if isinstance(modifier, KeepOrDrop)]
        if not places:
            return self._rolled(modifiers, sums)
        before, after = modifiers[: places[0]], modifiers[places[-1] + 1 :]
        keeps = [modifier for modifier in modifiers if isinstance(modifier, KeepOrDrop)]
        score = _score(after)
        if score and len(before) + len(keeps) + len(after) == len(modifiers):
            if not any(map(_changes_the_pool, before)):
                ranks = kept_ranks(keeps, self.pool.count)
                faces = self._die(self.plain, before, sums)
                if len(ranks) == self.pool.count:
                    return sums.repeat(mapped(faces, score), self.pool.count)
                if not (self.pool.listed and has_wide_gaps(mapped(faces, score))):
                    return ranked_sum(faces, self.pool.count, ranks, score, self.budget)
            if len(keeps) == 1 and keeps[0].drops:
                drops = DropAccumulator(self.budget, keeps[0].number, keeps[0].highest, score)
                return mapped(self._rolled(before, drops), lambda summary: summary[0])
        hands = self._hands(modifiers[: places[-1] + 1])
        return mapped(hands, lambda hand: sum(map(score, hand))) if score else self._continued(hands, after, sums)

    def hands(self) -> dict[Hand, int]:
        """The weights of the kept faces, from high to low. Counting successes does not hide them."""
        modifiers = list(self.pool.modifiers)
        while modifiers and isinstance(modifiers[-1], CountSuccesses):
            modifiers.pop()
        if any(isinstance(modifier, CountSuccesses) for modifier in modifiers):
            raise QuintainError(f'"{self.pool}" keeps successes, not faces, so it has no list of faces.')
        return self._hands(modifiers)

    def _hands(self, modifiers: DiceModifiers) -> dict[Hand, int]:
        """Works back from the last keep: each stretch of other modifiers acts on the hands that a keep has left."""
        keep = modifiers[-1] if modifiers and isinstance(modifiers[-1], KeepOrDrop) else None
        rest = modifiers[:-1] if keep else modifiers
        start = max((place + 1 for place, modifier in enumerate(rest) if isinstance(modifier, KeepOrDrop)), default=0)
        accumulator = HandAccumulator(self.budget, _part(keep))
        hands = self._hands(rest[:start]) if start else self._rolled(rest, accumulator)
        if 0 < start < len(rest):
            hands = self._continued(hands, rest[start:], accumulator)
        return _kept(hands, keep) if keep else hands

    def _rolled(self, modifiers: DiceModifiers, accumulator: Accumulator[K]) -> dict[K, int]:
        """The whole pool, thrown afresh, under modifiers that keep every die."""
        if modifiers and isinstance(reroll := modifiers[0], Reroll) and reroll.most is not None:
            return self._with_few_rerolls(reroll.match, reroll.most, modifiers[1:], accumulator)
        return accumulator.repeat(self._die(self.plain, modifiers, accumulator), self.pool.count)

    def _with_few_rerolls(
        self, match: FaceTest, most: int, modifiers: DiceModifiers, accumulator: Accumulator[K]
    ) -> dict[K, int]:
        """For each number of low dice: the high dice, the rerolled ones, and the low ones that had to stand."""
        dice = self.pool.count
        low, high = _split(self.plain, match)
        fresh = self._die(self.plain, modifiers, accumulator)
        hands = HandAccumulator(self.budget)
        low_hands = {hands.empty: 1}
        branches = []
        for lows in range(dice + 1):
            if ways := comb(dice, lows) * sum(low.values()) ** lows * sum(high.values()) ** (dice - lows):
                roll = accumulator.repeat(fresh, min(lows, most))
                if lows < dice:
                    highs = accumulator.repeat(self._die(high, modifiers, accumulator), dice - lows)
                    roll = accumulator.add(roll, highs)
                if lows > most:
                    standing = _kept(low_hands, KeepOrDrop(most, highest=False, drops=True))
                    roll = accumulator.add(roll, self._continued(standing, modifiers, accumulator))
                branches.append((ways, roll))
            if lows < dice:
                low_hands = hands.add(low_hands, hands.one(low))
        return mix(branches, self.budget)

    def _continued(self, hands: dict[Hand, int], modifiers: DiceModifiers, accumulator: Accumulator[K]) -> dict[K, int]:
        """Dice that already lie on the table, under further modifiers that keep every die."""
        self.budget.spend(40 * sum(map(len, hands)))
        dice = {face: self._die({face: 1}, modifiers, accumulator) for face in set().union(*hands)}
        rolls = (
            (weight, reduce(accumulator.add, [dice[face] for face in hand], {accumulator.empty: 1}))
            for hand, weight in hands.items()
        )
        return mix(rolls, self.budget)

    def _die(self, faces: Weights, modifiers: DiceModifiers, accumulator: Accumulator[K]) -> dict[K, int]:
        """One die, with any that it adds, under modifiers that keep every die."""
        for place, modifier in enumerate(modifiers):
            match modifier:
                case Clamp() | CountSuccesses():
                    faces = mapped(faces, modifier)
                case Reroll(match, repeats):
                    rerolled, standing = _split(faces, match)
                    fresh = _split(self.plain, match)[1] if repeats else self.plain
                    faces = mix([(sum(rerolled.values()), fresh), (sum(standing.values()), standing)], self.budget)
                case Explode(depth=depth, compounds=True) if depth:
                    faces = self._exploding(faces, self.pool.trigger(modifier), depth, (), SumAccumulator(self.budget))
                case Explode(depth=depth) if depth:
                    rest = modifiers[place + 1 :]
                    return self._exploding(faces, self.pool.trigger(modifier), depth, rest, accumulator)
        return accumulator.one(faces)

    def _exploding(
        self, faces: Weights, match: FaceTest, depth: int, rest: DiceModifiers, accumulator: Accumulator[K]
    ) -> dict[K, int]:
        """Builds the run of added dice from its last, which cannot explode, back to the first die."""
        run = self._die(self.plain, rest, accumulator)
        for remaining in range(depth, 0, -1):
            self.budget.check_steps(remaining * len(run))
            exploding, ending = _split(faces if remaining == 1 else self.plain, match)
            branches = []
            if exploding:
                longer = accumulator.add(self._die(exploding, rest, accumulator), run)
                branches.append((sum(exploding.values()), longer))
            if ending:
                branches.append((sum(ending.values()), self._die(ending, rest, accumulator)))
            run = mix(branches, self.budget)
        return run


def _split(faces: Weights, match: FaceTest) -> tuple[Weights, Weights]:
    """The faces that match, and the others."""
    matching = {face: weight for face, weight in faces.items() if match(face)}
    return matching, {face: weight for face, weight in faces.items() if face not in matching}


def _changes_the_pool(modifier: DiceModifier) -> bool:
    """Whether the dice are no longer a fixed number of equal, independent ones."""
    if isinstance(modifier, Explode):
        return not modifier.compounds
    return isinstance(modifier, Reroll) and modifier.most is not None


def _score(modifiers: DiceModifiers) -> Callable[[int], int] | None:
    """What a face is worth after these modifiers, or None if they roll more dice."""
    changes = [modifier for modifier in modifiers if isinstance(modifier, Clamp | CountSuccesses)]
    if len(changes) < len(modifiers):
        return None
    return (lambda face: reduce(lambda value, change: change(value), changes, face)) if changes else int


def _part(keep: KeepOrDrop | None) -> slice:
    """The part of a growing hand that may still be kept in the end."""
    if keep is None or keep.drops:
        return slice(None)
    return slice(keep.number) if keep.highest or not keep.number else slice(-keep.number, None)


def _kept(hands: dict[Hand, int], keep: KeepOrDrop) -> dict[Hand, int]:
    return mapped(hands, lambda hand: tuple(hand[rank] for rank in keep.ranks(len(hand))))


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
    float_steps = len(faces) * (likely_moves + 10 * ranks.stop) * (5 + outcomes / 700)
    budget.check_size(outcomes, digits_of(sum(faces.values())) * dice, float_steps)
    if budget.approximate:
        from quintain.rolls.approximate import approximate_ranked_sum

        budget.spend(float_steps)
        sums = approximate_ranked_sum(scores, dice, ranks, outcomes)
    elif ranks.start == 0 and 4 * dropped < dice:
        sums = _all_but_the_first(scores[::-1], dice, dropped, outcomes, budget, float_steps)
    else:
        sums = _face_by_face(scores, dice, ranks, outcomes, budget, float_steps)
    return {outcome + lowest * len(ranks): weight for outcome, weight in sums.items()}


def _face_by_face(
    scores: ScoredFaces, dice: int, ranks: range, outcomes: int, budget: RollBudget, float_steps: float
) -> Weights:
    """Deals out the faces in order. All that matters after each is how many dice are placed, and the score so far."""
    later, end = sum(weight for _, weight in scores), ranks.stop
    width = bytes_for(later**dice)
    # Each move multiplies a packed row of weights by a number, which is long only where it fills the last rank.
    row = outcomes * width
    budget.spend(len(scores) * (end * (end + 1) / 2 * (3 + row / 600) + (end - 1) * row * width / 3500), float_steps)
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
    scores: ScoredFaces, dice: int, dropped: int, outcomes: int, budget: RollBudget, float_steps: float
) -> Weights:
    """For a few dropped dice among many: splits by the face of the last dropped die, and the dice before that face.

    The others show that face or a later one, less the cases where too few show that very face.
    """
    digits = digits_of(sum(weight for _, weight in scores)) * dice
    steps = len(scores) * outcomes * (dropped**2 * (1 + digits / 300) + (dropped + 1) * digits / 8) / 2
    budget.spend(steps, float_steps)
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
