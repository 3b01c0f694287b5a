"""Rule text to a syntax tree. The text is only ever parsed."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from keyword import kwlist
from threading import Lock
from typing import NamedTuple
from unicodedata import normalize

from quintain import limits
from quintain.compiler.types import FIGHTER, NUMBER, SIDE, YES_NO, LibraryPlace, ValueType, word_type
from quintain.compiler.vocabulary import SourceText
from quintain.errors import FilePlace, LimitError, QuintainError

LONGEST = 1_000_000  # characters, in all the rule files of a pack
_PARSING = Lock()
A_WAY = word_type()  # stands for the ways to fall that a game has
_STATED_TYPES = {"fighter": FIGHTER, "number": NUMBER, "yes_no": YES_NO, "side": SIDE, "way": A_WAY}
_KEYWORD_AFTER_DOT = re.compile(rf"\.(?<=[\w\])]\.)(?=(?:{'|'.join(kwlist)})\b)([a-z])")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TO_FULL_WIDTH = 0xFEE0


class FunctionSource(NamedTuple):
    """A function as it is written. `depth` is how many calls of it may be under way at once.

    `format` is that of a pack's function; of a hook in the library, it is the first in which a pack's own replaces it.
    """

    syntax: ast.FunctionDef
    origin: FilePlace  # of the first line of its text
    depth: int = 0
    format: int = 0
    is_helper: bool = False  # a library function whose calls find a pack's own functions first, as the pack's would
    is_subroutine: bool = False  # written out once, and not at each call

    @property
    def place(self) -> FilePlace:
        return place_of(self.syntax, self.origin)

    @property
    def in_library(self) -> bool:
        return isinstance(self.origin, LibraryPlace)

    @property
    def parameter_types(self) -> dict[str, ValueType]:
        """The types that a library function states, as in `hurt(who: fighter, amount: number)`.

        A pack's can state only `fighter`, which is then never nobody.
        """
        stated = ((one.arg, one.annotation.id) for one in self.syntax.args.args if isinstance(one.annotation, ast.Name))
        return {name: _STATED_TYPES[type] for name, type in stated if self.in_library or type == "fighter"}

    @property
    def result_type(self) -> ValueType | None:
        """The type that a hook must give, if it states one."""
        return _STATED_TYPES[ast.unparse(self.syntax.returns)] if self.syntax.returns else None


class RuleLibrary(NamedTuple):
    """The rules that every game shares, and the state that they keep: each `per_fighter`, `per_side` and so on."""

    functions: Mapping[str, FunctionSource]
    state: dict[str, str]
    left_out: dict[str, str]  # the functions of the modules that a pack does not use, each with its module


def place_of(node: ast.AST, origin: FilePlace) -> FilePlace:
    return origin._replace(line=origin.line and origin.line + getattr(node, "lineno", 1) - 1)


@contextmanager
def parsing() -> Iterator[None]:
    """Hides the parser's warnings. Neither that nor, on Python 3.11, the parser is safe on two threads at once."""
    with _PARSING, warnings.catch_warnings(action="ignore"):
        yield


def parse_statements(source: SourceText) -> list[ast.stmt]:
    _refuse_length(len(source.text), source.place)
    try:
        with parsing():
            module = _parse_with_keywords(source.text)
    except SyntaxError as error:
        line = source.place.line and source.place.line + (error.lineno or 1) - 1
        text = normalize("NFKC", error.text or "").strip()
        shown = f' in "{text[:80]}"' if text else ""
        raise QuintainError(
            f"This cannot be read{shown}: {_in_plain_words(error.msg)}.", FilePlace(source.place.file, line)
        ) from None
    except ValueError as error:
        raise QuintainError(f"This cannot be read: {error}.", source.place) from None
    except (RecursionError, MemoryError):
        raise too_deep(source.place) from None
    if not isinstance(source.place, LibraryPlace):
        _hold_to_limits(module, source.place)
    return module.body


def _in_plain_words(complaint: str) -> str:
    return "write == to compare two values" if "'=='" in complaint else complaint.rstrip("?.")


def _parse_with_keywords(text: str) -> ast.Module:
    """Lets a field be called `class`: the parser takes a keyword with a full-width letter as the plain name."""
    marked = _KEYWORD_AFTER_DOT.sub(lambda found: "." + chr(ord(found[1]) + _TO_FULL_WIDTH), text)
    module = ast.parse(marked)
    for node in ast.walk(module) if marked != text else ():
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = re.sub(r"(?<=\.)[\uff41-\uff5a]", lambda found: normalize("NFKC", found[0]), node.value)
    return module


def as_function(name: str, parameters: Iterable[str], source: SourceText, gives_value: bool) -> FunctionSource:
    """Rule text from a cell or from game.toml, as the body of a function."""
    syntax = ast.parse("def rule(): pass").body[0]
    assert isinstance(syntax, ast.FunctionDef)
    syntax.name, syntax.args.args = name, [ast.arg(parameter) for parameter in parameters]
    syntax.body = [ast.Return(parse_expression(source))] if gives_value else parse_statements(source)
    return FunctionSource(syntax, source.place)


def parse_expression(source: SourceText) -> ast.expr:
    match parse_statements(SourceText(source.text.strip(), source.place)):
        case [ast.Expr(value)]:
            return value
        case [ast.Assign()]:
            raise QuintainError(f'"{source.text}" sets a value. To compare two, write == for =.', source.place)
    raise QuintainError(f'"{source.text}" must be one test or one value, such as "damage < 3".', source.place)


def read_definitions(files: Iterable[SourceText], format: int = 1) -> dict[str, FunctionSource]:
    """The functions of one pack's rule files, by name."""
    found: dict[str, FunctionSource] = {}
    length = 0
    for file in files:
        length += len(file.text)
        _refuse_length(length, file.place)
        for node in parse_statements(file):
            place = place_of(node, file.place)
            if is_docstring(node):
                continue
            if not isinstance(node, ast.FunctionDef):
                raise QuintainError('A rules file holds only functions, each starting with "def".', place)
            if earlier := found.get(node.name):
                raise QuintainError(f'"{node.name}" is already defined at {earlier.place}. Rename one of them.', place)
            if node.name.startswith("_"):
                raise QuintainError('Names that start with "_" are kept for the engine.', place)
            plain = node.args
            if plain.vararg or plain.kwarg or plain.kwonlyargs or plain.posonlyargs:
                raise QuintainError("A function takes only plain names, such as (me, foe).", place)
            found[node.name] = _marked(FunctionSource(node, file.place, format=format))
    return found


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def next_elif(node: ast.AST) -> ast.If | None:
    """Python's tree nests each `elif` in the one before, which is not how a reader sees it."""
    match node:
        case ast.If(orelse=[ast.If() as following]):
            return following
    return None


def too_deep(place: FilePlace | None) -> LimitError:
    return LimitError(f"This is nested or chained past the limit of {limits.NESTING} levels. Split it up.", place)


def _marked(function: FunctionSource) -> FunctionSource:
    match function.syntax.decorator_list:
        case []:
            return function
        case [ast.Call(ast.Name("depth"), [ast.Constant(int(depth))], [])] if 1 <= depth <= 10:
            return function._replace(depth=depth)
        case [ast.Name("subroutine")]:
            return function._replace(is_subroutine=True)
    message = "The only mark that a function can have is @depth(N), with N from 1 to 10, or else @subroutine."
    raise QuintainError(message, function.place)


def _refuse_length(length: int, place: FilePlace) -> None:
    if length > LONGEST:
        raise LimitError(f"These rules pass the limit of {LONGEST:,} characters.", FilePlace(place.file))


def parts_of(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, in a third of the time."""
    if type(node) is ast.Name:
        return []
    parts: list[ast.AST] = []
    for part in vars(node).values():
        if type(part) is list:
            parts += [one for one in part if isinstance(one, ast.AST)]
        elif isinstance(part, ast.AST):
            parts.append(part)
    return parts


def _hold_to_limits(module: ast.Module, origin: FilePlace) -> None:
    waiting: list[tuple[ast.AST, int]] = [(module, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > limits.NESTING and hasattr(node, "lineno"):
            raise too_deep(place_of(node, origin))
        if type(node) is not ast.Constant:
            following = next_elif(node) if type(node) is ast.If else None
            for part in parts_of(node):
                waiting.append((part, depth + (part is not following)))
        elif isinstance(node.value, int) and node.value > limits.VALUE:
            raise LimitError(f"This number is past the limit of {limits.VALUE:,}.", place_of(node, origin))
        elif isinstance(node.value, str) and _SURROGATE.search(node.value):
            raise QuintainError("This text has a \\u code that is not a character.", place_of(node, origin))


def program_too_large() -> LimitError:
    return LimitError(
        f"With every function and trait written out, these rules pass the limit of {limits.PROGRAM_SIZE:,} "
        "instructions. Use a loop where a function is called many times over, or put @subroutine above it."
    )
