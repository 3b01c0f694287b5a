from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import emit

PANEL, ORDER = options.MAKE, 160


def command(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Where to write the pack. Nothing is overwritten.")],
    from_: Annotated[str | None, typer.Option("--from", metavar="GAME", help="Start a variant of this game.")] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your weapons or creatures: CSV, TSV, XLSX, ODS or Markdown.")
    ] = None,
    template: Annotated[
        str | None, typer.Option(metavar="d20|pool|opposed", help="The rules to start a game from.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=HEADING", help="Settle a column that is not clear.")
    ] = None,
    trait: Annotated[
        list[str] | None, typer.Option(metavar="TRAIT=RECIPE", help="Give a trait a recipe, or call it flavor.")
    ] = None,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Start a game from your own spreadsheet, or a variant of a game.

    Example: quintain new my-game --sheet weapons.xlsx --template d20 --column damage=Dmg
    """
    from quintain.api.new import new
    from quintain.views.new import new_document

    made = new(folder, from_=from_, sheet=sheet, template=template, column=column or (), trait=trait or ())
    emit(made, format, new_document)
