from typing import Annotated

import typer

from quintain import limits
from quintain.api.duel import duel
from quintain.cli import options
from quintain.cli.output import emit
from quintain.engine.cast import USUAL
from quintain.views.duel import duel_document

PANEL, ORDER = options.FIGHT, 110


def command(
    game: options.GameArgument,
    a: Annotated[str, typer.Argument(metavar="A", help="One fighter's description.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The other's.")],
    best: Annotated[str | None, typer.Option(metavar="a|b|both", help="That side plays as well as it can.")] = None,
    distance: options.ApartOption = USUAL.distance,
    first: options.FirstOption = None,
    rounds: options.RoundsOption = USUAL.rounds,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    vary: options.VaryOption = None,
    max_positions: options.MaxPositionsOption = limits.POSITIONS,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Who wins a duel, exactly.

    Example: quintain duel GAME "WEAPON, ARMOR" "OTHER WEAPON" --best both --distance 5
    """
    result = duel(
        game,
        a,
        b,
        distance=distance,
        first=first,
        rounds=rounds,
        best=best,
        rule=rule or (),
        set=set or (),
        vary=vary or (),
        max_positions=max_positions,
    )
    emit(result, format, duel_document)
