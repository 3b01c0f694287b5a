"""Puts together what a survey shows, and mends what weighs the most."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, starmap, zip_longest
from statistics import pstdev
from typing import Literal, NamedTuple

from quintain.lab.balance.challenges import Challenge, challenge_twins, play, with_a_sidearm
from quintain.lab.balance.gear import MustHave, must_haves
from quintain.lab.balance.mending import Mending, Probe, find_causes, mend, part_twins
from quintain.lab.balance.options import IdleOptions, idle_options
from quintain.lab.balance.pace import Advantage, SlowFights, advantages, slow_fights
from quintain.lab.balance.parts import group_differences
from quintain.lab.balance.refuges import ChallengeResult
from quintain.lab.balance.standing import (
    ALIKE,
    Excused,
    Trap,
    alike_groups,
    are_apart,
    behind_everywhere,
    betters,
    is_far_out,
    is_uneven,
    niches,
    too_strong,
    twins,
)
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, Trial
from quintain.work.progress import tracked

_MOST_EXPLAINED, _MOST_FRUITLESS = 7, 2  # beside those that are mended
_MOST_TWINS, _MOST_BETTERS = 6, 2
_WORTH_TELLING = 0.05  # of score, between twins that part, or from a sidearm

OutlierKind = Literal["too-strong", "trap"]


class Outlier(NamedTuple):
    """An entrant that stands far from the middle, with its `trap` if it is one, and the `causes` that were found.

    `side_effects` are the findings that its edit brings about, which may be about itself; `refuge`, a challenge in
    which it then holds its own. `armed` is its first duel with a sidearm, if that helps.
    """

    name: str
    trap: Trap | None
    mending: Mending
    causes: Sequence[Probe]
    side_effects: Sequence[tuple[OutlierKind, str]] = ()
    refuge: ChallengeResult | None = None
    armed: Showing | None = None


class Twins(NamedTuple):
    """`duel` is that of the first two. `edit` is one of them, with a change that sets it apart."""

    names: tuple[str, ...]
    differences: tuple[str, ...]
    duel: Showing | None
    edit: tuple[str, Probe] | None


class NearTwins(NamedTuple):
    """Entrants that are alike in every situation, but part in a challenge: how the best and the worst do there."""

    names: tuple[str, ...]
    challenge: Challenge
    showings: dict[str, Showing]


class Balance(NamedTuple):
    """`outliers` are too strong, or traps. At an end of an uneven game that nothing explains is the `furthest` out.

    `judged` are the entrants, best first, less those that are behind for a reason that no fight shows.
    """

    survey: Survey
    judged: list[str]
    outliers: list[Outlier]
    furthest: list[Outlier]
    excused: list[Excused]
    niches: dict[str, list[str]]
    twins: list[Twins]
    near_twins: list[NearTwins]
    must_haves: list[MustHave]
    idle_options: list[IdleOptions]
    slow_fights: list[SlowFights]
    advantages: list[Advantage]


def traps(survey: Survey) -> dict[str, Trap]:
    return {one.name: one for one in behind_everywhere(survey) if isinstance(one, Trap)}


def outlier_kinds(survey: Survey) -> list[tuple[OutlierKind, str]]:
    kinds: dict[OutlierKind, list[str]] = {"too-strong": too_strong(survey), "trap": list(traps(survey))}
    return [(kind, name) for kind, names in kinds.items() for name in names]


def judge_balance(survey: Survey) -> Balance:
    behind = behind_everywhere(survey)
    outliers = list(_outliers(survey, {one.name: one for one in behind if isinstance(one, Trap)}))
    excused, musts = [one for one in behind if isinstance(one, Excused)], list(must_haves(survey))
    judged = [name for name in survey.ranked if name not in (one.name for one in excused if not one.refuge)]
    alike, near_twins = _challenged_twins(survey)
    return Balance(
        survey,
        judged,
        outliers,
        [_explained(survey, name, partial(_is_far_out, name)) for name in _furthest(survey, judged, outliers, musts)],
        _outdone(survey, excused),
        niches(survey),
        list(_twins(survey, alike)),
        near_twins,
        musts,
        list(idle_options(survey)),
        list(slow_fights(survey)),
        list(advantages(survey)),
    )


def _furthest(
    survey: Survey, judged: Sequence[str], outliers: Sequence[Outlier], musts: Sequence[MustHave]
) -> list[str]:
    best, worst = judged[0], judged[-1]
    is_explained = {
        best: any(not one.trap for one in outliers) or any(best in one.holders and not one.only_evens for one in musts),
        worst: any(one.trap for one in outliers),
    }
    ends = (name for name in is_explained if not is_explained[name] and is_far_out(survey.edge(name)))
    return list(ends) if is_uneven(survey, judged) else []


def _outdone(survey: Survey, excused: Sequence[Excused]) -> list[Excused]:
    """Each with one that does better even in its refuge, if there is such a one among the few that are tried."""
    found = {one.name: one for one in excused}
    for turn in range(_MOST_BETTERS):
        waiting = ((name, one.refuge) for name, one in found.items() if one.refuge and not one.outdone)
        tried = [(name, refuge, one) for name, refuge in waiting for one in betters(survey, name)[turn : turn + 1]]
        played = play(survey, [(rival, refuge.challenge) for _, refuge, rival in tried], "Challenging niches")
        for name, refuge, rival in tried:
            theirs = played.get((rival, refuge.challenge))
            if theirs and theirs.score > refuge.showing.score + ALIKE + theirs.doubt:
                found[name] = found[name]._replace(outdone=(rival, theirs))
    return [*found.values()]


def _outliers(survey: Survey, weak: Mapping[str, Trap]) -> Iterator[Outlier]:
    """Those too strong and the traps take turns, the furthest out first, so that each kind has some that are mended."""
    names = [name for name in chain(*zip_longest(too_strong(survey), weak)) if name is not None]
    effort, mended = survey.trials.effort, 0
    for at, name in enumerate(tracked(names, "Looking for causes and edits")):
        if at >= _MOST_EXPLAINED + effort.mended:
            yield Outlier(name, weak.get(name), Mending(), ())
            continue
        may_mend = mended < effort.mended and at < effort.mended + _MOST_FRUITLESS
        found = _explained(survey, name, partial(_is_outlier, name) if may_mend else None)
        mended += bool(found.mending.edit)
        yield found._replace(trap=weak.get(name))


def _explained(survey: Survey, name: str, stands: Callable[[Survey], bool] | None) -> Outlier:
    """With `stands`, which says whether the finding is still true, an edit is sought too."""
    if survey.trials.lineup.whole_builds:
        return Outlier(name, None, Mending(), ())
    causes = find_causes(survey, name)
    mending = mend(survey, name, causes, stands) if stands else Mending(next(iter(causes), None))
    armed = with_a_sidearm(survey, name) if survey.edge(name) < 0 else None
    helps = armed and armed.score > survey.at_first(name).score + _WORTH_TELLING
    found = Outlier(name, None, mending, causes, armed=armed if helps else None)
    if not mending.after:
        return found
    was, behind = outlier_kinds(survey), behind_everywhere(mending.after)
    refuge = next((one.refuge for one in behind if isinstance(one, Excused) and one.name == name), None)
    return found._replace(side_effects=[one for one in outlier_kinds(mending.after) if one not in was], refuge=refuge)


def _is_outlier(name: str, survey: Survey) -> bool:
    return any(name == one for _, one in outlier_kinds(survey))


def _is_far_out(name: str, survey: Survey) -> bool:
    return is_far_out(survey.edge(name))


def _challenged_twins(survey: Survey) -> tuple[list[list[str]], list[NearTwins]]:
    """The groups that stay alike in every challenge, and where the others part."""
    alike, near_twins = [], []
    for group in twins(survey):
        played = challenge_twins(survey, group) if group_differences(survey.trials, group) else {}
        parting = {at: own for at, own in played.items() if any(starmap(are_apart, combinations(own.values(), 2)))}
        alike += alike_groups(group, partial(_stay_alike, parting.values()))
        if parting:
            challenge, own = max(parting.items(), key=lambda item: pstdev(one.score for one in item[1].values()))
            best, *_, worst = sorted(own, key=lambda name: -own[name].score)
            if own[best].score - own[worst].score > _WORTH_TELLING + own[best].doubt + own[worst].doubt:
                near_twins.append(NearTwins(tuple(group), challenge, {name: own[name] for name in (best, worst)}))
    return alike, near_twins


def _stay_alike(challenges: Iterable[Mapping[str, Showing]], one: str, other: str) -> bool:
    return not any(are_apart(own[one], own[other]) for own in challenges if one in own and other in own)


def _twins(survey: Survey, groups: Sequence[Sequence[str]]) -> Iterator[Twins]:
    """Those whose own duel is uneven are no twins after all. Copies come first."""
    trials, first = survey.trials, survey.first_duel
    for at, group in enumerate(sorted(groups, key=lambda group: len(group_differences(trials, group)))):
        ours, theirs = (survey.at_first(name).loadout for name in group[:2])
        trial = Trial(group[0], replace(first, foes=((trials.described(group[1], first.body, theirs),),)), ours)
        duel = trials.run([trial], "Challenging twins").get(trial)
        if duel and abs(duel.score - 0.5) > 2 * ALIKE + duel.doubt:
            continue
        is_editable = at < min(_MOST_TWINS, 2 * trials.effort.mended) and not trials.lineup.whole_builds
        edit = part_twins(survey, group) if is_editable else None
        yield Twins(tuple(group), tuple(group_differences(trials, group)), duel, edit)
