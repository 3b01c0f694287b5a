import sys
from typing import Annotated

import typer

from quintain.cli import options
from quintain.cli.output import emit
from quintain.errors import QuintainError
from quintain.views.document import printable

PANEL, ORDER = options.BALANCE, 60


def command(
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
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Is my game balanced? One HTML file of findings, charts and claims.

    Example: quintain study GAME --out study.html --images png
    """
    from quintain.api.study import study
    from quintain.lab.study.watching import saves
    from quintain.views.study import study_document

    def write() -> None:
        result = study(game, out=out, images=images, deep=deep, rule=rule or (), set=set or (), jobs=jobs)
        emit(result, format, study_document)

    if not watch:
        write()
        return
    for _ in saves(game):
        try:
            write()
        except QuintainError as error:
            print(printable(str(error)), "The report is as it was.", sep="\n", file=sys.stderr)
        print("Watching for the next save. Ctrl-C stops.", file=sys.stderr, flush=True)
