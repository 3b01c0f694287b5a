"""What a duel may take, given its limit on positions, and the refusal when it needs more."""

from typing import NamedTuple

from quintain import limits
from quintain.runtime.interpreter import TooManyPositionsError, WorkLimits

_BYTES_A_POSITION = 66  # at the usual limit, this leaves Python and its libraries their part of 2 GB
_MOST_WORDS = 2**31 - 2**20  # positions and terms are numbered in 32 bits
# Each round works on a cell for every node or term, and every pair of healths.
_CELLS_A_POSITION = 480
_STEPS_A_POSITION = 6
_POSITIONS_A_QUESTION = 100  # questions are answered in Python
_FEWEST_QUESTIONS = 50_000
_HISTORY_SHARE, _HISTORY_A_POSITION = 8, 100  # at most one part in so many of the memory, and so many bytes


class DuelBudget(NamedTuple):
    """`threads` is how many may work on the duel; by default, one for each core."""

    limits: WorkLimits
    threads: int | None = None

    @property
    def steps(self) -> int:
        return max(self.limits.steps, _STEPS_A_POSITION * self.limits.positions)

    @property
    def bytes(self) -> int:
        """A lower limit on positions is meant to save time, and so keeps the usual memory."""
        return _BYTES_A_POSITION * max(self.limits.positions, limits.DUEL_POSITIONS)

    @property
    def history_bytes(self) -> int:
        """For the scores of earlier rounds. Those that find no room are worked out again when they are needed."""
        return min(self.bytes // _HISTORY_SHARE, _HISTORY_A_POSITION * self.limits.positions)

    @property
    def words(self) -> int:
        return min(_MOST_WORDS, self.bytes // 4)

    def check_positions(self, count: int) -> None:
        if count > self.limits.positions:
            raise _too_large(f"This duel has more positions than the limit of {self.limits.positions:,}.")

    def check_questions(self, count: int) -> None:
        most = max(_FEWEST_QUESTIONS, self.limits.positions // _POSITIONS_A_QUESTION)
        if count > most:
            raise _too_large(
                f"This duel has more than the {most:,} different rolls, choices and hurts that its limit of positions "
                "allows."
            )

    def out_of_steps(self) -> TooManyPositionsError:
        return _too_large(f"This duel takes more than the {self.steps:,} steps that its limit of positions allows.")

    def out_of_memory(self) -> TooManyPositionsError:
        return _too_large(f"This duel needs more memory than the limit of {self.limits.positions:,} positions allows.")

    def check_memory(self, size: int) -> None:
        if size > self.bytes:
            raise self.out_of_memory()

    def check_values(self, healths: tuple[int, int], terms: int, size: int) -> None:
        """Values are rows with a cell for each pair of healths."""
        if terms * healths[0] * healths[1] > self.limits.positions * _CELLS_A_POSITION:
            need = "work"
        elif size > self.bytes:
            need = "memory"
        else:
            return
        raise _too_large(
            f"With {healths[0]:,} health against {healths[1]:,}, this duel needs more {need} than the limit of "
            f"{self.limits.positions:,} positions allows."
        )


def _too_large(why: str) -> TooManyPositionsError:
    return TooManyPositionsError(
        f"{why} Raise the limit with --max-positions, pin some choices, or sample the duel with --or-sample."
    )
