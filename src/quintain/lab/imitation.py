"""The rules of thumb that come nearest to how learnt play chose, and whom it went for first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from quintain.compiler.vocabulary import TARGET
from quintain.lab.advice.policy import MOST_RULES, PolicyRule, RuleTest, tests_over
from quintain.lab.habits import Habits, OptionUse
from quintain.lab.picking import grouped
from quintain.packs.game import Game
from quintain.runtime.options import SIDES
from quintain.runtime.scenario import Scenario
from quintain.solvers.learning.watching import Decisions

_LEAST_GAIN = 0.02  # of a kind's decisions, that a rule must put right
_FURTHER_TEST_MUST_ADD = 1.15


class _NearRule(NamedTuple):
    pin: str
    gain: int  # the decisions that it puts right


def habits_of(scenario: Scenario, watched: Mapping[tuple[int, str], Decisions]) -> tuple[Habits, ...]:
    by_kind = grouped((seat, (choice, decisions)) for (seat, choice), decisions in watched.items())
    return tuple(_habits(scenario, seat, dict(choices)) for seat, choices in sorted(by_kind.items()))


def _habits(scenario: Scenario, seat: int, choices: Mapping[str, Decisions]) -> Habits:
    game, fighter = scenario.game, scenario.fighters[seat]
    count = sum(len(one.taken) for one in choices.values())
    as_usual = sum(int((one.taken == one.usual).sum()) for one in choices.values())
    among_fighters = {name: one for name, one in choices.items() if one.healths.size}
    found = {
        name: list(_ways_to_pick(scenario, name, one) if name in among_fighters else _rules(game, name, one))
        for name, one in choices.items()
    }
    # A choice's later rules were fitted on top of its earlier ones, so they are kept in that order.
    kept: list[_NearRule] = []
    while len(kept) < MOST_RULES and any(found.values()):
        rule = max(filter(None, found.values()), key=lambda rules: rules[0].gain).pop(0)
        if rule.gain < _LEAST_GAIN * count:
            break
        kept.insert(0, rule)
    return Habits(
        fighter.name,
        SIDES[scenario.sides[seat]],
        fighter.text,
        tuple(rule.pin for rule in kept),
        (as_usual + sum(rule.gain for rule in kept)) / count,
        as_usual / count,
        {} if scenario.day else _first_targets(scenario, seat, among_fighters.values()),
        option_uses(scenario, choices),
    )


def option_uses(scenario: Scenario, choices: Mapping[str, Decisions]) -> dict[str, dict[str, OptionUse]]:
    """Of each choice that is not among fighters."""
    word, types = scenario.narrator.word, scenario.game.rules.vocabulary.choices
    return {
        name: {
            word(types[name].type, option): OptionUse(
                int(is_open.sum()), int((one.taken == option).sum()), int((one.usual == option).sum())
            )
            for option, is_open in one.open.items()
            if is_open.any()
        }
        for name, one in choices.items()
        if not one.healths.size
    }


def _rules(game: Game, choice: str, decisions: Decisions) -> Iterator[_NearRule]:
    """Each goes before those already found, and puts the most decisions right that one rule can."""
    readings, predicted = decisions.readings, decisions.usual
    tests = list(tests_over(game, choice, {name: np.unique(values).tolist() for name, values in readings.items()}))
    passing = np.array([test.passes(readings) for test in tests], np.float32).reshape(len(tests), len(predicted))
    for _ in range(MOST_RULES):
        is_right = (predicted == decisions.taken).astype(np.float32)
        gains = {
            option: is_open * ((decisions.taken == option) - is_right) for option, is_open in decisions.open.items()
        }
        fitted = (_fitted(PolicyRule(choice, option), gain, tests, passing) for option, gain in gains.items())
        gain, rule = max(fitted, key=lambda pair: pair[0])
        if gain <= 0:
            return
        fires = np.logical_and.reduce([decisions.open[rule.option], *(test.passes(readings) for test in rule.tests)])
        predicted = np.where(fires, rule.option, predicted)
        yield _NearRule(rule.text(game), gain)


def _fitted(rule: PolicyRule, gains: Any, tests: Sequence[RuleTest], passing: Any) -> tuple[int, PolicyRule]:
    """The rule with up to two tests, each of which must earn its place."""
    gain = int(gains.sum())
    for _ in range(2 if tests else 0):
        with_each = passing @ gains
        best = int(with_each.argmax())
        if with_each[best] <= max(0, gain) * _FURTHER_TEST_MUST_ADD:
            break
        gain, gains, rule = int(with_each[best]), gains * passing[best], rule._replace(tests=(*rule.tests, tests[best]))
    return gain, rule


def _ways_to_pick(scenario: Scenario, choice: str, decisions: Decisions) -> Iterator[_NearRule]:
    seats, healths = np.arange(len(scenario.fighters)), decisions.healths
    shut = np.zeros(len(healths), bool)
    is_open = np.column_stack([decisions.open.get(seat, shut) for seat in seats.tolist()])
    costs = {
        "weakest": healths,
        "strongest": -healths,
        "most_hurt": healths / np.maximum(1, [*map(scenario.health, seats.tolist())]),
        "nearest": decisions.distances,
        "farthest": -decisions.distances,
        "self": (seats != decisions.seats[:, None]) * (1 + (seats != decisions.usual[:, None])),
    }
    pins = {"focus=weakest": "weakest"} if choice == TARGET else {f"{choice}={way}": way for way in costs}
    picks = {pin: np.where(is_open, costs[way], np.inf).argmin(axis=1) for pin, way in pins.items()}
    as_usual = int((decisions.taken == decisions.usual).sum())
    rules = (_NearRule(pin, int((picked == decisions.taken).sum()) - as_usual) for pin, picked in picks.items())
    yield max(rules, key=lambda rule: rule.gain)


def _first_targets(scenario: Scenario, seat: int, choices: Iterable[Decisions]) -> dict[str, float]:
    """Where its foes have several names, the share of each in its first choice of a foe in a fight."""
    foes = {at: one.name for at, one in enumerate(scenario.fighters) if scenario.sides[at] != scenario.sides[seat]}
    made = (
        zip(*(part.tolist() for part in (one.order, one.fights, one.seats, one.taken)), strict=True) for one in choices
    )
    first = {(fight, who): foes[taken] for _, fight, who, taken in sorted(chain(*made), reverse=True) if taken in foes}
    counts = Counter(first.values()).most_common() if len(set(foes.values())) > 1 else []
    return {name: count / len(first) for name, count in counts}
