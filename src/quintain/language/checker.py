"""Finds the functions that a game uses, and has each checked once for each list of argument types."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.resources import files

from quintain import limits
from quintain.errors import LimitError, Place, QuintainError, did_you_mean, listed
from quintain.language import tree
from quintain.language.builder import too_large
from quintain.language.expressions import Expressions
from quintain.language.kinds import FIGHTER, NOTHING, Kind, Type
from quintain.language.scope import Scope
from quintain.language.source import Definition, parse_expression, place_of, read_definitions, too_deep
from quintain.language.statements import Statements
from quintain.language.vocabulary import Snippet, Vocabulary

ENTRIES = ("_attack_run", "_fight", "_check_fighter", "_usual_distance", "_after_edit")
HOOKS = ("legal", "one_attack", "between_attacks", "usual_distance", "initiative", "first_side_leads", "turn")
_MOST_FUNCTIONS = 2_000


@cache
def built_in_definitions() -> dict[str, Definition]:
    folder = files("quintain.language") / "prelude"
    sources = [file for file in folder.iterdir() if file.name.endswith(".rules")]
    return read_definitions((Snippet(f.read_text("utf-8"), Place(f.name, 1)) for f in sources), built_in=True)


class Rules:
    """A game's rules, checked: the functions that programs start from, and what the rules were seen to use."""

    def __init__(self, vocabulary: Vocabulary, definitions: Mapping[str, Definition]) -> None:
        self.vocabulary = vocabulary
        self.definitions = definitions
        self.changed: set[str] = {vocabulary.health}
        self.used: set[tuple[str, str]] = set()  # such as ("point", "hit") or ("trait", "BRUTAL")
        self.readable: dict[str, dict[str, Type]] = {}  # what each choice's pins may read
        self._functions: dict[tuple[object, ...], tree.Function] = {}
        self._calls = self._parts = self._own_functions = 0
        self._is_loaded = False
        try:
            self.entries = {name: self.function(built_in_definitions()[name], ()) for name in ENTRIES}
            for name, snippet in (vocabulary.derived | vocabulary.defaults).items():
                self.entries[f"field {name}"] = self.formula(name, snippet)
        except RecursionError:
            raise too_deep(None) from None
        vocabulary.defaults = self._defaults_in_order()
        self._is_loaded = True

    def spend(self, parts: int = 1) -> None:
        """Counts parts of the rules, while they load: traits are checked anew wherever they are written out."""
        self._parts += 0 if self._is_loaded else parts
        if self._parts > limits.PROGRAM_SIZE:
            raise too_large()

    def _defaults_in_order(self) -> dict[str, Snippet]:
        """Each after those that it reads."""
        defaults = self.vocabulary.defaults
        needs = {name: sorted(self.entries[f"field {name}"].reads & defaults.keys()) for name in defaults}
        try:
            return {name: defaults[name] for name in TopologicalSorter(needs).static_order()}
        except CycleError as error:
            name = error.args[1][0]
            raise QuintainError(f'The value of "{name}" depends on itself.', defaults[name].place) from None

    def find(self, name: str, built_in: bool) -> Definition | None:
        """A pack's function hides a built-in one from the pack, but from the engine only if it is a hook."""
        if name in self.definitions and (not built_in or name in HOOKS):
            self.used.add(("function", name))
            return self.definitions[name]
        return built_in_definitions().get(name) if built_in or not name.startswith("_") else None

    def function_names(self) -> list[str]:
        return [*self.definitions, *(name for name in built_in_definitions() if not name.startswith("_"))]

    def function(self, definition: Definition, types: Sequence[Type]) -> tree.Function:
        syntax = definition.syntax
        key = (syntax, *types)
        place = place_of(syntax, definition.origin)
        if known := self._functions.get(key):
            if not known.checked and not known.depth:
                raise QuintainError(
                    f'"{syntax.name}" can end up calling itself. Put @depth(2) on the line above it to say how many '
                    "calls of it may be under way at once.",
                    place,
                )
            return known
        self._own_functions += not definition.built_in
        if self._own_functions > _MOST_FUNCTIONS:
            raise LimitError(f"These rules pass the limit of {_MOST_FUNCTIONS:,} functions.", place)
        self._calls += 1
        if self._calls > limits.NESTING:
            raise too_deep(place)
        names = tuple(parameter.arg for parameter in syntax.args.args)
        function = self._functions[key] = tree.Function(syntax.name, names, definition.depth)
        scope = Scope(function, definition.origin, definition.built_in)
        for name, type in zip(names, types, strict=True):
            scope.set(syntax, name, type)
        Statements(self, scope).whole_function(syntax)
        self._calls -= 1
        return function

    def formula(self, name: str, snippet: Snippet) -> tree.Function:
        """A field's formula, as a function of the fighter. It names the fighter's other fields bare, or as `me.x`."""
        if known := self._functions.get((name,)):
            if not known.checked:
                raise QuintainError(f'The value of "{name}" depends on itself.', snippet.place)
            return known
        function = self._functions[name,] = tree.Function(name, ("me",))
        scope = Scope(function, snippet.place)
        syntax = parse_expression(snippet)
        scope.set(syntax, "me", FIGHTER)
        value = Expressions(self, scope, bare_fields=True).value(syntax)
        if value.type.kind not in (Kind.NUMBER, Kind.YES_NO, Kind.WORD, Kind.DICE):
            raise QuintainError(f'"{name}" must be a number, a yes or no, a word or dice.', snippet.place)
        function.body, function.result, function.checked = [tree.Return(value)], value.type, True
        function.formula = value if tree.is_pure(value) else None
        return function

    def pin_condition(self, choice: str, snippet: Snippet) -> tree.Value:
        """The test after a pin's `if`, over what the choice declares."""
        readable = self.readable.get(choice, {})
        syntax = parse_expression(snippet)
        scope = Scope(tree.Function("pin", (), result=NOTHING), snippet.place)
        scope.fixed = {name: tree.Local(type, name) for name, type in readable.items()}
        # People write `type == slashing` as often as they quote the word.
        words = {word for type in readable.values() for word in type.options}
        expressions = Expressions(self, scope)
        spellings = {word.lower(): word for word in sorted(words)}
        scope.fixed = {typed: expressions.word(word) for typed, word in spellings.items()} | scope.fixed
        for node in ast.walk(syntax):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = spellings.get(node.value, node.value)
            if isinstance(node, ast.Name) and node.id not in {*scope.fixed, "min", "max", "abs", "yes", "no"}:
                may = f"may read only {listed(readable)}" if readable else "has nothing to read"
                raise QuintainError(f'A pin on {choice} {may}, not "{node.id}".{did_you_mean(node.id, readable)}')
        test = expressions.test(syntax)
        if not tree.is_pure(test):
            raise QuintainError(f"A pin on {choice} can only compare what it reads.")
        return test
