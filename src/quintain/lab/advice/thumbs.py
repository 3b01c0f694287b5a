"""Rules of thumb: pins whose conditions are simple enough to remember."""

import ast
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from quintain.engine.fighters import Fighter, prepare
from quintain.engine.narration import Narrator
from quintain.language.kinds import NUMBER, YES_NO
from quintain.language.source import parse_expression
from quintain.packs.game import Game

MOST_RULES = 5
_RELATIONS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq}
_MOST_THRESHOLDS = 12


class Test(NamedTuple):
    reading: str
    relation: str
    value: int

    def passes(self, readings: Mapping[str, int]) -> bool:
        return bool(_RELATIONS[self.relation](readings[self.reading], self.value))


class Thumb(NamedTuple):
    choice: str
    option: int
    tests: tuple[Test, ...] = ()

    def text(self, game: Game) -> str:
        word = Narrator(game, (), ()).word
        conditions = []
        for reading, relation, value in self.tests:
            type = game.rules.readable[self.choice][reading]
            said = word(type, value)
            plain = f"{reading} {relation} {said if type == NUMBER or said.isidentifier() else repr(said)}"
            conditions.append((reading if value else f"not {reading}") if type == YES_NO else plain)
        pin = f"{self.choice}={word(game.rules.vocabulary.choices[self.choice].type, self.option)}"
        return f"{pin} if {' and '.join(conditions)}" if conditions else pin


def taken(thumbs: Iterable[Thumb], choice: str, options: Sequence[int], readings: Mapping[str, int]) -> int:
    """The place among the options of the one that these rules take; the usual option is the first."""
    for thumb in thumbs:
        if thumb.choice == choice and thumb.option in options and all(test.passes(readings) for test in thumb.tests):
            return options.index(thumb.option)
    return 0


def tests_over(game: Game, choice: str, seen: Sequence[Mapping[str, int]]) -> Iterator[Test]:
    """Each test that splits the circumstances seen."""
    for reading in sorted(seen[0]):
        values = sorted({readings[reading] for readings in seen})
        if game.rules.readable[choice][reading] != NUMBER:
            yield from (Test(reading, "==", value) for value in values if len(values) > 1)
            continue
        for value in values[1 :: 1 + len(values) // _MOST_THRESHOLDS]:
            yield from (Test(reading, "<", value), Test(reading, ">=", value))
        yield from (Test(reading, "==", value) for value in values[1:-1] if len(values) <= _MOST_THRESHOLDS)


def readings_apart_from_health(game: Game) -> frozenset[tuple[str, str]]:
    """A rule that read health would put it in the position, and make every duel under that rule far slower."""
    vocabulary = game.rules.vocabulary
    return frozenset(
        (name, reading)
        for name, choice in vocabulary.choices.items()
        for reading, snippet in choice.reads.items()
        if all(getattr(node, "attr", "") != vocabulary.health for node in ast.walk(parse_expression(snippet)))
    )


def with_pins(game: Game, fighter: Fighter, pins: Sequence[str]) -> Fighter:
    """The fighter with further pins, which are tried after its own."""
    own = [pin.text for on_choice in fighter.pins.values() for pin in on_choice]
    return prepare(game, (*fighter.texts, ", ".join([*own, *pins]))) if pins else fighter
