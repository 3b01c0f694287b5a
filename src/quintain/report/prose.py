"""A sentence as HTML. Backticks mark code in it, unless they are part of a user's name for something."""

import re
from collections.abc import Iterable

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from quintain.packs.game import Game
from quintain.report.document import printable


def prose(text: str, names: Iterable[str] = ()) -> Markup:
    """Text in which `words between backticks` are set as code, and nothing else is markup.

    >>> print(prose("Try `--deep` with the `Old` Adze.", ["`Old` Adze"]))
    Try <code>--deep</code> with the &#96;Old&#96; Adze.
    """
    html = str(escape(printable(text)))
    for name in sorted((str(escape(printable(name))) for name in names if "`" in name), key=len, reverse=True):
        html = html.replace(name, name.replace("`", "&#96;"))
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html))


@pass_context
def study_prose(page: Context, text: str) -> Markup:
    return prose(page["host"].words(text) if page["host"] else text, page["study"].names)


def backticked_names(game: Game, given: Iterable[str] = ()) -> tuple[str, ...]:
    """The names with a backtick: the game's own, and those in its descriptions and in these."""
    spec, compare = game.spec, game.spec.compare
    rows = (row.name for table in game.tables.values() for row in table)
    described = (*given, *compare.targets, *compare.entrants.values(), *compare.bodies.values())
    parts = (re.sub(r"^\s*[\d.]+x\s", "", part).strip() for text in described for part in re.split("[:,|=]", text))
    units = (measure.unit for measure in spec.measures.values())
    own = (game.name, spec.name, spec.credit.author, compare.noun, *compare.entrants, *compare.bodies, *spec.traits)
    return tuple(name for name in dict.fromkeys((*own, *rows, *parts, *units)) if "`" in name)
