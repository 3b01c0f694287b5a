"""Options that strong play never takes, and choices in which it always takes one.

Learnt play among several fighters shows which to suspect. Each is then barred in duels, which must cost nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from quintain.lab.balance.survey import Survey
from quintain.lab.balance.trials import Showing, Trial
from quintain.lab.habits import OptionUse
from quintain.lab.picking import in_order

SELDOM = 0.1  # of the times that an option is open
NO_LOSS = 0.003
_LEAST_CHANCES = 200
_TRIED_WITH, _MOST_SITUATIONS = 2, 4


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
    for choice, barred, always, entrants in islice(_suspects(survey), survey.trials.effort.options):
        bars = ", ".join(f"{choice}!={option}" for option in barred)
        duels = [one for one in survey.situations if one.is_duel][:_MOST_SITUATIONS]
        free = {
            (name, one): own[one.name]
            for name in entrants
            for one in duels
            if one.name in (own := survey.showings[name])
        }
        held = {
            Trial(name, replace(one, words=", ".join(filter(None, (one.words, bars)))), showing.loadout): showing
            for (name, one), showing in free.items()
            if any(choice in bout.result.choices for bout in showing.bouts)
        }
        pairs = [(found, held[trial]) for trial, found in survey.trials.run(held, "Challenging options").items()]
        if pairs and all(one.score >= other.score - NO_LOSS and not one.margin for one, other in pairs):
            worst = max(pairs, key=lambda pair: pair[1].score - pair[0].score)
            tried, count = in_order(trial.entrant for trial in held), sum(len(one.bouts) for one, _ in pairs)
            yield IdleOptions(
                choice, barred, always, tuple(tried), count, max(0, worst[1].score - worst[0].score), worst
            )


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
