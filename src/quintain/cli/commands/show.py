from functools import partial
from typing import Annotated

import typer

from quintain.api.show import show
from quintain.cli import options
from quintain.cli.output import emit, page_width
from quintain.views.show import show_document

PANEL, ORDER = options.LOOK, 20


def command(
    game: options.GameArgument,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="A section (traits, fields, choices, rulings, rules), a table, or one thing in them."
        ),
    ] = None,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """What you can type for a game, and where each rule comes from.

    Example: quintain show GAME traits
    """
    emit(show(game, name, rule=rule or (), set=set or ()), format, partial(show_document, page=page_width(format)))
