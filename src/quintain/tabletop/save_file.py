"""A fight's JSON file, and where such files are kept.

The log comes last, one step a line, so that a save writes only the end of the file.
"""

import json
import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from quintain import limits
from quintain.errors import FilePlace, LimitError, QuintainError, file_trouble
from quintain.packs.toml_text import validated
from quintain.storage import data_folder, locked, write_end, write_whole
from quintain.tabletop.record import FORMAT, FightRecord, FightStep

FilePath = str | os.PathLike[str]
_MOST_BYTES = 10 * limits.FILE_BYTES
_HEAD_BYTES = 100_000
_LOG_START, _LOG_END = b'\n "log": [', b"\n ]\n}\n"


def saved_fights() -> list[Path]:
    """The fights in the data folder, the last played first."""
    return sorted((data_folder() / "fights").glob("*.json"), key=lambda path: path.stat().st_mtime_ns, reverse=True)


def sides_in(path: Path) -> tuple[list[str], list[str]]:
    """The descriptions with which a saved fight began, from the start of its file alone; none if that is damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError), path.open("rb") as file:
        start = json.loads(file.read(_HEAD_BYTES).partition(b',\n "distance"')[0] + b"}")
        return list(map(str, start["a"])), list(map(str, start["b"]))
    return [], []


def rename_fight(path: Path, name: str) -> Path:
    new = path.with_name(f"{name}.json")
    with locked(path), file_trouble(new, "written"):
        if new.exists() and not new.samefile(path):
            raise QuintainError(f'There is a fight called "{name}" already.')
        path.rename(new)
    with suppress(QuintainError):
        if last_played() == path:
            SaveFile(new).bookmark()
    return new


def delete_fight(path: Path) -> None:
    with file_trouble(path, "written"):
        path.unlink(missing_ok=True)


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


def is_unnamed(path: Path) -> bool:
    """Whether it still has the name that `unused_path` gave it."""
    return bool(re.search(r"-\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{6}$", path.stem))


def damaged(path: FilePath, cause: str) -> QuintainError:
    return QuintainError(f"This saved fight cannot be opened, and is left as it is. {cause}", FilePlace(str(path)))


class SaveFile:
    """One fight's file. It is never written over if something else has made or changed it."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's fails for an unknown user)
        self.was_cut_off = False
        self._content: bytes | None = None
        self._head = b""
        self._steps: list[FightStep] = []  # as last read or written
        self._lines: list[bytes] = []  # one for each of those

    def read(self) -> FightRecord:
        with locked(self.path):
            self._content = self._on_disk()
        if self._content is None:
            raise QuintainError(f'There is no saved fight at "{self.path}".')
        try:
            data = json.loads(self._content)
        except (ValueError, RecursionError) as error:
            data, self.was_cut_off = _without_cut_step(self._content), True
            if data is None:
                raise damaged(self.path, f"It is not whole JSON: {error}.") from None
        stated = data.get("format") if isinstance(data, dict) else None
        if isinstance(stated, int) and stated > FORMAT:
            cause = f"It has format {stated}, and this Quintain reads up to {FORMAT}. Upgrade Quintain."
            raise damaged(self.path, cause)
        if stated not in range(1, FORMAT + 1):
            raise damaged(self.path, f'It does not say "format": {FORMAT}, as a saved fight does.')
        try:
            record = validated(FightRecord, data, lambda *keys: FilePlace(str(self.path)))
        except QuintainError as error:
            raise damaged(self.path, error.message) from None
        self._steps, self._lines = record.log, _lines(record.log, 0)
        return record

    def write(self, record: FightRecord) -> None:
        """Only the log may differ from that of the record which was last read or written."""
        self._head = self._head or _head(record)
        pairs = enumerate(zip(self._steps, record.log, strict=False))
        kept = next((at for at, (old, new) in pairs if old is not new), min(len(self._steps), len(record.log)))
        old_lines, new_lines = self._lines[:kept], _lines(record.log, kept)
        start, end = b"".join([self._head, *old_lines]), b"".join([*new_lines, _LOG_END])
        if len(start) + len(end) > _MOST_BYTES:
            raise _too_large(self.path)
        with file_trouble(self.path, "written"):
            if not os.path.lexists(self.path.parent):
                self.path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            self._write_unless_changed(start, end)
        self._steps, self._lines = record.log, old_lines + new_lines

    def _write_unless_changed(self, start: bytes, end: bytes) -> None:
        if self._content is None and os.path.lexists(self.path):
            raise QuintainError(f'"{self.path}" exists already. Go on with it by --resume, or name another file.')
        found = None if self._content is None else self._on_disk()
        if found not in (None, self._content):
            raise QuintainError(f'Something else has changed "{self.path}", so it is left as it is.')
        try:
            if found and found.startswith(start):
                write_end(self.path, len(start), end)
            else:
                write_whole(self.path, start + end)
        except BaseException:
            # Whatever a failed save has left is our own doing, and must not stop the next.
            with suppress(QuintainError):
                self._content = self._on_disk() or self._content
            raise
        self._content = start + end

    def has_moved_on_from(self, record: FightRecord) -> bool:
        """Whether this record was the last to be read or written here, and something else has written since."""
        with suppress(QuintainError), locked(self.path):
            return self._steps == record.log and self._on_disk() not in (None, self._content)
        return False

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


def _head(record: FightRecord) -> bytes:
    setup = record.model_dump(exclude={"log"}, exclude_defaults=True) | {"format": FORMAT}
    return json.dumps(setup, indent=1).encode().removesuffix(b"\n}") + b"," + _LOG_START


def _lines(log: list[FightStep], first: int) -> list[bytes]:
    return [
        (b",\n  " if at else b"\n  ") + json.dumps(step.model_dump(exclude_defaults=True)).encode()
        for at, step in enumerate(log[first:], first)
    ]


def _without_cut_step(content: bytes) -> object:
    """The data of a file that stops somewhere in its log, as after a kill during a save; None for any other damage."""
    head, log_start, log = content.partition(_LOG_START)
    log = log.rstrip(b"], \n")
    for steps in (log, log.rpartition(b"\n")[0].removesuffix(b",")) if log_start else ():
        with suppress(ValueError, RecursionError):
            data = json.loads(head + log_start + steps + _LOG_END)
            return data if list(data)[-1] == "log" and "pack" in data else None
    return None


def _too_large(path: Path) -> LimitError:
    return LimitError(f'"{path}" passes the limit of {_MOST_BYTES // 10**6} MB for a saved fight.')


def _bookmark() -> Path:
    return data_folder() / "last-fight.txt"
