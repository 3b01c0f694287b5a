"""Options that strong play never takes, and choices in which it always takes one.

Learnt play among several fighters shows which to suspect. Each is then barred in duels, which must cost nothing: in
the first with every loadout, since gear can make an option needless.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from quintain.lab.balance.situations import untried_bodies
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, Situation, Trial
from quintain.lab.habits import OptionUse
from quintain.lab.picking import in_order
from quintain.packs.study_file import read_plan

SELDOM = 0.1  # of the times that an option is open
NO_LOSS = 0.003
_LEAST_CHANCES = 200
_TRIED_WITH = 2


class IdleOptions(NamedTuple):
    """`barred` options of one choice, which cost these `entrants` at most `loss`, in so many `duels`.

    `always` is the only option that is left, if one is. `worst` has the duel that loses the most, barred and free.
    """

    choice: str
    barred: tuple[str, ...]
    always: str
    entrants: tuple[str, ...]
    duels: int
    loss: float
    worst: tuple[Showing, Showing]


def idle_options(survey: Survey) -> Iterator[IdleOptions]:
    trials = survey.trials
    duels = [one for one in survey.situations if one.is_duel]
    duels += untried_bodies(trials, read_plan(trials.game), survey.field.yardsticks)
    for choice, barred, always, entrants in islice(_suspects(survey), trials.effort.options):
        pairs: list[tuple[str, Showing, Showing]] = []
        for situation in duels:
            pairs += _barred_and_free(survey, entrants, situation, choice, barred)
            if any(held.score < free.score - NO_LOSS or held.margin for _, held, free in pairs):
                break
        else:
            if pairs:
                _, held, free = max(pairs, key=lambda one: one[2].score - one[1].score)
                tried, count = in_order(name for name, *_ in pairs), sum(len(one[1].bouts) for one in pairs)
                yield IdleOptions(
                    choice, barred, always, tuple(tried), count, max(0, free.score - held.score), (held, free)
                )


def _barred_and_free(
    survey: Survey, entrants: Sequence[str], situation: Situation, choice: str, barred: Sequence[str]
) -> list[tuple[str, Showing, Showing]]:
    """For each entrant that meets the choice there."""
    words = ", ".join(filter(None, (situation.words, *(f"{choice}!={option}" for option in barred))))
    loadouts = {name: survey.showings[name].get(situation.name, survey.at_first(name)).loadout for name in entrants}
    tried = [Trial(name, situation, one) for name, one in loadouts.items()]
    if situation.name == survey.first_duel.name:
        tried += (Trial(name, situation, one) for name in entrants for one in survey.by_loadout[name])
    free = survey.trials.run(in_order(tried), "Challenging options")
    held = {
        trial._replace(situation=replace(situation, words=words)): showing
        for trial, showing in free.items()
        if any(choice in bout.result.choices for bout in showing.bouts)
    }
    return [(trial.entrant, one, held[trial]) for trial, one in survey.trials.run(held, "Challenging options").items()]


def _suspects(survey: Survey) -> Iterator[tuple[str, tuple[str, ...], str, list[str]]]:
    """Each choice with its idle options, the one option left if so, and the entrants that had those most often."""
    specs = survey.trials.game.spec.choices
    uses: dict[str, dict[str, dict[str, list[OptionUse]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for entrant, _, bout in survey.bouts:
        for choice, counted in bout.result.options.items():
            for option, use in counted.items() if specs[choice].smart and specs[choice].type != "number" else ():
                uses[choice][option][entrant].append(OptionUse(*use))
    for choice, options in uses.items():
        chances = {one: {name: sum(use.open for use in own) for name, own in by.items()} for one, by in options.items()}
        idle = tuple(
            option
            for option, by_entrant in options.items()
            if sum(chances[option].values()) >= _LEAST_CHANCES
            and all(sum(use.taken for use in own) <= SELDOM * chances[option][name] for name, own in by_entrant.items())
        )
        if live := [option for option in options if option not in idle] if idle else []:
            counts = sum((Counter(chances[option]) for option in idle), Counter[str]())
            yield choice, idle, live[0] if len(live) == 1 else "", [name for name, _ in counts.most_common(_TRIED_WITH)]
