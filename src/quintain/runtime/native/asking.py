"""A kernel that hands each choice to a callback, and tells another when a fight ends.

They talk through `work`. The kernel keeps every live register there at a choice, and after the registers come the
slots below. It takes the answer as the callback's result.
"""

from collections.abc import Sequence
from typing import NamedTuple

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.layout import OTHER_FIGHTER
from quintain.compiler.optimising.dead_code import live_at_exit, live_before
from quintain.runtime.native.assembly import Assembler
from quintain.runtime.native.writer import FIGHT_NUMBER

DECIDE, ENDED, CONTEXT, FIGHT, DECISIONS, SITE, NOISE, OTHER, RESULT = range(9)
NOTES = 9  # where the callback's own cells begin
OPERANDS = 64  # where those of the choice begin
NO_OTHER = -1  # in a program for the table, which does not say what foe a choice concerns


class AskSite(NamedTuple):
    """One place in a program where a choice is asked, with the registers that matter after it."""

    step: ir.AskChoice
    spot: tuple[int, int]  # the block, and the instruction in it
    live: int


def ask_sites(program: ir.Program) -> list[AskSite]:
    sites, live = [], program.live
    for number, block in enumerate(program.blocks):
        mask = live_at_exit(program, block, live)
        for at, step in reversed(list(enumerate(block.instructions))):
            if isinstance(step, ir.AskChoice):
                sites.append(AskSite(step, (number, at), mask & ~(1 << step.target)))
            mask = live_before(program, step, mask)
    return sorted(sites, key=lambda site: site.spot)


def registers_in(mask: int) -> list[int]:
    return [number for number, bit in enumerate(reversed(bin(mask))) if bit == "1"]


class AskingAssembler(Assembler):
    def __init__(
        self, program: ir.Program, start: Sequence[int] | None, entries: Sequence[tuple[int, int]] = ()
    ) -> None:
        super().__init__(program, start, entries)
        self.sites = ask_sites(program)
        self._numbers = {id(site.step): number for number, site in enumerate(self.sites)}
        self.in_memory = sum(region.mask for region in self.code.regions)

    def _slot(self, slot: int) -> str:
        return self.code.element("%work", self.program.registers + slot)

    def _spill(self, mask: int) -> None:
        for number in registers_in(mask & ~self.in_memory):
            self.code.store(self.code.load(self.code.register(number)), self.code.element("%work", number))

    def _call(self, slot: int) -> str:
        """`work` is passed only so that LLVM knows that the callback uses it."""
        code = self.code
        function, context = (code.compute(f"load ptr, ptr {self._slot(one)}") for one in (slot, CONTEXT))
        return code.compute(f"call i64 {function}(ptr {context}, ptr %work)")

    def begin_fight(self) -> None:
        """What is drawn for choices has its own stream, so that the dice fall as they would in usual play."""
        code = self.code
        super().begin_fight()
        code.store(code.load(FIGHT_NUMBER), self._slot(FIGHT))
        code.store(code.load("%random"), self._slot(NOISE))
        code.store("0", self._slot(DECISIONS))

    def instruction(self, instruction: ir.Instruction) -> None:
        if not isinstance(instruction, ir.AskChoice):
            super().instruction(instruction)
            return
        code, number = self.code, self._numbers[id(instruction)]
        self._spill(self.sites[number].live)
        code.store(str(number), self._slot(SITE))
        for at, formula in enumerate(instruction.operands()):
            code.store(self.formulas.value(formula), self._slot(OPERANDS + at))
        code.store(self.formulas.value(dict(instruction.reads).get(OTHER_FIGHTER, NO_OTHER)), self._slot(OTHER))
        code.store(self._call(DECIDE), code.register(instruction.target))

    def end_fight(self) -> None:
        self._spill(self.program.kept)
        self.code.store(self.code.load("%result"), self._slot(RESULT))
        self._call(ENDED)
        super().end_fight()
