"""The commands behind a survey's figures, each with a few words for what it gives."""

from collections.abc import Sequence
from dataclasses import replace

from quintain.lab.balance.evidence import Evidence
from quintain.lab.balance.refuges import ChallengeResult
from quintain.lab.balance.standing import Excused
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing
from quintain.lab.picking import in_order
from quintain.report.study.situations import challenge_phrase, situation_phrase


def labelled(what: str, *showings: Showing) -> list[Evidence]:
    return [replace(one, what=what) for showing in showings for one in showing.evidence]


def scores_everywhere(survey: Survey, *names: str, when: str = "") -> tuple[Evidence, ...]:
    """Their own scores in every situation, and those that make each middle."""
    found = []
    for at in survey.showings[names[0]]:
        where = f"{situation_phrase(survey.situation(at))}{when}"
        for name in (name for name in names if at in survey.showings[name]):
            found += labelled(f"{name} {where}", survey.showings[name][at])
        found += labelled(f"The middle {where}", *survey.in_the_middle(at))
    return tuple(in_order(found))


def challenge_scores(survey: Survey, name: str, result: ChallengeResult) -> list[Evidence]:
    where = challenge_phrase(survey, result.challenge)
    showings = [(name, result.showing), (result.middle, result.middle_showing)]
    showings += [(f"{result.showing.sidearm} alone", result.sidearm_alone)] if result.sidearm_alone else []
    return [one for who, showing in showings for one in labelled(f"{who} {where}", showing)]


def own_scores(survey: Survey, names: Sequence[str]) -> list[Evidence]:
    own = ((name, at, one) for name in names for at, one in survey.showings[name].items())
    return [e for name, at, one in own for e in labelled(f"{name} {situation_phrase(survey.situation(at))}", one)]


def refuge_scores(survey: Survey, excused: Excused) -> list[Evidence]:
    if not excused.refuge:
        return []
    found = challenge_scores(survey, excused.name, excused.refuge)
    if excused.outdone:
        rival, there = excused.outdone
        found += labelled(f"{rival} {challenge_phrase(survey, excused.refuge.challenge)}", there)
        found += own_scores(survey, [rival])
    return found
