"""Removes what cannot matter from a flat program, and joins blocks that always follow each other."""

from collections import Counter

from quintain.compiler.ir.program import BasicBlock, Branch, Jump, Program
from quintain.compiler.optimising.liveness import live_at_exit, live_at_starts, live_before, matters


def remove_dead_code(program: Program) -> list[int]:
    """Tidies the program in place, and returns what is live at the start of each block."""
    _merge_blocks(program)
    while True:
        live = live_at_starts(program)
        # Dropping a test can make more instructions needless; dropping only instructions cannot.
        if not _drop_needless(program, live):
            return live
        _merge_blocks(program)


def _drop_needless(program: Program, live: list[int]) -> bool:
    """Says whether any block was left empty."""
    emptied = False
    for block in program.blocks:
        mask, kept = live_at_exit(program, block, live), []
        for instruction in reversed(block.instructions):
            if matters(program, instruction, mask):
                kept.append(instruction)
                mask = live_before(program, instruction, mask)
        emptied |= bool(block.instructions) and not kept
        block.instructions = kept[::-1]
    return emptied


def _merge_blocks(program: Program) -> None:
    blocks = program.blocks

    def beyond_empty(number: int) -> int:
        exit = blocks[number].exit
        skips = not blocks[number].instructions and isinstance(exit, Jump) and exit.to > number
        return exit.to if skips and isinstance(exit, Jump) else number

    for block in reversed(blocks):
        exit = block.exit
        if isinstance(exit, Branch):
            exit.yes, exit.no = beyond_empty(exit.yes), beyond_empty(exit.no)
            if exit.yes == exit.no:
                block.exit = Jump(exit.yes)
        elif isinstance(exit, Jump):
            exit.to = beyond_empty(exit.to)

    reached = _reachable(blocks)
    ways_in = Counter([0, *(successor for number in reached for successor in blocks[number].successors())])
    for number in reached:
        block = blocks[number]
        while isinstance(block.exit, Jump) and ways_in[block.exit.to] == 1 and block.exit.to > number:
            following = blocks[block.exit.to]
            block.instructions += following.instructions
            block.exit, following.exit = following.exit, BasicBlock().exit

    numbers = {old: new for new, old in enumerate(_reachable(blocks))}
    program.blocks = [blocks[old] for old in numbers]
    for block in program.blocks:
        if isinstance(block.exit, Jump):
            block.exit.to = numbers[block.exit.to]
        elif isinstance(block.exit, Branch):
            block.exit.yes, block.exit.no = numbers[block.exit.yes], numbers[block.exit.no]


def _reachable(blocks: list[BasicBlock]) -> list[int]:
    seen, waiting = {0}, [0]
    while waiting:
        for successor in blocks[waiting.pop()].successors():
            if successor not in seen:
                seen.add(successor)
                waiting.append(successor)
    return sorted(seen)
