"""A flat program as the text of an LLVM function that plays many fights.

    i64 fights(ptr start, ptr inputs, ptr work, ptr tables, ptr out, i64 seed, i64 first, i64 stop, i64 entry)

`start` holds the registers that each fight starts from, and `work` is room for the regions that are indexed by a
fighter. Each fight draws from its own stream, made from the seed and its number, so results do not depend on how the
fights are shared out. Results are added to `out` only when a fight ends, but the program's own totals as it goes.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from quintain import limits
from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import Formula, FormulaNode, build, region_entry
from quintain.compiler.ir.layout import StateRegion, endurance_region
from quintain.runtime.native.rolls import AliasTables, RollEmitter
from quintain.runtime.native.writer import DETAILS, FIGHT_NUMBER, FormulaEmitter, KernelStatus, LlvmWriter


class OutputSlot(IntEnum):
    """Places in `out`. After `FIGHTERS` come each fighter's falls and health left, then the program's totals.

    The details of a stop come first.
    """

    RESULTS = DETAILS + 1_000
    ROUNDS = RESULTS + 3
    FIGHTERS = ROUNDS + 1


def totals_start(program: ir.Program) -> int:
    return OutputSlot.FIGHTERS + 2 * program.options.count


class LlvmModule(NamedTuple):
    text: str
    tables: AliasTables


class Assembler:
    """Writes a program as LLVM text. With `start`, it serves only that start. `entries` are choices to resume after."""

    def __init__(
        self, program: ir.Program, start: Sequence[int] | None, entries: Sequence[tuple[int, int]] = ()
    ) -> None:
        self.program = program
        self.start = start
        self.entries = list(entries)
        self.code = LlvmWriter(_indexed_regions(program))
        self.formulas = FormulaEmitter(self.code)
        self.rolls = RollEmitter(program, self.code, self.formulas, shortcuts=start is not None)

    def assemble(self) -> LlvmModule:
        code = self.code
        for number, block in enumerate(self.program.blocks):
            code.label(f"block{number}")
            for at, instruction in enumerate(block.instructions):
                self.instruction(instruction)
                if (number, at) in self.entries:
                    code.go_on_at(f"resume{self.entries.index((number, at)) + 1}")
            self._exit(block.exit)
        code.label("ended")
        self.end_fight()
        body, code.lines = code.lines, []
        self._beginning()
        pointers = ", ".join(f"ptr noalias %{name}" for name in ("start", "inputs", "work", "tables", "out"))
        header = f"define i64 @fights({pointers}, i64 %seed, i64 %first, i64 %stop, i64 %entry) {{"
        footer = "}\ndeclare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)"
        return LlvmModule("\n".join([header, *code.lines, *body, footer]), self.rolls.tables)

    def instruction(self, instruction: ir.Instruction) -> None:
        code, value = self.code, self.formulas.value
        match instruction:
            case ir.SetRegister():
                code.store(value(instruction.value), code.register(instruction.target))
            case ir.SetIndexed():
                stored = value(instruction.value)
                code.store(stored, code.element("%work", value(instruction.index), instruction.region.start))
            case ir.RollDice():
                code.store(self.rolls.roll(instruction), code.register(instruction.target))
            case ir.AskChoice():
                code.store(value(instruction.usual), code.register(instruction.target))
            case ir.EmitMessage(message, (place, amount)) if self.program.messages[message].kind == "total":
                code.add_to(code.element("%out", value(place), totals_start(self.program)), value(amount))

    def _exit(self, exit: ir.Terminator) -> None:
        code = self.code
        match exit:
            case ir.Jump(to, counted):
                if counted:
                    left = code.compute(f"sub i64 {code.load('%steps')}, 1")
                    code.store(left, "%steps")
                    code.stop_if(code.compute(f"icmp slt i64 {left}, 0"), KernelStatus.OUT_OF_STEPS, [])
                code.jump(f"block{to}")
            case ir.Branch(test, yes, no):
                code.branch(self.formulas.test(test), f"block{yes}", f"block{no}")
            case ir.FailRun(message, values):
                code.stop(KernelStatus.FAILED, [str(message), *map(self.formulas.value, values)])
            case ir.EndRun(values):
                code.store(self.formulas.value(values[0]), "%result")
                code.jump("ended")

    def begin_fight(self) -> None:
        self.rolls.seed(self.code.load(FIGHT_NUMBER))

    def end_fight(self) -> None:
        code, regions = self.code, self.program.layout.regions
        code.add_to(code.element("%out", code.load("%result"), OutputSlot.RESULTS), "1")
        code.add_to(code.element("%out", OutputSlot.ROUNDS), code.load(code.register(regions["_round"].start)))
        health = regions[endurance_region(self.program.vocabulary, self.program.options)]
        for seat in range(health.size):
            left = code.load(code.register(health.start + seat))
            has_fallen = build("ne", region_entry(regions["_fallen"], seat), 0)
            has_none_left = build("le", region_entry(health, seat), 0)
            fell = self.formulas.value(has_fallen if self.program.has_own_falls else has_none_left)
            code.add_to(code.element("%out", OutputSlot.FIGHTERS + 2 * seat), fell)
            code.add_to(code.element("%out", OutputSlot.FIGHTERS + 2 * seat + 1), left)
        code.add_to(FIGHT_NUMBER, "1")
        code.jump("next")

    def _beginning(self) -> None:
        code = self.code
        scalars = sorted(code.scalars)
        for name in ("%result", "%steps", "%random", "%picked", FIGHT_NUMBER, *(f"%r{number}" for number in scalars)):
            code.emit(f"{name} = alloca i64")
        code.store("%first", FIGHT_NUMBER)
        code.go_on_at("next")
        code.branch(code.compute(f"icmp slt i64 {code.load(FIGHT_NUMBER)}, %stop"), "begin", "done")
        code.label("done")
        code.stop(KernelStatus.DONE, [])
        code.label("begin")
        self.begin_fight()
        code.store(str(limits.STEPS), "%steps")
        for number in scalars:
            known = self.start[number] if self.start else None
            code.store(code.load(code.element("%start", number)) if known is None else str(known), f"%r{number}")
        for start, size in code.regions:
            into, source = code.element("%work", start), code.element("%start", start)
            code.emit(f"call void @llvm.memcpy.p0.p0.i64(ptr {into}, ptr {source}, i64 {8 * size}, i1 false)")
        cases = " ".join(f"i64 {number}, label %resume{number}" for number in range(1, len(self.entries) + 1))
        code.emit(f"switch i64 %entry, label %block0 [{cases}]")


def _indexed_regions(program: ir.Program) -> list[StateRegion]:
    regions = {step.region for step in program.steps() if isinstance(step, ir.SetIndexed)}
    waiting: list[Formula] = [formula for step in program.steps() for formula in step.operands()]
    while waiting:
        if isinstance(formula := waiting.pop(), FormulaNode) and formula.op != "reg":
            waiting += formula.args
            if formula.op == "at":
                start, size, _ = formula.args
                assert isinstance(start, int) and isinstance(size, int)
                regions.add(StateRegion(start, size))
    return sorted(regions)
