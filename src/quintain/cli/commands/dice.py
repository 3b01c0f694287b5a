from typing import Annotated

import typer

from quintain.api.dice import dice
from quintain.chance.tree import DEPTH
from quintain.cli import options
from quintain.cli.output import emit
from quintain.views.dice import dice_document

PANEL, ORDER = options.LOOK, 30
# An expression may start with a minus, and then the h of its "kh" must not be read as the option -h.
CONTEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def command(
    context: typer.Context,
    expression: Annotated[str, typer.Argument(metavar="EXPRESSION", help="Such as 3d6+2, 4d6dl1 or 8d10!cs>=8.")],
    depth: Annotated[int, typer.Option(metavar="N", help="How many times one die may explode.")] = DEPTH,
    at_least: Annotated[int | None, typer.Option(metavar="N", help="Also give the chance of this or more.")] = None,
    approximate: options.ApproximateOption = False,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """The exact odds of a roll.

    After the dice: kh kl dh dl (keep, drop), min max, ro rr (reroll), ! (explode), cs (count successes).

    Example: quintain dice "2d20kh + 5" --at-least 15
    """
    if expression == "-h":
        typer.echo(context.get_help())
        return
    emit(dice(expression, depth=depth, approximate=approximate, at_least=at_least), format, dice_document)
