"""A pack's stat_blocks.toml: the phrases that it knows, and the cells that each fills in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pydantic import Field

from quintain.errors import FilePlace, QuintainError, placed, suggest
from quintain.importer.stat_blocks import patterns
from quintain.importer.stat_blocks.patterns import Captures, Pattern, SlotReader
from quintain.importer.stat_blocks.text import Token
from quintain.packs.declarations import merged_tables, place_in
from quintain.packs.game import Game
from quintain.packs.schema import StrictModel
from quintain.packs.toml_text import validated

PHRASEBOOK = "stat_blocks.toml"
CREATURE = "creature"
Cells = dict[str, str]


class SlotSpec(StrictModel):
    words: list[str] | dict[str, str] = Field(default=[], description="Its words, or each with its value.")
    divide: int = Field(default=0, ge=0, description="A number, divided by this and rounded up.")
    any: int = Field(default=0, ge=0, le=100, description="Up to this many words within a clause.")
    but: list[str] = Field(default=[], description="Words that `any` does not take.")
    table: str = Field(default="", description="The name of a row of this table.")
    entry: str = Field(default="", description="The title of an entry of this creature that makes this kind of row.")


class RowKindSpec(StrictModel):
    table: str = Field(default="", description="Without one, its cells are the creature's.")
    name: str = ""
    listed_in: str = Field(default="", description="KIND.COLUMN. The kind `before` is the row that was in hand.")
    usually: Cells = Field(default={}, description="Cells that it has unless a phrase says otherwise.")
    useless_if: Cells = Field(default={}, description="If it ends with these cells, its entry is not understood.")
    reads: list[str] = Field(default=[], description="The groups of phrases that are known while it is in hand.")


class SectionSpec(StrictModel):
    headings: list[str]
    let: Cells = Field(default={}, description="Values for the cells of its entries.")
    usually: Cells = Field(default={}, description="Cells of a creature that has this section.")


class PhraseSpec(StrictModel):
    cells: Cells = Field(default={}, description="COLUMN of the row in hand, or KIND.COLUMN; each with its value.")
    usually: Cells = Field(default={}, description="The same, for cells that a later phrase may fill otherwise.")
    let: Cells = Field(default={}, description="Values for later cells of this entry.")
    start: str = Field(default="", description="A kind of row to take in hand first.")
    sure: bool = Field(default=False, description="It counts even if the rest of its sentence is not understood.")
    same: list[str] = Field(default=[], description="Slots that must hold the same value.")


class PhrasebookSpec(StrictModel):
    table: str = Field(description="The table of ready-made fighters that gains a row for each block.")
    opening: str = Field(description="The group of phrases for the line under a creature's name.")
    needs: Cells = Field(default={}, description="Columns that every block must fill, each with what it is called.")
    highest: list[str] = Field(default=[], description="Columns that keep the highest of their values.")
    joins: list[str] = Field(default=[], description="Words and signs that can stand between phrases.")
    small_words: list[str] = Field(default=[], description="Those that need no capital in a title.")
    no_effect: list[str] = Field(default=[], description="Patterns for the titles of entries that change no fight.")
    heads: dict[str, int] = Field(default={}, description="Endings of an entry, each with how many more belong to it.")
    respell: Cells = Field(default={}, description="Pieces of a cell or a row's name, each with its right spelling.")
    parts: Cells = Field(default={}, description="Pieces of pattern, by name.")
    slots: dict[str, SlotSpec] = Field(default={}, description="What a {name} in a pattern can be.")
    rows: dict[str, RowKindSpec]
    example: str = Field(description="A line such as follows a creature's name, for a message.")
    first_row: str = Field(description="The kind of row that is in hand as an entry starts.")
    sections: dict[str, SectionSpec] = Field(min_length=1, description="The first needs no heading.")
    phrases: dict[str, dict[str, PhraseSpec]] = Field(description="By group. `header` and `title` are for those parts.")


class Phrase(NamedTuple):
    pattern: Pattern
    spec: PhraseSpec
    place: FilePlace
    order: int


class PhraseMatch(NamedTuple):
    phrase: Phrase
    end: int
    captures: Captures


class Phrasebook:
    """The files of a game and of its variants, merged key by key."""

    def __init__(self, game: Game) -> None:
        self.game = game
        documents = tuple(layer.toml(PHRASEBOOK) for layer in game.pack.layers)
        data: dict[str, Any] = {}
        for document in documents:
            data = merged_tables(data, document.data, FilePlace(document.file))
        self._place = place = partial(place_in, documents)
        self.spec = spec = validated(PhrasebookSpec, _spelled_out(data), place)
        self._check_names()
        self.readers: dict[str, SlotReader] = {"dice": patterns.read_dice, "line": patterns.read_rest_of_line}
        self.readers |= {name: self._reader(slot) for name, slot in spec.slots.items()}
        parser = patterns.PatternParser(self.readers, spec.parts)
        self._by_word: dict[tuple[str, str | None], list[Phrase]] = defaultdict(list)
        for group, phrases in spec.phrases.items():
            for order, (text, meaning) in enumerate(phrases.items()):
                with placed(place("phrases", group, text), f'"{text[:60]}": '):
                    phrase = Phrase(parser.parse(text), meaning, place("phrases", group, text), order)
                for word in patterns.first_words(phrase.pattern):
                    self._by_word[group, word].append(phrase)
        with placed(place("no_effect")):
            self._no_effect = [parser.parse(text) for text in spec.no_effect]

    def match(
        self, groups: Iterable[str], tokens: Sequence[Token], at: int, readers: Mapping[str, SlotReader] | None = None
    ) -> PhraseMatch | None:
        """The phrase that reads furthest from here. Of equals, that of the earlier group, or the earlier in it."""
        best = None
        for group in groups:
            phrases = {
                one.order: one for word in (tokens[at].key, None) for one in self._by_word.get((group, word), ())
            }
            for _, phrase in sorted(phrases.items()):
                end, captures = patterns.longest_match(phrase.pattern, tokens, at, readers or self.readers)
                if end > (best.end if best else at) and len({captures.get(name) for name in phrase.spec.same}) <= 1:
                    best = PhraseMatch(phrase, end, captures)
        return best

    def has_no_effect(self, title: Sequence[Token]) -> bool:
        return any(patterns.longest_match(one, title, 0, self.readers)[0] == len(title) for one in self._no_effect)

    def look_up(self, slot: str, word: str) -> str:
        words = self.spec.slots[slot].words if slot in self.spec.slots else []
        return words.get(word, "") if isinstance(words, dict) else ""

    def _reader(self, slot: SlotSpec) -> SlotReader:
        if slot.divide:
            return patterns.number_reader(slot.divide)
        if slot.any:
            return patterns.any_reader(slot.any, slot.but)
        names = [row.name for row in self.game.tables[slot.table]] if slot.table else []
        words = slot.words if isinstance(slot.words, dict) else {word: word for word in slot.words}
        return patterns.word_reader({name: name for name in names} | words)

    def _check_names(self) -> None:
        spec, tables = self.spec, self.game.tables
        named: list[tuple[str, Iterable[str], tuple[str, ...]]] = [
            (spec.table, [name for name in tables if self.game.spec.tables[name].fighters], ("table",)),
            (spec.first_row, spec.rows, ("first_row",)),
            (spec.opening, spec.phrases, ("opening",)),
            *((slot.table, tables, ("slots", name)) for name, slot in spec.slots.items() if slot.table),
        ]
        for name, kind in spec.rows.items():
            named += [(group, spec.phrases, ("rows", name)) for group in kind.reads]
            named += [(kind.table, tables, ("rows", name))] if kind.table else []
            holder = kind.listed_in.partition(".")[0]
            named += [(holder, [*spec.rows, CREATURE, "before"], ("rows", name))] if holder else []
        for group, phrases in spec.phrases.items():
            for text, phrase in phrases.items():
                kinds = [key.partition(".")[0] for key in (*phrase.cells, *phrase.usually) if "." in key]
                named += [
                    (one, [*spec.rows, CREATURE, "before"], ("phrases", group, text))
                    for one in (*kinds, phrase.start)
                    if one
                ]
        for name, known, path in named:
            if name not in known:
                raise QuintainError(f'"{name}" is not declared.{suggest(name, known)}', self._place(*path))


def has_phrasebook(game: Game) -> bool:
    return any(layer.text(PHRASEBOOK) is not None for layer in game.pack.layers)


def _spelled_out(data: dict[str, Any]) -> dict[str, Any]:
    """In the file, a phrase's cells stand beside its other keys, which start with `_`."""
    groups = data.get("phrases")
    if not isinstance(groups, dict):
        return data
    spelled = {
        group: {text: _phrase(one) for text, one in phrases.items()} if isinstance(phrases, dict) else phrases
        for group, phrases in groups.items()
    }
    return data | {"phrases": spelled}


def _phrase(stated: object) -> object:
    if not isinstance(stated, dict):
        return stated
    own = {
        key[1:]: _flat(value) if isinstance(value, dict) else value for key, value in stated.items() if key[:1] == "_"
    }
    return own | {"cells": _flat({key: value for key, value in stated.items() if key[:1] != "_"})}


def _flat(cells: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in cells.items():
        flat |= {f"{key}.{inner}": one for inner, one in value.items()} if isinstance(value, dict) else {key: value}
    return flat
