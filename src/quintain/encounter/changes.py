"""What has become of each fighter's pools and conditions, read from the state and not from what the rules say."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.engine.stepper import Stepper


@dataclass(frozen=True)
class Change:
    """`pools` has the level before and after, for each that moved. `gained` and `lost` are conditions."""

    name: str
    pools: dict[str, tuple[int, int]]
    gained: tuple[str, ...]
    lost: tuple[str, ...]

    def __str__(self) -> str:
        """
        >>> print(Change("Ann", {"vigor": (9, 4)}, ("dazed",), ()))
        Ann: vigor 9 → 4, now dazed.
        """
        parts = [shift_text(pool, *levels) for pool, levels in self.pools.items()]
        parts += [condition_text(name, name in self.gained) for name in (*self.gained, *self.lost)]
        return f"{self.name}: {', '.join(parts)}."


def shift_text(name: str, before: object, after: object) -> str:
    return f"{name.replace('_', ' ')} {f'stays {after}' if before == after else f'{before} → {after}'}"


def condition_text(name: str, is_on: bool) -> str:
    return f"{'now' if is_on else 'no longer'} {name.replace('_', ' ')}"


class Snapshot:
    """The pools and conditions that the rules can change, as they stand in these registers."""

    def __init__(self, stepper: Stepper, registers: Sequence[int] | None = None) -> None:
        spec, regions = stepper.cast.game.spec, stepper.machine.program.layout.regions
        memory = stepper.memory if registers is None else registers
        pools = [name for name, field in spec.fields.items() if field.type == "pool" and name in regions]
        pools.sort(key=lambda pool: pool != spec.health)
        self._names = stepper.cast.names

        def column(name: str) -> Sequence[int]:
            start, size = regions[name]
            return memory[start : start + size]

        self._pools = {name: column(name) for name in pools}
        self._conditions = {name: column(name) for name in spec.conditions}

    def since(self, earlier: "Snapshot") -> list[Change]:
        before, after = earlier._pools | earlier._conditions, self._pools | self._conditions
        moved = [name for name in after if after[name] != before[name]]
        changes = []
        for seat in sorted(
            {seat for name in moved for seat, now in enumerate(after[name]) if now != before[name][seat]}
        ):
            levels = {name: (int(before[name][seat]), int(after[name][seat])) for name in moved}
            pools = {name: (was, now) for name, (was, now) in levels.items() if name in self._pools and was != now}
            marks = {name: pair for name, pair in levels.items() if name in self._conditions}
            gained = tuple(name for name, (was, now) in marks.items() if now and not was)
            lost = tuple(name for name, (was, now) in marks.items() if was and not now)
            if pools or gained or lost:
                changes.append(Change(self._names[seat], pools, gained, lost))
        return changes
