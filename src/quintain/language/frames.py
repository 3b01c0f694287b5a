"""One call of a function, while it is written out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from quintain.language import tree
from quintain.language.builder import Label
from quintain.language.formulas import Formula


@dataclass(slots=True)
class Frame:
    """One call of a function. A variable is either `bound` to what it always is, or lives in a register."""

    function: tree.Function
    caller: Frame | None
    bound: dict[str, Formula] = field(default_factory=dict)
    registers: dict[str, int] = field(default_factory=dict)
    result: int = -1
    exit: Label = field(default_factory=Label)
    loops: list[tuple[Label, Label]] = field(default_factory=list)
    on_yield: Callable[[Formula], None] | None = None
    changed_by_yield: Sequence[int] = ()

    def calls(self) -> Iterable[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller
