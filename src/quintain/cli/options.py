"""Helpers that declare a command's parameters, and the parameters that several commands share."""

from enum import StrEnum
from typing import Annotated, Any

import typer


class OutputFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


def option(metavar: str, help: str, *names: str, default: str | None = None, min: int | None = None) -> Any:
    """An option with a value, named after its parameter unless `names` are given. `default` is only for the help."""
    return typer.Option(*names, metavar=metavar, help=help, show_default=default or True, min=min)


def answer(metavar: str, help: str) -> Any:
    """An option that answers one of the questions of `new`."""
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Answers")


def flag(name: str, help: str) -> Any:
    """An option without a value. Naming it keeps Typer from adding a --no- form."""
    return typer.Option(name, metavar="", help=help)


GameArgument = Annotated[str, argument("GAME", "A bundled game's name, or a pack's folder.")]
FormatOption = Annotated[
    OutputFormat, typer.Option(metavar="text|json|csv|markdown", case_sensitive=False, help="How to print the result.")
]
RuleOption = Annotated[list[str] | None, option("NAME=VALUE", "Set a ruling.")]
SetOption = Annotated[list[str] | None, option("TABLE.ROW.COLUMN=VALUE", "Change one cell or trait, for this run.")]
VaryOption = Annotated[
    list[str] | None,
    option(
        "NAME[,NAME]=1..5",
        "Ask again for each value of a field, number, ruling or cell. "
        "Names joined by commas move together; a bare field is every fighter's.",
    ),
]
MaxStepsOption = Annotated[int, option("N", "Raise the limit on work.", min=1)]
MaxPositionsOption = Annotated[int, option("N", "Raise the limit on positions.", min=1)]
StartDistanceOption = Annotated[int, option("N", "How far apart the sides start.")]
FirstOption = Annotated[str | None, option("a|b", "That side leads every round, in place of initiative.")]
RoundsOption = Annotated[int, option("N", "After this many rounds it is a draw.")]
JobsOption = Annotated[int | None, option("N", "How many cores to use.", min=1, default="all")]
EffortOption = Annotated[str, option("quick|normal|thorough", "A fixed amount of work, so results repeat.")]
PlayOption = Annotated[
    str,
    option(
        "strong|usual|smart|best", "Strong play is in the study's situations; the others are a round robin of duels."
    ),
]
PartyPlayOption = Annotated[
    str, option("usual|smart|strong", "Smart play follows rules of thumb; strong play is learnt for this match-up.")
]
PlayOfAOption = Annotated[str | None, option("PLAY", "The same, for side A alone.", default="as --play")]
PlayOfBOption = Annotated[str | None, option("PLAY", "The same, for side B alone.", default="as --play")]
LearningEffortOption = Annotated[
    str | None,
    option("quick|normal|thorough|N", "How long to learn; N is in fights.", default="normal; quick for smart play"),
]
SampleSeedOption = Annotated[int, option("N", "The same seed gives the same result.")]
ClusterOption = Annotated[str | None, option("ADDRESS", "Run the work on this Dask scheduler.")]
FrontageOption = Annotated[int, option("N", "How many can attack one fighter in melee in a round.")]
AttackerArgument = Annotated[str, argument("ATTACKER", "A description: words between commas.")]
TargetArgument = Annotated[str, argument("TARGET", "A description, or a ready-made fighter.")]
TargetDistanceOption = Annotated[int | None, option("N", "How far off the target is.", default="the game's")]
TargetsOption = Annotated[int, option("N", "That many copies of the target.")]
AttacksOption = Annotated[int, option("N", "That many attacks in a row, summed.")]
ApproximateOption = Annotated[bool, flag("--approximate", "Use floating point, for huge answers.")]
SeedOption = Annotated[int | None, option("N", "The same seed gives the same random faces.")]
