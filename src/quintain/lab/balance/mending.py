"""Why an entrant stands where it does, and the smallest edit that moves it. Each is tried in one duel."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from quintain.errors import QuintainError
from quintain.lab.balance.gear import without_gear
from quintain.lab.balance.parts import (
    Change,
    back_to_usual,
    borrowed,
    gear_parts,
    is_modest,
    looked_up_parts,
    parts_of,
    size_of,
    small_changes,
    stepped,
)
from quintain.lab.balance.standing import ALIKE, is_far_out, price
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, Situation, Trial, run_trials, strength
from quintain.lab.picking import grouped, in_order, spaced

_NEAR_ENOUGH = 8  # to the middle, in strength
_EXPLAINS = 0.2  # the least share of an edge that its cause must account for
_UNHEARD_OF = 2  # times as much toward being the cause, where no other entrant goes so far
_MOST_CAUSES, _CAUSES_MEASURED, _MOST_STEPS, _LENDERS = 9, 2, 12, 4
_AT_ONCE, _MOST_TO_PART = 4, 12
_HELPS, _MILD, _HOPELESS = 0.05, 0.25, 0.0005  # of score
_FURTHER = (2, 3, 5, 8)  # steps


class TrialDuel(NamedTuple):
    """The duel in which changes to an entrant are tried: how it does there as it is, and the middle score."""

    situation: Situation
    showing: Showing
    middle: float

    def edge(self, showing: Showing | None = None) -> float:
        return strength((showing or self.showing).score) - strength(self.middle)


class Probe(NamedTuple):
    """How an entrant does in its trial duel, after a change or else without its loadout.

    `edge` is its strength over the middle one's.
    """

    change: Change | None
    showing: Showing
    edge: float


class Mending(NamedTuple):
    """`after` is the whole survey with the `edit` made. It `removes` the finding, or only helps.

    The search `is_fruitless` if edits were measured, and none helped.
    """

    cause: Probe | None = None
    edit: Probe | None = None
    after: Survey | None = None
    removes: bool = False
    is_fruitless: bool = False


def trial_duel(survey: Survey, entrant: str) -> TrialDuel:
    """The first duel, unless it is so hopeless there that no one change could show; then its best other duel.

    One with a sidearm will not do, as there it gains by whatever makes it draw that sooner.
    """
    first, own = TrialDuel(survey.first_duel, survey.at_first(entrant), survey.first_middle), survey.showings[entrant]
    if first.showing.score >= _HOPELESS:
        return first
    duels = (one for one in survey.situations[1:] if one.is_duel and len(one.foes) == 1 and one.name in own)
    others = (TrialDuel(one, own[one.name], survey.middles[one.name]) for one in duels)
    behind = (one for one in others if one.showing.score >= _HOPELESS and one.edge() < -_NEAR_ENOUGH)
    telling = (one for one in behind if one.showing.loadout in survey.by_loadout[entrant])
    return max(telling, key=lambda one: one.showing.score, default=first)


def find_causes(survey: Survey, entrant: str) -> list[Probe]:
    """The parts that, put back to the usual, bring it nearer to the middle, the likeliest first; and its loadout.

    Ordinary parts can add up to something far out, so failing those it borrows from entrants that are near the middle.
    """
    duel = trial_duel(survey, entrant)
    edge = duel.edge()
    changes = sorted(
        back_to_usual(survey.trials, entrant), key=lambda one: (not one.is_unheard_of, one.to is not False)
    )
    found = _probe(survey, entrant, changes[:_MOST_CAUSES])
    best, *others = survey.by_loadout[entrant].values()
    if best.loadout and others and edge > 0:
        bare = without_gear(best.loadout, survey.by_loadout[entrant])
        found.append(Probe(None, bare, duel.edge(bare)))

    def explained(probe: Probe) -> float:
        """Going past the middle still shows a cause, but one that makes the entrant useless shows little."""
        share = (edge - probe.edge) / edge
        return share if share <= 1 else max(_EXPLAINS, 1 - (share - 1) / 2)

    def telling(probes: Iterable[Probe]) -> list[Probe]:
        return [one for one in probes if edge and explained(one) >= _EXPLAINS]

    causes = telling(found) or telling(_probe(survey, entrant, _from_the_middling(survey, entrant, changes)))
    return sorted(
        causes, key=lambda one: -explained(one) * (_UNHEARD_OF if one.change and one.change.is_unheard_of else 1)
    )


def _from_the_middling(survey: Survey, entrant: str, tried: Sequence[Change]) -> list[Change]:
    lenders = sorted(survey.ranked, key=lambda name: abs(survey.edge(name)))[:_LENDERS]
    by_setting = grouped((one.setting, one) for one in (*tried, *borrowed(survey.trials, entrant, lenders)))
    return [alike[0] for alike in by_setting.values() if alike[0].lender][:_MOST_CAUSES]


def mend(survey: Survey, entrant: str, causes: Sequence[Probe], stands: Callable[[Survey], bool]) -> Mending:
    """`stands` says whether the finding is still true of a survey. An edit that hardly helps is not offered.

    A finding can go by a narrow miss of its test, so the search goes on while the entrant is still far out. Of edits
    that only help, one to a cause is preferred: another may turn the entrant into something else.
    """
    tried = []
    for cause, edit in _edits(survey, entrant, causes):
        assert edit.change
        after = survey.changed(survey.trials.game.changed(sets=[edit.change.setting]))
        if entrant not in after.showings:
            continue
        was, now, is_left = abs(survey.edge(entrant)), abs(after.edge(entrant)), stands(after)
        if not is_left and (now <= was / 2 or not is_far_out(now)):
            return Mending(cause, edit, after, removes=True)
        if now < was - min(_HELPS, was * _EXPLAINS):
            is_aside = not any(one.change and one.change.part == edit.change.part for one in causes)
            shortfall = is_aside and is_left, now + _HELPS * (is_left + 2 * is_aside)
            tried.append((shortfall, Mending(cause, edit, after, removes=not is_left)))
    return min(tried, key=lambda pair: pair[0])[1] if tried else Mending(next(iter(causes), None), is_fruitless=True)


def _edits(survey: Survey, entrant: str, causes: Sequence[Probe]) -> Iterator[tuple[Probe | None, Probe]]:
    """Each likely cause, a part of the way and then all of it; and then whichever step brings it nearest."""
    edge, first = abs(trial_duel(survey, entrant).edge()), next(iter(causes), None)
    for cause in causes[:_CAUSES_MEASURED]:
        if cause.change:
            nearer = (one for one in _probe(survey, entrant, _toward(cause.change)) if abs(one.edge) <= _NEAR_ENOUGH)
            yield from ((cause, one) for one in (*islice(nearer, 1), cause))
    measured = {one.change.setting for one in causes[:_CAUSES_MEASURED] if one.change}
    steps = [one for one in _by_steps(survey, entrant, first) if one.change and one.change.setting not in measured]
    steps = [one for one in steps if abs(one.edge) < edge * (1 - _EXPLAINS)]
    yield from ((first, one) for one in sorted(steps, key=lambda one: max(abs(one.edge), _NEAR_ENOUGH))[:1])


def part_twins(survey: Survey, group: Sequence[str]) -> tuple[str, Probe] | None:
    """One of them, and the least change that makes it unlike the others without making it much better or worse.

    One that costs more is not made weaker, nor one that costs less stronger.
    """
    entrant = next((name for name in reversed(group) if name not in survey.field.yardsticks), group[-1])
    # A row that the rules look up may serve its twin too.
    shared = looked_up_parts(survey.trials.game, entrant).values()
    parts = [one for one in parts_of(survey.trials, entrant).values() if one not in shared]
    was = trial_duel(survey, entrant).showing
    dearer_by = sum(price(survey, entrant) - price(survey, name) for name in group)
    small = list(islice(small_changes(survey.trials.game, parts), _MOST_TO_PART))
    numbers = in_order(one.part.name for one in small if size_of(one.part.value) is not None)
    further = (stepped(part, by) for name in numbers for part in parts if part.name == name for by in (3, -3))
    changes = iter([*small, *filter(None, further)])
    taken = {survey.at_first(name).score for name in survey.ranked}

    def awkwardness(probe: Probe) -> float:
        """To score just as a third entrant does would make it the twin of that."""
        return abs(probe.showing.score - was.score) + _MILD * (probe.showing.score in taken)

    best = None
    while batch := list(islice(changes, _AT_ONCE)):
        tried = [*_probe(survey, entrant, batch), *([best] if best else [])]
        apart = [one for one in tried if abs(one.showing.score - was.score) > 2 * ALIKE + was.doubt + one.showing.doubt]
        apart = [one for one in apart if dearer_by * (one.showing.score - was.score) >= 0]
        best = min(apart, key=awkwardness, default=None)
        if best and awkwardness(best) < _MILD:
            break
    return best and (entrant, best)


def _probe(survey: Survey, entrant: str, changes: Sequence[Change]) -> list[Probe]:
    """Each in its best loadout, or in one that the change has made legal. One that the rules refuse is left out."""
    duel, known = trial_duel(survey, entrant), list(survey.by_loadout[entrant])
    batches = {}
    for at, change in enumerate(changes):
        with suppress(QuintainError):
            trials = survey.trials.changed(survey.trials.game.changed(sets=[change.setting]))
            legal = trials.loadouts(entrant, survey.first_duel.body)
            tried = (Trial(entrant, duel.situation, one) for one in (duel.showing.loadout, *known))
            freed = (Trial(entrant, duel.situation, one) for one in legal if one not in known)
            batches[at] = trials, [*islice(filter(trials.matchups, tried), 1), *islice(freed, 1)]
    played = zip(batches, run_trials([*batches.values()], "Trying edits"), strict=True)
    bests = ((changes[at], max(found.values(), key=lambda one: one.score)) for at, found in played if found)
    return [Probe(change, best, duel.edge(best)) for change, best in bests]


def _toward(change: Change) -> list[Change]:
    """Changes of one number that stop short of this one."""
    start, stop = size_of(change.part.value), size_of(change.to) or 0
    steps = [] if start is None else spaced(0, round(stop - start), 4)[1:-1]
    return [one for by in steps if (one := stepped(change.part, by))]


def _by_steps(survey: Survey, entrant: str, cause: Probe | None) -> list[Probe]:
    """One step in each of a few things, and then further in whichever number helped the most."""
    game, parts = survey.trials.game, [*parts_of(survey.trials, entrant).values()]
    if cause and not cause.change:
        parts = [*gear_parts(game, survey.at_first(entrant).loadout).values(), *parts]
    in_cause = small_changes(game, [cause.change.part] if cause and cause.change else [])
    changes = {one.setting: one for one in (*in_cause, *small_changes(game, parts))}

    def modest(steps: Iterable[Change | None]) -> list[Change]:
        return [one for one in steps if one and is_modest(survey.trials, entrant, one, cause and cause.change)]

    tried = _probe(survey, entrant, modest(changes.values())[:_MOST_STEPS])
    sign = 1 if survey.edge(entrant) > 0 else -1
    numbers = [one for one in tried if one.change and None not in map(size_of, (one.change.part.value, one.change.to))]
    if numbers and not any(abs(one.edge) <= _NEAR_ENOUGH for one in tried):
        best = min(numbers, key=lambda one: sign * one.edge).change
        assert best
        way = 1 if (size_of(best.to) or 0) > (size_of(best.part.value) or 0) else -1
        tried += _probe(survey, entrant, modest(stepped(best.part, way * by) for by in _FURTHER))
    return tried
