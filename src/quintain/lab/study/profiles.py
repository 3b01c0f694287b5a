"""What each entrant does against every target, at each distance, and as each number rises: the general study's data."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from quintain.errors import ForbiddenError, placed
from quintain.lab.picking import spaced
from quintain.lab.study.attacks import AttackCache, AttackMode, AttackSetup, to_fell
from quintain.lab.study.values import MARK
from quintain.packs.cells import Row
from quintain.packs.game import Game
from quintain.packs.schema import TraitSpec
from quintain.packs.spelling import name_key
from quintain.rolls.distribution import Distribution
from quintain.solvers.attacks import AttackOdds
from quintain.work.progress import task

MOST_TARGETS = 12
MOST_STEPS = 21
MOST_DISTANCES = 8

DamageCurve = dict[int, Fraction]


@dataclass(frozen=True)
class BestAttack:
    """An entrant's most damaging way against one target. `options` says which, if it has several."""

    options: str
    odds: Distribution
    damage: Fraction
    cost: Fraction
    to_fell: float | None
    """The mean number of such attacks that fell the target, if each finds all but its health as new."""
    setup: AttackSetup


@dataclass(frozen=True)
class EntrantProfile:
    """A curve is mean damage by a number, with a gap where the attack is forbidden. More of a merit is better."""

    name: str
    best_attacks: dict[str, BestAttack]
    trained: dict[str, Fraction]
    by_distance: DamageCurve
    by_defense: dict[str, DamageCurve]
    by_skill: dict[str, DamageCurve]
    merits: dict[str, Fraction]
    price: Fraction | None
    perks: tuple[str, ...] = ()
    """Merits in words: what the study says of it, and traits that its attacks do not show."""
    room_for: tuple[str, ...] = ()
    unused_columns: tuple[tuple[str, str], ...] = ()
    """Its value in each column that the attacks do not feel."""
    row: Row | None = None
    fired: frozenset[str] = frozenset()
    lasting: tuple[str, ...] = ()
    """Its traits that act beyond one attack."""
    paces: tuple[tuple[str, Fraction], ...] = ()
    """One over the attacks that it needs, for each target that its attacks leave changed."""

    @property
    def is_modelled(self) -> bool:
        return MARK not in self.name

    @property
    def mean_damage(self) -> Fraction:
        return Fraction(sum(best.damage for best in self.best_attacks.values()), len(self.best_attacks) or 1)


def distances(near: int, far: int) -> list[int]:
    """Close together at first, since that is where reach tells.

    >>> distances(1, 12)
    [1, 2, 3, 4, 6, 8, 10, 12]
    """
    near, far = sorted((near, far))
    if far - near < MOST_DISTANCES:
        return list(range(near, far + 1))
    return [*range(near, near + 3), *spaced(near + 3, far, MOST_DISTANCES - 3)]


def targets_of(game: Game) -> dict[str, str]:
    """The description of each target, by its label."""
    targets = game.targets or ("",)
    chosen = (targets[index] for index in spaced(0, len(targets) - 1, MOST_TARGETS))
    return {target_label(target): target for target in chosen}


def target_label(description: str) -> str:
    return description.partition(":")[0].strip() or "a plain fighter"


def measure_profiles(attacks: AttackCache) -> list[EntrantProfile]:
    entrants = [entrant for entrant in attacks.game.entrants if name_key(entrant.name) in attacks.roster]
    profiler, profiles = _Profiler(attacks), []
    with task("Working out attacks", len(entrants)) as advance:
        for entrant in entrants:
            profiles.append(profiler.profile(attacks.roster[name_key(entrant.name)], entrant.row))
            advance(1)
    return [profile for profile in profiles if profile.best_attacks]


def check_comparison(attacks: AttackCache) -> None:
    """Finds any fault in what the pack asks to compare, by trying it on one entrant."""
    for entrant in attacks.game.entrants:
        if modes := attacks.roster.get(name_key(entrant.name)):
            _Profiler(attacks).profile(modes, entrant.row)
            return


def _outlasts_attack(trait: TraitSpec) -> bool:
    """Whether a trait defends, adds an option or touches a fighter: one attack's damage cannot show all it is worth."""
    touches = (effect.side == "defender" or re.search(r"\b(me|foe)\b", effect.do) for effect in trait.effects)
    return bool(trait.option) or any(touches)


class _Profiler:
    def __init__(self, attacks: AttackCache) -> None:
        self.attacks, self.game, self.compare = attacks, attacks.game, attacks.game.spec.compare
        self.targets = targets_of(attacks.game)
        self.told = {name_key(name): text for name, text in attacks.plan.spec.merits.items()}
        self.place = attacks.game.rulebook.declarations.place
        self._fired: set[str] = set()

    def profile(self, modes: list[AttackMode], row: Row | None) -> EntrantProfile:
        compare, plan, targets = self.compare, self.attacks.plan, self.targets.items()
        self._fired.clear()
        with placed(self.place("compare", "targets")):
            best_attacks = {label: self._best_attack(modes, target) for label, target in targets}
        with placed(self.place("compare", "trained")):
            trained = {
                label: self._best_attack(modes, text, compare.trained) for label, text in targets if compare.trained
            }
        with placed(self.place("compare", "defenses")):
            by_defense = {field: self._curve(modes, "defense", field, ends) for field, ends in compare.defenses.items()}
        with placed(plan.place("attacks", "rising")):
            by_skill = {
                field: self._curve(modes, "words", field, ends) for field, ends in plan.spec.attacks.rising.items()
            }
        with placed(self.place("compare", "merits")):
            sign = {"more": 1, "less": -1}
            merits = {name: self._amount(row, name) * sign[better] for name, better in compare.merits.items()}
        with placed(self.place("compare", "price")):
            price = self._amount(row, compare.price) if compare.price else None
        at_distance = {away: self._best(modes, distance=away) for away in distances(compare.near, compare.far)}
        told = self.told.get(name_key(modes[0].entrant.label.removesuffix(MARK)))
        return EntrantProfile(
            modes[0].entrant.label,
            {label: best for label, best in best_attacks.items() if best},
            {label: best.damage for label, best in trained.items() if best},
            {away: self._damage(best[1]) for away, best in at_distance.items() if best},
            by_defense,
            by_skill,
            merits | ({compare.price: -price} if compare.price and price is not None else {}),
            price,
            perks=(told,) if told else (),
            room_for=tuple(self._room(modes[0])),
            row=row,
            fired=frozenset(self._fired),
            lasting=tuple(
                name for name in (row.traits if row else ()) if _outlasts_attack(self.game.spec.traits[name])
            ),
        )

    def _room(self, mode: AttackMode) -> Iterator[str]:
        for gear in filter(None, self.compare.loadouts):
            with placed(self.place("compare", "loadouts")), suppress(ForbiddenError):
                mode.setup.attacker.with_words(gear)
                yield gear

    def _best(self, modes: list[AttackMode], **changes: Any) -> tuple[AttackMode, AttackOdds] | None:
        """The most damaging of the modes that the rules allow with these changes."""
        tried = ((mode, self.attacks.allowed(mode.setup, **changes)) for mode in modes)
        allowed = [(mode._replace(setup=found[0]), found[1]) for mode, found in tried if found]
        self._fired.update(*(odds.fired for _, odds in allowed))
        return max(allowed, key=lambda found: (self._damage(found[1]), -self._cost(found[1])), default=None)

    def _damage(self, odds: AttackOdds) -> Fraction:
        return odds.measures[self.compare.damage].mean

    def _cost(self, odds: AttackOdds) -> Fraction:
        return odds.measures[self.compare.cost].mean if self.compare.cost else Fraction(1)

    def _best_attack(self, modes: list[AttackMode], target: str, words: str = "") -> BestAttack | None:
        if not (best := self._best(modes, target=target, words=words)):
            return None
        mode, odds = best
        options, damage = mode.label.removeprefix(mode.entrant.label).strip(" ()"), odds.measures[self.compare.damage]
        return BestAttack(options, damage, damage.mean, self._cost(odds), to_fell(self.game, odds), mode.setup)

    def _curve(self, modes: list[AttackMode], change: str, field: str, ends: list[int]) -> DamageCurve:
        """The best damage as a field goes from one end to the other, by that keyword of `AttackSetup.changed`."""
        steps = spaced(ends[0], ends[1], MOST_STEPS)
        bests = {step: self._best(modes, **{change: f"{field}={step}"}) for step in steps}
        return {step: self._damage(best[1]) for step, best in bests.items() if best}

    def _amount(self, row: Row | None, name: str) -> Fraction:
        """A column's or a trait's value as a number. Words count by their place among the column's options."""
        if row is None:
            return Fraction(0)
        columns = self.game.spec.columns_of(row.table)
        link, _, rest = name.partition(".")
        if rest and link in columns:
            linked = row.cells[link]
            return self._amount(linked if isinstance(linked, Row) else None, rest)
        name, is_trait = self.game.rulebook.trait_or_column(row.table, name, columns)
        value = row.traits.get(name) if is_trait else row.cells[name]
        if not is_trait and isinstance(value, str) and value in columns[name].options:
            return Fraction(columns[name].options.index(value))
        if isinstance(value, int | Fraction):
            return Fraction(value)
        return Fraction(len(value) if isinstance(value, tuple) else bool(value))


def damage_against(profiles: Sequence[EntrantProfile], target: str) -> dict[str, Fraction]:
    return {one.name: one.best_attacks[target].damage for one in profiles if target in one.best_attacks}
