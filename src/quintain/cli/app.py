"""The `quintain` command: finds the commands, and turns a user's mistake into a message and status 2."""

import io
import sys
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated

import typer

from quintain.cli.commands import HELP_PANELS
from quintain.cli.output import progress_display
from quintain.errors import QuintainError
from quintain.report.document import printable
from quintain.work.progress import reporting

COMMANDS = [command.__name__ for commands in HELP_PANELS.values() for command in commands]
# An expression may start with a minus, and then the h of its "kh" must not be read as the option -h.
_SETTINGS = {"dice": {"ignore_unknown_options": True, "help_option_names": ["--help"]}}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"quintain {version('quintain')}")
        raise typer.Exit


_VERSION = typer.Option("--version", metavar="", callback=_print_version, is_eager=True, help="Print the version.")


def _global_options(_: Annotated[bool, _VERSION] = False) -> None:
    """Declares the options that come before a command."""


def _app(asked_for: list[str]) -> typer.Typer:
    """The Typer application. Only the command that is asked for is set up, so that each starts as fast as it can."""
    app = typer.Typer(
        help="Exact odds, whole fights and balance studies for tabletop RPGs. Start with: quintain games",
        callback=_global_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = [name for name in COMMANDS if name in asked_for] or COMMANDS
    for panel, commands in HELP_PANELS.items():
        for command in commands:
            if command.__name__ in names:
                app.command(rich_help_panel=panel, context_settings=_SETTINGS.get(command.__name__, {}))(command)
    return app


def main() -> int:
    # An exact fraction can have more digits than Python prints by default; our own limit bounds them.
    sys.set_int_max_str_digits(0)
    # Python gives None for a stream that was closed before it started.
    sys.stdin, sys.stderr = sys.stdin or io.StringIO(), sys.stderr or io.StringIO()
    if not sys.stdout:
        print("Quintain has nowhere to print its result.", file=sys.stderr)
        return 1
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with reporting(progress_display()):
            _app(sys.argv[1:2])(prog_name="quintain", windows_expand_args=False)  # a * is ours, not a file name
    except KeyboardInterrupt:
        return 130
    except QuintainError as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    except OSError as error:
        cause = " ".join(filter(None, [error.strerror or str(error), error.filename and f'("{error.filename}")']))
        print(f"Quintain could not read or write: {printable(cause)}.", file=sys.stderr)
        # Python would try the failed output again on leaving, and complain again.
        with suppress(OSError):
            sys.stdout.close()
        return 1
    return 0
