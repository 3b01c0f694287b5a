"""How much work one question may take."""

from typing import NamedTuple

from quintain import limits
from quintain.errors import LimitError


class Budget(NamedTuple):
    steps: int = limits.STEPS
    positions: int = limits.POSITIONS


BUDGET = Budget()


class TooManyStepsError(LimitError):
    """A question with more steps than the limit. Whoever knows the command can say which option raises it."""


def out_of_steps(limit: int = limits.STEPS) -> TooManyStepsError:
    return TooManyStepsError(f"This takes more steps than the limit of {limit:,}.")


class TooManyPositionsError(LimitError):
    """A question with more positions than the limit."""
