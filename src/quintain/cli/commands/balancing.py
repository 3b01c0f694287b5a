"""The commands under "Balance a game"."""

import sys
from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import call, emit
from quintain.errors import QuintainError
from quintain.report.document import printable


def study(
    context: typer.Context,
    game: options.GameArgument,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Where the report goes.", show_default="GAME-study.html")
    ] = None,
    images: Annotated[str, typer.Option(metavar="png,svg", help="Also write each chart as a picture.")] = "",
    deep: Annotated[bool, typer.Option("--deep", metavar="", help="Add what takes long, such as every duel.")] = False,
    watch: Annotated[
        bool, typer.Option("--watch", metavar="", help="Write the report again on every save of the pack.")
    ] = False,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    jobs: options.JobsOption = None,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Is my game balanced? One HTML file of findings, charts and claims.

    Example: quintain study GAME --out study.html --images png
    """
    from quintain.packs.files import saves
    from quintain.report.study.records import study_document

    if not watch:
        emit(call(context), format, study_document)
        return
    for _ in saves(game):
        try:
            emit(call(context), format, study_document)
        except QuintainError as error:
            print(printable(str(error)), "The report is as it was.", sep="\n", file=sys.stderr)
        print("Watching for the next save. Ctrl-C stops.", file=sys.stderr, flush=True)


def check(
    context: typer.Context,
    game: options.GameArgument,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict", metavar="", help="End with status 1 if a verdict is not the one that its claim expects."
        ),
    ] = False,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Is my pack valid, and do my design claims still hold?

    Example: quintain check GAME --strict
    """
    from quintain.report.study.records import check_document

    result = call(context)
    emit(result, format, check_document)
    if strict and result.surprises:
        raise typer.Exit(1)


def rate(
    context: typer.Context,
    game: options.GameArgument,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="One weapon to explain.")] = None,
    play: options.PlayOption = "smart",
    effort: options.EffortOption = "normal",
    roster: Annotated[
        str | None, typer.Option(metavar="FILE", help="Rate whole builds, one description on each line.")
    ] = None,
    for_: Annotated[str | None, typer.Option("--for", metavar="ME", help="Rank weapons for this character.")] = None,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    jobs: options.JobsOption = None,
    cluster: options.ClusterOption = None,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Which weapons are too strong, which are traps, and what is each trait worth?

    Example: quintain rate GAME --effort quick
    """
    from quintain.report.rating import rating_document

    emit(call(context), format, rating_document)


def tune(
    context: typer.Context,
    game: options.GameArgument,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="CLAIM", help="A claim's name, or an expression that must be true.")
    ] = None,
    free: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=1..3]", help="A ruling or TABLE.ROW.COLUMN that may change; * is every row."),
    ] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="CLAIM", help="A claim that may stop holding.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FOLDER", help="Write the answer as a variant.")] = None,
    play: options.PlayOption = "smart",
    effort: options.EffortOption = "normal",
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    jobs: options.JobsOption = None,
    cluster: options.ClusterOption = None,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Which smallest change of numbers meets my goals? Claims that hold now must still hold.

    Example: quintain tune GAME --goal "all(rating(w).score >= 0.4 for w in weapons)" --free "weapons.*.bonus"
    """
    from quintain.report.tune import tune_document

    emit(call(context), format, tune_document)
