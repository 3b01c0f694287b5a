"""The solver's loops as one library, and what their callers share: arrays that grow, hash tables and threads."""

import mmap
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from quintain.runtime.native.loops import LoopLibrary
from quintain.solvers.duels.loops.backward import sweep_back, sweep_back_one_cell
from quintain.solvers.duels.loops.forward import start_round, sweep_forward, sweep_forward_one_cell
from quintain.solvers.duels.loops.hashing import rehash
from quintain.solvers.duels.loops.layout import find_depths, lay_out
from quintain.solvers.duels.loops.listing import expand
from quintain.solvers.duels.loops.merging import merge
from quintain.solvers.positions import ProgressCallback

LOOPS = LoopLibrary(
    expand,
    rehash,
    merge,
    find_depths,
    lay_out,
    sweep_back,
    sweep_back_one_cell,
    sweep_forward,
    sweep_forward_one_cell,
    start_round,
)

FloatArray = NDArray[np.float64]
IndexArray = NDArray[np.int32]

LONGEST_SLICE = 1 << 18  # the steps of one call, which take some hundredths of a second
_GROWTH = 4
_FULLEST = 0.75
_HUGE_PAGE = 1 << 21  # bytes
_WORTH_A_HUGE_PAGE = 1 << 19


def no_progress(steps: int) -> None:
    """A `ProgressCallback` for a caller that gave none."""


def zeros(size: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """A flat array, in huge pages where the system has them: small ones take longer to get than to fill."""
    length = size * np.dtype(dtype).itemsize
    if length < _WORTH_A_HUGE_PAGE or not hasattr(mmap, "MADV_HUGEPAGE"):
        return np.zeros(size, dtype)
    memory = mmap.mmap(-1, length + 2 * _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    with suppress(OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, dtype, size, -np.frombuffer(memory, np.uint8).ctypes.data % _HUGE_PAGE)


def with_room(numbers: NDArray[Any], size: int, used: int) -> NDArray[Any]:
    """The array if it has that size, or else a longer one that starts alike. Memory is taken only as it is written."""
    if size <= len(numbers):
        return numbers
    longer = np.empty(max(size, _GROWTH * len(numbers)), numbers.dtype)
    longer[:used] = numbers[:used]
    return longer


def slots_with_room(slots: NDArray[np.int64], keys: int, most: int, advance: ProgressCallback) -> NDArray[np.int64]:
    """A hash table that holds that many keys, and grows no further than `most` need."""
    if keys < _FULLEST * len(slots):
        return slots
    larger = zeros(int(max(keys, min(_GROWTH * keys, most)) / _FULLEST) + 2, np.int64)
    copy = LOOPS.bind(rehash, slots, larger, len(larger))
    for first in range(0, len(slots), 8 * LONGEST_SLICE):
        copy(first, min(len(slots), first + 8 * LONGEST_SLICE))
        advance(0)
    return larger


class ThreadTeam:
    """Threads for calls of machine code, which start when they are first needed. Leaving its block ends them."""

    def __init__(self, most: int | None) -> None:
        self._most = most
        self._threads: ThreadPoolExecutor | None = None

    def __enter__(self) -> "ThreadTeam":
        return self

    def __exit__(self, *_: object) -> None:
        if self._threads:
            self._threads.shutdown()
            self._threads = None

    @cached_property
    def size(self) -> int:
        """One for each core; but worker processes, which fill the cores already, are told to keep to one."""
        if self._most:
            return self._most
        if os.environ.get("OMP_NUM_THREADS") == "1":
            return 1
        from loky import cpu_count

        return int(cpu_count())

    def run(self, calls: Sequence[Callable[[], object]]) -> None:
        if len(calls) == 1:
            calls[0]()
            return
        self._threads = self._threads or ThreadPoolExecutor(self.size - 1)
        others = [self._threads.submit(call) for call in calls[1:]]
        calls[0]()
        wait(others)
