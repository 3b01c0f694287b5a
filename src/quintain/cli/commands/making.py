"""The commands under "Your own game"."""

import signal
from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import call, emit
from quintain.web.serving import HOST, PORT


def new(
    context: typer.Context,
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
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Start a game from your own spreadsheet, or a variant of a game.

    Example: quintain new my-game --sheet weapons.xlsx --template d20 --column damage=Dmg
    """
    from quintain.report.new import new_document

    emit(call(context), format, new_document)


def diff(
    context: typer.Context,
    game: options.GameArgument,
    other: Annotated[str | None, typer.Argument(metavar="[GAME]", help="The game after the change.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write a page of before-and-after charts.")] = None,
    no_duels: Annotated[
        bool, typer.Option("--no-duels", metavar="", help="Leave out duels, which take the longest.")
    ] = False,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    jobs: options.JobsOption = None,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """What did my change do? A variant against its base, a game against itself under --set and --rule, or two games.

    Example: quintain diff GAME --set weapons.Cudgel.bonus=2 --out change.html
    """
    from quintain.report.diff import diff_document

    emit(call(context), format, diff_document)


def serve(
    context: typer.Context,
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A bundled game, a pack's folder, or a folder of packs.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="0 is any free port.")] = PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in other devices that have the printed token.")
    ] = HOST,
    no_browser: Annotated[bool, typer.Option("--no-browser", metavar="", help="Only print the address.")] = False,
) -> None:
    """All of this in a browser, offline.

    Example: quintain serve GAME
    """
    # So that being told to end closes the workers as tidily as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    call(context)
