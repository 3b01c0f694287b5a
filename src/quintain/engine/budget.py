"""How much work one question may take."""

from typing import NamedTuple

from quintain import limits
from quintain.errors import LimitError


class Budget(NamedTuple):
    steps: int = limits.STEPS
    positions: int = limits.POSITIONS


BUDGET = Budget()


def out_of_steps() -> LimitError:
    return LimitError("This takes more steps than the limit allows. Raise it with --max-steps, or ask for less.")


class TooManyPositionsError(LimitError):
    """A question with more positions than the limit."""
