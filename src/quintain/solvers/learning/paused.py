"""Strong play from the middle of a fight, learnt from the choice at which it waits."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, lru_cache

from quintain.runtime.interpreter import Interpreter
from quintain.runtime.native.asking import AskingAssembler, ask_sites
from quintain.runtime.native.kernel import Kernel
from quintain.runtime.state import FightState
from quintain.solvers.learning.loops import tables as t
from quintain.solvers.learning.players import LOOPS, AskingKernel, FightStart, NetRunner
from quintain.solvers.learning.run import Learner
from quintain.solvers.positions import ProgressCallback
from quintain.solvers.scores import FightTotals

_WORK = 2_000_000  # a second or two


class PausedLearner:
    """Learns for the `sides` that play strongly from here on, trying each open option alike."""

    def __init__(self, state: FightState, sides: Collection[int], advance: ProgressCallback) -> None:
        LOOPS.compile(advance)
        assembler, kernel = _resumable_kernel(state.interpreter)
        self._spots, self._starts = [site.spot for site in assembler.sites], dict[int, FightStart]()
        for option in state.open_options():
            registers = state.memory[: state.program.registers]
            registers[state.pause.target] = option
            self._starts[option] = FightStart(registers, state.narrator, self._spots.index(state.pause.spot) + 1)
        deciding = [seat for seat, side in enumerate(state.sides) if side in sides]
        scenario = replace(state.scenario, fighters=state.fighters, deciding=deciding)
        self._learner = learner = Learner(AskingKernel(scenario, assembler, kernel), [*self._starts.values()], seed=0)
        self._play = learner.learn(learner.fights_for(_WORK), advance)

    def totals(self, fights: int) -> dict[int, FightTotals]:
        """Of the fights that follow each option."""
        samplers = ((option, self._learner.sampler(self._play, 0, start)) for option, start in self._starts.items())
        return {option: sampler.play_up_to(fights) for option, sampler in samplers}

    def answer(self, state: FightState) -> int:
        """The option to take, here or at any later choice of the same fight."""
        site = self._spots.index(state.pause.spot)
        return self._player.answer(site, state.memory[: state.program.registers], state.operands)

    @cached_property
    def _player(self) -> NetRunner:
        return self._learner.runner(self._play, t.PLAY, 0)


@lru_cache(maxsize=4)
def _resumable_kernel(interpreter: Interpreter) -> tuple[AskingAssembler, Kernel]:
    program = interpreter.program
    assembler = AskingAssembler(program, None, [site.spot for site in ask_sites(program)])
    return assembler, Kernel(assembler, optimised=True)
