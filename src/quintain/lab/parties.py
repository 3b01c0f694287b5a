"""Fights between parties, sampled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from quintain import limits
from quintain.engine.cast import Cast, Terms, within
from quintain.engine.fighters import Described, Fighter, is_unarmed, prepare
from quintain.errors import QuintainError, listed, suggest
from quintain.lab.advice.advising import smart_pins
from quintain.lab.advice.thumbs import with_pins
from quintain.packs.game import Game
from quintain.work.executors import workers
from quintain.work.jobs import run_jobs
from quintain.work.progress import reporting, task

if TYPE_CHECKING:
    from quintain.engine.native.sampling import Totals

_Z = 1.959964  # 95% of a normal curve
_HALF_A_POINT = 0.005
SAFE = 0.9
_CHECK_EVERY = 2_000
_USUAL_FIGHTS = 40_000


class Group(NamedTuple):
    """Fighters of one description. More than one count makes a fight for each."""

    side: int
    counts: range
    fighter: Fighter


class Sampling(NamedTuple):
    fights: int | None
    seed: int
    jobs: int | None
    play: str
    effort: str


@dataclass(frozen=True)
class Chance:
    """An estimate, with its 95% interval."""

    chance: float
    low: float
    high: float


@dataclass(frozen=True)
class Fate:
    """How one fighter fares. `health_lost` is a mean, out of `health`; `rules` are those of smart play."""

    name: str
    side: str
    description: str
    falls: Chance
    health: int
    health_lost: float
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Fight:
    a: Chance
    b: Chance
    draw: Chance
    mean_rounds: float
    fighters: tuple[Fate, ...]
    health_pool: str
    fights: int
    seed: int
    play: str
    distance: int
    first: str | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def score(self) -> float:
        return self.a.chance + self.draw.chance / 2


@dataclass(frozen=True)
class Counted:
    count: int
    fight: Fight


@dataclass(frozen=True)
class Sizing:
    """A fight for each count of one group.

    `fair` is the count that comes nearest to even; `safe`, the most that the other side beats nine times in ten.
    """

    group: str
    side: str
    fair: int
    safe: int | None
    counts: tuple[Counted, ...]


def estimate(count: int, fights: int) -> Chance:
    """With Wilson's interval, which stays honest near 0 and 1.

    >>> round(estimate(0, 1000).high, 4)
    0.0038
    """
    centre, weight = (count + _Z**2 / 2), fights + _Z**2
    reach = _Z * sqrt(count * (fights - count) / fights + _Z**2 / 4)
    low, high = (centre - reach) / weight, (centre + reach) / weight
    return Chance(count / fights, low if count else 0.0, high if count < fights else 1.0)


def fight_parties(game: Game, groups: Sequence[Group], terms: Terms, sampling: Sampling) -> Fight | Sizing:
    _check(groups, sampling)
    rules = _rules_of_thumb(game, groups, terms, sampling) if sampling.play == "smart" else [()] * len(groups)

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
    return Sizing(sized.fighter.text, "ab"[sized.side], fair.count, max(safe, default=None), tuple(rows))


def _check(groups: Sequence[Group], sampling: Sampling) -> None:
    for side in {0, 1} - {group.side for group in groups}:
        raise QuintainError(f'Side {"AB"[side]} has nobody. Add a fighter with -{"ab"[side]} "DESCRIPTION".')
    if sum(len(group.counts) > 1 for group in groups) > 1:
        raise QuintainError("Only one description can have a range of counts. Give the others one count each.")
    if sampling.play not in ("usual", "smart"):
        raise QuintainError(f'Play cannot be "{sampling.play}".{suggest(sampling.play, ["usual", "smart"])}')
    within("The number of fighters", sum(group.counts[-1] for group in groups), 2, limits.FIGHTERS)
    within("The number of fights", _USUAL_FIGHTS if sampling.fights is None else sampling.fights, 1, limits.VALUE)
    within("The number of cores", 1 if sampling.jobs is None else sampling.jobs, 1, limits.VALUE)


def _rules_of_thumb(game: Game, groups: Sequence[Group], terms: Terms, sampling: Sampling) -> list[tuple[str, ...]]:
    """Once for each kind of fighter, from a duel with the commonest kind on the other side."""
    kinds = [(side, me.numbers, *me.pins.values()) for side, _, me in groups]
    lessons = {}
    for kind, (side, _, me) in reversed(list(zip(kinds, groups, strict=True))):
        foes = Counter(group.fighter for group in groups if group.side != side for _ in range(group.counts[-1]))
        first = terms.first and "ab"[("ab".index(terms.first) + side) % 2]
        lessons[kind] = (me.texts, foes.most_common(1)[0][0].texts, terms._replace(first=first), sampling.effort)
    jobs = [(f"smart play {game.digest} {lesson!r}", (game, *lesson)) for lesson in lessons.values()]
    with workers(sampling.jobs if len(jobs) > 2 else 1) as pool:
        found = dict(zip(lessons, run_jobs(_learnt, jobs, pool, "Finding smart play"), strict=True))
    return [tuple(found[kind]) for kind in kinds]


def _learnt(job: tuple[Game, Described, Described, Terms, str]) -> tuple[str, ...]:
    game, me, foe, terms, effort = job
    with reporting(None):
        return smart_pins(game, prepare(game, me), prepare(game, foe), terms, effort)


def _harmless(cast: Cast, fates: Sequence[Fate]) -> Iterator[str]:
    for side, letter in enumerate("ab"):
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
    fates = tuple(
        Fate(
            described.names[seat],
            "ab"[described.sides[seat]],
            fighter.text,
            estimate(totals.falls[seat], fights),
            described.endurance(seat),
            described.endurance(seat) - totals.health_left[seat] / fights,
            rules[seat],
        )
        for seat, fighter in enumerate(described.fighters)
    )
    a, b, draw = (estimate(count, fights) for count in totals.results)
    pool = "endurance" if described.game.spec.endurance else described.game.spec.health
    how = (pool, fights, sampling.seed, sampling.play, terms.distance, terms.first)
    return Fight(
        a,
        b,
        draw,
        totals.rounds / fights,
        fates,
        *how,
        described.notes,
        (*described.warnings, *_harmless(described, fates)),
    )


def _sample(cast: Cast, sampling: Sampling) -> "Totals":
    # llvmlite loads only for the commands that sample.
    from quintain.engine.native.sampling import sampler_for

    with task("Fighting", sampling.fights) as advance:
        sampler = sampler_for(cast, sampling.seed, sampling.fights or _USUAL_FIGHTS, sampling.jobs)
        totals = sampler.play_up_to(sampling.fights or _CHECK_EVERY, advance)
        while not sampling.fights and any(_is_loose(estimate(count, totals.fights)) for count in totals.results):
            totals = sampler.play_up_to(totals.fights + _CHECK_EVERY, advance)
    return totals


def _is_loose(found: Chance) -> bool:
    return max(found.high - found.chance, found.chance - found.low) > _HALF_A_POINT
