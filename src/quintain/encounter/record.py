"""All that is kept of a fight: how it was set up, and a log of steps. A saved fight is this, as JSON."""

from base64 import b64decode, b64encode
from typing import Annotated, Literal

from pydantic import Field

from quintain.errors import QuintainError
from quintain.packs.files import Layer, Pack
from quintain.packs.game import Game, load_game
from quintain.packs.schema import Strict

FORMAT = 1

Side = Literal["a", "b"]
Roller = Literal["ask", "auto", "monsters"]
SIDES: tuple[Side, Side] = ("a", "b")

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


class SavedLayer(Strict):
    """A pack's files by name: `text` for those that are UTF-8, and `base64` for the rest."""

    folder: str
    text: dict[str, str] = Field(default={})
    base64: dict[str, str] = Field(default={})

    @classmethod
    def of(cls, layer: Layer) -> "SavedLayer":
        text, base64 = {}, {}
        for name, data in layer.files:
            try:
                text[name] = data.decode()
            except UnicodeDecodeError:
                base64[name] = b64encode(data).decode()
        return cls(folder=layer.folder, text=text, base64=base64)

    def layer(self) -> Layer:
        try:
            files = {name: text.encode() for name, text in self.text.items()}
            files |= {name: b64decode(text, validate=True) for name, text in self.base64.items()}
        except ValueError as error:
            raise QuintainError(f"A file of its pack cannot be read: {error}.") from None
        return Layer(self.folder, ()).with_files(files)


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
