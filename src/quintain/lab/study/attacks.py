"""The attacks that a study looks at: every entrant, in every way that its study tells apart."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple, Self

from quintain.errors import ForbiddenError, QuintainError, placed, suggest
from quintain.lab.expressions.values import RecordValue
from quintain.lab.study.values import GameValues
from quintain.packs.game import Game
from quintain.packs.spelling import name_key
from quintain.packs.study_file import StudyPlan
from quintain.rolls.distribution import Distribution
from quintain.runtime.fighters import Fighter, make_fighter
from quintain.runtime.scenario import Scenario
from quintain.solvers.attacks import AttackOdds, attack_scenario, odds_of
from quintain.work.progress import tracked

MOST_HEALTH = 5_000


@dataclass(frozen=True)
class AttackSetup:
    """Everything that decides one attack."""

    attacker: Fighter
    target: Fighter
    distance: int | None = None
    targets: int = 1
    attacks: int = 1

    def changed(
        self, words: str = "", target: str | None = None, defense: str = "", game: Game | None = None, **numbers: int
    ) -> Self:
        """With `words` added to the attacker, another `target`, a `defense` added to it, or in another game.

        Raises ForbiddenError if the rules do not allow either fighter.
        """
        game = game or self.attacker.game
        me = make_fighter(game, (*self.attacker.texts, words))
        foe = make_fighter(game, (*(self.target.texts if target is None else [target]), defense))
        return replace(self, attacker=me, target=foe, **numbers)

    @property
    def scenario(self) -> Scenario:
        return attack_scenario(self.attacker, self.target, self.distance, self.targets, self.attacks)


class AttackMode(NamedTuple):
    """One way to attack with an entrant: the options that it takes, and its standard attack."""

    label: str
    entrant: RecordValue
    options: dict[str, str]
    setup: AttackSetup


class AttackCache:
    """Attacks, worked out and remembered. `spend` is told the price of each that an expression asks for."""

    def __init__(self, game: Game, plan: StudyPlan, roster_from: "AttackCache | None" = None) -> None:
        self.game, self.plan, self._roster_from = game, plan, roster_from
        self.values = GameValues(game)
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
                    make_fighter(game, text)

    def odds(self, setup: AttackSetup) -> AttackOdds:
        if isinstance(result := self._remembered(setup), str):
            raise ForbiddenError(result)
        return result

    def allowed(self, setup: AttackSetup, **changes: Any) -> tuple[AttackSetup, AttackOdds] | None:
        """The attack with these changes, and its odds; or None if the rules forbid it."""
        try:
            setup = setup.changed(**changes)
            return setup, self.odds(setup)
        except ForbiddenError:
            return None

    def _work_out(self, setup: AttackSetup) -> AttackOdds | str:
        try:
            odds = odds_of(setup.scenario)
        except ForbiddenError as error:
            return error.message
        self.count += 1
        return odds

    def _options(self, choice: str) -> list[str]:
        choices = {name: spec for name, spec in self.game.spec.choices.items() if spec.type != "number"}
        if choice not in choices:
            message = f'"{choice}" is not a choice between words in this game.{suggest(choice, choices)}'
            raise QuintainError(message, self.plan.place("attacks", "choices"))
        return self.game.pin_options(choice)

    @cached_property
    def roster(self) -> dict[str, list[AttackMode]]:
        """The ways of each entrant that has any, by the key of its name."""
        if self._roster_from:
            return self._roster_from.roster
        roster = {}
        for entrant in tracked(self.game.entrants, "Listing attacks"):
            record = self.values.entrant(entrant)
            with placed(self.game.place("compare", "entrants", entrant.name)):
                found = list(self._setups(entrant.name, entrant.description))
            varied = [choice for choice in self.options if len({options[choice] for options, _ in found}) > 1]
            modes = []
            for options, setup in found:
                detail = ", ".join(_option_label(choice, options[choice]) for choice in varied)
                label = f"{record.label} ({detail})" if detail else record.label
                modes.append(AttackMode(label, record, options, setup))
            if modes:
                roster[name_key(entrant.name)] = modes
        return roster

    @property
    def left_out(self) -> dict[str, str]:
        """The entrants that have no way to attack, each with the first refusal of the rules."""
        roster = self.roster
        return {name: why for name, why in self._refusals.items() if name_key(name) not in roster}

    def _setups(self, name: str, entrant: str) -> Iterator[tuple[dict[str, str], AttackSetup]]:
        """For each set of options, the standard attack from the first distance at which the rules allow it."""
        game, spec = self.game, self.plan.spec.attacks
        for taken in product(*self.options.values()):
            options = dict(zip(self.options, taken, strict=True))
            texts = self.attacker, entrant, ", ".join(f"{choice}={option}" for choice, option in options.items())
            for distance in (None, *spec.distances):
                try:
                    setup = AttackSetup(make_fighter(game, texts), make_fighter(game, self.target), distance)
                    self.odds(setup)
                except ForbiddenError as error:
                    self._refusals.setdefault(name, error.message)
                    continue
                for pin in spec.if_open:
                    if pinned := self.allowed(setup, words=pin):
                        setup, _ = pinned
                yield options, setup
                break


def _option_label(choice: str, option: str) -> str:
    return f"{choice}={option}" if option in ("yes", "no", "none") else option


def harm(game: Game, odds: AttackOdds) -> Distribution:
    """What an attack does toward a fall: the hurt or, where another pool drains before health, the damage."""
    return odds.measures[game.spec.compare.damage] if game.spec.endurance else odds.hurt


def to_fell(game: Game, odds: AttackOdds) -> float | None:
    """Where the rules can fell a target that has health left, it is the sooner of the two ways."""
    by_health = _attacks_to_fell(harm(game, odds), odds.endurance)
    if odds.falls is None or not odds.chance_to_fell:
        return by_health
    return min(float(1 / odds.chance_to_fell), by_health or math.inf)


@lru_cache(maxsize=4096)
def _attacks_to_fell(hurt: Distribution, health: int) -> float | None:
    """The mean number of such attacks, each independent of the last, that use up the health. None if none would.

    >>> _attacks_to_fell(Distribution({0: 1, 2: 1}), health=3)
    4.0
    """
    harms = [(lost, weight / hurt.total) for lost, weight in hurt.weights.items() if lost > 0]
    harmful = sum(chance for _, chance in harms)
    if not harmful:
        return None
    if health > MOST_HEALTH:
        return health / sum(lost * chance for lost, chance in harms)
    needed = [0.0]
    for left in range(1, health + 1):
        needed.append((1 + sum(chance * needed[left - lost] for lost, chance in harms if lost < left)) / harmful)
    return needed[-1]
