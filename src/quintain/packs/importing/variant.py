"""The one file that starts a variant."""

import os
from pathlib import Path

from quintain.packs.cells import shown
from quintain.packs.files import bundled_names
from quintain.packs.game import Game
from quintain.packs.schema import FORMAT
from quintain.packs.toml_text import quoted


def variant_files(folder: Path, base: Game) -> dict[str, bytes]:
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
        _line("extends", extends),
        _line("name", folder.resolve().name),
        *_examples(base),
    ]
    return {"game.toml": "\n".join([*lines, ""]).encode("utf-8", "replace")}


def _examples(base: Game) -> list[str]:
    row = next((entrant.row for entrant in base.entrants if entrant.row), None)
    lines = []
    if row:
        lines += ["", "# Rows or traits to take out.", f"# remove = [{quoted(f'{row.table}.{row.name}')}]"]
    lines += ["", "# Cells to change, as TABLE.ROW.COLUMN.", "[set]"]
    if row and (column := next((name for name, cell in row.cells.items() if type(cell) is int), None)):
        lines.append(f"# {quoted(f'{row.table}.{row.name}.{column}')} = {int(shown(row.cells[column])) + 1}")
    for name, value in base.rulings[:1]:
        other = next((other for other in base.spec.rulings[name].values if other != value), value)
        lines += ["", "# A ruling to settle the other way.", f"# [rulings.{name}]", f"# {_line('default', other)}"]
    return lines


def _line(key: str, text: str) -> str:
    return f"{key} = {quoted(text)}"
