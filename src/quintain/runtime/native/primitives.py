"""What a fixed loop has besides integers: typed arrays, and the operations that machine code does its own way."""

import ctypes
from functools import lru_cache
from typing import Annotated, Any, Protocol, TypeVar

_Number = TypeVar("_Number")


class NumberArray(Protocol[_Number]):
    """A flat array. In machine code it is a bare pointer: it has no length, and no index is checked."""

    def __getitem__(self, index: int, /) -> _Number: ...

    def __setitem__(self, index: int, value: _Number, /) -> None: ...


Bytes = Annotated[NumberArray[int], "uint8"]
Int16s = Annotated[NumberArray[int], "int16"]
Int32s = Annotated[NumberArray[int], "int32"]
Int64s = Annotated[NumberArray[int], "int64"]
Floats = Annotated[NumberArray[float], "float64"]


def compare_and_swap(words: Int64s, index: int, expected: int, value: int) -> int:
    """Sets the word if it is as expected, and returns what it was. Only machine code is run on several threads."""
    before = words[index]
    if before == expected:
        words[index] = value
    return before


def load_acquire(words: Int64s, index: int) -> int:
    """Reads a word, and makes visible all that the thread that swapped it in had written before."""
    return words[index]


def prefetch(words: Int64s, index: int) -> None:
    """Has the processor start to fetch a word that will be read soon."""


def call_address(address: int, first: int, second: int) -> int:
    """Calls the machine code at that address with two integers."""
    result: int = _function_at(address)(first, second)
    return result


@lru_cache(maxsize=8)
def _function_at(address: int) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)(address)
