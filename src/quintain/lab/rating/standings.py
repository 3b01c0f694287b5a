"""Every entrant's score against the equilibrium mix: the heart of a rating, and all that tuning needs of one."""

import sys
from concurrent.futures import Executor

from quintain.engine.scores import Z95
from quintain.lab.effort import Effort, Play
from quintain.lab.rating.arena import Arena
from quintain.lab.rating.builds import Build
from quintain.lab.rating.efforts import EFFORTS
from quintain.lab.rating.entries import Entry, Lineup, enter, in_body, line_up
from quintain.lab.rating.league import League
from quintain.lab.rating.records import Standing
from quintain.packs.game import Game


def standings(game: Game, pool: Executor, play: Play = "smart", effort: Effort = "quick") -> dict[str, Standing]:
    """The very ranks and scores that `rate` gives at this effort, best first, without the rest of its work."""
    arena = Arena(game, play, EFFORTS[effort], pool)
    entries, _ = enter(game, line_up(game))
    return ranked(usual_league(arena, entries))


def usual_league(arena: Arena, entries: list[Entry]) -> League:
    lessons = {build: _teacher(entry) for entry in entries for build in entry.builds.values()}
    # Best play cannot be sampled, so every duel that bears on a score must be solved, whatever the effort.
    solved_pairs = sys.maxsize if arena.play == "best" else arena.effort.solved_pairs
    return League(arena, entries, {} if arena.effort.learns_each_build else lessons, solved_pairs)


def body_league(usual: League, lineup: Lineup, body: str) -> League | None:
    """The round robin on another body, sampled, with each entry in the loadout that was best on the usual one."""
    arena, entries, lessons = usual.arena, [], {}
    for entry in usual.entries:
        if moved := in_body(arena.game, lineup, body, entry, usual.loadouts(entry)):
            entries.append(moved)
            lessons[_teacher(moved)] = _teacher(entry)
    return League(arena, entries, {} if arena.effort.learns_each_build else lessons, 0) if entries else None


def _teacher(entry: Entry) -> Build:
    return next(iter(entry.builds.values()))


def ranked(league: League) -> dict[str, Standing]:
    """By score, and those that score a half by their share of the mix. Twins and ties take one rank between them."""
    merit = {entry.name: (league.score(entry), league.share(entry)) for entry in league.entries}
    order = sorted(set(merit.values()), reverse=True)
    found: dict[str, Standing] = {}
    for entry in sorted(league.entries, key=lambda entry: merit[entry.name], reverse=True):
        margin = round(float(Z95 * league.errors[league.best(entry)]), 6)
        standing = Standing(order.index(merit[entry.name]) + 1, *merit[entry.name], margin, league.loadouts(entry)[0])
        found |= dict.fromkeys(entry.names, standing)
    return found
