"""How likely a fight at the table is never to end. Sampling takes a moment, so it waits until a fight drags on."""

from dataclasses import replace

from quintain.errors import QuintainError
from quintain.formats import counted, percentage
from quintain.lab.stalls import LEAST_TOLD, DrawChance
from quintain.runtime.scenario import Scenario

LONG_FIGHT = 10  # rounds
_FIGHTS = 2_000


class OptionChances(dict[str, float]):
    """Each option's score, by its name. `draws` has each one's chance of a draw."""

    draws: dict[str, DrawChance]
    strong_sides: int  # how many play strongly afterwards; the chooser's is the first to


def draw_forecast(scenario: Scenario) -> tuple[str, ...]:
    """A warning, if the fight as it began often reaches its round limit."""
    from quintain.solvers.sampling import sampler_for

    present = len(scenario.fighters) - len(scenario.absent)
    usual = replace(
        scenario, fighters=scenario.fighters[:present], sides=scenario.sides[:present], deciding=(), absent=()
    )
    try:
        chance = sampler_for(usual, 0, _FIGHTS, jobs=1).play_up_to(_FIGHTS).results[2] / _FIGHTS
    except QuintainError:  # A fault in a fight that is not being played must not stop the one that is.
        return ()
    limit = counted(scenario.options.rounds, "round")
    warning = (
        f"From its start, with the usual choices, this fight has no winner within the limit of {limit} "
        f"in {percentage(chance)} of {_FIGHTS:,} sampled fights. That is a draw."
    )
    return (warning,) if chance >= LEAST_TOLD else ()
