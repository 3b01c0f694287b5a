"""What the checker knows: of a game's rules as a whole, and at one place in a function."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from quintain import limits
from quintain.compiler.check import tree
from quintain.compiler.source import FunctionSource, RuleLibrary, as_function, place_of, program_too_large, too_deep
from quintain.compiler.types import LibraryPlace, ValueKind, ValueType, common_type
from quintain.compiler.vocabulary import SourceText, Vocabulary
from quintain.errors import FilePlace, LimitError, QuintainError

_MOST_FUNCTIONS = 2_000
_Loop = TypeVar("_Loop", tree.LoopStmt, tree.WhileStmt)


class Symbols:
    """The functions that can be called and, once they are checked, what the rules were seen to use and change."""

    def __init__(self, vocabulary: Vocabulary, library: RuleLibrary, definitions: Mapping[str, FunctionSource]) -> None:
        self.vocabulary = vocabulary
        self.library = library
        self.definitions = definitions  # the pack's own
        self.functions: dict[tuple[object, ...], tree.CheckedFunction] = {}
        self.changed: set[str] = {vocabulary.health}
        self.used: set[tuple[str, str]] = set()  # such as ("point", "hit") or ("trait", "BRUTAL")
        self.readings: dict[str, dict[str, ValueType]] = {}  # what each choice's pins may read
        self.point_types: dict[str, dict[str, ValueType]] = {}  # of what traits can read at each point
        self.is_loaded = False
        self._embedded: dict[tuple[str, SourceText], FunctionSource] = {}
        self._depth = self._parts = self._own_functions = 0

    def spend(self, parts: int = 1) -> None:
        """Counts parts of the rules while they load, since a trait is checked anew wherever it is inlined."""
        if not self.is_loaded:
            self._parts += parts
            if self._parts > limits.PROGRAM_SIZE:
                raise program_too_large()

    @contextmanager
    def checking(self, definition: FunctionSource) -> Iterator[None]:
        """Holds the number of functions, and how deeply they call each other, to the limits."""
        if not definition.in_library:
            self._own_functions += 1
        if self._own_functions > _MOST_FUNCTIONS:
            raise LimitError(f"These rules pass the limit of {_MOST_FUNCTIONS:,} functions.", definition.place)
        self._depth += 1
        if self._depth > limits.NESTING:
            raise too_deep(definition.place)
        yield
        self._depth -= 1

    def find(self, name: str, from_library: bool) -> FunctionSource | None:
        """A function by its name. The library sees a pack's own only where it is a hook."""
        if name in self.definitions and (not from_library or self.replaces(name)):
            self.used.add(("function", name))
            return self.definitions[name]
        if not from_library and name in self.library.functions:
            self.used.add(("library function", name))
        return self.library.functions.get(name) if from_library or not name.startswith("_") else None

    def replaces(self, hook: str) -> bool:
        """Whether the pack has its own version of a hook. In an earlier format, that name meant nothing special."""
        own, usual = self.definitions.get(hook), self.library.functions.get(hook)
        return bool(own and usual and 0 < usual.format <= own.format)

    @property
    def has_own_falls(self) -> bool:
        """Whether a fighter can be fallen with health left, or standing with none."""
        calls = ("library function", "fall") in self.used
        return calls or self.replaces("at_zero") or self.replaces("on_heal")

    def embedded(self, name: str, parameters: Iterable[str], source: SourceText, gives_value: bool) -> FunctionSource:
        """Rule text from outside the rule files, as a function that is the same one each time."""
        if (name, source) not in self._embedded:
            self._embedded[name, source] = as_function(name, parameters, source, gives_value)
        return self._embedded[name, source]

    def function_names(self) -> list[str]:
        return [*self.definitions, *(name for name in self.library.functions if not name.startswith("_"))]


@dataclass
class Scope:
    """Variables and their types. A trait's scope borrows some of the function's, and keeps its own under a prefix."""

    function: tree.CheckedFunction
    origin: FilePlace
    types: dict[str, ValueType] = field(default_factory=dict)
    certain: set[str] = field(default_factory=set)  # set on every path to here
    fixed: dict[str, tree.Expr] = field(default_factory=dict)  # names that can be read but not set
    borrowed: dict[str, str] = field(default_factory=dict)  # each with its name in the function
    points: tuple[str, ...] = ()  # those whose traits are running
    prefix: str = ""
    hint: str = ""  # said of a name that is not known here
    in_helper: bool = False
    loops: int = 0
    breaks: list[set[str]] = field(default_factory=list)  # what is certain at each `break` of the innermost loop

    @property
    def in_library(self) -> bool:
        return isinstance(self.origin, LibraryPlace)

    def place(self, node: ast.AST) -> FilePlace:
        return place_of(node, self.origin)

    def error(self, node: ast.AST, message: str) -> QuintainError:
        return QuintainError(message, self.place(node))

    def variable(self, name: str) -> str:
        return self.borrowed.get(name, self.prefix + name)

    def known(self, name: str) -> tree.Expr | None:
        if name in self.certain:
            return tree.LocalExpr(self.types[name], self.variable(name))
        return self.fixed.get(name)

    def set(self, node: ast.AST, name: str, type: ValueType) -> str:
        """Records that a variable is given a value, and returns its name in the function."""
        if name in self.fixed:
            raise self.error(node, f'"{name}" cannot be changed here.{self.hint}')
        if type.kind is ValueKind.TUPLE:
            raise self.error(node, f"This gives {len(type.parts)} values. Give each a name, as in: a, b = ...")
        merged = common_type(self.types.get(name, type), type)
        if merged is None:
            raise self.error(node, f'"{name}" holds {self.types[name]}, so it cannot be given {type}.')
        self.types[name] = merged
        self.certain.add(name)
        variable = self.variable(name)
        self.function.assignments[variable] = self.function.assignments.get(variable, 0) + 1
        return variable

    def new_variable(self) -> str:
        name = f"#{len(self.function.assignments)}"
        self.function.assignments[name] = 1
        return name

    def loop(self, make: Callable[[], _Loop]) -> _Loop:
        """Checks a loop, noting what it changes. What it alone sets is certain after it only if it must `break`."""
        before, certain, outer_breaks = dict(self.function.assignments), set(self.certain), self.breaks
        self.loops += 1
        while True:
            types, self.breaks = {name: self.types[name] for name in certain}, []
            loop = make()
            self.certain = set(certain)
            if types.items() <= self.types.items():
                break
            # A variable can hold more on a later turn than it did on the first, so the body is checked for that.
            self.function.assignments = dict(before)
        if isinstance(loop, tree.WhileStmt) and loop.test == tree.YES:
            loop.is_endless = not self.breaks
            self.certain = set.intersection(*self.breaks or [certain])
        self.loops, self.breaks = self.loops - 1, outer_breaks
        loop.changes = [name for name, count in self.function.assignments.items() if count != before.get(name)]
        return loop

    @contextmanager
    def names_of(self, other: Scope) -> Iterator[None]:
        """For a while, names mean what they do in another scope. What is done to them meanwhile is forgotten."""
        own = self.types, self.fixed, self.borrowed, self.certain
        self.types, self.fixed = dict(other.types), dict(other.fixed)
        self.borrowed, self.certain = dict(other.borrowed), set(other.certain)
        yield
        self.types, self.fixed, self.borrowed, self.certain = own

    @contextmanager
    def own_name(self, name: str) -> Iterator[None]:
        """Lends a name to a comprehension, whatever it means outside."""
        with self.names_of(self):
            self.types.pop(name, None)
            self.fixed.pop(name, None)
            self.certain.discard(name)
            self.borrowed[name] = f"{self.new_variable()} {name}"
            yield

    def hold(self, value: tree.Expr) -> tuple[tree.Statement, tree.LocalExpr]:
        """A statement that keeps a value in a new variable, and that variable."""
        held = tree.LocalExpr(value.type, self.new_variable())
        return tree.AssignStmt(held.name, value), held

    def change(self, variable: tree.LocalExpr, value: tree.Expr) -> tree.Statement:
        """A statement that gives such a variable another value."""
        self.function.assignments[variable.name] += 1
        return tree.AssignStmt(variable.name, value)

    def once(self, value: tree.Expr, *between: tree.Expr) -> tuple[tree.Expr, tree.Expr]:
        """A value for its first use and for its later ones: its dice are rolled once, and `between` cannot alter it."""
        if all(map(tree.is_pure, (value, *between))):
            return value, value
        name = self.new_variable()
        return tree.BindExpr(value.type, name, value), tree.LocalExpr(value.type, name)
