"""Machine code for one program, and a way to call it from one thread."""

import ctypes
from array import array
from collections.abc import Sequence
from itertools import compress, count

from quintain.errors import LimitError, QuintainError
from quintain.runtime.closures import fault
from quintain.runtime.interpreter import out_of_steps
from quintain.runtime.narration import Narrator
from quintain.runtime.native.assembly import Assembler, OutputSlot, totals_start
from quintain.runtime.native.machine import load_text
from quintain.runtime.native.rolls import MOST_VARYING, signed
from quintain.runtime.native.writer import DETAILS, KernelStatus

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 5, *[ctypes.c_int64] * 4)
_MOST_LINES_OPTIMISED = 30_000  # the time to optimise grows much faster than the text, to minutes
_FIGHTS_IN_64_BITS = 100_000  # sums move to Python's integers this often, long before they could overflow


class Kernel:
    """A program in machine code. Optimised code runs several times as fast, and takes as much longer to make."""

    def __init__(self, assembler: Assembler, optimised: bool) -> None:
        self.program = assembler.program
        text, self.tables = assembler.assemble()
        self.is_huge = text.count("\n") > _MOST_LINES_OPTIMISED
        self._engine = load_text(text, level=2 if optimised and not self.is_huge else 0)
        self.function = _SIGNATURE(self._engine.get_function_address("fights"))


class KernelRunner:
    """One thread's memory."""

    def __init__(self, kernel: Kernel, start: Sequence[int], narrator: Narrator, seed: int, entry: int = 0) -> None:
        self.kernel = kernel
        self._tables = kernel.tables.for_one_thread()
        self._seed, self._entry = signed(seed * 0xD1342543DE82EF95), entry
        self.begin(start, narrator)

    def begin(self, start: Sequence[int], narrator: Narrator) -> None:
        """Turns to another match-up, keeping the tables of the rolls that it has met."""
        self.narrator = narrator
        program = self.kernel.program
        self._totals = [0] * (totals_start(program) + sum(region.size for region in program.totals.values()))
        self._out, self._fights_in_out = self._blank(), 0
        self._memory = [array("q", numbers) for numbers in (start, narrator.inputs, start)]

    @property
    def totals(self) -> Sequence[int]:
        """The sums over all its calls, laid out as `OutputSlot` says."""
        self._empty_out()
        return self._totals

    def _blank(self) -> "array[int]":
        return array("q", bytes(8 * len(self._totals)))

    def _empty_out(self) -> None:
        """Not after every call: a long day has so many totals that this takes longer than a batch of fights."""
        self._add(self._out, 1)
        self._out, self._fights_in_out = self._blank(), 0

    def _add(self, out: "array[int]", sign: int) -> None:
        for place in compress(count(OutputSlot.RESULTS), out[OutputSlot.RESULTS :]):
            self._totals[place] += sign * out[place]

    def play(self, first: int, stop: int) -> None:
        if self._fights_in_out >= _FIGHTS_IN_64_BITS:
            self._empty_out()
        self._fights_in_out += stop - first
        out, emptied_at = self._out, None
        while True:
            status = self._run(out, first, stop)
            if status is KernelStatus.DONE:
                break
            first, details = out[0], out[DETAILS : OutputSlot.RESULTS]
            if status is not KernelStatus.NEEDS_TABLE:
                raise self._error(status, details)
            if self.kernel.program.totals:
                self._take_back(first)
            if self._tables.is_full:
                if emptied_at == first:
                    raise LimitError(f"One fight passes the limit of {MOST_VARYING:,} different rolls.")
                self._tables, emptied_at = self.kernel.tables.for_one_thread(), first
            self._tables.add_varying(details)

    def _run(self, out: "array[int]", first: int, stop: int) -> KernelStatus:
        addresses = [numbers.buffer_info()[0] for numbers in (*self._memory, self._tables.numbers, out)]
        return KernelStatus(self.kernel.function(*addresses, self._seed, first, stop, self._entry))

    def _take_back(self, fight: int) -> None:
        """A fight that stopped for a table is played again from its start, so what it had added must not count."""
        added = self._blank()
        self._run(added, fight, fight + 1)
        self._add(added, -1)

    def _error(self, status: KernelStatus, details: Sequence[int]) -> QuintainError:
        if status is KernelStatus.OUT_OF_STEPS:
            return out_of_steps()
        message = self.kernel.program.messages[details[0]]
        if status is KernelStatus.FAILED:
            return self.narrator.failure(message, details[1:])
        return fault(status.name.lower(), message)
