"""The rules that games share, in the same language as packs: one `.rules` module for each idea.

A `.toml` file beside a module holds the fields and choices that it adds to a game.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from quintain.compiler.library_source import read_library
from quintain.compiler.source import RuleLibrary
from quintain.compiler.types import LibraryPlace
from quintain.compiler.vocabulary import SourceText

OptionalModule = Literal["ammo", "skirmish", "sidearm"]
OPTIONAL_MODULES: tuple[OptionalModule, ...] = get_args(OptionalModule)
_FOLDER = Path(__file__).parent


@cache
def standard_library(uses: tuple[OptionalModule, ...] = OPTIONAL_MODULES) -> RuleLibrary:
    """The modules that every game has, and those of the optional ones that it uses."""
    paths = sorted(_FOLDER.glob("*.rules"), key=lambda path: path.stem)
    modules = {path.stem: SourceText(path.read_text("utf-8"), LibraryPlace(path.name, 1)) for path in paths}
    left_out: dict[str, SourceText] = {name: modules.pop(name) for name in OPTIONAL_MODULES if name not in uses}
    return read_library(list(modules.values()), left_out)


@cache
def declared_by(module: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{module}.toml").read_text("utf-8"))


def extra_names() -> list[str]:
    """Every field and choice that a module can add to a game."""
    modules = ("line", "targets", *OPTIONAL_MODULES)
    return [name for module in modules for entries in declared_by(module).values() for name in entries]
