"""Rules of thumb: pins whose conditions are simple enough to remember."""

import ast
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from quintain.engine.cast import Cast
from quintain.engine.duels.listing import healths_apart
from quintain.engine.fighters import Fighter, prepare
from quintain.engine.narration import Narrator
from quintain.language.kinds import NUMBER, YES_NO
from quintain.language.source import parse_expression
from quintain.packs.game import Game

MOST_RULES = 5
_RELATIONS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq}
_MOST_THRESHOLDS = 16


class Test(NamedTuple):
    reading: str
    relation: str
    value: int

    def passes(self, readings: Mapping[str, Any]) -> Any:
        """A reading that is an array gives an array."""
        return _RELATIONS[self.relation](readings[self.reading], self.value)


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


class Learnt(NamedTuple):
    """Rules in the order that they are tried, with the score by none, by all, and by all but each one."""

    thumbs: tuple[Thumb, ...]
    usual: float
    score: float
    without: Sequence[float]


def all_but_each(thumbs: tuple[Thumb, ...]) -> list[tuple[Thumb, ...]]:
    return [thumbs[:left_out] + thumbs[left_out + 1 :] for left_out in range(len(thumbs))]


def tests_over(game: Game, choice: str, seen: Mapping[str, Iterable[int]]) -> Iterator[Test]:
    """Each test that splits the values seen of some reading."""
    for reading in sorted(seen):
        values = sorted(set(seen[reading]))
        if game.rules.readable[choice][reading] != NUMBER:
            yield from (Test(reading, "==", value) for value in values if len(values) > 1)
            continue
        for value in values[1 :: 1 + len(values) // _MOST_THRESHOLDS]:
            yield from (Test(reading, "<", value), Test(reading, ">=", value))
        yield from (Test(reading, "==", value) for value in values[1:-1] if len(values) <= _MOST_THRESHOLDS // 2)


def usable_readings(cast: Cast) -> frozenset[tuple[str, str]]:
    """By choice. Readings of health are left out if they would put it in the position, and so swell the duel."""
    vocabulary = cast.game.rules.vocabulary
    reads_health = {
        (name, reading): any(
            getattr(part, "attr", "") == vocabulary.health for part in ast.walk(parse_expression(text))
        )
        for name, choice in vocabulary.choices.items()
        for reading, text in choice.reads.items()
    }
    every, others = frozenset(reads_health), frozenset(pair for pair in reads_health if not reads_health[pair])
    apart = healths_apart(cast, every)
    return every if all(apart) or apart == healths_apart(cast, others) else others


def with_pins(game: Game, fighter: Fighter, pins: Sequence[str]) -> Fighter:
    """The fighter with further pins, which are tried after its own."""
    own = [pin.text for on_choice in fighter.pins.values() for pin in on_choice]
    return prepare(game, (*fighter.texts, ", ".join([*own, *pins]))) if pins else fighter
