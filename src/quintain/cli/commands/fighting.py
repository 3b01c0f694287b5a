"""The commands under "Fights"."""

from typing import Annotated

import typer

from quintain import limits
from quintain.cli import options
from quintain.cli.output import call, emit
from quintain.runtime.options import USUAL


def duel(
    context: typer.Context,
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
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Who wins a duel, exactly.

    Example: quintain duel GAME "WEAPON, ARMOR" "OTHER WEAPON" --best both --distance 5
    """
    from quintain.report.fights import duel_document

    emit(call(context), format, duel_document)


def advise(
    context: typer.Context,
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
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Your best next move in a duel, and rules of thumb to remember.

    Example: quintain advise GAME "WEAPON, health=4/10" "OTHER WEAPON, ARMOR"
    """
    from quintain.report.fights import advice_document

    emit(call(context), format, advice_document)


def fight(
    context: typer.Context,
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
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """How a party does against another, and how many foes make it fair. Sampled.

    Example: quintain fight GAME -a "Mira: WEAPON, ARMOR" -a "Tam: WEAPON" -b "1..6x MONSTER"
    """
    from quintain.report.fights import fight_document

    emit(call(context), format, fight_document)


def roll(
    context: typer.Context,
    game: options.GameArgument,
    attacker: options.AttackerArgument,
    target: options.TargetArgument,
    dice: Annotated[
        str | None, typer.Option(metavar="4,2", help="The faces rolled at the table, in order.", show_default="random")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same random faces.")] = None,
    distance: options.DistanceOption = None,
    targets: options.TargetsOption = 1,
    attacks: options.AttacksOption = 1,
    rule: options.RuleOption = None,
    set: options.SetOption = None,
    format: options.FormatOption = options.OutputFormat.TEXT,
) -> None:
    """Resolve one attack, showing each die and step.

    Example: quintain roll GAME WEAPON TARGET --dice 4,2
    """
    from quintain.report.attacks import roll_document

    emit(call(context), format, roll_document)


def play(
    context: typer.Context,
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
    from quintain.cli.table.repl import run_repl

    encounter = call(context, game=None, resume=game or True) if resume else call(context)
    if not run_repl(encounter, is_resumed=resume):
        raise typer.Exit(1)
