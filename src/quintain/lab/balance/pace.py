"""How the fights go, whoever wins them: which stall or drag, and what going first and playing well are worth."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from quintain.lab.balance.evidence import Bout
from quintain.lab.balance.survey import Survey
from quintain.lab.balance.yardsticks import plain_build
from quintain.lab.matchups import Matchup, StrongResult
from quintain.lab.picking import in_order
from quintain.lab.stalls import DRAGS
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import FightOptions

STALLS = 0.05  # the chance of a draw


class SlowFights(NamedTuple):
    """So many of the survey's match-ups, `out_of` all; and the worst, with its entrant and its situation.

    Where strong play drags, `usual` is the worst with the usual choices, and `hurried` with half the limit on rounds.
    """

    kind: Literal["stand-off", "stall", "drag"]
    slow: int
    out_of: int
    entrants: tuple[str, ...]
    situation: str
    worst: Bout
    usual: Bout | None = None
    hurried: Bout | None = None


class Advantage(NamedTuple):
    """An entrant against its own double, where it leads every round, or where it alone plays strongly."""

    kind: Literal["going-first", "playing-well"]
    entrant: str
    bout: Bout


def slow_fights(survey: Survey) -> Iterator[SlowFights]:
    bouts = list(survey.bouts)
    measures: dict[Literal["stand-off", "stall", "drag"], Callable[[StrongResult], float]] = {
        "stand-off": lambda result: bool(result.held) + result.stand_off_draws,
        "stall": lambda result: result.draws * (result.draws >= STALLS),
        "drag": lambda result: result.rounds * (result.rounds >= DRAGS and result.draws < STALLS),
    }
    for kind, measure in measures.items():
        if slow := sorted((one for one in bouts if measure(one[2].result)), key=lambda one: -measure(one[2].result)):
            found = SlowFights(kind, len(slow), len(bouts), tuple(in_order(one[0] for one in slow)), *slow[0][1:])
            if kind == "drag" and survey.trials.is_strong:
                worst = found.worst.matchup
                halved = worst._replace(options=worst.options._replace(rounds=worst.options.rounds // 2))
                usual, hurried = survey.trials.bouts([worst._replace(best=None), halved], "Timing long fights")
                found = found._replace(usual=usual, hurried=hurried)
            yield found


def advantages(survey: Survey) -> Iterator[Advantage]:
    """Skill is tried with a yardstick and with the best entrant, and given for the one that gains more by it."""
    trials, body, options = survey.trials, survey.situations[0].body, FightOptions(survey.trials.game.spec.compare.near)
    names = in_order([survey.field.yardsticks[0], survey.ranked[0]])
    fighters = [make_fighter(trials.game, plain_build(trials, name, body) or "") for name in names]
    leading = Matchup.duel(fighters[0], fighters[0], options._replace(first="a"), "both" if trials.is_strong else None)
    skilled = [Matchup.duel(one, one, options, "a") for one in fighters if trials.is_strong and not trials.both_seats]
    leads, *alone = trials.bouts([leading, *skilled], "Weighing the lead, and skill")
    if leads:
        yield Advantage("going-first", names[0], leads)
    if played := [Advantage("playing-well", name, bout) for name, bout in zip(names, alone, strict=False) if bout]:
        yield max(played, key=lambda one: one.bout.score)
