"""The rules that games share, in the same language as packs: one `.rules` module for each idea.

A `.toml` file beside a module holds the fields and choices that it adds to a game.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

from quintain.compiler.source import RuleLibrary, read_library
from quintain.compiler.types import LibraryPlace
from quintain.compiler.vocabulary import SourceText

OptionalModule = Literal["ammo", "skirmish", "sidearm"]
OPTIONAL_MODULES: tuple[OptionalModule, ...] = get_args(OptionalModule)


@cache
def _module(name: str) -> RuleLibrary:
    file = files(__name__) / f"{name}.rules"
    return read_library([SourceText(file.read_text("utf-8"), LibraryPlace(file.name, 1))])


@cache
def standard_library(uses: tuple[OptionalModule, ...] = OPTIONAL_MODULES) -> RuleLibrary:
    """The modules that every game has, and those of the optional ones that it uses."""
    library = RuleLibrary({}, {}, {})
    for name in sorted(file.name[:-6] for file in files(__name__).iterdir() if file.name.endswith(".rules")):
        if name in OPTIONAL_MODULES and name not in uses:
            library.left_out.update(dict.fromkeys(_module(name).functions, name))
        else:
            library.functions.update(_module(name).functions)
            library.state.update(_module(name).state)
    return library


@cache
def declared_by(module: str) -> dict[str, Any]:
    return tomllib.loads((files(__name__) / f"{module}.toml").read_text("utf-8"))


def extra_names() -> list[str]:
    """Every field and choice that a module can add to a game."""
    modules = ("line", "targets", *OPTIONAL_MODULES)
    return [name for module in modules for entries in declared_by(module).values() for name in entries]
