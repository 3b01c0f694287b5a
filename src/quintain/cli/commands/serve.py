import signal
from typing import Annotated

import typer

from quintain.cli import options
from quintain.web.serving import HOST, PORT, serve

PANEL, ORDER = options.MAKE, 170


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A bundled game, a pack's folder, or a folder of packs.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="0 is any free port.")] = PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in other devices that have the printed token.")
    ] = HOST,
    no_browser: Annotated[bool, typer.Option("--no-browser", metavar="", help="Only print the address.")] = False,
) -> None:
    """All of this in a browser, offline.

    Example: quintain serve GAME
    """
    # So that being told to end closes the workers as tidily as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    serve(game, port=port, host=host, no_browser=no_browser)
