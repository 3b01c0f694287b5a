"""Users' text in HTML."""

import re

from markupsafe import Markup, escape

from quintain.views.document import printable


def prose(text: str) -> Markup:
    """Text in which `words between backticks` are set as code, and nothing else is markup."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))
