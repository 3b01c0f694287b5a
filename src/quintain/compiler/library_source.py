"""The library's text, cut into functions. Each is parsed when it is first called, as a game needs only some."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping

from quintain.compiler.source import FunctionSource, RuleLibrary, parse_statements
from quintain.compiler.vocabulary import SourceText

# A function goes on for as long as its lines are empty or indented, or close its parameters.
_FUNCTION = re.compile(r"^(?:@.*\n)?def (\w+).*\n(?:[ )].*\n|\n)*", re.MULTILINE)
_STATE = re.compile(r"^(\w+): (per_\w+)", re.MULTILINE)


class LibraryFunctions(Mapping[str, FunctionSource]):
    def __init__(self, files: Iterable[SourceText]) -> None:
        self._found = {found[1]: (found, file) for file in files for found in _FUNCTION.finditer(file.text)}
        self._parsed: dict[str, FunctionSource] = {}

    def __getitem__(self, name: str) -> FunctionSource:
        if name not in self._parsed:
            found, file = self._found[name]
            place = file.place._replace(line=file.place.line + file.text.count("\n", 0, found.start()))
            self._parsed.setdefault(name, _function(SourceText(found[0], place)))
        return self._parsed[name]

    def __contains__(self, name: object) -> bool:
        return name in self._found

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


def read_library(files: list[SourceText], left_out: Mapping[str, SourceText]) -> RuleLibrary:
    """The library's functions, and its state, which a module declares with lines such as `_fallen: per_fighter`."""
    return RuleLibrary(
        LibraryFunctions(files),
        {name: scope for file in files for name, scope in _STATE.findall(file.text)},
        {name: module for module, file in left_out.items() for name in LibraryFunctions([file])},
    )


def _function(source: SourceText) -> FunctionSource:
    (node,) = parse_statements(source)
    assert isinstance(node, ast.FunctionDef)
    match node.decorator_list:
        case [ast.Call(ast.Name("hook"), [ast.Constant(int(format))])]:
            return FunctionSource(node, source.place, format=format)
        case [ast.Name("helper")]:
            return FunctionSource(node, source.place, is_helper=True)
    return FunctionSource(node, source.place)
