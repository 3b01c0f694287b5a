from typing import Annotated

import typer

from quintain.cli import options
from quintain.engine.cast import USUAL

PANEL, ORDER = options.FIGHT, 150


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="A bundled game or a pack's folder; with --resume, a file.")
    ] = None,
    a: Annotated[
        list[str] | None, typer.Option("-a", metavar="DESCRIPTION", help='The party: a fighter, "3x ..." or @FILE.')
    ] = None,
    b: Annotated[list[str] | None, typer.Option("-b", metavar="DESCRIPTION", help="Their foes, likewise.")] = None,
    resume: Annotated[
        bool, typer.Option("--resume", metavar="", help="Go on with the last fight, or with the file that is named.")
    ] = False,
    dice: Annotated[
        str | None,
        typer.Option(
            metavar="ask|auto|monsters",
            help="You roll every die; the program does; or it rolls for side B.",
            show_default="monsters",
        ),
    ] = None,
    auto: Annotated[
        str | None,
        typer.Option(
            metavar="a|b|both|none", help="Who takes the usual options unasked.", show_default="b, with monsters' dice"
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same random faces.")] = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="A new file to save in.", show_default="in the data folder")
    ] = None,
    distance: options.ApartOption = USUAL.distance,
    first: options.FirstOption = None,
    rounds: options.RoundsOption = USUAL.rounds,
    frontage: options.FrontageOption = USUAL.frontage,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
) -> None:
    """Run a fight turn by turn, at the table. Every step is saved.

    Example: quintain play GAME -a "Mira: WEAPON, ARMOR" -b "3x FOE" --distance 6
    """
    from quintain.api.play import play
    from quintain.cli.playing.sitting import sit

    encounter = play(
        None if resume else game,
        a or (),
        b or (),
        resume=resume and (game or True),
        dice=dice,
        auto=auto,
        seed=seed,
        save=save,
        distance=distance,
        first=first,
        rounds=rounds,
        frontage=frontage,
        rule=rule or (),
        set=set or (),
    )
    if not sit(encounter, is_resumed=resume):
        raise typer.Exit(1)
