"""What entrants are made of: the traits and numbers that can be added, taken away and priced."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import Literal

from quintain import limits
from quintain.packs.cells import CellValue, Row, TraitAmount, shown
from quintain.packs.descriptions import describe
from quintain.packs.game import Game
from quintain.packs.schema import ValueSpec
from quintain.rolls.odds import totals
from quintain.rolls.tree import DiceExpression
from quintain.runtime.fighters import Fighter
from quintain.solvers.attacks import attack_scenario, odds_of

FeatureKind = Literal["trait", "amount", "number", "distance", "dice", "yes/no", "option"]


@dataclass(frozen=True)
class Feature:
    """A trait or number of an entrant that can be changed by one step, and priced."""

    name: str
    kind: FeatureKind
    target: str  # how a description sets it
    bounds: tuple[int, int] = (-limits.VALUE, limits.VALUE)
    least: TraitAmount = True  # a trait's smallest amount

    @property
    def change(self) -> str:
        """One step of it, in words."""
        having = self.name if self.least is True else f"{self.name} {shown(self.least)}"
        if self.kind in ("amount", "number", "dice"):
            return f"{self.name} +1"
        return f"{self.name} doubled" if self.kind == "distance" else having

    def level(self, value: CellValue | TraitAmount) -> float:
        """How many steps of it a value amounts to."""
        if self.kind in ("trait", "yes/no", "option"):
            return float(bool(value))
        if isinstance(value, DiceExpression):
            return float(totals(value).mean)
        number = value if isinstance(value, int) else 0
        if self.kind == "amount":
            return number - self.least if number and isinstance(self.least, int) else 0
        return (log2(number) if number > 0 else 0) if self.kind == "distance" else number

    def value_at(self, level: float) -> float | bool:
        """The number, the mean of the dice, or the yes or no, that amounts to so many steps."""
        if self.kind in ("trait", "yes/no", "option"):
            return bool(level)
        if self.kind == "amount" and isinstance(self.least, int):
            return level + self.least
        return round(2**level) if self.kind == "distance" else level

    def trial(self, value: CellValue | TraitAmount) -> tuple[str, str] | None:
        """The words that make an entrant one step lower and higher, where "" leaves it as it is."""
        if self.kind in ("trait", "yes/no"):
            with_it = "" if value == self.least else self._word(self.least)
            return self._word(False) if value else "", with_it
        if isinstance(value, DiceExpression):
            return "", self._word(f"{value}+1")
        if self.kind == "option" or not isinstance(value, int) or (self.kind == "distance" and value < 1):
            return None
        higher, lower = (2 * value, value // 2) if self.kind == "distance" else (value + 1, value - 1)
        if higher <= self.bounds[1]:
            return "", self._word(higher)
        return (self._word(lower), "") if lower >= self.bounds[0] else None

    def _word(self, value: TraitAmount) -> str:
        return f"{self.target}={shown(value)}"


FeatureValues = dict[Feature, CellValue | TraitAmount]


def subject_field(game: Game) -> str:
    """The field that holds an entrant's row: the one for the table that is compared, or else the main weapon."""
    fields, table = game.spec.fields, game.spec.compare.table
    holders = (name for name, field in fields.items() if field.type == "row" and field.table == table)
    return next(holders, game.rules.vocabulary.weapon)


def feature_values(game: Game, described: Sequence[tuple[Fighter, str]], with_fields: bool) -> list[FeatureValues]:
    """For each fighter and its entrant's own description, the value of every feature that applies to it."""
    field = subject_field(game)
    held = [fighter.values.get(field) for fighter, _ in described]
    rows = [row if isinstance(row, Row) else None for row in held]
    traits = list(_traits(game, field, [row for row in rows if row]))
    found = []
    for row, (_, description) in zip(rows, described, strict=True):
        values: FeatureValues = dict(_columns(game, row, field, "")) if row else {}
        values |= {feature: row.traits.get(feature.name) for feature in traits} if row else {}
        found.append(values | (dict(_fields(game, description)) if with_fields else {}))
    return found


def mean_damage(attacker: Fighter, target: Fighter) -> float:
    """Of one attack with the usual choices."""
    spec = attacker.game.spec
    usual = ", ".join(f"{choice}=usual" for choice in spec.choices)
    scenario = attack_scenario(attacker.with_words(usual), target.with_words(usual))
    return float(odds_of(scenario, idle_pins=True).measures[spec.main_measure].mean)


def _traits(game: Game, field: str, rows: Sequence[Row]) -> Iterator[Feature]:
    """Those that some entrant has. Any other may well belong to another table, or to a monster."""
    for name, trait in game.spec.traits.items():
        if amounts := [row.traits[name] for row in rows if name in row.traits]:
            size = Feature(name, "dice" if trait.takes == "dice" else "number", "").level
            least = min(amounts, key=lambda one: (abs(size(one)), shown(one))) if trait.takes else True
            yield Feature(name, "trait", f"{field}.{name}", least=least)
            if trait.takes == "amount":
                yield Feature(name, "amount", f"{field}.{name}", least=least)


def _columns(game: Game, row: Row, field: str, path: str) -> Iterator[tuple[Feature, CellValue]]:
    for column, spec in game.spec.columns_of(row.table).items():
        name, value = path + column, row.cells[column]
        if isinstance(value, Row) and not path:
            yield from _columns(game, value, field, f"{name}.")
        elif spec.type in ("word", "words"):
            words = value if isinstance(value, tuple) else (value,)
            yield from ((Feature(f"{name}={word}", "option", ""), True) for word in words)
        elif kind := _kind(game, spec):
            yield Feature(name, kind, f"{field}.{name}", (spec.min, spec.max)), value


def _fields(game: Game, description: str) -> Iterator[tuple[Feature, CellValue]]:
    """The numbers that an entrant's description sets, which is all there is to one without a row."""
    for name, value in describe(game, [description]).values.items():
        if (spec := game.spec.fields.get(name)) and (kind := _kind(game, spec)):
            yield Feature(name, kind, name, (spec.min, spec.max)), value


def _kind(game: Game, spec: ValueSpec) -> FeatureKind | None:
    kinds: dict[str, FeatureKind] = {"number": "number", "pool": "number", "dice": "dice", "yes/no": "yes/no"}
    return "distance" if spec.type == "number" and spec.unit == game.spec.distance_unit else kinds.get(spec.type)
