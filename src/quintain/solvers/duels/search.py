"""Finds every position of a duel, round by round, so that rules that count upward for ever still end."""

from functools import partial
from typing import NoReturn

import numpy as np

from quintain import limits
from quintain.compiler.ir.program import AskChoice
from quintain.errors import LimitError
from quintain.solvers.duels.budget import DuelBudget
from quintain.solvers.duels.loops import listing as loops
from quintain.solvers.duels.native import (
    LONGEST_SLICE,
    LOOPS,
    IndexArray,
    ThreadTeam,
    slots_with_room,
    with_room,
)
from quintain.solvers.duels.questions import DuelQuestions
from quintain.solvers.positions import ENDLESS_LOOP, ProgressCallback

START = 2  # the place of the first position, after that of its one edge; 0 is none
_SHORTEST_SLICE = 1024
_TURNS_A_STEP = 150  # of inner loops, to list, merge and lay out
_TURNS_A_REGISTER = 4  # to pack, hash and compare, which take over in a large game
_WORDS_A_STEP = 4
_WORTH_THREADS = 50_000  # positions
_WORTH_OPTIMISING = 4_000  # steps for each instruction of the program
_MOST_COPIED = 1 << 24  # words; a longer array is given at once all the length that it may come to need
_LONGEST_PACKED = 10  # bytes of one register


class _SearchThread:
    """One thread's part of the search."""

    def __init__(self, questions: DuelQuestions) -> None:
        stepper, inputs = questions.stepper, questions.scenario.inputs
        self.memory = np.zeros(stepper.inputs_at + len(inputs), np.int64)
        self.memory[: stepper.steps_at] = questions.program.starting_registers(inputs)
        self.memory[stepper.inputs_at :] = inputs
        # Twice the length, so that no other thread's counts share a line of the cache.
        self.counts = np.zeros(2 * loops.COUNTS, np.int64)
        self.saved = np.zeros(stepper.steps_at, np.int64)
        self.longest_key = stepper.steps_at * _LONGEST_PACKED // 4 + 2
        self.keys = np.empty(loops.BATCH * self.longest_key, np.int32)
        self.batch = np.empty(loops.BATCH * loops.ENTRY_WIDTH, np.int64)
        self.waiting: IndexArray = np.empty(0, np.int32)
        self.later: IndexArray = np.empty(0, np.int32)
        self.blocked = np.empty(loops.MOST_BLOCKED, np.int32)
        self.wanted = np.empty((loops.MOST_WANTED, 2 + questions.most_operands), np.int64)

    def arrays(self, new_positions: int) -> loops.ListingWorker:
        waiting, later = self.counts[loops.WAITING], self.counts[loops.LATER]
        self.waiting = with_room(self.waiting, waiting + new_positions, waiting)
        self.later = with_room(self.later, later + new_positions, later)
        return loops.ListingWorker(
            self.memory.ctypes.data,
            self.memory,
            self.saved,
            self.batch,
            self.keys,
            self.keys.view(np.uint8),
            self.counts,
            self.waiting,
            self.later,
            self.blocked,
            self.wanted.ravel(),
            self.wanted.shape[1],
        )

    def give(self, positions: IndexArray) -> None:
        count = self.counts[loops.WAITING]
        self.waiting = with_room(self.waiting, count + len(positions), count)
        self.waiting[count : count + len(positions)] = positions
        self.counts[loops.WAITING] += len(positions)

    def take(self, positions: IndexArray, count: int) -> IndexArray:
        """Empties one of its lists."""
        taken, self.counts[count] = positions[: self.counts[count]].copy(), 0
        return taken


class PositionSearch:
    """`words` holds the positions, as `loops/listing.py` lays them out."""

    def __init__(self, questions: DuelQuestions, budget: DuelBudget, advance: ProgressCallback) -> None:
        self.questions, self.budget, self._advance = questions, budget, advance
        self.words: IndexArray = np.zeros(0, np.int32)
        self.used = self.count = self._steps = 0
        self._slots = np.zeros(0, np.int64)
        self._threads = [_SearchThread(questions)]
        self._stops = questions.stop_table()
        self._worth_optimising = _WORTH_OPTIMISING * sum(1 for _ in questions.program.steps())
        longest = max((len(live) for live in questions.live[:-1]), default=0)
        self._turns_a_step = max(_TURNS_A_STEP, _TURNS_A_REGISTER * longest)

    def question(self, position: int) -> int:
        return int(self.words[position])

    def reached(self, position: int) -> list[int]:
        """The position that each answer leads to."""
        count = len(self.questions.answers(self.question(position)))
        return list(map(int, self.words[position - count : position][::-1]))

    def node(self, position: int) -> int:
        """Known once the positions have been merged."""
        return int(self.words[position + loops.NODE_WORD]) - loops.FIRST_NODE

    def run(self) -> None:
        first = self._threads[0]
        size = loops.pack_key(
            self._stops, self.questions.start_stop, first.memory.tolist(), first.keys.view(np.uint8), 0
        )
        self.words = np.concatenate([np.zeros(START + loops.KEY_WORD, np.int32), first.keys[:size]])
        self.used = len(self.words)
        first.give(np.array([START], np.int32))
        with ThreadTeam(self.budget.threads) as team:
            # Round 0 is what comes before the first: initiative.
            for _ in range(self.questions.scenario.options.rounds + 1):
                while any(thread.counts[loops.WAITING] for thread in self._threads):
                    self._one_slice(team)
                for thread in self._threads:
                    thread.give(thread.take(thread.later, loops.LATER))
        self._slots, self._threads = np.zeros(0, np.int64), []

    def _one_slice(self, team: ThreadTeam) -> None:
        questions, budget = self.questions, self.budget
        steps = min(LONGEST_SLICE, max(_SHORTEST_SLICE, 2 * self.count)) if LOOPS.is_native else _SHORTEST_SLICE
        if self._steps > self._worth_optimising and not questions.stepper.is_optimised:
            questions.stepper.optimise()
            self._stops = questions.stop_table()
        if self.count > _WORTH_THREADS and LOOPS.is_native:
            self._threads += (_SearchThread(questions) for _ in range(team.size - len(self._threads)))
        busy, new_positions = self._shared_out(), steps + questions.most_answers
        for thread in busy:
            self._lease_words(
                thread, questions.most_answers + loops.KEY_WORD + thread.longest_key, _WORDS_A_STEP * steps
            )
        room = len(self._threads) * (LONGEST_SLICE + questions.most_answers)
        self._slots = slots_with_room(
            self._slots, self.count + len(busy) * new_positions, budget.limits.positions + room, self._advance
        )
        positions = loops.PositionTable(len(self._slots), self._slots, self.words, self.words.view(np.uint8))
        shared = self._stops, questions.table(), positions
        spare = min(budget.steps - self._steps, 2 * limits.STEPS)
        team.run([partial(LOOPS.bind(loops.expand, *shared, one.arrays(new_positions)), steps, spare) for one in busy])
        self._collect(busy)

    def _shared_out(self) -> list[_SearchThread]:
        """The threads with work to do, once each that has run out has had half of the most that another has."""
        for idle in (thread for thread in self._threads if not thread.counts[loops.WAITING]):
            richest = max(self._threads, key=lambda thread: thread.counts[loops.WAITING])
            waiting = richest.take(richest.waiting, loops.WAITING)
            idle.give(waiting[: len(waiting) // 2])
            richest.give(waiting[len(waiting) // 2 :])
        return [thread for thread in self._threads if thread.counts[loops.WAITING]]

    def _lease_words(self, thread: _SearchThread, least: int, size: int) -> None:
        """Gives a thread more words to write to, unless it has the `least` that one position may take."""
        counts = thread.counts
        if counts[loops.LAST_WORD] - counts[loops.FREE_WORD] >= least:
            return
        if counts[loops.LAST_WORD] != self.used:
            counts[loops.FREE_WORD] = self.used
        end = int(counts[loops.FREE_WORD]) + least + size
        if end > self.budget.words:
            raise self.budget.out_of_memory()
        self.words = with_room(self.words, self.budget.words if end > _MOST_COPIED else end, self.used)
        counts[loops.LAST_WORD] = self.used = end

    def _collect(self, busy: list[_SearchThread]) -> None:
        budget, before, steps_before = self.budget, self.count, self._steps
        self.count = sum(int(thread.counts[loops.FOUND]) for thread in self._threads)
        self._steps = sum(int(thread.counts[loops.STEPS]) for thread in self._threads)
        for thread in busy:
            if thread.counts[loops.FAULTY]:
                self._raise_fault(thread)
            if endless := self.questions.pause(thread.counts[loops.ENDLESS]):
                raise LimitError(ENDLESS_LOOP, endless.loop)
            for mark, stop, *operands in thread.wanted[: thread.counts[loops.WANTED]].tolist():
                self.questions.answer(mark, stop, operands)
            thread.counts[loops.WANTED] = 0
            thread.give(thread.take(thread.blocked, loops.BLOCKED))
        budget.check_positions(self.count)
        budget.check_questions(len(self.questions.asked))
        budget.check_memory(4 * self.used + self._slots.nbytes + self.questions.size)
        if self._steps > budget.steps:
            raise budget.out_of_steps()
        self._advance(self.count - before)
        LOOPS.expect(self._turns_a_step * (self._steps - steps_before), self._advance)

    def _raise_fault(self, thread: _SearchThread) -> NoReturn:
        """The interpreter goes the same way, to meet the fault and word it."""
        questions, interpreter = self.questions, self.questions.interpreter
        if thread.memory[questions.stepper.steps_at] < 0:
            raise self.budget.out_of_steps()
        memory = interpreter.memory(questions.scenario.inputs, self.budget.steps)
        question, answer = int(self.words[thread.counts[loops.FAULTY]]), int(thread.counts[loops.FAULTY_ANSWER])
        pause, live = questions.pause(question), questions.live[questions.asked[question][0]]
        for register, value in zip(live, thread.saved.tolist(), strict=False):
            memory[register] = value
        while True:
            if pause:
                memory[pause.target] = answer
            pause = interpreter.run(memory, pause.resume if pause else 0)
            answers = pause.answers(pause.ask(memory))
            assert isinstance(pause.step, AskChoice), "Machine code met a fault that the interpreter does not."
            answer = answers[0][0]
