"""Starts a pack on disk without overwriting anything: any files, or those of a variant."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import tomlkit

from quintain.errors import QuintainError, file_trouble
from quintain.packs.cells import TomlValue, as_toml_value, shown
from quintain.packs.files import bundled_name, bundled_names
from quintain.packs.game import Game, load_game
from quintain.packs.schema import FORMAT
from quintain.packs.toml_text import quoted


def refuse_bundled_name(folder: Path) -> None:
    """Refuses a folder that is named as a bundled game, since every command would take it for that game."""
    if bundled_name(folder.as_posix()):
        raise QuintainError(f'"{folder}" is the name of a bundled game. Give the folder another.')


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes all of the files or none. The folder may hold other things, but no part of a pack."""
    with file_trouble(folder, "written"), ExitStack() as undo:
        refuse_unless_free(folder, files)
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            with (folder / name).open("xb") as file:
                undo.callback((folder / name).unlink, missing_ok=True)
                file.write(data)
        undo.pop_all()


def refuse_unless_free(folder: Path, files: Iterable[str]) -> None:
    """Refuses a folder that has part of a pack in it already."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise QuintainError(f'"{folder}" is a file. Name a new folder.')
    # weapons.xlsx beside weapons.csv would be the same table twice, and any .rules file would join the game.
    stems = {Path(name).stem for name in files}
    for path in sorted(folder.iterdir()):
        if path.stem.casefold() in stems or path.suffix.casefold() == ".rules":
            raise QuintainError(f'"{folder}" already holds {path.name}, and nothing is overwritten. Name a new folder.')


def variant_files(folder: Path, base: Game, with_examples: bool = True) -> dict[str, bytes]:
    """A variant that changes nothing yet. Its comments show changes to make, in the base game's own words."""
    extends = base.name
    if extends not in bundled_names():
        try:
            extends = Path(os.path.relpath(Path(base.name).resolve(), folder.resolve())).as_posix()
        except ValueError:  # on Windows, no relative path leads to another drive
            extends = Path(base.name).resolve().as_posix()
    lines = [
        "# A variant states only what differs from the game that it extends. `quintain diff` shows what that does.",
        "# A table here, with a name column, changes the cells that it fills and adds its new rows.",
        "# A .rules file here replaces the functions that it defines.",
        f"format = {FORMAT}",
        f"extends = {quoted(extends)}",
        f"name = {quoted(folder.resolve().name)}",
        *(_examples(base) if with_examples else ()),
    ]
    return {"game.toml": "\n".join([*lines, ""]).encode("utf-8", "replace")}


def _examples(base: Game) -> list[str]:
    row = next((entrant.row for entrant in base.entrants if entrant.row), None)
    lines = []
    if row:
        lines += ["", "# Rows or traits to take out.", f"# remove = [{quoted(f'{row.table}.{row.name}')}]"]
    for name, value in base.rulings[:1]:
        other = next((other for other in base.spec.rulings[name].values if other != value), value)
        lines += ["", "# A ruling to settle the other way.", f"# [rulings.{name}]", f"# default = {quoted(other)}"]
    # Last, since a cell that is set later goes at the end of the file.
    lines += ["", "# Cells to change, as TABLE.ROW.COLUMN.", "[set]"]
    if row and (column := next((name for name, cell in row.cells.items() if type(cell) is int), None)):
        lines.append(f"# {quoted(f'{row.table}.{row.name}.{column}')} = {int(shown(row.cells[column])) + 1}")
    return lines


def check_folder(folder: Path) -> None:
    """Refuses, before a long search, a folder that its answer could not go in."""
    refuse_bundled_name(folder)
    with file_trouble(folder, "written"):
        is_taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if is_taken:
        raise QuintainError(f'"{folder}" is in use, and nothing is overwritten. Name a new or empty folder.')


def write_variant(
    folder: Path, game: Game, changes: Mapping[str, TomlValue], verdicts: Mapping[str, bool], remark: str
) -> tuple[str, ...]:
    """Writes a variant with these cells and rulings, after any from --set and --rule, that expects these verdicts."""
    files = {"game.toml": remark + _game_file(folder, game, changes)}
    if expected := {name: {"expect": "holds" if holds else "fails"} for name, holds in verdicts.items()}:
        files["study.toml"] = "# The claims that these changes flip.\n" + tomlkit.dumps({"claims": expected})
    write_folder(folder, {name: text.encode("utf-8", "replace") for name, text in files.items()})
    return tuple((folder / name).as_posix() for name in files)


def _game_file(folder: Path, game: Game, changes: Mapping[str, TomlValue]) -> str:
    blank = tomlkit.parse(variant_files(folder, game)["game.toml"]).unwrap()
    rulings: dict[str, TomlValue] = dict(pair for pair in game.rulings if pair not in load_game(game.pack).rulings)
    cells: dict[str, TomlValue] = {}
    for name, value in (*game.given_sets, *changes.items()):
        if name in game.spec.rulings:
            rulings[name] = str(value)
        else:
            cells.pop(name, None)  # The last to be set counts, however each is spelled.
            cells[name] = as_toml_value(value)
    stated = {"set": cells, "rulings": {name: {"default": value} for name, value in rulings.items()}}
    return tomlkit.dumps({key: value for key, value in (blank | stated).items() if value})
