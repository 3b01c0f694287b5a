"""Really rolls an expression, die by die, with faces from whoever is asked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from quintain.errors import LimitError
from quintain.rolls import tree
from quintain.rolls.options import RollOptions, describe_roll, with_options

MOST_FACES = 100_000  # in one throw, rerolls and explosions included


@dataclass(frozen=True)
class DiceThrow:
    """One real roll.

    In `shown`, 1→5 is a face that changed, 6! one that exploded, 6!+2 one that compounded, and (3) a dropped one.
    """

    total: int
    kept: tuple[int, ...]  # the faces, from high to low
    notation: str
    shown: str


def throw(expression: tree.DiceExpression, options: RollOptions, face: Callable[[int], int]) -> DiceThrow:
    """Rolls, asking `face(sides)` which side of each die is up, counted from 1 in the order of the faces.

    >>> faces = iter([1, 3, 5])
    >>> throw(tree.DicePool(2, 6), RollOptions(reroll=1, best=1), lambda sides: next(faces))
    DiceThrow(total=5, kept=(5,), notation='2d6, reroll 1s, best 1', shown='1→5, (3)')
    """
    return throw_faces(expression, options, lambda pool: _face_on(pool, face(pool.sides)))


def throw_faces(
    expression: tree.DiceExpression, options: RollOptions, face: Callable[[tree.DicePool], int]
) -> DiceThrow:
    """Rolls, asking `face(pool)` what each die shows: first all the dice of a pool, then its rerolls and explosions."""
    if not tree.is_whole(expression):
        raise tree.not_whole(expression)
    thrower = _Thrower(face)
    total = thrower.value(with_options(expression, options))
    kept = sorted((die.face for die in thrower.dice if die.kept), reverse=True)
    return DiceThrow(int(total), tuple(kept), describe_roll(expression, options), ", ".join(map(str, thrower.dice)))


def _face_on(pool: tree.DicePool, side: int) -> int:
    return pool.listed[side - 1] if pool.listed else pool.faces[0] + side - 1


@dataclass(eq=False)
class _ThrownDie:
    face: int
    kept: bool = True
    counted: int | None = None
    history: str = field(init=False)

    def __post_init__(self) -> None:
        self.history = str(self.face)

    @property
    def worth(self) -> int:
        return self.face if self.counted is None else self.counted

    def turn_to(self, face: int) -> None:
        self.face = face
        self.history += f"→{face}"

    def explode(self) -> None:
        self.history = self.history.removesuffix("!") + "!"

    def compound(self, face: int) -> None:
        self.explode()
        self.face += face
        self.history += f"{face:+}"

    def __str__(self) -> str:
        return self.history if self.kept else f"({self.history})"


class _Thrower:
    """The dice that have been thrown so far."""

    def __init__(self, face: Callable[[tree.DicePool], int]) -> None:
        self.ask = face
        self.asked = 0
        self.dice: list[_ThrownDie] = []

    def value(self, expression: tree.DiceExpression) -> tree.Outcome:
        match expression:
            case tree.FlatNumber(number):
                return number
            case tree.DicePool():
                dice = [_ThrownDie(self._face(expression)) for _ in range(expression.count)]
                for modifier in expression.modifiers:
                    self._modify(dice, modifier, expression)
                self.dice += dice
                value: tree.Outcome = sum(die.worth for die in dice if die.kept)
                tree.check_values([value], expression)
                return value
            case tree.UnaryOperation(function, inner):
                return tree.FUNCTIONS[function](self.value(inner))
            case tree.OperatorChain(first, rest):
                value = self.value(first)
                for sign, part in rest:
                    other = self.value(part)
                    if sign == "/" and other == 0:
                        raise tree.division_by_zero(part)
                    value = tree.OPERATIONS[sign](value, other)
                    tree.check_values([value], expression)
                return value
            case tree.RollGroup():
                return self._group(expression)
            case tree.TotalComparison(left, sign, right):
                return int(tree.COMPARISONS[sign](self.value(left), self.value(right)))

    def _group(self, group: tree.RollGroup) -> tree.Outcome:
        thrown = []
        for part in group.parts:
            start = len(self.dice)
            thrown.append((self.value(part), self.dice[start:]))
        total: tree.Outcome = 0
        ranks = group.ranks
        for rank, (value, dice) in enumerate(sorted(thrown, key=lambda part: part[0], reverse=True)):
            if rank in ranks:
                total += value
            else:
                for die in dice:
                    die.kept = False
        tree.check_values([total], group)
        return total

    def _face(self, pool: tree.DicePool) -> int:
        self.asked += 1
        if self.asked > MOST_FACES:
            raise LimitError(f'"{pool}" rerolled or exploded past the limit of {MOST_FACES:,} dice in one throw.')
        return self.ask(pool)

    def _modify(self, dice: list[_ThrownDie], modifier: tree.DiceModifier, pool: tree.DicePool) -> None:
        kept = [die for die in dice if die.kept]
        match modifier:
            case tree.KeepOrDrop():
                ranks = modifier.ranks(len(kept))
                for rank, die in enumerate(sorted(kept, key=lambda die: die.worth, reverse=True)):
                    die.kept = rank in ranks
            case tree.Clamp():
                for die in kept:
                    if modifier(die.face) != die.face:
                        die.turn_to(modifier(die.face))
            case tree.CountSuccesses():
                for die in kept:
                    die.counted = modifier(die.worth)
            case tree.Reroll(match, repeats, most):
                chosen = set(sorted((die for die in kept if match(die.face)), key=lambda die: die.face)[:most])
                for die in filter(chosen.__contains__, kept):
                    die.turn_to(self._face(pool))
                    while repeats and match(die.face):
                        die.turn_to(self._face(pool))
            case tree.Explode():
                for die in kept:
                    for face in self._explosions(die.face, modifier, pool):
                        if modifier.compounds:
                            die.compound(face)
                        else:
                            die.explode()
                            die = _ThrownDie(face)
                            dice.append(die)

    def _explosions(self, face: int, explode: tree.Explode, pool: tree.DicePool) -> Iterator[int]:
        """The further faces that one die sets off."""
        for _ in range(explode.depth):
            if not pool.trigger(explode)(face):
                return
            face = self._face(pool)
            yield face
