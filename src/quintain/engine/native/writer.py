"""Writes LLVM's text, one instruction at a time. Every value is a 64-bit integer, or a test's single bit."""

from collections.abc import Sequence
from enum import IntEnum

from quintain.language.layout import Region

FIGHT_NUMBER = "%number"
DETAILS = 1  # where in `out` the details of a stop begin, after the number of the fight


class Status(IntEnum):
    DONE = 0
    NEEDS_TABLE = 1
    FAILED = 2
    OUT_OF_STEPS = 3
    CHECKED = 4
    DIV = 5
    MOD = 6
    FACE = 7


class Writer:
    """Registers in `regions` live in the memory `%work`. The rest are scalars, which LLVM keeps in the processor."""

    def __init__(self, regions: Sequence[Region]) -> None:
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

    def stop(self, status: Status, details: Sequence[str]) -> None:
        for at, value in enumerate([self.load(FIGHT_NUMBER), *details]):
            self.store(value, self.element("%out", at))
        self.emit(f"ret i64 {status.value}")

    def stop_if(self, test: str, status: Status, details: Sequence[str]) -> None:
        stopped, onward = self.name("stopped"), self.name("onward")
        self.branch(test, stopped, onward)
        self.label(stopped)
        self.stop(status, details)
        self.label(onward)
