"""A question asked for several values: one table, with a row for each."""

from collections.abc import Callable, Sequence

from quintain.lab.varying import Result, Varied, VariedCase
from quintain.report.document import Column, Table, TableCell, text_columns

_MOST_TOLD = 3


def varied_table(
    varied: Varied[Result], columns: Sequence[Column], cells: Callable[[Result], Sequence[TableCell]]
) -> Table:
    names = text_columns(*varied.cases[0].values)
    return Table([*names, *columns], [[*case.values.values(), *cells(case.result)] for case in varied.cases])


def left_out(varied: Varied[Result]) -> list[str]:
    more = len(varied.left_out) - _MOST_TOLD
    told = [f"Left out. {why}" for why in varied.left_out[:_MOST_TOLD]]
    return [*told, f"The rules forbid {more:,} more. --format json gives every reason."] if more > 0 else told


def case_label(case: VariedCase[Result]) -> str:
    return ", ".join(f"{name}={value}" for name, value in case.values.items())
