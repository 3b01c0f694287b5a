from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import emit

PANEL, ORDER = options.BALANCE, 90


def command(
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
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Which weapons are too strong, which are traps, and what is each trait worth?

    Example: quintain rate GAME --effort quick
    """
    from quintain.api.rate import rate
    from quintain.views.rate import rating_document

    result = rate(
        game,
        name,
        play=play,
        effort=effort,
        roster=() if roster is None else roster,
        for_=for_,
        rule=rule or (),
        set=set or (),
        jobs=jobs,
        cluster=cluster,
    )
    emit(result, format, rating_document)
