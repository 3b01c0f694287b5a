"""Runs a flat program from one pause to the next, within limits on its work."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from quintain import limits
from quintain.compiler.check.rules import CheckedRules
from quintain.compiler.ir import program as ir
from quintain.compiler.ir.layout import CompileOptions
from quintain.compiler.optimising.liveness import live_at_exit, live_at_starts, live_before
from quintain.compiler.optimising.roll_fusion import uses_of_roll
from quintain.compiler.pipeline import compile_rules
from quintain.errors import LimitError
from quintain.runtime.closures import MESSAGES, STEPS_LEFT, CompiledFormula, FormulaCompiler, Memory
from quintain.runtime.pause import Pause

_Assignments = tuple[tuple[int, CompiledFormula], ...]


class WorkLimits(NamedTuple):
    steps: int = limits.STEPS
    positions: int = limits.POSITIONS


USUAL_LIMITS = WorkLimits()


class TooManyStepsError(LimitError):
    """A question with more steps than the limit. Whoever knows the command can say which option raises it."""


def out_of_steps(limit: int = limits.STEPS) -> TooManyStepsError:
    return TooManyStepsError(f"This takes more steps than the limit of {limit:,}.")


class TooManyPositionsError(LimitError):
    """A question with more positions than the limit."""


class Interpreter:
    """A program made ready to run. It holds no state of its own, so threads can share it."""

    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.pauses: list[Pause] = []
        self._closures = FormulaCompiler(program)
        # Each is (work, test, where to go if yes, if no); a negative place is a pause. The first ones start the blocks.
        self._segments: list[tuple[_Assignments, CompiledFormula | None, int, int]] = [((), None, 0, 0)] * len(
            program.blocks
        )
        live = live_at_starts(program)
        for number in range(len(program.blocks)):
            self._add_block(number, live)

    def memory(self, inputs: Sequence[int], steps: int) -> Memory:
        return [*self.program.starting_registers(inputs), *inputs, steps, []]

    def run(self, memory: Memory, at: int = 0) -> Pause:
        segments = self._segments
        while at >= 0:
            work, test, yes, no = segments[at]
            for target, read in work:
                memory[target] = read(memory)
            at = yes if test is None or test(memory) else no
        return self.pauses[~at]

    def _add_block(self, number: int, live: list[int]) -> None:
        """From its end to its start, so that each pause knows what is live after it."""
        program, block = self.program, self.program.blocks[number]
        mask = live_at_exit(program, block, live)
        work: list[tuple[int, CompiledFormula]] = []
        onward: tuple[CompiledFormula | None, int, int]
        match block.exit:
            case ir.Jump(to, counted):
                work += [(STEPS_LEFT, _spend_a_step)] * counted
                onward = (None, to, to)
            case ir.Branch(test, yes, no):
                onward = (self._closures.reader(test), yes, no)
            case ending:
                onward = self._pause(ending, -1, 0, (number, len(block.instructions)))
        for at, instruction in reversed(list(enumerate(block.instructions))):
            if isinstance(instruction, ir.SetRegister | ir.SetIndexed | ir.EmitMessage):
                work.append(self._work(instruction))
            else:
                self._segments.append((tuple(reversed(work)), onward[0], onward[1], onward[2]))
                work, onward = [], self._pause(instruction, len(self._segments) - 1, mask, (number, at))
            if isinstance(instruction, ir.RollDice) and instruction.faces and (uses := uses_of_roll(block, at, live)):
                self.pauses[-1].seen_as = self._closures.tuple_reader(uses)
            mask = live_before(program, instruction, mask)
        self._segments[number] = (tuple(reversed(work)), onward[0], onward[1], onward[2])

    def _pause(
        self, step: ir.Instruction | ir.Terminator, resume: int, live: int, spot: tuple[int, int]
    ) -> tuple[None, int, int]:
        self.pauses.append(Pause(self._closures, step, resume, live, spot))
        return None, -len(self.pauses), 0

    def _work(self, instruction: ir.SetRegister | ir.SetIndexed | ir.EmitMessage) -> tuple[int, CompiledFormula]:
        """A register and how to work it out. What has no result of its own writes to the spare last register."""
        reader, spare = self._closures.reader, self.program.registers - 1
        if isinstance(instruction, ir.SetRegister):
            return instruction.target, reader(instruction.value)
        if isinstance(instruction, ir.SetIndexed):
            start, index, value = instruction.region.start, reader(instruction.index), reader(instruction.value)

            def put(memory: Memory) -> int:
                memory[start + index(memory)] = value(memory)
                return 0

            return spare, put
        message, when = instruction.message, reader(instruction.when)
        values = self._closures.tuple_reader(instruction.values)

        is_always = instruction.when == 1

        def note(memory: Memory) -> int:
            if is_always or when(memory):
                memory[MESSAGES].append((message, values(memory)))
            return 0

        return spare, note


def _spend_a_step(memory: Memory) -> int:
    left: int = memory[STEPS_LEFT]
    if left <= 0:
        raise out_of_steps()
    return left - 1


@lru_cache(maxsize=64)
def interpreter_for(rules: CheckedRules, options: CompileOptions) -> Interpreter:
    """A machine that serves every sheet of this shape."""
    return Interpreter(compile_rules(rules, options))
