"""A game apart from the rows of its tables: its declarations, its functions, and how its traits are read."""

import re
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from quintain.compiler.check.rules import CheckedRules
from quintain.compiler.deep_work import deep_work
from quintain.compiler.source import FunctionSource, read_definitions
from quintain.compiler.types import common_type
from quintain.compiler.vocabulary import SourceText
from quintain.errors import QuintainError, did_you_mean, suggest
from quintain.library import standard_library
from quintain.packs.cells import TraitAmount, is_nothing, split_outside_brackets, whole_dice, whole_number
from quintain.packs.declarations import Declarations, check_names, read_declarations
from quintain.packs.files import PackLayer
from quintain.packs.schema import GameSpec
from quintain.packs.spelling import ANY_NO, ANY_YES, column_key, trait_key
from quintain.packs.vocabulary import TableOutline, vocabulary_of


@dataclass(frozen=True, eq=False)
class Rulebook:
    declarations: Declarations
    definitions: dict[str, FunctionSource]
    rule_files: tuple[SourceText, ...]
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


def read_rulebook(layers: tuple[PackLayer, ...]) -> Rulebook:
    """A pack's rulebook. Games that differ only in their tables share one."""

    def is_rules(name: str) -> bool:
        return name.casefold().endswith(".rules") or name.casefold() == "game.toml"

    return _read(tuple(PackLayer(layer.folder, tuple(f for f in layer.files if is_rules(f[0]))) for layer in layers))


@lru_cache(maxsize=16)
@deep_work
def _read(layers: tuple[PackLayer, ...]) -> Rulebook:
    declarations = read_declarations(layers)
    check_names(declarations)
    definitions: dict[str, FunctionSource] = {}
    rule_files: list[SourceText] = []
    for layer, document in zip(layers, declarations.documents, strict=True):
        files = [SourceText(layer.text(name) or "", layer.place(name, 1)) for name in layer.rule_names]
        for name, function in read_definitions(files, document.data["format"]).items():
            # What is a hook in the base is one in a variant too, whatever that variant's format.
            definitions[name] = function._replace(format=max(function.format, definitions.get(name, function).format))
        rule_files += files
    vocabulary_of(declarations, ())  # The tables cannot be read until their declarations are known to make sense.
    trait_names = {trait_key(name): name for name in declarations.spec.traits}
    return Rulebook(declarations, definitions, tuple(rule_files), trait_names)


@lru_cache(maxsize=16)
@deep_work
def checked_rules(rulebook: Rulebook, outlines: tuple[TableOutline, ...]) -> CheckedRules:
    """Games that differ only in their tables' numbers share these, and so the programs made from them."""
    vocabulary = vocabulary_of(rulebook.declarations, outlines)
    rules = CheckedRules(vocabulary, standard_library(tuple(rulebook.spec.uses)), rulebook.definitions)
    for name, source in vocabulary.defaults.items():
        wanted = vocabulary.fighter.columns[vocabulary.columns_of(name)[0]].type
        if common_type(wanted, given := rules.entry(f"field {name}").result) != wanted:
            raise QuintainError(f'This formula gives {given}, which "{name}" cannot be.', source.place)
    return rules


def split_traits(text: str, keys: Container[str]) -> Iterator[tuple[str, int]]:
    """Each trait in a cell, and where its name ends; at 0 if it starts with none of these."""
    for part in map(str.strip, split_outside_brackets(text.replace("[", "").replace("]", ","), ",;|\n")):
        if not is_nothing(part):
            ends = [found.start() for found in re.finditer(r"[\s(:=+]|(?<=\D)\d|$", part[:200])]
            end = next((end for end in reversed(ends) if trait_key(part[:end]) in keys), 0)
            # Punctuation is not part of a trait's key, so a sign may have been taken for part of the name.
            yield part, len(part[:end].rstrip(" (:=+-−–"))


def read_traits(rulebook: Rulebook, owner: str, text: str) -> dict[str, TraitAmount]:
    """A traits cell as a book prints it: `BRUTAL 2, [Two-handed], Thrown (4")`."""
    traits: dict[str, TraitAmount] = {}
    for part, end in split_traits(text, rulebook.trait_names):
        if not end:
            raise _unknown_trait(rulebook, owner, part)
        name = rulebook.trait_names[trait_key(part[:end])]
        if name in traits:
            raise QuintainError(f"{owner} has the trait {name} twice.")
        if amount := read_amount(rulebook, name, re.sub(r"^\((.*)\)$", r"\1", part[end:].strip(" :="))):
            traits[name] = amount
    return traits


def read_amount(rulebook: Rulebook, name: str, text: str) -> TraitAmount:
    """What a trait takes. A false result means that the row does not have the trait."""
    trait = rulebook.spec.traits[name]
    text = text.strip()
    if text and text.casefold() in ANY_NO:
        return False
    if trait.takes is None:
        is_yes = not text or text.casefold() in ANY_YES
        if not is_yes and trait.modelled and not trait.flavor:
            raise QuintainError(f'The trait {name} takes nothing after its name, but is given "{text}".')
        return is_yes or text
    if text.casefold() in ("", "yes"):
        if trait.default is None:
            raise QuintainError(f"The trait {name} needs {'dice' if trait.takes == 'dice' else 'a number'} after it.")
        text = str(trait.default)
    return whole_dice(name, text) if trait.takes == "dice" else whole_number(name, text)


def _unknown_trait(rulebook: Rulebook, owner: str, part: str) -> QuintainError:
    name = re.split(r"[(\d]", part)[0].strip()
    near = suggest(part, (trait + part[len(name) :] for trait in rulebook.spec.traits))
    near = near if did_you_mean(name, rulebook.spec.traits) else suggest(name, rulebook.spec.traits)
    return QuintainError(f'{owner} has the trait "{part}", which this game does not define.{near}')
