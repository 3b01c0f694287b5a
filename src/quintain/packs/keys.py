"""How names are matched, whatever their letter case, spaces and punctuation."""

from __future__ import annotations

import re
from functools import lru_cache


def trait_key(name: str) -> str:
    """A trait's name as rules write it, which is also how its spellings are matched.

    >>> trait_key("Two-handed")
    'TWO_HANDED'
    """
    return re.sub(r"[\W_]+", "_", name.upper()).strip("_")


def name_key(name: str) -> str:
    """Names match whatever their letter case and spacing."""
    return " ".join(name.casefold().replace(",", ", ").replace("’", "'").split()).replace(" ,", ",")


@lru_cache(maxsize=4096)
def column_key(heading: str) -> str:
    """A column's heading as rules spell it.

    >>> column_key("Two-Handed Damage")
    'two_handed_damage'
    """
    return re.sub(r"[\s\-‐–_]+", "_", heading.strip().casefold())
