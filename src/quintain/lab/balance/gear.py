"""Gear that is a must: whoever can have it does far better with it than with anything else, in most duels."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from quintain.errors import QuintainError
from quintain.lab.balance.challenges import extreme_foes, other_foes
from quintain.lab.balance.parts import Change, gear_parts, small_changes
from quintain.lab.balance.survey import NO_GAIN, Survey
from quintain.lab.balance.trials import Showing, Situation, Trial, run_trials
from quintain.lab.picking import grouped

MUST = 0.10  # the least median gain
_MOST = 0.75  # of those that can have it, and of the duels
_MOST_STEPS = 6


class Averages(NamedTuple):
    """Mean scores in the first duel: of those that can use some gear, with it and without, and of the `rest`."""

    with_it: float
    without: float
    rest: float


class MustHave(NamedTuple):
    """The `gear` is the best loadout for its `holders`, out of those that are `able` to use it or do without.

    The `example` gains the median. `duels` has how it does with this and with its next best, by situation, and `foes`
    the same against other entrants. `crowds` has the holders that do best without it among several fighters. `edit`
    is a change to the gear, with how the example then does.
    """

    gear: str
    holders: tuple[str, ...]
    able: tuple[str, ...]
    example: str
    with_it: Showing
    without: Showing
    duels: Mapping[Situation, tuple[Showing, Showing]]
    averages: Averages | None  # unless all can use it
    crowds: Mapping[Situation, Sequence[str]]
    foes: Mapping[Situation, tuple[Showing, Showing]] = {}
    edit: tuple[Change, Showing] | None = None

    @property
    def better(self) -> int:
        return sum(with_it.score > other.score for with_it, other in self.duels.values())

    @property
    def only_evens(self) -> bool:
        """Whether those that can use it need it to keep up with the rest, so that to weaken it would do harm."""
        if not (means := self.averages):
            return False
        return means.with_it - means.rest < min(MUST, means.rest - means.without)

    @property
    def setbacks(self) -> dict[Situation, tuple[Showing, Showing]]:
        """Where the next best does better beyond doubt, the widest gap first."""
        tried = {**self.duels, **self.foes}
        gaps = {at: other.score - with_it.score - with_it.doubt - other.doubt for at, (with_it, other) in tried.items()}
        return {at: tried[at] for at in sorted(gaps, key=gaps.__getitem__, reverse=True) if gaps[at] > NO_GAIN}


def must_haves(survey: Survey) -> Iterator[MustHave]:
    for gear in filter(None, survey.trials.lineup.loadouts):
        # Each entrant's loadouts come with the best first.
        choosing = {name: list(own.values()) for name, own in survey.by_loadout.items() if _can_use(own, gear)}
        bare = {name: without_gear(gear, survey.by_loadout[name]) for name in choosing}
        gains = {name: own[0].score - bare[name].score for name, own in choosing.items() if own[0].loadout == gear}
        if len(gains) < _MOST * len(choosing):
            continue
        holders = sorted(gains, key=lambda name: -gains[name])
        crowds = _doing_without(survey, gear, holders)
        if any(len(names) >= _MOST * len(holders) for names in crowds.values()):
            continue
        if holders and gains[example := holders[len(holders) // 2]] >= MUST + choosing[example][0].doubt:
            with_it, without = choosing[example][0], bare[example]
            beside = partial(_side_by_side, survey, example, gear, choosing[example][1].loadout)
            duels = beside([one for one in survey.situations if one.is_duel])
            averages = _averages(survey, gear, bare)
            found = MustHave(gear, tuple(holders), tuple(choosing), example, with_it, without, duels, averages, crowds)
            if found.better >= _MOST * len(duels) and _mostly_holds((foes := beside(other_foes(survey))).values()):
                foes |= beside(extreme_foes(survey))
                yield found._replace(foes=foes, edit=None if found.only_evens else _edit(survey, found))


def _doing_without(survey: Survey, gear: str, holders: Sequence[str]) -> dict[Situation, list[str]]:
    """In each situation of several fighters, those of these whose best there was another loadout, if there are any."""
    crowds = (one for one in survey.situations if not one.is_duel)
    own = ((at, name, survey.showings[name].get(at.name)) for at in crowds for name in holders)
    return grouped((at, name) for at, name, best in own if best and gear not in best.loadout)


def without_gear(gear: str, by_loadout: Mapping[str, Showing]) -> Showing:
    """With no loadout, or with the best other if it must have one."""
    return by_loadout.get("") or next(one for loadout, one in by_loadout.items() if loadout != gear)


def _averages(survey: Survey, gear: str, bare: Mapping[str, Showing]) -> Averages | None:
    if not (rest := [survey.at_first(name).score for name in survey.by_loadout if name not in bare]):
        return None
    with_it = fmean(survey.by_loadout[name][gear].score for name in bare)
    return Averages(with_it, fmean(one.score for one in bare.values()), fmean(rest))


def _can_use(by_loadout: Mapping[str, Showing], gear: str) -> bool:
    """Gear may be legal and yet of no use, as where it takes the hand that a weapon needs."""
    others = [one.score for loadout, one in by_loadout.items() if loadout != gear]
    return gear in by_loadout and bool(others) and by_loadout[gear].score > min(others) + NO_GAIN


def _side_by_side(
    survey: Survey, entrant: str, gear: str, other: str, duels: Sequence[Situation]
) -> dict[Situation, tuple[Showing, Showing]]:
    """With the gear and with the other loadout, in each duel that allows both."""
    trials = {one: [Trial(entrant, one, loadout) for loadout in (gear, other)] for one in duels}
    played = survey.trials.run(chain(*trials.values()), "Challenging gear")
    return {one: (played[a], played[b]) for one, (a, b) in trials.items() if a in played and b in played}


def _mostly_holds(pairs: Collection[tuple[Showing, Showing]]) -> bool:
    return 2 * sum(with_it.score < other.score - NO_GAIN for with_it, other in pairs) <= len(pairs)


def _edit(survey: Survey, must: MustHave) -> tuple[Change, Showing] | None:
    """Where the gear has a row, the step that leaves it the least gain that is still a gain."""
    game, trial = survey.trials.game, Trial(must.example, survey.first_duel, must.gear)
    batches = {}
    for change in islice(small_changes(game, gear_parts(game, must.gear).values()), _MOST_STEPS):
        with suppress(QuintainError):
            batches[change.setting] = change, survey.trials.changed(game.changed(sets=[change.setting]))
    played = run_trials([(trials, [trial]) for _, trials in batches.values()], "Trying edits")
    tried = ((change, found[trial]) for (change, _), found in zip(batches.values(), played, strict=True) if found)
    lesser = (pair for pair in tried if must.without.score < pair[1].score < must.with_it.score - MUST / 4)
    return min(lesser, key=lambda pair: pair[1].score, default=None)
