"""Further situations, outside a survey, in which an entrant that is behind everywhere might still have its use."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from quintain.formats import slug
from quintain.lab.balance.parts import row_of
from quintain.lab.balance.situations import untried_bodies
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, Situation, Trial, TrialRunner, run_trials
from quintain.lab.balance.yardsticks import plain_build
from quintain.lab.picking import in_order
from quintain.packs.study_file import read_plan

_CLEAR_LEAD = 0.03
_FURTHEST = 4  # times the game's far distance


class Refuge(NamedTuple):
    """A situation in which an entrant does clearly better than the `middle` one of the survey."""

    situation: Situation
    is_untrained: bool
    showing: Showing
    middle: str
    middle_showing: Showing


def refuges(survey: Survey, entrants: Sequence[str]) -> dict[str, Refuge]:
    """Each is tried from its own range, against each defense at its strongest, untrained, and on any other body."""
    trials, middle = survey.trials, survey.ranked[(len(survey.ranked) - 1) // 2]
    untrained = replace(trials, lineup=replace(trials.lineup, trained=""))
    shared = [*_strongest_defenses(survey), *untried_bodies(trials, read_plan(trials.game), survey.field.yardsticks)]
    plans = [
        (trials, [(name, one) for name in entrants for one in (*_own_range(survey, name), *shared)]),
        (untrained, [(name, one) for name in entrants for one in _untrained(survey, untrained)]),
    ]

    def trial(name: str, situation: Situation) -> Trial:
        return Trial(name, situation, survey.at_first(name).loadout)

    batches = [(own, [trial(who, one) for name, one in pairs for who in (name, middle)]) for own, pairs in plans]
    found: dict[str, Refuge] = {}
    for (own, pairs), played in zip(plans, run_trials(batches, "Challenging traps"), strict=True):
        for name, situation in pairs:
            ours, theirs = played.get(trial(name, situation)), played.get(trial(middle, situation))
            if ours and theirs and ours.score - theirs.score > _CLEAR_LEAD + ours.doubt + theirs.doubt:
                found.setdefault(name, Refuge(situation, own is untrained, ours, middle, theirs))
    return found


def _own_range(survey: Survey, entrant: str) -> Iterator[Situation]:
    """Its longest distance, and twice that, since a foe has to cross it all."""
    game, row = survey.trials.game, row_of(survey.trials, entrant)
    columns, far = game.spec.columns_of(row.table) if row else {}, game.spec.compare.far
    cells = (row.cells[name] for name, spec in columns.items() if row and spec.unit == game.spec.distance_unit)
    usual = survey.at_first(entrant).bouts[0].matchup.a[0].usual_distance
    reach = max([usual, *(one for one in cells if isinstance(one, int))])
    for distance in in_order(min(times * reach, _FURTHEST * far) for times in (1, 2)):
        if distance > far:
            yield replace(survey.first_duel, name="range", kind="own", distance=distance, subject=str(distance))


def _strongest_defenses(survey: Survey) -> Iterator[Situation]:
    trials, first = survey.trials, survey.first_duel
    for field, (_, strongest) in trials.game.spec.compare.defenses.items():
        words = f"{field}={strongest}"
        if foe := plain_build(trials, survey.field.yardsticks[0], first.body, words):
            yield Situation(f"against-{slug(field)}", "defended", first.body, ((foe,),), first.distance, subject=words)


def _untrained(survey: Survey, untrained: TrialRunner) -> Iterator[Situation]:
    first = survey.first_duel
    if survey.trials.lineup.trained and (foe := plain_build(untrained, survey.field.yardsticks[0], first.body)):
        yield replace(first, foes=((foe,),))
