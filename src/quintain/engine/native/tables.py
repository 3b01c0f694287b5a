"""The tables that native code draws from: Walker's alias method, over the exact weights of each roll.

All tables share one array. It starts with slots that lead, by a hash of a roll's varying numbers, to its table; those
are made the first time that a fight needs them. A table is its length, then a threshold and two values for each column.
"""

from array import array
from collections.abc import Sequence
from copy import copy
from ctypes import c_int64

from quintain.engine.rolls import Outcomes, outcomes, terms_of
from quintain.errors import placed
from quintain.language.program import Program, Roll

SLOT_BITS = 14
SLOTS = 1 << SLOT_BITS
MOST_VARYING = SLOTS // 2
STIRRER = 0x9E3779B97F4A7C15
_WORD = 1 << 64
_MOST_NUMBERS = 8_000_000


def signed(word: int) -> int:
    return c_int64(word).value


def spoken_for(weight: int, total: int) -> int:
    """How many of the 2**64 random numbers go to this weight."""
    return signed(min(_WORD - 1, weight * _WORD // total))


def alias_table(weighted: Outcomes) -> list[int]:
    total = sum(weight for _, weight in weighted)
    heights = [(weight * len(weighted), value) for value, weight in weighted]
    short, tall = [pair for pair in heights if pair[0] < total], [pair for pair in heights if pair[0] >= total]
    table = [len(weighted)]
    while short:
        (height, value), (spare, alias) = short.pop(), tall.pop()
        table += [spoken_for(height, total), value, alias]
        spare -= total - height
        (short if spare < total else tall).append((spare, alias))
    return table + [number for _, value in tall for number in (0, value, value)]


class Tables:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.numbers = array("q", bytes(8 * SLOTS))
        self._sites: list[Roll] = []
        self._fixed: dict[Outcomes, int] = {}
        self._varying = 0

    @property
    def is_full(self) -> bool:
        return self._varying >= MOST_VARYING or len(self.numbers) > _MOST_NUMBERS

    def for_one_thread(self) -> "Tables":
        own = copy(self)
        own.numbers = array("q", self.numbers)
        return own

    def site(self, roll: Roll) -> int:
        self._sites.append(roll)
        return len(self._sites) - 1

    def outcomes(self, roll: Roll, varying: Sequence[int], plus: int = 0, test: bool = False) -> Outcomes:
        given = iter(varying)
        numbers = [part if isinstance(part, int) else next(given) for part in roll.inputs()[2:]]
        place = self.program.topics[roll.site].place
        assert place
        with placed(place):
            terms = terms_of(self.program.vocabulary, [term.sign for term in roll.terms], numbers)
            return outcomes(terms, roll.faces, plus, test)

    def add_fixed(self, weighted: Outcomes) -> int:
        if weighted not in self._fixed:
            self._fixed[weighted] = len(self.numbers)
            self.numbers.extend(alias_table(weighted))
        return self._fixed[weighted]

    def add_varying(self, details: Sequence[int]) -> None:
        """`details` starts with the roll's site and its varying numbers."""
        roll = self._sites[details[0]]
        key = details[: 1 + sum(not isinstance(part, int) for part in roll.inputs()[2:])]
        table = alias_table(self.outcomes(roll, key[1:]))
        stirred = 0
        for part in key:
            stirred = (stirred + part) * STIRRER % _WORD
        slot = stirred >> 64 - SLOT_BITS
        while self.numbers[slot]:
            slot = (slot + 1) % SLOTS
        self.numbers[slot] = len(self.numbers)
        self.numbers.extend([*key, *table])
        self._varying += 1
