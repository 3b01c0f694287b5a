"""Rolls as LLVM instructions: one random number for a whole roll, looked up in a table of its exact outcomes."""

from quintain.engine.native.formulas import Formulas
from quintain.engine.native.tables import SLOT_BITS, SLOTS, STIRRER, Tables, signed, spoken_for
from quintain.engine.native.writer import Status, Writer
from quintain.engine.rolls import Outcomes
from quintain.language.program import Program, Roll

# The generator is Wang Yi's wyrand (public domain); SplitMix64's finisher spreads the fights over its cycle.
_STRIDE, _TWIST = signed(0xA0761D6478BD642F), signed(0xE7037ED1A0B428DB)
_SPREADERS = ((30, signed(0xBF58476D1CE4E5B9)), (27, signed(0x94D049BB133111EB)), (31, 1))


class Drawing:
    """With `shortcuts`, simple rolls skip their table, and so make other dice of the same random numbers.

    Code that serves many match-ups takes none, since what is simple there depends on which others it serves.
    """

    def __init__(self, program: Program, code: Writer, formulas: Formulas, shortcuts: bool = True) -> None:
        self.shortcuts = shortcuts
        self.code = code
        self.formulas = formulas
        self.tables = Tables(program)

    def seed(self, number: str) -> None:
        code = self.code
        state = code.compute(f"add i64 {code.compute(f'mul i64 {number}, {signed(STIRRER)}')}, %seed")
        for shift, factor in _SPREADERS:
            folded = code.compute(f"xor i64 {state}, {code.compute(f'lshr i64 {state}, {shift}')}")
            state = code.compute(f"mul i64 {folded}, {factor}")
        code.store(state, "%random")

    def roll(self, roll: Roll) -> str:
        code = self.code
        varying = [self.formulas.value(part) for part in roll.inputs()[2:] if not isinstance(part, int)]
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

    def _fixed(self, outcomes: Outcomes) -> str:
        code, (lowest, weight) = self.code, outcomes[0]
        if len(outcomes) == 1:
            return str(lowest)
        if len(outcomes) == 2:
            is_first = code.compute(f"icmp ult i64 {self._random()}, {spoken_for(weight, weight + outcomes[1][1])}")
            return code.select(is_first, str(lowest), str(outcomes[1][0]))
        if outcomes == tuple((lowest + step, weight) for step in range(len(outcomes))):
            return code.compute(f"add i64 {self._product(self._random(), str(len(outcomes)))[0]}, {lowest}")
        return self._tabled(outcomes)

    def _tabled(self, outcomes: Outcomes) -> str:
        return self._from_table(self.code.element("%tables", self.tables.add_fixed(outcomes)), str(len(outcomes)))

    def _from_table(self, table: str, count: str) -> str:
        code = self.code
        column, height = self._product(self._random(), count)
        entry = code.element(table, code.compute(f"mul i64 {column}, 3"), 1)
        is_above = code.compute(f"icmp uge i64 {height}, {code.load(entry)}")
        return code.load(code.element(entry, code.compute(f"zext i1 {is_above} to i64"), 1))

    def _find_table(self, key: list[str]) -> str:
        """Searches the slots as `Tables.add_varying` fills them. If the table is not there yet, stops and asks."""
        code, stirred = self.code, "0"
        for part in key:
            stirred = code.compute(f"mul i64 {code.compute(f'add i64 {stirred}, {part}')}, {signed(STIRRER)}")
        code.store(code.compute(f"lshr i64 {stirred}, {64 - SLOT_BITS}"), "%picked")
        search, other, found = code.name("search"), code.name("other"), code.name("found")
        code.go_on_at(search)
        slot = code.load("%picked")
        start = code.load(code.element("%tables", slot))
        code.stop_if(code.compute(f"icmp eq i64 {start}, 0"), Status.NEEDS_TABLE, key)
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
