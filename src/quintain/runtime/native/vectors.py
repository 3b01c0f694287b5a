"""Vectors for the fixed loops of a small neural net: rows of `WIDTH` single floats, held in vector registers.

The first `RECTIFIED` places of a hidden layer go through a ReLU, and the rest are a linear path beside it.
"""

from typing import Annotated, Any, cast

import numpy as np

from quintain.runtime.native.primitives import NumberArray

WIDTH, RECTIFIED = 32, 24  # LLVM takes a vector apart unless its width is a power of two
TINY = 1e-8

Vectors = Annotated[NumberArray[float], "float32"]


def vector_at(vectors: Vectors, row: int) -> Any:
    return cast(Any, vectors).obj[row * WIDTH : (row + 1) * WIDTH].copy()


def set_vector(vectors: Vectors, row: int, vector: Any) -> None:
    cast(Any, vectors).obj[row * WIDTH : (row + 1) * WIDTH] = vector


def zeros() -> Any:
    return np.zeros(WIDTH, np.float32)


def scaled(vector: Any, factor: float) -> Any:
    return vector * np.float32(factor)


def dot(one: Any, other: Any) -> float:
    return float(one @ other)


def gated(vector: Any, hidden: Any) -> Any:
    """The vector, with 0 wherever a ReLU of that hidden layer is shut."""
    return np.where((hidden > 0) | (np.arange(WIDTH) >= RECTIFIED), vector, np.float32(0))


def over_root(vector: Any, squares: Any) -> Any:
    return vector / (np.sqrt(squares) + np.float32(TINY))
