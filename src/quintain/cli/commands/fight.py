from typing import Annotated

import typer

from quintain.api.fight import fight
from quintain.cli import options
from quintain.cli.output import emit
from quintain.engine.cast import USUAL
from quintain.views.fight import fight_document

PANEL, ORDER = options.FIGHT, 130


def command(
    game: options.GameArgument,
    a: Annotated[
        list[str], typer.Option("-a", metavar="FIGHTER", help='Side A. Repeat it; "3x ..." or @FILE give several.')
    ],
    b: Annotated[list[str], typer.Option("-b", metavar="FIGHTER", help='Side B. "1..8x ..." tries each count.')],
    distance: options.ApartOption = USUAL.distance,
    frontage: options.FrontageOption = USUAL.frontage,
    first: options.FirstOption = None,
    rounds: options.RoundsOption = USUAL.rounds,
    play: Annotated[str, typer.Option(metavar="usual|smart", help="Smart play follows rules of thumb.")] = "usual",
    effort: options.EffortOption = "quick",
    fights: Annotated[
        int | None, typer.Option(metavar="N", help="How many to sample.", show_default="to within half a point")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")] = 0,
    jobs: options.JobsOption = None,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    vary: options.VaryOption = None,
    format: options.FormatOption = options.Format.TEXT,
) -> None:
    """How a party does against another, and how many foes make it fair. Sampled.

    Example: quintain fight GAME -a "Mira: WEAPON, ARMOR" -a "Tam: WEAPON" -b "1..6x MONSTER"
    """
    result = fight(
        game,
        a,
        b,
        distance=distance,
        frontage=frontage,
        first=first,
        rounds=rounds,
        play=play,
        effort=effort,
        fights=fights,
        seed=seed,
        jobs=jobs,
        rule=rule or (),
        set=set or (),
        vary=vary or (),
    )
    emit(result, format, fight_document)
