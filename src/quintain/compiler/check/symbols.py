"""What the checker learns of one game's rules as it goes through them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from quintain import limits
from quintain.compiler.check import tree
from quintain.compiler.source import FunctionSource, RuleLibrary, program_too_large, too_deep
from quintain.compiler.types import ValueType
from quintain.compiler.vocabulary import Vocabulary
from quintain.errors import LimitError

HOOKS = ("legal", "one_attack", "between_attacks", "usual_distance", "initiative", "first_side_leads", "turn")
_MOST_FUNCTIONS = 2_000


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
        self.is_loaded = False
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
        if name in self.definitions and (not from_library or name in HOOKS):
            self.used.add(("function", name))
            return self.definitions[name]
        return self.library.functions.get(name) if from_library or not name.startswith("_") else None

    def function_names(self) -> list[str]:
        return [*self.definitions, *(name for name in self.library.functions if not name.startswith("_"))]
