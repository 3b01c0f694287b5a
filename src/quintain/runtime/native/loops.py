"""Fixed loops over arrays, written once in Python: interpreted while their work is small, and else machine code.

numba takes seconds to compile them, and longer to load than a small duel takes to solve. So it runs once, in a process
of its own, and its object code is stored as Python stores bytecode. Only this package's source goes into that code.
"""

import ctypes
import os
import subprocess
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, TypeAlias, get_args

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from quintain.errors import QuintainError
from quintain.runtime.native.machine import host_processor, load_object
from quintain.storage import cache_folder, write_whole

Loop = Callable[..., int]
MOST_INTERPRETED = 6_000_000  # turns of an inner loop in one process, which take about half a second

_Shape: TypeAlias = "int | tuple[_Shape, ...] | None"  # an array, by the bytes of an item; a tuple; or an integer
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_COMPILER = "quintain.runtime.native.loop_compiler"
_HEARTBEAT = 0.1  # seconds between a waiting caller's chances to cancel
_CHECKSUM_BYTES = 32


class LoopLibrary:
    """Some loops, with all that they call. Their arguments are integers, typed arrays, and named tuples of those."""

    def __init__(self, *loops: Loop) -> None:
        self._loops = loops
        self._entries: dict[Loop, Any] = {}
        self._interpreted = 0
        self._lock = Lock()

    @property
    def is_native(self) -> bool:
        return bool(self._entries)

    def expect(self, work: int, waiting: Callable[[int], None] | None = None) -> None:
        """Announces that many turns of an inner loop. Loads the stored code; with none, much work compiles it."""
        with self._lock:
            if self._entries:
                return
            is_first, self._interpreted = not self._interpreted, self._interpreted + max(1, work)
            is_much = self._interpreted > MOST_INTERPRETED
            code = self._stored() if is_first or is_much else None
            if code is None and is_much:
                code = self._compiled(waiting)
                self._store(code)
            if code:
                # The engine owns the code, and must live as long as it can be called.
                self._engine = load_object(code)
                address = self._engine.get_function_address
                self._entries = {loop: _ENTRY(address(loop.__name__)) for loop in self._loops}

    def compile(self, waiting: Callable[[int], None] | None = None) -> None:
        """Makes sure of machine code, whatever the work."""
        self.expect(MOST_INTERPRETED + 1, waiting)

    def bind(self, loop: Loop, *arguments: Any) -> Loop:
        """The loop with its first arguments, to be called with the integers that follow. No array may be resized."""
        if not self._entries:
            return partial(loop, *map(_as_views, arguments))
        return _NativeCall(self._entries[loop], arguments, [*_words(arguments, _shapes(loop))])

    def callback(self, loop: Loop, *arguments: Any) -> tuple[int, "array[int]"]:
        """For other machine code: the loop's address, and the words that it is to be given a pointer to."""
        self.compile()
        address = ctypes.cast(self._entries[loop], ctypes.c_void_p).value or 0
        return address, array("q", _words(arguments, _shapes(loop)))

    def run(self, loop: Loop, *arguments: Any) -> int:
        return self.bind(loop, *arguments)()

    @cached_property
    def _file_name(self) -> str:
        folders = {Path(loop.__code__.co_filename).parent for loop in self._loops} | {Path(__file__).parent}
        sources = sorted(path.read_bytes() for folder in folders for path in folder.glob("*.py"))
        made_for = [llvmlite.__version__, llvm.get_process_triple(), *host_processor(), *self._names()]
        return f"loops-{sha256(b''.join([*sources, ' '.join(made_for).encode()])).hexdigest()[:32]}.bin"

    def _names(self) -> list[str]:
        return [f"{loop.__module__}:{loop.__name__}" for loop in self._loops]

    def _paths(self) -> list[Path]:
        """Beside the bytecode; or in the user's cache, where the installed files are read-only."""
        folders = [Path(self._loops[0].__code__.co_filename).parent / "__pycache__"]
        with suppress(RuntimeError):  # the user has no home
            folders.append(cache_folder())
        return [folder / self._file_name for folder in folders]

    def _checksum(self, code: bytes) -> bytes:
        return sha256(self._file_name.encode() + code).digest()

    def _stored(self) -> bytes | None:
        for path in self._paths():
            with suppress(OSError), path.open("rb") as file:
                if _is_trusted(os.fstat(file.fileno())):
                    checksum, code = file.read(_CHECKSUM_BYTES), file.read()
                    if checksum == self._checksum(code):
                        return code
        return None

    def _store(self, code: bytes) -> None:
        for path in self._paths():
            with suppress(QuintainError, OSError):
                write_whole(path, self._checksum(code) + code)
                path.chmod(0o644)
                # Some drives show every file as anyone's to write.
                if _is_trusted(path.stat()):
                    return

    def _compiled(self, waiting: Callable[[int], None] | None) -> bytes:
        settings = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        # The code is optimised once, as a whole, and not by numba for each function.
        settings |= {"NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, filter(None, sys.path)))}
        command, pipe = [sys.executable, "-P", "-m", _COMPILER, *self._names()], subprocess.PIPE
        # Not in the user's folder, which may be a pack: numba would obey a .numba_config.yaml there.
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=settings, cwd=Path(__file__).parent
        ) as compiler:
            try:
                while True:
                    with suppress(subprocess.TimeoutExpired):
                        code, complaint = compiler.communicate(timeout=_HEARTBEAT)
                        break
                    if waiting:
                        waiting(0)
            finally:
                compiler.kill()
        if compiler.returncode:
            cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise QuintainError(f"numba could not compile the solver. Install Quintain again. It said: {cause}")
        return code


class _NativeCall:
    def __init__(self, entry: Any, arguments: Sequence[Any], words: list[int]) -> None:
        self._entry, self._words = entry, words
        self._arguments = arguments  # keeps the arrays alive

    def __call__(self, *numbers: int) -> int:
        words = array("q", [*self._words, *numbers])
        result: int = self._entry(words.buffer_info()[0])
        return result


def _is_trusted(file: os.stat_result) -> bool:
    """Whether only this user, or whoever installed the package, can have written the file."""
    if not hasattr(os, "geteuid"):
        return True
    return file.st_uid in (os.geteuid(), Path(__file__).stat().st_uid) and not file.st_mode & 0o022


def _as_views(argument: Any) -> Any:
    """A view gives Python's own numbers, which are quicker than numpy's and do not wrap around."""
    if isinstance(argument, tuple):
        return type(argument)(*map(_as_views, argument))
    return argument if isinstance(argument, int) else memoryview(argument)


def _words(arguments: Iterable[Any], shapes: Iterable[_Shape]) -> Iterator[int]:
    for argument, shape in zip(arguments, shapes, strict=False):
        if shape is None:
            yield argument
        elif isinstance(shape, tuple):
            yield from _words(argument, shape)
        else:
            view = memoryview(argument)
            assert view.itemsize == shape, f"Machine code would misread these as numbers of {shape} bytes."
            yield ctypes.addressof(ctypes.c_char.from_buffer(view)) if view.nbytes else 0


@cache
def _shapes(annotated: Any) -> tuple[_Shape, ...]:
    """Of a loop's arguments, or of the fields of a named tuple."""
    return tuple(
        None if one is int else np.dtype(get_args(one)[1]).itemsize if get_args(one) else _shapes(one)
        for one in annotated.__annotations__.values()
    )
