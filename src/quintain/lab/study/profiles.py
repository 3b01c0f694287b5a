"""What each entrant does against every target, at each distance and as each number rises."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, product
from typing import Any

from quintain.errors import placed
from quintain.lab.balance.evidence import Evidence, game_args
from quintain.lab.balance.parts import amount_of
from quintain.lab.picking import spaced, thinned
from quintain.lab.study.attacks import AttackCache, AttackMode, AttackSetup, to_fell
from quintain.lab.study.values import MARK
from quintain.packs.cells import Row
from quintain.packs.game import Game
from quintain.packs.schema import TraitSpec
from quintain.packs.spelling import name_key
from quintain.packs.words import merged
from quintain.rolls.distribution import Distribution
from quintain.solvers.attacks import AttackOdds
from quintain.work.progress import tracked

MOST_TARGETS = 12
MOST_STEPS = 21
MOST_DISTANCES = 8

DamageCurve = dict[int, Fraction]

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
    by_distance: DamageCurve
    by_defense: dict[str, DamageCurve]
    by_skill: dict[str, DamageCurve]
    price: Fraction | None
    lasting: tuple[str, ...] = ()  # its traits that act beyond one attack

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


class _Profiler:
    def __init__(self, attacks: AttackCache) -> None:
        self.attacks, self.game, self.compare = attacks, attacks.game, attacks.game.spec.compare
        self.targets = targets_of(attacks.game)
        self.place = attacks.game.place

    def profile(self, modes: list[AttackMode], row: Row | None) -> EntrantProfile:
        compare, plan, targets = self.compare, self.attacks.plan, self.targets.items()
        with placed(self.place("compare", "targets")):
            best_attacks = {label: self._best_attack(modes, target) for label, target in targets}
        with placed(self.place("compare", "defenses")):
            by_defense = {field: self._curve(modes, "defense", field, ends) for field, ends in compare.defenses.items()}
        with placed(plan.place("attacks", "rising")):
            rising = plan.spec.attacks.rising
            by_skill = {field: self._curve(modes, "words", field, ends) for field, ends in rising.items()}
        with placed(self.place("compare", "price")):
            price = amount_of(self.game, row, compare.price) if compare.price else None
        at_distance = {away: self.best(modes, distance=away) for away in distances(compare.near, compare.far)}
        traits = self.game.spec.traits
        return EntrantProfile(
            modes[0].entrant.label,
            {label: best for label, best in best_attacks.items() if best},
            {away: self._damage(best[1]) for away, best in at_distance.items() if best},
            by_defense,
            by_skill,
            price,
            lasting=tuple(name for name in row.traits if _outlasts_attack(traits[name])) if row else (),
        )

    def best(self, modes: list[AttackMode], **changes: Any) -> tuple[AttackMode, AttackOdds] | None:
        """The most damaging of the modes that the rules allow with these changes."""
        tried = ((mode, self.attacks.allowed(mode.setup, **changes)) for mode in modes)
        allowed = [(mode._replace(setup=found[0]), found[1]) for mode, found in tried if found]
        return max(allowed, key=lambda found: (self._damage(found[1]), -self._cost(found[1])), default=None)

    def _damage(self, odds: AttackOdds) -> Fraction:
        return odds.measures[self.compare.damage].mean

    def _cost(self, odds: AttackOdds) -> Fraction:
        return odds.measures[self.compare.cost].mean if self.compare.cost else Fraction(1)

    def _best_attack(self, modes: list[AttackMode], target: str) -> BestAttack | None:
        if not (best := self.best(modes, target=target)):
            return None
        mode, odds = best
        options, damage = mode.label.removeprefix(mode.entrant.label).strip(" ()"), odds.measures[self.compare.damage]
        return BestAttack(options, damage, damage.mean, self._cost(odds), to_fell(self.game, odds), mode.setup)

    def _curve(self, modes: list[AttackMode], change: str, field: str, ends: list[int]) -> DamageCurve:
        """The best damage as a field goes from one end to the other, by that keyword of `AttackSetup.changed`."""
        steps = spaced(ends[0], ends[1], MOST_STEPS)
        bests = {step: self.best(modes, **{change: f"{field}={step}"}) for step in steps}
        return {step: self._damage(best[1]) for step, best in bests.items() if best}


def damage_evidence(attacks: AttackCache, name: str, changes: Mapping[str, Any]) -> Evidence:
    """The command for an entrant's most damaging attack, with these keywords of `AttackSetup.changed`."""
    game, found = attacks.game, _Profiler(attacks).best(attacks.roster[name_key(name.removesuffix(MARK))], **changes)
    assert found
    setup, damage = found[0].setup, game.spec.compare.damage
    named, *changed = game_args(game)
    sides = (merged(game, *one.texts) for one in (setup.attacker, setup.target))
    args = "odds", named, *sides, *(("--distance", str(setup.distance)) if setup.distance else ()), *changed
    return Evidence(args, f"{damage}.mean", str(found[1].measures[damage].mean))


def best_against(profiles: Sequence[EntrantProfile], target: str) -> dict[str, BestAttack]:
    """The best attack of each entrant that can attack this target."""
    return {one.name: one.best_attacks[target] for one in profiles if target in one.best_attacks}


def damage_against(profiles: Sequence[EntrantProfile], target: str) -> dict[str, Fraction]:
    return {name: best.damage for name, best in best_against(profiles, target).items()}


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
