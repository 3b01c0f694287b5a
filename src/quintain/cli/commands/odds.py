from typing import Annotated

import typer

from quintain import limits
from quintain.api.odds import odds
from quintain.cli import options
from quintain.cli.output import emit
from quintain.views.odds import odds_data, odds_document

PANEL, ORDER = options.LOOK, 40


def command(
    game: options.GameArgument,
    attacker: options.AttackerArgument,
    target: options.TargetArgument,
    distance: options.DistanceOption = None,
    targets: options.TargetsOption = 1,
    attacks: options.AttacksOption = 1,
    at_least: Annotated[
        int | None, typer.Option(metavar="N", help="Also give the chance of this much damage or more.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", metavar="", help="Show each step, and which traits applied.")
    ] = False,
    approximate: options.ApproximateOption = False,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    vary: options.VaryOption = None,
    max_steps: options.MaxStepsOption = limits.STEPS,
    max_positions: options.MaxPositionsOption = limits.POSITIONS,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """The exact odds of one attack.

    Example: quintain odds GAME "WEAPON, ARMOR" TARGET --at-least 3 --explain
    """
    result = odds(
        game,
        attacker,
        target,
        distance=distance,
        targets=targets,
        attacks=attacks,
        at_least=at_least,
        explain=explain,
        approximate=approximate,
        rule=rule or (),
        set=set or (),
        vary=vary or (),
        max_steps=max_steps,
        max_positions=max_positions,
    )
    emit(result, format, odds_document, odds_data)
