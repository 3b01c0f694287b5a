"""Runs a flat program from one pause to the next."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from quintain.engine.closures import NOTES, STEPS_LEFT, Closures, Memory, Reader
from quintain.engine.rolls import Dice, Outcomes, outcomes, terms_of
from quintain.errors import LimitError, QuintainError
from quintain.language import program as flat
from quintain.language.fusing import uses_of_roll
from quintain.language.liveness import live_at_exit, live_at_starts, live_before
from quintain.packs.tables import placed

Asked = tuple[int, ...]
_Work = tuple[tuple[int, Reader], ...]
_MOST_REMEMBERED = 4096


def out_of_steps() -> LimitError:
    return LimitError("This takes more steps than the limit allows. Raise it with --max-steps, or ask for less.")


class Pause:
    """A place where the program waits or ends.

    `ask` reads from memory those of the instruction's inputs that can vary; `position`, all that matters afterwards.
    """

    def __init__(
        self, closures: Closures, step: flat.Instruction | flat.Exit, resume: int, live: int, spot: tuple[int, int]
    ) -> None:
        self.program = closures.program
        self.step = step
        self.resume = resume
        self.starts_round = isinstance(step, flat.Signal) and step.name == "round"
        self.spot = spot  # the block, and the instruction in it
        self.target = step.target if isinstance(step, flat.Roll | flat.Choose) else self.program.registers - 1
        self._inputs = step.inputs()
        self.ask = closures.tuple_reader([formula for formula in self._inputs if not isinstance(formula, int)])
        live &= ~(1 << self.target)
        registers = [number for number, bit in enumerate(reversed(bin(live))) if bit == "1"]
        self.position: Callable[[Memory], object] = itemgetter(*registers) if registers else lambda memory: None
        self._answers: dict[Asked, Outcomes] = {}
        self.seen_as: Callable[[Memory], object] | None = None  # all that the rules make of a roll, if that is known

    def inputs(self, asked: Asked) -> list[int]:
        varying = iter(asked)
        return [formula if isinstance(formula, int) else int(next(varying)) for formula in self._inputs]

    def answers(self, asked: Asked) -> Outcomes:
        """Every answer with its weight. Options have no weight, and the usual one comes first."""
        if (found := self._answers.get(asked)) is None:
            if len(self._answers) > _MOST_REMEMBERED:
                self._answers.clear()
            found = self._answers[asked] = self._work_out(asked)
        return found

    def dice(self, asked: Asked) -> tuple[Dice, ...]:
        assert isinstance(self.step, flat.Roll)
        return terms_of(self.program.vocabulary, [term.sign for term in self.step.terms], self.inputs(asked)[2:])

    def options(self, asked: Asked) -> list[int]:
        """The open options, in their own order."""
        step = self.step
        assert isinstance(step, flat.Choose)
        values = self.inputs(asked)[2:]
        if not step.span:
            return [option for (option, _), is_open in zip(step.options, values, strict=False) if is_open]
        if values[1] - values[0] >= _MOST_REMEMBERED:
            raise LimitError(f'The choice "{step.choice}" passes the limit of {_MOST_REMEMBERED:,} options.')
        barred = {option for (option, _), is_barred in zip(step.bars, values[2:], strict=False) if is_barred}
        return [option for option in range(values[0], values[1] + 1) if option not in barred]

    def readings(self, asked: Asked) -> dict[str, int]:
        """What a pin's condition could read here."""
        assert isinstance(self.step, flat.Choose)
        names = [name for name, _ in self.step.reads]
        return dict(zip(reversed(names), reversed(self.inputs(asked)), strict=False))

    def _work_out(self, asked: Asked) -> Outcomes:
        step = self.step
        if isinstance(step, flat.Roll):
            place = self.program.topics[step.site].place
            assert place
            with placed(place):
                return self._merged(outcomes(self.dice(asked), step.faces, self.inputs(asked)[0], step.test))
        if isinstance(step, flat.Choose):
            usual = self.inputs(asked)[1]
            return tuple((option, 0) for option in sorted(self.options(asked), key=lambda option: option != usual))
        return ((0, 1),) if isinstance(step, flat.Signal) else ()

    def _merged(self, weighted: Outcomes) -> Outcomes:
        """One outcome stands for all those that the rules cannot tell from it."""
        if self.seen_as is None:
            return weighted
        merged: dict[object, tuple[int, int]] = {}
        memory: Memory = [0] * (self.target + 1)
        try:
            for memory[self.target], weight in weighted:
                value, so_far = merged.get(key := self.seen_as(memory), (memory[self.target], 0))
                merged[key] = value, so_far + weight
        except QuintainError:
            # The rules may well guard against this fault; if not, they will meet it themselves.
            return weighted
        return tuple(merged.values())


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
