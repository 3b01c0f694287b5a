"""Plays the same fights with the stepper and with native code, which reads each roll from the stepper's tape."""

from random import Random

from quintain.compiler.ir.formulas import FormulaNode
from quintain.compiler.ir.layout import RunMode, endurance_region
from quintain.compiler.ir.program import EndRun, SetIndexed
from quintain.compiler.pipeline import compile_rules
from quintain.errors import QuintainError
from quintain.runtime.interpreter import Interpreter
from quintain.runtime.native.assembly import Assembler, OutputSlot, totals_start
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


def totals_told(program, messages):
    """The detailed totals that a stepper's messages add up to, by name."""
    totals = {name: [0] * region.size for name, region in program.totals.items()}
    for message, values in messages:
        if message.kind == "total":
            place, amount = values[0] - program.totals[message.name].start, values[1]
            assert place >= 0, "a total went out of bounds"
            totals[message.name][place] += amount
    return totals


def stepped(interpreter, scenario, random, tape):
    """Who won, every health, the last round and any detailed totals; or the fault."""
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
    details = [total for totals in totals_told(state.program, state.take_messages()).values() for total in totals]
    return state.operands[0], state.column(left), state.column("_round")[0], details


def native(kernel, start, scenario, number):
    runner = WatchfulRunner(kernel, start, scenario.narrator, seed=0)
    try:
        runner.play(number, number + 1)
    except QuintainError as error:
        return type(error), str(error)
    totals, details = runner.totals, totals_start(kernel.program)
    return (
        totals[OutputSlot.RESULTS : OutputSlot.ROUNDS].index(1),
        totals[OutputSlot.FIGHTERS + 1 : details : 2],
        totals[OutputSlot.ROUNDS],
        totals[details:],
    )


def both_ways(scenario, fights, specialised=True, optimised=False, detailed=False):
    """How each fight ends for the stepper, and for native code."""
    options = scenario.compile_options(RunMode.SAMPLE)._replace(detailed=detailed)
    program = compile_rules(scenario.game.rules, options, scenario.inputs if specialised else None)
    interpreter, start, tapes = (
        Interpreter(program),
        program.starting_registers(scenario.inputs),
        [[] for _ in range(fights)],
    )
    expected = [stepped(interpreter, scenario, Random(number), tape) for number, tape in enumerate(tapes)]
    kernel = Kernel(TapedAssembler(program, start if specialised else None, len(scenario.inputs), tapes), optimised)
    return expected, [native(kernel, start, scenario, number) for number in range(fights)]
