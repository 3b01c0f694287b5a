"""Formulas as LLVM instructions, with the same meaning and the same faults as in Python."""

from quintain import limits
from quintain.engine.native.writer import Status, Writer
from quintain.language.faces import HEADER_BITS, LONGEST, WIDEST, WIDTH_BITS
from quintain.language.formulas import Formula, Node, can_fail

_COMPARISONS = {"lt": "slt", "le": "sle", "eq": "eq", "ne": "ne", "min": "slt", "max": "sgt"}


class Formulas:
    def __init__(self, code: Writer) -> None:
        self.code = code

    def test(self, formula: Formula) -> str:
        match formula:
            case Node("lt" | "le" | "eq" | "ne" as op, (left, right)):
                return self.code.compute(f"icmp {_COMPARISONS[op]} i64 {self.value(left)}, {self.value(right)}")
            case Node("not", (operand,)):
                return self.code.compute(f"xor i1 {self.test(operand)}, true")
        return self.code.compute(f"icmp ne i64 {self.value(formula)}, 0")

    def value(self, formula: Formula) -> str:
        code = self.code
        match formula:
            case int():
                return str(int(formula))
            case Node("reg", (int(number),)):
                return code.load(code.register(number))
            case Node("at", (int(start), _, index)):
                return code.load(code.element("%work", self.value(index), start))
            case Node("cell", (index,)):
                return code.load(code.element("%sheet", self.value(index)))
            case Node("lt" | "le" | "eq" | "ne" | "not"):
                return code.compute(f"zext i1 {self.test(formula)} to i64")
            case Node("pick", (test, then, otherwise)):
                return self._pick(self.test(test), then, otherwise)
        return self._operation(formula.op, *map(self.value, formula.args))

    def within_limit(self, value: str, site: str) -> str:
        shifted = self.code.compute(f"add i64 {value}, {limits.VALUE}")
        self.code.stop_if(self.code.compute(f"icmp ugt i64 {shifted}, {2 * limits.VALUE}"), Status.CHECKED, [site])
        return value

    def _pick(self, test: str, then: Formula, otherwise: Formula) -> str:
        code = self.code
        if not (can_fail(then) or can_fail(otherwise)):
            return code.select(test, self.value(then), self.value(otherwise))
        labels, joined = (code.name("then"), code.name("otherwise")), code.name("joined")
        code.branch(test, *labels)
        for label, way in zip(labels, (then, otherwise), strict=True):
            code.label(label)
            code.store(self.value(way), "%picked")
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
            case "bit":
                return self._bits(left, right, "1")
            case "faces":
                return self._bits(left, str(WIDTH_BITS), str(LONGEST))
            case "face":
                code.stop_if(
                    code.compute(f"icmp uge i64 {right}, {self._operation('faces', left)}"), Status.FACE, [site]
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
        code.stop_if(code.compute(f"icmp eq i64 {right}, 0"), Status[op.upper()], [site])
        quotient, rest = code.compute(f"sdiv i64 {left}, {right}"), code.compute(f"srem i64 {left}, {right}")
        signs_differ = code.compute(f"icmp slt i64 {code.compute(f'xor i64 {rest}, {right}')}, 0")
        is_short = code.compute(f"and i1 {signs_differ}, {code.compute(f'icmp ne i64 {rest}, 0')}")
        if op == "div":
            return code.select(is_short, code.compute(f"sub i64 {quotient}, 1"), quotient)
        return code.select(is_short, code.compute(f"add i64 {rest}, {right}"), rest)
