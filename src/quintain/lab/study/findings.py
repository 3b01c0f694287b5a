"""What the profiles show: leaders, entrants that are beaten everywhere, twins, and numbers that work backward."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeVar

from quintain.errors import listed
from quintain.lab.picking import leaders
from quintain.lab.study.profiles import Curve, Profile
from quintain.lab.study.records import Finding
from quintain.lab.wording import figure, spoken

MOST_TOLD = 5
MOST_TWINS = 3
MOST_EXCUSED = 3
LEADS, HARD, BEATEN = "What leads", "Hard to hurt", "Beaten everywhere"
TWINS = "Twins"

Item = TypeVar("Item")


class Beaten(NamedTuple):
    """An entrant that a rival outdoes in all that is measured. `amends` says what it has over the closest."""

    name: str
    rival: str
    amends: tuple[str, ...]


def against(profiles: Sequence[Profile], target: str) -> dict[str, Fraction]:
    return {profile.name: profile.blows[target].damage for profile in profiles if target in profile.blows}


def lead_findings(profiles: Sequence[Profile], targets: Sequence[str]) -> Iterator[Finding]:
    led: dict[tuple[str, ...], list[str]] = {}
    for target in targets:
        if any(against(profiles, target).values()):
            led.setdefault(tuple(leaders(against(profiles, target))), []).append(target)
        else:
            yield Finding(LEADS, f"No single attack can harm {target}.", "by-target")
    for names, those in led.items():
        figures = (f"{target} ({figure(against(profiles, target)[names[0]], 2)})" for target in those)
        verb = "deals" if len(names) == 1 else "tie for"
        text = f"{listed(names, most=4)} {verb} the most mean damage against {listed(figures)}."
        yield Finding(LEADS, text, "by-target")


def _marks(profiles: Sequence[Profile]) -> list[list[int]]:
    """Each entrant's rank in everything that is measured, a higher rank being better: ranks compare faster."""
    scores: list[dict[object, Fraction]] = []
    for profile in profiles:
        own: dict[object, Fraction] = {("damage", target): blow.damage for target, blow in profile.blows.items()}
        own |= {("cost", target): -blow.cost for target, blow in profile.blows.items()}
        own |= {("trained", target): damage for target, damage in profile.trained.items()}
        own |= {("pace", target): pace for target, pace in profile.paces}
        for kind, curves in enumerate((profile.by_defense, profile.by_skill)):
            own |= {(kind, field, step): damage for field, curve in curves.items() for step, damage in curve.items()}
        scores.append(own)
    marks: list[list[int]] = [[] for _ in profiles]
    for key in dict.fromkeys(key for own in scores for key in own):
        rank = {value: index for index, value in enumerate(sorted({own[key] for own in scores if key in own}))}
        for row, own in zip(marks, scores, strict=True):
            row.append(rank[own[key]] if key in own else -1)
    return marks


def _amends(weaker: Profile, rival: Profile) -> tuple[str, ...]:
    edges = {spoken(name): (own, theirs) for name, own in weaker.merits.items() if own > (theirs := rival.merits[name])}
    # A drawback counts with its sign turned.
    avoided = [name for name, (own, theirs) in edges.items() if own == 0 and theirs == -1]
    gained = [name for name in edges if name not in avoided]
    found = [f"has the edge in {listed(gained, most=3)}"] * bool(gained)
    found += [f"avoids the drawback “{name}”" for name in avoided]
    found += [f"has {perk}" for perk in weaker.perks if perk not in rival.perks]
    found = found or [f"leaves room for {gear}" for gear in weaker.room_for if gear not in rival.room_for][:1]
    if better := [away for away, damage in weaker.by_distance.items() if damage > rival.by_distance.get(away, -1)]:
        found = found or [f"does better {'from' if len(better) > 1 else 'at'} distance {better[0]}"]
    unlike = [spoken(column) for column, value in weaker.unfelt if (column, value) not in rival.unfelt]
    found = found or [f"differs in {listed(unlike, most=3)}, which no measured attack feels"] * bool(unlike)
    return (*found[:3], *([] if weaker.is_modelled else ["has traits that are not modelled"]))


def beaten(profiles: Sequence[Profile]) -> list[Beaten]:
    """The entrants that some rival outdoes, the weakest first."""
    ranked = sorted(zip(_marks(profiles), profiles, strict=True), key=lambda entry: -sum(entry[0]))
    # Whatever a trap beats, its own rival beats too, so traps and copies need not be tried as rivals.
    rivals: dict[object, tuple[list[int], Profile]] = {}
    found = []
    for marks, profile in ranked:
        closest: Beaten | None = None
        for other, rival in rivals.values():
            if other != marks and all(map(int.__ge__, other, marks)):
                amends = _amends(profile, rival)
                if closest is None or len(amends) <= len(closest.amends):
                    closest = Beaten(profile.name, rival.name, amends)
        if closest:
            found.append(closest)
        # A trait that is not modelled may be a drawback, so its bearer proves nothing against another.
        if profile.is_modelled and (not closest or closest.amends):
            besides = (*profile.merits.values(), profile.perks, profile.room_for, profile.unfelt)
            rivals.setdefault((*marks, *besides, *profile.by_distance.items()), (marks, profile))
    return found[::-1]


def beaten_findings(found: Sequence[Beaten], noun: str) -> Iterator[Finding]:
    traps, excused = [one for one in found if not one.amends], [one for one in found if one.amends]
    texts = []
    for index, trap in enumerate(traps[:MOST_TOLD]):
        why = "deals as much or more against every target and defense, costs no more, and lacks none of its merits"
        first = f"{trap.name} looks like a trap: {trap.rival} {why}."
        texts.append(f"{trap.name} is a trap in the same way: {trap.rival} outdoes it." if index else first)
    if rest := [trap.name for trap in traps[MOST_TOLD:]]:
        texts.append(f"The other traps: {listed(rest, most=8)}.")
    if not traps:
        why = "has something to make up for it" if excused else "does better somewhere, or costs less"
        texts.append(f"By single attacks, no {noun} is a trap: each that deals less than a rival {why}.")
    told = MOST_EXCUSED + (len(excused) == MOST_EXCUSED + 1)
    texts += (f"{one.name} is outdone by {one.rival}, but {listed(one.amends)}." for one in excused[:told])
    if rest := [one.name for one in excused[told:]]:
        texts.append(f"Also outdone, but with something to make up for it: {listed(rest, most=8)}.")
    yield from (Finding(BEATEN, text, "by-target") for text in texts)


def _differences(twins: Sequence[Profile]) -> list[str]:
    def unshared(lists: Sequence[Sequence[Item]]) -> list[Item]:
        return [item for own in lists for item in own if any(item not in other for other in lists)]

    apart = [spoken(name) for name in twins[0].merits if len({twin.merits[name] for twin in twins}) > 1]
    apart += unshared([twin.perks for twin in twins])
    apart += (spoken(column) for column, _ in unshared([twin.unfelt for twin in twins]))
    if any(twin.by_distance != twins[0].by_distance for twin in twins) and not {"reach", "range"} & set(apart):
        apart.append("reach")
    apart = apart or [f"room for {gear}" for gear in unshared([twin.room_for for twin in twins])]
    if not all(twin.is_modelled for twin in twins):
        apart.append("traits that are not modelled")
    return list(dict.fromkeys(apart))


def twin_findings(profiles: Sequence[Profile]) -> Iterator[Finding]:
    groups: dict[object, list[Profile]] = {}
    for profile in profiles:
        blows = ((target, tuple(blow.odds.chances.items()), blow.cost) for target, blow in profile.blows.items())
        curves = (tuple(curve.items()) for curve in (*profile.by_defense.values(), *profile.by_skill.values()))
        groups.setdefault((*blows, *profile.trained.items(), *curves), []).append(profile)
    twins = sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)
    for group in twins[:MOST_TWINS]:
        apart = _differences(group)
        names = listed((twin.name for twin in group), most=5)
        rest = f"they differ in {listed(apart, most=5)}" if apart else "nothing in this study tells them apart"
        yield Finding(TWINS, f"At their best, {names} have the same odds against every target; {rest}.", "by-target")
    if len(twins) > MOST_TWINS:
        yield Finding(TWINS, f"In all there are {len(twins):,} such groups.", "by-target")


def backward_findings(curves: Mapping[str, Curve], field: str, whose: str, sign: int, chart: str) -> Iterator[Finding]:
    """Steps where a better number moves the damage the wrong way. `sign` is 1 if it should rise, else -1."""
    steps: dict[tuple[int, int], list[tuple[Fraction, str]]] = {}
    for name, curve in curves.items():
        for before, after in pairwise(curve):
            if (wrong := (curve[before] - curve[after]) * sign) > 0:
                steps.setdefault((before, after), []).append((wrong, name))
    for (before, after), cases in sorted(steps.items(), key=lambda entry: -max(entry[1])[0])[:MOST_TOLD]:
        name = max(cases)[1]
        others = f", and {len(cases) - 1:,} more go the same way" if len(cases) > 1 else ""
        text = (
            f"{whose} {spoken(field)} of {after} is worse than one of {before}: the mean damage of {name} goes from "
            f"{figure(curves[name][before])} to {figure(curves[name][after])}{others}."
        )
        yield Finding("Better, but worse", text, chart)
