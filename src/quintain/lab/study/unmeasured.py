"""What the study's attacks cannot feel: traits that do not act in them, columns that change nothing, and reach."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from quintain.engine.odds import attack_odds
from quintain.errors import ForbiddenError, QuintainError
from quintain.lab.picking import spaced
from quintain.lab.study.bench import Bench, Setup
from quintain.lab.study.profiles import Profile
from quintain.language.source import place_of
from quintain.packs.cells import Row, shown
from quintain.packs.game import Game
from quintain.packs.keys import trait_key

_MOST_TRIED = 6
_VERY_FAR = 1_000
_TAKE_A_REACH = {"approach", "can_reach", "pick_foe", "sweep_from"}


def with_unmeasured(bench: Bench, profiles: Sequence[Profile]) -> list[Profile]:
    """The profiles with their idle traits as perks and, if the pack names no merits, with their unfelt columns."""
    spec, compare = bench.game.spec, bench.game.spec.compare
    rowed = [(profile, profile.row) for profile in profiles if profile.row]
    weighed = {trait_key(name) for name in compare.merits}

    @cache
    def is_felt_unseen(trait: str) -> bool:
        # A trait with no effect of its own may be read by the rules as a number, which leaves no trace.
        bearers = [(profile, row, "no") for profile, row in rowed if trait in row.traits]
        return not spec.traits[trait].effects and _is_felt(bench, trait, bearers)

    def left_out(profile: Profile, row: Row) -> Iterator[str]:
        for name, amount in row.traits.items():
            trait = spec.traits[name]
            if trait.flavor or not trait.modelled or trait_key(name) in weighed:
                continue
            if name in profile.lasting or not (name in profile.fired or is_felt_unseen(name)):
                yield name if amount is True else f"{name} {shown(amount)}"

    unfelt = [] if compare.merits else list(_unfelt_columns(bench, rowed))
    return [
        replace(
            profile,
            perks=(*profile.perks, *left_out(profile, row)),
            unfelt=tuple((column, shown(row.cells.get(column))) for column in unfelt),
        )
        if (row := profile.row)
        else profile
        for profile in profiles
    ]


def _unfelt_columns(bench: Bench, rowed: Sequence[tuple[Profile, Row]]) -> Iterator[str]:
    spec = bench.game.spec
    for name, column in spec.columns_of(rowed[0][1].table).items() if rowed else ():
        values = list(dict.fromkeys(shown(row.cells.get(name)) for _, row in rowed))
        if len(values) > 1 and column.type != "text" and name != spec.compare.price:
            following = dict(zip(values, [*values[1:], values[0]], strict=True))
            if not _is_felt(bench, name, [(one, row, following[shown(row.cells.get(name))]) for one, row in rowed]):
                yield name


def _is_felt(bench: Bench, name: str, changes: Sequence[tuple[Profile, Row, str]]) -> bool:
    """Whether giving a few rows these other values of a column or trait changes any attack that the study measures."""
    tried = [changes[index] for index in spaced(0, len(changes) - 1, _MOST_TRIED)]
    try:
        changed = bench.game.changed(sets={f"{row.table}.{row.name}.{name}": value for _, row, value in tried})
        return any(_differs(bench, changed, setup) for profile, _, _ in tried for setup in _setups(profile, bench))
    except QuintainError:  # The made-up values may make no sense together.
        return False


def _setups(profile: Profile, bench: Bench) -> Iterator[Setup]:
    setups = [blow.setup for blow in profile.blows.values()]
    yield from setups
    compare = bench.game.spec.compare
    yield from (replace(setups[0], distance=away) for away in (compare.near + 1, compare.far))


def _differs(bench: Bench, changed: Game, setup: Setup) -> bool:
    before = bench.allowed(setup)
    try:
        after = attack_odds(changed, setup.attacker, setup.target, setup.distance)
    except ForbiddenError:
        return before is not None
    return before is None or before.measures != after.measures


def reach_warnings(bench: Bench) -> Iterator[str]:
    """Warns where turns go by reach, but an attack is the same from any distance."""
    game = bench.game
    definitions = game.rules.definitions
    calls = (node.func for one in definitions.values() for node in ast.walk(one.syntax) if isinstance(node, ast.Call))
    uses_reach = any(isinstance(name, ast.Name) and name.id in _TAKE_A_REACH for name in calls)
    if not (uses_reach and bench.roster and {"turn", "one_attack"} <= definitions.keys()):
        return
    for way in (way for ways in bench.roster.values() for way in ways):
        for away in (game.spec.compare.far, _VERY_FAR):
            far = bench.allowed(replace(way.setup, distance=away))
            if far is None or far.measures != bench.odds(way.setup).measures:
                return
    attack = definitions["one_attack"]
    yield (
        f"{place_of(attack.syntax, attack.origin)}: distance never stops or weakens an attack, though a turn goes by "
        f"reach. Outside a fight, every {game.spec.compare.noun} then has endless reach. Begin `one_attack` with a "
        'line such as `require(distance(me, foe) <= REACH, "Too far.")`, with the reach that `turn` uses.'
    )
