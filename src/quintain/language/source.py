"""Rule text to a syntax tree. The text is only ever parsed."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

from quintain import limits
from quintain.errors import LimitError, Place, QuintainError
from quintain.language.vocabulary import Snippet

LONGEST = 1_000_000  # characters, in all the rule files of a pack
_PARSING = Lock()


class Definition(NamedTuple):
    """A function as it is written. `depth` is how many calls of it may be under way at once."""

    syntax: ast.FunctionDef
    origin: Place
    depth: int
    built_in: bool


def place_of(node: ast.AST, origin: Place) -> Place:
    return Place(origin.file, origin.line and origin.line + getattr(node, "lineno", 1) - 1)


@contextmanager
def parsing() -> Iterator[None]:
    """Hides the parser's warnings. Neither that nor, on Python 3.11, the parser is safe on two threads at once."""
    with _PARSING, warnings.catch_warnings(action="ignore"):
        yield


def parse_statements(snippet: Snippet, built_in: bool = False) -> list[ast.stmt]:
    _refuse_length(len(snippet.text), snippet.place)
    try:
        with parsing():
            module = ast.parse(snippet.text)
    except SyntaxError as error:
        line = snippet.place.line and snippet.place.line + (error.lineno or 1) - 1
        shown = f' in "{error.text.strip()[:80]}"' if error.text and error.text.strip() else ""
        raise QuintainError(
            f"This cannot be read{shown}: {_in_plain_words(error.msg)}.", Place(snippet.place.file, line)
        ) from None
    except ValueError as error:
        raise QuintainError(f"This cannot be read: {error}.", snippet.place) from None
    except (RecursionError, MemoryError):
        raise too_deep(snippet.place) from None
    if not built_in:
        _hold_to_limits(module, snippet.place)
    return module.body


def _in_plain_words(complaint: str) -> str:
    return "write == to compare two values" if "'=='" in complaint else complaint.rstrip("?.")


def parse_expression(snippet: Snippet) -> ast.expr:
    match parse_statements(Snippet(snippet.text.strip(), snippet.place)):
        case [ast.Expr(value)]:
            return value
        case [ast.Assign()]:
            raise QuintainError(f'"{snippet.text}" sets a value. To compare two, write == for =.', snippet.place)
    raise QuintainError(f'"{snippet.text}" must be one test or one value, such as "damage < 3".', snippet.place)


def read_definitions(files: Iterable[Snippet], built_in: bool = False) -> dict[str, Definition]:
    """The functions of one pack's rule files, by name."""
    found: dict[str, Definition] = {}
    length = 0
    for file in files:
        length += len(file.text)
        _refuse_length(length, file.place)
        for node in parse_statements(file, built_in):
            place = place_of(node, file.place)
            if is_remark(node):
                continue
            if not isinstance(node, ast.FunctionDef):
                raise QuintainError('A rules file holds only functions, each starting with "def".', place)
            if earlier := found.get(node.name):
                where = place_of(earlier.syntax, earlier.origin)
                raise QuintainError(f'"{node.name}" is already defined at {where}. Rename one of them.', place)
            if node.name.startswith("_") and not built_in:
                raise QuintainError('Names that start with "_" are kept for the engine.', place)
            plain = node.args
            if plain.vararg or plain.kwarg or plain.kwonlyargs or plain.posonlyargs:
                raise QuintainError("A function takes only plain names, such as (me, foe).", place)
            found[node.name] = Definition(node, file.place, _stated_depth(node, place), built_in)
    return found


def is_remark(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def next_elif(node: ast.AST) -> ast.If | None:
    """Python's tree nests each `elif` in the one before, which is not how a reader sees it."""
    match node:
        case ast.If(orelse=[ast.If() as following]):
            return following
    return None


def too_deep(place: Place | None) -> LimitError:
    return LimitError(f"This is nested or chained past the limit of {limits.NESTING} levels. Split it up.", place)


def _stated_depth(node: ast.FunctionDef, place: Place) -> int:
    match node.decorator_list:
        case []:
            return 0
        case [ast.Call(ast.Name("depth"), [ast.Constant(int(depth))], [])] if 1 <= depth <= 10:
            return depth
    raise QuintainError("The only mark that a function can have is @depth(N), with N from 1 to 10.", place)


def _refuse_length(length: int, place: Place) -> None:
    if length > LONGEST:
        raise LimitError(f"These rules pass the limit of {LONGEST:,} characters.", Place(place.file))


def _hold_to_limits(module: ast.Module, origin: Place) -> None:
    waiting: list[tuple[ast.AST, int]] = [(module, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > limits.NESTING and hasattr(node, "lineno"):
            raise too_deep(place_of(node, origin))
        match node:
            case ast.Constant(int(number)) if number > limits.VALUE:
                raise LimitError(f"This number is past the limit of {limits.VALUE:,}.", place_of(node, origin))
            case ast.Constant(str(text)) if any("\ud800" <= letter <= "\udfff" for letter in text):
                raise QuintainError("This text has a \\u code that is not a character.", place_of(node, origin))
        following = next_elif(node)
        waiting.extend((child, depth + (child is not following)) for child in ast.iter_child_nodes(node))
