"""How a sampled figure of a claim or a chart was got."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    """So many plays (`count`) `of` one thing, whose `kind` is the function that asked, such as "fight".

    `confidence` is that of each interval that comes from it.
    """

    kind: str
    of: str
    count: int
    seed: int
    confidence: float
