"""What a duel's program asks, and the answers. Machine code finds the questions; the interpreter answers each once."""

from array import array
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, chain
from operator import or_

import numpy as np

from quintain.compiler.ir import program as ir
from quintain.runtime.interpreter import Interpreter, Pause, PauseOperands, WeightedOutcomes
from quintain.runtime.native.stepper import NativeStepper, varying_operands
from quintain.runtime.scenario import Scenario
from quintain.solvers.duels.loops import listing as loops
from quintain.solvers.duels.loops.hashing import home_slot, next_slot
from quintain.solvers.duels.loops.merging import NO_TAG
from quintain.solvers.duels.native import LONGEST_SLICE, no_progress, slots_with_room

_ONE_ANSWER = ((0, 1),)


class DuelQuestions:
    """A program's stops are its pauses, then the messages that are listened for, and last its start.

    `asked[n]` is the stop and the operands of question n. Question 0 is the start, which has one answer.
    """

    def __init__(self, scenario: Scenario, program: ir.Program, hears_messages: bool) -> None:
        self.scenario, self.program = scenario, program
        self.interpreter = Interpreter(program)
        self.pauses = pauses = self.interpreter.pauses
        messages = {
            (number, at): instruction
            for number, block in enumerate(program.blocks if hears_messages else ())
            for at, instruction in enumerate(block.instructions)
            if isinstance(instruction, ir.EmitMessage)
        }
        self._messages = list(messages.values())
        self.start_stop = len(pauses) + len(messages)
        self._operand_counts = [len(varying_operands(step)) for step in (*(p.step for p in pauses), *self._messages)]
        self.most_operands = max(self._operand_counts)
        self.stepper = NativeStepper(program, [*(pause.spot for pause in pauses), *messages], self.most_operands)
        # A register that nothing sets keeps the value that it starts with, and need not be part of a position.
        written = reduce(or_, map(ir.written_by, program.steps()))
        self.live = [
            [register for register in live if written >> register & 1]
            for live in (*(pause.live for pause in pauses), *[()] * len(messages), range(program.registers))
        ]

        self.asked: list[tuple[int, PauseOperands]] = []
        self.most_answers = 1
        self._known: set[tuple[int, PauseOperands]] = set()
        self._slots = np.zeros(1024, np.int64)
        self._stops, self._kinds, self._sides, self._amounts, self._healths = (array("i") for _ in range(5))
        self._first_operand, self._first_answer = array("i"), array("i", [0])
        self._operands, self._answers, self._chances = array("q"), array("q"), array("d")
        self._add(self.start_stop, (), _ONE_ANSWER, loops.ROLL)

    def stop_table(self) -> loops.StopTable:
        spare, stepper = self.program.registers - 1, self.stepper
        return loops.StopTable(
            stepper.address,
            stepper.steps_at,
            stepper.operands_at,
            array("i", [*range(1, self.start_stop + 1), 0]),
            array("i", [*(pause.target for pause in self.pauses), *[spare] * (len(self._messages) + 1)]),
            array("i", [*self._operand_counts, 0]),
            array("i", [*(bool(pause.loop) for pause in self.pauses), *[0] * (len(self._messages) + 1)]),
            array("i", accumulate(map(len, self.live), initial=0)),
            array("i", chain(*self.live)),
        )

    def table(self) -> loops.QuestionTable:
        return loops.QuestionTable(
            len(self._slots),
            self._slots,
            self._stops,
            self._first_operand,
            self._operands,
            self._first_answer,
            self._answers,
            self._chances,
            self._kinds,
            self._sides,
            self._amounts,
            self._healths,
        )

    @property
    def size(self) -> int:
        """About the bytes that the answers take."""
        return 16 * len(self._answers) + 48 * len(self._operands) + 300 * len(self.asked)

    def pause(self, question: int) -> Pause | None:
        stop = self.asked[question][0]
        return self.pauses[stop] if stop < len(self.pauses) else None

    def answers(self, question: int) -> Sequence[int]:
        return self._answers[self._first_answer[question] : self._first_answer[question + 1]]

    def chances(self, question: int) -> Sequence[float]:
        return self._chances[self._first_answer[question] : self._first_answer[question + 1]]

    def choices(self) -> set[str]:
        """The choices that come up with more than one option open."""
        steps = (
            self.pauses[stop].step for stop, kind in zip(self._stops, self._kinds, strict=True) if kind == loops.CHOICE
        )
        return {step.choice for step in steps if isinstance(step, ir.AskChoice)}

    def most_healed(self, side: int) -> int:
        """The most health that healing can leave that side with."""
        heals = zip(self._kinds, self._sides, self._healths, strict=True)
        return max((most for kind, healed, most in heals if kind == loops.HEAL and healed == side), default=0)

    def emitted(self) -> set[tuple[int, tuple[int, ...]]]:
        """Each message that has been heard, with its values."""
        found = set()
        for stop, operands in self.asked:
            if len(self.pauses) <= stop < self.start_stop:
                message, varying = self._messages[stop - len(self.pauses)], iter(operands)
                values = tuple(value if isinstance(value, int) else next(varying) for value in message.values)
                found.add((message.message, values))
        return found

    def answer(self, mark: int, stop: int, operands: Sequence[int]) -> None:
        """Adds a question, unless it is known. `mark` is its fingerprint, and `operands` may go on past its own."""
        asked = tuple(operands[: self._operand_counts[stop]])
        if (stop, asked) in self._known:
            return
        if stop < len(self.pauses):
            self._add_pause(stop, asked)
        else:
            self._add(stop, asked, _ONE_ANSWER, loops.FORCED)
        self._slots = slots = slots_with_room(self._slots, 2 * len(self.asked), 64 * LONGEST_SLICE, no_progress)
        slot = home_slot(mark, len(slots))
        while slots[slot]:
            slot = next_slot(slot, len(slots))
        slots[slot] = mark << 32 | len(self.asked)

    def _add_pause(self, stop: int, asked: PauseOperands) -> None:
        pause = self.pauses[stop]
        step, answers = pause.step, pause.answers(asked)
        if isinstance(step, ir.RollDice):
            self._add(stop, asked, answers, loops.ROLL)
            return
        operands, is_factored = pause.operands(asked), self.program.options.health_factored
        match step:
            case ir.AskChoice():
                self._add(stop, asked, answers, loops.CHOICE if len(answers) > 1 else loops.FORCED, operands[0])
            case ir.EmitSignal("round"):
                self._add(stop, asked, answers, loops.ROUND)
            case ir.EmitSignal("hurt"):
                who, amount, other_has = operands
                self._add(stop, asked, answers, loops.HURT, who, amount, NO_TAG if is_factored[1 - who] else other_has)
            case ir.EmitSignal("heal"):
                self._add(stop, asked, answers, loops.HEAL, *operands)
            case ir.EndRun():
                result, winner_has = operands[:2]
                is_known = result < 2 and not is_factored[result]
                self._add(stop, asked, answers, loops.END, result, health=max(0, winner_has) if is_known else NO_TAG)
            case ir.FailRun():
                raise self.scenario.narrator.failure(self.program.messages[step.message], operands)
            case _:
                raise AssertionError(f"A duel cannot be solved with {step}.")

    def _add(
        self,
        stop: int,
        asked: PauseOperands,
        answers: WeightedOutcomes,
        kind: int,
        side: int = 0,
        amount: int = 0,
        health: int = NO_TAG,
    ) -> None:
        self.asked.append((stop, asked))
        self._known.add((stop, asked))
        self._stops.append(stop)
        self._first_operand.append(len(self._operands))
        self._operands.extend(asked)
        total = sum([weight for _, weight in answers]) or 1
        self._answers.extend([answer for answer, _ in answers])
        self._chances.extend([weight / total for _, weight in answers])
        self._first_answer.append(len(self._answers))
        self.most_answers = max(self.most_answers, len(answers))
        self._kinds.append(kind)
        self._sides.append(side)
        self._amounts.append(amount)
        self._healths.append(health)
