from typing import Annotated

import typer

from quintain.api.roll import roll
from quintain.cli import options
from quintain.cli.output import emit
from quintain.views.roll import roll_document

PANEL, ORDER = options.FIGHT, 140


def command(
    game: options.GameArgument,
    attacker: options.AttackerArgument,
    target: options.TargetArgument,
    dice: Annotated[
        str | None, typer.Option(metavar="4,2", help="The faces rolled at the table, in order.", show_default="random")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same random faces.")] = None,
    distance: options.DistanceOption = None,
    targets: options.TargetsOption = 1,
    attacks: options.AttacksOption = 1,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Resolve one attack, showing each die and step.

    Example: quintain roll GAME WEAPON TARGET --dice 4,2
    """
    result = roll(
        game,
        attacker,
        target,
        dice=dice,
        seed=seed,
        distance=distance,
        targets=targets,
        attacks=attacks,
        rule=rule or (),
        set=set or (),
    )
    emit(result, format, roll_document)
