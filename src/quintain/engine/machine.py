"""Runs a flat program from one pause to the next."""

from collections.abc import Sequence
from functools import lru_cache

from quintain.engine.budget import out_of_steps
from quintain.engine.closures import NOTES, STEPS_LEFT, Closures, Memory, Reader
from quintain.engine.pause import Pause
from quintain.language import program as flat
from quintain.language.checker import Rules
from quintain.language.compiling import compile_rules
from quintain.language.fusing import uses_of_roll
from quintain.language.layout import Shape
from quintain.language.liveness import live_at_exit, live_at_starts, live_before

_Work = tuple[tuple[int, Reader], ...]


class Machine:
    """A program made ready to run. It holds no state of its own, so threads can share it."""

    def __init__(self, program: flat.Program) -> None:
        self.program = program
        self.pauses: list[Pause] = []
        self._closures = Closures(program)
        # Each is (work, test, where to go if yes, if no); a negative place is a pause. The first ones start the blocks.
        self._segments: list[tuple[_Work, Reader | None, int, int]] = [((), None, 0, 0)] * len(program.blocks)
        live = live_at_starts(program)
        for number in range(len(program.blocks)):
            self._add_block(number, live)

    def memory(self, sheet: Sequence[int], steps: int) -> Memory:
        return [*self.program.starting_registers(sheet), *sheet, steps, []]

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
        work: list[tuple[int, Reader]] = []
        onward: tuple[Reader | None, int, int]
        match block.exit:
            case flat.Jump(to, counted):
                work += [(STEPS_LEFT, _spend_a_step)] * counted
                onward = (None, to, to)
            case flat.Branch(test, yes, no):
                onward = (self._closures.reader(test), yes, no)
            case ending:
                onward = self._pause(ending, -1, 0, (number, len(block.instructions)))
        for at, instruction in reversed(list(enumerate(block.instructions))):
            if isinstance(instruction, flat.Set | flat.Put | flat.Note):
                work.append(self._work(instruction))
            else:
                self._segments.append((tuple(reversed(work)), onward[0], onward[1], onward[2]))
                work, onward = [], self._pause(instruction, len(self._segments) - 1, mask, (number, at))
            if isinstance(instruction, flat.Roll) and instruction.faces and (uses := uses_of_roll(block, at, live)):
                self.pauses[-1].seen_as = self._closures.tuple_reader(uses)
            mask = live_before(program, instruction, mask)
        self._segments[number] = (tuple(reversed(work)), onward[0], onward[1], onward[2])

    def _pause(
        self, step: flat.Instruction | flat.Exit, resume: int, live: int, spot: tuple[int, int]
    ) -> tuple[None, int, int]:
        self.pauses.append(Pause(self._closures, step, resume, live, spot))
        return None, -len(self.pauses), 0

    def _work(self, instruction: flat.Set | flat.Put | flat.Note) -> tuple[int, Reader]:
        """A register and how to work it out. What has no result of its own writes to the spare last register."""
        reader, spare = self._closures.reader, self.program.registers - 1
        if isinstance(instruction, flat.Set):
            return instruction.target, reader(instruction.value)
        if isinstance(instruction, flat.Put):
            start, index, value = instruction.region.start, reader(instruction.index), reader(instruction.value)

            def put(memory: Memory) -> int:
                memory[start + index(memory)] = value(memory)
                return 0

            return spare, put
        topic, when = instruction.topic, reader(instruction.when)
        values = self._closures.tuple_reader(instruction.values)

        is_always = instruction.when == 1

        def note(memory: Memory) -> int:
            if is_always or when(memory):
                memory[NOTES].append((topic, values(memory)))
            return 0

        return spare, note


def _spend_a_step(memory: Memory) -> int:
    left: int = memory[STEPS_LEFT]
    if left <= 0:
        raise out_of_steps()
    return left - 1


@lru_cache(maxsize=64)
def machine_for(rules: Rules, shape: Shape) -> Machine:
    """A machine that serves every sheet of this shape."""
    return Machine(compile_rules(rules, shape))
