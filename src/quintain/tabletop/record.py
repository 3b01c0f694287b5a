"""All that is kept of a fight: how it was set up, and a log of steps."""

from typing import Annotated, Literal

from pydantic import Field

from quintain.compiler.vocabulary import TARGET
from quintain.packs.files import Pack, SavedLayer
from quintain.packs.game import Game, load_game
from quintain.packs.schema import StrictModel
from quintain.runtime.options import Side

FORMAT = 2  # A file of format 1 is read as it is, since 2 only adds kinds of steps and values.

Roller = Literal["ask", "auto", "monsters"]
TablePlay = Literal["usual", "strong"]

Owner = Literal["a", "b", "fight"]  # of state that is no one fighter's

RestLength = Literal["short", "long"]

# Fighters are numbered from 0: side A, then side B, then those who came later.
SeatNumber = Annotated[int, Field(ge=0)]


class LoggedStep(StrictModel):
    automatic: bool = Field(default=False, description="Nobody was asked, so undo does not stop here.")


class RollStep(LoggedStep):
    """Some or all of the faces of one roll, each a number or a name; or else its total."""

    step: Literal["roll"]
    faces: list[int | str] = Field(default=[])
    total: int | None = None
    by_program: bool = Field(default=False, description="The table was asked, and had the program roll.")


class ChoiceStep(LoggedStep):
    step: Literal["choice"]
    choice: str
    option: str


class TargetStep(LoggedStep):
    """A choice among fighters."""

    step: Literal["target"]
    choice: str = TARGET
    fighter: SeatNumber


class SetStep(LoggedStep):
    step: Literal["set"]
    fighter: SeatNumber | Owner
    words: str


class DistanceStep(LoggedStep):
    """`fighter` goes to this distance from `foe`, or from its nearest. With no fighter, all of side B moves."""

    step: Literal["distance"]
    distance: int
    fighter: SeatNumber | None = None
    foe: SeatNumber | None = None


class AddStep(LoggedStep):
    step: Literal["add"]
    side: Side
    descriptions: list[str]


class RemoveStep(LoggedStep):
    step: Literal["remove"]
    fighter: SeatNumber


class AutoStep(LoggedStep):
    """These fighters now play themselves, or are asked again."""

    step: Literal["auto"]
    fighters: list[SeatNumber]
    on: bool


class PlayStep(LoggedStep):
    """How those who play themselves choose from now on."""

    step: Literal["play"]
    play: TablePlay


class RollerStep(LoggedStep):
    step: Literal["dice"]
    dice: Roller


class RestStep(LoggedStep):
    step: Literal["rest"]
    length: RestLength


class NextStep(LoggedStep):
    """The next fight, against these foes. The sides meet as in the first fight, unless this says otherwise."""

    step: Literal["next"]
    descriptions: list[str] = Field(min_length=1)
    distance: int | None = None
    first: Side | None = None


EditStep = SetStep | DistanceStep | AddStep | RemoveStep

FightStep = RollStep | ChoiceStep | TargetStep | EditStep | AutoStep | PlayStep | RollerStep | RestStep | NextStep


class FightRecord(StrictModel):
    format: int
    a: list[str] = Field(min_length=1)
    b: list[str] = Field(min_length=1)
    distance: int
    first: Side | None = None
    rounds: int
    frontage: int
    dice: Roller
    auto: list[Side] = Field(description="The sides that play themselves at the start.")
    play: TablePlay = Field(default="usual", description="How they choose.")
    seed: int
    rules: list[str] = Field(description="As given to --rule.")
    sets: list[str] = Field(description="As given to --set.")
    log: list[Annotated[FightStep, Field(discriminator="step")]]
    pack: list[SavedLayer] = Field(min_length=1)

    def with_log(self, log: list[FightStep]) -> "FightRecord":
        return self.model_copy(update={"format": FORMAT, "log": log})

    def game(self) -> Game:
        return load_game(Pack(tuple(saved.layer() for saved in self.pack)), self.rules, self.sets).whole
