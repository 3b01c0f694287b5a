"""The chart of the attacks needed to fell each target, and the findings about targets that hardly fall."""

import math
from collections.abc import Iterator, Mapping, Sequence

from quintain.errors import listed
from quintain.formats import figure, named
from quintain.lab.charts import Chart, ChartPoint
from quintain.lab.picking import leaders
from quintain.lab.study.felling import LONGEST, AttacksToFell
from quintain.lab.study.profiles import EntrantProfile, best_against
from quintain.report.study.records import Finding

HARD = "Hard to hurt"
HOPELESS = 50  # attacks
SELDOM = 0.1  # the chance that one attack does any damage
_MOST_HOPELESS = 4
_DOUBTS = {"": "", "upper bound": "at most", "rough": "roughly"}


def felling_chart(found: Mapping[str, AttacksToFell], noun: str) -> Iterator[Chart]:
    """The chart, unless nothing fells anything."""
    heads = {name: f"{name} ({_DOUBTS[one.doubt]})" if one.doubt else name for name, one in found.items()}
    needed = {
        target: {name: count for name, count in felling.needed.items() if count and math.isfinite(count)}
        for target, felling in found.items()
    }
    quickest = {target: min(counts.values()) for target, counts in needed.items() if counts}
    if not quickest:
        return
    toughest = leaders(quickest)
    count = f"{_DOUBTS[found[toughest[0]].doubt]} {figure(quickest[toughest[0]], 1)}".strip()
    title = f"{named(toughest)} can last the longest: {count} attacks, even against the best {noun}"
    known = (target for target, one in found.items() if one.needed and not one.guessed)
    if unfelled := [target for target in known if target not in quickest]:
        title = f"No {noun} fells {named(unfelled)}; of the rest, {named(toughest)} can last the longest"
    yield Chart(
        "to-fell",
        "heat",
        title,
        tuple(ChartPoint(name, count, heads[target]) for target in needed for name, count in needed[target].items()),
        noun.capitalize(),
        "Mean attacks needed to fell",
        "Target",
        " ".join(_caption(found)),
        low_is_good=True,
    )


def _caption(found: Mapping[str, AttacksToFell]) -> Iterator[str]:
    carried = [target for target, one in found.items() if one.carried]
    doubts = {target: one.doubt for target, one in found.items() if one.doubt}
    yield "From full health. Darker is quicker."
    if any(one.guessed for one in found.values()):
        yield "A blank is a figure that the study cannot tell, which may be never."
    else:
        yield f"A blank is never, or mostly over {LONGEST} attacks." if carried else "A blank is never."
    if carried:
        yield f"Against {listed(carried)}, each attack meets all that the earlier ones left behind."
    if len(carried) < len(found):
        yield f"{'Otherwise, only' if carried else 'Only'} health carries over from one attack to the next."
    if bounded := [target for target, doubt in doubts.items() if doubt == "upper bound"]:
        yield f"Real attacks also wear down {listed(bounded)} in other ways, so those figures are upper bounds."
    if rough := [target for target, doubt in doubts.items() if doubt == "rough"]:
        yield f"Against {listed(rough)}, a run of real attacks goes differently, so those figures are only rough."


def hopeless_findings(
    found: Mapping[str, AttacksToFell], profiles: Sequence[EntrantProfile], noun: str
) -> Iterator[Finding]:
    """The targets that some entrants can barely or never hurt, the worst first."""
    told = []
    for target, felling in found.items():
        if felling.guessed:
            continue
        seldom = {name for name, best in best_against(profiles, target).items() if best.odds.at_least(1) < SELDOM}
        never = [name for name, needed in felling.needed.items() if needed is None]
        barely = [name for name, needed in felling.needed.items() if name in seldom and (needed or 0) > HOPELESS]
        fates = {"can never fell it": never, f"would need over {HOPELESS} attacks": barely}
        parts = [f"{listed(names, most=5)} {fate}" for fate, names in fates.items() if names]
        if count := len(never) + len(barely):
            whom = f"{target}, while it is fresh," if felling.doubt else target
            share = f"{count:,} of the {len(felling.needed):,} {noun}s" if len(felling.needed) > 1 else f"the {noun}"
            told.append((count, f"{whom} is all but safe from {share}: {'; '.join(parts)}."))
    told.sort(key=lambda entry: -entry[0])
    yield from (Finding(HARD, text, "to-fell") for _, text in told[:_MOST_HOPELESS])
    if told[_MOST_HOPELESS:]:
        yield Finding(HARD, f"In all, {len(told)} targets are all but safe from some {noun}.", "to-fell")
