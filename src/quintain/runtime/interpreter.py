"""Runs a flat program from one pause to the next, and lists the answers that each pause can be given."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from math import gcd
from operator import add, itemgetter
from typing import NamedTuple

from quintain import limits
from quintain.compiler.check.rules import CheckedRules
from quintain.compiler.faces import FaceCounts, packed
from quintain.compiler.ir import program as ir
from quintain.compiler.ir.layout import OTHER_FIGHTER, CompileOptions
from quintain.compiler.optimising.dead_code import live_at_exit, live_before
from quintain.compiler.optimising.roll_fusion import uses_of_roll
from quintain.compiler.pipeline import compile_rules
from quintain.compiler.vocabulary import Vocabulary
from quintain.errors import LimitError, QuintainError, placed
from quintain.rolls.accumulators import SumAccumulator, mapped
from quintain.rolls.budget import RollBudget, StepBudget
from quintain.rolls.distribution import Distribution, pair_up
from quintain.rolls.odds import sorted_faces, totals
from quintain.rolls.options import RollOptions, with_options
from quintain.rolls.tree import DiceExpression, DicePool
from quintain.runtime.closures import MESSAGES, STEPS_LEFT, VALUE_TOO_LARGE, CompiledFormula, FormulaCompiler, Memory

WeightedOutcomes = tuple[tuple[int, int], ...]  # each value with its weight

PauseOperands = tuple[int, ...]
_MOST_REMEMBERED = 4096
_MOST_OPTIONS = 4096

_Work = ir.SetRegister | ir.SetIndexed | ir.EmitMessage
# Assignments, a test, and the segment to go to if it passes and if not. A negative one is a pause.
_Segment = tuple[tuple[tuple[int, CompiledFormula], ...], CompiledFormula | None, int, int]


class SignedDice(NamedTuple):
    sign: int
    expression: DiceExpression
    options: RollOptions


def terms_of(vocabulary: Vocabulary, signs: Sequence[int], numbers: Sequence[int]) -> tuple[SignedDice, ...]:
    """`numbers` holds each term's dice and then its roll options."""
    size = 1 + len(RollOptions._fields)
    return tuple(
        SignedDice(sign, vocabulary.dice_of(numbers[at]), RollOptions(*numbers[at + 1 : at + size]))
        for sign, at in zip(signs, range(0, len(numbers), size), strict=True)
    )


@lru_cache(maxsize=1024)
def summed(terms: tuple[SignedDice, ...]) -> Distribution:
    """Rolls that are each within the limits can pass them once the compiler has fused them."""
    parts = (totals(dice, options) if sign > 0 else -totals(dice, options) for sign, dice, options in terms)
    sums = SumAccumulator(StepBudget())
    return reduce(lambda one, other: Distribution(sums.add(one.weights, other.weights)), parts)


def outcomes(terms: tuple[SignedDice, ...], faces: bool | FaceCounts, plus: int, test: bool) -> WeightedOutcomes:
    if isinstance(faces, FaceCounts):
        weights = _counts(terms[0], faces)
    elif faces:
        weights = {packed(kept): weight for kept, weight in sorted_faces(*terms[0][1:]).items()}
    elif test:
        total = summed(terms)
        passes = sum(weight for value, weight in total.weights.items() if value + plus >= 0)
        weights = {0: total.total - passes, 1: passes}
    else:
        weights = {value + plus: weight for value, weight in summed(terms).weights.items()}
        if max(map(abs, weights)) > limits.VALUE:
            raise LimitError(VALUE_TOO_LARGE)
    common = gcd(*weights.values())
    return tuple((value, weight // common) for value, weight in weights.items() if weight)


def _counts(term: SignedDice, counts: FaceCounts) -> dict[int, int]:
    """Plain dice are added one by one, which spares listing every hand."""
    pool = with_options(term.expression, term.options)
    if not isinstance(pool, DicePool) or pool.modifiers:
        return mapped(sorted_faces(term.expression, term.options), counts.packed)
    counts.packed([0] * pool.count)  # refuses too many dice before any work is done
    die, weights, budget = Counter(counts.packed([face]) for face in pool.faces), {0: 1}, RollBudget()
    for _ in range(pool.count):
        budget.spend(len(weights) * len(die))
        weights = pair_up(weights, die, add)
    return dict(sorted(weights.items()))


class Pause:
    """A place where the program waits or ends.

    `ask` reads from memory those of the instruction's inputs that can vary; `position`, all that matters afterwards.
    """

    def __init__(self, closures: FormulaCompiler, step: ir.Step, resume: int, live: int, spot: tuple[int, int]) -> None:
        self.program = closures.program
        self.step = step
        self.resume = resume
        self.starts_round = isinstance(step, ir.EmitSignal) and step.name == "round"
        self.loop = step.loop if isinstance(step, ir.RollDice) else None  # the `while` that it is in
        self.spot = spot  # the block, and the instruction in it
        self.target = step.target if isinstance(step, ir.RollDice | ir.AskChoice) else self.program.registers - 1
        self._operands = step.operands()
        self._closures, self._live = closures, live & ~(1 << self.target)
        self._answers: dict[PauseOperands, WeightedOutcomes] = {}
        self.seen_as: Callable[[Memory], object] | None = None  # all that the rules make of a roll, if that is known

    @cached_property
    def ask(self) -> Callable[[Memory], PauseOperands]:
        return self._closures.tuple_reader([formula for formula in self._operands if not isinstance(formula, int)])

    @cached_property
    def live(self) -> list[int]:
        return [number for number, bit in enumerate(reversed(bin(self._live))) if bit == "1"]

    @cached_property
    def position(self) -> Callable[[Memory], object]:
        return itemgetter(*self.live) if self.live else lambda memory: None

    def operands(self, asked: PauseOperands) -> list[int]:
        varying = iter(asked)
        return [formula if isinstance(formula, int) else int(next(varying)) for formula in self._operands]

    def answers(self, asked: PauseOperands) -> WeightedOutcomes:
        """Every answer with its weight. Options have no weight, and the usual one comes first."""
        if (found := self._answers.get(asked)) is None:
            if len(self._answers) > _MOST_REMEMBERED:
                self._answers.clear()
            found = self._answers[asked] = self._work_out(asked)
        return found

    def dice(self, asked: PauseOperands) -> tuple[SignedDice, ...]:
        assert isinstance(self.step, ir.RollDice)
        return terms_of(self.program.vocabulary, [term.sign for term in self.step.terms], self.operands(asked)[2:])

    def options(self, asked: PauseOperands) -> list[int]:
        """The open options, in their own order."""
        step = self.step
        assert isinstance(step, ir.AskChoice)
        values = self.operands(asked)[2:]
        if not step.span:
            return [option for (option, _), is_open in zip(step.options, values, strict=False) if is_open]
        if values[1] - values[0] >= _MOST_OPTIONS:
            raise LimitError(f'The choice "{step.choice}" passes the limit of {_MOST_OPTIONS:,} options.')
        barred = {option for (option, _), is_barred in zip(step.bars, values[2:], strict=False) if is_barred}
        return [option for option in range(values[0], values[1] + 1) if option not in barred]

    def readings(self, asked: PauseOperands) -> dict[str, int]:
        """What a pin's condition could read here."""
        assert isinstance(self.step, ir.AskChoice)
        names = [name for name, _ in self.step.reads if name != OTHER_FIGHTER]
        return dict(zip(reversed(names), reversed(self.operands(asked)), strict=False))

    def _work_out(self, asked: PauseOperands) -> WeightedOutcomes:
        step = self.step
        if isinstance(step, ir.RollDice):
            place = self.program.messages[step.site].place
            assert place
            with placed(place):
                return self._merged(outcomes(self.dice(asked), step.faces, self.operands(asked)[0], step.test))
        if isinstance(step, ir.AskChoice):
            usual = self.operands(asked)[1]
            return tuple((option, 0) for option in sorted(self.options(asked), key=lambda option: option != usual))
        return ((0, 1),) if isinstance(step, ir.EmitSignal) else ()

    def _merged(self, weighted: WeightedOutcomes) -> WeightedOutcomes:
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


class _Stretch(NamedTuple):
    """Instructions that never pause, and where they lead: along the exit of their block, or to a pause."""

    instructions: list[_Work]
    onward: ir.Jump | ir.Branch


class Interpreter:
    """A program made ready to run. It holds no state of its own, so threads can share it.

    Most of a large game's program is never reached, so each segment is made when it is first run.
    """

    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.pauses: list[Pause] = []
        self._closures = FormulaCompiler(program)
        # The first start the blocks.
        self._stretches = [_Stretch([], ir.Jump(0))] * len(program.blocks)
        for number in range(len(program.blocks)):
            self._add_block(number)
        self._segments: list[_Segment | None] = [None] * len(self._stretches)

    def memory(self, inputs: Sequence[int], steps: int) -> Memory:
        return [*self.program.starting_registers(inputs), *inputs, steps, []]

    def run(self, memory: Memory, at: int = 0) -> Pause:
        segments = self._segments
        while at >= 0:
            work, test, yes, no = segments[at] or self._segment(at)
            for target, read in work:
                memory[target] = read(memory)
            at = yes if test is None or test(memory) else no
        return self.pauses[~at]

    def _add_block(self, number: int) -> None:
        """From its end to its start, so that each pause knows what is live after it."""
        program, block, live = self.program, self.program.blocks[number], self.program.live
        mask, work, onward = live_at_exit(program, block, live), list[_Work](), block.exit
        if not isinstance(onward, (ir.Jump, ir.Branch)):
            onward = self._pause(onward, -1, 0, (number, len(block.instructions)))
        for at, instruction in reversed(list(enumerate(block.instructions))):
            if isinstance(instruction, _Work):
                work.append(instruction)
            else:
                self._stretches.append(_Stretch(work[::-1], onward))
                work, onward = [], self._pause(instruction, len(self._stretches) - 1, mask, (number, at))
                if (
                    isinstance(instruction, ir.RollDice)
                    and instruction.faces
                    and (uses := uses_of_roll(block, at, live))
                ):
                    self.pauses[-1].seen_as = self._closures.tuple_reader(uses)
            mask = live_before(program, instruction, mask)
        self._stretches[number] = _Stretch(work[::-1], onward)

    def _pause(self, step: ir.Step, resume: int, live: int, spot: tuple[int, int]) -> ir.Jump:
        self.pauses.append(Pause(self._closures, step, resume, live, spot))
        return ir.Jump(-len(self.pauses))

    def _segment(self, at: int) -> _Segment:
        instructions, onward = self._stretches[at]
        work = tuple(map(self._work, instructions))
        segment: _Segment
        if isinstance(onward, ir.Branch):
            segment = work, self._closures.reader(onward.test), onward.yes, onward.no
        else:
            segment = work + ((STEPS_LEFT, _spend_a_step),) * onward.counted, None, onward.to, onward.to
        self._segments[at] = segment
        return segment

    def _work(self, instruction: _Work) -> tuple[int, CompiledFormula]:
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

        def emit(memory: Memory) -> int:
            if is_always or when(memory):
                memory[MESSAGES].append((message, values(memory)))
            return 0

        return spare, emit


def _spend_a_step(memory: Memory) -> int:
    left: int = memory[STEPS_LEFT]
    if left <= 0:
        raise out_of_steps()
    return left - 1


@lru_cache(maxsize=64)
def interpreter_for(rules: CheckedRules, options: CompileOptions) -> Interpreter:
    """An interpreter that serves every scenario with these options."""
    return Interpreter(compile_rules(rules, options))
