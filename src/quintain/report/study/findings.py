"""The findings of single attacks: leaders, traps, twins, and numbers that work backward."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from quintain.errors import listed
from quintain.formats import figure, percentage, spoken
from quintain.lab.picking import in_order, leaders
from quintain.lab.study.dominance import Advantage, Dominated, backward_steps, twin_groups
from quintain.lab.study.profiles import DamageCurve, EntrantProfile, damage_against
from quintain.report.study.records import Finding

_Item = TypeVar("_Item")

LEADS, BEATEN, TWINS = "What leads", "Beaten everywhere", "Twins"
MOST_TOLD = 5
MOST_TWINS = 3
MOST_EXCUSED = 3


def lead_findings(profiles: Sequence[EntrantProfile], targets: Sequence[str]) -> Iterator[Finding]:
    led: dict[tuple[str, ...], list[str]] = {}
    for target in targets:
        if any(damage_against(profiles, target).values()):
            led.setdefault(tuple(leaders(damage_against(profiles, target))), []).append(target)
        else:
            yield Finding(LEADS, f"No single attack can harm {target}.", "by-target")
    for names, those in led.items():
        figures = (f"{target} ({figure(damage_against(profiles, target)[names[0]], 2)})" for target in those)
        verb = "deals" if len(names) == 1 else "tie for"
        text = f"{listed(names, most=4)} {verb} the most mean damage against {listed(figures)}."
        yield Finding(LEADS, text, "by-target")


def dominance_findings(found: Sequence[Dominated], noun: str) -> Iterator[Finding]:
    traps, excused = [one for one in found if not one.advantages], [one for one in found if one.advantages]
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
    texts += (
        f"{one.name} is outdone by {one.rival}, but {listed(map(_advantage, one.advantages))}."
        for one in excused[:told]
    )
    if rest := [one.name for one in excused[told:]]:
        texts.append(f"Also outdone, but with something to make up for it: {listed(rest, most=8)}.")
    yield from (Finding(BEATEN, text, "by-target") for text in texts)


def _advantage(advantage: Advantage) -> str:
    match advantage:
        case Advantage("merits", names):
            return f"has the edge in {listed(names, most=3)}"
        case Advantage("drawback", (name,)):
            return f"avoids the drawback “{name}”"
        case Advantage("perk", (perk,)):
            return f"has {perk}"
        case Advantage("room", (gear, *_)):
            return f"leaves room for {gear}"
        case Advantage("distances", (nearest, *further)):
            return f"does better {'from' if further else 'at'} distance {nearest}"
        case Advantage("columns", names):
            return f"differs in {listed(map(spoken, names), most=3)}, which no measured attack feels"
        case Advantage("duel", (score,)):
            return f"wins their duel, with a score of {percentage(score)}"
    return "has traits that are not modelled"


def _differences(twins: Sequence[EntrantProfile]) -> list[str]:
    def unshared(lists: Sequence[Sequence[_Item]]) -> list[_Item]:
        return [item for own in lists for item in own if any(item not in other for other in lists)]

    differences = [spoken(name) for name in twins[0].merits if len({twin.merits[name] for twin in twins}) > 1]
    differences += unshared([twin.perks for twin in twins])
    differences += (spoken(column) for column, _ in unshared([twin.unused_columns for twin in twins]))
    if any(twin.by_distance != twins[0].by_distance for twin in twins) and not {"reach", "range"} & set(differences):
        differences.append("reach")
    differences = differences or [f"room for {gear}" for gear in unshared([twin.room_for for twin in twins])]
    if not all(twin.is_modelled for twin in twins):
        differences.append("traits that are not modelled")
    return in_order(differences)


def twin_findings(profiles: Sequence[EntrantProfile]) -> Iterator[Finding]:
    twins = twin_groups(profiles)
    for group in twins[:MOST_TWINS]:
        differences = _differences(group)
        names = listed((twin.name for twin in group), most=5)
        rest = (
            f"they differ in {listed(differences, most=5)}" if differences else "nothing in this study tells them apart"
        )
        yield Finding(TWINS, f"At their best, {names} have the same odds against every target; {rest}.", "by-target")
    if len(twins) > MOST_TWINS:
        yield Finding(TWINS, f"In all there are {len(twins):,} such groups.", "by-target")


def backward_findings(
    curves: Mapping[str, DamageCurve], field: str, whose: str, sign: int, chart: str
) -> Iterator[Finding]:
    """Steps where a better number moves the damage the wrong way. `sign` is 1 if it should rise, else -1."""
    for before, after, name, more in backward_steps(curves, sign)[:MOST_TOLD]:
        others = f", and {more:,} more go the same way" if more else ""
        text = (
            f"{whose} {spoken(field)} of {after} is worse than one of {before}: the mean damage of {name} goes from "
            f"{figure(curves[name][before])} to {figure(curves[name][after])}{others}."
        )
        yield Finding("Better, but worse", text, chart)
