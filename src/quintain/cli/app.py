"""The `quintain` command: finds the commands, and turns a user's mistake into a message and status 2."""

import io
import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from quintain.cli import commands
from quintain.cli.progress import showing_progress
from quintain.errors import QuintainError
from quintain.views.document import printable

COMMANDS = [found.name for found in pkgutil.iter_modules(commands.__path__)]


def _print_version(asked: bool) -> None:
    if asked:
        print(f"quintain {version('quintain')}")
        raise typer.Exit


def _before_any_command(
    _: Annotated[
        bool, typer.Option("--version", metavar="", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def _app(asked_for: list[str]) -> typer.Typer:
    """Only the command that is asked for is loaded, so that each starts as fast as it can."""
    app = typer.Typer(
        help="Exact odds, whole fights and balance studies for tabletop RPGs. Start with: quintain games",
        callback=_before_any_command,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = [name for name in COMMANDS if name in asked_for] or COMMANDS
    modules = {name: import_module(f"{commands.__name__}.{name}") for name in names}
    for name, module in sorted(modules.items(), key=lambda pair: pair[1].ORDER):
        app.command(name, rich_help_panel=module.PANEL, context_settings=getattr(module, "CONTEXT", {}))(module.command)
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
        with showing_progress():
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
