"""Quintain: a combat rules engine and balance lab for tabletop RPGs.

There is one function for each command. These, the fields that their results have in JSON, and the errors are public.

>>> import quintain
>>> quintain.dice("2d6").mean
Fraction(7, 1)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from quintain.errors import ForbiddenError, LimitError, QuintainError

_COMMANDS = "games show dice odds table study check diff rate tune duel advise fight roll play new"
_MODULES = {name: f"quintain.api.{name}" for name in _COMMANDS.split()} | {"serve": "quintain.web.serving"}

if TYPE_CHECKING:
    from quintain.api.advise import advise
    from quintain.api.check import check
    from quintain.api.dice import dice
    from quintain.api.diff import diff
    from quintain.api.duel import duel
    from quintain.api.fight import fight
    from quintain.api.games import games
    from quintain.api.new import new
    from quintain.api.odds import odds
    from quintain.api.play import play
    from quintain.api.rate import rate
    from quintain.api.roll import roll
    from quintain.api.show import show
    from quintain.api.study import study
    from quintain.api.table import table
    from quintain.api.tune import tune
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
