"""How each side as a whole fares in a fight, and what the game's own budget says of that fight."""

from collections.abc import Sequence
from dataclasses import dataclass

from quintain.lab.fight_details import FighterDetails, StepTotals
from quintain.lab.picking import in_order
from quintain.runtime.fighters import Fighter
from quintain.runtime.options import SIDES
from quintain.runtime.scenario import Scenario


@dataclass(frozen=True)
class SideDetails:
    """`anyone_falls` counts those who get up again, and `anyone_dead` is as the fight ends.

    `spent` is the share of each pool's maximum that is gone at the end, with a pool's entries added up. `shares` has
    each fighter's part of each measure that the side deals.
    """

    side: str
    anyone_falls: float
    anyone_dead: float
    spent: dict[str, float]
    shares: dict[str, dict[str, float]]


@dataclass(frozen=True)
class FightBudget:
    """What the foes `cost`, beside the party's `limits`. `within` is the first of those that covers it, if any does."""

    unit: str
    cost: int
    limits: dict[str, int]
    within: str | None


def side_details(scenario: Scenario, totals: StepTotals, fighters: Sequence[FighterDetails]) -> tuple[SideDetails, ...]:
    """`fighters` are those of the step, in the order of its seats."""
    sides = []
    for side, letter in enumerate(SIDES):
        if own := [one for one in fighters if one.side == letter]:
            falls, dead = (totals.of_side(name, side) for name in ("anyone falls", "anyone dead"))
            sides.append(SideDetails(letter, falls, dead, _spent(scenario, own), _shares(own)))
    return tuple(sides)


def _spent(scenario: Scenario, own: Sequence[FighterDetails]) -> dict[str, float]:
    spent = {}
    for name in in_order(pool.partition(".")[0] for pool in scenario.game.pools):
        pools = [name] if name in own[0].pools else [pool for pool in own[0].pools if pool.startswith(f"{name}.")]
        if most := sum(one.pool_maximums[pool] for one in own for pool in pools):
            spent[name] = 1 - sum(one.pools[pool] for one in own for pool in pools) / most
    return spent


def _shares(own: Sequence[FighterDetails]) -> dict[str, dict[str, float]]:
    sums = {name: sum(one.measures[name] for one in own) for name in own[0].measures}
    return {name: {one.name: one.measures[name] / total for one in own} for name, total in sums.items() if total}


def fight_budget(scenario: Scenario, seats: Sequence[int]) -> FightBudget | None:
    """Only where nobody on one side has a cost, and everyone on the other has."""
    if not (spec := scenario.game.spec.budget):
        return None
    sides = [[scenario.fighters[seat] for seat in seats if scenario.sides[seat] == side] for side in (0, 1)]
    for party, foes in (sides, sides[::-1]):
        costs = [_number(foe, spec.cost) for foe in foes]
        if costs and all(costs) and not any(_number(one, spec.cost) for one in party):
            limits = {
                name: sum(amounts[min(max(_number(one, spec.by), 1), len(amounts)) - 1] for one in party)
                for name, amounts in spec.limits.items()
            }
            within = next((name for name, limit in limits.items() if sum(costs) <= limit), None)
            return FightBudget(spec.unit, sum(costs), limits, within)
    return None


def _number(fighter: Fighter, field: str) -> int:
    return fighter.numbers[fighter.game.rules.vocabulary.fighter.columns[field].offset]
