"""Quintain: a combat rules engine and balance lab for tabletop RPGs.

There is one function for each command. These, the fields that their results have in JSON, and the errors are public.

>>> import quintain
>>> quintain.dice("2d6").mean
Fraction(7, 1)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from quintain.errors import ForbiddenError, LimitError, QuintainError

_FUNCTIONS = {
    "api.reference": ("games", "show"),
    "api.dice": ("dice",),
    "api.attacks": ("odds", "table", "roll"),
    "api.fights": ("duel", "advise", "fight", "day"),
    "api.play": ("play",),
    "api.balance": ("study", "check", "diff", "rate", "tune"),
    "api.new": ("new",),
    "web.serving": ("serve",),
}
_MODULES = {name: f"quintain.{module}" for module, names in _FUNCTIONS.items() for name in names}

if TYPE_CHECKING:
    from quintain.api.attacks import odds, roll, table
    from quintain.api.balance import check, diff, rate, study, tune
    from quintain.api.dice import dice
    from quintain.api.fights import advise, day, duel, fight
    from quintain.api.new import new
    from quintain.api.play import play
    from quintain.api.reference import games, show
    from quintain.web.serving import serve
else:

    def __getattr__(name):
        """Each function loads when it is first used, so that one question pays only for what it needs."""
        if name not in _MODULES:
            raise AttributeError(f"module 'quintain' has no attribute {name!r}")
        globals()[name] = getattr(import_module(_MODULES[name]), name)
        return globals()[name]


__all__ = [
    "ForbiddenError",
    "LimitError",
    "QuintainError",
    "advise",
    "check",
    "day",
    "dice",
    "diff",
    "duel",
    "fight",
    "games",
    "new",
    "odds",
    "play",
    "rate",
    "roll",
    "serve",
    "show",
    "study",
    "table",
    "tune",
]
