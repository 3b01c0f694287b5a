from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import emit

PANEL, ORDER = options.BALANCE, 70


def command(
    game: options.GameArgument,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", metavar="", help="End with status 1 if a verdict is not the one that its claim expects."
        ),
    ] = False,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Is my pack valid, and do my design claims still hold?

    Example: quintain check GAME --strict
    """
    from quintain.api.check import check
    from quintain.views.study import check_document

    result = check(game, rule=rule or (), set=set or ())
    emit(result, format, check_document)
    if strict and result.surprises:
        raise typer.Exit(1)
