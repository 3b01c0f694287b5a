"""The tables that native code draws from: Walker's alias method, over the exact weights of each roll.

All tables share one array. It starts with slots that lead, by a hash of a roll's varying numbers, to its table; those
are made the first time that a fight needs them. A table is its length, then a threshold and two values for each column.
"""

from array import array
from collections.abc import Sequence
from copy import copy
from ctypes import c_int64

from quintain.compiler.ir.program import Program, RollDice
from quintain.errors import placed
from quintain.runtime.interpreter import WeightedOutcomes, outcomes, terms_of
from quintain.runtime.native.writer import FormulaEmitter, KernelStatus, LlvmWriter

SLOT_BITS = 14
SLOTS = 1 << SLOT_BITS
MOST_VARYING = SLOTS // 2
HASH_MULTIPLIER = 0x9E3779B97F4A7C15
_WORD = 1 << 64
_MOST_NUMBERS = 8_000_000


def signed(word: int) -> int:
    return c_int64(word).value


def random_threshold(weight: int, total: int) -> int:
    """How many of the 2**64 random numbers go to this weight."""
    return signed(min(_WORD - 1, weight * _WORD // total))


def alias_table(weighted: WeightedOutcomes) -> list[int]:
    total = sum(weight for _, weight in weighted)
    heights = [(weight * len(weighted), value) for value, weight in weighted]
    short, tall = [pair for pair in heights if pair[0] < total], [pair for pair in heights if pair[0] >= total]
    table = [len(weighted)]
    while short:
        (height, value), (spare, alias) = short.pop(), tall.pop()
        table += [random_threshold(height, total), value, alias]
        spare -= total - height
        (short if spare < total else tall).append((spare, alias))
    return table + [number for _, value in tall for number in (0, value, value)]


class AliasTables:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.numbers = array("q", bytes(8 * SLOTS))
        self._sites: list[RollDice] = []
        self._fixed: dict[WeightedOutcomes, int] = {}
        self._varying = 0

    @property
    def is_full(self) -> bool:
        return self._varying >= MOST_VARYING or len(self.numbers) > _MOST_NUMBERS

    def for_one_thread(self) -> "AliasTables":
        own = copy(self)
        own.numbers = array("q", self.numbers)
        return own

    def site(self, roll: RollDice) -> int:
        self._sites.append(roll)
        return len(self._sites) - 1

    def outcomes(self, roll: RollDice, varying: Sequence[int], plus: int = 0, test: bool = False) -> WeightedOutcomes:
        given = iter(varying)
        numbers = [part if isinstance(part, int) else next(given) for part in roll.operands()[2:]]
        place = self.program.messages[roll.site].place
        assert place
        with placed(place):
            terms = terms_of(self.program.vocabulary, [term.sign for term in roll.terms], numbers)
            return outcomes(terms, roll.faces, plus, test)

    def add_fixed(self, weighted: WeightedOutcomes) -> int:
        if weighted not in self._fixed:
            self._fixed[weighted] = len(self.numbers)
            self.numbers.extend(alias_table(weighted))
        return self._fixed[weighted]

    def add_varying(self, details: Sequence[int]) -> None:
        """`details` starts with the roll's site and its varying numbers."""
        roll = self._sites[details[0]]
        key = details[: 1 + sum(not isinstance(part, int) for part in roll.operands()[2:])]
        table = alias_table(self.outcomes(roll, key[1:]))
        hashed = 0
        for part in key:
            hashed = (hashed + part) * HASH_MULTIPLIER % _WORD
        slot = hashed >> 64 - SLOT_BITS
        while self.numbers[slot]:
            slot = (slot + 1) % SLOTS
        self.numbers[slot] = len(self.numbers)
        self.numbers.extend([*key, *table])
        self._varying += 1


# The generator is Wang Yi's wyrand (public domain); SplitMix64's finisher spreads the fights over its cycle.
_STRIDE, _TWIST = signed(0xA0761D6478BD642F), signed(0xE7037ED1A0B428DB)

_SPREADERS = ((30, signed(0xBF58476D1CE4E5B9)), (27, signed(0x94D049BB133111EB)), (31, 1))


class RollEmitter:
    """Writes rolls as LLVM text. With `shortcuts`, simple ones skip their table, and so fall differently.

    Code that serves many match-ups takes none, since what is simple there depends on which others it serves.
    """

    def __init__(self, program: Program, code: LlvmWriter, formulas: FormulaEmitter, shortcuts: bool = True) -> None:
        self.shortcuts = shortcuts
        self.code = code
        self.formulas = formulas
        self.tables = AliasTables(program)

    def seed(self, number: str) -> None:
        code = self.code
        state = code.compute(f"add i64 {code.compute(f'mul i64 {number}, {signed(HASH_MULTIPLIER)}')}, %seed")
        for shift, factor in _SPREADERS:
            folded = code.compute(f"xor i64 {state}, {code.compute(f'lshr i64 {state}, {shift}')}")
            state = code.compute(f"mul i64 {folded}, {factor}")
        code.store(state, "%random")

    def roll(self, roll: RollDice) -> str:
        code = self.code
        varying = [self.formulas.value(part) for part in roll.operands()[2:] if not isinstance(part, int)]
        if varying:
            table = self._find_table([str(self.tables.site(roll)), *varying])
            total = self._from_table(table, code.load(table))
        elif not self.shortcuts:
            total = self._tabled(self.tables.outcomes(roll, []))
        elif isinstance(roll.plus, int):
            return self._fixed(self.tables.outcomes(roll, [], roll.plus, roll.test))
        else:
            total = self._fixed(self.tables.outcomes(roll, []))
        total = code.compute(f"add i64 {total}, {self.formulas.value(roll.plus)}")
        if roll.test:
            return code.compute(f"zext i1 {code.compute(f'icmp sge i64 {total}, 0')} to i64")
        return total if roll.plus == 0 else self.formulas.within_limit(total, str(roll.site))

    def _fixed(self, outcomes: WeightedOutcomes) -> str:
        code, (lowest, weight) = self.code, outcomes[0]
        if len(outcomes) == 1:
            return str(lowest)
        if len(outcomes) == 2:
            is_first = code.compute(
                f"icmp ult i64 {self._random()}, {random_threshold(weight, weight + outcomes[1][1])}"
            )
            return code.select(is_first, str(lowest), str(outcomes[1][0]))
        if outcomes == tuple((lowest + step, weight) for step in range(len(outcomes))):
            return code.compute(f"add i64 {self._product(self._random(), str(len(outcomes)))[0]}, {lowest}")
        return self._tabled(outcomes)

    def _tabled(self, outcomes: WeightedOutcomes) -> str:
        return self._from_table(self.code.element("%tables", self.tables.add_fixed(outcomes)), str(len(outcomes)))

    def _from_table(self, table: str, count: str) -> str:
        code = self.code
        column, height = self._product(self._random(), count)
        entry = code.element(table, code.compute(f"mul i64 {column}, 3"), 1)
        is_above = code.compute(f"icmp uge i64 {height}, {code.load(entry)}")
        return code.load(code.element(entry, code.compute(f"zext i1 {is_above} to i64"), 1))

    def _find_table(self, key: list[str]) -> str:
        """Searches the slots as `AliasTables.add_varying` fills them. If the table is not there yet, stops and asks."""
        code, hashed = self.code, "0"
        for part in key:
            hashed = code.compute(f"mul i64 {code.compute(f'add i64 {hashed}, {part}')}, {signed(HASH_MULTIPLIER)}")
        code.store(code.compute(f"lshr i64 {hashed}, {64 - SLOT_BITS}"), "%picked")
        search, other, found = code.name("search"), code.name("other"), code.name("found")
        code.go_on_at(search)
        slot = code.load("%picked")
        start = code.load(code.element("%tables", slot))
        code.stop_if(code.compute(f"icmp eq i64 {start}, 0"), KernelStatus.NEEDS_TABLE, key)
        for at, part in enumerate(key):
            same = found if at == len(key) - 1 else code.name("same")
            code.branch(
                code.compute(f"icmp eq i64 {code.load(code.element('%tables', start, at))}, {part}"), same, other
            )
            if same == found:
                code.label(other)
                code.store(code.compute(f"and i64 {code.compute(f'add i64 {slot}, 1')}, {SLOTS - 1}"), "%picked")
                code.jump(search)
            code.label(same)
        return code.element("%tables", start, len(key))

    def _random(self) -> str:
        code = self.code
        state = code.compute(f"add i64 {code.load('%random')}, {_STRIDE}")
        code.store(state, "%random")
        high, low = self._product(state, code.compute(f"xor i64 {state}, {_TWIST}"))
        return code.compute(f"xor i64 {high}, {low}")

    def _product(self, one: str, other: str) -> tuple[str, str]:
        """The high and the low half of a 128-bit product."""
        code = self.code
        wide = [code.compute(f"zext i64 {factor} to i128") for factor in (one, other)]
        product = code.compute(f"mul i128 {wide[0]}, {wide[1]}")
        high = code.compute(f"lshr i128 {product}, 64")
        return code.compute(f"trunc i128 {high} to i64"), code.compute(f"trunc i128 {product} to i64")
