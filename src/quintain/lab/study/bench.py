"""The attacks that a study looks at: every entrant, in every way that its study tells apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from quintain.engine.fighters import prepare
from quintain.engine.odds import AttackOdds, attack_odds
from quintain.errors import ForbiddenError, QuintainError, suggest
from quintain.lab.expressions import Function, Percent, Record, Series, UndefinedError, Value, Word
from quintain.lab.expressions.values import as_text, as_whole
from quintain.lab.study.plan import Plan
from quintain.lab.study.subjects import MARK, Subjects, odds_record, to_fell
from quintain.language.layout import PINNED_TO_USUAL, Pin
from quintain.packs.cells import Row, name_key, whole_number, yes_or_no
from quintain.packs.descriptions import describe
from quintain.packs.game import Game
from quintain.packs.tables import placed
from quintain.work.progress import task

ATTACK_PARTS = ("label", "weapon", "attacker", "target", "distance", "odds", "fell", "to_fell", "but")
STEPS_AN_ATTACK = 20
MOST_NAMED = 5


@dataclass(frozen=True)
class Setup:
    """Everything that decides one attack. Each of the attacker's and target's texts overrides those before it."""

    attacker: tuple[str, ...]
    target: tuple[str, ...]
    distance: int | None = None
    targets: int = 1
    attacks: int = 1
    rules: tuple[str, ...] = ()


class Way(NamedTuple):
    """One way to attack with an entrant: the options that it takes, and its standard attack."""

    label: str
    entrant: Record
    options: dict[str, str]
    setup: Setup


def description(value: Value) -> str:
    """A description from an expression, where a name may have come with its mark."""
    return as_text(value).replace(MARK, "")


class Bench:
    """Works out attacks, and remembers the latest. `spend` is told the price of each that an expression asks for."""

    def __init__(self, game: Game, plan: Plan, roster_from: Bench | None = None) -> None:
        self.game, self.plan, self._roster_from = game, plan, roster_from
        self.subjects = Subjects(game)
        self.spend: Callable[[int], None] = lambda steps: None
        self.count = 0
        self._refusals: dict[str, str] = {}
        self._remembered = lru_cache(maxsize=8192)(self._work_out)
        table = plan.spec.attacks
        self.attacker = next(iter(game.spec.compare.bodies.values())) if table.attacker is None else table.attacker
        self.target = next(iter(game.targets), "") if table.target is None else table.target
        self.options = {choice: self._options(choice) for choice in table.choices}
        for key, texts in {"attacker": [self.attacker], "target": [self.target], "if_open": table.if_open}.items():
            for text in texts:
                with placed(plan.place("attacks", key)), suppress(ForbiddenError):
                    prepare(game, text)

    def odds(self, setup: Setup) -> AttackOdds:
        if isinstance(result := self._remembered(setup), str):
            raise ForbiddenError(result)
        return result

    def allowed(self, setup: Setup) -> AttackOdds | None:
        """The odds, or None if the rules forbid the attack."""
        return None if isinstance(result := self._remembered(setup), str) else result

    def _work_out(self, setup: Setup) -> AttackOdds | str:
        game = self.game.changed(rules=setup.rules)
        try:
            odds = attack_odds(game, setup.attacker, setup.target, setup.distance, setup.targets, setup.attacks)
        except ForbiddenError as error:
            return error.message
        self.count += 1
        return odds

    def _options(self, choice: str) -> list[str]:
        choices = {name: spec for name, spec in self.game.spec.choices.items() if spec.type != "number"}
        if choice not in choices:
            message = f'"{choice}" is not a choice between words in this game.{suggest(choice, choices)}'
            raise QuintainError(message, self.plan.place("attacks", "choices"))
        return choices[choice].options or ["yes", "no"]

    @cached_property
    def roster(self) -> dict[str, list[Way]]:
        """The ways of each entrant that has any, by the key of its name."""
        if self._roster_from:
            return self._roster_from.roster
        roster = {}
        with task("Listing attacks", len(self.game.entrants)) as advance:
            for entrant in self.game.entrants:
                record = self.subjects.entrant(entrant)
                with placed(self.game.book.declarations.place("compare", "entrants", entrant.name)):
                    found = list(self._setups(entrant.name, entrant.description))
                varied = [choice for choice in self.options if len({options[choice] for options, _ in found}) > 1]
                ways = []
                for options, setup in found:
                    detail = ", ".join(_option_label(choice, options[choice]) for choice in varied)
                    ways.append(Way(f"{record.label} ({detail})" if detail else record.label, record, options, setup))
                if ways:
                    roster[name_key(entrant.name)] = ways
                advance(1)
        return roster

    def warnings(self) -> list[str]:
        """Which entrants have no way to attack, and why."""
        roster = self.roster
        absent = {name: why for name, why in self._refusals.items() if name_key(name) not in roster}
        told = [f"{name} is left out, as it cannot make the standard attack: {why}" for name, why in absent.items()]
        return [*told[:MOST_NAMED], f"So are {len(told) - MOST_NAMED:,} more."] if told[MOST_NAMED:] else told

    def _setups(self, name: str, entrant: str) -> Iterator[tuple[dict[str, str], Setup]]:
        table = self.plan.spec.attacks
        for taken in product(*self.options.values()):
            options = dict(zip(self.options, taken, strict=True))
            pins = ", ".join(f"{choice}={option}" for choice, option in options.items())
            for distance in (None, *table.distances):
                setup = Setup((self.attacker, entrant, pins), (self.target,), distance)
                if isinstance(refusal := self._remembered(setup), str):
                    self._refusals.setdefault(name, refusal)
                    continue
                for pin in table.if_open:
                    pinned = replace(setup, attacker=(*setup.attacker, pin))
                    setup = pinned if self.allowed(pinned) else setup
                yield options, setup
                break

    def attack(
        self,
        attacker: Value,
        target: Value | None = None,
        distance: Value | None = None,
        targets: Value | None = None,
        attacks: Value | None = None,
        rule: Value = "",
    ) -> Attack:
        setup = _changed(Setup((self.attacker,), (self.target,)), attacker, target, distance, targets, attacks, rule)
        return Attack(self, setup, as_text(attacker))

    def attacks(
        self,
        words: Value = "",
        target: Value | None = None,
        distance: Value | None = None,
        targets: Value | None = None,
        attacks: Value | None = None,
        rule: Value = "",
        of: Value | None = None,
    ) -> Series:
        """The roster with these words added, less the attacks that the rules then forbid."""
        wanted = self._pinned(description(words))
        found = []
        for way in self._ways(of):
            self.spend(1)
            if all(way.options[choice] == option for choice, option in wanted.items()):
                with suppress(ForbiddenError):
                    setup = _changed(way.setup, words, target, distance, targets, attacks, rule)
                    found.append(Attack(self, setup, way.label, way.entrant))
        return Series(tuple(found))

    def _pinned(self, words: str) -> dict[str, str]:
        """The options that these words pin, among the choices that the roster tells apart."""
        pins = describe(self.game, [words]).pins
        return {choice: option for choice in self.options if (option := _plain_option(pins.get(choice, ())))}

    def _ways(self, of: Value | None) -> Iterator[Way]:
        if of is None:
            yield from (way for ways in self.roster.values() for way in ways)
            return
        for name in map(description, of.values if isinstance(of, Series) else [of]):
            if name_key(name) in self.roster:
                yield from self.roster[name_key(name)]
            elif name_key(name) not in (name_key(entrant.name) for entrant in self.game.entrants):
                near = suggest(name, (entrant.name for entrant in self.game.entrants))
                raise QuintainError(f'There is no {self.game.spec.compare.noun} called "{name}".{near}')


def _option_label(choice: str, option: str) -> str:
    return f"{choice}={option}" if option in ("yes", "no", "none") else option


def _plain_option(pins: tuple[Pin, ...]) -> str:
    """The option of a choice that is pinned once and always."""
    if len(pins) != 1 or pins[0].bars or pins[0].condition or pins[0].value == PINNED_TO_USUAL:
        return ""
    return pins[0].text.partition("=")[2]


def _changed(
    setup: Setup,
    words: Value,
    target: Value | None,
    distance: Value | None,
    targets: Value | None,
    attacks: Value | None,
    rule: Value,
) -> Setup:
    added = description(words)
    return Setup(
        (*setup.attacker, added) if added else setup.attacker,
        setup.target if target is None else (description(target),),
        setup.distance if distance is None else as_whole(distance),
        setup.targets if targets is None else as_whole(targets),
        setup.attacks if attacks is None else as_whole(attacks),
        setup.rules + rule_settings(rule),
    )


def rule_settings(rule: Value) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, as_text(rule).split(","))))


class Attack(Record):
    """One attack, worked out. A measure's name gives its mean."""

    def __init__(self, bench: Bench, setup: Setup, label: str, entrant: Record | None = None) -> None:
        bench.spend(STEPS_AN_ATTACK * setup.attacks * setup.targets)
        self._bench, self._setup, self._entrant = bench, setup, entrant
        self._odds = bench.odds(setup)
        is_unmarked = MARK not in label and not entrant and prepare(bench.game, setup.attacker).notes
        super().__init__(label + MARK if is_unmarked else label, {})

    def names(self) -> Iterable[str]:
        return (*self._odds.measures, *ATTACK_PARTS, *prepare(self._bench.game, self._setup.attacker).pins)

    def read(self, name: str) -> Value | Function | None:
        odds, game, subjects = self._odds, self._bench.game, self._bench.subjects
        if name in odds.measures:
            return odds.measures[name].mean
        match name:
            case "label":
                return self.label
            case "weapon":
                held = self._entrant or prepare(game, self._setup.attacker).values.get(game.rules.vocabulary.weapon)
                return subjects.row(held) if isinstance(held, Row) else self._entrant
            case "attacker" | "target":
                return subjects.fighter(prepare(game, getattr(self._setup, name)))
            case "distance":
                return odds.distance
            case "odds":
                return _Measures(odds)
            case "fell":
                return Percent(odds.chance_to_fell)
            case "to_fell":
                if (needed := to_fell(game, odds)) is None:
                    raise UndefinedError(f"{self.label} can never fell this target.")
                return Fraction(needed)
            case "but":
                return self.but
        if not (option := _plain_option(prepare(game, self._setup.attacker).pins.get(name, ()))):
            return None
        choice = game.spec.choices[name]
        if choice.type == "word":
            return Word(option, choice.options)
        return whole_number(name, option) if choice.type == "number" else yes_or_no(name, option)

    def but(
        self,
        words: Value = "",
        target: Value | None = None,
        distance: Value | None = None,
        targets: Value | None = None,
        attacks: Value | None = None,
        rule: Value = "",
    ) -> Attack:
        setup = _changed(self._setup, words, target, distance, targets, attacks, rule)
        return Attack(self._bench, setup, self.label, self._entrant)


class _Measures(Record):
    def __init__(self, odds: AttackOdds) -> None:
        super().__init__("The odds of an attack", {})
        self._measures = odds.measures

    def names(self) -> Iterable[str]:
        return self._measures

    def read(self, name: str) -> Value | None:
        return odds_record(name, self._measures[name]) if name in self._measures else None
