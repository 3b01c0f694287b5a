"""The findings about entrants: those too strong, traps and twins, each with its cause and its edit."""

from collections.abc import Iterator
from dataclasses import replace

from quintain.errors import listed
from quintain.formats import counted, figure, percentage, spoken
from quintain.lab.balance.mending import trial_duel
from quintain.lab.balance.parts import fields_naming, telling_parts, unread_differences
from quintain.lab.balance.run import Balance, NearTwins, Outlier, Twins
from quintain.lab.balance.standing import ALIKE, TOO_STRONG, Excused, is_everywhere, price, too_strong, undecided
from quintain.lab.balance.survey import Survey
from quintain.lab.picking import grouped, in_order
from quintain.packs.descriptions import describe
from quintain.report.study.evidence import challenge_scores, labelled, own_scores, refuge_scores, scores_everywhere
from quintain.report.study.niches import niche_findings, outdone, refuge_caveats, with_other_merits
from quintain.report.study.records import Finding
from quintain.report.study.remedies import cause_name, change_text, remedy_text, told_causes
from quintain.report.study.situations import (
    CHART,
    challenge_phrase,
    edge_text,
    first_duel_phrase,
    full_phrase,
    loadout_text,
    play_phrase,
    refuge_phrase,
    shooting_aids,
    situation_phrase,
    standing_text,
    trial_duel_phrase,
)


def standing_findings(balance: Balance) -> Iterator[Finding]:
    survey = balance.survey
    yield from (_outlier(survey, one) for one in balance.outliers)
    refuges = {one.name: one for one in balance.excused if one.refuge}
    yield from (_furthest(survey, one, refuges.get(one.name)) for one in balance.furthest)
    if all(one.trap for one in balance.outliers):
        yield _none_too_strong(survey)
    yield from (_twins(survey, one) for one in balance.twins)
    yield from (_near_twins(survey, one) for one in balance.near_twins)
    yield from niche_findings(balance)


def _there(survey: Survey, name: str, at: str) -> str:
    showing = survey.showings[name][at]
    score, middle = percentage(showing.score, 0), percentage(survey.middles[at], 0)
    beside = ", as the middle one does" if score == middle else f" and the middle one {middle}"
    beside = " and is itself the middle one" if survey.in_the_middle(at) == [showing] else beside
    return f"{full_phrase(survey, at)}, where it scores {' '.join([score, *shooting_aids(showing)])}{beside}"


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
        places = listed((situation_phrase(survey.situation(at)) for at in blurred), "or")
        text += f" No clear gap shows {places}."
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
        if any(one.adds_nothing for one in trap.challenges):
            text += " Where it keeps up with the help of a sidearm, that sidearm does as well alone."
        if naming := fields_naming(survey.trials.game, telling_parts(survey.trials, name)):
            fields, named = (in_order(one) for one in zip(*naming, strict=True))
            text += f" It was not tried against a foe with {listed(fields, 'or')} set to {listed(named, 'or')}."
        return _with_remedy(survey, outlier, Finding("Traps", text, kind="trap", weight=1), "a trap")
    strong = too_strong(survey)
    runner_up = next(one for one in survey.ranked if one not in strong)
    is_near = survey.edge(runner_up) >= TOO_STRONG
    text += f" The best of the rest, {runner_up}, is {standing_text(survey.edge(runner_up))}." * is_near
    evidence = tuple(own_scores(survey, [runner_up] * is_near))
    finding = Finding("Too strong", text, kind="too-strong", evidence=evidence, weight=2)
    return _with_remedy(survey, outlier, finding, "too strong")


def _furthest(survey: Survey, outlier: Outlier, excused: Excused | None) -> Finding:
    name, edges = outlier.name, survey.edges(outlier.name)
    sign = 1 if survey.edge(name) > 0 else -1
    way, label = ("ahead", "not too strong") if sign > 0 else ("behind", "no trap")
    why = "no clear gap parts the top few from the rest" if sign > 0 else "no one rival beats it everywhere"
    yet, evidence = outdone(survey, [name] * (sign < 0))
    if excused and excused.refuge:
        why = f"it holds its own {refuge_phrase(survey, excused.refuge)}"
        why += f", where it scores {percentage(excused.refuge.showing.score, 0)}" * (not excused.refuge.sidearm_alone)
        yet, evidence = "".join(f" {one}" for one in refuge_caveats(excused)), refuge_scores(survey, excused)
    elif not is_everywhere(survey, name, sign):
        nearest = min(edges, key=lambda at: sign * edges[at])
        why = f"it is not clearly {way} everywhere: its {'worst' if sign > 0 else 'best'} showing is "
        why += _there(survey, name, nearest)
    further = [one for one in survey.ranked if sign * survey.edge(one) > sign * survey.edge(name)]
    but = f" but for {with_other_merits(further)}" * bool(further)
    rest = (one for one in survey.ranked if one not in (name, *further))
    close = [one for one in rest if abs(survey.edge(one) - survey.edge(name)) <= ALIKE]
    beside = f", and {listed(close, most=3)} about as far" if close else ""
    text = (
        f"{name} is furthest {way}{but}: {play_phrase(survey)} it is {standing_text(survey.edge(name))} on average"
        f"{beside}. {name if close else 'It'} is {label}, since {why}.{yet}"
    )
    evidence += own_scores(survey, [*further, *close])
    finding = Finding("Furthest out", text, kind=f"far-{way}", evidence=tuple(evidence), weight=1)
    return _with_remedy(survey, outlier, finding, f"far {way}")


def _with_remedy(survey: Survey, outlier: Outlier, finding: Finding, label: str) -> Finding:
    name, trap, mending, *_ = outlier
    edit, causes = mending.edit or (None if mending.is_fruitless else mending.cause), told_causes(outlier)
    first = f"{name} {trial_duel_phrase(survey, name)}"
    evidence = [
        *scores_everywhere(survey, name, *([trap.rival] if trap else [])),
        *finding.evidence,
        *(e for one in (trap.challenges if trap else ()) for e in challenge_scores(survey, name, one)),
        *(labelled(first, trial_duel(survey, name).showing) if causes else ()),
        *(e for one in causes for e in labelled(f"{first}, with {cause_name(survey, name, one)} undone", one.showing)),
        *(scores_everywhere(mending.after, name, when=", after the edit") if mending.after else ()),
    ]
    text = finding.text
    if armed := outlier.armed:
        text += (
            f" Up close it is judged with no sidearm: with {armed.sidearm} as one, it scores "
            f"{percentage(armed.score, 0)} {first_duel_phrase(survey)}, and not "
            f"{percentage(survey.at_first(name).score, 0)}."
        )
        evidence += labelled(f"{name} {first_duel_phrase(survey)}", survey.at_first(name))
        evidence += labelled(f"{name} {first_duel_phrase(survey)}, with a sidearm", armed)
    if mending.after and outlier.refuge:
        evidence += (
            replace(e, what=f"{e.what}, after the edit") for e in challenge_scores(mending.after, name, outlier.refuge)
        )
    # Only what has been measured again is put first, or what no edit was found for.
    share = 1 if mending.removes else 0.4 if mending.edit else 0.1 * mending.is_fruitless
    return replace(
        finding,
        text=text,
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
    return Finding(
        "The strongest", text, CHART, kind="none-too-strong", evidence=scores_everywhere(survey, best, second)
    )


def _near_twins(survey: Survey, near: NearTwins) -> Finding:
    where = challenge_phrase(survey, near.challenge)
    (best, ours), (worst, theirs) = near.showings.items()
    text = (
        f"{listed(near.names, most=6)} score alike in every situation {play_phrase(survey)}, but can part: {where}, "
        f"{best} scores {percentage(ours.score, 0)} and {worst} {percentage(theirs.score, 0)}."
    )
    parted = (one for name, showing in near.showings.items() for one in labelled(f"{name} {where}", showing))
    evidence = tuple(in_order([*parted, *own_scores(survey, near.names)]))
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
    (least, cheapest), *_, (most, dearest) = sorted((price(survey, name), name) for name in names)
    if least < most:
        text += f" Yet the price of {dearest} is {figure(most)}, and that of {cheapest} {figure(least)}."
    if unread := unread_differences(survey.trials, names):
        text += f" No rule reads {listed(unread, 'or')}, in which they differ."
    evidence = own_scores(survey, names)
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
