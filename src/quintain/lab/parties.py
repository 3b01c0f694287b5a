"""Fights between parties, sampled: one fight, or one for each count of a group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from quintain import limits
from quintain.errors import QuintainError, within
from quintain.lab.caveats import Caveat
from quintain.lab.matchups import Matchup, MatchupRunner
from quintain.lab.picking import in_order
from quintain.lab.stalls import DrawChance, stalls
from quintain.packs.game import Game
from quintain.records import Unpublished
from quintain.runtime.fighters import Fighter
from quintain.runtime.options import SIDES, Effort, FightOptions, Play
from quintain.runtime.scenario import Scenario
from quintain.solvers.scores import FightTotals, wilson_interval
from quintain.work.executors import workers
from quintain.work.progress import task, tracked

SAFE = 0.9

_HALF_A_POINT = 0.005
_CHECK_EVERY = 2_000
_USUAL_FIGHTS = 40_000


class FighterGroup(NamedTuple):
    """Fighters of one description. More than one count makes a fight for each."""

    side: int
    counts: range
    fighter: Fighter


class SamplingOptions(NamedTuple):
    fights: int | None
    seed: int
    jobs: int | None
    play: Play
    effort: Effort


@dataclass(frozen=True)
class EstimatedChance:
    """An estimate, with its 95% interval."""

    chance: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.high - self.chance, self.chance - self.low)


@dataclass(frozen=True)
class FighterResult:
    """How one fighter fares. `health_lost` is a mean, out of `health`; `rules_of_thumb` are those of smart play."""

    name: str
    side: str
    description: str
    falls: EstimatedChance
    health: int
    health_lost: float
    rules_of_thumb: tuple[str, ...]


@dataclass(frozen=True)
class SampledFight:
    """How a fight between two parties goes, by sampling. `score` is A's chance plus half a draw's."""

    a: EstimatedChance
    b: EstimatedChance
    draw: EstimatedChance
    score: float
    mean_rounds: float
    fighters: tuple[FighterResult, ...]
    health_pool: str
    fights: int
    seed: int
    play: Play
    distance: int
    first: str | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    caveats: Unpublished[tuple[Caveat, ...]]


@dataclass(frozen=True)
class CountedFight:
    count: int
    fight: SampledFight


@dataclass(frozen=True)
class EncounterSizing:
    """A fight for each count of one group.

    `fair` is the count that comes nearest to even; `safe`, the most that the other side beats nine times in ten.
    """

    group: str
    side: str
    fair: int
    safe: int | None
    counts: tuple[CountedFight, ...]


def _rules_of_thumb(
    groups: Sequence[FighterGroup], options: FightOptions, sampling: SamplingOptions
) -> list[list[str]]:
    """Each group's smart play, from a duel with the commonest kind of fighter on the other side."""
    duels = []
    for side, _, me in groups:
        foes = Counter(group.fighter for group in groups if group.side != side for _ in range(group.counts[-1]))
        first = options.first and SIDES[(SIDES.index(options.first) + side) % 2]
        duels.append(Matchup.duel(me, foes.most_common(1)[0][0], options._replace(first=first)))
    with workers(sampling.jobs if len({duel.key for duel in duels}) > 2 else 1) as pool:
        return MatchupRunner(pool).smart_pins(duels, sampling.effort, "Finding smart play")


def estimate(count: int, fights: int) -> EstimatedChance:
    """A chance with Wilson's interval.

    >>> round(estimate(0, 1000).high, 4)
    0.0038
    """
    return EstimatedChance(count / fights, *wilson_interval(count / fights, fights))


def fight_parties(
    game: Game, groups: Sequence[FighterGroup], options: FightOptions, sampling: SamplingOptions
) -> SampledFight | EncounterSizing:
    _check(groups, sampling)
    rules = _rules_of_thumb(groups, options, sampling) if sampling.play == "smart" else [[] for _ in groups]

    def fight_with(counts: Sequence[int]) -> SampledFight:
        seats = [(group, pins) for group, pins, count in zip(groups, rules, counts, strict=True) for _ in range(count)]
        described = Scenario(game, [group.fighter for group, _ in seats], [group.side for group, _ in seats], options)
        return _fight(described, [tuple(pins) for _, pins in seats], sampling)

    sized = next((group for group in groups if len(group.counts) > 1), None)
    if sized is None:
        return fight_with([group.counts[0] for group in groups])
    rows = []
    for count in tracked(sized.counts, "Trying each count"):
        rows.append(CountedFight(count, fight_with([count if group is sized else group.counts[0] for group in groups])))
    # Where several counts lose alike the greatest is nearest to even, and where they win alike, the least.
    losing = [row for row in rows if (row.fight.score > 0.5) == bool(sized.side)]
    fair = min([*reversed(losing), *rows], key=lambda row: abs(row.fight.score - 0.5))
    safe = [row.count for row in rows if (row.fight.a if sized.side else row.fight.b).chance >= SAFE]
    return EncounterSizing(sized.fighter.text, SIDES[sized.side], fair.count, max(safe, default=None), tuple(rows))


def _check(groups: Sequence[FighterGroup], sampling: SamplingOptions) -> None:
    for side in {0, 1} - {group.side for group in groups}:
        raise QuintainError(f'Side {"AB"[side]} has nobody. Add a fighter with -{"ab"[side]} "DESCRIPTION".')
    for side in {0, 1} - {group.side for group in groups if group.counts[0]}:
        raise QuintainError(f"At a count of 0, side {'AB'[side]} has nobody. Start the range at 1.")
    if sum(len(group.counts) > 1 for group in groups) > 1:
        raise QuintainError("Only one description can have a range of counts. Give the others one count each.")
    within("The number of fighters", sum(group.counts[-1] for group in groups), 2, limits.FIGHTERS)
    within("The number of fights", _USUAL_FIGHTS if sampling.fights is None else sampling.fights, 1, limits.VALUE)
    within("The number of cores", 1 if sampling.jobs is None else sampling.jobs, 1, limits.VALUE)


def _harmless(scenario: Scenario, results: Sequence[FighterResult]) -> Iterator[Caveat]:
    for letter in SIDES:
        if not any(result.health_lost for result in results if result.side != letter):
            own = (scenario.fighters[seat] for seat, result in enumerate(results) if result.side == letter)
            yield Caveat("harmless side", (letter, in_order(one.name for one in own if one.is_unarmed)))


def _fight(described: Scenario, rules: Sequence[tuple[str, ...]], sampling: SamplingOptions) -> SampledFight:
    fighters = [fighter.with_pins(pins) for fighter, pins in zip(described.fighters, rules, strict=True)]
    totals = _sample(replace(described, fighters=fighters), sampling)
    fights, options = totals.fights, described.options
    endurances = [described.endurance(seat) for seat in range(len(fighters))]
    results = tuple(
        FighterResult(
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
    return SampledFight(
        a=a,
        b=b,
        draw=draw,
        score=totals.score,
        mean_rounds=totals.rounds / fights,
        fighters=results,
        health_pool="endurance" if described.game.spec.endurance else described.game.spec.health,
        fights=fights,
        seed=sampling.seed,
        play=sampling.play,
        distance=options.distance,
        first=options.first,
        notes=described.notes,
        warnings=described.warnings,
        caveats=(*stalls([DrawChance(draw.chance, options.rounds, fights)], "fight"), *_harmless(described, results)),
    )


def _sample(scenario: Scenario, sampling: SamplingOptions) -> FightTotals:
    # llvmlite loads only for the commands that sample.
    from quintain.solvers.sampling import sampler_for

    with task("Fighting", sampling.fights) as advance:
        sampler = sampler_for(scenario, sampling.seed, sampling.fights or _USUAL_FIGHTS, sampling.jobs)
        totals = sampler.play_up_to(sampling.fights or _CHECK_EVERY, advance)
        while not sampling.fights and any(estimate(n, totals.fights).margin > _HALF_A_POINT for n in totals.results):
            totals = sampler.play_up_to(totals.fights + _CHECK_EVERY, advance)
    return totals
