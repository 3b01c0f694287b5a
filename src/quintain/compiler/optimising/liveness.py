"""Which registers can still matter at each place in a program."""

from quintain.compiler.ir.formulas import reads
from quintain.compiler.ir.program import (
    AskChoice,
    BasicBlock,
    EmitMessage,
    EndRun,
    Instruction,
    Program,
    RollDice,
    SetIndexed,
    SetRegister,
)


def live_at_starts(program: Program) -> list[int]:
    """For each block, a bit for each register that matters on entering it."""
    blocks = program.blocks
    live = [0] * len(blocks)
    earlier: list[list[int]] = [[] for _ in blocks]
    for number, block in enumerate(blocks):
        for successor in block.successors():
            earlier[successor].append(number)
    is_stale = [True] * len(blocks)
    while any(is_stale):
        for number in reversed(range(len(blocks))):
            if is_stale[number]:
                is_stale[number] = False
                mask = live_at_exit(program, blocks[number], live)
                for instruction in reversed(blocks[number].instructions):
                    mask = live_before(program, instruction, mask)
                if mask != live[number]:
                    live[number] = mask
                    for source in earlier[number]:
                        is_stale[source] = True
    return live


def live_at_exit(program: Program, block: BasicBlock, live: list[int]) -> int:
    mask = program.kept if isinstance(block.exit, EndRun) else 0
    for successor in block.successors():
        mask |= live[successor]
    for formula in block.exit.operands():
        mask |= reads(formula)
    return mask


def live_before(program: Program, instruction: Instruction, after: int) -> int:
    """What only feeds an instruction that does not matter, does not matter either."""
    if not matters(program, instruction, after):
        return after
    if isinstance(instruction, SetRegister | RollDice | AskChoice):
        after &= ~(1 << instruction.target)
    if not isinstance(instruction, SetRegister | SetIndexed | EmitMessage):
        after |= program.shown
    for formula in instruction.operands():
        after |= reads(formula)
    return after


def matters(program: Program, instruction: Instruction, after: int) -> bool:
    if isinstance(instruction, SetRegister):
        return bool(after >> instruction.target & 1) and not _copies_itself(instruction)
    if isinstance(instruction, SetIndexed):
        return bool(after & instruction.region.mask)
    if isinstance(instruction, RollDice):
        return program.options.makes_every_roll or bool(after >> instruction.target & 1)
    return not (isinstance(instruction, EmitMessage) and instruction.when == 0)


def _copies_itself(instruction: SetRegister) -> bool:
    value = instruction.value
    return not isinstance(value, int) and value.op == "reg" and value.args[0] == instruction.target
