"""A hint in the middle of a fight: what each open option leads to, by playing on from there many times."""

from functools import lru_cache

from quintain.engine.machine import Machine
from quintain.engine.narration import Narrator
from quintain.engine.native.assembly import Assembler
from quintain.engine.native.kernel import Kernel
from quintain.engine.native.sampling import Sampler
from quintain.engine.stepper import Stepper
from quintain.language.program import Choose

FIGHTS = 10_000


def option_chances(stepper: Stepper, fights: int = FIGHTS, seed: int = 0) -> dict[int, float]:
    """The chooser's score after each option, if from then on everyone keeps to their pins and the usual choices."""
    kernel, entries = _kernel(stepper.machine)
    size, cast = stepper.machine.program.registers, stepper.cast
    # The sheet is taken from memory, where it has any edits.
    narrator = Narrator(cast.game, cast.names, stepper.memory[size : size + len(cast.sheet)])
    chances = {}
    for option in stepper.pause.options(stepper.asked):
        start = stepper.memory[:size]
        start[stepper.pause.target] = option
        score = (
            Sampler(kernel, start, narrator, seed, None, entries.index(stepper.pause.spot) + 1).play_up_to(fights).score
        )
        chances[option] = 1 - score if cast.sides[stepper.inputs[0]] else score
    return chances


@lru_cache(maxsize=4)
def _kernel(machine: Machine) -> tuple[Kernel, list[tuple[int, int]]]:
    entries = [pause.spot for pause in machine.pauses if isinstance(pause.step, Choose)]
    return Kernel(Assembler(machine.program, None, entries), optimised=False), entries
