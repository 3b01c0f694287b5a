"""Saved fights on disk. A file is only ever replaced by the fight that was read from it or written to it."""

import json
import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from quintain import limits
from quintain.encounter.record import FORMAT, Record
from quintain.errors import LimitError, Place, QuintainError, file_trouble
from quintain.packs.toml_text import validated
from quintain.work.files import data_folder, write_whole

PathLike = str | os.PathLike[str]
_MOST_BYTES = 10 * limits.FILE_BYTES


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


def damaged(path: PathLike, cause: str) -> QuintainError:
    return QuintainError(f"This saved fight cannot be opened, and is left as it is. {cause}", Place(str(path)))


class SaveFile:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's fails for an unknown user)
        self._content: bytes | None = None

    def read(self) -> Record:
        self._content = self._on_disk()
        if self._content is None:
            raise QuintainError(f'There is no saved fight at "{self.path}".')
        try:
            data = json.loads(self._content)
        except (ValueError, RecursionError) as error:
            raise damaged(self.path, f"It is not whole JSON: {error}.") from None
        stated = data.get("format") if isinstance(data, dict) else None
        if isinstance(stated, int) and stated > FORMAT:
            raise damaged(
                self.path, f"It has format {stated}, and this Quintain reads up to {FORMAT}. Upgrade Quintain."
            )
        if stated != FORMAT:
            raise damaged(self.path, f'It does not say "format": {FORMAT}, as a saved fight does.')
        try:
            return validated(Record, data, lambda *keys: Place(str(self.path)))
        except QuintainError as error:
            raise damaged(self.path, error.message) from None

    def write(self, record: Record) -> None:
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
