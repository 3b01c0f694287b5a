"""`--effort`: a fixed amount of work, so that results repeat."""

from collections.abc import Mapping
from typing import TypeVar

from quintain.errors import QuintainError, suggest

Amount = TypeVar("Amount")


def for_effort(effort: str, amounts: Mapping[str, Amount]) -> Amount:
    if effort not in amounts:
        raise QuintainError(f'The effort cannot be "{effort}".{suggest(effort, amounts)}')
    return amounts[effort]
