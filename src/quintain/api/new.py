"""`new`: a pack to start from."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from quintain.errors import QuintainError, listed
from quintain.importer.reading import read_sheet
from quintain.importer.records import ImportedSheet, NewPack
from quintain.importer.stat_blocks.variant import new_bestiary
from quintain.importer.templates import ALL_TEMPLATES, TEMPLATES, known_template
from quintain.importer.writing import game_files, settled_traits
from quintain.packs.editing.new_packs import refuse_bundled_name, variant_files, write_folder
from quintain.packs.files import Pack, PackLayer, read_file
from quintain.packs.game import Settings, load_game, setting_pairs
from quintain.runtime.fighters import make_fighter


def new(
    folder: str | PathLike[str],
    *,
    from_: str | PathLike[str] | None = None,
    sheet: str | PathLike[str] | None = None,
    template: str | None = None,
    column: Settings = (),
    trait: Settings = (),
) -> NewPack:
    """Starts a variant `from_` a game, or a game from a `template` and the weapons or creatures in a `sheet`.

    `column` gives fields their headings, as in "damage=Dmg". `trait` gives traits a recipe, or calls them "flavor".
    """
    path, columns, traits = Path(folder), dict(setting_pairs(column, "--column")), dict(setting_pairs(trait, "--trait"))
    refuse_bundled_name(path)
    if from_ is not None:
        if template is not None or columns or traits:
            raise QuintainError("--from starts a variant, so it goes without --template, --column and --trait.")
        base = load_game(from_)
        if sheet is not None:
            return new_bestiary(path, base, Path(sheet), make_fighter)
        files = variant_files(path, base)
        write_folder(path, files)
        return NewPack(path.as_posix(), tuple(files), base=base.name)
    if template is None:
        choice = f"--template {listed(TEMPLATES if sheet else ALL_TEMPLATES, 'or')}"
        raise QuintainError(f"Say which rules to start from: {choice}{'' if sheet else '; or else --from GAME'}.")
    if sheet is None and (columns or traits):
        raise QuintainError("--column and --trait say how to read a sheet. Add --sheet FILE.")
    read = None if sheet is None else read_sheet(read_file(Path(sheet)), str(sheet), template, columns)
    return new_game(path, template, read, traits)


def new_game(folder: Path, template: str, sheet: ImportedSheet | None, traits: Mapping[str, str]) -> NewPack:
    """Writes the pack for a sheet that has been read. A pack that would not load is not written."""
    settled = settled_traits(sheet, traits)
    files = game_files(folder.resolve().name, template, sheet, settled)
    load_game(Pack((PackLayer(folder.as_posix(), tuple(sorted(files.items()))),)))
    write_folder(folder, files)
    return NewPack(folder.as_posix(), tuple(sorted(files)), known_template(template), sheet, settled)
