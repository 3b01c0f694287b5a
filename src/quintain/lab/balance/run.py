"""Puts together what a survey shows, and mends what weighs the most."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, zip_longest
from typing import NamedTuple

from quintain.lab.balance.gear import MustHave, must_haves
from quintain.lab.balance.mending import Mending, Probe, find_causes, mend, part_twins
from quintain.lab.balance.options import IdleOptions, idle_options
from quintain.lab.balance.pace import Advantage, SlowFights, advantages, slow_fights
from quintain.lab.balance.parts import differences
from quintain.lab.balance.situations import untried_bodies
from quintain.lab.balance.standing import (
    ALIKE,
    Excused,
    Trap,
    are_apart,
    behind_everywhere,
    furthest_out,
    is_far_out,
    niches,
    too_strong,
    twins,
)
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, Trial
from quintain.lab.picking import grouped, in_order
from quintain.packs.study_file import read_plan
from quintain.work.progress import tracked

_MOST_EXPLAINED = 10
_MOST_TWINS = 6


class Outlier(NamedTuple):
    """An entrant that stands far from the middle, with its `trap` if it is one, and the `causes` that were found."""

    name: str
    trap: Trap | None
    mending: Mending
    causes: Sequence[Probe]


class Twins(NamedTuple):
    """`duel` is that of the first two. `edit` is one of them, with a change that sets it apart."""

    names: tuple[str, ...]
    differences: tuple[str, ...]
    duel: Showing | None
    edit: tuple[str, Probe] | None


class Balance(NamedTuple):
    """`outliers` are too strong, or traps. Where nothing else explains an uneven game, there are the `furthest` out."""

    survey: Survey
    outliers: list[Outlier]
    furthest: list[Outlier]
    excused: list[Excused]
    niches: dict[str, list[str]]
    twins: list[Twins]
    must_haves: list[MustHave]
    idle_options: list[IdleOptions]
    slow_fights: list[SlowFights]
    advantages: list[Advantage]


def traps(survey: Survey) -> dict[str, Trap]:
    return {one.name: one for one in behind_everywhere(survey) if isinstance(one, Trap)}


def judge_balance(survey: Survey) -> Balance:
    outliers, musts = list(_outliers(survey)), list(must_haves(survey))
    excused = [one for one in behind_everywhere(survey) if isinstance(one, Excused)]
    furthest = (
        [] if outliers or musts else [one for one in furthest_out(survey) if one not in (e.name for e in excused)]
    )
    return Balance(
        survey,
        outliers,
        [_explained(survey, name, 0, partial(_is_far_out, name)) for name in furthest],
        excused,
        niches(survey),
        list(_twins(survey)),
        musts,
        list(idle_options(survey)),
        list(slow_fights(survey)),
        list(advantages(survey)),
    )


def _outliers(survey: Survey) -> Iterator[Outlier]:
    """Those too strong and the traps take turns, the furthest out first, so that each kind has some that are mended."""
    weak = traps(survey)
    names = [name for name in chain(*zip_longest(too_strong(survey), weak)) if name is not None]
    for at, name in enumerate(tracked(names, "Looking for causes and edits")):
        yield _explained(survey, name, at, partial(_is_outlier, name))._replace(trap=weak.get(name))


def _explained(survey: Survey, name: str, place: int, stands: Callable[[Survey], bool]) -> Outlier:
    is_editable = not survey.trials.lineup.whole_builds and place < _MOST_EXPLAINED
    causes = find_causes(survey, name) if is_editable else []
    if is_editable and place < survey.trials.effort.mended:
        return Outlier(name, None, mend(survey, name, causes, stands), causes)
    return Outlier(name, None, Mending(next(iter(causes), None)), causes)


def _is_outlier(name: str, survey: Survey) -> bool:
    return name in too_strong(survey) or name in traps(survey)


def _is_far_out(name: str, survey: Survey) -> bool:
    return is_far_out(survey.edge(name))


def _twins(survey: Survey) -> Iterator[Twins]:
    """Those whose own duel is uneven are no twins after all. Copies come first."""
    trials, first = survey.trials, survey.first_duel
    groups = [
        (one, in_order(d for other in one[1:] for d in differences(trials, one[0], other))) for one in twins(survey)
    ]
    for at, (group, unlike) in enumerate(sorted(groups, key=lambda pair: len(pair[1]))):
        ours, theirs = (survey.at_first(name).loadout for name in group[:2])
        trial = Trial(group[0], replace(first, foes=((trials.described(group[1], first.body, theirs),),)), ours)
        duel = trials.run([trial], "Challenging twins").get(trial)
        if (duel and abs(duel.score - 0.5) > 2 * ALIKE + duel.doubt) or (unlike and _part_on_a_body(survey, group)):
            continue
        is_editable = at < min(_MOST_TWINS, 2 * trials.effort.mended) and not trials.lineup.whole_builds
        yield Twins(tuple(group), tuple(unlike), duel, part_twins(survey, group) if is_editable else None)


def _part_on_a_body(survey: Survey, group: Sequence[str]) -> bool:
    trials = survey.trials
    bodies = untried_bodies(trials, read_plan(trials.game), survey.field.yardsticks)
    tried = (Trial(name, body, survey.at_first(name).loadout) for body in bodies for name in group)
    by_body = grouped((trial.situation, one) for trial, one in trials.run(tried, "Challenging twins").items())
    return any(are_apart(*pair) for own in by_body.values() for pair in combinations(own, 2))
