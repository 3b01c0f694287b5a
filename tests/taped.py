"""Plays the same fights with the stepper and with native code, which reads each roll from the stepper's tape."""

from random import Random

from quintain.compiler.ir.formulas import FormulaNode
from quintain.compiler.ir.layout import RunMode, endurance_region
from quintain.compiler.ir.program import EndRun, SetIndexed
from quintain.compiler.pipeline import compile_rules
from quintain.errors import QuintainError
from quintain.runtime.interpreter import Interpreter
from quintain.runtime.native.assembly import Assembler, OutputSlot
from quintain.runtime.native.kernel import Kernel, KernelRunner
from quintain.runtime.native.rolls import RollEmitter
from quintain.runtime.native.writer import FormulaEmitter, KernelStatus
from quintain.runtime.state import FightState

# The messages that no program has, so that a stop for one of them cannot pass for a fault in the rules.
OUT_OF_BOUNDS, OTHER_ROLL = -1, -2


class Fenced(FormulaEmitter):
    """Stops before any read outside its region or the inputs."""

    def __init__(self, code, inputs_size):
        super().__init__(code)
        self.inputs_size = inputs_size

    def fence(self, index, size):
        is_outside = self.code.compute(f"icmp uge i64 {self.value(index)}, {size}")
        self.code.stop_if(is_outside, KernelStatus.FAILED, [str(OUT_OF_BOUNDS)])

    def value(self, formula):
        match formula:
            case FormulaNode("at", (_, size, index)):
                self.fence(index, size)
            case FormulaNode("cell", (index,)):
                self.fence(index, self.inputs_size)
        return super().value(formula)


class FromTape(RollEmitter):
    """A tape has, for each roll, its site and all that it was asked with, and then what it gave."""

    def load(self, tapes):
        numbers = self.tables.numbers
        self.starts, start = len(numbers), len(numbers) + len(tapes)
        for tape in tapes:
            numbers.append(start)
            start += len(tape) + 1
        for tape in tapes:
            numbers.extend([*tape, OTHER_ROLL])

    def seed(self, number):
        self.code.store(self.code.load(self.code.element("%tables", number, self.starts)), "%random")

    def roll(self, roll):
        code = self.code
        asked = [str(roll.site), *(self.formulas.value(part) for part in roll.operands() if not isinstance(part, int))]
        at = code.load("%random")
        for offset, value in enumerate(asked):
            differs = code.compute(f"icmp ne i64 {code.load(code.element('%tables', at, offset))}, {value}")
            code.stop_if(differs, KernelStatus.FAILED, [str(OTHER_ROLL)])
        code.add_to("%random", str(len(asked) + 1))
        return code.load(code.element("%tables", at, len(asked)))


class TapedAssembler(Assembler):
    def __init__(self, program, start, inputs_size, tapes):
        super().__init__(program, start)
        self.formulas = Fenced(self.code, inputs_size)
        self.rolls = FromTape(program, self.code, self.formulas)
        self.rolls.load(tapes)

    def _instruction(self, instruction):
        if isinstance(instruction, SetIndexed):
            self.formulas.fence(instruction.index, instruction.region.size)
        super()._instruction(instruction)


class WatchfulRunner(KernelRunner):
    def _error(self, status, details):
        assert details[0] != OUT_OF_BOUNDS, "native code went out of bounds"
        assert details[0] != OTHER_ROLL, "native code asked for another roll than the stepper"
        return super()._error(status, details)


def stepped(interpreter, scenario, random, tape):
    """Who won, every health, and the last round; or the fault."""
    try:
        state = FightState(interpreter, scenario)
        while not isinstance(state.step, EndRun):
            values, weights = zip(*state.outcomes(), strict=True)
            (value,) = random.choices(values, weights)
            tape += [state.step.site, *map(int, state.asked), value]
            state.apply(value)
    except QuintainError as error:
        return type(error), str(error)
    left = endurance_region(scenario.game.rules.vocabulary, state.program.options)
    return state.operands[0], state.column(left), state.column("_round")[0]


def native(kernel, start, scenario, number):
    runner = WatchfulRunner(kernel, start, scenario.narrator, seed=0)
    try:
        runner.play(number, number + 1)
    except QuintainError as error:
        return type(error), str(error)
    totals = runner.totals
    return (
        totals[OutputSlot.RESULTS : OutputSlot.ROUNDS].index(1),
        totals[OutputSlot.FIGHTERS + 1 :: 2],
        totals[OutputSlot.ROUNDS],
    )


def both_ways(scenario, fights, specialised=True, optimised=False):
    """How each fight ends for the stepper, and for native code."""
    program = compile_rules(
        scenario.game.rules, scenario.compile_options(RunMode.SAMPLE), scenario.inputs if specialised else None
    )
    interpreter, start, tapes = (
        Interpreter(program),
        program.starting_registers(scenario.inputs),
        [[] for _ in range(fights)],
    )
    expected = [stepped(interpreter, scenario, Random(number), tape) for number, tape in enumerate(tapes)]
    kernel = Kernel(TapedAssembler(program, start if specialised else None, len(scenario.inputs), tapes), optimised)
    return expected, [native(kernel, start, scenario, number) for number in range(fights)]
