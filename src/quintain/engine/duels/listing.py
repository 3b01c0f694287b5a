"""Lists the positions of a duel, with each side's health kept out of them wherever the rules allow."""

from dataclasses import dataclass

from quintain.engine.budget import Budget, TooManyPositionsError, TooManyStepsError
from quintain.engine.cast import Cast
from quintain.engine.machine import Machine
from quintain.engine.positions import Positions, Tick, list_positions
from quintain.language.compiling import compile_rules
from quintain.language.formulas import Formula, entry, reads
from quintain.language.layout import Mode
from quintain.language.program import Choose, Program, Put, Set

# Values are arrays over both healths. This many numbers take about the memory of one position.
_CELLS_A_POSITION = 240
_FEWEST_ROWS = 10  # of values, in any duel that can be won
_STEPS_A_POSITION = 20


@dataclass(frozen=True)
class Listing:
    """`healths` is the size of each side's axis of health: 1 where health is part of the position."""

    cast: Cast
    program: Program
    positions: Positions
    healths: tuple[int, int]
    budget: Budget

    def insist_on_room(self, rows: int) -> None:
        _insist_on_room(rows, self.healths, self.budget)

    def healths_read(self, choice: Choose) -> dict[str, int]:
        """The side, for each reading of a choice that is a health kept out of the position."""
        sides = {health: side for side, health in enumerate(_healths(self.program)) if self.program.shape.apart[side]}
        return {name: sides[formula] for name, formula in choice.reads if formula in sides}

    def noted(self, kind: str) -> set[tuple[str, tuple[int, ...]]]:
        """The name and values of every note of that kind that can be made."""
        topics = self.program.topics
        notes = {note for notes in self.positions.notes() for note in notes}
        return {(topics[topic].name, values) for topic, values in notes if topics[topic].kind == kind}


def too_large(why: str) -> TooManyPositionsError:
    return TooManyPositionsError(
        f"{why} Raise the limit with --max-positions, pin some choices, or sample the duel with `quintain fight`."
    )


def _insist_on_room(rows: int, healths: tuple[int, int], budget: Budget) -> None:
    if rows * healths[0] * healths[1] > budget.positions * _CELLS_A_POSITION:
        raise too_large(
            f"With {healths[0]:,} health against {healths[1]:,}, this duel needs more memory than the limit of "
            f"{budget.positions:,} positions allows."
        )


def list_duel(
    cast: Cast, budget: Budget, tick: Tick | None = None, shown: frozenset[tuple[str, str]] = frozenset()
) -> Listing:
    """`shown` names, by choice, the readings that positions must tell apart."""
    program, apart = _tried_apart(cast, shown)
    if apart != program.shape.apart:
        program = compile_rules(cast.game.rules, program.shape._replace(apart=apart), cast.sheet)
    healths = (cast.health(0) if apart[0] else 1, cast.health(1) if apart[1] else 1)
    _insist_on_room(_FEWEST_ROWS, healths, budget)
    machine = Machine(program)
    steps = max(budget.steps, _STEPS_A_POSITION * budget.positions)
    memory = machine.memory(cast.sheet, steps)
    try:
        positions = list_positions(machine, memory, lambda: cast.narrator, budget.positions, tick, cast.terms.rounds)
    except TooManyPositionsError:
        raise too_large(f"This duel has more positions than the limit of {budget.positions:,}.") from None
    except TooManyStepsError:
        raise too_large(f"This duel takes more than the {steps:,} steps that its limit of positions allows.") from None
    return Listing(cast, program, positions, healths, budget)


def healths_apart(cast: Cast, shown: frozenset[tuple[str, str]]) -> tuple[bool, bool]:
    """Whose health could stay out of the position, with these readings shown."""
    return _tried_apart(cast, shown)[1]


def _tried_apart(cast: Cast, shown: frozenset[tuple[str, str]]) -> tuple[Program, tuple[bool, bool]]:
    shape = cast.shape(Mode.SOLVE)._replace(apart=(True, True), reads=shown)
    program = compile_rules(cast.game.rules, shape, cast.sheet)
    touched = _registers_touched(program) >> program.layout.regions[program.vocabulary.health].start
    return program, (not touched & 1, not touched & 2)


def _healths(program: Program) -> list[Formula]:
    return [entry(program.layout.regions[program.vocabulary.health], side) for side in (0, 1)]


def _registers_touched(program: Program) -> int:
    """A choice that only shows a health to the solver does not touch it."""
    touched = 0
    for step in program.steps():
        touched |= 1 << step.target if isinstance(step, Set) else step.region.mask if isinstance(step, Put) else 0
        for formula in step.inputs():
            if not (isinstance(step, Choose) and formula in _healths(program)):
                touched |= reads(formula)
    return touched
