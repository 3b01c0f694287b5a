from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import emit

PANEL, ORDER = options.MAKE, 165


def command(
    game: options.GameArgument,
    other: Annotated[str | None, typer.Argument(metavar="[GAME]", help="The game after the change.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write a page of before-and-after charts.")] = None,
    no_duels: Annotated[
        bool, typer.Option("--no-duels", metavar="", help="Leave out duels, which take the longest.")
    ] = False,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    jobs: options.JobsOption = None,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """What did my change do? A variant against its base, a game against itself under --set and --rule, or two games.

    Example: quintain diff GAME --set weapons.Cudgel.bonus=2 --out change.html
    """
    from quintain.api.diff import diff
    from quintain.views.diff import diff_document

    emit(
        diff(game, other, out=out, no_duels=no_duels, rule=rule or (), set=set or (), jobs=jobs), format, diff_document
    )
