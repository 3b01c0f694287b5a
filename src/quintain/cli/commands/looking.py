"""The commands under "Look things up"."""

from functools import partial
from typing import Annotated

import typer

import quintain
from quintain import limits
from quintain.cli import options
from quintain.cli.output import call, emit, page_width
from quintain.rolls.tree import DEPTH


def games(format: options.FormatOption = options.OutputFormat.TEXT) -> None:
    """List the bundled games.

    Example: quintain games --format json
    """
    from quintain.report.show import games_document

    emit(quintain.games(), format, games_document)


def show(
    context: typer.Context,
    game: options.GameArgument,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="A section (traits, fields, choices, rulings, rules), a table, or one thing in them."
        ),
    ] = None,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """What you can type for a game, and where each rule comes from.

    Example: quintain show GAME traits
    """
    from quintain.report.show import show_document

    emit(call(context), format, partial(show_document, page=page_width(format)))


def dice(
    context: typer.Context,
    expression: Annotated[str, typer.Argument(metavar="EXPRESSION", help="Such as 3d6+2, 4d6dl1 or 8d10!cs>=8.")],
    depth: Annotated[int, typer.Option(metavar="N", help="How many times one die may explode.")] = DEPTH,
    at_least: Annotated[int | None, typer.Option(metavar="N", help="Also give the chance of this or more.")] = None,
    approximate: options.ApproximateOption = False,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """The exact odds of a roll.

    After the dice: kh kl dh dl (keep, drop), min max, ro rr (reroll), ! (explode), cs (count successes).

    Example: quintain dice "2d20kh + 5" --at-least 15
    """
    from quintain.report.dice import dice_document

    if expression == "-h":
        typer.echo(context.get_help())
    else:
        emit(call(context), format, dice_document)


def odds(
    context: typer.Context,
    game: options.GameArgument,
    attacker: options.AttackerArgument,
    target: options.TargetArgument,
    distance: options.DistanceOption = None,
    targets: options.TargetsOption = 1,
    attacks: options.AttacksOption = 1,
    at_least: Annotated[
        int | None, typer.Option(metavar="N", help="Also give the chance of this much damage or more.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", metavar="", help="Show each step, and which traits applied.")
    ] = False,
    approximate: options.ApproximateOption = False,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    vary: options.VaryOption = None,
    max_steps: options.MaxStepsOption = limits.STEPS,
    max_positions: options.MaxPositionsOption = limits.POSITIONS,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """The exact odds of one attack.

    Example: quintain odds GAME "WEAPON, ARMOR" TARGET --at-least 3 --explain
    """
    from quintain.report.attacks import odds_data, odds_document

    emit(call(context), format, odds_document, odds_data)


def table(
    context: typer.Context,
    game: options.GameArgument,
    attacker: Annotated[
        list[str] | None,
        typer.Option("--attacker", "-a", metavar="DESCRIPTION", help="A row, or @FILE.", show_default="every weapon"),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option("--target", "-t", metavar="DESCRIPTION", help="A column, or @FILE.", show_default="the game's"),
    ] = None,
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to show the mean of.", show_default="damage")
    ] = None,
    distance: options.DistanceOption = None,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    vary: options.VaryOption = None,
    max_steps: options.MaxStepsOption = limits.STEPS,
    max_positions: options.MaxPositionsOption = limits.POSITIONS,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Every weapon against every ready-made target, or the descriptions given.

    Example: quintain table GAME -a WEAPON -a "WEAPON, ARMOR" --vary distance=1..3
    """
    from quintain.report.attacks import table_document

    emit(call(context), format, partial(table_document, page=page_width(format)))
