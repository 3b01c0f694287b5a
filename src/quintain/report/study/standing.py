"""The findings about entrants: those too strong, traps, twins and niches, each with its cause and its edit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import counted, figure, percentage, spoken
from quintain.lab.balance.evidence import Evidence
from quintain.lab.balance.mending import trial_duel
from quintain.lab.balance.parts import fields_naming, telling_parts, unread_differences
from quintain.lab.balance.refuges import ChallengeResult
from quintain.lab.balance.run import Balance, NearTwins, Outlier, Twins
from quintain.lab.balance.standing import BEHIND, TRAP, Excused, is_everywhere, price, undecided
from quintain.lab.balance.survey import Survey
from quintain.lab.picking import grouped, in_order
from quintain.packs.descriptions import describe
from quintain.report.study.records import Finding
from quintain.report.study.remedies import cause_name, change_text, remedy_text, told_causes
from quintain.report.study.situations import (
    challenge_phrase,
    edge_text,
    labelled,
    loadout_text,
    play_phrase,
    refuge_phrase,
    situation_phrase,
    standing_text,
    trial_duel_phrase,
)
from quintain.runtime.fighters import make_fighter

CHART = "situations"


def standing_findings(balance: Balance) -> Iterator[Finding]:
    survey = balance.survey
    yield from (_outlier(survey, one) for one in balance.outliers)
    refuges = {one.name: one.refuge for one in balance.excused if one.refuge}
    yield from (_furthest(survey, one, refuges.get(one.name)) for one in balance.furthest)
    if all(one.trap for one in balance.outliers):
        yield _none_too_strong(survey)
    yield from (_twins(survey, one) for one in balance.twins)
    yield from (_near_twins(survey, one) for one in balance.near_twins)
    yield from (_niche(survey, at, names) for at, names in balance.niches.items())
    yield from (
        _excused(survey, why, those)
        for why, those in grouped((one.why, one) for one in balance.excused if not one.refuge).items()
    )
    yield from (_refuge(survey, name, refuge) for name, refuge in refuges.items())


def _everywhere(survey: Survey, *names: str, when: str = "") -> tuple[Evidence, ...]:
    """Their own scores in every situation, and those that make each middle."""
    found = []
    for at in survey.showings[names[0]]:
        where = f"{situation_phrase(survey.situation(at))}{when}"
        for name in (name for name in names if at in survey.showings[name]):
            found += labelled(f"{name} {where}", survey.showings[name][at])
        found += labelled(f"The middle {where}", *survey.in_the_middle(at))
    return tuple(in_order(found))


def _challenged(survey: Survey, name: str, result: ChallengeResult) -> list[Evidence]:
    where = challenge_phrase(survey, result.challenge)
    showings = [(name, result.showing), (result.middle, result.middle_showing)]
    showings += [(f"{result.showing.sidearm} alone", result.sidearm_alone)] if result.sidearm_alone else []
    return [one for who, showing in showings for one in labelled(f"{who} {where}", showing)]


def _there(survey: Survey, name: str, at: str) -> str:
    score, middle = percentage(survey.showings[name][at].score, 0), percentage(survey.middles[at], 0)
    beside = ", as the middle one does" if score == middle else f" and the middle one {middle}"
    return f"{situation_phrase(survey.situation(at))}, where it scores {score}{beside}"


def _overrides_training(survey: Survey) -> bool:
    game, lineup = survey.trials.game, survey.trials.lineup
    trained = describe(game, [lineup.trained]).values
    bodies = (describe(game, [lineup.bodies[one.body]]).values for one in survey.situations)
    return any(body.get(field, value) != value for body in bodies for field, value in trained.items())


def _outlier(survey: Survey, outlier: Outlier) -> Finding:
    name, trap = outlier.name, outlier.trap
    noun, edges, edge = survey.trials.lineup.noun, survey.edges(name), survey.edge(name)
    way, nearest = ("behind", max) if trap else ("ahead of", min)
    blurred, loadout = undecided(survey, name, -1 if trap else 1), survey.at_first(name).loadout
    gear = f", with {loadout_text(loadout)}," if loadout and not trap else ""
    unless = " unless a body says otherwise" * _overrides_training(survey)
    trained = f", where everyone has “{words}”{unless}," if (words := survey.trials.lineup.trained) else ""
    where = f"in all {len(edges)} situations" if len(edges) > 2 and not blurred else "in every situation"
    text = (
        f"{name}{gear} is {'a trap' if trap else 'too strong'}: {play_phrase(survey)}{trained} it is {way} the middle "
        f"{noun} {where}{' that can show it' * bool(blurred)}, and by {edge_text(edge)} on average."
    )
    if blurred:
        text += f" That cannot be told {listed((situation_phrase(survey.situation(at)) for at in blurred), 'or')}."
    closest = nearest((at for at in edges if at not in blurred), key=edges.__getitem__)
    text += f" {'Elsewhere, the' if blurred else 'The'} gap is least {_there(survey, name, closest)}."
    if trap:
        merits = listed(map(spoken, trap.merits), most=3)
        theirs = survey.at_first(trap.rival).loadout
        text += f" {trap.rival}{f', with {loadout_text(theirs)},' * bool(theirs)} beats it in each"
        text += f" and{', apart from that gear,' * bool(theirs)} is listed at no higher price" * bool(
            survey.trials.game.spec.compare.price
        )
        text += f", though on paper {name} has an advantage: {merits}." if trap.merits else "."
        if trap.challenges:
            text += f" In {counted(len(trap.challenges), 'further challenge')} it finds no niche."
        if not survey.trials.effort.has_party_and_bodies:
            text += " A study at normal effort tries harder, and may find it a use."
        if any(one.sidearm_alone for one in trap.challenges):
            text += " Where it keeps up with the help of a sidearm, that sidearm does as well alone."
        if naming := fields_naming(survey.trials.game, telling_parts(survey.trials, name)):
            fields, named = (in_order(one) for one in zip(*naming, strict=True))
            text += f" It was not tried against a foe with {listed(fields, 'or')} set to {listed(named, 'or')}."
        return _with_remedy(survey, outlier, Finding("Traps", text, kind="trap", weight=1), "a trap")
    return _with_remedy(survey, outlier, Finding("Too strong", text, kind="too-strong", weight=2), "too strong")


def _furthest(survey: Survey, outlier: Outlier, refuge: ChallengeResult | None) -> Finding:
    name, edges = outlier.name, survey.edges(outlier.name)
    sign = 1 if survey.edge(name) > 0 else -1
    way, label = ("ahead", "not too strong") if sign > 0 else ("behind", "no trap")
    why = "no clear gap parts the top few from the rest" if sign > 0 else "no one rival beats it everywhere"
    if refuge:
        why = f"it holds its own {refuge_phrase(survey, refuge)}"
    elif not is_everywhere(survey, name, sign):
        nearest = min(edges, key=lambda at: sign * edges[at])
        why = f"it is not clearly {way} everywhere: it comes off {'worst' if sign > 0 else 'best'} "
        why += _there(survey, name, nearest)
    text = (
        f"{name} is furthest {way}: {play_phrase(survey)} it is {standing_text(survey.edge(name))} on average. It is "
        f"{label}, since {why}."
    )
    return _with_remedy(survey, outlier, Finding("Furthest out", text, kind=f"far-{way}", weight=1), f"far {way}")


def _with_remedy(survey: Survey, outlier: Outlier, finding: Finding, label: str) -> Finding:
    name, trap, mending, *_ = outlier
    edit, causes = mending.edit or (None if mending.is_fruitless else mending.cause), told_causes(outlier)
    first = f"{name} {trial_duel_phrase(survey, name)}"
    evidence = [
        *_everywhere(survey, name, *([trap.rival] if trap else [])),
        *(e for one in (trap.challenges if trap else ()) for e in _challenged(survey, name, one)),
        *(labelled(first, trial_duel(survey, name).showing) if causes else ()),
        *(e for one in causes for e in labelled(f"{first}, with {cause_name(survey, name, one)} undone", one.showing)),
        *(_everywhere(mending.after, name, when=", after the edit") if mending.after else ()),
    ]
    if mending.after and outlier.refuge:
        evidence += (
            replace(e, what=f"{e.what}, after the edit") for e in _challenged(mending.after, name, outlier.refuge)
        )
    # Only what has been measured again is put first, or what no edit was found for.
    share = 1 if mending.removes else 0.4 if mending.edit else 0.1 * mending.is_fruitless
    return replace(
        finding,
        chart=CHART,
        about=(name,),
        evidence=tuple(in_order(evidence)),
        cause=cause_name(survey, name, causes[0]) if causes else "",
        edit=edit.change.setting if edit and edit.change else "",
        remedy=remedy_text(survey, outlier, label),
        weight=finding.weight * abs(survey.edge(name)) * share,
    )


def _none_too_strong(survey: Survey) -> Finding:
    noun, (best, second, *_) = survey.trials.lineup.noun, survey.ranked
    text = (
        f"No {noun} is too strong {play_phrase(survey)}: none stands clear of the rest everywhere. Over all the "
        f"situations {best} is {standing_text(survey.edge(best))}, and {second} {standing_text(survey.edge(second))}."
    )
    return Finding("The strongest", text, CHART, kind="none-too-strong", evidence=_everywhere(survey, best, second))


def _own_scores(survey: Survey, names: Sequence[str]) -> list[Evidence]:
    own = ((name, at, one) for name in names for at, one in survey.showings[name].items())
    return [e for name, at, one in own for e in labelled(f"{name} {situation_phrase(survey.situation(at))}", one)]


def _near_twins(survey: Survey, near: NearTwins) -> Finding:
    where = challenge_phrase(survey, near.challenge)
    (best, ours), (worst, theirs) = near.showings.items()
    text = (
        f"{listed(near.names, most=6)} score alike in every situation {play_phrase(survey)}, but can part: {where}, "
        f"{best} scores {percentage(ours.score, 0)} and {worst} {percentage(theirs.score, 0)}."
    )
    parted = (one for name, showing in near.showings.items() for one in labelled(f"{name} {where}", showing))
    evidence = tuple(in_order([*parted, *_own_scores(survey, near.names)]))
    return Finding("Niches", text, CHART, kind="niche", about=near.names, evidence=evidence)


def _twins(survey: Survey, twins: Twins) -> Finding:
    names, showings = twins.names, survey.showings
    by_situation = [[showings[one][at] for one in names] for at in showings[names[0]]]
    gaps = grouped(
        (any(one.margin for one in own), max(one.score for one in own) - min(one.score for one in own))
        for own in by_situation
    )
    ways = {False: " where solved", True: " where sampled"} if len(gaps) > 1 else {False: "", True: ""}
    spans = {is_sampled: max(own) for is_sampled, own in sorted(gaps.items())}
    within = listed(f"{edge_text(max(gap, 0.001))}{ways[is_sampled]}" for is_sampled, gap in spans.items())
    within = f"to within {within}" if max(spans.values()) >= 0.0005 else "to the last point"
    unlike = listed(map(spoken, twins.differences), most=4)
    gear = ", each in its best loadout," * any(len(survey.by_loadout[name]) > 1 for name in names)
    text = f"{listed(names, most=6)} are twins: {play_phrase(survey)}{gear} they score alike in every situation"
    text += f", {within}."
    text += f" In a fight they differ only in {unlike}." if unlike else " Nothing that the rules read sets them apart."
    if (prices := sorted(price(survey, name) for name in names))[0] < prices[-1]:
        text += f" Yet their prices run from {figure(prices[0])} to {figure(prices[-1])}."
    if unread := unread_differences(survey.trials, names):
        text += f" No rule reads {listed(unread, 'or')}, in which they differ."
    evidence = _own_scores(survey, names)
    evidence += labelled(f"{names[0]} against {names[1]}", twins.duel) if twins.duel else ()
    edit = remedy = ""
    if twins.edit and (change := twins.edit[1].change):
        name, probe = twins.edit
        now, was = percentage(probe.showing.score, 0), percentage(trial_duel(survey, name).showing.score, 0)
        remedy = (
            f"With {change_text(change)}, {name} scores {now} {trial_duel_phrase(survey, name)}, and not {was}, "
            "which sets it apart."
        )
        edit, evidence = change.setting, [*evidence, *labelled(f"{name} after the edit", probe.showing)]
    cause = ", ".join(twins.differences) or "no difference"
    weight = (0.06 + 0.01 * len(names)) * bool(edit)
    return Finding("Twins", text, CHART, "", "twins", names, tuple(in_order(evidence)), cause, edit, remedy, weight)


def _niche(survey: Survey, at: str, names: Sequence[str]) -> Finding:
    def scored(name: str) -> str:
        showing = survey.showings[name][at]
        return (
            f"{name} ({percentage(showing.score, 0)}{showing.sidearm and f', with {showing.sidearm} as its sidearm'})"
        )

    scores = listed(map(scored, names), most=6)
    noun, where = survey.trials.lineup.noun, situation_phrase(survey.situation(at))
    there = survey.situation(at)
    frail = [word for word in there.foes[0][0].split(", ") if word not in survey.first_duel.foes[0][0].split(", ")]
    weak = f" of {len(there.foes[0])} foes with “{', '.join(frail)}”" * (there.kind == "mob" and bool(frail))
    if there.kind == "defended" and (pins := make_fighter(survey.trials.game, there.foes[0][0]).pin_texts):
        where += f" (held to {listed(f'`{pin}`' for pin in pins)})"
    text = (
        f"{scores} {'hold their' if names[1:] else 'holds its'} own {where}{weak}, where the middle {noun} scores "
        f"{percentage(survey.middles[at], 0)}. That is a niche: over all the situations "
        + (
            f"each is {edge_text(BEHIND)} or more behind."
            if names[1:]
            else f"it is {standing_text(survey.edge(names[0]))}."
        )
    )
    own = (one for name in names for one in labelled(f"{name} {where}", survey.showings[name][at]))
    evidence = tuple(in_order([*own, *labelled(f"The middle {where}", *survey.in_the_middle(at))]))
    return Finding("Niches", text, CHART, kind="niche", about=tuple(names), evidence=evidence)


def _behind(survey: Survey, *names: str) -> str:
    blurred = in_order(situation_phrase(survey.situation(at)) for name in names for at in undecided(survey, name, -1))
    but = f" that can show it (scores {listed(blurred)} cannot)" * bool(blurred)
    return f"{listed(names, most=8)} {'is' if len(names) == 1 else 'are'} behind in every situation{but}"


def _refuge(survey: Survey, name: str, refuge: ChallengeResult) -> Finding:
    where, like = refuge_phrase(survey, refuge), refuge.challenge.like
    middling = f"a middling {survey.trials.lineup.noun}"
    middling += "" if like.kind in ("near", "far") else f" {situation_phrase(like)}"
    middling += f" with {loadout_text(gear)}" if (gear := refuge.middle_showing.loadout) else ""
    text = (
        f"{_behind(survey, name)}, but is no trap: {where}, it scores {percentage(refuge.showing.score, 0)}, and "
        f"{refuge.middle}, {middling}, {percentage(refuge.middle_showing.score, 0)}."
    )
    if refuge.is_slim:
        text += " That is a slim niche, since both mostly lose there."
    evidence = (*_challenged(survey, name, refuge), *_everywhere(survey, name))
    return Finding("Niches", text, CHART, kind="niche", about=(name,), evidence=evidence)


def _excused(survey: Survey, why: str, excused: Sequence[Excused]) -> Finding:
    names = tuple(one.name for one in excused)
    reason = {
        "price": f"whatever beats {'it' if len(names) == 1 else 'one of them'} everywhere, by {edge_text(TRAP)} or "
        "more on average, is listed at a higher price",
        "told": "; ".join(f"{one.name} has {one.text}" for one in excused),
        "unmodelled": f"{'it has' if len(names) == 1 else 'each has'} something that no rule models",
    }[why]
    text = f"{_behind(survey, *names)}, but {reason}."
    return Finding("Niches", text, CHART, kind="niche", about=names, evidence=_everywhere(survey, *names))
