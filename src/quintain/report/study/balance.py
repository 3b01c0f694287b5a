"""The part of a study that says whether a game is balanced: the verdict, and the findings about play and pace."""

from collections.abc import Sequence
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import counted, figure, named, percentage, plural
from quintain.lab.balance.evidence import Bout
from quintain.lab.balance.options import SELDOM, IdleOptions
from quintain.lab.balance.pace import STALLS, Advantage, SlowFights
from quintain.lab.balance.run import Balance
from quintain.lab.balance.standing import ALIKE, TOO_STRONG, is_uneven
from quintain.lab.balance.survey import Survey
from quintain.lab.stalls import DRAGS
from quintain.report.study.evidence import labelled
from quintain.report.study.gear import must_finding
from quintain.report.study.niches import with_other_merits
from quintain.report.study.records import Finding, StudyPart, StudySection
from quintain.report.study.situations import (
    SECTION,
    edge_text,
    loadout_text,
    play_phrase,
    situation_phrase,
    situation_scores,
    situations_chart,
    standing_text,
    survey_draw_warnings,
    survey_method,
    survey_warnings,
)
from quintain.report.study.standing import standing_findings
from quintain.report.study.warnings import our_rows_warning
from quintain.report.titles import capitalized

_PLAY, _PACE = "Choices", "How fights go"
_WAITING = 0.7  # of its length, that a fight keeps when the limit on rounds is halved


def balance_part(balance: Balance) -> StudyPart:
    survey = balance.survey
    findings = (
        *standing_findings(balance),
        *(must_finding(survey, one) for one in balance.must_haves),
        *map(_idle, balance.idle_options),
        *(_slow(survey, one) for one in balance.slow_fights),
        *(_advantage(survey, one) for one in balance.advantages),
    )
    section = StudySection(SECTION.format(survey.trials.lineup.noun), (situations_chart(survey),))
    warnings = (*survey_warnings(survey), *survey_draw_warnings(survey))
    method = (*survey_method(survey), _criteria(survey.trials.lineup.noun))
    return StudyPart((section,), findings, method, warnings, verdict(balance), situation_scores(survey))


def verdict(balance: Balance) -> str:
    survey, noun = balance.survey, balance.survey.trials.lineup.noun
    strong = [one.name for one in balance.outliers if not one.trap]
    traps = [one.name for one in balance.outliers if one.trap]
    gear = [
        f"{loadout_text(one.gear)} is a must"
        + f" for the {plural(noun)} that can use it" * (len(one.able) < len(survey.showings))
        for one in balance.must_haves
        if not one.only_evens
    ]

    def are(names: Sequence[str], one: str, several: str) -> list[str]:
        who = listed(names) if len(names) <= 3 else f"{len(names)} of the {counted(len(survey.showings), noun)}"
        return [f"{who} {f'is {one}' if len(names) == 1 else f'are {several}'}"] if names else []

    faults = [*are(strong, *[f"too strong{_shared_gear(balance)}"] * 2), *gear, *are(traps, "a trap", "traps")]
    where = f"{capitalized(play_phrase(survey))}, in {counted(len(survey.situations), 'situation')}"
    where += " at quick effort" * (not survey.trials.effort.has_party_and_bodies)
    if character := survey.trials.lineup.character:
        top = (f"{name} ({percentage(survey.score(name), 0)})" for name in survey.ranked[:3])
        return f"{where}, {character} does best with {', then '.join(top)}{''.join(f'; {one}' for one in faults)}."
    is_ours = any(our_rows_warning(survey.trials.game))
    if faults:
        faults += (
            f"{one.name}{', with no sidearm up close,' * bool(one.armed)} is {standing_text(survey.edge(one.name))}"
            for one in balance.furthest
        )
        what = f"our own {plural(noun)} for this game are" if is_ours else "this game is"
        return f"{where}, {what} not balanced: {'; '.join(faults)}."
    best, worst = balance.judged[0], balance.judged[-1]
    spread, none = edge_text(survey.edge(best) - survey.edge(worst)), f"no {noun} is too strong or a trap"
    none = f"among our own {plural(noun)} for this game, {none}" if is_ours else none
    if is_uneven(survey, balance.judged):
        ends = listed(f"{name} is {standing_text(survey.edge(name))}" for name in (best, worst))
        return f"{where}, {none}, but on average {ends}."
    others = [name for name in survey.ranked if name not in balance.judged]
    but = f" but {with_other_merits(others)}," * bool(others)
    near = f"on average all{but} lie within {spread} of each other"
    return f"{where}, this game's {plural(noun)} are balanced: {none}, and {near}."


def _shared_gear(balance: Balance) -> str:
    """The loadout that is a cause for all that are too strong, if one is."""
    strong = (one for one in balance.outliers if not one.trap)
    gear = {balance.survey.at_first(one.name).loadout * any(not c.change for c in one.causes) for one in strong}
    return f" with {loadout_text(min(gear))}" if len(gear) == 1 and all(gear) else ""


def _criteria(noun: str) -> str:
    return (
        f"A {noun} is too strong if it is ahead in every situation, by {edge_text(TOO_STRONG)} or more on average, and "
        f"a clear gap parts the top few from the rest. It is a trap if it is as far behind in every situation, and one "
        f"rival that costs no more does better in each. Twins are within {edge_text(ALIKE)} everywhere, apart from "
        "sampling, are even in their own duel, and differ in at most three things. Traps and twins are then "
        "challenged outside the situations: from their own range, against each defense at its strongest, and more."
    )


def _names(bout: Bout) -> tuple[str, ...]:
    return tuple(named((one.name for one in side), most=2) for side in (bout.matchup.a, bout.matchup.b))


def _idle(idle: IdleOptions) -> Finding:
    barred = listed((f"`{idle.choice}={option}`" for option in idle.barred), "or")
    who = listed(idle.entrants)
    lead = (
        f"For {who}, `{idle.choice}` is no real choice: given one, strong play takes `{idle.choice}={idle.always}`"
        if idle.always
        else f"With {who}, strong play has no use for {barred}"
    )
    loss = f"at most {edge_text(idle.loss)}" if idle.loss >= 0.0005 else "nothing"
    text = (
        f"{lead}. Among several fighters, no entrant took {barred} more than "
        f"{percentage(SELDOM)} of the times that it "
        f"could, and barring that costs {who} {loss} in {counted(idle.duels, 'solved duel')}. "
        "What was barred may still pay for a fighter unlike those of this study."
    )
    evidence = (*labelled("With that barred", idle.worst[0]), *labelled("With it open", idle.worst[1]))
    return Finding(
        _PLAY, text, kind="always-taken" if idle.always else "dead-option", about=idle.entrants, evidence=evidence
    )


def _slow(survey: Survey, slow: SlowFights) -> Finding:
    result, (a, b) = slow.worst.result, _names(slow.worst)
    share = f"{slow.slow:,} of the {slow.out_of:,} match-ups"
    situation = survey.situation(slow.situation)
    example = (
        f"{a} {situation_phrase(situation)}"
        if situation.kind in ("defended", "mob")
        else f"{a} against {b} {situation_phrase(situation)}"
    )
    play = capitalized(play_phrase(survey))
    play += " and with the stand-offs broken off" * survey.has_stand_offs
    if slow.kind == "stand-off":
        draws = (
            f" would be a draw {percentage(result.stand_off_draws, 0)} of the time" if not result.fights else " is one"
        )
        text = (
            f"In {share}, strong play is to wait for a draw at the limit on rounds: {example}{draws}. Those are scored "
            f"with the usual choice of {listed(result.held)}."
        )
        evidence = [slow.worst.stand_off()]
    elif slow.kind == "stall":
        text = (
            f"{play}, {share} end with no winner {percentage(STALLS)} of the time or more. "
            f"The worst is {example}, at {percentage(result.draws, 0)}."
        )
        evidence = [slow.worst.evidence("draws")]
    else:
        text = (
            f"{play}, {share} last {DRAGS} rounds or more on average. The longest is "
            f"{example}, at {figure(result.rounds, 0)} rounds."
        )
        evidence = [slow.worst.evidence("rounds")]
        if slow.usual and 0 < slow.usual.result.rounds < result.rounds / 2:
            text += f" With the usual choices it lasts {figure(slow.usual.result.rounds, 0)}."
            evidence.append(replace(slow.usual.evidence("rounds"), what="With the usual choices"))
        if slow.hurried and 0 < slow.hurried.result.rounds < _WAITING * result.rounds and not slow.hurried.result.held:
            limit, rounds = slow.hurried.matchup.options.rounds, figure(slow.hurried.result.rounds, 0)
            text += f" Much of its length is waiting for the limit on rounds: if that is {limit}, it lasts {rounds}."
            evidence.append(replace(slow.hurried.evidence("rounds"), what=f"With a limit of {limit} rounds"))
    return Finding(
        _PACE, text, kind="drag" if slow.kind == "drag" else "stall", about=slow.entrants, evidence=tuple(evidence)
    )


def _advantage(survey: Survey, advantage: Advantage) -> Finding:
    kind, name, bout = advantage
    who = name + " and no loadout" * bool(survey.at_first(name).loadout)
    score = f"{'about ' * bool(bout.result.fights)}{percentage(bout.score, 0)}"
    gain = f"{'is worth' if bout.score >= 0.5 else 'costs'} {edge_text(bout.score - 0.5)}"
    if abs(bout.score - 0.5) <= max(bout.result.margin, 0.0005):
        gain = "gains nothing that this shows"
    if kind == "going-first":
        text = (
            f"With {who}, going first {gain}: it scores {score} against its own double from near if it leads every "
            f"round, {play_phrase(survey)}."
        )
    else:
        text = (
            f"With {who}, playing well {gain}: it scores {score} from near against its own double, which makes the "
            "usual choices."
        )
    return Finding(_PACE, text, kind=kind, about=(name,), evidence=(bout.evidence(),))
