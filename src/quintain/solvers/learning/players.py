"""A match-up's kernel whose choices are made by nets, and one thread's memory for running it."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np

from quintain.runtime.narration import Narrator
from quintain.runtime.native import asking
from quintain.runtime.native.asking import AskingAssembler
from quintain.runtime.native.kernel import Kernel, KernelRunner
from quintain.runtime.native.loops import LoopLibrary
from quintain.runtime.native.vectors import WIDTH
from quintain.runtime.scenario import Scenario
from quintain.solvers.learning.loops import tables as t
from quintain.solvers.learning.loops.deciding import decide
from quintain.solvers.learning.loops.training import learn_from_fight
from quintain.solvers.learning.nets import NetLayout, NetWeights, party_table, site_table

LOOPS = LoopLibrary(decide, learn_from_fight)

_ROOM = 200_000  # for the picked rows of one fight
_MOST_RECORDED = 2_000_000
_FIRST_VARIANCE = 0.05


class AskingKernel:
    """The machine code of a match-up in which the seats that decide are asked, and the tables that its nets go by."""

    def __init__(self, scenario: Scenario, assembler: AskingAssembler, kernel: Kernel) -> None:
        self.scenario, self.sites, self.kernel = scenario, assembler.sites, kernel
        self.party, self.site_table = party_table(assembler, scenario), site_table(assembler)
        self.layout = NetLayout(assembler, self.party, scenario.deciding)


class NetRunner(KernelRunner):
    """Plays fights in one of the loops' modes. Only the sides in `playing` ever leave the usual option."""

    def __init__(
        self,
        code: AskingKernel,
        weights: NetWeights | None,
        mode: int,
        playing: Collection[int],
        start: FightStart,
        seed: int,
    ) -> None:
        self._slots = slots = code.kernel.program.registers
        operands = max((len(site.step.operands()) for site in code.sites), default=0)
        self.work = array("q", bytes(8 * (slots + asking.OPERANDS + operands)))
        nets = code.layout.nets if weights is None else code.layout.nets._replace(weights=weights.reshape(-1))
        rows = len(code.layout.row_sides) if mode == t.TRAIN else 0
        self.tape = _tape(code, mode, max(t.MOST_NUMBERS + 1, operands))
        self.tape.counts[t.MODE] = mode
        self.tape.counts[t.A_PLAYS], self.tape.counts[t.B_PLAYS] = 0 in playing, 1 in playing
        # Machine code holds the addresses of all these.
        self._arguments = code.party, code.site_table, nets, _optimiser(rows), self.tape, self.work
        self.work[slots + asking.DECIDE], self._words = LOOPS.callback(decide, *self._arguments)
        self.work[slots + asking.ENDED], _ = LOOPS.callback(learn_from_fight, *self._arguments)
        self.work[slots + asking.CONTEXT] = self._words.buffer_info()[0]
        super().__init__(code.kernel, start.registers, start.narrator, seed, start.entry)

    def begin(self, start: Sequence[int], narrator: Narrator) -> None:
        super().begin(start, narrator)
        self.work[: self._slots] = array("q", start)
        self._memory[-1] = self.work

    def answer(self, site: int, registers: Sequence[int], operands: Sequence[int]) -> int:
        """What the nets would take at a choice at which the interpreter waits."""
        slots = self._slots
        self.work[:slots] = array("q", registers)
        self.work[slots + asking.SITE], self.work[slots + asking.OTHER] = site, asking.NO_OTHER
        self.work[slots + asking.OPERANDS : slots + asking.OPERANDS + len(operands)] = array("q", operands)
        return LOOPS.run(decide, *self._arguments)


class FightStart(NamedTuple):
    """Where fights begin: at the program's start, or just after the choice that is one of its kernel's entries."""

    registers: Sequence[int]
    narrator: Narrator
    entry: int = 0


def _tape(code: AskingKernel, mode: int, options: int) -> t.Tape:
    one_decision = (code.party.size + 1) * code.layout.most_picks + options
    room, recorded = max(4 * one_decision, _ROOM * (mode == t.TRAIN)), _MOST_RECORDED * (mode == t.RECORD)
    sizes = {
        "counts": t.COUNTS,
        "settings": t.SETTINGS,
        "owners": t.OWNERS,
        "layers": (room + 2) * WIDTH,
        "records": recorded,
    }
    return t.Tape(room, recorded, *_zeroed(t.Tape, sizes, room + 1))


def _optimiser(rows: int) -> t.Optimiser:
    arrays = _zeroed(t.Optimiser, dict.fromkeys(("gradients", "means", "squares"), rows * WIDTH), rows)
    arrays[-1] += _FIRST_VARIANCE
    return t.Optimiser(*arrays)


def _zeroed(table: type, sizes: Mapping[str, int], usual_size: int) -> list[Any]:
    """An array for each such field of a table, of the type that it states. Memory is taken only as it is written."""
    arrays = {name: get_args(stated)[1] for name, stated in table.__annotations__.items() if stated is not int}
    return [np.zeros(sizes.get(name, usual_size), type) for name, type in arrays.items()]
