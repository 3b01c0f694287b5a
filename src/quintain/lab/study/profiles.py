"""What each entrant does against every target, at each distance and as each number rises; and what that leaves out."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import chain, product
from typing import Any

from quintain.errors import ForbiddenError, QuintainError, placed
from quintain.lab.picking import in_order, spaced, thinned
from quintain.lab.study.attacks import AttackCache, AttackMode, AttackSetup, to_fell
from quintain.lab.study.values import MARK
from quintain.packs.cells import Row, shown
from quintain.packs.game import Game
from quintain.packs.identity import rows_in
from quintain.packs.schema import TraitSpec
from quintain.packs.spelling import name_key, trait_key
from quintain.rolls.distribution import Distribution
from quintain.runtime.fighters import Fighter
from quintain.solvers.attacks import AttackOdds, odds_of
from quintain.work.progress import tracked

MOST_TARGETS = 12
MOST_STEPS = 21
MOST_DISTANCES = 8

DamageCurve = dict[int, Fraction]

_MOST_TRIED = 6
_VERY_FAR = 1_000
_TAKE_A_REACH = {"approach", "can_reach", "pick_foe", "sweep_from"}


@dataclass(frozen=True)
class BestAttack:
    """An entrant's most damaging way against one target. `options` says which, if it has several."""

    options: str
    odds: Distribution
    damage: Fraction
    cost: Fraction
    # The mean number of such attacks that fell the target, if each finds all but its health as new.
    to_fell: float | None
    setup: AttackSetup


@dataclass(frozen=True)
class EntrantProfile:
    """All that the study measures of one entrant. A curve has a gap where its attack is forbidden."""

    name: str
    best_attacks: dict[str, BestAttack]
    trained: dict[str, Fraction]
    by_distance: DamageCurve
    by_defense: dict[str, DamageCurve]
    by_skill: dict[str, DamageCurve]
    merits: dict[str, Fraction]  # more of each is better
    price: Fraction | None
    perks: tuple[str, ...] = ()  # merits in words: what the study says of it, and traits that its attacks do not show
    room_for: tuple[str, ...] = ()
    unused_columns: tuple[tuple[str, str], ...] = ()  # its value in each column that the attacks do not feel
    row: Row | None = None
    fired: frozenset[str] = frozenset()
    lasting: tuple[str, ...] = ()  # its traits that act beyond one attack
    # One over the attacks that it needs, for each target that its attacks leave changed.
    paces: tuple[tuple[str, Fraction], ...] = ()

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
    return {target_label(target): target for target in thinned(game.targets or ("",), MOST_TARGETS)}


def target_label(description: str) -> str:
    return description.partition(":")[0].strip() or "a plain fighter"


def measure_profiles(attacks: AttackCache) -> list[EntrantProfile]:
    entrants = [entrant for entrant in attacks.game.entrants if name_key(entrant.name) in attacks.roster]
    profiler, each = _Profiler(attacks), tracked(entrants, "Working out attacks")
    profiles = (profiler.profile(attacks.roster[name_key(one.name)], one.row) for one in each)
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


def _abilities(fighter: Fighter) -> Iterator[str]:
    """The rows in its lists that carry rules of their own, which may do much that one attack's damage does not show."""
    spec = fighter.game.spec
    for row in rows_in(value for value in fighter.values.values() if isinstance(value, tuple)):
        if any(column.type == "rule" for column in spec.columns_of(row.table).values()):
            yield row.name


class _Profiler:
    def __init__(self, attacks: AttackCache) -> None:
        self.attacks, self.game, self.compare = attacks, attacks.game, attacks.game.spec.compare
        self.targets = targets_of(attacks.game)
        self.told = {name_key(name): text for name, text in attacks.plan.spec.merits.items()}
        self.place = attacks.game.place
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
            rising = plan.spec.attacks.rising
            by_skill = {field: self._curve(modes, "words", field, ends) for field, ends in rising.items()}
        with placed(self.place("compare", "merits")):
            sign = {"more": 1, "less": -1}
            merits = {name: self._amount(row, name) * sign[better] for name, better in compare.merits.items()}
        with placed(self.place("compare", "price")):
            price = self._amount(row, compare.price) if compare.price else None
        at_distance = {away: self._best(modes, distance=away) for away in distances(compare.near, compare.far)}
        traits = self.game.spec.traits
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
            perks=(told,) if told else tuple(_abilities(modes[0].setup.attacker)),
            room_for=tuple(self._room(modes[0])),
            row=row,
            fired=frozenset(self._fired),
            lasting=tuple(name for name in row.traits if _outlasts_attack(traits[name])) if row else (),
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


def best_against(profiles: Sequence[EntrantProfile], target: str) -> dict[str, BestAttack]:
    """The best attack of each entrant that can attack this target."""
    return {one.name: one.best_attacks[target] for one in profiles if target in one.best_attacks}


def damage_against(profiles: Sequence[EntrantProfile], target: str) -> dict[str, Fraction]:
    return {name: best.damage for name, best in best_against(profiles, target).items()}


def with_unmeasured(attacks: AttackCache, profiles: Sequence[EntrantProfile]) -> list[EntrantProfile]:
    """The profiles with their idle traits as perks and, if no merits are named, the columns that no attack uses."""
    spec, compare = attacks.game.spec, attacks.game.spec.compare
    with_rows = [(profile, profile.row) for profile in profiles if profile.row]
    weighed = {trait_key(name) for name in compare.merits}

    @cache
    def is_read_by_rules(trait: str) -> bool:
        # A trait with no effect of its own may be read by the rules as a number, which leaves no trace.
        bearers = [(profile, row, "no") for profile, row in with_rows if trait in row.traits]
        return not spec.traits[trait].effects and _changes_an_attack(attacks, trait, bearers)

    def left_out(profile: EntrantProfile, row: Row) -> Iterator[str]:
        for name, amount in row.traits.items():
            trait = spec.traits[name]
            if trait.flavor or not trait.modelled or trait_key(name) in weighed:
                continue
            if name in profile.lasting or not (name in profile.fired or is_read_by_rules(name)):
                yield name if amount is True else f"{name} {shown(amount)}"

    unused_columns = [] if compare.merits else list(_unused_columns(attacks, with_rows))

    def completed(profile: EntrantProfile, row: Row) -> EntrantProfile:
        cells = tuple((column, shown(row.cells.get(column))) for column in unused_columns)
        return replace(profile, perks=(*profile.perks, *left_out(profile, row)), unused_columns=cells)

    return [completed(profile, profile.row) if profile.row else profile for profile in profiles]


def _unused_columns(attacks: AttackCache, with_rows: Sequence[tuple[EntrantProfile, Row]]) -> Iterator[str]:
    spec = attacks.game.spec
    for name, column in spec.columns_of(with_rows[0][1].table).items() if with_rows else ():
        values = in_order(shown(row.cells.get(name)) for _, row in with_rows)
        if len(values) > 1 and column.type != "text" and name != spec.compare.price:
            following = dict(zip(values, [*values[1:], values[0]], strict=True))
            changes = [(one, row, following[shown(row.cells.get(name))]) for one, row in with_rows]
            if not _changes_an_attack(attacks, name, changes):
                yield name


def _changes_an_attack(attacks: AttackCache, name: str, changes: Sequence[tuple[EntrantProfile, Row, str]]) -> bool:
    """Whether giving a few rows these other values of a column or trait changes any attack that the study measures."""
    tried = thinned(changes, _MOST_TRIED)
    try:
        changed = attacks.game.changed(sets={f"{row.table}.{row.name}.{name}": value for _, row, value in tried})
        return any(_differs(attacks, changed, setup) for profile, _, _ in tried for setup in _setups(profile, attacks))
    except QuintainError:  # The made-up values may make no sense together.
        return False


def _setups(profile: EntrantProfile, attacks: AttackCache) -> Iterator[AttackSetup]:
    setups = [best.setup for best in profile.best_attacks.values()]
    yield from setups
    compare = attacks.game.spec.compare
    yield from (replace(setups[0], distance=away) for away in (compare.near + 1, compare.far))


def _differs(attacks: AttackCache, changed: Game, setup: AttackSetup) -> bool:
    before = attacks.allowed(setup)
    try:
        after = odds_of(setup.changed(game=changed).scenario)
    except ForbiddenError:
        return before is not None
    return before is None or before[1].measures != after.measures


def has_endless_reach(attacks: AttackCache) -> bool:
    """Whether turns go by reach, but an attack is the same from any distance."""
    definitions = attacks.game.rules.definitions
    calls = (node.func for one in definitions.values() for node in ast.walk(one.syntax) if isinstance(node, ast.Call))
    uses_reach = any(isinstance(name, ast.Name) and name.id in _TAKE_A_REACH for name in calls)
    if not (uses_reach and attacks.roster and {"turn", "one_attack"} <= definitions.keys()):
        return False
    for mode, away in product(chain(*attacks.roster.values()), (attacks.game.spec.compare.far, _VERY_FAR)):
        far = attacks.allowed(mode.setup, distance=away)
        if far is None or far[1].measures != attacks.odds(mode.setup).measures:
            return False
    return True
