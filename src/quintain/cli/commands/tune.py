from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import emit

PANEL, ORDER = options.BALANCE, 100


def command(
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
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Which smallest change of numbers meets my goals? Claims that hold now must still hold.

    Example: quintain tune GAME --goal "all(rating(w).score >= 0.4 for w in weapons)" --free "weapons.*.bonus"
    """
    from quintain.api.tune import tune
    from quintain.views.tune import tune_document

    result = tune(
        game,
        goal=goal or (),
        free=free or (),
        drop=drop or (),
        out=out,
        play=play,
        effort=effort,
        rule=rule or (),
        set=set or (),
        jobs=jobs,
        cluster=cluster,
    )
    emit(result, format, tune_document)
