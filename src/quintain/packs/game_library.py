"""The games that the workbench may open, and the only places where it may write."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

from quintain.errors import QuintainError, suggest
from quintain.packs.files import BUNDLED, bundled_name, bundled_names, pack_folder, read_pack
from quintain.storage import data_folder

_FILE_NAME = re.compile(r"[^\W_]([\w '’,&+!().-]{0,58}[\w'’+!)])?")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # which Windows keeps for itself


@dataclass(frozen=True)
class LibraryGame:
    """A game that the workbench lists: `name` in an address, `source` in a command, and `folder` if writable."""

    name: str
    source: str
    folder: Path | None = None


class GameLibrary:
    """The bundled games, and the packs in the given folder and in the data folder. An address cannot name any other."""

    def __init__(self, game: str | PathLike[str] | None) -> None:
        self._first = bundled_name(game)
        self._given = None if game is None or self._first else _existing_folder(game)

    @property
    def home(self) -> Path:
        """Where new packs go."""
        return self._given if self._given and not _is_bundled(self._given) else data_folder() / "games"

    def entries(self) -> dict[str, LibraryGame]:
        """The games by name, the user's own first."""
        bundled = {name: LibraryGame(name, name) for name in bundled_names()}
        own: dict[str, LibraryGame] = {}
        for folder in self._own_folders():
            name = folder.resolve().name
            while name in own or name.casefold() in bundled:
                name += " (2)"
            source = folder.resolve() if folder.as_posix().casefold() in bundled else folder
            own[name] = LibraryGame(name, source.as_posix(), None if _is_bundled(folder) else folder)
        return own | bundled

    def find(self, name: str | None) -> LibraryGame:
        """The game of this name; or, with none, the one that the workbench was started with."""
        entries = self.entries()
        name = name or self._first or next(iter(entries))
        if name not in entries:
            raise QuintainError(f'There is no game "{name}" here.{suggest(name, entries)}')
        return entries[name]

    def new_folder(self, typed: str) -> Path:
        name = file_name(typed)
        folder = self.home / name
        if name.casefold() in map(str.casefold, self.entries()) or folder.is_symlink() or folder.exists():
            raise QuintainError(f'There is a "{name}" already, and nothing is overwritten. Choose another name.')
        return folder

    def _own_folders(self) -> Iterator[Path]:
        roots = {root.resolve(): root for root in (self._given, data_folder() / "games") if root}
        for real, root in roots.items():
            with suppress(OSError):
                inside = [path for path in sorted(root.iterdir()) if path.resolve().is_relative_to(real)]
                yield from filter(_is_pack, [root, *inside])


def file_name(typed: str) -> str:
    """A name that a user has given to something, if it can be a file's on every system."""
    name = " ".join(typed.split())
    if not _FILE_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
        raise QuintainError("Give it a name of up to 60 letters, digits, spaces and marks such as ' - & and brackets.")
    return name


def _existing_folder(game: str | PathLike[str]) -> Path:
    folder = pack_folder(Path(game))
    with suppress(OSError, ValueError):
        if folder.is_dir():
            return folder
    read_pack(fspath(game))  # fails, in the words that every command uses
    return folder


def _is_pack(folder: Path) -> bool:
    try:
        return any(path.name.casefold() == "game.toml" for path in folder.iterdir())
    except OSError:
        return False


def _is_bundled(folder: Path) -> bool:
    return folder.resolve().is_relative_to(BUNDLED.resolve())
