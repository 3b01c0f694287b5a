"""Plays the same fights with the stepper and with native code, which reads each roll from the stepper's tape."""

from random import Random

from quintain.engine.machine import Machine
from quintain.engine.native.assembly import Assembler, Out
from quintain.engine.native.draws import Drawing
from quintain.engine.native.formulas import Formulas
from quintain.engine.native.kernel import Kernel, Runner
from quintain.engine.native.writer import Status
from quintain.engine.stepper import Stepper
from quintain.errors import QuintainError
from quintain.language.compiling import compile_rules
from quintain.language.formulas import Node
from quintain.language.layout import Mode, left_in
from quintain.language.program import End, Put

# The topics that no program has, so that a stop for one of them cannot pass for a fault in the rules.
OUT_OF_BOUNDS, OTHER_ROLL = -1, -2


class Fenced(Formulas):
    """Stops before any read outside its region or the sheet."""

    def __init__(self, code, sheet_size):
        super().__init__(code)
        self.sheet_size = sheet_size

    def fence(self, index, size):
        is_outside = self.code.compute(f"icmp uge i64 {self.value(index)}, {size}")
        self.code.stop_if(is_outside, Status.FAILED, [str(OUT_OF_BOUNDS)])

    def value(self, formula):
        match formula:
            case Node("at", (_, size, index)):
                self.fence(index, size)
            case Node("cell", (index,)):
                self.fence(index, self.sheet_size)
        return super().value(formula)


class FromTape(Drawing):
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
        asked = [str(roll.site), *(self.formulas.value(part) for part in roll.inputs() if not isinstance(part, int))]
        at = code.load("%random")
        for offset, value in enumerate(asked):
            differs = code.compute(f"icmp ne i64 {code.load(code.element('%tables', at, offset))}, {value}")
            code.stop_if(differs, Status.FAILED, [str(OTHER_ROLL)])
        code.add_to("%random", str(len(asked) + 1))
        return code.load(code.element("%tables", at, len(asked)))


class TapedAssembler(Assembler):
    def __init__(self, program, start, sheet_size, tapes):
        super().__init__(program, start)
        self.formulas = Fenced(self.code, sheet_size)
        self.drawing = FromTape(program, self.code, self.formulas)
        self.drawing.load(tapes)

    def _instruction(self, instruction):
        if isinstance(instruction, Put):
            self.formulas.fence(instruction.index, instruction.region.size)
        super()._instruction(instruction)


class WatchfulRunner(Runner):
    def _error(self, status, details):
        assert details[0] != OUT_OF_BOUNDS, "native code went out of bounds"
        assert details[0] != OTHER_ROLL, "native code asked for another roll than the stepper"
        return super()._error(status, details)


def stepped(machine, cast, random, tape):
    """Who won, every health, and the last round; or the fault."""
    try:
        stepper = Stepper(machine, cast)
        while not isinstance(stepper.pause.step, End):
            values, weights = zip(*stepper.pause.answers(stepper.asked), strict=True)
            (value,) = random.choices(values, weights)
            tape += [stepper.pause.step.site, *map(int, stepper.asked), value]
            stepper.answer(value)
    except QuintainError as error:
        return type(error), str(error)
    left = left_in(cast.game.rules.vocabulary, stepper.machine.program.shape)
    return stepper.inputs[0], stepper.region(left), stepper.region("_round")[0]


def native(kernel, start, cast, number):
    runner = WatchfulRunner(kernel, start, cast.narrator, seed=0)
    try:
        runner.play(number, number + 1)
    except QuintainError as error:
        return type(error), str(error)
    totals = runner.totals
    return totals[Out.RESULTS : Out.ROUNDS].index(1), totals[Out.FIGHTERS + 1 :: 2], totals[Out.ROUNDS]


def both_ways(cast, fights, specialised=True, optimised=False):
    """How each fight ends for the stepper, and for native code."""
    program = compile_rules(cast.game.rules, cast.shape(Mode.SAMPLE), cast.sheet if specialised else None)
    machine, start, tapes = Machine(program), program.starting_registers(cast.sheet), [[] for _ in range(fights)]
    expected = [stepped(machine, cast, Random(number), tape) for number, tape in enumerate(tapes)]
    kernel = Kernel(TapedAssembler(program, start if specialised else None, len(cast.sheet), tapes), optimised)
    return expected, [native(kernel, start, cast, number) for number in range(fights)]
