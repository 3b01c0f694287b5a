from quintain.api.games import games
from quintain.cli import options
from quintain.cli.output import emit
from quintain.views.games import games_document

PANEL, ORDER = options.LOOK, 10


def command(format: options.FormatOption = options.Format.TEXT) -> None:
    """List the bundled games.

    Example: quintain games --format json
    """
    emit(games(), format, games_document)
