"""Samples a fight for each count of the parties."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import sqrt
from typing import TYPE_CHECKING

from quintain import limits
from quintain.arguments import within
from quintain.engine.cast import SIDES, Cast, Terms
from quintain.engine.fighters import is_unarmed
from quintain.engine.scores import Z95
from quintain.errors import QuintainError, listed
from quintain.lab.advice.thumbs import with_pins
from quintain.lab.parties.question import Group, Sampling
from quintain.lab.parties.records import SAFE, Chance, Counted, Fate, Fight, Sizing
from quintain.lab.parties.smart import rules_of_thumb
from quintain.packs.game import Game
from quintain.work.progress import task

if TYPE_CHECKING:
    from quintain.engine.native.sampling import Totals

_HALF_A_POINT = 0.005
_CHECK_EVERY = 2_000
_USUAL_FIGHTS = 40_000


def estimate(count: int, fights: int) -> Chance:
    """With Wilson's interval, which stays honest near 0 and 1.

    >>> round(estimate(0, 1000).high, 4)
    0.0038
    """
    centre, weight = (count + Z95**2 / 2), fights + Z95**2
    reach = Z95 * sqrt(count * (fights - count) / fights + Z95**2 / 4)
    low, high = (centre - reach) / weight, (centre + reach) / weight
    return Chance(count / fights, low if count else 0.0, high if count < fights else 1.0)


def fight_parties(game: Game, groups: Sequence[Group], terms: Terms, sampling: Sampling) -> Fight | Sizing:
    _check(groups, sampling)
    rules = rules_of_thumb(game, groups, terms, sampling) if sampling.play == "smart" else [()] * len(groups)

    def fight_with(counts: Sequence[int]) -> Fight:
        seats = [(group, pins) for group, pins, count in zip(groups, rules, counts, strict=True) for _ in range(count)]
        described = Cast(game, [group.fighter for group, _ in seats], [group.side for group, _ in seats], terms)
        return _fight(described, [pins for _, pins in seats], sampling)

    sized = next((group for group in groups if len(group.counts) > 1), None)
    if sized is None:
        return fight_with([group.counts[0] for group in groups])
    rows = []
    with task("Trying each count", len(sized.counts)) as advance:
        for count in sized.counts:
            rows.append(Counted(count, fight_with([count if group is sized else group.counts[0] for group in groups])))
            advance(1)
    # Where several counts lose alike the greatest is nearest to even, and where they win alike, the least.
    losing = [row for row in rows if (row.fight.score > 0.5) == bool(sized.side)]
    fair = min([*reversed(losing), *rows], key=lambda row: abs(row.fight.score - 0.5))
    safe = [row.count for row in rows if (row.fight.a if sized.side else row.fight.b).chance >= SAFE]
    return Sizing(sized.fighter.text, SIDES[sized.side], fair.count, max(safe, default=None), tuple(rows))


def _check(groups: Sequence[Group], sampling: Sampling) -> None:
    for side in {0, 1} - {group.side for group in groups}:
        raise QuintainError(f'Side {"AB"[side]} has nobody. Add a fighter with -{"ab"[side]} "DESCRIPTION".')
    for side in {0, 1} - {group.side for group in groups if group.counts[0]}:
        raise QuintainError(f"At a count of 0, side {'AB'[side]} has nobody. Start the range at 1.")
    if sum(len(group.counts) > 1 for group in groups) > 1:
        raise QuintainError("Only one description can have a range of counts. Give the others one count each.")
    within("The number of fighters", sum(group.counts[-1] for group in groups), 2, limits.FIGHTERS)
    within("The number of fights", _USUAL_FIGHTS if sampling.fights is None else sampling.fights, 1, limits.VALUE)
    within("The number of cores", 1 if sampling.jobs is None else sampling.jobs, 1, limits.VALUE)


def _harmless(cast: Cast, fates: Sequence[Fate]) -> Iterator[str]:
    for side, letter in enumerate(SIDES):
        if not any(fate.health_lost for fate in fates if fate.side != letter):
            unarmed = [
                fighter.name
                for fighter, own in zip(cast.fighters, cast.sides, strict=True)
                if own == side and is_unarmed(cast.game, fighter)
            ]
            why = f" With no weapon: {listed(dict.fromkeys(unarmed))}." if unarmed else ""
            yield f"Side {letter.upper()} never hurt anyone in these fights.{why}"


def _fight(described: Cast, rules: Sequence[tuple[str, ...]], sampling: Sampling) -> Fight:
    fighters = [with_pins(described.game, *pair) for pair in zip(described.fighters, rules, strict=True)]
    totals = _sample(replace(described, fighters=fighters), sampling)
    fights, terms = totals.fights, described.terms
    endurances = [described.endurance(seat) for seat in range(len(fighters))]
    fates = tuple(
        Fate(
            described.names[seat],
            SIDES[described.sides[seat]],
            fighter.text,
            estimate(totals.falls[seat], fights),
            endurances[seat],
            endurances[seat] - totals.health_left[seat] / fights,
            rules[seat],
        )
        for seat, fighter in enumerate(described.fighters)
    )
    a, b, draw = (estimate(count, fights) for count in totals.results)
    return Fight(
        a=a,
        b=b,
        draw=draw,
        score=totals.score,
        mean_rounds=totals.rounds / fights,
        fighters=fates,
        health_pool="endurance" if described.game.spec.endurance else described.game.spec.health,
        fights=fights,
        seed=sampling.seed,
        play=sampling.play,
        distance=terms.distance,
        first=terms.first,
        notes=described.notes,
        warnings=(*described.warnings, *_harmless(described, fates)),
    )


def _sample(cast: Cast, sampling: Sampling) -> "Totals":
    # llvmlite loads only for the commands that sample.
    from quintain.engine.native.sampling import sampler_for

    with task("Fighting", sampling.fights) as advance:
        sampler = sampler_for(cast, sampling.seed, sampling.fights or _USUAL_FIGHTS, sampling.jobs)
        totals = sampler.play_up_to(sampling.fights or _CHECK_EVERY, advance)
        while not sampling.fights and any(estimate(n, totals.fights).margin > _HALF_A_POINT for n in totals.results):
            totals = sampler.play_up_to(totals.fights + _CHECK_EVERY, advance)
    return totals
