"""The state of a paused fight, read and written by name."""

from dataclasses import dataclass
from typing import Literal

from quintain import limits
from quintain.engine.cast import SIDES, Side
from quintain.engine.closures import STEPS_LEFT
from quintain.engine.machine import machine_for
from quintain.engine.narration import Narrator
from quintain.engine.stepper import Stepper
from quintain.language.kinds import Kind


@dataclass(frozen=True)
class Level:
    now: int
    most: int


@dataclass(frozen=True)
class Status:
    """One fighter. `place` is its point on the line, so any two are the difference of their places apart.

    `distance` is to its nearest foe. `conditions` also has whatever else the rules have changed, such as "aim=2".
    """

    name: str
    side: Side
    state: Literal["standing", "fallen", "removed"]
    weapon: str
    pools: dict[str, Level]
    conditions: tuple[str, ...]
    place: int
    distance: int | None
    has_turn: bool
    plays_itself: bool


class Board:
    """`fighters` are as described, edits included; the stepper's cast keeps them as they began."""

    def __init__(self, stepper: Stepper) -> None:
        self.stepper = stepper
        self.game = stepper.cast.game
        self.names = stepper.cast.names
        self.sides = stepper.cast.sides
        self.fighters = list(stepper.cast.fighters)
        self.record = self.game.rules.vocabulary.fighter
        self._program = stepper.machine.program
        self.narrator = self._narrator()

    def __getitem__(self, key: tuple[str, int]) -> int:
        return int(self.stepper.memory[self._address(*key)])

    def __setitem__(self, key: tuple[str, int], value: int) -> None:
        self.stepper.memory[self._address(*key)] = value

    def _address(self, name: str, seat: int) -> int:
        if region := self._program.layout.regions.get(name):
            return region.start + seat
        return self.cell(seat, self.record.columns[name].offset)

    def cell(self, seat: int, offset: int) -> int:
        """Where in memory a number of a fighter's record is."""
        return self._program.registers + seat * self.record.width + offset

    def maximum(self, pool: str, seat: int) -> int:
        return int(self.stepper.memory[self.cell(seat, self.record.columns[pool].offset + 1)])

    def _narrator(self) -> Narrator:
        return Narrator(self.game, self.names, self.stepper.memory[self._program.registers : STEPS_LEFT])

    @property
    def active(self) -> int | None:
        """Whose turn it is; nobody's while the order is being rolled."""
        return self["_active", 0] if self["_next", 0] else None

    @property
    def order(self) -> list[int]:
        """Everyone who has a place in the order of turns, the fallen too."""
        return self.stepper.region("_order")[: self["_seated", 0]]

    @property
    def standing_in_order(self) -> tuple[str, ...]:
        return tuple(self.names[seat] for seat in self.order if not self["_fallen", seat])

    def standing(self, side: int) -> list[int]:
        return [seat for seat, own in enumerate(self.sides) if own == side and not self["_fallen", seat]]

    def gap(self, seat: int) -> int | None:
        """The distance to the nearest foe, if any stands."""
        side = 1 - self.sides[seat]
        return self["_back", seat] + self["_front", side] if self["_standing", side] else None

    def take_stock(self) -> int | None:
        """Brings the engine's own state into line after an edit, and gives the side that has won, or 2 for neither."""
        memory, size, registers = self.stepper.memory, self._program.layout.size, self._program.registers
        machine = machine_for(self.game.rules, self._program.shape._replace(entry="_after_edit"))
        scratch = machine.memory(memory[registers:STEPS_LEFT], limits.STEPS)
        scratch[:size] = memory[:size]
        end = machine.run(scratch)
        memory[:size] = scratch[:size]
        self.narrator = self._narrator()
        (winner,) = end.inputs(end.ask(scratch))
        return None if winner < 0 else winner

    def status(self, seat: int, has_turn: bool, plays_itself: bool) -> Status:
        pools = [name for name, column in self.record.columns.items() if column.pool]
        pools.sort(key=lambda pool: pool != self.game.spec.health)
        side, is_down = self.sides[seat], self["_fallen", seat]
        in_hand = "carry" if self["_swapped", seat] else self.game.rules.vocabulary.weapon
        return Status(
            self.names[seat],
            SIDES[side],
            "removed" if self["_absent", seat] else "fallen" if is_down else "standing",
            str(self.fighters[seat].values.get(in_hand) or ""),
            {pool: Level(self[pool, seat], self.maximum(pool, seat)) for pool in pools},
            () if is_down else self._conditions(seat),
            self["_back", seat] if side else -self["_back", seat],
            None if is_down else self.gap(seat),
            has_turn,
            plays_itself,
        )

    def _conditions(self, seat: int) -> tuple[str, ...]:
        spec, narrator = self.game.spec, Narrator(self.game, self.names, ())
        marks = [name for name in spec.conditions if self[name, seat]]
        for name, column in self.record.columns.items():
            can_change = name in spec.state or name in self._program.layout.regions
            if not can_change or column.pool or name in spec.conditions:
                continue
            if (value := self[name, seat]) != self.fighters[seat].numbers[column.offset]:
                is_on = value and column.type.kind is Kind.YES_NO
                marks.append(name if is_on else f"{name}={narrator.word(column.type, value)}")
        if self["ammo", seat] >= 0:
            marks.append(f"ammo={max(0, self['ammo', seat] - self['_shots', seat])}")
        return tuple(marks)
