"""Joins rolls that are only added up or compared, so that `a + 3 > b + c` is one step with two outcomes."""

from dataclasses import replace

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import Formula, FormulaNode, build, reads, register
from quintain.compiler.optimising.dead_code import live_at_exit, live_before

# Native code has only so much room to say which roll it needs a table for.
MOST_TERMS = 50
# Each roll is followed to the end of its block, which would be slow in a very long one.
_LONGEST_BLOCK = 2_000


def fuse_rolls(program: ir.Program, live: list[int]) -> None:
    for block in program.blocks:
        position = 0
        while position < len(block.instructions) <= _LONGEST_BLOCK:
            if not _fuse(program, block, position, live):
                position += 1


def uses_of_roll(block: ir.BasicBlock, position: int, live: list[int]) -> list[Formula]:
    """The largest formulas over the roll alone through which the rules see it; none if it outlives its block."""
    roll = block.instructions[position]
    assert isinstance(roll, ir.RollDice)
    bit, uses = 1 << roll.target, list[Formula]()
    steps: list[ir.Step] = [*block.instructions[position + 1 :], block.exit]
    for step in steps:
        waiting = list(step.operands())
        while waiting:
            if isinstance(formula := waiting.pop(), FormulaNode) and formula.reads & bit:
                if formula.reads == bit and not _reads_an_input(formula):
                    uses.append(formula)
                else:
                    waiting += formula.args
        if ir.written_by(step) == bit:
            return uses
    return [] if any(live[successor] & bit for successor in block.successors()) else uses


def _reads_an_input(formula: Formula) -> bool:
    return isinstance(formula, FormulaNode) and (formula.op == "cell" or any(map(_reads_an_input, formula.args)))


def _fuse(program: ir.Program, block: ir.BasicBlock, position: int, live: list[int]) -> bool:
    """Moves the roll at this position into the one step that uses it, if that can be done."""
    roll = block.instructions[position]
    if not isinstance(roll, ir.RollDice) or roll.faces or roll.test:
        return False
    steps: list[ir.Step] = [*block.instructions, block.exit]
    used_at = _only_use(program, block, roll, position, live)
    if used_at is None:
        return False
    user = steps[used_at]
    fused = _fused(roll, user)
    if fused is None:
        return False
    if isinstance(user, ir.Branch):
        block.instructions.append(fused)
        user.test = register(fused.target)
    else:
        block.instructions[used_at] = fused
    del block.instructions[position]
    return True


def _only_use(
    program: ir.Program, block: ir.BasicBlock, roll: ir.RollDice, position: int, live: list[int]
) -> int | None:
    bit = 1 << roll.target
    needs = bit
    for formula in roll.operands():
        needs |= reads(formula)
    for at, step in enumerate(block.instructions[position + 1 :], start=position + 1):
        if any(reads(formula) & bit for formula in step.operands()):
            after = live_at_exit(program, block, live)
            for later in reversed(block.instructions[at + 1 :]):
                after = live_before(program, later, after)
            return at if not after & bit or ir.written_by(step) == bit else None
        # A fighter that chooses in between has seen the roll.
        if isinstance(step, ir.AskChoice | ir.EmitSignal):
            return None
        if needs & ir.written_by(step):
            return None
    return None if any(live[successor] & bit for successor in block.successors()) else len(block.instructions)


def _fused(roll: ir.RollDice, user: ir.Step) -> ir.RollDice | None:
    if isinstance(user, ir.RollDice):
        if len(roll.terms) + len(user.terms) > MOST_TERMS:
            return None
        others = replace(user, plus=0).operands()
        joined = None if any(reads(other) >> roll.target & 1 for other in others) else _into(roll, user.plus)
        return joined and replace(user, terms=joined.terms + user.terms, plus=joined.plus)
    if not isinstance(user, ir.SetRegister | ir.Branch):
        return None
    formula, target = (user.value, user.target) if isinstance(user, ir.SetRegister) else (user.test, roll.target)
    if isinstance(formula, FormulaNode) and formula.op in ("lt", "le"):
        margin = build("sub", build("sub", formula.args[1], formula.args[0]), int(formula.op == "lt"))
        joined = _into(roll, margin)
        return joined and replace(joined, target=target, test=True)
    joined = _into(roll, formula) if isinstance(user, ir.SetRegister) else None
    return joined and replace(joined, target=target)


def _into(roll: ir.RollDice, formula: Formula) -> ir.RollDice | None:
    """A roll that gives the formula's value, if the formula is the roll plus or minus something else."""
    split = _split(formula, roll.target)
    if split is None:
        return None
    sign, rest = split
    terms = tuple(ir.RollTerm(sign * term.sign, term.dice, term.options) for term in roll.terms)
    return replace(roll, terms=terms, plus=build("add" if sign > 0 else "sub", rest, roll.plus))


def _split(formula: Formula, number: int) -> tuple[int, Formula] | None:
    """The sign that a register has in a sum, and the rest of the sum."""
    if isinstance(formula, int) or not formula.reads >> number & 1:
        return None
    if formula.op == "reg":
        return 1, 0
    if formula.op == "checked":
        return _split(formula.args[0], number)
    if formula.op not in ("add", "sub"):
        return None
    left, right = formula.args
    if not reads(right) >> number & 1:
        inner = _split(left, number)
        return inner and (inner[0], build(formula.op, inner[1], right))
    inner = None if reads(left) >> number & 1 else _split(right, number)
    return inner and (inner[0] if formula.op == "add" else -inner[0], build(formula.op, left, inner[1]))
