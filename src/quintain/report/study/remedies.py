"""Why an entrant stands far from the middle, and what an edit does about that, in words."""

from collections.abc import Iterator

from quintain.errors import listed
from quintain.formats import percentage, spoken
from quintain.lab.balance.mending import Probe, trial_duel
from quintain.lab.balance.parts import Change, Part, is_our_choice
from quintain.lab.balance.run import Outlier, OutlierKind
from quintain.lab.balance.standing import is_far_out, is_still_far_out, niches
from quintain.lab.balance.survey import Survey
from quintain.lab.picking import grouped, in_order
from quintain.packs.cells import CellValue, TraitAmount, shown
from quintain.packs.spelling import column_key
from quintain.report.study.situations import (
    loadout_text,
    refuge_phrase,
    situation_phrase,
    standing_text,
    trial_duel_phrase,
)

OUTLIER_WORDS: dict[OutlierKind, tuple[str, str]] = {"too-strong": ("too strong",) * 2, "trap": ("a trap", "traps")}
_MOST_OTHER_CAUSES = 2


def cause_name(survey: Survey, entrant: str, cause: Probe) -> str:
    return cause.change.part.name if cause.change else survey.at_first(entrant).loadout


def told_causes(outlier: Outlier) -> list[Probe]:
    """The one that is named as the cause, and then the likeliest others."""
    cause = outlier.mending.cause
    by_part = grouped((one.change and one.change.part.name, one) for one in ([cause, *outlier.causes] if cause else []))
    return [alike[0] for alike in by_part.values()][: 1 + _MOST_OTHER_CAUSES]


def _having(part: Part, value: CellValue | TraitAmount) -> str:
    if isinstance(value, bool) and not part.is_trait:
        return f"`{part.name}={shown(value)}`"
    if isinstance(value, bool) or not shown(value):
        return f"{'' if value else 'no '}{spoken(part.name)}"
    return f"{spoken(part.name)} {shown(value)}"


def change_text(change: Change) -> str:
    part, to = change.part, change.to
    is_swap = not any(isinstance(one, bool) for one in (to, part.value))
    return _having(part, to) + f" in place of {shown(part.value) or 'none'}" * is_swap


def _cause_text(part: Part) -> str:
    if part.is_trait:
        return f"the trait {_having(part, part.value)}" if part.value else f"its lack of {spoken(part.name)}"
    if isinstance(part.value, bool):
        return _having(part, part.value)
    return f"its {spoken(part.name)} ({shown(part.value) or 'none'})"


def remedy_text(survey: Survey, outlier: Outlier, label: str) -> str:
    """`label` is what the finding calls it, such as "a trap"."""
    return " ".join([*_causes(survey, outlier), *_our_choices(survey, outlier), *_edit(survey, outlier, label)])


def _causes(survey: Survey, outlier: Outlier) -> Iterator[str]:
    _, was, middle = trial_duel(survey, outlier.name)

    def moved(probe: Probe) -> float:
        return abs(probe.showing.score - was.score)

    def what(change: Change | None) -> str:
        return _cause_text(change.part) if change else f"its loadout ({was.loadout})"

    if not (told := told_causes(outlier)):
        yield from ["Nothing in which it is unlike most of the others explains it alone."] * bool(outlier.mending.edit)
        return
    cause, *others = told
    change, usual = cause.change, _undone(cause, was.loadout)
    if change and not change.lender and not isinstance(change.to, bool) and cause.showing.loadout == was.loadout:
        usual += ", like others"
    lead = "The largest cause found" if moved(cause) >= max(map(moved, outlier.causes)) else "One cause"
    if not others and moved(cause) > abs(middle - was.score) / 2:
        lead = "The cause"
    yield (
        f"{lead} is {what(change)}: {usual}, it scores {percentage(cause.showing.score, 0)} "
        f"{trial_duel_phrase(survey, outlier.name)}, and not {percentage(was.score, 0)}."
    )
    for lead, one in zip(("Another", "A third"), others, strict=False):
        score = percentage(one.showing.score, 0)
        yield f"{lead} is {what(one.change)}: {_undone(one, was.loadout)}, it scores {score}."


def _undone(probe: Probe, before: str) -> str:
    change, loadout = probe.change, probe.showing.loadout
    if not change:
        return f"with {loadout_text(loadout)} in its place" if loadout else "without that"
    is_removal = change.to is False and change.part.is_trait
    text = "without that" if is_removal else f"with {_having(change.part, change.to)}"
    text += f", like {change.lender}" * bool(change.lender)
    return text + f", which lets it have {loadout_text(loadout)}" * (loadout not in ("", before))


def _our_choices(survey: Survey, outlier: Outlier) -> Iterator[str]:
    parts = (one.change.part for one in (*told_causes(outlier), outlier.mending.edit) if one and one.change)
    if names := in_order(f"`{part.name}`" for part in parts if is_our_choice(survey.trials.game, part)):
        yield f"At least part of the rule for {listed(names)} is our choice, and not the author's."


def _edit(survey: Survey, outlier: Outlier, label: str) -> Iterator[str]:
    name, (cause, edit, after, removes, is_fruitless) = outlier.name, outlier.mending
    if edit and edit.change and after:
        owner, own = edit.change.part.path.split(".")[1], (name, survey.trials.lineup.entrants[name])
        whose = "" if "." in name or column_key(owner) in map(column_key, own) else f" for {owner}"
        is_still_far = is_still_far_out(survey.edge(name), after.edge(name))
        result = f"{'though' if is_still_far else 'and'} no longer {label}" if removes else f"and still {label}"
        if removes and not is_still_far and is_far_out(after.edge(name)):
            result += ", but that overshoots"
        uses = [situation_phrase(after.situation(at)) for at, names in niches(after).items() if name in names]
        uses += [refuge_phrase(after, outlier.refuge)] if outlier.refuge else []
        if removes and is_still_far and outlier.trap and uses:
            result += f", since it then holds its own {uses[0]}"
        overshot = [kind for kind, one in outlier.side_effects if one == name]
        if overshot:
            result = f"which goes too far, and makes it {OUTLIER_WORDS[overshot[0]][0]}"
        alone = " as the only change" * (len(told_causes(outlier)) > 1)
        yield (
            f"With {change_text(edit.change)}{whose}{alone}, it is {'still ' * (removes and is_still_far)}"
            f"{standing_text(after.edge(name))} over all the situations, {result}."
        )
        for kind, names in grouped(one for one in outlier.side_effects if one[1] != name).items():
            one, several = OUTLIER_WORDS[kind]
            yield f"But {listed(names, most=4)} {f'are then {several}' if names[1:] else f'is then {one}'}."
    elif is_fruitless:
        yield "No single edit that was tried does much to mend it."
    elif cause and cause.change:
        yield f"The edit to {spoken(cause.change.part.name)} was not measured in the other situations."
