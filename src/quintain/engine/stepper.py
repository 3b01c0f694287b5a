"""The plain way to run a program: one pause at a time, with each answer given from outside."""

from collections.abc import Callable
from dataclasses import dataclass

from quintain import limits
from quintain.chance import Throw, throw
from quintain.engine.cast import Cast
from quintain.engine.closures import NOTES, STEPS_LEFT
from quintain.engine.machine import Machine
from quintain.errors import placed
from quintain.language.faces import packed
from quintain.language.program import Fail, Roll
from quintain.language.tree import Topic


@dataclass(frozen=True)
class Thrown:
    """A roll as it fell. `roller` is a seat, or -1 for the engine's own rolls; `value` is what the rules get."""

    roller: int
    label: str
    throws: tuple[Throw, ...]
    value: int


class Stepper:
    """`pause` is where it waits, and `asked` what is asked there. `memory` holds the whole state."""

    def __init__(self, machine: Machine, cast: Cast) -> None:
        self.machine = machine
        self.cast = cast
        self.memory = machine.memory(cast.sheet, limits.STEPS)
        self.run_from(0)

    def run_from(self, at: int) -> None:
        self.memory[STEPS_LEFT] = limits.STEPS
        self.pause = self.machine.run(self.memory, at)
        self.asked = self.pause.ask(self.memory)
        if isinstance(step := self.pause.step, Fail):
            raise self.cast.narrator.failure(self.machine.program.topics[step.topic], self.inputs)

    @property
    def inputs(self) -> list[int]:
        return self.pause.inputs(self.asked)

    def answer(self, value: int = 0) -> None:
        self.memory[self.pause.target] = value
        self.run_from(self.pause.resume)

    def throw(self, face: Callable[[int], int]) -> Thrown:
        """Rolls the dice that are asked for, taking each face from `face(sides)`. It does not answer with them."""
        step = self.pause.step
        assert isinstance(step, Roll)
        topic, terms = self.machine.program.topics[step.site], self.pause.dice(self.asked)
        plus, roller = self.inputs[:2]
        assert topic.place
        with placed(topic.place):
            throws = tuple(throw(dice, handling, face) for _, dice, handling in terms)
            total = plus + sum(term.sign * one.total for term, one in zip(terms, throws, strict=True))
            value = packed(throws[0].kept) if step.faces else int(total >= 0) if step.test else total
        return Thrown(roller, topic.name, throws, value)

    def take_notes(self) -> list[tuple[Topic, tuple[int, ...]]]:
        """What the rules have noted since this was last asked."""
        notes = [(self.machine.program.topics[topic], values) for topic, values in self.memory[NOTES]]
        self.memory[NOTES].clear()
        return notes

    def region(self, name: str) -> list[int]:
        start, size = self.machine.program.layout.regions[name]
        return [int(value) for value in self.memory[start : start + size]]
