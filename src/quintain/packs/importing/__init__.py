"""Starts a pack: a game from a designer's own sheet and a template, or a variant of another game."""

from quintain.packs.importing.folders import refuse_bundled_name, write_folder
from quintain.packs.importing.headings import FIELDS
from quintain.packs.importing.matching import ColumnError
from quintain.packs.importing.reading import read_sheet
from quintain.packs.importing.records import Match, NewPack, Remark, Sheet, SheetTrait
from quintain.packs.importing.templates import FLAVOR, TEMPLATES, known_template, recipe_texts
from quintain.packs.importing.variant import variant_files
from quintain.packs.importing.writing import NOTES_FILE, game_files, settled_traits

__all__ = [
    "FIELDS",
    "FLAVOR",
    "NOTES_FILE",
    "TEMPLATES",
    "ColumnError",
    "Match",
    "NewPack",
    "Remark",
    "Sheet",
    "SheetTrait",
    "game_files",
    "known_template",
    "read_sheet",
    "recipe_texts",
    "refuse_bundled_name",
    "settled_traits",
    "variant_files",
    "write_folder",
]
