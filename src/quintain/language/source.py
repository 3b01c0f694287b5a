"""Rule text to a syntax tree. The text is only ever parsed."""

import ast
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from quintain import limits
from quintain.errors import LimitError, Place, QuintainError
from quintain.language.vocabulary import Snippet


class Definition(NamedTuple):
    """A function as it is written. `depth` is how many calls of it may be under way at once."""

    syntax: ast.FunctionDef
    origin: Place
    depth: int
    built_in: bool


def place_of(node: ast.AST, origin: Place) -> Place:
    return Place(origin.file, origin.line and origin.line + getattr(node, "lineno", 1) - 1)


def parse_statements(snippet: Snippet) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(snippet.text)
    except SyntaxError as error:
        line = snippet.place.line and snippet.place.line + (error.lineno or 1) - 1
        shown = f' in "{error.text.strip()[:80]}"' if error.text and error.text.strip() else ""
        raise QuintainError(f"This cannot be read{shown}: {error.msg}.", Place(snippet.place.file, line)) from None
    except ValueError as error:
        raise QuintainError(f"This cannot be read: {error}.", snippet.place) from None
    except (RecursionError, MemoryError):
        raise too_deep(snippet.place) from None
    _refuse_deep_nesting(module, snippet.place)
    return module.body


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
    for file in files:
        for node in parse_statements(file):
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


def too_deep(place: Place | None) -> LimitError:
    return LimitError(f"This is nested past the limit of {limits.NESTING} levels. Split it into steps.", place)


def _stated_depth(node: ast.FunctionDef, place: Place) -> int:
    match node.decorator_list:
        case []:
            return 0
        case [ast.Call(ast.Name("depth"), [ast.Constant(int(depth))], [])] if 1 <= depth <= 10:
            return depth
    raise QuintainError("The only mark that a function can have is @depth(N), with N from 1 to 10.", place)


def _refuse_deep_nesting(module: ast.Module, origin: Place) -> None:
    waiting: list[tuple[ast.AST, int]] = [(module, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > limits.NESTING and hasattr(node, "lineno"):
            raise too_deep(place_of(node, origin))
        waiting.extend((child, depth + 1) for child in ast.iter_child_nodes(node))
