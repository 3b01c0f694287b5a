"""What each entrant does against every target, at each distance, and as each number rises: the general study's data."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from quintain.chance import Distribution
from quintain.engine.fighters import prepare
from quintain.engine.odds import AttackOdds
from quintain.errors import ForbiddenError, placed
from quintain.lab.picking import spaced
from quintain.lab.study.bench import Bench, Setup, Way
from quintain.lab.study.subjects import MARK, to_fell
from quintain.packs.cells import Row
from quintain.packs.game import Game
from quintain.packs.keys import name_key
from quintain.packs.schema import TraitSpec
from quintain.work.progress import task

MOST_TARGETS = 12
MOST_STEPS = 21
MOST_DISTANCES = 8

Curve = dict[int, Fraction]


@dataclass(frozen=True)
class Blow:
    """An entrant's most damaging way against one target. `options` says which, if it has several."""

    options: str
    odds: Distribution
    damage: Fraction
    cost: Fraction
    to_fell: float | None
    """The mean number of such attacks that fell the target, if each finds all but its health as new."""
    setup: Setup


@dataclass(frozen=True)
class Profile:
    """A curve is mean damage by a number, with a gap where the attack is forbidden. More of a merit is better."""

    name: str
    blows: dict[str, Blow]
    trained: dict[str, Fraction]
    by_distance: Curve
    by_defense: dict[str, Curve]
    by_skill: dict[str, Curve]
    merits: dict[str, Fraction]
    price: Fraction | None
    perks: tuple[str, ...] = ()
    """Merits in words: what the study says of it, and traits that its attacks do not show."""
    room_for: tuple[str, ...] = ()
    unfelt: tuple[tuple[str, str], ...] = ()
    """Its value in each column that the attacks do not feel."""
    row: Row | None = None
    fired: frozenset[str] = frozenset()
    lasting: tuple[str, ...] = ()
    """Its traits that act beyond the blow."""
    paces: tuple[tuple[str, Fraction], ...] = ()
    """One over the attacks that it needs, for each target that its attacks leave changed."""

    @property
    def is_modelled(self) -> bool:
        return MARK not in self.name

    @property
    def mean_damage(self) -> Fraction:
        return Fraction(sum(blow.damage for blow in self.blows.values()), len(self.blows) or 1)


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


def measure_profiles(bench: Bench) -> list[Profile]:
    entrants = [entrant for entrant in bench.game.entrants if name_key(entrant.name) in bench.roster]
    profiler, profiles = _Profiler(bench), []
    with task("Working out attacks", len(entrants)) as advance:
        for entrant in entrants:
            profiles.append(profiler.profile(bench.roster[name_key(entrant.name)], entrant.row))
            advance(1)
    return [profile for profile in profiles if profile.blows]


def check_comparison(bench: Bench) -> None:
    """Finds any fault in what the pack asks to compare, by trying it on one entrant."""
    for entrant in bench.game.entrants:
        if ways := bench.roster.get(name_key(entrant.name)):
            _Profiler(bench).profile(ways, entrant.row)
            return


def _acts_beyond_the_blow(trait: TraitSpec) -> bool:
    """Whether a trait defends, adds an option or touches a fighter: one attack's damage cannot show all it is worth."""
    touches = (effect.side == "defender" or re.search(r"\b(me|foe)\b", effect.do) for effect in trait.effects)
    return bool(trait.option) or any(touches)


class _Profiler:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.game, self.compare = bench, bench.game, bench.game.spec.compare
        self.targets = targets_of(bench.game)
        self.told = {name_key(name): text for name, text in bench.plan.spec.merits.items()}
        self.place = bench.game.book.declarations.place
        self._fired: set[str] = set()

    def profile(self, ways: list[Way], row: Row | None) -> Profile:
        compare = self.compare
        self._fired.clear()
        with placed(self.place("compare", "targets")):
            blows = {label: self._blow(ways, target) for label, target in self.targets.items()}
        with placed(self.place("compare", "trained")):
            skilled = [
                way._replace(setup=replace(way.setup, attacker=(*way.setup.attacker, compare.trained))) for way in ways
            ]
            trained = {label: self._blow(skilled, text) for label, text in self.targets.items() if compare.trained}
        with placed(self.place("compare", "defenses")):
            by_defense = self._curves(ways, compare.defenses, lambda s, word: replace(s, target=(*s.target, word)))
        with placed(self.bench.plan.place("attacks", "rising")):
            rising = self.bench.plan.spec.attacks.rising
            by_skill = self._curves(ways, rising, lambda s, word: replace(s, attacker=(*s.attacker, word)))
        with placed(self.place("compare", "merits")):
            sign = {"more": 1, "less": -1}
            merits = {name: self._amount(row, name) * sign[better] for name, better in compare.merits.items()}
        with placed(self.place("compare", "price")):
            price = self._amount(row, compare.price) if compare.price else None
        by_distance = self._curve(ways, distances(compare.near, compare.far), lambda s, away: replace(s, distance=away))
        told = self.told.get(name_key(ways[0].entrant.label.removesuffix(MARK)))
        return Profile(
            ways[0].entrant.label,
            {label: blow for label, blow in blows.items() if blow},
            {label: blow.damage for label, blow in trained.items() if blow},
            by_distance,
            by_defense,
            by_skill,
            merits | ({compare.price: -price} if compare.price and price is not None else {}),
            price,
            perks=(told,) if told else (),
            room_for=tuple(self._room(ways[0])),
            row=row,
            fired=frozenset(self._fired),
            lasting=tuple(
                name for name in (row.traits if row else ()) if _acts_beyond_the_blow(self.game.spec.traits[name])
            ),
        )

    def _room(self, way: Way) -> Iterator[str]:
        for gear in filter(None, self.compare.loadouts):
            with placed(self.place("compare", "loadouts")), suppress(ForbiddenError):
                prepare(self.game, (*way.setup.attacker, gear))
                yield gear

    def _best(self, tries: Iterable[tuple[Way, Setup]]) -> tuple[Way, AttackOdds] | None:
        allowed = [(way, odds) for way, setup in tries if (odds := self.bench.allowed(setup))]
        self._fired.update(*(odds.fired for _, odds in allowed))
        return max(allowed, key=lambda found: (self._damage(found[1]), -self._cost(found[1])), default=None)

    def _damage(self, odds: AttackOdds) -> Fraction:
        return odds.measures[self.compare.damage].mean

    def _cost(self, odds: AttackOdds) -> Fraction:
        return odds.measures[self.compare.cost].mean if self.compare.cost else Fraction(1)

    def _blow(self, ways: list[Way], target: str) -> Blow | None:
        if not (best := self._best((way, replace(way.setup, target=(target,))) for way in ways)):
            return None
        way, odds = best
        options = way.label.removeprefix(way.entrant.label).strip(" ()")
        needed, setup = to_fell(self.game, odds), replace(way.setup, target=(target,))
        return Blow(options, odds.measures[self.compare.damage], self._damage(odds), self._cost(odds), needed, setup)

    def _curve(self, ways: list[Way], steps: list[int], change: Callable[[Setup, int], Setup]) -> Curve:
        bests = {step: self._best((way, change(way.setup, step)) for way in ways) for step in steps}
        return {step: self._damage(best[1]) for step, best in bests.items() if best}

    def _curves(
        self, ways: list[Way], ranges: Mapping[str, list[int]], add: Callable[[Setup, str], Setup]
    ) -> dict[str, Curve]:
        def curve(field: str, first: int, last: int) -> Curve:
            return self._curve(ways, spaced(first, last, MOST_STEPS), lambda setup, step: add(setup, f"{field}={step}"))

        return {field: curve(field, *ends) for field, ends in ranges.items()}

    def _amount(self, row: Row | None, name: str) -> Fraction:
        """A column's or a trait's value as a number. Words count by their place among the column's options."""
        if row is None:
            return Fraction(0)
        columns = self.game.spec.columns_of(row.table)
        link, _, rest = name.partition(".")
        if rest and link in columns:
            linked = row.cells[link]
            return self._amount(linked if isinstance(linked, Row) else None, rest)
        name, is_trait = self.game.book.trait_or_column(row.table, name, columns)
        value = row.traits.get(name) if is_trait else row.cells[name]
        if not is_trait and isinstance(value, str) and value in columns[name].options:
            return Fraction(columns[name].options.index(value))
        if isinstance(value, int | Fraction):
            return Fraction(value)
        return Fraction(len(value) if isinstance(value, tuple) else bool(value))
