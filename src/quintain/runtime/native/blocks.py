"""Blocks of floats for fixed loops, which add, subtract, multiply and compare cell by cell.

In machine code a block is `LANES` cells, held in vector registers. Interpreted, it is a numpy array of all the cells
that a loop is given. No operation mixes cells, so the two give the same results to the last bit.
"""

from typing import Any, cast

import numpy as np

from quintain.runtime.native.primitives import Floats, Int16s

LANES = 16


def block_length(cells: int) -> int:
    """How many of these cells, which are a multiple of `LANES`, make one block."""
    return cells


def load(cells: Floats | Int16s, first: int, length: int) -> Any:
    return cast(Any, cells).obj[first : first + length]


def store(cells: Floats | Int16s, first: int, length: int, block: Any) -> None:
    cast(Any, cells).obj[first : first + length] = block


def splat(number: float) -> Any:
    """A block with that number in every cell."""
    return number


def where(mask: Any, then: Any, otherwise: Any) -> Any:
    return np.where(mask, then, otherwise)


def any_of(mask: Any) -> bool:
    return bool(mask.any())
