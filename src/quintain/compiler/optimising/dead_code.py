"""Finds which registers are live at each place in a program, and removes the code that cannot matter."""

from collections import Counter

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import reads


def live_at_starts(program: ir.Program) -> list[int]:
    """For each block, a bit for each register that matters on entering it."""
    blocks = program.blocks
    live = [0] * len(blocks)
    later = [block.successors() for block in blocks]
    earlier: list[list[int]] = [[] for _ in blocks]
    for number, successors in enumerate(later):
        for successor in successors:
            earlier[successor].append(number)
    at_exit = [live_at_exit(program, block, live) for block in blocks]
    effects = [[_effect(program, instruction) for instruction in reversed(block.instructions)] for block in blocks]
    is_stale = [True] * len(blocks)
    while any(is_stale):
        for number in reversed(range(len(blocks))):
            if is_stale[number]:
                is_stale[number] = False
                mask = at_exit[number]
                for successor in later[number]:
                    mask |= live[successor]
                for matters_to, written, read in effects[number]:
                    if matters_to is None or mask & matters_to:
                        mask = (mask | written) ^ written | read
                if mask != live[number]:
                    live[number] = mask
                    for source in earlier[number]:
                        is_stale[source] = True
    return live


def _effect(program: ir.Program, instruction: ir.Instruction) -> tuple[int | None, int, int]:
    """The registers for whose sake it matters, or None if it always does; the one that it sets; those that it reads."""
    if isinstance(instruction, ir.SetRegister):
        written = 1 << instruction.target
        return 0 if _copies_itself(instruction) else written, written, reads(instruction.value)
    read = 0
    for formula in instruction.operands():
        read |= reads(formula)
    match instruction:
        case ir.SetIndexed():
            return instruction.region.mask, 0, read
        case ir.EmitMessage():
            return 0 if instruction.when == 0 else None, 0, read
        # A roll in a `while` is the pause at which the solvers see that the loop has come round.
        case ir.RollDice() if not (program.options.makes_every_roll or instruction.loop):
            return 1 << instruction.target, 1 << instruction.target, read | program.shown
    return None, ir.written_by(instruction), read | program.shown


def live_at_exit(program: ir.Program, block: ir.BasicBlock, live: list[int]) -> int:
    mask = program.kept if isinstance(block.exit, ir.EndRun) else 0
    for successor in block.successors():
        mask |= live[successor]
    for formula in block.exit.operands():
        mask |= reads(formula)
    return mask


def live_before(program: ir.Program, instruction: ir.Instruction, after: int) -> int:
    """What only feeds an instruction that does not matter, does not matter either."""
    matters_to, written, read = _effect(program, instruction)
    return after & ~written | read if matters_to is None or after & matters_to else after


def _copies_itself(instruction: ir.SetRegister) -> bool:
    value = instruction.value
    return not isinstance(value, int) and value.op == "reg" and value.args[0] == instruction.target


def remove_dead_code(program: ir.Program) -> None:
    """Tidies the program in place, and notes what is live at the start of each block."""
    _merge_blocks(program)
    # Dropping a test can make more instructions needless; dropping only instructions cannot.
    has_dropped_a_test = True
    while has_dropped_a_test:
        live = live_at_starts(program)
        _drop_needless(program, live)
        kept, has_dropped_a_test = _merge_blocks(program)
        program.live = [live[number] for number in kept]


def _drop_needless(program: ir.Program, live: list[int]) -> None:
    for block in program.blocks:
        mask, kept = live_at_exit(program, block, live), []
        for instruction in reversed(block.instructions):
            matters_to, written, read = _effect(program, instruction)
            if matters_to is None or mask & matters_to:
                kept.append(instruction)
                mask = mask & ~written | read
        block.instructions = kept[::-1]


def _merge_blocks(program: ir.Program) -> tuple[list[int], bool]:
    """Returns the number that each block had before, and whether a test has gone."""
    blocks, has_dropped_a_test = program.blocks, False

    def beyond_empty(number: int) -> int:
        exit = blocks[number].exit
        return exit.to if not blocks[number].instructions and isinstance(exit, ir.Jump) and exit.to > number else number

    for block in reversed(blocks):
        exit = block.exit
        if isinstance(exit, ir.Branch):
            exit.yes, exit.no = beyond_empty(exit.yes), beyond_empty(exit.no)
            if exit.yes == exit.no:
                block.exit, has_dropped_a_test = ir.Jump(exit.yes), True
        elif isinstance(exit, ir.Jump):
            exit.to = beyond_empty(exit.to)

    reached = _reachable(blocks)
    ways_in = Counter([0, *(successor for number in reached for successor in blocks[number].successors())])
    for number in reached:
        block = blocks[number]
        while isinstance(block.exit, ir.Jump) and ways_in[block.exit.to] == 1 and block.exit.to > number:
            following = blocks[block.exit.to]
            block.instructions += following.instructions
            block.exit, following.exit = following.exit, ir.EndRun(())

    numbers = {old: new for new, old in enumerate(_reachable(blocks))}
    program.blocks = [blocks[old] for old in numbers]
    for block in program.blocks:
        if isinstance(block.exit, ir.Jump):
            block.exit.to = numbers[block.exit.to]
        elif isinstance(block.exit, ir.Branch):
            block.exit.yes, block.exit.no = numbers[block.exit.yes], numbers[block.exit.no]
    return [*numbers], has_dropped_a_test


def _reachable(blocks: list[ir.BasicBlock]) -> list[int]:
    seen, waiting = {0}, [0]
    while waiting:
        for successor in blocks[waiting.pop()].successors():
            if successor not in seen:
                seen.add(successor)
                waiting.append(successor)
    return sorted(seen)
