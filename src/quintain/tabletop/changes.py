"""What has become of each fighter's pools and conditions, read from the state and not from what the rules say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from quintain.runtime.state import FightState


@dataclass(frozen=True)
class FighterChange:
    """What changed in one fighter: each pool's level before and after, and the conditions `gained` and `lost`."""

    name: str
    pools: dict[str, tuple[int, int]]
    gained: tuple[str, ...]
    lost: tuple[str, ...]

    def __str__(self) -> str:
        """The line for the log.

        >>> print(FighterChange("Ann", {"vigor": (9, 4)}, ("dazed",), ()))
        Ann: vigor 9 → 4, now dazed.
        """
        parts = [shift_text(pool, *levels) for pool, levels in self.pools.items()]
        parts += [condition_text(name, name in self.gained) for name in (*self.gained, *self.lost)]
        return f"{self.name}: {', '.join(parts)}."


def shift_text(name: str, before: object, after: object) -> str:
    change = f"stays {after}" if before == after else f"{before} → {after}"
    return f"{name.replace('_', ' ')} {change}"


def condition_text(name: str, is_on: bool) -> str:
    return f"{'now' if is_on else 'no longer'} {name.replace('_', ' ')}"


class Snapshot:
    """Everyone's pools and conditions at one moment. It is far smaller than a copy of the state."""

    def __init__(self, state: FightState) -> None:
        self._names = state.names
        self._pools = {name: state.column(name) for name in state.game.pools if state.can_change(name)}
        self._conditions = {name: state.column(name) for name in state.game.spec.conditions}

    def since(self, earlier: "Snapshot") -> Iterator[FighterChange]:
        pools, conditions = _moved(earlier._pools, self._pools), _moved(earlier._conditions, self._conditions)
        for seat in sorted({*pools, *conditions}):
            gained = tuple(name for name, (was, _) in conditions[seat].items() if not was)
            lost = tuple(name for name, (_, now) in conditions[seat].items() if not now)
            if pools[seat] or gained or lost:
                yield FighterChange(self._names[seat], pools[seat], gained, lost)


def _moved(before: Mapping[str, list[int]], after: Mapping[str, list[int]]) -> dict[int, dict[str, tuple[int, int]]]:
    """By seat, each value that differs, before and after."""
    moved: dict[int, dict[str, tuple[int, int]]] = defaultdict(dict)
    for name in (name for name in after if after[name] != before[name]):
        for seat, (was, now) in enumerate(zip(before[name], after[name], strict=True)):
            if was != now:
                moved[seat][name] = int(was), int(now)
    return moved
