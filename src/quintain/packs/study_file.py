"""What study.toml may hold, and a pack's merged with its variants', which state only the keys that differ."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from quintain import limits
from quintain.errors import FilePlace, QuintainError, listed
from quintain.packs.declarations import merged_tables, place_in
from quintain.packs.game import Game
from quintain.packs.schema import StrictModel
from quintain.packs.toml_text import TomlFile, TomlKey, validated

_SpecDistance = Annotated[int, Field(ge=1, le=limits.VALUE)]
_ONE_OR_SEVERAL = BeforeValidator(lambda y: y if isinstance(y, dict) else {"": y}, str | dict[str, str])

ChartKind = Literal["bars", "lines", "heat", "distribution", "scatter", "change"]


class AttacksSpec(StrictModel):
    """What the standard attack is, and which ways of making it are told apart."""

    text: str = ""
    attacker: str | None = None
    target: str | None = None
    choices: list[str] = Field(default=[], max_length=4)
    distances: list[_SpecDistance] = Field(default=[], max_length=10)
    if_open: list[str] = Field(default=[], max_length=10)
    rising: dict[str, Annotated[list[int], Field(min_length=2, max_length=2)]] = Field(default={})


class DuelsSpec(StrictModel):
    """Who fights in the duels part, and from how far."""

    fighter: str | None = None
    distance: _SpecDistance | None = None
    weapons: list[str] = Field(default=[], max_length=limits.CHART_ROWS)
    yardsticks: list[str] = Field(
        default=[], max_length=10, description="The entrants that the others should meet, while they are middling."
    )
    choosers: list[str] = Field(default=[], max_length=limits.CHART_ROWS)


class SituationSpec(StrictModel):
    """A situation in which every entrant is tried. It replaces the usual one of the same name."""

    text: str = Field(default="", description='How a sentence names it, such as "against the armored".')
    me: str = Field(default="", description="Words that are added to the entrant.")
    foe: str = Field(default="", description="Words that are added to a middling entrant, to make the foe.")
    foes: list[str] = Field(default=[], max_length=12, description='Other foes in its place, such as "3x NAME".')
    allies: list[str] = Field(default=[], max_length=12)
    body: str | None = Field(default=None, description="One of the game's bodies; the first by default.")
    distance: _SpecDistance | None = None


class ChartSpec(StrictModel):
    kind: ChartKind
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


class ClaimSpec(StrictModel):
    says: str
    test: str
    let: dict[str, str] = Field(default={})
    figures: dict[str, str] = Field(default={})
    expect: Literal["holds", "fails"] = "holds"
    note: str = ""
    chart: str = ""
    section: str = Field(default="", description="The section of the game's text in which its author makes the claim.")
    rule: str = Field(default="", description="The section that gives it as a rule, which the test holds the pack to.")
    question: str = Field(default="", description="The question that it answers, if the author never claimed it.")


class StudySpec(StrictModel):
    intro: str = ""
    hide: list[str] = Field(default=[])
    merits: dict[str, str] = Field(default={})
    attacks: AttacksSpec = AttacksSpec()
    duels: DuelsSpec = DuelsSpec()
    situations: dict[str, SituationSpec] = Field(default={}, max_length=12)
    define: dict[str, str] = Field(default={})
    charts: dict[str, ChartSpec] = Field(default={})
    claims: dict[str, ClaimSpec] = Field(default={})

    @property
    def defined_names(self) -> set[str]:
        return {heading.partition("(")[0].strip() for heading in self.define}


@dataclass(frozen=True)
class StudyPlan:
    spec: StudySpec
    documents: tuple[TomlFile, ...]

    def place(self, *path: TomlKey) -> FilePlace:
        return place_in(self.documents, *path)

    @property
    def replaced_charts(self) -> set[str]:
        """The names under which the usual charts are not drawn, as the pack hides them or has its own."""
        return {*self.spec.hide, *self.spec.charts}

    def inherits(self, *path: TomlKey) -> bool:
        """Whether this key was written for a game that the pack extends."""
        return not self.documents[-1].has(*path)

    def attribution(self, claim: str) -> dict[str, str]:
        """The one key, if any, that says whose a claim is. A variant that words the claim anew makes it its own."""
        for document in reversed(self.documents):
            given = [key for key in ("section", "rule", "question") if document.has("claims", claim, key)]
            if len(given) > 1:
                message = f"A claim is the author's, a rule or a question, so it cannot have {listed(given)}. Keep one."
                raise QuintainError(message, self.place("claims", claim, given[-1]))
            if given or document.has("claims", claim, "says"):
                return {key: text for key in given if (text := " ".join(getattr(self.spec.claims[claim], key).split()))}
        return {}


def read_plan(game: Game) -> StudyPlan:
    files = tuple(layer.toml("study.toml") for layer in game.pack.layers)
    return StudyPlan(validated(StudySpec, study_data(game), lambda *path: place_in(files, *path)), files)


def study_data(game: Game) -> dict[str, Any]:
    """The merged keys, not yet validated. What a variant hides adds to what its base does."""
    data: dict[str, Any] = {}
    for file in [layer.toml("study.toml") for layer in game.pack.layers]:
        hidden = data.get("hide")
        data = merged_tables(data, file.data, FilePlace(file.file))
        if isinstance(hidden, list) and isinstance(more := file.data.get("hide"), list):
            data["hide"] = hidden + [name for name in more if name not in hidden]
    return data
