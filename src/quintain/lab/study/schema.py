"""The keys of study.toml."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from quintain import limits
from quintain.lab.charts import Kind
from quintain.packs.schema import Strict

Distance = Annotated[int, Field(ge=1, le=limits.VALUE)]
_ONE_OR_SEVERAL = BeforeValidator(lambda y: y if isinstance(y, dict) else {"": y}, str | dict[str, str])


class AttacksTable(Strict):
    """What the standard attack is, and which ways of making it are told apart."""

    text: str = ""
    attacker: str | None = None
    target: str | None = None
    choices: list[str] = Field(default=[], max_length=4)
    distances: list[Distance] = Field(default=[], max_length=10)
    if_open: list[str] = Field(default=[], max_length=10)
    rising: dict[str, Annotated[list[int], Field(min_length=2, max_length=2)]] = Field(default={})


class DuelsTable(Strict):
    """Who fights in the duels part, and from how far."""

    fighter: str | None = None
    distance: Distance | None = None
    weapons: list[str] = Field(default=[], max_length=limits.CHART_ROWS)
    choosers: list[str] = Field(default=[], max_length=limits.CHART_ROWS)


class ChartTable(Strict):
    kind: Kind
    loop: str = Field(alias="for")
    x: str
    y: Annotated[dict[str, str], Field(min_length=1), _ONE_OR_SEVERAL]
    series: str | None = None
    panel: str | None = None
    note: str | None = None
    each: str | None = None
    let: dict[str, str] = Field(default={})
    combine: Literal["mean", "min", "max", "sum"] | None = None
    sort: Literal["high", "low"] | None = None
    section: str = "The designer's questions"
    title: str | None = None
    caption: str = ""
    finding: str | None = None
    x_title: str
    y_title: str
    series_title: str = ""
    guides: list[float] = Field(default=[], max_length=2)
    low_is_good: bool = False
    deep: bool = False


class ClaimTable(Strict):
    says: str
    test: str
    let: dict[str, str] = Field(default={})
    figures: dict[str, str] = Field(default={})
    expect: Literal["holds", "fails"] = "holds"
    note: str = ""
    chart: str = ""


class StudyFile(Strict):
    intro: str = ""
    hide: list[str] = Field(default=[])
    merits: dict[str, str] = Field(default={})
    attacks: AttacksTable = AttacksTable()
    duels: DuelsTable = DuelsTable()
    define: dict[str, str] = Field(default={})
    charts: dict[str, ChartTable] = Field(default={})
    claims: dict[str, ClaimTable] = Field(default={})
