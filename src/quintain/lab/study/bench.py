"""The attacks that a study looks at: every entrant, in every way that its study tells apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from quintain.engine.fighters import prepare
from quintain.engine.odds import AttackOdds, attack_odds
from quintain.errors import ForbiddenError, QuintainError, placed, suggest
from quintain.lab.expressions import Record
from quintain.lab.study.plan import Plan
from quintain.lab.study.subjects import Subjects
from quintain.packs.game import Game
from quintain.packs.keys import name_key
from quintain.work.progress import task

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
        self.attacker = game.spec.compare.usual_body if table.attacker is None else table.attacker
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


def _option_label(choice: str, option: str) -> str:
    return f"{choice}={option}" if option in ("yes", "no", "none") else option
