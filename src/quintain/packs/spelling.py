"""How names are matched whatever their case and punctuation, and how people write yes, no and nothing."""

import re
from functools import lru_cache

NOTHING = frozenset({"", "-", "--", "---", "–", "—", "n/a", "na", "none", "nil"})
TOTALS = frozenset({"total", "totals", "grand total", "subtotal"})
YES = frozenset({"yes", "y", "true", "x", "✓", "✔", "✅", "☑"})
NO = frozenset({"no", "n", "false", "☐", "✗", *NOTHING})

# These settle a value that must be yes or no, but do not show that a column is one of ticks.
ANY_YES, ANY_NO = YES | {"on", "1"}, NO | {"off", "0"}


@lru_cache(maxsize=4096)
def trait_key(name: str) -> str:
    """A trait's name as rules write it, which is also how its spellings are matched.

    >>> trait_key("Two-handed")
    'TWO_HANDED'
    """
    return re.sub(r"[\W_]+", "_", name.upper()).strip("_")


@lru_cache(maxsize=4096)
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
