"""Compares two games: their claims, each entrant's standard attack, and their duels."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from quintain.errors import FilePlace, ForbiddenError, QuintainError, placed
from quintain.lab.caveats import Caveat
from quintain.lab.difference.duels import duel_changes
from quintain.lab.difference.records import (
    ClaimFlip,
    Difference,
    DuelChanges,
    FigureChange,
    VerdictChange,
    largest_first,
)
from quintain.lab.expressions.values import UndefinedError, as_number
from quintain.lab.matchups import MatchupRunner
from quintain.lab.study.attacks import AttackMode
from quintain.lab.study.context import StudyContext
from quintain.lab.study.profiles import target_label, targets_of
from quintain.lab.study.vocabulary import AttackValue
from quintain.packs.files import Pack
from quintain.packs.game import Game, load_game
from quintain.packs.identity import edits
from quintain.packs.spelling import name_key
from quintain.work.progress import task

# An editor compares one game with each new draft, so that game's attacks are kept.
_context = lru_cache(maxsize=4)(StudyContext)


def attack_changes(
    old: StudyContext, new: StudyContext, names: dict[str, str]
) -> tuple[tuple[FigureChange, ...], tuple[FigureChange, ...]]:
    """The moves in damage and in efficiency, each by an entrant's best way to attack. `names` go by their keys."""
    targets = {target_label(text): text for text in old.game.targets or [""]}
    shared = {label: text for label, text in targets_of(new.game).items() if label in targets}
    has_cost = new.game.spec.compare.cost or "efficiency(a)" in new.plan.spec.define
    damage, efficiency = [], []
    with task("Working out attacks", len(names)) as advance:
        for key, name in names.items():
            was, now = (side.attacks.roster.get(key, []) for side in (old, new))
            for label, text in shared.items():
                damage.append(FigureChange(name, label, _damage(old, was, targets[label]), _damage(new, now, text)))
            if has_cost:
                efficiency.append(
                    FigureChange(name, "", _best(_efficiencies(old, was)), _best(_efficiencies(new, now)))
                )
            advance(1)
    return largest_first(damage), largest_first(efficiency)


def _best(figures: Iterable[Fraction]) -> Fraction | None:
    return max(figures, default=None)


def _damage(side: StudyContext, modes: list[AttackMode], target: str) -> Fraction | None:
    with placed(side.game.rulebook.declarations.place("compare", "targets")):
        allowed = filter(None, [side.attacks.allowed(mode.setup, target=target) for mode in modes])
    return _best(odds.measures[side.game.spec.compare.damage].mean for _, odds in allowed)


def _efficiencies(side: StudyContext, modes: list[AttackMode]) -> Iterator[Fraction]:
    formula = side.vocabulary.parse("efficiency(a)", FilePlace("efficiency"), ["a"])
    for mode in modes:
        side.evaluator.refill()
        with suppress(UndefinedError, ForbiddenError):
            attack = AttackValue(side.attacks, mode.setup, mode.label, mode.entrant)
            yield Fraction(as_number(side.evaluator.value(formula, {"a": attack})))


def base_game(game: Game) -> Game:
    """The game without its --set and --rule or, if it has none, the game that it extends."""
    if game.given_rules or game.given_sets:
        return load_game(game.pack)
    if len(game.pack.layers) == 1:
        raise QuintainError(
            f"{game.name} is not a variant, so there is nothing to compare it with. "
            "Name a second game, or change something with --set or --rule."
        )
    return load_game(Pack(game.pack.layers[:-1]))


def compare_games(before: Game, after: Game, pool: Executor | None) -> Difference:
    """Without a pool to fight them on, duels are left out, and so are the claims that need them."""
    old, new = _context(before), _context(after)
    shared = [name for name in new.claims if name in old.claims]
    waiting = [] if pool else [name for name in shared if any(s.needs_duels(s.claims[name]) for s in (old, new))]
    tested = [name for name in shared if name not in waiting]
    if pool:
        for side in (old, new):
            with side.runner.on(pool):
                side.runner.solve(side.duels_needed(side.claims[name] for name in tested))
    evidence = _flipped(old, new, tested)
    was, now = _names(old), _names(new)
    damage, efficiency = attack_changes(old, new, now)
    caveats = [Caveat("claims need duels", tuple(waiting))] if waiting else []
    duels: tuple[DuelChanges, ...] = ()
    if not pool:
        caveats.append(Caveat("duels not wanted"))
    elif not (before.has_turns and after.has_turns):
        caveats.append(Caveat("no turns"))
    else:
        keys = {name: key for key, name in now.items()}
        most_moved = {keys[name]: name for name in chain((move.name for move in damage), keys)}
        duels = duel_changes(old, new, most_moved, MatchupRunner(pool))
    return Difference(
        before=before.name,
        after=after.name,
        noun=after.spec.compare.noun,
        changes=tuple(edits(before, after)),
        claims={name: ClaimFlip(one.before.holds, one.after.holds) for name, one in evidence.items()},
        evidence=evidence,
        claims_tested=len(tested),
        damage=damage,
        efficiency=efficiency,
        duels=duels,
        added=tuple(name for key, name in now.items() if key not in was),
        removed=tuple(name for key, name in was.items() if key not in now),
        entrants=len(now),
        attacks=sum(len(modes) for side in (old, new) for modes in side.attacks.roster.values()),
        notes=(),
        warnings=(),
        left_out={name: why for name, why in new.attacks.left_out.items() if old.attacks.left_out.get(name) != why},
        caveats=tuple(caveats),
    )


def _names(side: StudyContext) -> dict[str, str]:
    return {name_key(one.name): side.attacks.values.entrant(one).label for one in side.game.entrants}


def _flipped(old: StudyContext, new: StudyContext, names: list[str]) -> dict[str, VerdictChange]:
    evidence = {}
    with task("Testing claims", len(names)) as advance:
        for name in names:
            was, now = old.claims[name], new.claims[name]
            if old.holds(was) != new.holds(now):
                evidence[name] = VerdictChange(old.verdict(was), new.verdict(now))
            advance(1)
    return evidence
