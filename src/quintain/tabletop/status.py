"""How each fighter, each side and the fight stand, for whoever shows them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from quintain.compiler.types import ValueKind
from quintain.compiler.vocabulary import PICKING_RULES, PINNED_BY_RULE, PINNED_TO_USUAL, UNPINNED
from quintain.formats import counted
from quintain.runtime.options import SIDES, Side
from quintain.runtime.state import FightState
from quintain.tabletop.names import holder_of, owner_name, owners_of
from quintain.tabletop.record import Owner


@dataclass(frozen=True)
class PoolLevel:
    now: int
    most: int


@dataclass(frozen=True)
class ConditionLevel:
    """A condition's value, which is 1 if it has none; and, if it has a length, its bearer's turns still to begin."""

    value: int
    rounds: int | None


@dataclass(frozen=True)
class FighterStatus:
    """One fighter. `place` is its point on the line, so any two are the difference of their places apart.

    `distance` is to its nearest foe. `conditions` also has whatever else the rules have changed, such as "aim=2", and
    `levels` has only the conditions, as numbers. `way` says how it has fallen: "down", "fled", "dead" or one of the
    game's own. `pools` has each entry, as "hp.Head"; but a deck is there as its number of cards, which `decks` lists.
    `pins` has the standing orders that it follows, by their choice.
    """

    name: str
    side: Side
    state: Literal["standing", "fallen", "removed"]
    weapon: str
    pools: dict[str, PoolLevel]
    conditions: tuple[str, ...]
    place: int
    distance: int | None
    has_turn: bool
    plays_itself: bool
    way: str = ""
    levels: dict[str, ConditionLevel] = field(default_factory=dict)
    decks: dict[str, dict[str, int]] = field(default_factory=dict)
    pins: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class SharedStatus:
    """The state of a side or of the fight. `values` is all that is no pool, as in "tide=2"."""

    name: str
    owner: Owner
    pools: dict[str, PoolLevel]
    values: tuple[str, ...]
    decks: dict[str, dict[str, int]]


def statuses(
    state: FightState, seats: Sequence[int], active: int | None, self_playing: Collection[int], has_line: bool
) -> Iterator[FighterStatus]:
    """Between fights there is no line to stand on."""
    calls, pools = [(seat,) for seat in seats], state.game.spec.pools
    places, gaps = state.call_each("_place", calls), state.call_each("gap", calls)
    has_foes = [has_line and bool(state.standing(1 - side)) for side in (0, 1)]
    rounds = {name: state.rounds_left(name) for name in state.game.spec.conditions}
    for seat, place, gap in zip(seats, places, gaps, strict=True):
        side, way = state.sides[seat], "" if state.is_absent(seat) else state.way_fallen(seat)
        has_fallen = state.has_fallen(seat)
        is_in_play = not has_fallen or (way == "down" and state.has_rules_for_the_fallen)
        levels = {name: ConditionLevel(state[name, seat], left[seat]) for name, left in rounds.items()}
        levels = {name: level for name, level in levels.items() if level.value and is_in_play}
        in_hand = "carry" if state.holds_sidearm(seat) else state.program.vocabulary.weapon
        yield FighterStatus(
            state.names[seat],
            SIDES[side],
            "removed" if state.is_absent(seat) else "fallen" if has_fallen else "standing",
            str(state.fighters[seat].values.get(in_hand) or ""),
            _pools(state, pools, seat),
            (*_conditions(state, levels), *_changed(state, seat)) if is_in_play else (),
            place if has_line else 0,
            gap if has_foes[side] and not has_fallen else None,
            seat == active,
            seat in self_playing,
            way,
            levels,
            _decks(state, pools, seat),
            dict(_pins(state, seat)),
        )


def shared_statuses(state: FightState) -> Iterator[SharedStatus]:
    vocabulary = state.program.vocabulary
    for owner, kind in owners_of(state.game):
        seat, own = holder_of(owner), {name: spec for name, spec in state.game.spec.state.items() if spec.of == kind}
        pools = [name for name, spec in own.items() if spec.type == "pool"]
        values = [
            _value_text(state, column, seat)
            for name, spec in own.items()
            for column in vocabulary.columns_of(name)
            if spec.shown
            and name not in pools
            and (_is_changed(state, column, seat) or (column == name and spec.type != "yes/no"))
        ]
        yield SharedStatus(
            owner_name(owner), owner, _pools(state, pools, seat), tuple(values), _decks(state, pools, seat)
        )


def _pools(state: FightState, names: Iterable[str], seat: int) -> dict[str, PoolLevel]:
    vocabulary, pools = state.program.vocabulary, {}
    for name in names:
        columns = vocabulary.columns_of(name)
        levels = {one: PoolLevel(state[one, seat], state.maximum(one, seat)) for one in columns}
        if name in state.decks or name == vocabulary.health:
            pools[name] = PoolLevel(sum(one.now for one in levels.values()), sum(one.most for one in levels.values()))
        if name not in state.decks:
            pools |= levels
    return pools


def _decks(state: FightState, pools: Iterable[str], seat: int) -> dict[str, dict[str, int]]:
    decks = {}
    for name in (name for name in pools if name in state.decks):
        _, cards, columns = state.program.vocabulary.entries[name]
        decks[name] = {card: state[one, seat] for card, one in zip(cards, columns, strict=True) if state[one, seat] > 0}
    return decks


def _pins(state: FightState, seat: int) -> Iterator[tuple[str, str]]:
    for name in state.game.spec.choices:
        value, type = state[f"_pin {name}", seat], state.program.vocabulary.choices[name].type
        if state[f"_pin_list {name}", seat]:
            yield name, ", ".join(pin.text for pin in state.fighters[seat].pins.get(name, ()))
        elif value == PINNED_TO_USUAL:
            yield name, f"{name}=usual"
        elif 0 <= value - PINNED_BY_RULE < len(PICKING_RULES):
            yield name, f"{name}={PICKING_RULES[value - PINNED_BY_RULE]}"
        elif value != UNPINNED:
            yield name, f"{name}={state.narrator.word(type, value)}"


def _conditions(state: FightState, levels: dict[str, ConditionLevel]) -> Iterator[str]:
    for name, level in levels.items():
        text = f"{name}={level.value}" if state.game.spec.conditions[name].takes else name
        if level.rounds is None:
            yield text
        else:
            yield f"{text} ({counted(level.rounds, 'round')} left)" if level.rounds else f"{text} (last round)"


def _changed(state: FightState, seat: int) -> Iterator[str]:
    """A fighter's own state and fields, where they are no longer as it was described."""
    game = state.game
    for name, column in state.program.vocabulary.fighter.columns.items():
        spec = game.state.get(name)
        is_own = spec.of == "fighter" and spec.shown if spec else state.can_change(name)
        if is_own and not column.pool and name not in game.spec.conditions and _is_changed(state, name, seat):
            yield _value_text(state, name, seat)
    if (ammo := state.ammo_left(seat)) is not None:
        yield f"ammo={ammo}"


def _is_changed(state: FightState, name: str, seat: int) -> bool:
    return state[name, seat] != state.fighters[seat].numbers[state.program.vocabulary.fighter.columns[name].offset]


def _value_text(state: FightState, name: str, seat: int) -> str:
    value, type = state[name, seat], state.program.vocabulary.fighter.columns[name].type
    return name if value and type.kind is ValueKind.YES_NO else f"{name}={state.narrator.word(type, value)}"
