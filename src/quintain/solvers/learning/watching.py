"""Watches learnt play: every decision of some fights, as arrays."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quintain.compiler.ir.layout import OTHER_FIGHTER
from quintain.compiler.ir.program import AskChoice
from quintain.solvers.learning.loops import tables as t
from quintain.solvers.learning.run import Learner, LearntPlay

_WATCHED_WORK = 60_000
_MOST_FIGHTS = 2_000

Numbers = NDArray[np.int64]


class Decisions(NamedTuple):
    """The times that one kind of fighter had more than one option in one choice. Each array has a row for each."""

    seats: Numbers
    fights: Numbers
    order: Numbers  # in which they were made
    taken: Numbers
    usual: Numbers
    open: dict[int, NDArray[np.bool_]]  # by option
    readings: dict[str, Numbers]
    healths: Numbers  # this and the next have a column for each seat, in a choice among fighters
    distances: Numbers


def watch(learner: Learner, play: LearntPlay) -> dict[tuple[int, str], Decisions]:
    """By the kind of fighter, which is its first seat, and the choice."""
    runner, kinds = learner.runner(play, t.RECORD, learner.seed), np.asarray(learner.code.party.kinds).tolist()
    runner.play(0, min(_MOST_FIGHTS, learner.fights_for(_WATCHED_WORK)))
    records = np.asarray(runner.tape.records)[: runner.tape.counts[t.RECORDED]]
    cells, at, starts = records.data, 0, defaultdict[tuple[int, int], list[int]](list)
    first_seats, end = [kinds.index(kind) for kind in kinds], len(records)
    while at < end:
        starts[first_seats[cells[at + t.RECORD_HEAD]], cells[at + t.ITS_SITE]].append(at)
        at += cells[at + t.ITS_LENGTH]
    parts = defaultdict[tuple[int, str], list[Decisions]](list)
    for (seat, site), places in sorted(starts.items()):
        step, order = learner.code.sites[site].step, np.array(places)
        rows = records[order[:, None] + np.arange(cells[places[0] + t.ITS_LENGTH])]
        parts[seat, step.choice].append(_at_one_site(step, rows, order))
    return {key: _joined(sites) for key, sites in parts.items()}


def _at_one_site(step: AskChoice, rows: Numbers, order: Numbers) -> Decisions:
    count, taken = len(step.operands()), rows[:, t.ITS_OPTION]
    operands, seats = np.hsplit(rows[:, t.RECORD_HEAD :], [count])
    if step.span:
        barred = {option: operands[:, 4 + at] != 0 for at, (option, _) in enumerate(step.bars)}
        seen = np.unique([taken, operands[:, 1]]).tolist()
        is_open = {one: (operands[:, 2] <= one) & (one <= operands[:, 3]) & ~barred.get(one, np.False_) for one in seen}
    else:
        is_open = {option: operands[:, 2 + at] != 0 for at, (option, _) in enumerate(step.options)}
    places = enumerate(step.reads, start=count - len(step.reads))
    readings = {name: operands[:, at] for at, (name, _) in places if name != OTHER_FIGHTER}
    healths, distances = np.hsplit(seats, 2)
    fights = rows[:, t.ITS_FIGHT]
    return Decisions(operands[:, 0], fights, order, taken, operands[:, 1], is_open, readings, healths, distances)


def _joined(sites: Sequence[Decisions]) -> Decisions:
    options = sorted({option for site in sites for option in site.open})
    shared = [name for name in sites[0].readings if all(name in site.readings for site in sites)]
    by_name: dict[str, Any] = {
        "open": {
            option: np.concatenate([site.open.get(option, np.zeros(len(site.taken), bool)) for site in sites])
            for option in options
        },
        "readings": {name: np.concatenate([site.readings[name] for site in sites]) for name in shared},
    }
    arrays = (name for name in Decisions._fields if name not in by_name)
    parts: dict[str, Any] = {name: np.concatenate([getattr(site, name) for site in sites]) for name in arrays}
    return Decisions(**parts | by_name)
