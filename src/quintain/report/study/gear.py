"""The finding that some gear is a must: for whom, where it is not, what that does to the rest, and an edit."""

import re
from collections.abc import Iterator

from quintain.errors import listed
from quintain.formats import counted, percentage, plural, spoken
from quintain.lab.balance.evidence import Evidence
from quintain.lab.balance.gear import MUST, MustHave
from quintain.lab.balance.parts import gear_parts
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing
from quintain.lab.picking import in_order
from quintain.report.study.evidence import labelled
from quintain.report.study.records import Finding
from quintain.report.study.remedies import change_text
from quintain.report.study.situations import (
    CHART,
    edge_text,
    first_duel_phrase,
    loadout_text,
    play_phrase,
    situation_phrase,
)
from quintain.report.titles import capitalized


def must_finding(survey: Survey, must: MustHave) -> Finding:
    exceptions = *_setbacks(must), *_in_a_crowd(must)
    text = " ".join([_gain(survey, must), *exceptions, *_the_rest(survey, must), *_untried(survey, must)])
    edit, evidence = must.edit[0].setting if must.edit else "", tuple(in_order(_evidence(survey, must)))
    gain, share = must.with_it.score - must.without.score, len(must.holders) / len(survey.showings)
    weight = 0 if must.only_evens else 2 * gain * (1 + share) * (1 if edit else 0.25)
    return Finding(
        "Gear", text, CHART, "", "must-have", must.holders, evidence, must.gear, edit, _remedy(survey, must), weight
    )


def _next_best(survey: Survey, must: MustHave) -> Showing:
    return [*survey.by_loadout[must.example].values()][1]


def _gain(survey: Survey, must: MustHave) -> str:
    count, able, next_best = len(must.holders), len(must.able), _next_best(survey, must)
    who = f"{f'all {count}' if count == able else f'{count} of the {able}'} {plural(survey.trials.lineup.noun)}"
    who = must.holders[0] if able == 1 else f"{who} that can use it"
    pairs = [*must.duels.values(), *must.foes.values()]
    better = sum(with_it.score > other.score for with_it, other in pairs)
    typical = "It" if count == 1 else f"{must.example}, a typical one,"
    other = f"with {loadout_text(must.without.loadout)}" if must.without.loadout else "without"
    if next_best.loadout != must.without.loadout:
        other += f" ({percentage(next_best.score, 0)} with {loadout_text(next_best.loadout)})"
    return (
        f"{capitalized(loadout_text(must.gear))} is a must: {play_phrase(survey)}, {first_duel_phrase(survey)}, it is "
        f"the best of the pack's loadouts for {who}. {typical} scores {percentage(must.with_it.score, 0)} with it and "
        f"{percentage(must.without.score, 0)} {other}, and does better than with its next best in {better} of "
        f"{counted(len(pairs), 'kind')} of duel."
    )


def _setbacks(must: MustHave) -> Iterator[str]:
    if must.setbacks:
        (worst, (with_it, other)), *rest = must.setbacks.items()
        widest = f"{situation_phrase(worst)} ({percentage(other.score, 0)} to {percentage(with_it.score, 0)})"
        yield f"Its next best does better {listed([widest, *(situation_phrase(at) for at, _ in rest)], most=4)}."


def _in_a_crowd(must: MustHave) -> Iterator[str]:
    for at, names in must.crowds.items():
        yield f"{capitalized(situation_phrase(at))}, {listed(names, most=3)} did best without it."


def _the_rest(survey: Survey, must: MustHave) -> Iterator[str]:
    """Beside those that can use it, with it and without, which shows whether the gear is all that parts them."""
    if not must.averages:
        return
    with_it, without, rest = (percentage(one, 0) for one in must.averages)
    unable = [name for name in survey.by_loadout if name not in must.able]
    others = f"the other {len(unable)} average {rest}" if unable[1:] else f"{unable[0]} scores {rest}"
    own = f"those that can use it average {with_it} with it and {without} without, and " * (len(must.able) > 1)
    yield f"{capitalized(first_duel_phrase(survey))}, {own}{others}."


def _untried(survey: Survey, must: MustHave) -> Iterator[str]:
    if (field := must.gear.rpartition("=")[0]) and gear_parts(survey.trials.game, must.gear):
        yield f"Only the pack's loadouts were tried, so another {spoken(field)} may do as well."
    elif sized := re.fullmatch(r"(\w+)=\d+", _next_best(survey, must).loadout):
        yield f"Only the pack's loadouts were tried, so another value of `{sized[1]}` may do as well."


def _remedy(survey: Survey, must: MustHave) -> str:
    if must.only_evens:
        return "On average it only brings those that use it near to the rest, so no edit is suggested."
    if not must.edit:
        has_row = gear_parts(survey.trials.game, must.gear)
        why = (
            "No small edit to its row leaves it weaker but still of use"
            if has_row
            else "It has no row of its own to edit"
        )
        return f"{why}: change what the rules give for it, or what it costs."
    (change, showing), next_best = must.edit, _next_best(survey, must)
    text = (
        f"If {loadout_text(must.gear)} has {change_text(change)}, {must.example} scores {percentage(showing.score, 0)} "
        f"with it: a gain of {_gain_text(showing, must.without)}, and not {_gain_text(must.with_it, must.without)}."
    )
    if next_best.loadout and next_best.score > showing.score:
        text += f" It then does better with {loadout_text(next_best.loadout)}, at {percentage(next_best.score, 0)}."
    elif showing.score - must.without.score >= MUST:
        text += " That helps, but is still a large gain."
    if (row := change.part.path.split(".")[1]) in survey.showings:
        text += f" That changes {row} as a {survey.trials.lineup.noun} too, which was not measured."
    return text


def _gain_text(one: Showing, other: Showing) -> str:
    """Between the scores as they are printed."""
    return edge_text(round(one.score, 2) - round(other.score, 2))


def _evidence(survey: Survey, must: MustHave) -> Iterator[Evidence]:
    first = {name: [*own.values()][: None if name in must.able else 1] for name, own in survey.by_loadout.items()}
    tried = [(name, "in the first duel", one) for name, own in first.items() for one in own]
    tried += [
        (must.example, situation_phrase(at), one) for at, pair in {**must.duels, **must.foes}.items() for one in pair
    ]
    for crowd, names in must.crowds.items():
        tried += ((name, situation_phrase(crowd), survey.showings[name][crowd.name]) for name in names)
    for name, at, one in sorted(tried, key=lambda one: one[0] != must.example):
        yield from labelled(f"{name} {at}, with {one.loadout or 'nothing'}", one)
    if must.edit:
        yield from labelled(f"{must.example} with it, after the edit", must.edit[1])
