"""The findings about entrants: those too strong, traps, twins and niches, each with its cause and its edit."""

from collections.abc import Iterator, Sequence
from itertools import chain

from quintain.errors import listed
from quintain.formats import percentage, spoken
from quintain.lab.balance.challenges import Refuge
from quintain.lab.balance.evidence import Evidence
from quintain.lab.balance.mending import Mending, Probe
from quintain.lab.balance.parts import Change, Part, unread_differences
from quintain.lab.balance.run import Balance, Outlier, Twins
from quintain.lab.balance.standing import BEHIND, Excused, undecided
from quintain.lab.balance.survey import Survey
from quintain.lab.picking import grouped, in_order
from quintain.packs.cells import CellValue, TraitAmount, shown
from quintain.report.study.records import Finding
from quintain.report.study.situations import edge_text, first_duel_phrase, play_phrase, situation_phrase

CHART = "situations"


def standing_findings(balance: Balance) -> Iterator[Finding]:
    survey = balance.survey
    yield from (_outlier(survey, one) for one in balance.outliers)
    if all(one.trap for one in balance.outliers):
        yield _none_too_strong(survey)
    yield from (_twins(survey, one) for one in balance.twins)
    yield from (_niche(survey, at, names) for at, names in balance.niches.items())
    yield from (
        _excused(survey, why, those)
        for why, those in grouped((one.why, one) for one in balance.excused if not one.refuge).items()
    )
    yield from (_refuge(survey, one.name, one.refuge) for one in balance.excused if one.refuge)


def _everywhere(survey: Survey, *names: str) -> tuple[Evidence, ...]:
    """Their own scores in every situation, and those that make each middle."""
    own = (showing for name in names for showing in survey.showings[name].values())
    middles = (showing for at in survey.showings[names[0]] for showing in survey.in_the_middle(at))
    return tuple(in_order(one for showing in chain(own, middles) for one in showing.evidence))


def _standing(edge: float) -> str:
    return "level" if abs(edge) < 0.0005 else f"{edge_text(edge)} {'ahead' if edge > 0 else 'behind'}"


def _there(survey: Survey, name: str, at: str) -> str:
    score, middle = percentage(survey.showings[name][at].score, 0), percentage(survey.middles[at], 0)
    return f"{situation_phrase(survey.situation(at))}, where it scores {score} and the middle one {middle}"


def _outlier(survey: Survey, outlier: Outlier) -> Finding:
    name, trap, mending = outlier
    noun, edges, edge = survey.trials.lineup.noun, survey.edges(name), survey.edge(name)
    way, nearest = ("behind", max) if trap else ("ahead of", min)
    blurred, loadout = undecided(survey, name, -1 if trap else 1), survey.at_first(name).loadout
    gear = f", with {loadout}," if loadout and not trap else ""
    trained = f", where everyone has “{words}”," if (words := survey.trials.lineup.trained) else ""
    where = f"in all {len(edges)} situations" if len(edges) > 2 and not blurred else "in every situation"
    text = (
        f"{name}{gear} is {'a trap' if trap else 'too strong'}: {play_phrase(survey)}{trained} it is {way} the middle "
        f"{noun} {where}{' that can show it' * bool(blurred)}, and by {edge_text(edge)} on average."
    )
    closest = nearest((at for at in edges if at not in blurred), key=edges.__getitem__)
    text += f" It comes nearest {_there(survey, name, closest)}."
    if trap:
        text += f" {trap.rival} beats it in each{' and costs no more' * bool(survey.trials.game.spec.compare.price)}"
        text += f", despite its edge in {listed(map(spoken, trap.merits), most=3)}." if trap.merits else "."
    edit = mending.edit or (None if mending.is_fruitless else mending.cause)
    evidence = [
        *_everywhere(survey, name, *([trap.rival] if trap else [])),
        *(survey.at_first(name).evidence + mending.cause.showing.evidence if mending.cause else ()),
    ]
    evidence += _everywhere(mending.after, name) if mending.after else ()
    return Finding(
        "Traps" if trap else "Too strong",
        text,
        CHART,
        kind="trap" if trap else "too-strong",
        about=(name,),
        evidence=tuple(in_order(evidence)),
        cause=_cause_name(survey, name, mending.cause) if mending.cause else "",
        edit=edit.change.setting if edit and edit.change else "",
        remedy=" ".join(_remedy(survey, name, mending)),
        weight=abs(edge) * (1 if trap else 2) * (1 if mending.removes else 0.4 if edit else 0.25),
    )


def _cause_name(survey: Survey, entrant: str, cause: Probe) -> str:
    return cause.change.part.name if cause.change else survey.at_first(entrant).loadout


def _having(part: Part, value: CellValue | TraitAmount) -> str:
    if isinstance(value, bool) or not shown(value):
        return f"{'' if value else 'no '}{spoken(part.name)}"
    return f"{spoken(part.name)} {shown(value)}"


def change_text(change: Change) -> str:
    return (
        f"{_having(change.part, change.to)} in place of {_having(change.part, change.part.value)}"
        if change.to is not False and change.part.value is not False
        else _having(change.part, change.to)
    )


def _remedy(survey: Survey, name: str, mending: Mending) -> Iterator[str]:
    cause, edit, after, removes, is_fruitless = mending
    if cause:
        change, was, middle = cause.change, survey.at_first(name), survey.first_middle
        what = f"having {_having(change.part, change.part.value)}" if change else f"its loadout, {was.loadout}"
        usual = (
            (f"with {_having(change.part, change.to)}, as is typical of the others")
            if change and change.to is not False
            else "without that"
        )
        is_most = abs(cause.showing.score - was.score) > abs(middle - was.score) / 2 or (
            edit and removes and change and edit.change and edit.change.part == change.part
        )
        yield (
            f"The {'cause' if is_most else 'largest cause'} is {what}: {usual}, it scores "
            f"{percentage(cause.showing.score, 0)} {first_duel_phrase(survey)}, and not {percentage(was.score, 0)}."
        )
    elif edit:
        yield "No one number or trait, put back to the usual, explains it."
    if edit and edit.change and after:
        owner = edit.change.part.path.split(".")[1]
        whose = "" if "." in name or owner in (name, survey.trials.lineup.entrants[name]) else f" for {owner}"
        kind = "too strong" if survey.edge(name) > 0 else "a trap"
        result = f"no longer {kind}" if removes else f"still {kind}"
        yield (
            f"With {change_text(edit.change)}{whose}, it is {_standing(after.edge(name))} over all the situations, and "
            f"{result}."
        )
    elif is_fruitless:
        yield "No single edit that was tried does much to mend it."
    elif cause and cause.change:
        yield "That edit was not measured in the other situations."


def _none_too_strong(survey: Survey) -> Finding:
    noun, (best, second, *_) = survey.trials.lineup.noun, survey.ranked
    text = (
        f"No {noun} is too strong {play_phrase(survey)}: none stands clear of the rest everywhere. Over all the "
        f"situations {best} is {_standing(survey.edge(best))}, and {second} {_standing(survey.edge(second))}."
    )
    return Finding("Too strong", text, CHART, kind="none-too-strong", evidence=_everywhere(survey, best, second))


def _twins(survey: Survey, twins: Twins) -> Finding:
    names, showings = twins.names, survey.showings
    by_situation = [[showings[one][at] for one in names] for at in showings[names[0]]]
    gaps = grouped(
        (any(one.margin for one in own), max(one.score for one in own) - min(one.score for one in own))
        for own in by_situation
    )
    ways = {False: " where solved", True: " where sampled"} if len(gaps) > 1 else {False: "", True: ""}
    spans = {is_sampled: max(own) for is_sampled, own in sorted(gaps.items())}
    within = listed(f"{edge_text(gap)}{ways[is_sampled]}" for is_sampled, gap in spans.items())
    within = f"to within {within}" if max(spans.values()) >= 0.0005 else "to the last point"
    unlike = listed(map(spoken, twins.differences), most=4)
    text = f"{listed(names, most=6)} are twins: {play_phrase(survey)} they score alike in every situation, {within}."
    text += f" They differ only in {unlike}." if unlike else " Nothing that the rules read sets them apart."
    if unread := unread_differences(survey.trials, names):
        text += f" No rule reads {listed(unread, 'or')}, in which they differ."
    evidence = [one for name in names for showing in showings[name].values() for one in showing.evidence]
    evidence += twins.duel.evidence if twins.duel else ()
    edit = remedy = ""
    if twins.edit and (change := twins.edit[1].change):
        name, probe = twins.edit
        now, was = percentage(probe.showing.score, 0), percentage(survey.at_first(name).score, 0)
        remedy = (
            f"With {change_text(change)}, {name} scores {now} {first_duel_phrase(survey)}, and not {was}, which sets "
            "it apart."
        )
        edit, evidence = change.setting, [*evidence, *probe.showing.evidence]
    cause = ", ".join(twins.differences) or "no difference"
    weight = (0.06 + 0.01 * len(names)) * bool(edit)
    return Finding("Twins", text, CHART, "", "twins", names, tuple(in_order(evidence)), cause, edit, remedy, weight)


def _niche(survey: Survey, at: str, names: Sequence[str]) -> Finding:
    scores = listed((f"{name} ({percentage(survey.showings[name][at].score, 0)})" for name in names), most=6)
    verb, their = ("is", "its") if len(names) == 1 else ("are", "their")
    text = (
        f"{scores} {verb} at {their} best {situation_phrase(survey.situation(at))}, where the middle "
        f"{survey.trials.lineup.noun} scores {percentage(survey.middles[at], 0)}. Over all the situations "
        f"{'it' if len(names) == 1 else 'each'} is {edge_text(BEHIND)} or more behind."
    )
    showings = [*(survey.showings[name][at] for name in names), *survey.in_the_middle(at)]
    evidence = tuple(in_order(one for showing in showings for one in showing.evidence))
    return Finding("Niches", text, CHART, kind="niche", about=tuple(names), evidence=evidence)


def _behind(survey: Survey, *names: str) -> str:
    can_show = " that can show it" * any(undecided(survey, name, -1) for name in names)
    return f"{listed(names, most=8)} {'is' if len(names) == 1 else 'are'} behind in every situation{can_show}"


def _refuge(survey: Survey, name: str, refuge: Refuge) -> Finding:
    situation = refuge.situation
    where = f"from distance {situation.distance}" if situation.name == "range" else situation_phrase(situation)
    where = f"where nobody has “{survey.trials.lineup.trained}”" if refuge.is_untrained else where
    text = (
        f"{_behind(survey, name)}, but has a use {where}: there it scores {percentage(refuge.showing.score, 0)}, and "
        f"{refuge.middle}, which is in the middle, {percentage(refuge.middle_showing.score, 0)}."
    )
    evidence = (*refuge.showing.evidence, *refuge.middle_showing.evidence, *_everywhere(survey, name))
    return Finding("Niches", text, CHART, kind="niche", about=(name,), evidence=evidence)


def _excused(survey: Survey, why: str, excused: Sequence[Excused]) -> Finding:
    names = tuple(one.name for one in excused)
    reason = {
        "price": f"whatever beats {'it' if len(names) == 1 else 'one of them'} everywhere costs more",
        "told": "; ".join(f"{one.name} has {one.text}" for one in excused),
        "unmodelled": f"{'it has' if len(names) == 1 else 'each has'} something that no rule models",
    }[why]
    text = f"{_behind(survey, *names)}, but {reason}."
    return Finding("Niches", text, CHART, kind="niche", about=names, evidence=_everywhere(survey, *names))
