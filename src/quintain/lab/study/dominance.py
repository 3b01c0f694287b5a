"""How the entrants' profiles compare: which are dominated, which are twins, and where a better number does worse."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from quintain.formats import spoken
from quintain.lab.study.profiles import DamageCurve, EntrantProfile


class Advantage(NamedTuple):
    """Something that an entrant has over a rival, and the names or figures that it is about."""

    kind: Literal["merits", "drawback", "perk", "room", "distances", "columns", "unmodelled", "duel"]
    values: tuple[Any, ...] = ()


class Dominated(NamedTuple):
    """An entrant that a rival outdoes in all that is measured. With no `advantages` over it, it is a trap."""

    name: str
    rival: str
    advantages: tuple[Advantage, ...]


class BackwardStep(NamedTuple):
    """A step in a number that moves damage the wrong way: most of all for `name`, and for so many `others`."""

    before: int
    after: int
    name: str
    others: int


def _ranks(profiles: Sequence[EntrantProfile]) -> list[list[int]]:
    """Each entrant's rank in everything that is measured, a higher rank being better: ranks compare faster."""
    scores: list[dict[object, Fraction]] = []
    for profile in profiles:
        own: dict[object, Fraction] = {("damage", target): best.damage for target, best in profile.best_attacks.items()}
        own |= {("cost", target): -best.cost for target, best in profile.best_attacks.items()}
        own |= {("trained", target): damage for target, damage in profile.trained.items()}
        own |= {("pace", target): pace for target, pace in profile.paces}
        for kind, curves in enumerate((profile.by_defense, profile.by_skill)):
            own |= {(kind, field, step): damage for field, curve in curves.items() for step, damage in curve.items()}
        scores.append(own)
    ranks: list[list[int]] = [[] for _ in profiles]
    for key in dict.fromkeys(key for own in scores for key in own):
        rank = {value: index for index, value in enumerate(sorted({own[key] for own in scores if key in own}))}
        for row, own in zip(ranks, scores, strict=True):
            row.append(rank[own[key]] if key in own else -1)
    return ranks


def _advantages(weaker: EntrantProfile, rival: EntrantProfile) -> tuple[Advantage, ...]:
    """Its merits and perks or, if it has none, the first lesser thing."""
    edges = {spoken(name): (own, theirs) for name, own in weaker.merits.items() if own > (theirs := rival.merits[name])}
    # A drawback counts with its sign turned.
    avoided = [name for name, (own, theirs) in edges.items() if own == 0 and theirs == -1]
    gained = tuple(name for name in edges if name not in avoided)
    found = [Advantage("merits", gained)] if gained else []
    found += (Advantage("drawback", (name,)) for name in avoided)
    found += (Advantage("perk", (perk,)) for perk in weaker.perks if perk not in rival.perks)
    better = (away for away, damage in weaker.by_distance.items() if damage > rival.by_distance.get(away, -1))
    lesser = (
        Advantage("room", tuple(gear for gear in weaker.room_for if gear not in rival.room_for)),
        Advantage("distances", tuple(better)),
        Advantage("columns", tuple(cell[0] for cell in weaker.unused_columns if cell not in rival.unused_columns)),
    )
    found = found[:3] or [one for one in lesser if one.values][:1]
    return tuple(found) if weaker.is_modelled else (*found, Advantage("unmodelled"))


def find_dominated(profiles: Sequence[EntrantProfile]) -> list[Dominated]:
    """The entrants that some rival outdoes, the weakest first."""
    ranked = sorted(zip(_ranks(profiles), profiles, strict=True), key=lambda entry: -sum(entry[0]))
    # Whatever a trap beats, its own rival beats too, so traps and copies need not be tried as rivals.
    rivals: dict[object, tuple[list[int], EntrantProfile]] = {}
    found = []
    for ranks, profile in ranked:
        closest: Dominated | None = None
        for other, rival in rivals.values():
            if other != ranks and all(map(int.__ge__, other, ranks)):
                advantages = _advantages(profile, rival)
                if closest is None or len(advantages) <= len(closest.advantages):
                    closest = Dominated(profile.name, rival.name, advantages)
        if closest:
            found.append(closest)
        # A trait that is not modelled may be a drawback, so its bearer proves nothing against another.
        if profile.is_modelled and (not closest or closest.advantages):
            besides = (*profile.merits.values(), profile.perks, profile.room_for, profile.unused_columns)
            rivals.setdefault((*ranks, *besides, *profile.by_distance.items()), (ranks, profile))
    return found[::-1]


def twin_groups(profiles: Sequence[EntrantProfile]) -> list[list[EntrantProfile]]:
    """Entrants whose best attacks have the same odds everywhere, the largest group first."""
    groups: dict[object, list[EntrantProfile]] = {}
    for one in profiles:
        attacks = ((target, tuple(best.odds.chances.items()), best.cost) for target, best in one.best_attacks.items())
        curves = (tuple(curve.items()) for curve in (*one.by_defense.values(), *one.by_skill.values()))
        groups.setdefault((*attacks, *one.trained.items(), *curves), []).append(one)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)


def backward_steps(curves: Mapping[str, DamageCurve], sign: int) -> list[BackwardStep]:
    """The largest first. `sign` is 1 if damage should rise along the curves, and -1 if it should fall."""
    steps: dict[tuple[int, int], list[tuple[Fraction, str]]] = {}
    for name, curve in curves.items():
        for before, after in pairwise(curve):
            if (wrong := (curve[before] - curve[after]) * sign) > 0:
                steps.setdefault((before, after), []).append((wrong, name))
    ranked = sorted(steps, key=lambda step: -max(steps[step])[0])
    return [BackwardStep(*step, max(steps[step])[1], len(steps[step]) - 1) for step in ranked]


def best_buys(profiles: Sequence[EntrantProfile]) -> list[EntrantProfile]:
    """From the cheapest up, those that deal more than everything that is as cheap."""
    found: list[EntrantProfile] = []
    for profile in sorted(profiles, key=lambda profile: (profile.price or 0, -profile.mean_damage)):
        if not found or profile.mean_damage > found[-1].mean_damage:
            found.append(profile)
    return found
