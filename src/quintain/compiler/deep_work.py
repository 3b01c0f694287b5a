"""Spares CPython two costs of building large trees by deep recursion, which come to a quarter of the time."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")
_FRAME_WORDS = 2**15 + 1  # just over half of the block that holds them


def deep_work(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Runs a function with the collector of cycles paused, since what it builds stays alive, and with room for calls.

    Python keeps frames in small blocks, and asks the system for one each time that a call crosses the end of another.
    One very large frame gets a block to match, whose other half then holds the calls within it.
    """

    def run(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
        was_on = gc.isenabled()
        gc.disable()
        try:
            return function(*arguments, **keywords)
        finally:
            if was_on:
                gc.enable()

    run.__code__ = run.__code__.replace(co_stacksize=_FRAME_WORDS)
    return wraps(function)(run)
