"""A game apart from the rows of its tables: its declarations and its checked rules."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from quintain.errors import QuintainError, suggest
from quintain.language.checker import Rules
from quintain.language.kinds import either
from quintain.language.source import Definition, read_definitions
from quintain.language.vocabulary import Snippet, Vocabulary
from quintain.packs.declarations import Declarations, read_declarations
from quintain.packs.files import Layer
from quintain.packs.keys import column_key, trait_key
from quintain.packs.naming import check_names
from quintain.packs.schema import GameSpec
from quintain.packs.translation import vocabulary_of


@dataclass(frozen=True, eq=False)
class Rulebook:
    declarations: Declarations
    rules: Rules
    rule_files: tuple[Snippet, ...]
    trait_names: dict[str, str]  # by key

    @property
    def spec(self) -> GameSpec:
        return self.declarations.spec

    def trait_or_column(self, table: str, heading: str, columns: Collection[str]) -> tuple[str, bool]:
        """What a heading names, and whether that is a trait. A column goes first, unless the trait is spelled so."""
        if column_key(heading) in columns and heading not in self.spec.traits:
            return column_key(heading), False
        if trait_key(heading) not in self.trait_names:
            near = suggest(heading, [*columns, *self.spec.traits])
            raise QuintainError(f'The {table} have no column or trait "{heading}".{near}')
        return self.trait_names[trait_key(heading)], True

    @property
    def vocabulary(self) -> Vocabulary:
        return self.rules.vocabulary


def read_rulebook(layers: tuple[Layer, ...]) -> Rulebook:
    """Games that differ only in their tables share one rulebook, and so the programs made from it."""

    def is_rules(name: str) -> bool:
        return name.casefold().endswith(".rules") or name.casefold() == "game.toml"

    return _read(tuple(Layer(layer.folder, tuple(f for f in layer.files if is_rules(f[0]))) for layer in layers))


@lru_cache(maxsize=16)
def _read(layers: tuple[Layer, ...]) -> Rulebook:
    declarations = read_declarations(layers)
    check_names(declarations)
    definitions: dict[str, Definition] = {}
    rule_files: list[Snippet] = []
    for layer in layers:
        names = [name for name, _ in layer.files if name.casefold().endswith(".rules")]
        files = [Snippet(layer.text(name) or "", layer.place(name, 1)) for name in names]
        definitions |= read_definitions(files)
        rule_files += files
    rules = Rules(vocabulary_of(declarations), definitions)
    vocabulary = rules.vocabulary
    for name, snippet in vocabulary.defaults.items():
        wanted, given = vocabulary.fighter.columns[name].type, rules.entries[f"field {name}"].result
        if either(wanted, given) != wanted:
            raise QuintainError(f'This formula gives {given}, which "{name}" cannot be.', snippet.place)
    return Rulebook(
        declarations, rules, tuple(rule_files), {trait_key(name): name for name in declarations.spec.traits}
    )
