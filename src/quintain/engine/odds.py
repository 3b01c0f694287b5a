"""The exact odds of a run of attacks, with each measure kept apart."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from quintain import limits
from quintain.arguments import within
from quintain.chance import Distribution
from quintain.engine.budget import BUDGET, Budget
from quintain.engine.cast import Cast, Terms
from quintain.engine.fighters import Described, prepare, usual_distance
from quintain.engine.machine import machine_for
from quintain.engine.positions import Notes, Positions, list_positions
from quintain.engine.sums import tallied
from quintain.errors import ForbiddenError
from quintain.language.layout import PINNED_TO_USUAL, Mode
from quintain.language.program import Program
from quintain.language.vocabulary import FIRST_TARGET
from quintain.packs.game import Game

_ROUGH_SCALE = 2**200


@dataclass(frozen=True)
class AttackOdds:
    """`hurt` is the health that the first target loses, out of `health`. `fired` names the traits that can act.

    `endurance` is the damage that fells it, which is more than its health if another pool drains first.
    """

    measures: dict[str, Distribution]
    hurt: Distribution
    health: int
    endurance: int
    distance: int
    fired: frozenset[str]

    @property
    def chance_to_fell(self) -> Fraction:
        return self.hurt.at_least(self.health)


def attack_cast(
    game: Game, attacker: Described, target: Described, distance: int | None = None, targets: int = 1, attacks: int = 1
) -> Cast:
    """An attacker and copies of its target, at the game's usual distance unless one is given."""
    within("The number of targets", targets, 1, limits.FIGHTERS - 1)
    me, foe = prepare(game, attacker), prepare(game, target)
    if distance is None:
        distance = usual_distance(game, me)
    return Cast(game, [me, *[foe] * targets], [0, *[1] * targets], Terms(distance, attacks=attacks))


def attack_odds(
    game: Game, attacker: Described, target: Described, distance: int | None = None, targets: int = 1, attacks: int = 1
) -> AttackOdds:
    return odds_of(attack_cast(game, attacker, target, distance, targets, attacks))


def attack_positions(cast: Cast, budget: Budget = BUDGET, narrated: bool = False) -> tuple[Program, Positions]:
    machine = machine_for(cast.game.rules, cast.shape(Mode.ODDS, narrated))
    memory = machine.memory(cast.sheet, budget.steps)
    return machine.program, list_positions(machine, memory, lambda: cast.narrator, budget.positions)


def odds_of(cast: Cast, budget: Budget = BUDGET, approximate: bool = False, idle_pins: bool = False) -> AttackOdds:
    """With `idle_pins`, a pin that is never open is let pass."""
    program, positions = attack_positions(cast, budget)
    names, tallies = _measures_of(program)
    all_notes = positions.notes()
    noted = {note for notes in all_notes for note in notes if note[0] not in tallies}
    seen = [(program.topics[topic], values) for topic, values in noted]
    if not idle_pins:
        _refuse_idle_pins(cast, {(t.name, min(values[0], 1), values[1]) for t, values in seen if t.kind == "pin"})
    shifts = {notes: _shifts(notes, tallies, len(names)) for notes in all_notes}
    sums = tallied(positions, shifts, len(names), budget.steps, approximate)
    distributions = [
        Distribution(
            {value + shift: round(weight * _ROUGH_SCALE) if approximate else weight for value, weight in one.items()}
        )
        for one, shift in zip(sums, shifts[positions.opening], strict=True)
    ]
    fired = frozenset(cast.game.book.trait_names[topic.name] for topic, _ in seen if topic.kind == "fired")
    measures = dict(zip(cast.game.spec.units, distributions, strict=False))
    return AttackOdds(measures, distributions[-1], cast.health(1), cast.endurance(1), cast.terms.distance, fired)


@lru_cache(maxsize=64)
def _measures_of(program: Program) -> tuple[list[str], dict[int, int]]:
    """Their names, and the measure that each topic adds to."""
    names = [*program.vocabulary.measures, FIRST_TARGET]
    return names, {n: names.index(topic.name) for n, topic in enumerate(program.topics) if topic.kind == "tally"}


def _shifts(notes: Notes, tallies: dict[int, int], count: int) -> list[int]:
    shifts = [0] * count
    for topic, values in notes:
        if topic in tallies:
            shifts[tallies[topic]] += values[0]
    return shifts


def _refuse_idle_pins(cast: Cast, opened: set[tuple[str, int, int]]) -> None:
    for side, fighter in enumerate(cast.fighters[:2]):
        for choice, pins in fighter.pins.items():
            for pin in pins:
                is_harmless = pin.bars or pin.value == PINNED_TO_USUAL or choice == "focus"
                if not is_harmless and (choice, side, pin.value) not in opened:
                    meaning = cast.game.spec.choices[choice].text
                    raise ForbiddenError(
                        f"{fighter.name} can never take {pin.text} in this attack: that option is not open."
                        + (f" ({choice}: {meaning})" if meaning else "")
                    )
