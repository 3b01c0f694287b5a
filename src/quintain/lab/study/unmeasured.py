"""What the study's attacks cannot feel: traits that do not act in them, columns that change nothing, and reach."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, product

from quintain.errors import ForbiddenError, QuintainError
from quintain.lab.picking import spaced
from quintain.lab.study.attacks import AttackCache, AttackSetup
from quintain.lab.study.profiles import EntrantProfile
from quintain.packs.cells import Row, shown
from quintain.packs.game import Game
from quintain.packs.spelling import trait_key
from quintain.solvers.attacks import odds_of

_MOST_TRIED = 6
_VERY_FAR = 1_000
_TAKE_A_REACH = {"approach", "can_reach", "pick_foe", "sweep_from"}


def with_unmeasured(attacks: AttackCache, profiles: Sequence[EntrantProfile]) -> list[EntrantProfile]:
    """The profiles with their idle traits as perks and, if the pack names no merits, with their unfelt columns."""
    spec, compare = attacks.game.spec, attacks.game.spec.compare
    with_rows = [(profile, profile.row) for profile in profiles if profile.row]
    weighed = {trait_key(name) for name in compare.merits}

    @cache
    def is_read_by_rules(trait: str) -> bool:
        # A trait with no effect of its own may be read by the rules as a number, which leaves no trace.
        bearers = [(profile, row, "no") for profile, row in with_rows if trait in row.traits]
        return not spec.traits[trait].effects and _changes_an_attack(attacks, trait, bearers)

    def left_out(profile: EntrantProfile, row: Row) -> Iterator[str]:
        for name, amount in row.traits.items():
            trait = spec.traits[name]
            if trait.flavor or not trait.modelled or trait_key(name) in weighed:
                continue
            if name in profile.lasting or not (name in profile.fired or is_read_by_rules(name)):
                yield name if amount is True else f"{name} {shown(amount)}"

    unused_columns = [] if compare.merits else list(_unused_columns(attacks, with_rows))
    return [
        replace(
            profile,
            perks=(*profile.perks, *left_out(profile, row)),
            unused_columns=tuple((column, shown(row.cells.get(column))) for column in unused_columns),
        )
        if (row := profile.row)
        else profile
        for profile in profiles
    ]


def _unused_columns(attacks: AttackCache, with_rows: Sequence[tuple[EntrantProfile, Row]]) -> Iterator[str]:
    spec = attacks.game.spec
    for name, column in spec.columns_of(with_rows[0][1].table).items() if with_rows else ():
        values = list(dict.fromkeys(shown(row.cells.get(name)) for _, row in with_rows))
        if len(values) > 1 and column.type != "text" and name != spec.compare.price:
            following = dict(zip(values, [*values[1:], values[0]], strict=True))
            if not _changes_an_attack(
                attacks, name, [(one, row, following[shown(row.cells.get(name))]) for one, row in with_rows]
            ):
                yield name


def _changes_an_attack(attacks: AttackCache, name: str, changes: Sequence[tuple[EntrantProfile, Row, str]]) -> bool:
    """Whether giving a few rows these other values of a column or trait changes any attack that the study measures."""
    tried = [changes[index] for index in spaced(0, len(changes) - 1, _MOST_TRIED)]
    try:
        changed = attacks.game.changed(sets={f"{row.table}.{row.name}.{name}": value for _, row, value in tried})
        return any(_differs(attacks, changed, setup) for profile, _, _ in tried for setup in _setups(profile, attacks))
    except QuintainError:  # The made-up values may make no sense together.
        return False


def _setups(profile: EntrantProfile, attacks: AttackCache) -> Iterator[AttackSetup]:
    setups = [best.setup for best in profile.best_attacks.values()]
    yield from setups
    compare = attacks.game.spec.compare
    yield from (replace(setups[0], distance=away) for away in (compare.near + 1, compare.far))


def _differs(attacks: AttackCache, changed: Game, setup: AttackSetup) -> bool:
    before = attacks.allowed(setup)
    try:
        after = odds_of(setup.changed(game=changed).scenario)
    except ForbiddenError:
        return before is not None
    return before is None or before[1].measures != after.measures


def has_endless_reach(attacks: AttackCache) -> bool:
    """Whether turns go by reach, but an attack is the same from any distance."""
    definitions = attacks.game.rules.definitions
    calls = (node.func for one in definitions.values() for node in ast.walk(one.syntax) if isinstance(node, ast.Call))
    uses_reach = any(isinstance(name, ast.Name) and name.id in _TAKE_A_REACH for name in calls)
    if not (uses_reach and attacks.roster and {"turn", "one_attack"} <= definitions.keys()):
        return False
    for mode, away in product(chain(*attacks.roster.values()), (attacks.game.spec.compare.far, _VERY_FAR)):
        far = attacks.allowed(mode.setup, distance=away)
        if far is None or far[1].measures != attacks.odds(mode.setup).measures:
            return False
    return True
