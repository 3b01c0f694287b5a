"""The rules that every game shares, in the same language as packs: one `.rules` module for each idea."""

from functools import cache
from importlib.resources import files

from quintain.compiler.source import RuleLibrary, read_library
from quintain.compiler.types import LibraryPlace
from quintain.compiler.vocabulary import SourceText


@cache
def standard_library() -> RuleLibrary:
    modules = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".rules")), key=str)
    return read_library(SourceText(file.read_text("utf-8"), LibraryPlace(file.name, 1)) for file in modules)
