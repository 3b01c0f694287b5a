"""Traits whose rule is in place, but which can never act: nearly always a slip in the pack."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

import tomlkit

from quintain.engine.budget import Budget
from quintain.engine.cast import Terms
from quintain.engine.duels.listing import list_duel
from quintain.engine.odds import attack_odds
from quintain.errors import QuintainError, listed
from quintain.lab.duel import duel_cast
from quintain.packs.cells import Row
from quintain.packs.game import Game
from quintain.packs.keys import trait_key
from quintain.packs.schema import FORMAT, TraitSpec

MOST_TRIES = 600
_ROUNDS = 10
_SMALL_DUEL = Budget(positions=20_000)
_Try = tuple[tuple[str, ...], tuple[str, ...]]


def trait_warnings(game: Game) -> Iterator[str]:
    bearers: dict[str, list[Row]] = {name: [] for name in game.spec.traits}
    for row in (row for rows in game.tables.values() for row in rows):
        for name in row.traits:
            bearers[name].append(row)
    for name, trait in game.spec.traits.items():
        is_in_place = trait.effects and not trait.option and ("trait", trait_key(name)) in game.rules.used
        if is_in_place and bearers[name] and (why := _why_idle(game, name, trait, bearers[name])):
            yield f"{game.book.declarations.place('traits', name)}: the trait {name} {why}"


def unmodelled_warning(game: Game) -> Iterator[str]:
    used = {name for rows in game.tables.values() for row in rows for name in row.traits}
    if names := [name for name, trait in game.spec.traits.items() if name in used and not trait.modelled]:
        yield (
            f"No rule models {listed(names, 'or', most=30)} yet. "
            "Whatever has such a trait is marked †, and may be better or worse than it looks."
        )


def _why_idle(game: Game, name: str, trait: TraitSpec, bearers: list[Row]) -> str:
    scopes = {effect.scope or trait.scope or "used" for effect in trait.effects}
    if not any(_can_bear(game, row, scope) for row in bearers for scope in scopes) and "own" not in scopes:
        return f'can never fire: its scope is "{min(scopes)}", but only {listed(bearers, most=3)} has it.'
    # A test on the fighters may come true later in a fight, which single attacks cannot rule out.
    if trait.when and not trait.also and not re.search(r"\b(me|foe)\b", trait.when):
        tries = list(islice(_tries(game, trait, bearers), MOST_TRIES))
        is_idle = not _fires(game, name, tries) and _fires(_without_test(game, name), name, tries)
        if is_idle and not _fires_in_a_duel(game, name, trait, *tries[0]):
            duels = (
                f", or in a short duel from distance {listed(sorted(game.spec.compare.starts), 'or')}" * game.has_turns
            )
            return f"seems never to fire: `{trait.when}` was not true in any attack tried{duels}."
    return ""


def _can_bear(game: Game, row: Row, scope: str) -> bool:
    fields = [field for field in game.spec.fields.values() if field.table]
    held_as = {
        field.scope for field in fields if game.spec.shape_of(field.table or "") == game.spec.shape_of(row.table)
    }
    return held_as != {"worn"} if scope == "used" else scope in held_as


def _tries(game: Game, trait: TraitSpec, bearers: list[Row]) -> Iterator[_Try]:
    """Attacks that involve the trait, the plainest first."""
    spec, body = game.spec, game.spec.compare.usual_body
    extras = ["", *(name for name, field in spec.fields.items() if field.type == "yes/no")]
    for name, choice in spec.choices.items():
        extras += [f"{name}={option}" for option in (choice.options if choice.type != "number" else (1, 2, 3))]
    described = {entrant.name: entrant.description for entrant in game.entrants}
    gear = [described.get(row.name, row.name) for row in bearers[:10]]
    weapons = list(described.values())[:: max(len(described) // 6, 1)]
    defends = trait.effects[0].side == "defender"
    for extra, bearer in product(extras, gear):
        for other in weapons if defends or bearer not in described.values() else [""]:
            attacker = (body, spec.compare.trained, other, *([] if defends else [bearer]), extra)
            yield from ((attacker, (target,)) for target in ([bearer] if defends else game.targets[:4] or [""]))


def _fires(game: Game, name: str, tries: list[_Try]) -> bool:
    for attacker, target in tries:
        with suppress(QuintainError):  # Many of the tries make no sense in a given game.
            if name in attack_odds(game, attacker, target).fired:
                return True
    return False


def _fires_in_a_duel(game: Game, name: str, trait: TraitSpec, me: tuple[str, ...], target: tuple[str, ...]) -> bool:
    """What a test reads may change only between attacks, as the round or the distance does."""
    foe = (*me, *target) if trait.effects[0].side == "defender" else me
    for distance in game.spec.compare.starts if game.has_turns else ():
        with suppress(QuintainError):
            listing = list_duel(duel_cast(game, me, foe, Terms(distance, rounds=_ROUNDS)), _SMALL_DUEL)
            if any(fired == trait_key(name) for fired, _ in listing.noted("fired")):
                return True
    return False


def _without_test(game: Game, name: str) -> Game:
    """The game with a trait's `when` taken out. A trait that is idle even so acts outside the attack."""
    return game.with_files({"game.toml": tomlkit.dumps({"format": FORMAT, "traits": {name: {"when": ""}}})})
