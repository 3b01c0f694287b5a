"""All that is kept of a fight (how it was set up, and a log of steps), and its JSON file."""

import json
import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import Annotated, Literal

from pydantic import Field

from quintain import limits
from quintain.compiler.ir.layout import TARGET
from quintain.errors import FilePlace, LimitError, QuintainError, file_trouble
from quintain.packs.files import Pack, SavedLayer
from quintain.packs.game import Game, load_game
from quintain.packs.schema import StrictModel
from quintain.packs.toml_text import validated
from quintain.runtime.options import Side
from quintain.storage import data_folder, write_whole

FORMAT = 2  # A file of format 1 is read as it is, since 2 only adds kinds of steps and values.

Roller = Literal["ask", "auto", "monsters"]

Owner = Literal["a", "b", "fight"]  # of state that is no one fighter's

RestLength = Literal["short", "long"]

# Fighters are numbered from 0: side A, then side B, then those who came later.
SeatNumber = Annotated[int, Field(ge=0)]

FilePath = str | os.PathLike[str]
_MOST_BYTES = 10 * limits.FILE_BYTES


class LoggedStep(StrictModel):
    automatic: bool = Field(default=False, description="Nobody was asked, so undo does not stop here.")


class RollStep(LoggedStep):
    """Some or all of the faces of one roll, each a number or a name; or else its total."""

    step: Literal["roll"]
    faces: list[int | str] = Field(default=[])
    total: int | None = None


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

FightStep = RollStep | ChoiceStep | TargetStep | EditStep | AutoStep | RollerStep | RestStep | NextStep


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
    seed: int
    rules: list[str] = Field(description="As given to --rule.")
    sets: list[str] = Field(description="As given to --set.")
    log: list[Annotated[FightStep, Field(discriminator="step")]]
    pack: list[SavedLayer] = Field(min_length=1)

    def with_log(self, log: list[FightStep]) -> "FightRecord":
        return self.model_copy(update={"format": FORMAT, "log": log})

    def game(self) -> Game:
        return load_game(Pack(tuple(saved.layer() for saved in self.pack)), self.rules, self.sets)


def saved_fights() -> list[Path]:
    """The fights in the data folder, the last played first."""
    return sorted((data_folder() / "fights").glob("*.json"), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def last_played() -> Path:
    """The fight that was last started or opened, wherever it is saved."""
    try:
        return Path(os.fsdecode(_bookmark().read_bytes()))
    except OSError:
        raise QuintainError("There is no saved fight to resume. Name its file, or start one with -a and -b.") from None


def unused_path(game: str) -> Path:
    name = re.sub(r"\W+", "-", Path(game).name)[:40].strip("-") or "fight"
    # The last part keeps apart two fights that start in the same second.
    return data_folder() / "fights" / f"{name}-{datetime.now():%Y-%m-%d-%H%M%S}-{token_hex(3)}.json"


def damaged(path: FilePath, cause: str) -> QuintainError:
    return QuintainError(f"This saved fight cannot be opened, and is left as it is. {cause}", FilePlace(str(path)))


class SaveFile:
    """A fight's JSON file. It is never written over if something else has made or changed it."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's fails for an unknown user)
        self._content: bytes | None = None

    def read(self) -> FightRecord:
        self._content = self._on_disk()
        if self._content is None:
            raise QuintainError(f'There is no saved fight at "{self.path}".')
        try:
            data = json.loads(self._content)
        except (ValueError, RecursionError) as error:
            raise damaged(self.path, f"It is not whole JSON: {error}.") from None
        stated = data.get("format") if isinstance(data, dict) else None
        if isinstance(stated, int) and stated > FORMAT:
            cause = f"It has format {stated}, and this Quintain reads up to {FORMAT}. Upgrade Quintain."
            raise damaged(self.path, cause)
        if stated not in range(1, FORMAT + 1):
            raise damaged(self.path, f'It does not say "format": {FORMAT}, as a saved fight does.')
        try:
            return validated(FightRecord, data, lambda *keys: FilePlace(str(self.path)))
        except QuintainError as error:
            raise damaged(self.path, error.message) from None

    def write(self, record: FightRecord) -> None:
        is_new = self._content is None
        if is_new and os.path.lexists(self.path):
            raise QuintainError(f'"{self.path}" exists already. Go on with it by --resume, or name another file.')
        if not is_new and self._on_disk() not in (None, self._content):
            raise QuintainError(f'Something else has changed "{self.path}", so it is left as it is.')
        content = json.dumps(record.model_dump(exclude_defaults=True), indent=1).encode() + b"\n"
        if len(content) > _MOST_BYTES:
            raise _too_large(self.path)
        write_whole(self.path, content)
        self._content = content

    def bookmark(self) -> None:
        # A fight that is saved elsewhere can be played even where the data folder cannot be written.
        with suppress(QuintainError):
            write_whole(_bookmark(), os.fsencode(self.path))

    def _on_disk(self) -> bytes | None:
        with file_trouble(self.path, "read"), suppress(FileNotFoundError):
            if self.path.stat().st_size > _MOST_BYTES:
                raise _too_large(self.path)
            if not self.path.is_file():
                raise QuintainError(f'"{self.path}" is not a file, so it is not a saved fight.')
            return self.path.read_bytes()
        return None


def _too_large(path: Path) -> LimitError:
    return LimitError(f'"{path}" passes the limit of {_MOST_BYTES // 10**6} MB for a saved fight.')


def _bookmark() -> Path:
    return data_folder() / "last-fight.txt"
