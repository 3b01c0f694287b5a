"""Lists every position that a program can reach, taking every face and every open option."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from quintain import limits
from quintain.compiler.ir.program import AskChoice, FailRun
from quintain.errors import LimitError
from quintain.runtime.closures import MESSAGES, STEPS_LEFT, Memory
from quintain.runtime.interpreter import Interpreter, Pause, PauseOperands, TooManyPositionsError, out_of_steps
from quintain.runtime.narration import Narrator

EmittedMessages = tuple[tuple[int, tuple[int, ...]], ...]
PositionEdge = tuple[int, int, EmittedMessages, int]  # the answer, its weight, the messages, the position reached
ProgressCallback = Callable[[int], None]
_DEEPEST_IN_LOOP = 10 * limits.LOOP_TURNS
BOUND_IT = 'Give it a limit of its own, as in "while more and turns < 10".'
ENDLESS_LOOP = f"This loop can go on without end. {BOUND_IT}"


@dataclass
class PositionGraph:
    """Every pause that a program can reach, and its edges. The first is 0, and `opening` was emitted before it."""

    pauses: list[Pause] = field(default_factory=list)
    asked: list[PauseOperands] = field(default_factory=list)
    edges: list[list[PositionEdge]] = field(default_factory=list)
    opening: EmittedMessages = ()

    def messages(self) -> set[EmittedMessages]:
        return {edge[2] for edges in self.edges for edge in edges} | {self.opening}


def last_to_first(edges: Sequence[Sequence[tuple[Any, ...]]]) -> list[int]:
    """The positions of a program that has no rounds, each after all that it leads to. An edge ends with its goal."""
    order: list[int] = []
    seen = bytearray(len(edges))
    waiting = [0]
    while waiting:
        position = waiting.pop()
        if position < 0:
            order.append(~position)
        elif not seen[position]:
            seen[position] = 1
            waiting.append(~position)
            waiting += [edge[-1] for edge in edges[position] if not seen[edge[-1]]]
    return order


def list_positions(
    interpreter: Interpreter, memory: Memory, narrator: Callable[[], Narrator], most: int, rounds: int = 0
) -> PositionGraph:
    """Lists positions round by round, so that rules that count upward for ever still end."""
    found = PositionGraph()
    pauses, questions, all_edges = found.pauses, found.asked, found.edges
    numbers: dict[object, int] = {}
    turns: dict[int, int] = {}  # how many rolls in a `while`, one after another, first led to a position
    waiting: list[tuple[int, Memory]] = []
    next_round: list[tuple[int, Memory]] = []
    size, run, emitted = interpreter.program.registers, interpreter.run, memory[MESSAGES]

    def settle(at: int, source: int = -1) -> int:
        pause = run(memory, at)
        asked = pause.ask(memory)
        while type(pause.step) is AskChoice and len(answers := pause.answers(asked)) == 1:
            memory[pause.target] = answers[0][0]
            pause = run(memory, pause.resume)
            asked = pause.ask(memory)
        number = numbers.setdefault((pause, asked, pause.position(memory)), len(pauses))
        if number == len(pauses):
            if type(pause.step) is FailRun:
                raise narrator().failure(interpreter.program.messages[pause.step.message], pause.operands(asked))
            if number >= most:
                raise TooManyPositionsError(
                    f"This has more positions than the limit of {most:,}. Raise it with --max-positions."
                )
            if pause.loop:
                turns[number] = turns.get(source, 0) + 1
                if turns[number] > _DEEPEST_IN_LOOP:
                    raise LimitError(ENDLESS_LOOP, pause.loop)
            pauses.append(pause)
            questions.append(asked)
            all_edges.append([])
            (next_round if pause.starts_round else waiting).append((number, memory[:size]))
        return number

    settle(0)
    found.opening = tuple(emitted)
    emitted.clear()
    while waiting or (next_round and rounds):
        if not waiting:
            waiting, next_round, rounds = next_round, waiting, rounds - 1
        number, saved = waiting.pop()
        pause, edges = pauses[number], all_edges[number]
        for answer, weight in pause.answers(questions[number]):
            memory[:size] = saved
            memory[pause.target] = answer
            reached = settle(pause.resume, number)
            edges.append((answer, weight, tuple(emitted), reached))
            emitted.clear()
        memory[STEPS_LEFT] -= len(edges)
        if memory[STEPS_LEFT] < 0:
            raise out_of_steps()
    return found
