"""One sitting at the table, from the greeting until the user leaves."""

import io
import sys
from contextlib import suppress
from importlib import import_module

from quintain.cli.table.commands import TableCommands
from quintain.cli.table.screen import TableScreen
from quintain.errors import listed
from quintain.formats import command_line
from quintain.report.document import Paragraph, remarks
from quintain.tabletop.encounter import Encounter, game_of
from quintain.tabletop.fight import ROLLERS


def run_repl(encounter: Encounter, is_resumed: bool) -> bool:
    """Says whether every step is saved."""
    with suppress(ImportError):
        import_module("readline")  # Where Python has it, this gives input() line editing and history.
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    screen = TableScreen(encounter, is_resumed)
    commands, is_over = TableCommands(encounter, screen), False
    try:
        screen.show(*_greeting(encounter))
        while True:
            # Read now, since after Ctrl-C the fight may have to be replayed to tell.
            is_over = encounter.question is None
            if not commands.heed(screen.ask()):
                break
    except (EOFError, KeyboardInterrupt):
        screen.say("")
    if not commands.is_saved:
        screen.say("The last steps could not be saved. To go on from before them:", "red")
    else:
        screen.say("To open this fight again:" if is_over else "The fight is saved. To go on:")
    screen.show(Paragraph(command_line("play", "--resume", str(encounter.path)), "code"))
    return commands.is_saved


def _greeting(encounter: Encounter) -> list[Paragraph]:
    unasked = [one.name for one in encounter.fighters if one.plays_itself]
    choices = f" The usual choices are made for {listed(unasked)}." if unasked else ""
    return [
        Paragraph(f"{game_of(encounter).spec.name}, at the table", "heading"),
        Paragraph(ROLLERS[encounter.dice] + choices),
        *remarks(encounter.notes, encounter.warnings),
        Paragraph("Enter takes the usual option, or rolls for you. Type ? for the rest. Every step is saved.", "note"),
    ]
