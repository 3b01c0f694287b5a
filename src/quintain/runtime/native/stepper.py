"""A flat program as machine code that runs from one pause to the next.

    i64 step(i64 address, i64 entry)

The address is that of its memory: the registers, the steps left, the operands of the last stop, and then the inputs.
Entry 0 is the start, and n + 1 goes on after stop n. It returns the number of the stop that it comes to, or `FAULT`.
"""

from collections.abc import Sequence

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import Formula, FormulaNode
from quintain.runtime.native.machine import load_text
from quintain.runtime.native.writer import FormulaEmitter, KernelStatus, LlvmWriter

FAULT = -1
_MOST_KNOWN = 64
ProgramSpot = tuple[int, int]  # a block, and an instruction in it


def varying_operands(step: ir.Step) -> list[Formula]:
    """What the machine code leaves in memory when it stops there."""
    operands = step.values if isinstance(step, ir.EmitMessage) else step.operands()
    return [formula for formula in operands if not isinstance(formula, int)]


class NativeStepper:
    """Stops at the given spots, which must include every pause. A message that is not among them is left out."""

    def __init__(self, program: ir.Program, stops: Sequence[ProgramSpot], most_operands: int) -> None:
        self.steps_at = program.registers
        self.operands_at = self.steps_at + 1
        self.inputs_at = self.operands_at + most_operands
        self._text = _StepperAssembler(program, stops, self).text()
        self._load(optimised=False)

    def optimise(self) -> None:
        """Swaps in code that takes ten times as long to make."""
        self._load(optimised=True)

    def _load(self, optimised: bool) -> None:
        self._engine = load_text(self._text, level=1 if optimised else 0)
        self.address: int = self._engine.get_function_address("step")
        self.is_optimised = optimised


class _StepperWriter(LlvmWriter):
    """Keeps every register in memory, and says of a fault only that there was one: the interpreter can word it.

    The code is not optimised, so `known` holds the formulas that every way to this line has worked out already.
    """

    def __init__(self) -> None:
        super().__init__([])
        self.known: dict[FormulaNode, str] = {}

    def label(self, name: str) -> None:
        self.known = {}
        super().label(name)

    def forget(self, registers: int) -> None:
        self.known = {formula: value for formula, value in self.known.items() if not formula.reads & registers}

    def register(self, number: int) -> str:
        return self.element("%work", number)

    def stop(self, status: KernelStatus, details: Sequence[str]) -> None:
        self.jump("fault")

    def stop_if(self, test: str, status: KernelStatus, details: Sequence[str]) -> None:
        onward = self.name("onward")
        self.branch(test, "fault", onward)
        super().label(onward)


class _StepperFormulas(FormulaEmitter):
    code: _StepperWriter

    def value(self, formula: Formula) -> str:
        if isinstance(formula, int):
            return str(int(formula))
        if (found := self.code.known.get(formula)) is None:
            found = super().value(formula)
            if len(self.code.known) < _MOST_KNOWN:
                self.code.known[formula] = found
        return found


class _StepperAssembler:
    def __init__(self, program: ir.Program, stops: Sequence[ProgramSpot], layout: NativeStepper) -> None:
        self.program, self.layout = program, layout
        self.stops = {spot: number for number, spot in enumerate(stops)}
        self.code = _StepperWriter()
        self.formulas = _StepperFormulas(self.code)
        self.resumable: set[int] = set()

    def text(self) -> str:
        for number, block in enumerate(self.program.blocks):
            self.code.label(f"block{number}")
            for at, instruction in enumerate(block.instructions):
                self._instruction(instruction, (number, at))
            self._exit(block.exit, (number, len(block.instructions)))
        # A table of addresses, since a switch that is not optimised tries its cases one by one.
        entries = ["start", *(f"resume{stop}" if stop in self.resumable else "start" for stop in self.stops.values())]
        addresses = ", ".join(f"ptr blockaddress(@step, %{label})" for label in entries)
        beginning = [
            f"@entries = private constant [{len(entries)} x ptr] [{addresses}]",
            "define i64 @step(i64 %address, i64 %entry) nounwind {",
            "%picked = alloca i64",
            "%work = inttoptr i64 %address to ptr",
            f"%inputs = getelementptr inbounds i64, ptr %work, i64 {self.layout.inputs_at}",
            "%slot = getelementptr inbounds ptr, ptr @entries, i64 %entry",
            "%target = load ptr, ptr %slot",
            f"indirectbr ptr %target, [{', '.join(f'label %{label}' for label in dict.fromkeys(entries))}]",
            "start:",
            "br label %block0",
        ]
        return "\n".join([*beginning, *self.code.lines, "fault:", f"ret i64 {FAULT}", "}"])

    def _instruction(self, instruction: ir.Instruction, spot: ProgramSpot) -> None:
        code, value = self.code, self.formulas.value
        match instruction:
            case ir.SetRegister():
                code.store(value(instruction.value), code.register(instruction.target))
                code.forget(ir.written_by(instruction))
            case ir.SetIndexed():
                stored = value(instruction.value)
                code.store(stored, code.element("%work", value(instruction.index), instruction.region.start))
                code.forget(ir.written_by(instruction))
            case ir.EmitMessage() if spot not in self.stops:
                pass
            case _:
                stop = self.stops[spot]
                if isinstance(instruction, ir.EmitMessage) and instruction.when != 1:
                    code.branch(self.formulas.test(instruction.when), f"emit{stop}", f"resume{stop}")
                    code.label(f"emit{stop}")
                self._stop(instruction, stop)
                code.label(f"resume{stop}")
                self.resumable.add(stop)

    def _exit(self, exit: ir.Terminator, spot: ProgramSpot) -> None:
        code = self.code
        match exit:
            case ir.Jump():
                if exit.counted:
                    steps = code.register(self.layout.steps_at)
                    left = code.compute(f"sub i64 {code.load(steps)}, 1")
                    code.store(left, steps)
                    code.stop_if(code.compute(f"icmp slt i64 {left}, 0"), KernelStatus.OUT_OF_STEPS, [])
                code.jump(f"block{exit.to}")
            case ir.Branch():
                code.branch(self.formulas.test(exit.test), f"block{exit.yes}", f"block{exit.no}")
            case _:
                self._stop(exit, self.stops[spot])

    def _stop(self, step: ir.Step, stop: int) -> None:
        code = self.code
        for at, formula in enumerate(varying_operands(step), self.layout.operands_at):
            code.store(self.formulas.value(formula), code.register(at))
        code.emit(f"ret i64 {stop}")
