"""Puts the comparison of two games together."""

from concurrent.futures import Executor
from functools import lru_cache
from itertools import chain
from posixpath import normpath

from quintain.errors import QuintainError, listed
from quintain.lab.difference.attacks import attack_moves
from quintain.lab.difference.duels import duel_moves
from quintain.lab.difference.edits import edits
from quintain.lab.difference.records import Difference, Duels, Evidence, Flipped
from quintain.lab.study.idle import unmodelled_warning
from quintain.lab.study.inquiry import Inquiry
from quintain.lab.study.provenance import changes
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.packs.keys import name_key
from quintain.work.progress import task


def unchanged(game: Game) -> Game:
    """The game without its --set and --rule or, if it has none, the game that it extends."""
    if game.given_rules or game.given_sets:
        return load_game(game.pack)
    if len(game.pack.layers) == 1:
        raise QuintainError(
            f"{game.name} is not a variant, so there is nothing to compare it with. "
            "Name a second game, or change something with --set or --rule."
        )
    return load_game(Pack(game.pack.layers[:-1]))


def compare(before: Game, after: Game, pool: Executor | None) -> Difference:
    """Without a pool to fight them on, duels are left out, and so are the claims that need them."""
    old, new = _inquiry(before), _inquiry(after)
    shared = [name for name in new.claims if name in old.claims]
    waiting = [] if pool else [name for name in shared if any(s.needs_duels(s.claims[name]) for s in (old, new))]
    tested = [name for name in shared if name not in waiting]
    if pool:
        for side in (old, new):
            side.ring.solve(side.duels_needed(side.claims[name] for name in tested), pool)
    evidence = _flipped(old, new, tested)
    was, now = _names(old), _names(new)
    damage, efficiency = attack_moves(old, new, now)
    notes = [f"Claims that need duels are not tested: {listed(waiting)}."] if waiting else []
    duels: tuple[Duels, ...] = ()
    if not pool:
        notes.append("Duels are left out.")
    elif not (before.has_turns and after.has_turns):
        notes.append("There are no duels, since the rules do not say how a turn goes.")
    else:
        keys = {name: key for key, name in now.items()}
        most_moved = {keys[name]: name for name in chain((move.name for move in damage), keys)}
        duels = duel_moves(old.ring, new.ring, most_moved, pool)
    known = set(old.bench.warnings())
    return Difference(
        before=_label(before),
        after=_label(after),
        noun=after.spec.compare.noun,
        changes=edits(before, after),
        claims={name: Flipped(one.before.holds, one.after.holds) for name, one in evidence.items()},
        evidence=evidence,
        claims_tested=len(tested),
        damage=damage,
        efficiency=efficiency,
        duels=duels,
        added=tuple(name for key, name in now.items() if key not in was),
        removed=tuple(name for key, name in was.items() if key not in now),
        entrants=len(now),
        attacks=sum(len(ways) for side in (old, new) for ways in side.bench.roster.values()),
        notes=tuple(notes),
        warnings=(*unmodelled_warning(after), *(w for w in new.bench.warnings() if w not in known)),
    )


# An editor compares one game with each new draft, so that game's attacks are kept.
_inquiry = lru_cache(maxsize=4)(Inquiry)


def _label(game: Game) -> str:
    name = normpath(game.name)
    return f"{name} with {listed(changes(game), most=3)}" if changes(game) else name


def _names(side: Inquiry) -> dict[str, str]:
    return {name_key(one.name): side.bench.subjects.entrant(one).label for one in side.game.entrants}


def _flipped(old: Inquiry, new: Inquiry, names: list[str]) -> dict[str, Evidence]:
    evidence = {}
    with task("Testing claims", len(names)) as advance:
        for name in names:
            was, now = old.claims[name], new.claims[name]
            if old.holds(was) != new.holds(now):
                evidence[name] = Evidence(old.verdict(was), new.verdict(now))
            advance(1)
    return evidence
