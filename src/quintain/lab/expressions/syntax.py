"""Text to a checked tree. Only a small part of Python's syntax passes, and every name must be known."""

import ast
import inspect
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from quintain import limits
from quintain.compiler.source import parsing
from quintain.errors import FilePlace, LimitError, QuintainError, listed, suggest
from quintain.lab.expressions.values import FUNCTIONS, ClaimFunction

LONGEST = 10_000  # characters in one expression
_PLAIN = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, ast.IfExp, ast.Load),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.List, ast.Tuple, ast.Subscript, ast.JoinedStr),
)


@dataclass(frozen=True)
class ClaimExpression:
    """A checked expression, with the place where its text begins and the names that it uses."""

    tree: ast.expr
    text: str
    place: FilePlace
    uses: frozenset[str] = frozenset()

    def place_of(self, node: ast.AST) -> FilePlace:
        line = self.place.line and self.place.line + getattr(node, "lineno", 1) - 1
        return FilePlace(self.place.file, line)


SentenceTemplate = tuple[str | ClaimExpression, ...]  # a sentence, cut at its expressions in {braces}


class Namespace:
    """Everything that expressions may name: values, functions, parts of records, and the user's own definitions."""

    def __init__(
        self, values: Collection[str] = (), functions: Mapping[str, ClaimFunction] = {}, parts: Collection[str] = ()
    ) -> None:
        self.values, self.functions, self.parts = values, {**FUNCTIONS, **functions}, parts
        self.definitions: dict[str, ClaimExpression] = {}
        self.parameters: dict[str, tuple[str, ...]] = {}  # of each definition; a named value has none

    def define(self, entries: Iterable[tuple[str, str, FilePlace]]) -> None:
        """Add definitions, each a heading (`name` or `name(a, b)`), a text and a place. The last of a name counts."""
        texts = {}
        for heading, text, place in entries:
            name, parameters = _heading(heading, place)
            if name in self.functions or name in self.values:
                raise QuintainError(f'"{name}" already has a meaning. Give the definition another name.', place)
            self.parameters[name] = parameters
            texts[name] = text, place
        for name, (text, place) in texts.items():
            self.definitions[name] = self.parse(text, place, self.parameters[name])
        try:
            TopologicalSorter({name: body.uses for name, body in self.definitions.items()}).prepare()
        except CycleError as error:
            names = error.args[1]
            message = f"A definition cannot use itself, but {' uses '.join(reversed(names))}."
            raise QuintainError(message, self.definitions[names[0]].place) from None

    def parse(self, text: str, place: FilePlace, local: Iterable[str] = ()) -> ClaimExpression:
        """Check one expression, in which the `local` names are known as well.

        >>> Namespace().parse("mxa(1, 2)", FilePlace("study.toml", 3))
        Traceback (most recent call last):
        quintain.errors.QuintainError: study.toml:3: There is no function "mxa". Did you mean "max"?
        """
        draft = ClaimExpression(_read(text, place), text, place)
        checker = _ExpressionValidator(self, draft)
        checker.visit(draft.tree, frozenset(local), 0)
        return ClaimExpression(draft.tree, text, place, frozenset(checker.uses))

    def reaches(self, expressions: Iterable[ClaimExpression], name: str) -> bool:
        """Whether any of them uses a function, itself or through definitions."""
        used = list({one for expression in expressions for one in expression.uses})
        for one in used:
            if one in self.definitions:
                used += self.definitions[one].uses.difference(used)
        return name in used

    def parse_loop(self, text: str, place: FilePlace, local: Iterable[str] = ()) -> tuple[ClaimExpression, list[str]]:
        """Check loops that stand alone, as in `a in attacks() if a.hits`. Also gives the names that they bind."""
        loop = self.parse(f"True for {text.removeprefix('for ')}", place, local)
        if not isinstance(loop.tree, ast.GeneratorExp):
            raise QuintainError('Write this as "NAME in LIST".', place)
        return loop, [ast.unparse(clause.target) for clause in loop.tree.generators]

    def parse_template(self, text: str, place: FilePlace, local: Collection[str] = ()) -> SentenceTemplate:
        pieces = re.split(r"\{([^{}]*)\}", text)
        if any(brace in piece for piece in pieces[::2] for brace in "{}"):
            raise QuintainError("A brace has no partner. In a sentence, each {expression} stands in one pair.", place)
        return tuple(self.parse(piece, place, local) if index % 2 else piece for index, piece in enumerate(pieces))


def _heading(heading: str, place: FilePlace) -> tuple[str, tuple[str, ...]]:
    match _read(heading, place):
        case ast.Name(id=name):
            return name, ()
        case ast.Call(func=ast.Name(id=name), args=[_, *_] as names, keywords=[]) if all(
            isinstance(parameter, ast.Name) for parameter in names
        ):
            return name, tuple(map(ast.unparse, names))
    raise QuintainError(f'"{heading}" cannot be defined. Write a name, or a name with parameters: "gain(a)".', place)


def _read(text: str, place: FilePlace) -> ast.expr:
    if len(text) > LONGEST:
        raise LimitError(f"This expression is longer than the limit of {LONGEST:,} characters.", place)
    if not text.strip():
        raise QuintainError("This expression is empty.", place)
    try:
        # The brackets let an expression run over several lines, and let a `for` stand without brackets of its own.
        with parsing():
            return ast.parse(f"({text}\n)", mode="eval").body
    except SyntaxError as error:
        line = min(error.lineno or 1, text.rstrip().count("\n") + 1)
        at = FilePlace(place.file, place.line and place.line + line - 1)
        why = _percent_hint(text) or error.msg
        raise QuintainError(f"Cannot read `{text.splitlines()[line - 1].strip()[:120]}`: {why}.", at) from None
    except (ValueError, RecursionError, MemoryError):
        raise QuintainError("This expression cannot be read: it nests too deeply or is not text.", place) from None


def _percent_hint(text: str) -> str:
    """What to write for a percentage: a number and a % with nothing after it to divide by."""
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "", text)
    found = re.search(r"(?<![\w.])(\d*\.?\d+) ?%(?=\s*(?:$|[^\w\s(]|(?:for|and|or|if|else)\b))", unquoted)
    return f"a share is a plain number, so write {Decimal(found[1]) / 100:f} for {found[1]}%" if found else ""


class _ExpressionValidator:
    def __init__(self, namespace: Namespace, expression: ClaimExpression) -> None:
        self.known = namespace
        self.expression = expression
        self.uses: set[str] = set()

    def error(self, message: str, node: ast.AST) -> QuintainError:
        return QuintainError(message, self.expression.place_of(node))

    def visit(self, node: ast.AST, local: frozenset[str], depth: int) -> None:
        if depth > limits.NESTING:
            raise LimitError(f"This expression nests deeper than the limit of {limits.NESTING}.", self.expression.place)
        children: Iterable[ast.AST] = ()
        match node:
            case ast.Constant():
                self.constant(node)
            case ast.Name():
                self.name(node, local)
            case ast.Attribute():
                self.part(node)
                children = [node.value]
            case ast.Call():
                self.call(node)
                method = [node.func] if isinstance(node.func, ast.Attribute) else []
                children = [*method, *node.args, *(keyword.value for keyword in node.keywords)]
            case ast.GeneratorExp() | ast.ListComp():
                for clause in node.generators:
                    if clause.is_async or not isinstance(clause.target, ast.Name):
                        raise self.error("`for` takes one plain name, as in `for a in attacks()`.", clause.target)
                    depth += 1
                    self.visit(clause.iter, local, depth)
                    local |= {clause.target.id}
                    for test in clause.ifs:
                        self.visit(test, local, depth)
                children = [node.elt]
            case ast.FormattedValue(conversion=-1, format_spec=None):
                children = [node.value]
            case _ if isinstance(node, _PLAIN):
                children = ast.iter_child_nodes(node)
            case _:
                what = ast.unparse(node)[:80] or self.expression.text.strip()[:80]
                raise self.error(f"`{what}` uses a part of Python that a study's expressions do not have.", node)
        for child in children:
            self.visit(child, local, depth + 1)

    def constant(self, node: ast.Constant) -> None:
        if not isinstance(node.value, int | float | str):
            raise self.error(f"`{ast.unparse(node)}` is not a number, text, True or False.", node)
        if not isinstance(node.value, str) and abs(node.value) > limits.VALUE:
            raise LimitError(f"A number is beyond the limit of {limits.VALUE:,}.", self.expression.place_of(node))
        if isinstance(node.value, float):
            # The shortest text that gives this float is the decimal that was typed, up to 15 digits.
            node.value = Fraction(Decimal(repr(node.value)))  # type: ignore[assignment]

    def name(self, node: ast.Name, local: frozenset[str]) -> None:
        if node.id in local or node.id in self.known.values:
            return
        if node.id in self.known.functions or self.known.parameters.get(node.id):
            raise self.error(f'"{node.id}" is a function: call it, as in {node.id}(...).', node)
        if node.id not in self.known.parameters:
            names = [*sorted(local), *self.known.values, *self.known.parameters]
            raise self.error(f'"{node.id}" is not defined.{suggest(node.id, names)}', node)
        self.uses.add(node.id)

    def part(self, node: ast.Attribute) -> None:
        if node.attr in self.known.parts:
            return
        readable = [name for name, parameters in self.known.parameters.items() if len(parameters) == 1]
        if node.attr not in readable:
            hint = suggest(node.attr, [*sorted(self.known.parts), *readable])
            raise self.error(f'Nothing in this game has a part called "{node.attr}".{hint}', node)
        self.uses.add(node.attr)

    def call(self, node: ast.Call) -> None:
        if any(keyword.arg is None for keyword in node.keywords) or not isinstance(node.func, ast.Name | ast.Attribute):
            raise self.error(f"`{ast.unparse(node)[:80]}` is not a plain call of a function.", node)
        if isinstance(node.func, ast.Attribute):
            return
        name = node.func.id
        if parameters := self.known.parameters.get(name):
            if node.keywords or len(node.args) != len(parameters):
                raise self.error(f"{name}() takes {listed(parameters)}, in that order.", node)
            self.uses.add(name)
        elif name in self.known.functions:
            keywords = [keyword.arg or "" for keyword in node.keywords]
            if fault := call_fault(name, self.known.functions[name], len(node.args), keywords):
                raise self.error(fault, node)
            self.uses.add(name)
        else:
            names = [*self.known.functions, *(own for own, takes in self.known.parameters.items() if takes)]
            raise self.error(f'There is no function "{name}".{suggest(name, names)}', node)


def call_fault(name: str, function: ClaimFunction, count: int, keywords: Collection[str]) -> str:
    """Why a function cannot take so many arguments and these keywords, or nothing if it can."""
    signature = inspect.signature(function)
    try:
        signature.bind(*range(count), **dict.fromkeys(keywords))
    except TypeError as error:
        return f"{name}() was called wrongly: {error}. It takes {listed(signature.parameters) or 'nothing'}."
    return ""
