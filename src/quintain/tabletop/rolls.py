"""The roll at which a program waits, made with faces from the table or from chance."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from random import Random

from quintain.compiler.ir.program import RollDice
from quintain.errors import QuintainError, listed, placed
from quintain.formats import command_line
from quintain.packs.cells import shown, whole_number
from quintain.rolls.options import describe_roll, with_options
from quintain.rolls.throwing import throw_faces
from quintain.rolls.tree import CountSuccesses, DicePool, Explode, Reroll, TotalComparison, pools_of
from quintain.runtime.state import FightState, ThrownRoll
from quintain.tabletop.log import Face, LogEvent

TypedFaces = str | Iterable[Face]
_FATE_FACES = {"+": 1, "-": -1, "−": -1}


def read_faces(given: TypedFaces) -> list[str]:
    """The faces, as typed or as a list. Commas divide them, and so do spaces between numbers.

    >>> read_faces("4, 2 6; hit luck, +1")
    ['4', '2', '6', 'hit luck', '+1']
    """
    if not isinstance(given, str):
        return [shown(face) for face in given]
    parts = [part.split() for part in re.split(r"[,;]", given)]
    are_numbers = [all(re.fullmatch(r"[-+−]?\d+|[-+−]", word) for word in part) for part in parts]
    return [
        face for part, apart in zip(parts, are_numbers, strict=True) for face in (part if apart else [" ".join(part)])
    ]


def faces_option(faces: Iterable[Face]) -> str:
    """The option that gives these faces again, to be pasted.

    >>> faces_option([4, 2])
    '--dice 4,2'
    """
    text = ",".join(re.sub(r"\s*[,;]\s*", " ", str(face)) for face in faces)
    return f"--dice {text}" if re.fullmatch(r"[\w,+-]+", text) else command_line("--dice", text).partition(" ")[2]


class FaceError(Exception):
    """A face that the next die cannot show. It is no fault of the rules, so it has no place in them."""


class OutOfFacesError(Exception):
    """The roll needs more faces. `die` names the next, and the text is the same with its article."""

    def __init__(self, die: str) -> None:
        super().__init__(with_article(die))
        self.die = die


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _may_roll_more(pool: DicePool) -> bool:
    return any(isinstance(modifier, Reroll | Explode) for modifier in pool.modifiers)


class PendingRoll(ABC):
    """The roll or draw at which a program waits.

    `roller` is a seat, or -1 if the rules name nobody. `count` is the number of dice to pick up, before any reroll.
    Where faces have names, `named_faces` has each with how many sides or cards show it.
    """

    count = 1
    deck = ""
    is_a_sides = False  # the roller stands for its whole side

    def __init__(self, state: FightState) -> None:
        assert isinstance(state.step, RollDice)
        self._site = state.program.messages[state.step.site]
        self._text = partial(state.narrator.roll, state.pause, state.asked)
        self.is_internal = not self._site.is_from_pack
        self.roller = state.operands[1]
        self.who = state.names[self.roller] if self.roller >= 0 else ""
        self.named_faces: dict[str, int] = {}

    def __str__(self) -> str:
        return self._text(self.who)

    @abstractmethod
    def face(self, given: Face) -> Face:
        """One face as it was typed, in the form in which it is saved."""

    @abstractmethod
    def with_faces(self, faces: Iterable[Face]) -> tuple[int, LogEvent]:
        """The value for the rules, and the line for the log. It takes only as many faces as it needs."""

    @abstractmethod
    def with_random_faces(self, random: Random, first: Sequence[Face] = ()) -> tuple[int, LogEvent]:
        """The value and the line for random faces, after any that have been rolled already."""

    @abstractmethod
    def next_dice(self, faces: Sequence[Face]) -> list[str]:
        """The dice that are sure to be wanted after these faces."""

    @abstractmethod
    def advice(self) -> str:
        """How to type this roll."""

    def read(self, given: TypedFaces) -> list[Face]:
        with self._advising():
            return [self.face(face) for face in read_faces(given)]

    def with_typed(self, faces: Iterable[Face]) -> tuple[int, LogEvent]:
        """As `with_faces`, but a refusal also says how to type the roll."""
        with self._advising():
            return self.with_faces(faces)

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except FaceError as error:
            raise QuintainError(f"{error} {self.advice()}") from None

    @property
    def takes_total(self) -> bool:
        return False

    def total_in(self, typed: str, faces: Sequence[Face]) -> int | None:
        """The total, if one was typed."""
        return None

    def with_total(self, total: int) -> tuple[int, LogEvent]:
        """The value and the line for a roll whose faces are not told."""
        raise QuintainError(f"The rules look at each die of this roll, so a total will not do. {self.advice()}")


class NumberRoll(PendingRoll):
    """A roll of dice that show numbers."""

    def __init__(self, state: FightState) -> None:
        super().__init__(state)
        assert isinstance(state.step, RollDice)
        self._state = state
        ((_, dice, options),) = state.pause.dice(state.asked)
        self._expression, self._options = dice, options
        self.notation = describe_roll(dice, options)
        self.pools = [pool for pool in pools_of(with_options(dice, options)) if pool.count]
        self.count = sum(pool.count for pool in self.pools)
        self._gives_list = bool(state.step.faces)
        self._counts = options.count > 0
        self._is_bare = isinstance(dice, DicePool)

    def face(self, given: Face) -> int:
        if isinstance(given, int):
            return given
        if given in _FATE_FACES and any(pool.fudge for pool in self.pools):
            return _FATE_FACES[given]
        return whole_number("A face", given)

    def with_faces(self, faces: Iterable[Face]) -> tuple[int, LogEvent]:
        left = map(self.face, faces)

        def next_face(die: DicePool) -> int:
            face = next(left, None)
            if face is None:
                raise OutOfFacesError(die.die)
            if face not in die.faces:
                shows = listed(dict.fromkeys(die.listed), "or") if die.listed else f"{die.faces[0]} to {die.faces[-1]}"
                raise FaceError(f"A {die.die} shows {shows}, not {face}.")
            return face

        return self._throw(next_face)

    @property
    def takes_total(self) -> bool:
        """Whether the rules see only a total, and it is more than the face of one die."""
        return not self._gives_list and (self.count > 1 or not self._is_bare or any(p.modifiers for p in self.pools))

    def total_in(self, typed: str, faces: Sequence[Face]) -> int | None:
        """A total stands after "=", or is alone and too high for one die of a sum."""
        if (text := typed.strip()).startswith("="):
            return whole_number("A total", text[1:].strip())
        numbers = [self.face(face) for face in read_faces(text)]
        counts = any(isinstance(modifier, CountSuccesses) for pool in self.pools for modifier in pool.modifiers)
        is_sum = self.count > 1 and not (self._gives_list or counts or faces)
        highest = max(pool.listed[-1] if pool.listed else pool.sides for pool in self.pools)
        return numbers[0] if is_sum and len(numbers) == 1 and numbers[0] > highest else None

    def with_total(self, total: int) -> tuple[int, LogEvent]:
        if self._gives_list:
            return super().with_total(total)
        state = self._state
        totals = {value for value, _ in state.outcomes()}
        if total not in totals:
            span = "" if min(totals) < total < max(totals) else f" It gives {min(totals)} to {max(totals)}."
            raise QuintainError(f"A roll of {self.notation} cannot give {total}.{span} {self.advice()}")
        return total, LogEvent("roll", f"{self}: {total} in all.")

    def advice(self) -> str:
        middles = [pool.faces[len(pool.faces) // 2] for pool in self.pools for _ in range(pool.count)]
        example = " ".join(map(str, middles[:6])) + (" ..." if len(middles) > 6 else "")
        faces = f"each face, as in {example}" if self.count > 1 else "the face that the die shows"
        if not self.takes_total:
            return f"Type {faces}. The rules add any bonus."
        total = "how many count" if self._counts else f"the total of {self.notation}"
        if isinstance(self._expression, TotalComparison):
            total = f"1 if {self.notation} holds and 0 if not"
        value, _ = self.with_random_faces(Random(0), middles)
        return f"Type {faces}, or {total}, as in ={value}. The rules add any other bonus."

    def next_dice(self, faces: Sequence[Face]) -> list[str]:
        try:
            self.with_faces(faces)
        except OutOfFacesError as error:
            # A pool's rerolls and explosions come before the next pool, so the count is known only up to the first.
            plain = len(list(takewhile(lambda pool: not _may_roll_more(pool), self.pools)))
            sure = [pool.die for pool in self.pools[: plain + 1] for _ in range(pool.count)]
            return sure[len(faces) :] or [error.die]
        return []

    def with_random_faces(self, random: Random, first: Sequence[Face] = ()) -> tuple[int, LogEvent]:
        left = map(self.face, first)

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
        assert self._site.place
        with placed(self._site.place):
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
