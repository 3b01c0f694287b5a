from functools import partial
from typing import Annotated

import typer

from quintain import limits
from quintain.api.table import table
from quintain.cli import options
from quintain.cli.output import emit, page_width
from quintain.views.table import table_document

PANEL, ORDER = options.LOOK, 50


def command(
    game: options.GameArgument,
    attacker: Annotated[
        list[str] | None,
        typer.Option("--attacker", "-a", metavar="DESCRIPTION", help="A row, or @FILE.", show_default="every weapon"),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option("--target", "-t", metavar="DESCRIPTION", help="A column, or @FILE.", show_default="the game's"),
    ] = None,
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to show the mean of.", show_default="damage")
    ] = None,
    distance: options.DistanceOption = None,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    vary: options.VaryOption = None,
    max_steps: options.MaxStepsOption = limits.STEPS,
    max_positions: options.MaxPositionsOption = limits.POSITIONS,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Every weapon against every ready-made target, or the descriptions given.

    Example: quintain table GAME -a WEAPON -a "WEAPON, ARMOR" --vary distance=1..3
    """
    result = table(
        game,
        attacker=attacker or (),
        target=target or (),
        measure=measure,
        distance=distance,
        rule=rule or (),
        set=set or (),
        vary=vary or (),
        max_steps=max_steps,
        max_positions=max_positions,
    )
    emit(result, format, partial(table_document, page=page_width(format)))
