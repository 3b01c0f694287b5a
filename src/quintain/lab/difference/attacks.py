"""How each entrant's standard attack moved."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from quintain.errors import ForbiddenError, Place, placed
from quintain.lab.difference.records import Move, largest_first
from quintain.lab.expressions import UndefinedError
from quintain.lab.expressions.values import as_number
from quintain.lab.study.attacks import Attack
from quintain.lab.study.bench import Way
from quintain.lab.study.inquiry import Inquiry
from quintain.lab.study.profiles import target_label, targets_of
from quintain.work.progress import task


def attack_moves(old: Inquiry, new: Inquiry, names: dict[str, str]) -> tuple[tuple[Move, ...], tuple[Move, ...]]:
    """The moves in damage and in efficiency, each by an entrant's best way to attack. `names` go by their keys."""
    targets = {target_label(text): text for text in old.game.targets or [""]}
    shared = {label: text for label, text in targets_of(new.game).items() if label in targets}
    has_cost = new.game.spec.compare.cost or "efficiency(a)" in new.plan.spec.define
    damage, efficiency = [], []
    with task("Working out attacks", len(names)) as advance:
        for key, name in names.items():
            was, now = (side.bench.roster.get(key, []) for side in (old, new))
            for label, text in shared.items():
                damage.append(Move(name, label, _damage(old, was, targets[label]), _damage(new, now, text)))
            if has_cost:
                efficiency.append(Move(name, "", _best(_efficiencies(old, was)), _best(_efficiencies(new, now))))
            advance(1)
    return largest_first(damage), largest_first(efficiency)


def _best(figures: Iterable[Fraction]) -> Fraction | None:
    return max(figures, default=None)


def _damage(side: Inquiry, ways: list[Way], target: str) -> Fraction | None:
    with placed(side.game.book.declarations.place("compare", "targets")):
        odds = [side.bench.allowed(replace(way.setup, target=(target,))) for way in ways]
    return _best(one.measures[side.game.spec.compare.damage].mean for one in odds if one)


def _efficiencies(side: Inquiry, ways: list[Way]) -> Iterator[Fraction]:
    formula = side.vocabulary.parse("efficiency(a)", Place("efficiency"), ["a"])
    for way in ways:
        side.evaluator.refill()
        with suppress(UndefinedError, ForbiddenError):
            attack = Attack(side.bench, way.setup, way.label, way.entrant)
            yield Fraction(as_number(side.evaluator.value(formula, {"a": attack})))
