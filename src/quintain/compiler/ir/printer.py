"""A flat program as text, for whoever debugs the compiler."""

from collections.abc import Iterable

from quintain.compiler.ir import program as ir
from quintain.compiler.ir.formulas import CAN_FAIL, Formula, FormulaNode
from quintain.compiler.vocabulary import PINNED_TO_USUAL, UNPINNED
from quintain.formats import counted
from quintain.rolls.options import PLAIN_ROLL, RollOptions

_INFIX = {"add": "+", "sub": "-", "mul": "*", "div": "//", "mod": "%", "lt": "<", "le": "<=", "eq": "==", "ne": "!="}
_SPECIAL_NUMBERS = {UNPINNED: "unpinned", PINNED_TO_USUAL: "usual"}


def program_text(program: ir.Program) -> str:
    """One line for each instruction. State goes by its name, as `health[1]`, and any other register by its number."""
    options, printer = program.options, _Printer(program)
    lines = [f"program {options.entry}: {options.mode.value}, {counted(options.count, 'fighter')}"]
    for number, block in enumerate(program.blocks):
        lines.append(f"block {number}:")
        lines += (f"    {printer.instruction(one)}" for one in [*block.instructions, block.exit])
    return "\n".join(lines)


class _Printer:
    def __init__(self, program: ir.Program) -> None:
        self.program = program
        self.regions = {region.start: name for name, region in program.layout.regions.items()}

    def register(self, number: int) -> str:
        if number >= self.program.layout.size:
            return f"r{number - self.program.layout.size}"
        start = max(start for start in self.regions if start <= number)
        return f"{self.regions[start]}[{number - start}]"

    def formula(self, formula: Formula, is_operand: bool = False) -> str:
        match formula:
            case int():
                return _SPECIAL_NUMBERS.get(formula, str(int(formula)))
            case FormulaNode("reg", (int(number),)):
                return self.register(number)
            case FormulaNode("at", (int(start), _, index)):
                return f"{self.regions[start]}[{self.formula(index)}]"
            case FormulaNode("cell", (address,)):
                return f"inputs[{self.formula(address)}]"
        operands = formula.args[:-1] if formula.op in CAN_FAIL else formula.args
        if formula.op not in _INFIX:
            return f"{formula.op}({self.formulas(operands)})"
        text = f" {_INFIX[formula.op]} ".join(self.formula(one, is_operand=True) for one in operands)
        return f"({text})" if is_operand else text

    def formulas(self, formulas: Iterable[Formula]) -> str:
        return ", ".join(map(self.formula, formulas))

    def instruction(self, instruction: ir.Step) -> str:
        match instruction:
            case ir.SetRegister(target, value):
                return f"{self.register(target)} = {self.formula(value)}"
            case ir.SetIndexed(region, index, value):
                return f"{self.regions[region.start]}[{self.formula(index)}] = {self.formula(value)}"
            case ir.RollDice():
                return f"{self.register(instruction.target)} = {self.roll(instruction)}"
            case ir.AskChoice(target, choice, chooser, usual):
                asked = f"choose {choice}(by {self.formula(chooser)}, usual {self.formula(usual)})"
                return f"{self.register(target)} = {asked}"
            case ir.EmitMessage(message, values, when):
                return self.message(message, values) + ("" if when == 1 else f" if {self.formula(when)}")
            case ir.EmitSignal(name, values):
                return f"signal {name}({self.formulas(values)})"
            case ir.Jump(to):
                return f"jump {to}"
            case ir.Branch(test, yes, no):
                return f"if {self.formula(test)} jump {yes} else {no}"
            case ir.EndRun(values):
                return f"end({self.formulas(values)})"
            case ir.FailRun(message, values):
                return f"fail {self.message(message, values)}"

    def roll(self, roll: ir.RollDice) -> str:
        terms = " ".join(f"{'+' if term.sign > 0 else '-'} {self.dice(term)}" for term in roll.terms)
        plus = "" if roll.plus == 0 else f" + {self.formula(roll.plus, is_operand=True)}"
        text = f"{'roll_each' if roll.faces else 'roll'} {terms.removeprefix('+ ')}{plus}{' >= 0' if roll.test else ''}"
        return f"{text}  # {self.program.messages[roll.site].place}"

    def dice(self, term: ir.RollTerm) -> str:
        is_known = isinstance(term.dice, int)
        dice = self.program.vocabulary.dice_of(term.dice) if isinstance(term.dice, int) else self.formula(term.dice)
        settings = zip(RollOptions._fields, term.options, PLAIN_ROLL, strict=True)
        given = [f"{name}={self.formula(value)}" for name, value, default in settings if value != default]
        return str(dice) if is_known and not given else f"dice({', '.join([str(dice), *given])})"

    def message(self, number: int, values: Iterable[Formula]) -> str:
        message = self.program.messages[number]
        wording = "".join(part if isinstance(part, str) else "{}" for part in message.parts)
        return f"{message.kind} {message.name or repr(wording)}({self.formulas(values)})"
