"""`attack(...)` and `attacks(...)` in an expression, and the records that they give."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from quintain.engine.fighters import prepare
from quintain.engine.odds import AttackOdds
from quintain.errors import ForbiddenError
from quintain.lab.expressions import Function, Percent, Record, Series, UndefinedError, Value, Word
from quintain.lab.expressions.values import as_text, as_whole
from quintain.lab.study.bench import Bench, Setup, Way
from quintain.lab.study.subjects import MARK, odds_record, to_fell
from quintain.language.layout import PINNED_TO_USUAL, Pin
from quintain.packs.cells import Row, whole_number, yes_or_no
from quintain.packs.descriptions import describe
from quintain.packs.keys import name_key

ATTACK_PARTS = ("name", "label", "weapon", "attacker", "target", "distance", "odds", "fell", "to_fell", "but")
STEPS_AN_ATTACK = 20


def description(value: Value) -> str:
    """A description from an expression, where a name may have come with its mark."""
    return as_text(value).replace(MARK, "")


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
            case "name":
                return self._entrant.read("name") if self._entrant else self.label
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


class AttackFunctions:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def attack(
        self,
        attacker: Value,
        target: Value | None = None,
        distance: Value | None = None,
        targets: Value | None = None,
        attacks: Value | None = None,
        rule: Value = "",
    ) -> Attack:
        setup = _changed(
            Setup((self._bench.attacker,), (self._bench.target,)), attacker, target, distance, targets, attacks, rule
        )
        return Attack(self._bench, setup, as_text(attacker))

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
            self._bench.spend(1)
            if all(way.options[choice] == option for choice, option in wanted.items()):
                with suppress(ForbiddenError):
                    setup = _changed(way.setup, words, target, distance, targets, attacks, rule)
                    found.append(Attack(self._bench, setup, way.label, way.entrant))
        return Series(tuple(found))

    def _pinned(self, words: str) -> dict[str, str]:
        """The options that these words pin, among the choices that the roster tells apart."""
        pins = describe(self._bench.game, [words]).pins
        return {choice: option for choice in self._bench.options if (option := _plain_option(pins.get(choice, ())))}

    def _ways(self, of: Value | None) -> Iterator[Way]:
        if of is None:
            yield from (way for ways in self._bench.roster.values() for way in ways)
            return
        for name in map(description, of.values if isinstance(of, Series) else [of]):
            yield from self._bench.roster.get(name_key(self._bench.game.entrant(name).name), ())
