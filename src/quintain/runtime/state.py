"""The state of a fight: stepped one pause at a time, and read or edited by name."""

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from quintain import limits
from quintain.compiler.faces import FaceCounts, packed
from quintain.compiler.ir import program as ir
from quintain.compiler.types import Message
from quintain.compiler.vocabulary import SCENARIO_NUMBERS
from quintain.errors import placed
from quintain.rolls.throwing import DiceThrow, throw
from quintain.runtime.closures import MESSAGES, STEPS_LEFT
from quintain.runtime.fighters import Fighter
from quintain.runtime.interpreter import Interpreter, WeightedOutcomes, interpreter_for
from quintain.runtime.narration import Narrator, deck_of
from quintain.runtime.options import SIDES, Side
from quintain.runtime.scenario import Scenario

_HOOKS_OF_THE_FALLEN = ("on_fall", "turn_while_down", "fight_end", "short_rest", "long_rest")


@dataclass(frozen=True)
class ThrownRoll:
    """A roll as it fell. `roller` is a seat, or -1 for the engine's own rolls; `value` is what the rules get."""

    roller: int
    label: str
    throws: tuple[DiceThrow, ...]
    value: int


class FightState:
    """A fight, or a run of attacks, paused where it needs a roll or a choice. `apply` gives it one, and runs on.

    This is the plain way to run a program, to which the tests hold every faster one. It alone knows where the
    library keeps its state. `state[name, seat]` is a fighter's field, pool, condition or state, and can be set.
    """

    def __init__(self, interpreter: Interpreter, scenario: Scenario, start: bool = True) -> None:
        self.interpreter, self.program, self.scenario = interpreter, interpreter.program, scenario
        self.game, self.names, self.sides = scenario.game, scenario.names, scenario.sides
        self.fighters = list(scenario.fighters)  # as they are now described
        self.narrator = scenario.narrator
        self.memory = interpreter.memory(scenario.inputs, limits.STEPS)
        if start:
            self.run_from(0)

    def copy(self) -> Self:
        twin = copy(self)
        twin.fighters, twin.memory = list(self.fighters), [*self.memory[:MESSAGES], list(self.memory[MESSAGES])]
        return twin

    # Stepping

    @property
    def step(self) -> ir.Step:
        """The instruction at which it waits."""
        return self.pause.step

    @property
    def operands(self) -> list[int]:
        return self.pause.operands(self.asked)

    def open_options(self) -> list[int]:
        return self.pause.options(self.asked)

    def outcomes(self) -> WeightedOutcomes:
        """Every value that `apply` can be given here."""
        return self.pause.answers(self.asked)

    def apply(self, value: int = 0) -> None:
        self.memory[self.pause.target] = value
        self.run_from(self.pause.resume)

    def run_from(self, at: int) -> None:
        self.memory[STEPS_LEFT] = limits.STEPS
        self.pause = self.interpreter.run(self.memory, at)
        self.asked = self.pause.ask(self.memory)
        if isinstance(self.step, ir.FailRun):
            raise self.narrator.failure(self.program.messages[self.step.message], self.operands)

    def rerun_from(self, earlier: Self) -> None:
        """Goes back to where an earlier copy paused, but with the fighters as they are now."""
        variables = slice(self.program.layout.size, self.program.registers)
        self.memory[variables] = earlier.memory[variables]
        self.run_from(earlier.pause.resume)

    def begin(self, function: str, *arguments: int) -> None:
        """Turns to another function of the library, which can pause as a fight does. It runs as part of a day."""
        interpreter = interpreter_for(self.game.rules, self.program.options._replace(entry=function, day=("fight",)))
        self.decks |= set(filter(None, map(deck_of, interpreter.program.messages)))
        self._move_to(interpreter)
        self.memory[STEPS_LEFT:STEPS_LEFT] = arguments
        self.run_from(0)

    def return_to(self, earlier: Self) -> None:
        """Waits again where an earlier copy did, in whatever function, but with the fighters as they are now."""
        self._move_to(earlier.interpreter)
        variables = slice(self.program.layout.size, self.program.registers)
        self.memory[variables] = earlier.memory[variables]
        self.pause, self.asked = earlier.pause, earlier.asked

    def _move_to(self, interpreter: Interpreter) -> None:
        inputs, kept = self.inputs, self.memory[: self.program.layout.size]
        self.interpreter, self.program = interpreter, interpreter.program
        self.memory = interpreter.memory(inputs, limits.STEPS)
        self.memory[: len(kept)] = kept
        self.narrator = Narrator(self.game, self.names, inputs)

    def throw(self, face: Callable[[int], int]) -> ThrownRoll:
        """Rolls the dice that are asked for, taking each face from `face(sides)`. It does not apply them."""
        step = self.step
        assert isinstance(step, ir.RollDice)
        message, terms = self.program.messages[step.site], self.pause.dice(self.asked)
        plus, roller = self.operands[:2]
        assert message.place
        with placed(message.place):
            throws = tuple(throw(dice, options, face) for _, dice, options in terms)
            total = plus + sum(term.sign * one.total for term, one in zip(terms, throws, strict=True))
            pack = step.faces.packed if isinstance(step.faces, FaceCounts) else packed
            value = pack(throws[0].kept) if step.faces else int(total >= 0) if step.test else total
        return ThrownRoll(roller, message.name, throws, value)

    def take_messages(self) -> list[tuple[Message, tuple[int, ...]]]:
        """What the rules have reported since this was last asked, each with its values."""
        messages = [(self.program.messages[number], values) for number, values in self.memory[MESSAGES]]
        self.memory[MESSAGES].clear()
        return messages

    # Fields by name

    def __getitem__(self, key: tuple[str, int]) -> int:
        return int(self.memory[self._address(*key)])

    def __setitem__(self, key: tuple[str, int], value: int) -> None:
        self.memory[self._address(*key)] = value

    @property
    def inputs(self) -> list[int]:
        """The scenario's inputs, with every edit."""
        return self.memory[self.program.registers :][: len(self.scenario.inputs)]

    @cached_property
    def decks(self) -> frozenset[str]:
        """The pools from which the rules draw cards."""
        return frozenset(filter(None, map(deck_of, self.program.messages)))

    def can_change(self, name: str) -> bool:
        return name in self.program.layout.columns

    def column(self, name: str) -> list[int]:
        """Something that the rules can change, for every fighter."""
        start, size = self.program.layout.columns[name]
        return self.memory[start : start + size]

    def maximum(self, pool: str, seat: int) -> int:
        return int(self.memory[self._input_address(pool, seat) + 1])

    def set_maximum(self, pool: str, seat: int, value: int) -> None:
        self.memory[self._input_address(pool, seat) + 1] = value

    def set_pin(self, choice: str, seat: int, option: int) -> None:
        self[f"_pin {choice}", seat], self[f"_pin_list {choice}", seat] = option, 0

    def set_condition(self, name: str, seat: int, value: int, rounds: int | None = None) -> None:
        """One that is there already keeps its giver, and its length unless it is given another."""
        self[name, seat] = value
        if rounds is not None:
            self[f"_turns_left {name}", seat] = rounds + 1
        for part in () if value else filter(self.can_change, (f"_source {name}", f"_turns_left {name}")):
            self[part, seat] = 0

    def renew_conditions(self, seat: int) -> None:
        """Puts them back as they were described, since they also wear off on a fighter who has yet to come."""
        for name in self.game.spec.conditions:
            self.set_condition(name, seat, 0)
            self[name, seat] = self.memory[self._input_address(name, seat)]

    def rounds_left(self, condition: str) -> list[int | None]:
        """For each fighter, how many of its turns the condition has still to see begin; None if it has no length."""
        if not self.can_change(f"_turns_left {condition}"):
            return [None] * len(self.sides)
        return [turns - 1 if turns else None for turns in self.column(f"_turns_left {condition}")]

    def add_up_health(self, seat: int) -> None:
        """Health that has entries is their sum."""
        health = self.game.spec.health
        entries = self.program.vocabulary.columns_of(health)
        self[health, seat] = sum(self[entry, seat] for entry in entries)
        self.set_maximum(health, seat, sum(self.maximum(entry, seat) for entry in entries))

    def set_meeting(self, distance: int, first: Side | None) -> None:
        """How the sides meet in the next fight."""
        numbers = self.program.registers + self.program.layout.scenario
        self.memory[numbers + SCENARIO_NUMBERS.index("_distance")] = distance
        self.memory[numbers + SCENARIO_NUMBERS.index("_first")] = SIDES.index(first) if first else -1

    def redescribe(self, seat: int, fighter: Fighter, named: Collection[str]) -> None:
        """Writes only what the new description changes or has `named`, so that what has been spent stays spent."""
        record, before = self.program.vocabulary.fighter, self.fighters[seat]
        levels = {name: self[name, seat] for name, column in record.columns.items() if column.pool}
        for offset, (old, new) in enumerate(zip(before.numbers, fighter.numbers, strict=True)):
            if old != new:
                self.memory[self.program.registers + seat * record.width + offset] = new
        for name, column in record.columns.items():
            if column.pool:
                self[name, seat] = min(levels[name], self.maximum(name, seat))
            elif name in named or before.numbers[column.offset] != fighter.numbers[column.offset]:
                self[name, seat] = fighter.numbers[column.offset]
        if "ammo" in named and self.can_change("_shots"):
            self["_shots", seat] = 0
        self.fighters[seat] = fighter

    def _address(self, name: str, seat: int) -> int:
        region = self.program.layout.columns.get(name)
        return region.start + seat if region else self._input_address(name, seat)

    def _input_address(self, name: str, seat: int) -> int:
        record = self.program.vocabulary.fighter
        return self.program.registers + seat * record.width + record.columns[name].offset

    # The library's own state

    @property
    def round(self) -> int:
        return self["_round", 0]

    @property
    def active(self) -> int | None:
        """Whose turn it is; nobody's while the order is being rolled."""
        return self["_active", 0] if self["_next", 0] else None

    @property
    def order(self) -> list[int]:
        """Everyone who has a place in the order of turns, the fallen too."""
        return self.column("_order")[: self["_in_order", 0]]

    def standing(self, side: int | None = None) -> list[int]:
        return [seat for seat, own in enumerate(self.sides) if side in (None, own) and not self.has_fallen(seat)]

    def has_fallen(self, seat: int) -> bool:
        return bool(self["_fallen", seat])

    def way_fallen(self, seat: int) -> str:
        """Such as "down" or "dead"; "absent" if it is not in the fight; and nothing while it stands."""
        return self.program.vocabulary.words[self["_fallen", seat]] if self.has_fallen(seat) else ""

    def ways_fallen(self) -> list[str]:
        words = self.program.vocabulary.words
        return [words[way] if way else "" for way in self.column("_fallen")]

    def has_turns(self, seat: int) -> bool:
        way = self.way_fallen(seat)
        return not way or (way == "down" and self.game.rules.replaces("turn_while_down"))

    @cached_property
    def has_rules_for_the_fallen(self) -> bool:
        return self.program.has_own_falls or any(map(self.game.rules.replaces, _HOOKS_OF_THE_FALLEN))

    def is_absent(self, seat: int) -> bool:
        return bool(self["_absent", seat])

    def set_absent(self, seat: int, is_absent: bool) -> None:
        self["_absent", seat] = int(is_absent)

    def holds_sidearm(self, seat: int) -> bool:
        return self.can_change("_swapped") and bool(self["_swapped", seat])

    def ammo_left(self, seat: int) -> int | None:
        """None if there is no limit."""
        is_limited = self.can_change("_shots") and self["ammo", seat] >= 0
        return max(0, self["ammo", seat] - self["_shots", seat]) if is_limited else None

    def call(self, function: str, *arguments: int) -> int:
        """Runs a function of the library, such as `distance`, on the fight as it stands."""
        return self.call_each(function, [arguments])[0]

    def call_each(self, function: str, calls: Iterable[Sequence[int]]) -> list[int]:
        """The same for each list of arguments, at the cost of one call."""
        interpreter = interpreter_for(self.game.rules, self.program.options._replace(entry=function, day=()))
        size, results = self.program.layout.size, []
        scratch = interpreter.memory(self.inputs, limits.STEPS)
        scratch[:size] = self.memory[:size]
        first_argument = len(scratch) + STEPS_LEFT
        for arguments in calls:
            scratch[first_argument:STEPS_LEFT] = arguments
            end = interpreter.run(scratch)
            results.append(next(iter(end.operands(end.ask(scratch))), 0))
        self.memory[:size] = scratch[:size]
        return results

    def settle(self) -> int | None:
        """Brings the library's state into line after an edit, and gives the side that has won, or 2 for neither."""
        self.narrator = Narrator(self.game, self.names, self.inputs)
        winner = self.call("_settle")
        return None if winner < 0 else winner
