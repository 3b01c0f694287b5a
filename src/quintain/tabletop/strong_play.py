"""Strong play at the table: for a hint, and for those who play themselves. Only this needs machine code."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from quintain.runtime.state import FightState
from quintain.work.progress import task

if TYPE_CHECKING:
    from quintain.solvers.learning.paused import PausedLearner


def learn_from_here(state: FightState, sides: Collection[int]) -> "PausedLearner":
    from quintain.solvers.learning.paused import PausedLearner

    with task("Learning to play") as advance:
        return PausedLearner(state, sides, advance)


class StrongPlayer:
    """Learns at its first choice, and again whenever the fighters or the fight have been changed."""

    def __init__(self) -> None:
        self._learnt: tuple[object, PausedLearner] | None = None

    def answer(self, state: FightState) -> int:
        known_by = state.interpreter, state.inputs
        if not self._learnt or self._learnt[0] != known_by:
            self._learnt = known_by, learn_from_here(state, (0, 1))
        return self._learnt[1].answer(state)
