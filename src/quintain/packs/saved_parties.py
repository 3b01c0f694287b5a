"""Parties that are kept in the data folder, each as a file that a command can also read with @FILE."""

from collections.abc import Sequence
from pathlib import Path

from quintain.errors import QuintainError, file_trouble
from quintain.packs.files import Pack
from quintain.packs.game_library import file_name
from quintain.packs.rosters import read_roster
from quintain.storage import data_folder, write_whole


class SavedParties:
    """Those of one game, which its variants share."""

    def __init__(self, pack: Pack) -> None:
        self._folder = data_folder() / "parties" / Path(pack.layers[0].folder).resolve().name

    def names(self) -> list[str]:
        return sorted((path.stem for path in self._folder.glob("*.txt")), key=str.casefold)

    def read(self, name: str) -> list[str]:
        return read_roster(f"@{self._path(name)}")

    def save(self, name: str, descriptions: Sequence[str], replace: bool = False) -> None:
        if not any(descriptions):
            raise QuintainError("This side has nobody to save.")
        if marked := [one for one in descriptions if "#" in one]:
            raise QuintainError(f'A saved party cannot have a # in it, as "{marked[0]}" does.')
        if not replace and file_name(name).casefold() in map(str.casefold, self.names()):
            raise QuintainError(f'There is a party "{file_name(name)}" already. Load it to change it, or name another.')
        write_whole(self._path(name), "".join(f"{one}\n" for one in descriptions))

    def delete(self, name: str) -> None:
        with file_trouble(name, "written"):
            self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name if name in self.names() else file_name(name)}.txt"
