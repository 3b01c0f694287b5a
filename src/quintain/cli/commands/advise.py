from typing import Annotated

import typer

from quintain.api.advise import advise
from quintain.cli import options
from quintain.cli.output import emit
from quintain.engine.cast import USUAL
from quintain.views.advise import advice_document

PANEL, ORDER = options.FIGHT, 120


def command(
    game: options.GameArgument,
    me: Annotated[str, typer.Argument(metavar="ME", help="Your fighter, as it stands now: pools may be part spent.")],
    foe: Annotated[str, typer.Argument(metavar="FOE", help="The foe, who makes the usual choices.")],
    distance: options.ApartOption = USUAL.distance,
    first: Annotated[str, typer.Option(metavar="a|b", help="Whose turn begins now: a is you, b the foe.")] = "a",
    rounds: options.RoundsOption = USUAL.rounds,
    effort: options.EffortOption = "normal",
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    max_positions: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Solve up to this many positions before sampling.", show_default="by effort"
        ),
    ] = None,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """Your best next move in a duel, and rules of thumb to remember.

    Example: quintain advise GAME "WEAPON, health=4/10" "OTHER WEAPON, ARMOR"
    """
    result = advise(
        game,
        me,
        foe,
        distance=distance,
        first=first,
        rounds=rounds,
        effort=effort,
        rule=rule or (),
        set=set or (),
        max_positions=max_positions,
    )
    emit(result, format, advice_document)
