"""The findings about entrants that are behind, and yet no traps: where they keep up, or what excuses them."""

from collections.abc import Iterator, Sequence

from quintain.errors import listed
from quintain.formats import percentage
from quintain.lab.balance.evidence import Evidence
from quintain.lab.balance.run import Balance
from quintain.lab.balance.standing import BEHIND, TRAP, Excused, betters, undecided
from quintain.lab.balance.survey import Survey
from quintain.lab.picking import grouped, in_order
from quintain.report.study.evidence import labelled, own_scores, refuge_scores, scores_everywhere
from quintain.report.study.records import Finding
from quintain.report.study.situations import (
    CHART,
    edge_text,
    full_phrase,
    loadout_text,
    refuge_phrase,
    shooting_aids,
    situation_phrase,
    standing_text,
)

_MOST_NAMED = 6


def niche_findings(balance: Balance) -> Iterator[Finding]:
    survey, by_reason = balance.survey, grouped((one.why, one) for one in balance.excused if not one.refuge)
    yield from (_niche(survey, at, names) for at, names in balance.niches.items())
    yield from (_excused(survey, why, those) for why, those in by_reason.items())
    yield from (_refuge(survey, one) for one in balance.excused if one.refuge)


def outdone(survey: Survey, names: Sequence[str]) -> tuple[str, list[Evidence]]:
    """A sentence on those of these that another beats even where they keep up, and its evidence."""
    by_rival = grouped((rival, name) for name in names for rival in betters(survey, name)[:1])
    pairs = [
        f"{rival}{' does better' * (not at)} than {listed(own)}" for at, (rival, own) in enumerate(by_rival.items())
    ]
    evidence = own_scores(survey, [name for rival, own in by_rival.items() for name in (*own, rival)])
    return f" Yet in every situation {'; '.join(pairs)}." * bool(pairs), evidence


def with_other_merits(names: Sequence[str]) -> str:
    return f"{listed(names, most=3)}, which {'have' if names[1:] else 'has'} other merits"


def refuge_caveats(excused: Excused) -> Iterator[str]:
    refuge = excused.refuge
    assert refuge
    if alone := refuge.sidearm_alone:
        lead, ours = "That is a slim niche: " * refuge.adds_little, refuge.showing
        held = " (a rough comparison, since a stand-off was broken off)" * refuge.has_stand_off
        scores = f"{percentage(alone.score, 0)} there, to its {percentage(ours.score, 0)}"
        yield f"{lead}{ours.sidearm} alone scores {scores}{held}."
    if refuge.is_slim and not refuge.adds_little:
        yield "That is a slim niche, since it mostly loses there."
    if excused.outdone:
        rival, there = excused.outdone
        gear = f", with {loadout_text(there.loadout)}," * bool(there.loadout)
        yield f"Yet {rival}{gear} does better there, at {percentage(there.score, 0)}, and in every situation."


def _niche(survey: Survey, at: str, names: Sequence[str]) -> Finding:
    def scored(name: str) -> str:
        showing = survey.showings[name][at]
        return f"{name} ({', '.join([percentage(showing.score, 0), *shooting_aids(showing)])})"

    where, (yet, rivals) = full_phrase(survey, at), outdone(survey, names[:_MOST_NAMED])
    behind = (
        f"each is {edge_text(BEHIND)} or more behind" if names[1:] else f"it is {standing_text(survey.edge(names[0]))}"
    )
    text = (
        f"{listed(map(scored, names), most=_MOST_NAMED)} {'hold their' if names[1:] else 'holds its'} own {where}, "
        f"where the middle {survey.trials.lineup.noun} scores {percentage(survey.middles[at], 0)}. That is a niche: "
        f"over all the situations {behind}.{yet}"
    )
    own = (one for name in names for one in labelled(f"{name} {where}", survey.showings[name][at]))
    evidence = tuple(in_order([*own, *labelled(f"The middle {where}", *survey.in_the_middle(at)), *rivals]))
    return Finding("Niches", text, CHART, kind="niche", about=tuple(names), evidence=evidence)


def _behind(survey: Survey, *names: str) -> str:
    blurred = in_order(situation_phrase(survey.situation(at)) for name in names for at in undecided(survey, name, -1))
    but = f" that can show it (it cannot be told {listed(blurred, 'or')})" * bool(blurred)
    return f"{listed(names, most=8)} {'is' if len(names) == 1 else 'are'} behind in every situation{but}"


def _refuge(survey: Survey, excused: Excused) -> Finding:
    name, refuge = excused.name, excused.refuge
    assert refuge
    where, like = refuge_phrase(survey, refuge), refuge.challenge.like
    middling = f"a middling {survey.trials.lineup.noun}"
    middling += "" if like.kind in ("near", "far") else f" {situation_phrase(like)}"
    middling += f" with {loadout_text(gear)}" if (gear := refuge.middle_showing.loadout) else ""
    lead = (
        f"{_behind(survey, name)}, but is no trap: {where}, it scores {percentage(refuge.showing.score, 0)}, and "
        f"{refuge.middle}, {middling}, {percentage(refuge.middle_showing.score, 0)}."
    )
    text = " ".join([lead, *refuge_caveats(excused)])
    evidence = (*refuge_scores(survey, excused), *scores_everywhere(survey, name))
    return Finding("Niches", text, CHART, kind="niche", about=(name,), evidence=tuple(in_order(evidence)))


def _excused(survey: Survey, why: str, excused: Sequence[Excused]) -> Finding:
    names = tuple(one.name for one in excused)
    reason = {
        "price": f"whatever beats {'it' if len(names) == 1 else 'one of them'} everywhere, by {edge_text(TRAP)} or "
        "more on average, is listed at a higher price",
        "told": "; ".join(f"{one.name} has {one.text}" for one in excused),
        "unmodelled": f"{'it has' if len(names) == 1 else 'each has'} something that no rule models",
    }[why]
    text = f"{_behind(survey, *names)}, but {reason}."
    return Finding("Niches", text, CHART, kind="niche", about=names, evidence=scores_everywhere(survey, *names))
