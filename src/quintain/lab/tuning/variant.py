"""An answer, written as a variant."""

from pathlib import Path

import tomlkit

from quintain.errors import QuintainError, file_trouble
from quintain.lab.tuning.records import Tuning
from quintain.packs import importing
from quintain.packs.cells import Setting, as_setting
from quintain.packs.game import Game, load_game


def check_folder(folder: Path) -> None:
    """Refuses, before a long search, a folder that its answer could not go in."""
    importing.refuse_bundled_name(folder)
    with file_trouble(folder, "written"):
        is_taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if is_taken:
        raise QuintainError(f'"{folder}" is in use, and nothing is overwritten. Name a new or empty folder.')


def write_variant(folder: Path, game: Game, tuning: Tuning) -> tuple[str, ...]:
    """It has the answer's changes, and any that --set and --rule made before the search."""
    files = {"game.toml": _game_file(folder, game, tuning)}
    flipped = tuning.diff.evidence if tuning.diff else {}
    expected = {
        name: {"expect": "holds" if one.after.holds else "fails"}
        for name, one in flipped.items()
        if one.after.holds is not None and not one.after.as_expected
    }
    if expected:
        files["study.toml"] = "# The claims that these changes flip.\n" + tomlkit.dumps({"claims": expected})
    importing.write_folder(folder, {name: text.encode("utf-8", "replace") for name, text in files.items()})
    return tuple((folder / name).as_posix() for name in files)


def _game_file(folder: Path, game: Game, tuning: Tuning) -> str:
    blank = tomlkit.parse(importing.variant_files(folder, game)["game.toml"]).unwrap()
    rulings: dict[str, Setting] = dict(pair for pair in game.rulings if pair not in load_game(game.pack).rulings)
    cells: dict[str, Setting] = {}
    for name, value in (*game.given_sets, *tuning.changes.items()):
        if name in game.spec.rulings:
            rulings[name] = str(value)
        else:
            cells.pop(name, None)  # The last to be set counts, however each is spelled.
            cells[name] = as_setting(value)
    changes = {"set": cells, "rulings": {name: {"default": value} for name, value in rulings.items()}}
    body = {key: value for key, value in (blank | changes).items() if value}
    goals = ("".join(filter(str.isprintable, " ".join(goal.split()))) for goal in tuning.goals)
    return "".join(["# Found by `quintain tune`, for:\n", *(f"#   {goal}\n" for goal in goals), tomlkit.dumps(body)])
