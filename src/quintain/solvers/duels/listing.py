"""Lists the positions of a duel, with each side's health kept out of them wherever the rules allow."""

from dataclasses import dataclass

from quintain.compiler.ir.formulas import Formula, reads, region_entry
from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import AskChoice, Program, written_by
from quintain.compiler.pipeline import compile_rules
from quintain.runtime.interpreter import Interpreter, TooManyPositionsError, TooManyStepsError, WorkLimits
from quintain.runtime.scenario import Scenario
from quintain.solvers.positions import PositionGraph, ProgressCallback, list_positions

# Values are arrays over both healths. This many numbers take about the memory of one position.
_CELLS_A_POSITION = 240
_FEWEST_ROWS = 10  # of values, in any duel that can be won
_STEPS_A_POSITION = 20


@dataclass(frozen=True)
class DuelPositions:
    """Every position that a duel can reach."""

    scenario: Scenario
    program: Program
    positions: PositionGraph
    healths: tuple[int, int]  # the size of each side's axis of health: 1 where it is part of the position
    budget: WorkLimits

    def insist_on_room(self, rows: int) -> None:
        _insist_on_room(rows, self.healths, self.budget)

    def healths_read(self, choice: AskChoice) -> dict[str, int]:
        """The side, for each reading of a choice that is a health kept out of the position."""
        is_factored = self.program.options.health_factored
        sides = {health: side for side, health in enumerate(_healths(self.program)) if is_factored[side]}
        return {name: sides[formula] for name, formula in choice.reads if formula in sides}

    def reported(self, kind: str) -> set[tuple[str, tuple[int, ...]]]:
        """The name and values of every message of that kind that can be emitted."""
        messages = self.program.messages
        emitted = {one for group in self.positions.messages() for one in group}
        return {(messages[message].name, values) for message, values in emitted if messages[message].kind == kind}


def _too_large(why: str) -> TooManyPositionsError:
    return TooManyPositionsError(
        f"{why} Raise the limit with --max-positions, pin some choices, or sample the duel with `quintain fight`."
    )


def _insist_on_room(rows: int, healths: tuple[int, int], budget: WorkLimits) -> None:
    if rows * healths[0] * healths[1] > budget.positions * _CELLS_A_POSITION:
        raise _too_large(
            f"With {healths[0]:,} health against {healths[1]:,}, this duel needs more memory than the limit of "
            f"{budget.positions:,} positions allows."
        )


def list_duel(
    scenario: Scenario,
    budget: WorkLimits,
    advance: ProgressCallback | None = None,
    shown: frozenset[tuple[str, str]] = frozenset(),
) -> DuelPositions:
    """Lists a duel's positions. `shown` names, by choice, the readings that they must tell apart."""
    program, factored = _try_factoring(scenario, shown)
    if factored != program.options.health_factored:
        options = program.options._replace(health_factored=factored)
        program = compile_rules(scenario.game.rules, options, scenario.inputs)
    healths = (scenario.health(0) if factored[0] else 1, scenario.health(1) if factored[1] else 1)
    _insist_on_room(_FEWEST_ROWS, healths, budget)
    interpreter = Interpreter(program)
    steps = max(budget.steps, _STEPS_A_POSITION * budget.positions)
    memory = interpreter.memory(scenario.inputs, steps)
    try:
        positions = list_positions(
            interpreter, memory, lambda: scenario.narrator, budget.positions, advance, scenario.options.rounds
        )
    except TooManyPositionsError:
        raise _too_large(f"This duel has more positions than the limit of {budget.positions:,}.") from None
    except TooManyStepsError:
        raise _too_large(f"This duel takes more than the {steps:,} steps that its limit of positions allows.") from None
    return DuelPositions(scenario, program, positions, healths, budget)


def health_factored(scenario: Scenario, shown: frozenset[tuple[str, str]]) -> tuple[bool, bool]:
    """Whose health could stay out of the position, with these readings shown."""
    return _try_factoring(scenario, shown)[1]


def _try_factoring(scenario: Scenario, shown: frozenset[tuple[str, str]]) -> tuple[Program, tuple[bool, bool]]:
    compile_options = scenario.compile_options(RunMode.SOLVE)._replace(health_factored=(True, True), reads=shown)
    program = compile_rules(scenario.game.rules, compile_options, scenario.inputs)
    touched = _registers_touched(program) >> program.layout.regions[program.vocabulary.health].start
    return program, (not touched & 1, not touched & 2)


def _healths(program: Program) -> list[Formula]:
    return [region_entry(program.layout.regions[program.vocabulary.health], side) for side in (0, 1)]


def _registers_touched(program: Program) -> int:
    """A choice that only shows a health to the solver does not touch it."""
    touched = 0
    for step in program.steps():
        touched |= written_by(step)
        for formula in step.operands():
            if not (isinstance(step, AskChoice) and formula in _healths(program)):
                touched |= reads(formula)
    return touched
