"""The roll at which a program waits, made with faces from the table or from chance."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from random import Random

from quintain.compiler.ir.program import RollDice
from quintain.errors import QuintainError, listed, placed
from quintain.packs.cells import whole_number
from quintain.rolls.options import describe_roll, with_options
from quintain.rolls.throwing import throw_faces
from quintain.rolls.tree import CountSuccesses, DicePool, Explode, Reroll, TotalComparison, pools_of
from quintain.runtime.state import FightState, ThrownRoll
from quintain.tabletop.log import LogEvent

TypedFaces = str | Iterable[int]


def read_faces(given: TypedFaces) -> list[int]:
    """The faces of dice, as typed or as a list.

    >>> read_faces("4, 2 6")
    [4, 2, 6]
    """
    words = re.split(r"[\s,;]+", given) if isinstance(given, str) else map(str, given)
    return [whole_number("A face", word) for word in words if word]


class FaceError(Exception):
    """A `face` that the next `die` cannot show; or, if it is None, the faces have run out."""

    def __init__(self, die: DicePool, face: int | None) -> None:
        faces = (
            listed(map(str, dict.fromkeys(die.listed)), "or") if die.listed else f"{die.faces[0]} to {die.faces[-1]}"
        )
        super().__init__(f"A {die_name(die)} shows {faces}, not {face}.")
        self.die, self.face = die, face


def die_name(pool: DicePool) -> str:
    return pool.die


def _may_roll_more(pool: DicePool) -> bool:
    return any(isinstance(modifier, Reroll | Explode) for modifier in pool.modifiers)


class PendingRoll:
    """The roll at which a program waits.

    `roller` is a seat, or -1 if the rules name nobody. `pools` are the dice to pick up, before any reroll.
    """

    def __init__(self, state: FightState) -> None:
        step = state.step
        assert isinstance(step, RollDice)
        self._state = state
        message = state.program.messages[step.site]
        self.label = message.name
        self.is_internal = not message.is_from_pack
        self.roller = state.operands[1]
        self.who = state.names[self.roller] if self.roller >= 0 else ""
        ((_, dice, options),) = state.pause.dice(state.asked)
        self._expression, self._options, self._place = dice, options, message.place
        self.notation = describe_roll(dice, options)
        self.pools = [pool for pool in pools_of(with_options(dice, options)) if pool.count]
        self._gives_list = step.faces
        self._counts = options.count > 0
        self._dice = sum(pool.count for pool in self.pools)
        self._is_bare = isinstance(dice, DicePool)

    def __str__(self) -> str:
        lead = f"{self.who} rolls" if self.who else "Roll"
        return f"{lead} {self.notation}" + (f" ({self.label})" if self.label else "")

    def with_faces(self, faces: Iterable[int]) -> tuple[int, LogEvent]:
        """The value for the rules, and the line for the log. It takes only as many faces as it needs."""
        left = iter(faces)

        def next_face(die: DicePool) -> int:
            face = next(left, None)
            if face is None or face not in die.faces:
                raise FaceError(die, face)
            return face

        return self._throw(next_face)

    @property
    def takes_total(self) -> bool:
        """Whether the rules see only a total, and it is more than the face of one die."""
        return not self._gives_list and (self._dice > 1 or not self._is_bare or any(p.modifiers for p in self.pools))

    def total_in(self, typed: str, faces: Sequence[int]) -> int | None:
        """The total, if one was typed: after "=", or alone and too high for one die of a sum."""
        if (text := typed.strip()).startswith("="):
            return whole_number("A total", text[1:].strip())
        numbers = read_faces(text)
        counts = any(isinstance(modifier, CountSuccesses) for pool in self.pools for modifier in pool.modifiers)
        is_sum = self._dice > 1 and not (self._gives_list or counts or faces)
        highest = max(pool.listed[-1] if pool.listed else pool.sides for pool in self.pools)
        return numbers[0] if is_sum and len(numbers) == 1 and numbers[0] > highest else None

    def with_total(self, total: int) -> tuple[int, LogEvent]:
        """The value and the line for a roll whose faces are not told."""
        if self._gives_list:
            raise QuintainError(f"The rules look at each die of this roll, so a total will not do. {self.advice()}")
        state = self._state
        totals = {value for value, _ in state.outcomes()}
        if total not in totals:
            span = "" if min(totals) < total < max(totals) else f" It gives {min(totals)} to {max(totals)}."
            raise QuintainError(f"A roll of {self.notation} cannot give {total}.{span} {self.advice()}")
        return total, LogEvent("roll", f"{self}: {total} in all.")

    def advice(self) -> str:
        """How to type this roll."""
        middles = [pool.faces[len(pool.faces) // 2] for pool in self.pools for _ in range(pool.count)]
        example = " ".join(map(str, middles[:6])) + (" ..." if len(middles) > 6 else "")
        faces = f"each face, as in {example}" if self._dice > 1 else "the face that the die shows"
        if not self.takes_total:
            return f"Type {faces}. The rules add any bonus."
        total = "how many count" if self._counts else f"the total of {self.notation}"
        if isinstance(self._expression, TotalComparison):
            total = f"1 if {self.notation} holds and 0 if not"
        value, _ = self.with_random_faces(Random(0), middles)
        return f"Type {faces}, or {total}, as in ={value}. The rules add any other bonus."

    def next_dice(self, faces: Sequence[int]) -> list[DicePool]:
        """The dice that are sure to be wanted after these faces, each as the pool that it is part of."""
        try:
            self.with_faces(faces)
        except FaceError as error:
            # A pool's rerolls and explosions come before the next pool, so the count is known only up to the first.
            plain = len(list(takewhile(lambda pool: not _may_roll_more(pool), self.pools)))
            sure = [pool for pool in self.pools[: plain + 1] for _ in range(pool.count)]
            return sure[len(faces) :] or [error.die]
        return []

    def with_random_faces(self, random: Random, first: Iterable[int] = ()) -> tuple[int, LogEvent]:
        """The value and the line for random faces, after any that have been rolled already."""
        left = iter(first)

        def next_face(die: DicePool) -> int:
            drawn = random.choice(die.faces)
            given = next(left, drawn)
            return given if given in die.faces else drawn

        return self._throw(next_face)

    def _throw(self, face_of: Callable[[DicePool], int]) -> tuple[int, LogEvent]:
        faces, sides_up = [], []

        def face(pool: DicePool) -> int:
            # Saved fights log a d3 and a dF of one roll with the faces of whichever comes first.
            die = pool if pool.listed else next(p for p in self.pools if p.sides == pool.sides and not p.listed)
            faces.append(face_of(die))
            sides_up.append(die.faces.index(faces[-1]))
            return pool.faces[sides_up[-1]]

        # The stepper names a die only by its number of sides, so the faces are gathered first.
        assert self._place
        with placed(self._place):
            throw_faces(self._expression, self._options, face)
        replayed = iter(sides_up)
        thrown = self._state.throw(lambda sides: next(replayed) + 1)
        return thrown.value, LogEvent("roll", f"{self}: {self._outcome(thrown)}.", tuple(faces))

    def _outcome(self, thrown: ThrownRoll) -> str:
        (throw,) = thrown.throws
        if self._counts:
            return f"{throw.shown}, of which {throw.total} {'counts' if throw.total == 1 else 'count'}"
        is_plain = self._gives_list or throw.shown == str(throw.total)
        return throw.shown if is_plain else f"{throw.shown}, for {throw.total}"
