"""What has become of everyone's pools and conditions, read from the state and not from what the rules say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from quintain.formats import counted
from quintain.runtime.state import FightState
from quintain.tabletop.names import holder_of, owner_name, owners_of

_Shifts = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class FighterChange:
    """What changed in one fighter, a side or the fight: each pool's level before and after, and the conditions
    `gained` and `lost`. `values` are those of conditions that have one, and `rounds` the length of any just gained.
    """

    name: str
    pools: _Shifts
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    values: _Shifts = field(default_factory=dict)
    rounds: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        """The line for the log.

        >>> print(FighterChange("Ann", {"vigor": (9, 4)}, ("dazed",), (), {"dazed": (0, 2), "slow": (3, 2)}))
        Ann: vigor 9 → 4, slow 3 → 2, now dazed 2.
        """
        shifts = self.pools | {name: values for name, values in self.values.items() if all(values)}
        parts = [shift_text(name, *levels) for name, levels in shifts.items()]
        for name in self.gained:
            value = self.values[name][1] if name in self.values else None
            parts.append(condition_text(name, True, value, self.rounds.get(name)))
        parts += [condition_text(name, False) for name in self.lost]
        return f"{self.name}: {', '.join(parts)}."


def shift_text(name: str, before: object, after: object) -> str:
    change = f"stays {after}" if before == after else f"{before} → {after}"
    return f"{name.replace('_', ' ')} {change}"


def condition_text(name: str, is_on: bool, value: int | None = None, rounds: int | None = None) -> str:
    """Says that a condition has begun or ended.

    >>> condition_text("on_fire", True, 2, 3), condition_text("on_fire", False)
    ('now on fire 2 for 3 rounds', 'no longer on fire')
    """
    if not is_on:
        return f"no longer {name.replace('_', ' ')}"
    length = f" for {counted(rounds, 'round')}" if rounds else ""
    return f"now {name.replace('_', ' ')}{f' {value}' if value else ''}{length}"


class Snapshot:
    """Everyone's pools and conditions at one moment, with the numbers of the sides and the fight.

    It is far smaller than a copy of the state. A deck is only its number of cards.
    """

    def __init__(self, state: FightState) -> None:
        game, vocabulary = state.game, state.program.vocabulary
        self._names, self._game, self._decks = state.names, game, state.decks
        self._levels: dict[str, list[int]] = {}
        shared = [
            name for name in vocabulary.owners if game.state[name].shown and game.state[name].type in ("number", "pool")
        ]
        for name in (*game.spec.pools, *shared):
            columns = [one for one in dict.fromkeys((name, *vocabulary.columns_of(name))) if state.can_change(one)]
            if name in state.decks:
                self._levels[name] = [sum(cards) for cards in zip(*map(state.column, columns), strict=True)]
            else:
                self._levels |= {column: state.column(column) for column in columns}
        self._conditions = {name: state.column(name) for name in game.spec.conditions}
        self._rounds = {name: state.rounds_left(name) for name in game.spec.conditions}
        self.ways = state.ways_fallen()

    def since(self, earlier: "Snapshot", with_draws: bool = False) -> Iterator[FighterChange]:
        """A deck that has only lost cards is left out unless asked for, since each draw has a line of its own."""
        levels, conditions = _moved(earlier._levels, self._levels), _moved(earlier._conditions, self._conditions)
        spec, state = self._game.spec, self._game.state

        def shifts(seat: int, owner: str) -> _Shifts:
            return {
                name: (was, now)
                for name, (was, now) in levels[seat].items()
                if (state[name].of if name in state else "fighter") == owner
                and (with_draws or now > was or name not in self._decks)
            }

        for seat in sorted({*levels, *conditions}):
            gained = tuple(name for name, (was, _) in conditions[seat].items() if not was)
            lost = tuple(name for name, (_, now) in conditions[seat].items() if not now)
            values = {name: shift for name, shift in conditions[seat].items() if spec.conditions[name].takes}
            rounds = {name: left for name in gained if (left := self._rounds[name][seat])}
            if (pools := shifts(seat, "fighter")) or conditions[seat]:
                yield FighterChange(self._names[seat], pools, gained, lost, values, rounds)
        for owner, kind in owners_of(self._game):
            if pools := shifts(holder_of(owner), kind):
                yield FighterChange(owner_name(owner), pools, (), ())


def _moved(before: Mapping[str, list[int]], after: Mapping[str, list[int]]) -> dict[int, _Shifts]:
    """By seat, each value that differs, before and after."""
    moved: dict[int, _Shifts] = defaultdict(dict)
    for name in (name for name in after if after[name] != before.get(name, after[name])):
        for seat, (was, now) in enumerate(zip(before[name], after[name], strict=True)):
            if was != now:
                moved[seat][name] = int(was), int(now)
    return moved
