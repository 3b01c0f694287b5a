"""Rows of values. A row has a cell for each pair of healths: A's changes slowest, and both count from 1 up."""

from typing import NamedTuple

from quintain.runtime.native.primitives import Floats, Int16s, Int32s


class RowPool(NamedTuple):
    """`cells` starts and ends with a spare row, so that a row can be read as far to either side as a hurt moves it.

    `healths` holds two rows: each side's health in each cell, which is infinite in those that only fill a last block.
    """

    most_a: int
    most_b: int
    stride: int  # the cells of a row, in whole blocks; or 1, where no health is kept out of the position
    healths: Floats
    rows: Int32s  # by node
    cells: Floats


class PickTable(NamedTuple):
    """The place among its options of the one that is taken, in a row for each choice."""

    rows: Int32s  # by node
    cells: Int16s


def row_start(pool: RowPool, row: int) -> int:
    return (row + 1) * pool.stride


def healed(pool: RowPool, cell: int, side: int, amount: int, most: int) -> int:
    """The cell that healing leads to."""
    health = int(pool.healths[side * pool.stride + cell])
    return cell + max(0, min(amount, most - health)) * (1 if side else pool.most_b)
