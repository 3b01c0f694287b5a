"""A game's rules, checked from the library's entry points down."""

import ast
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from threading import Lock

from quintain.compiler.check import tree
from quintain.compiler.check.scope import Scope, Symbols
from quintain.compiler.check.statements import StatementChecker
from quintain.compiler.source import FunctionSource, RuleLibrary, parse_expression, too_deep
from quintain.compiler.types import NOTHING
from quintain.compiler.vocabulary import SourceText, Vocabulary
from quintain.errors import FilePlace, QuintainError, did_you_mean, listed

# With the day, these reach all of a pack's rules, so checking them finds every fault in it.
_PACK_ENTRIES = ("_attack_run", "_fight", "_check_fighter", "_usual_distance")
_DAY_HOOKS = ("fight_end", "short_rest", "long_rest")


class CheckedRules(Symbols):
    """The checked functions that programs start from: the library's by name, and formulas as `field NAME`."""

    def __init__(self, vocabulary: Vocabulary, library: RuleLibrary, definitions: Mapping[str, FunctionSource]) -> None:
        super().__init__(vocabulary, library, definitions)
        self._checker = StatementChecker(self, Scope(tree.CheckedFunction("", ()), FilePlace("")))
        self._entries: dict[str, tree.CheckedFunction] = {}
        self._lock = Lock()
        try:
            for name in (*_PACK_ENTRIES, *(["_day"] if any(map(self.replaces, _DAY_HOOKS)) else [])):
                self.entry(name)
            if self.replaces("on_set"):
                self.entry("_after_set")
            for name, source in (vocabulary.derived | vocabulary.defaults).items():
                self._entries[f"field {name}"] = self._checker.formula(name, source)
        except RecursionError:
            raise too_deep(None) from None
        vocabulary.defaults = self._defaults_in_order()
        self.is_loaded = True

    def entry(self, name: str) -> tree.CheckedFunction:
        """A function to start a program from. Those that only the table needs are checked when first asked for."""
        with self._lock:
            if name not in self._entries:
                definition = self.library.functions[name]
                self._entries[name] = self._checker.function(definition, [*definition.parameter_types.values()])
            return self._entries[name]

    def _defaults_in_order(self) -> dict[str, SourceText]:
        """The formulas of default values, each after those that it reads."""
        defaults = self.vocabulary.defaults
        needs = {name: sorted(self._entries[f"field {name}"].reads & defaults.keys()) for name in defaults}
        try:
            return {name: defaults[name] for name in TopologicalSorter(needs).static_order()}
        except CycleError as error:
            name = error.args[1][0]
            raise QuintainError(f'The value of "{name}" depends on itself.', defaults[name].place) from None

    def pin_condition(self, choice: str, source: SourceText) -> tree.Expr:
        """The test after a pin's `if`, over what the choice declares."""
        readings = self.readings.get(choice, {})
        syntax = parse_expression(source)
        scope = Scope(tree.CheckedFunction("pin", (), result=NOTHING), source.place)
        scope.fixed = {name: tree.LocalExpr(type, name) for name, type in readings.items()}
        # People write `type == slashing` as often as they quote the word.
        words = {word for type in readings.values() for word in type.options}
        checker = StatementChecker(self, scope)
        spellings = {word.lower(): word for word in sorted(words)}
        scope.fixed = {typed: checker.word(word) for typed, word in spellings.items()} | scope.fixed
        for node in ast.walk(syntax):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = spellings.get(node.value, node.value)
            if isinstance(node, ast.Name) and node.id not in {*scope.fixed, "min", "max", "abs", "yes", "no"}:
                may = f"may read only {listed(readings)}" if readings else "has nothing to read"
                raise QuintainError(f'A pin on {choice} {may}, not "{node.id}".{did_you_mean(node.id, readings)}')
        test = checker.test(syntax)
        if not tree.is_pure(test):
            raise QuintainError(f"A pin on {choice} can only compare what it reads.")
        return test
