"""Rules of thumb: pins whose conditions are simple enough to remember."""

import ast
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from quintain.compiler.source import parse_expression
from quintain.compiler.types import FIGHTER, NUMBER, YES_NO
from quintain.packs.game import Game
from quintain.runtime.narration import Narrator
from quintain.runtime.scenario import Scenario
from quintain.solvers.duels.listing import health_factored

MOST_RULES = 5
_RELATIONS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq}
_MOST_THRESHOLDS = 16

_Rule = TypeVar("_Rule")


class RuleTest(NamedTuple):
    """One comparison in a rule's condition, such as `damage < 3`."""

    reading: str
    relation: str
    value: int

    def passes(self, readings: Mapping[str, Any]) -> Any:
        """A reading that is an array gives an array."""
        return _RELATIONS[self.relation](readings[self.reading], self.value)


class PolicyRule(NamedTuple):
    """A rule of thumb: take this option of that choice, if all the tests pass."""

    choice: str
    option: int
    tests: tuple[RuleTest, ...] = ()

    def text(self, game: Game) -> str:
        word = Narrator(game, (), ()).word
        conditions = []
        for reading, relation, value in self.tests:
            type = game.rules.readings[self.choice][reading]
            said = word(type, value)
            plain = f"{reading} {relation} {said if type == NUMBER or said.isidentifier() else repr(said)}"
            conditions.append((reading if value else f"not {reading}") if type == YES_NO else plain)
        type = game.rules.vocabulary.choices[self.choice].type
        # Advice is for the first seat of a duel, and a pin cannot name a fighter.
        option = f"{'!=' if self.option else '='}self" if type == FIGHTER else f"={word(type, self.option)}"
        pin = self.choice + option
        return f"{pin} if {' and '.join(conditions)}" if conditions else pin


@dataclass(frozen=True)
class RuleOfThumb:
    """A pin to remember. `lost_without` is the score that is lost if this one alone is forgotten."""

    pin: str
    lost_without: float


class Policy(NamedTuple):
    """Rules in the order that they are tried, with the score by none, by all, and by all but each one.

    `draws` are the chances of a draw by none and by all.
    """

    rules: tuple[PolicyRule, ...]
    usual: float
    score: float
    without: Sequence[float]
    draws: tuple[float, float]


def all_but_each(rules: tuple[_Rule, ...]) -> list[tuple[_Rule, ...]]:
    return [rules[:left_out] + rules[left_out + 1 :] for left_out in range(len(rules))]


def tests_over(game: Game, choice: str, seen: Mapping[str, Iterable[int]]) -> Iterator[RuleTest]:
    """Each test that splits the values seen of some reading."""
    for reading in sorted(seen):
        values = sorted(set(seen[reading]))
        if game.rules.readings[choice][reading] != NUMBER:
            yield from (RuleTest(reading, "==", value) for value in values if len(values) > 1)
            continue
        for value in values[1 :: 1 + len(values) // _MOST_THRESHOLDS]:
            yield from (RuleTest(reading, "<", value), RuleTest(reading, ">=", value))
        yield from (RuleTest(reading, "==", value) for value in values[1:-1] if len(values) <= _MOST_THRESHOLDS // 2)


def usable_readings(scenario: Scenario) -> frozenset[tuple[str, str]]:
    """What rules may test, by choice. Health is left out if that would put it in the position, and swell the duel.

    Where health is there already, the round is left out instead: the two together are too much to solve.
    """
    vocabulary = scenario.game.rules.vocabulary
    names = {
        (name, reading): {getattr(part, "attr", getattr(part, "id", "")) for part in ast.walk(parse_expression(text))}
        for name, choice in vocabulary.choices.items()
        for reading, text in choice.reads.items()
    }
    every, others = frozenset(names), frozenset(pair for pair in names if vocabulary.health not in names[pair])
    factored = health_factored(scenario, others)
    if not any(factored):
        return frozenset(pair for pair in names if "round_number" not in names[pair])
    return every if every == others or factored == health_factored(scenario, every) else others
