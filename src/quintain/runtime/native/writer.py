"""Writes LLVM's text: single instructions, and formulas with the same meaning and faults as in Python."""

from collections.abc import Sequence
from enum import IntEnum

from quintain import limits
from quintain.compiler.faces import HEADER_BITS, LONGEST, WIDEST, WIDTH_BITS
from quintain.compiler.ir.formulas import Formula, FormulaNode, can_fail
from quintain.compiler.ir.layout import StateRegion

FIGHT_NUMBER = "%number"
DETAILS = 1  # where in `out` the details of a stop begin, after the number of the fight

_COMPARISONS = {"lt": "slt", "le": "sle", "eq": "eq", "ne": "ne", "min": "slt", "max": "sgt"}


class KernelStatus(IntEnum):
    DONE = 0
    NEEDS_TABLE = 1
    FAILED = 2
    OUT_OF_STEPS = 3
    CHECKED = 4
    DIV = 5
    MOD = 6
    FACE = 7
    INDEX = 8


class LlvmWriter:
    """The lines of an LLVM function. Registers in `regions` live in the memory `%work`; the rest are scalars."""

    def __init__(self, regions: Sequence[StateRegion]) -> None:
        self.regions = regions
        self.lines: list[str] = []
        self.scalars: set[int] = set()
        self._in_memory = sum(region.mask for region in regions)
        self._names = 0

    def name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}.{self._names}"

    def emit(self, line: str) -> None:
        self.lines.append(line)

    def compute(self, operation: str) -> str:
        name = self.name("%v")
        self.emit(f"{name} = {operation}")
        return name

    def label(self, name: str) -> None:
        self.emit(f"{name}:")

    def jump(self, label: str) -> None:
        self.emit(f"br label %{label}")

    def go_on_at(self, label: str) -> None:
        self.jump(label)
        self.label(label)

    def branch(self, test: str, yes: str, no: str) -> None:
        self.emit(f"br i1 {test}, label %{yes}, label %{no}")

    def select(self, test: str, then: str, otherwise: str) -> str:
        return self.compute(f"select i1 {test}, i64 {then}, i64 {otherwise}")

    def element(self, array: str, index: str | int, offset: int = 0) -> str:
        start = self.element(array, offset) if offset else array
        return self.compute(
            f"getelementptr inbounds i64, ptr {start}, i64 {index if isinstance(index, str) else int(index)}"
        )

    def register(self, number: int) -> str:
        if self._in_memory >> number & 1:
            return self.element("%work", number)
        self.scalars.add(number)
        return f"%r{number}"

    def load(self, address: str) -> str:
        return self.compute(f"load i64, ptr {address}")

    def store(self, value: str, address: str) -> None:
        self.emit(f"store i64 {value}, ptr {address}")

    def add_to(self, address: str, value: str) -> None:
        self.store(self.compute(f"add i64 {self.load(address)}, {value}"), address)

    def stop(self, status: KernelStatus, details: Sequence[str]) -> None:
        for at, value in enumerate([self.load(FIGHT_NUMBER), *details]):
            self.store(value, self.element("%out", at))
        self.emit(f"ret i64 {status.value}")

    def stop_if(self, test: str, status: KernelStatus, details: Sequence[str]) -> None:
        stopped, onward = self.name("stopped"), self.name("onward")
        self.branch(test, stopped, onward)
        self.label(stopped)
        self.stop(status, details)
        self.label(onward)


class FormulaEmitter:
    def __init__(self, code: LlvmWriter) -> None:
        self.code = code

    def test(self, formula: Formula) -> str:
        match formula:
            case FormulaNode("lt" | "le" | "eq" | "ne" as op, (left, right)):
                return self.code.compute(f"icmp {_COMPARISONS[op]} i64 {self.value(left)}, {self.value(right)}")
            case FormulaNode("not", (operand,)):
                return self.code.compute(f"xor i1 {self.test(operand)}, true")
        return self.code.compute(f"icmp ne i64 {self.value(formula)}, 0")

    def value(self, formula: Formula) -> str:
        code = self.code
        match formula:
            case int():
                return str(int(formula))
            case FormulaNode("reg", (int(number),)):
                return code.load(code.register(number))
            case FormulaNode("at", (int(start), _, index)):
                return code.load(code.element("%work", self.value(index), start))
            case FormulaNode("cell", (index,)):
                return code.load(code.element("%inputs", self.value(index)))
            case FormulaNode("lt" | "le" | "eq" | "ne" | "not"):
                return code.compute(f"zext i1 {self.test(formula)} to i64")
            case FormulaNode("pick", (test, then, otherwise)):
                return self._pick(self.test(test), then, otherwise)
        return self._operation(formula.op, *map(self.value, formula.args))

    def within_limit(self, value: str, site: str) -> str:
        shifted = self.code.compute(f"add i64 {value}, {limits.VALUE}")
        self.code.stop_if(
            self.code.compute(f"icmp ugt i64 {shifted}, {2 * limits.VALUE}"), KernelStatus.CHECKED, [site]
        )
        return value

    def _pick(self, test: str, then: Formula, otherwise: Formula) -> str:
        code = self.code
        if not (can_fail(then) or can_fail(otherwise)):
            return code.select(test, self.value(then), self.value(otherwise))
        labels, joined = (code.name("then"), code.name("otherwise")), code.name("joined")
        code.branch(test, *labels)
        for label, arm in zip(labels, (then, otherwise), strict=True):
            code.label(label)
            code.store(self.value(arm), "%picked")
            code.jump(joined)
        code.label(joined)
        return code.load("%picked")

    def _operation(self, op: str, left: str, right: str = "", site: str = "") -> str:
        code = self.code
        match op:
            case "min" | "max":
                return code.select(code.compute(f"icmp {_COMPARISONS[op]} i64 {left}, {right}"), left, right)
            case "checked":
                return self.within_limit(left, right)
            case "index":
                code.stop_if(code.compute(f"icmp uge i64 {left}, {right}"), KernelStatus.INDEX, [site])
                return left
            case "bit":
                return self._bits(left, right, "1")
            case "faces":
                return self._bits(left, str(WIDTH_BITS), str(LONGEST))
            case "face":
                code.stop_if(
                    code.compute(f"icmp uge i64 {right}, {self._operation('faces', left)}"), KernelStatus.FACE, [site]
                )
                width = code.compute(f"and i64 {left}, {WIDEST}")
                shift = code.compute(f"add i64 {code.compute(f'mul i64 {width}, {right}')}, {HEADER_BITS}")
                return self._bits(left, shift, code.compute(f"sub i64 {code.compute(f'shl i64 1, {width}')}, 1"))
            case "div" | "mod":
                return self._floored(op, left, right, site)
        return code.compute(f"{op} i64 {left}, {right}")

    def _bits(self, number: str, shift: str, mask: str) -> str:
        return self.code.compute(f"and i64 {self.code.compute(f'lshr i64 {number}, {shift}')}, {mask}")

    def _floored(self, op: str, left: str, right: str, site: str) -> str:
        """The processor rounds toward zero, and rules round down."""
        code = self.code
        code.stop_if(code.compute(f"icmp eq i64 {right}, 0"), KernelStatus[op.upper()], [site])
        quotient, rest = code.compute(f"sdiv i64 {left}, {right}"), code.compute(f"srem i64 {left}, {right}")
        signs_differ = code.compute(f"icmp slt i64 {code.compute(f'xor i64 {rest}, {right}')}, 0")
        is_short = code.compute(f"and i1 {signs_differ}, {code.compute(f'icmp ne i64 {rest}, 0')}")
        if op == "div":
            return code.select(is_short, code.compute(f"sub i64 {quotient}, 1"), quotient)
        return code.select(is_short, code.compute(f"add i64 {rest}, {right}"), rest)
