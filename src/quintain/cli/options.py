"""The arguments and options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class OutputFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="A bundled game's name, or a pack's folder.")]
FormatOption = Annotated[
    OutputFormat,
    typer.Option("--format", metavar="text|json|csv|markdown", case_sensitive=False, help="How to print the result."),
]
RuleOption = Annotated[list[str] | None, typer.Option("--rule", metavar="NAME=VALUE", help="Set a ruling.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="TABLE.ROW.COLUMN=VALUE", help="Change one cell or trait, for this run."),
]
VaryOption = Annotated[
    list[str] | None,
    typer.Option("--vary", metavar="NAME=1..5", help="Ask again for each value of a field, number, ruling or cell."),
]
MaxStepsOption = Annotated[int, typer.Option("--max-steps", metavar="N", min=1, help="Raise the limit on work.")]
MaxPositionsOption = Annotated[
    int, typer.Option("--max-positions", metavar="N", min=1, help="Raise the limit on positions.")
]
ApartOption = Annotated[int, typer.Option("--distance", metavar="N", help="How far apart the sides start.")]
FirstOption = Annotated[
    str | None, typer.Option("--first", metavar="a|b", help="That side leads every round, in place of initiative.")
]
RoundsOption = Annotated[int, typer.Option("--rounds", metavar="N", help="After this many rounds it is a draw.")]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", metavar="N", min=1, help="How many cores to use.", show_default="all")
]
EffortOption = Annotated[
    str, typer.Option("--effort", metavar="quick|normal|thorough", help="A fixed amount of work, so results repeat.")
]
PlayOption = Annotated[
    str, typer.Option("--play", metavar="usual|smart|best", help="Usual choices, rules of thumb, or best play (slow).")
]
ClusterOption = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="Run the work on this Dask scheduler.")
]
FrontageOption = Annotated[
    int, typer.Option("--frontage", metavar="N", help="How many can attack one fighter in melee in a round.")
]
AttackerArgument = Annotated[str, typer.Argument(metavar="ATTACKER", help="A description: words between commas.")]
TargetArgument = Annotated[str, typer.Argument(metavar="TARGET", help="A description, or a ready-made fighter.")]
DistanceOption = Annotated[
    int | None, typer.Option("--distance", metavar="N", help="How far off the target is.", show_default="the game's")
]
TargetsOption = Annotated[int, typer.Option("--targets", metavar="N", help="That many copies of the target.")]
AttacksOption = Annotated[int, typer.Option("--attacks", metavar="N", help="That many attacks in a row, summed.")]
ApproximateOption = Annotated[
    bool, typer.Option("--approximate", metavar="", help="Use floating point, for huge answers.")
]
