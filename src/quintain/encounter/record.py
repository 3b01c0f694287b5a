"""All that is kept of a fight: how it was set up, and a log of steps. A saved fight is this, as JSON."""

from typing import Annotated, Literal

from pydantic import Field

from quintain.engine.cast import Side
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.packs.saved import SavedLayer
from quintain.packs.schema import Strict

FORMAT = 1

Roller = Literal["ask", "auto", "monsters"]

# Fighters are numbered from 0: side A, then side B, then those who were added.
Seat = Annotated[int, Field(ge=0)]


class Logged(Strict):
    automatic: bool = Field(default=False, description="Nobody was asked, so undo does not stop here.")


class Rolling(Logged):
    """Some or all of the faces of one roll; or else its total."""

    step: Literal["roll"]
    faces: list[int] = Field(default=[])
    total: int | None = None


class Choosing(Logged):
    step: Literal["choice"]
    choice: str
    option: str


class Targeting(Logged):
    step: Literal["target"]
    fighter: Seat


class Setting(Logged):
    step: Literal["set"]
    fighter: Seat
    words: str


class Moving(Logged):
    """`fighter` goes to this distance from `foe`, or from its nearest. With no fighter, all of side B moves."""

    step: Literal["distance"]
    distance: int
    fighter: Seat | None = None
    foe: Seat | None = None


class Adding(Logged):
    step: Literal["add"]
    side: Side
    descriptions: list[str]


class Removing(Logged):
    step: Literal["remove"]
    fighter: Seat


class HandingOver(Logged):
    """These fighters now play themselves, or are asked again."""

    step: Literal["auto"]
    fighters: list[Seat]
    on: bool


class PassingDice(Logged):
    step: Literal["dice"]
    dice: Roller


Edit = Setting | Moving | Adding | Removing
Step = Rolling | Choosing | Targeting | Edit | HandingOver | PassingDice


class Record(Strict):
    format: int
    a: list[str] = Field(min_length=1)
    b: list[str] = Field(min_length=1)
    distance: int
    first: Side | None = None
    rounds: int
    frontage: int
    dice: Roller
    auto: list[Side] = Field(description="The sides that play themselves at the start.")
    seed: int
    rules: list[str] = Field(description="As given to --rule.")
    sets: list[str] = Field(description="As given to --set.")
    log: list[Annotated[Step, Field(discriminator="step")]]
    pack: list[SavedLayer] = Field(min_length=1)

    def with_log(self, log: list[Step]) -> "Record":
        return self.model_copy(update={"log": log})

    def game(self) -> Game:
        return load_game(Pack(tuple(saved.layer() for saved in self.pack)), self.rules, self.sets)
