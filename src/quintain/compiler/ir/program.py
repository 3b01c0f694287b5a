"""The flat program: blocks of instructions over integer registers and integer inputs that never change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from quintain.compiler.faces import FaceCounts
from quintain.compiler.ir.formulas import Formula
from quintain.compiler.ir.layout import CompileOptions, StateLayout, StateRegion
from quintain.compiler.types import Message
from quintain.compiler.vocabulary import Vocabulary
from quintain.errors import FilePlace


class RollTerm(NamedTuple):
    sign: int
    dice: Formula
    options: tuple[Formula, ...]


@dataclass(slots=True)
class SetRegister:
    target: int
    value: Formula

    def operands(self) -> tuple[Formula, ...]:
        return (self.value,)


@dataclass(slots=True)
class SetIndexed:
    region: StateRegion
    index: Formula
    value: Formula

    def operands(self) -> tuple[Formula, ...]:
        return self.index, self.value


@dataclass(slots=True)
class EmitMessage:
    message: int
    values: tuple[Formula, ...]
    when: Formula = 1

    def operands(self) -> tuple[Formula, ...]:
        return self.when, *self.values


@dataclass(slots=True)
class RollDice:
    """A roll. It sets the target to the sum of the terms and `plus`; with `test`, to whether that is 0 or more.

    With `faces`, it is set to the packed list of one term's dice, or to their counts. `site` says where in the rules
    it is, and `loop` where the innermost `while` around it is.
    """

    target: int
    terms: tuple[RollTerm, ...]
    site: int
    roller: Formula = -1
    faces: bool | FaceCounts = False
    plus: Formula = 0
    test: bool = False
    loop: FilePlace | None = None

    def operands(self) -> tuple[Formula, ...]:
        return self.plus, self.roller, *(part for term in self.terms for part in (term.dice, *term.options))


@dataclass(slots=True)
class AskChoice:
    """A pause for a choice: among the options whose test passes, or the numbers of the span that are not barred."""

    target: int
    choice: str
    chooser: Formula
    usual: Formula
    options: tuple[tuple[int, Formula], ...] = ()
    span: tuple[Formula, ...] = ()
    bars: tuple[tuple[int, Formula], ...] = ()
    reads: tuple[tuple[str, Formula], ...] = ()

    def operands(self) -> tuple[Formula, ...]:
        return self.chooser, self.usual, *self.span, *(pair[1] for pair in (*self.options, *self.bars, *self.reads))


@dataclass(slots=True)
class EmitSignal:
    """A pause that asks nothing: a `round`, a `turn` (who) or a `choice`.

    A turn can be signalled more than once, and lasts until `acted`.
    In a duel, it can also be a `hurt` (who, amount, the other's health) or a `heal` (who, amount, the most it gives).
    """

    name: str
    values: tuple[Formula, ...]

    def operands(self) -> tuple[Formula, ...]:
        return self.values


@dataclass(slots=True)
class Jump:
    to: int
    counted: bool = False  # a turn of a loop in a pack, which spends the budget of steps

    def operands(self) -> tuple[Formula, ...]:
        return ()


@dataclass(slots=True)
class Branch:
    test: Formula
    yes: int
    no: int

    def operands(self) -> tuple[Formula, ...]:
        return (self.test,)


@dataclass(slots=True)
class EndRun:
    """The end: of a fight, with who won (0, 1, or 2 for a draw) and the winner's health; or with a formula's value."""

    values: tuple[Formula, ...]

    def operands(self) -> tuple[Formula, ...]:
        return self.values


@dataclass(slots=True)
class FailRun:
    message: int
    values: tuple[Formula, ...]

    def operands(self) -> tuple[Formula, ...]:
        return self.values


Instruction = SetRegister | SetIndexed | EmitMessage | RollDice | AskChoice | EmitSignal

Terminator = Jump | Branch | EndRun | FailRun
Step = Instruction | Terminator


@dataclass(slots=True)
class BasicBlock:
    instructions: list[Instruction] = field(default_factory=list)
    exit: Terminator = field(default_factory=lambda: EndRun(()))

    def successors(self) -> tuple[int, ...]:
        exit = self.exit
        return (exit.to,) if isinstance(exit, Jump) else (exit.yes, exit.no) if isinstance(exit, Branch) else ()


@dataclass(eq=False)
class Program:
    """A game's rules, compiled for one kind of question. It starts at block 0, and never uses its last register.

    `kept` are the registers that must be right at its end; `shown`, at every pause too. A message of the kind "total"
    gives a place among the `totals`, and what to add there.
    """

    vocabulary: Vocabulary
    options: CompileOptions
    layout: StateLayout
    blocks: list[BasicBlock]
    messages: list[Message]
    registers: int
    kept: int = 0
    shown: int = 0
    totals: dict[str, StateRegion] = field(default_factory=dict)
    has_own_falls: bool = False
    live: list[int] = field(default_factory=list)  # by block: a bit for each register that matters on entering it

    def starting_registers(self, inputs: Sequence[int]) -> list[int]:
        registers = [0] * self.registers
        for register, cell in self.layout.starts:
            registers[register] = inputs[cell]
        return registers

    def steps(self) -> Iterator[Step]:
        for block in self.blocks:
            yield from block.instructions
            yield block.exit


def written_by(step: Step) -> int:
    """A bit for each register that a step can set."""
    if isinstance(step, (SetRegister, RollDice, AskChoice)):
        return 1 << step.target
    return step.region.mask if isinstance(step, SetIndexed) else 0
