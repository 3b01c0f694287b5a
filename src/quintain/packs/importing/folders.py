"""Writes a new pack without overwriting anything."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from quintain.errors import QuintainError, file_trouble
from quintain.packs.files import bundled_name


def refuse_bundled_name(folder: Path) -> None:
    """Every command would take such a folder's name for the bundled game."""
    if bundled_name(folder.as_posix()):
        raise QuintainError(f'"{folder}" is the name of a bundled game. Give the folder another.')


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """All of the files or none. The folder may hold other things, such as the sheet, but no part of a pack."""
    with file_trouble(folder, "written"), ExitStack() as undo:
        if folder.exists():
            _refuse_unless_free(folder, files)
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            with (folder / name).open("xb") as file:
                undo.callback((folder / name).unlink, missing_ok=True)
                file.write(data)
        undo.pop_all()


def _refuse_unless_free(folder: Path, files: Mapping[str, bytes]) -> None:
    if not folder.is_dir():
        raise QuintainError(f'"{folder}" is a file. Name a new folder.')
    # weapons.xlsx beside weapons.csv would be the same table twice, and any .rules file would join the game.
    stems = {Path(name).stem for name in files}
    for path in sorted(folder.iterdir()):
        if path.stem.casefold() in stems or path.suffix.casefold() == ".rules":
            raise QuintainError(f'"{folder}" already holds {path.name}, and nothing is overwritten. Name a new folder.')
