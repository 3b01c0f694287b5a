"""The machine code of `vectors.py`, for numba to put in its place."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import intrinsic, lower_builtin

from quintain.runtime.native import vectors
from quintain.runtime.native.intrinsics import INTRINSICS, VectorType, replaces

__all__ = ["INTRINSICS"]

_WORD, _LANE, _SINGLE = ir.IntType(64), ir.IntType(32), ir.FloatType()
_SINGLES = ir.VectorType(_SINGLE, vectors.WIDTH)
_VECTOR = VectorType(_SINGLES)
_SUMMED_LANES = 8

INTRINSICS[vectors.zeros] = intrinsic(lambda _: (_VECTOR(), lambda *_: _SINGLES(None)))


def _address(builder: Any, cells: Any, row: Any) -> Any:
    return builder.bitcast(builder.gep(cells, [builder.mul(row, _WORD(vectors.WIDTH))]), _SINGLES.as_pointer())


def _lanes(builder: Any, vector: Any, lanes: range | list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_LANE, len(lanes))([*lanes]))


@replaces(vectors.vector_at, _VECTOR, None, types.int64)
def _vector_at(builder: Any, cells: Any, row: Any) -> Any:
    return builder.load(_address(builder, cells, row), align=4)


@replaces(vectors.set_vector, types.void, None, types.int64, _VECTOR)
def _set_vector(builder: Any, cells: Any, row: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, cells, row), align=4)


@replaces(vectors.scaled, _VECTOR, _VECTOR, types.float64)
def _scaled(builder: Any, vector: Any, factor: Any) -> Any:
    first = builder.insert_element(_SINGLES(None), builder.fptrunc(factor, _SINGLE), _LANE(0))
    return builder.fmul(vector, _lanes(builder, first, [0] * vectors.WIDTH))


@replaces(vectors.dot, types.float64, _VECTOR, _VECTOR)
def _dot(builder: Any, one: Any, other: Any) -> Any:
    """Adds in a fixed order, so that the result is the same on every processor."""
    products = builder.fmul(one, other)
    total = _lanes(builder, products, range(_SUMMED_LANES))
    for first in range(_SUMMED_LANES, vectors.WIDTH, _SUMMED_LANES):
        total = builder.fadd(total, _lanes(builder, products, range(first, first + _SUMMED_LANES)))
    while (half := total.type.count // 2) > 0:
        total = builder.fadd(_lanes(builder, total, range(half)), _lanes(builder, total, range(half, 2 * half)))
    return builder.fpext(builder.extract_element(total, _LANE(0)), ir.DoubleType())


@replaces(vectors.gated, _VECTOR, _VECTOR, _VECTOR)
def _gated(builder: Any, vector: Any, hidden: Any) -> Any:
    floors = [0.0 if lane < vectors.RECTIFIED else float("-inf") for lane in range(vectors.WIDTH)]
    return builder.select(builder.fcmp_ordered(">", hidden, _SINGLES(floors)), vector, _SINGLES(None))


@replaces(vectors.over_root, _VECTOR, _VECTOR, _VECTOR)
def _over_root(builder: Any, vector: Any, squares: Any) -> Any:
    root = get_or_insert_function(
        builder.module, ir.FunctionType(_SINGLES, [_SINGLES]), f"llvm.sqrt.v{vectors.WIDTH}f32"
    )
    return builder.fdiv(vector, builder.fadd(builder.call(root, [squares]), _SINGLES([vectors.TINY] * vectors.WIDTH)))


for _function, _name in ((operator.add, "fadd"), (operator.mul, "fmul")):
    infer_global(_function)(type("VectorOperator", (ConcreteTemplate,), {"cases": [_VECTOR(_VECTOR, _VECTOR)]}))
    lower_builtin(_function, _VECTOR, _VECTOR)(lambda _, builder, __, given, name=_name: getattr(builder, name)(*given))
