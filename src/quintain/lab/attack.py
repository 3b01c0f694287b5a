"""The odds of an attack, with all that a reader needs beside them."""

from dataclasses import dataclass
from fractions import Fraction

from quintain.chance import Distribution
from quintain.engine.budget import Budget, TooManyStepsError, out_of_steps
from quintain.engine.cast import Cast
from quintain.engine.explaining import Explanation, explain
from quintain.engine.fighters import is_unarmed
from quintain.engine.odds import odds_of
from quintain.errors import LimitError
from quintain.lab.dice import AtLeast


@dataclass(frozen=True)
class Odds:
    """`main` names the measure that is damage. `chance_to_fell` is for the first target, from its `health`."""

    attacker: str
    target: str
    distance: int
    distance_unit: str
    targets: int
    attacks: int
    measures: dict[str, Distribution]
    units: dict[str, str]
    main: str
    health: int
    chance_to_fell: Fraction
    exact: bool
    at_least: AtLeast | None
    explanation: Explanation | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def answer(cast: Cast, budget: Budget, at_least: int | None, explained: bool, approximate: bool) -> Odds:
    spec, (me, foe) = cast.game.spec, cast.fighters[:2]
    try:
        found = odds_of(cast, budget, approximate)
        explanation = explain(cast, budget) if explained else None
    except TooManyStepsError:
        raise LimitError(f"{out_of_steps(budget.steps)} Raise it with --max-steps, or ask for less.") from None
    measures, main = found.measures, spec.main_measure
    unarmed = [f"{me.name} has no weapon."] if is_unarmed(cast.game, me) and not measures[main].highest else []
    return Odds(
        me.text,
        foe.text,
        found.distance,
        spec.distance_unit,
        len(cast.fighters) - 1,
        cast.terms.attacks,
        measures,
        spec.units,
        main,
        found.health,
        found.chance_to_fell,
        not approximate,
        None if at_least is None else AtLeast(at_least, measures[main].at_least(at_least)),
        explanation,
        cast.notes,
        (*cast.warnings, *unarmed),
    )
